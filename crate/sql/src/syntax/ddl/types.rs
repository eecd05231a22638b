//! Type names, and CREATE and ALTER for enums, domains and composite types.

use sqlparser::ast::ObjectName;
use sqlparser::keywords::Keyword::*;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::element::{column, value};
use super::{
    Definition, DomainCheck, Flavor, Result, TypeChange, TypeName, at_any, at_element_end,
    object_name, parse_any, peek, skip_item, unsupported,
};
use crate::names;
use crate::syntax::tokens::index;
use crate::syntax::words::{Ahead, is_word};

/// SQLite allows any words, or none.
pub(super) fn type_name(parser: &mut Parser, flavor: Flavor) -> Result<TypeName> {
    let at_option = |parser: &Parser| {
        let options = [
            NOT, NULL, PRIMARY, UNIQUE, REFERENCES, DEFAULT, CHECK, CONSTRAINT, COLLATE, AS,
            GENERATED,
        ];
        at_element_end(parser) || at_any(parser, &options)
    };
    if at_option(parser) {
        return Ok(TypeName::default());
    }
    let name = object_name(parser)?;
    let mut text = names::last(&name).value.to_lowercase();
    if text == "enum" && *peek(parser) == Token::LParen && flavor != Flavor::Sqlite {
        return Ok(TypeName {
            labels: Some(labels(parser)?),
            text,
            name: None,
        });
    }
    let mut name = Some(name);
    loop {
        let goes_on = match peek(parser) {
            Token::Word(_) if flavor == Flavor::Sqlite => !at_option(parser),
            Token::Word(word) => match word.keyword {
                PRECISION | VARYING | UNSIGNED | SIGNED | INT | VARCHAR | CHAR | ARRAY => true,
                CHARACTER => text == "national",
                WITH | WITHOUT | TIME | ZONE => text.starts_with("time"),
                YEAR | MONTH | DAY | HOUR | MINUTE | SECOND | TO => text.starts_with("interval"),
                _ => false,
            },
            _ => false,
        };
        if goes_on {
            text.push(' ');
        } else if !matches!(peek(parser), Token::LParen | Token::LBracket) {
            return Ok(TypeName {
                text,
                name,
                labels: None,
            });
        }
        let start = parser.index();
        skip_item(parser);
        text.extend(
            (start..parser.index()).map(|at| parser.token_at(at).to_string().to_lowercase()),
        );
        name = None;
    }
}

fn labels(parser: &mut Parser) -> Result<Vec<String>> {
    parser.expect_token(&Token::LParen)?;
    let labels = parser.parse_comma_separated0(Parser::parse_literal_string, Token::RParen)?;
    parser.expect_token(&Token::RParen)?;
    Ok(labels)
}

/// Any other kind of type stays opaque. SQL Server's `CREATE TYPE name FROM base` is a domain.
pub(super) fn create(parser: &mut Parser, is_domain: bool, flavor: Flavor) -> Result<Definition> {
    let name = object_name(parser)?;
    if !is_domain && parser.parse_keywords(&[AS, ENUM]) {
        return Ok(Definition::Enum(name, labels(parser)?));
    }
    if !is_domain && parser.peek_keyword(AS) && parser.peek_nth_token_ref(1).token == Token::LParen
    {
        parser.advance_token();
        parser.advance_token();
        let mut attributes = Vec::new();
        while !parser.consume_token(&Token::RParen) {
            column(parser, flavor, &mut attributes)?;
            if *peek(parser) != Token::RParen {
                parser.expect_token(&Token::Comma)?;
            }
        }
        return Ok(Definition::Composite(name, attributes));
    }
    if !is_domain && !parser.parse_keyword(FROM) {
        return Ok(Definition::Skipped);
    }
    let _ = parser.parse_keyword(AS);
    let (base, mut default, mut collation) = (type_name(parser, flavor)?, None, None);
    let mut checks = Vec::new();
    while *peek(parser) != Token::EOF {
        if let Some(check) = check(parser) {
            checks.push(check);
        } else if parser.parse_keyword(DEFAULT) {
            default = Some(value(parser)?);
        } else if parser.parse_keyword(COLLATE) {
            collation = Some(object_name(parser)?);
        } else {
            super::refuse_next_statement(parser)?;
            skip_item(parser);
        }
    }
    Ok(Definition::Domain {
        name,
        base,
        default,
        collation,
        checks,
    })
}

fn check(parser: &mut Parser) -> Option<DomainCheck> {
    if parser.parse_keywords(&[NOT, NULL]) {
        return Some(DomainCheck::NotNull);
    }
    if !parser.parse_keyword(CHECK) {
        return None;
    }
    let first = index(parser.peek_token_ref().span);
    skip_item(parser);
    let last = index(parser.get_current_token().span);
    Some(DomainCheck::Condition(first, last))
}

pub(super) fn alter(parser: &mut Parser) -> Result<Definition> {
    let name: ObjectName = object_name(parser)?;
    let change = if parser.parse_keywords(&[ADD, VALUE]) {
        let if_not_exists = parser.parse_keywords(&[IF, NOT, EXISTS]);
        let label = parser.parse_literal_string()?;
        let (mut before, mut after) = (None, None);
        match parser.parse_one_of_keywords(&[BEFORE, AFTER]) {
            Some(BEFORE) => before = Some(parser.parse_literal_string()?),
            Some(_) => after = Some(parser.parse_literal_string()?),
            None => {}
        }
        TypeChange::AddLabel {
            label,
            if_not_exists,
            before,
            after,
        }
    } else if parser.parse_keywords(&[RENAME, VALUE]) {
        let old = parser.parse_literal_string()?;
        parser.expect_keyword_is(TO)?;
        TypeChange::RenameLabel(old, parser.parse_literal_string()?)
    } else if parser.parse_keywords(&[RENAME, TO]) {
        TypeChange::Rename(parser.parse_identifier()?)
    } else if parser.parse_keywords(&[SET, SCHEMA]) {
        TypeChange::SetSchema(parser.parse_identifier()?)
    } else if parser.parse_keywords(&[SET, DEFAULT]) || parser.parse_keywords(&[DROP, DEFAULT]) {
        return unsupported("changing a domain's default");
    } else if is_word(parser.token(1), "attribute") {
        super::skip_until(parser, &[CASCADE]);
        if parser.parse_keyword(CASCADE) {
            return unsupported("changing a type's attributes with CASCADE");
        }
        TypeChange::Attributes
    } else {
        let adds = parse_any(parser, &[ADD, SET]);
        super::skip_until(parser, &[CHECK, NOT]);
        let check = check(parser);
        super::skip_until(parser, &[]);
        match check {
            Some(check) if adds => TypeChange::AddCheck(check),
            _ => return Ok(Definition::Skipped),
        }
    };
    Ok(Definition::AlterType(name, change))
}
