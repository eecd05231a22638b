//! Reads CREATE, ALTER, DROP and the other statements that are neither queries nor rows.
//!
//! Every engine decorates these with its own storage options, which a general parser rejects. So we walk the
//! statement with the parser's primitives, keep what a plan or a row can depend on, and step over the rest.

mod alter;
mod create;
mod element;
mod index;
mod sequence;
mod tree;
mod types;

use plan::Error;
use sqlparser::ast::{Ident, ObjectName};
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

pub(crate) use self::sequence::arguments;
pub(crate) use self::tree::*;
use super::split::Flavor;
use super::words::is_word;

type Result<T> = std::result::Result<T, super::Failure>;

/// `None`, with nothing read, if the statement is of another kind.
pub(super) fn parse(
    parser: &mut Parser,
    flavor: Flavor,
    is_dump: bool,
) -> Result<Option<Definition>> {
    if sequence::at_setval(parser) {
        return sequence::setval(parser).map(Some);
    }
    let definition = if let Some(verb) = parser.parse_one_of_keywords(&[CREATE, ALTER, DROP]) {
        definition(parser, verb, flavor, is_dump)?
    } else if parser.parse_keyword(ANALYZE) || parse_word(parser, "analyse") {
        analyze(parser)?
    } else if parser.parse_keywords(&[REFRESH, MATERIALIZED, VIEW]) {
        let _ = parser.parse_keyword(CONCURRENTLY);
        Definition::Refresh {
            name: object_name(parser)?,
            has_data: has_data(parser),
        }
    } else if parser.parse_keywords(&[RENAME, TABLE]) {
        Definition::RenameTables(parser.parse_comma_separated(|parser| {
            let old = parser.parse_object_name(false)?;
            parser.expect_keyword_is(TO)?;
            Ok((old, parser.parse_object_name(false)?))
        })?)
    } else if parser.parse_keyword(TRUNCATE) {
        let _ = parser.parse_keyword(TABLE);
        let names = object_names(parser)?;
        if *peek(parser) != Token::EOF {
            return unsupported("TRUNCATE with options");
        }
        Definition::Empty {
            statement: "TRUNCATE",
            names,
        }
    } else if parser.parse_keywords(&[DELETE, FROM]) {
        let names = vec![object_name(parser)?];
        if *peek(parser) != Token::EOF {
            return unsupported("DELETE");
        }
        Definition::Empty {
            statement: "DELETE",
            names,
        }
    } else {
        return Ok(None);
    };
    Ok(Some(definition))
}

fn definition(
    parser: &mut Parser,
    verb: Keyword,
    flavor: Flavor,
    is_dump: bool,
) -> Result<Definition> {
    let mut modifiers = Vec::new();
    let object = loop {
        let objects = [
            TABLE, VIEW, INDEX, SCHEMA, DATABASE, SEQUENCE, TYPE, DOMAIN, STATISTICS,
        ];
        if let Some(object) = parser.parse_one_of_keywords(&objects) {
            break object;
        }
        if parser.peek_keyword(VIRTUAL) {
            return unsupported("a virtual table");
        }
        match parser.next_token().token {
            Token::Word(word) => modifiers.push(word.keyword),
            Token::EOF | Token::LParen => {
                return Ok(parser.expected_ref("TABLE, VIEW or INDEX", parser.token_at(1))?);
            }
            _ => {}
        }
    };
    let _ = parser.parse_keyword(CONCURRENTLY);
    let if_exists = parser.parse_keywords(&[IF, EXISTS]);
    let clash = if parser.parse_keywords(&[IF, NOT, EXISTS]) {
        Clash::Keep
    } else if modifiers.contains(&OR) || verb == ALTER {
        Clash::Replace
    } else {
        Clash::Fail
    };
    let new_name = |parser: &mut Parser| -> Result<NewName> {
        let is_temporary = modifiers.contains(&TEMP) || modifiers.contains(&TEMPORARY);
        Ok(NewName {
            name: object_name(parser)?,
            is_temporary,
            clash,
        })
    };
    let mut definition = match (verb, object) {
        // `pg_dump --clean` first drops what it will create, which need not be there.
        (DROP, _) => drop(parser, object, if_exists || is_dump)?,
        (ALTER, STATISTICS) => Definition::Skipped,
        (ALTER, TYPE | DOMAIN) => types::alter(parser)?,
        (CREATE, TYPE | DOMAIN) => types::create(parser, object == DOMAIN, flavor)?,
        (ALTER, VIEW) if !alter::restates_view(parser) => alter::table(parser, flavor, if_exists)?,
        (ALTER, TABLE) => alter::table(parser, flavor, if_exists)?,
        (ALTER, _) if object != VIEW => alter::other(parser, object)?,
        (_, TABLE) => {
            let name = new_name(parser)?;
            return create::table(parser, name, flavor, modifiers.contains(&FOREIGN));
        }
        (_, VIEW) => {
            let name = new_name(parser)?;
            return create::view(parser, name, modifiers.contains(&MATERIALIZED), is_dump);
        }
        (_, INDEX) => index::create(parser, modifiers.contains(&UNIQUE), clash == Clash::Keep)?,
        (_, STATISTICS) => index::statistics(parser, clash == Clash::Keep)?,
        (_, SEQUENCE) => Definition::Sequence {
            name: object_name(parser)?,
            clash,
            options: sequence::options(parser)?,
        },
        _ => {
            let _ = parser.parse_keyword(AUTHORIZATION);
            Definition::Schema(parser.parse_identifier()?)
        }
    };
    if let Definition::Alter {
        if_exists, actions, ..
    } = &mut definition
    {
        *if_exists |= is_dump && actions.iter().all(Action::only_drops);
    }
    skip_options(parser)?;
    Ok(definition)
}

fn drop(parser: &mut Parser, object: Keyword, if_exists: bool) -> Result<Definition> {
    let names = object_names(parser)?;
    let cascades = parser.parse_keyword(CASCADE) || object == DATABASE;
    let object = match object {
        TABLE => Object::Table,
        VIEW => Object::View,
        SEQUENCE => Object::Sequence,
        TYPE | DOMAIN => Object::Type,
        SCHEMA | DATABASE => Object::Schema,
        STATISTICS => return Ok(Definition::DropStatistics(names)),
        _ => {
            return Ok(Definition::Indexes {
                names,
                table: name_after(parser, ON)?,
                new_name: None,
            });
        }
    };
    Ok(Definition::Drop {
        object,
        names,
        if_exists,
        cascades,
    })
}

fn analyze(parser: &mut Parser) -> Result<Definition> {
    let mut names = Vec::new();
    while *peek(parser) != Token::EOF {
        if matches!(peek(parser), Token::Word(word) if ![VERBOSE, TABLE, ONLY].contains(&word.keyword))
        {
            names.push(object_name(parser)?);
        } else {
            skip_item(parser);
        }
    }
    Ok(Definition::Analyze(names))
}

/// Reads `WITH [NO] DATA`, if it is there.
fn has_data(parser: &mut Parser) -> bool {
    parser.parse_keywords(&[WITH, DATA]) || !parser.parse_keywords(&[WITH, NO, DATA])
}

fn object_name(parser: &mut Parser) -> Result<ObjectName> {
    Ok(parser.parse_object_name(false)?)
}

fn object_names(parser: &mut Parser) -> Result<Vec<ObjectName>> {
    Ok(parser.parse_comma_separated(|parser| parser.parse_object_name(false))?)
}

/// Like `parse_keyword`, for a word that the parser's keywords may lack.
fn parse_word(parser: &mut Parser, wanted: &str) -> bool {
    let is_there = is_word(peek(parser), wanted);
    if is_there {
        parser.advance_token();
    }
    is_there
}

/// The name after `keyword`, if that comes next.
fn name_after(parser: &mut Parser, keyword: Keyword) -> Result<Option<ObjectName>> {
    if !parser.parse_keyword(keyword) {
        return Ok(None);
    }
    object_name(parser).map(Some)
}

/// Reads one of the keywords, if it comes next.
fn parse_any(parser: &mut Parser, keywords: &[Keyword]) -> bool {
    parser.parse_one_of_keywords(keywords).is_some()
}

fn at_any(parser: &Parser, keywords: &[Keyword]) -> bool {
    parser.peek_one_of_keywords(keywords).is_some()
}

fn unsupported<T>(construct: impl std::fmt::Display) -> Result<T> {
    Err(Error::unsupported(construct).into())
}

pub(super) fn optional_names(parser: &mut Parser) -> Result<Vec<Ident>> {
    if !parser.consume_token(&Token::LParen) {
        return Ok(Vec::new());
    }
    let names = parser.parse_comma_separated(Parser::parse_identifier)?;
    parser.expect_token(&Token::RParen)?;
    Ok(names)
}

fn peek<'a>(parser: &'a Parser) -> &'a Token {
    &parser.peek_token_ref().token
}

fn at_element_end(parser: &Parser) -> bool {
    matches!(peek(parser), Token::Comma | Token::RParen | Token::EOF)
}

/// Steps over one token, or one pair of brackets with all that it holds.
pub(super) fn skip_item(parser: &mut Parser) {
    let mut depth = 0;
    loop {
        match parser.next_token().token {
            Token::LParen | Token::LBracket => depth += 1,
            Token::RParen | Token::RBracket => depth -= 1,
            Token::EOF => return,
            _ => {}
        }
        if depth <= 0 {
            return;
        }
    }
}

fn skip_until(parser: &mut Parser, keywords: &[Keyword]) {
    while *peek(parser) != Token::EOF && !at_any(parser, keywords) {
        skip_item(parser);
    }
}

fn skip_options(parser: &mut Parser) -> Result<()> {
    while *peek(parser) != Token::EOF {
        refuse_next_statement(parser)?;
        skip_item(parser);
    }
    Ok(())
}

/// A forgotten semicolon must not make the next statement pass for options.
fn refuse_next_statement(parser: &Parser) -> Result<()> {
    if at_any(parser, &[SELECT, CREATE, INSERT, ALTER, DROP]) {
        parser.expected_ref::<()>("a semicolon", parser.peek_token_ref())?;
    }
    Ok(())
}
