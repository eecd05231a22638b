//! Reads CREATE, ALTER and DROP.
//!
//! Every engine decorates these with its own storage options, which a general parser rejects. So we walk the
//! statement with the parser's primitives, keep what a plan can depend on, and step over the rest.

mod element;

use plan::Error;
use sqlparser::ast::{Expr, Ident, ObjectName, Query};
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use self::element::{default, element, key_columns};
use super::tokens::index;

type Result<T> = std::result::Result<T, super::Failure>;

#[derive(Debug)]
pub(crate) enum Definition {
    Table {
        name: ObjectName,
        clash: Clash,
        elements: Vec<Element>,
        query: Option<Box<Query>>,
    },
    /// `body` is the query's first and last token. A dump's view is not parsed until it is used.
    View {
        name: ObjectName,
        clash: Clash,
        columns: Vec<Ident>,
        body: (usize, usize),
        query: Option<Box<Query>>,
    },
    /// ALTER TABLE and CREATE INDEX.
    Alter {
        name: ObjectName,
        if_exists: bool,
        elements: Vec<Element>,
    },
    Drop {
        object: Keyword,
        names: Vec<ObjectName>,
        if_exists: bool,
    },
}

/// What to do when the name is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Clash {
    Fail,
    Keep,
    Replace,
}

#[derive(Debug)]
pub(crate) enum Element {
    /// The type is its words and arguments, as in `character varying(20)`.
    Column {
        name: Ident,
        ty: String,
    },
    Nullable(Ident, bool),
    Default(Ident, Option<Box<Expr>>),
    /// Numbered automatically.
    Serial(Ident),
    /// Computed from the row's other columns.
    Generated(Ident, Box<Expr>),
    PrimaryKey(Vec<Ident>),
    Unique(Vec<Ident>),
    /// With `may_wait`, the other table need not exist yet.
    ForeignKey {
        columns: Vec<Ident>,
        table: ObjectName,
        referenced: Vec<Ident>,
        may_wait: bool,
    },
    Index {
        name: Option<Ident>,
        columns: Vec<Ident>,
    },
    /// This table holds some of the rows of the altered one.
    Partition(ObjectName),
    /// This table takes the other's columns, and its rows are also the other's.
    Parent(ObjectName),
    /// This table takes the other's columns.
    Like(ObjectName),
}

pub(super) fn parse(parser: &mut Parser, is_dump: bool) -> Result<Definition> {
    let verb = parser.expect_one_of_keywords(&[CREATE, ALTER, DROP])?;
    let (mut replace, mut unique) = (false, false);
    let object = loop {
        if let Some(object) = parser.parse_one_of_keywords(&[TABLE, VIEW, INDEX]) {
            break object;
        }
        if parser.peek_keyword(VIRTUAL) || matches!(peek(parser), Token::EOF | Token::LParen) {
            return Ok(parser.expected_ref("TABLE, VIEW or INDEX", parser.token_at(1))?);
        }
        replace |= parser.peek_keyword(OR);
        unique |= parser.peek_keyword(UNIQUE);
        parser.advance_token();
    };
    let _ = parser.parse_keyword(CONCURRENTLY);
    let if_exists = parser.parse_keywords(&[IF, EXISTS]);
    let keep = parser.parse_keywords(&[IF, NOT, EXISTS]);
    let clash = if keep {
        Clash::Keep
    } else if replace {
        Clash::Replace
    } else {
        Clash::Fail
    };
    let definition = match (verb, object) {
        (DROP, _) => {
            let names = parser.parse_comma_separated(|parser| parser.parse_object_name(false))?;
            Definition::Drop { object, names, if_exists }
        }
        (ALTER, _) => return alter_table(parser, if_exists),
        (_, TABLE) => create_table(parser, clash)?,
        (_, VIEW) => return create_view(parser, clash, is_dump),
        _ => create_index(parser, unique)?,
    };
    if !matches!(definition, Definition::Table { query: Some(_), .. }) {
        skip_options(parser)?;
    }
    Ok(definition)
}

fn create_view(parser: &mut Parser, clash: Clash, is_dump: bool) -> Result<Definition> {
    let (name, columns) = (parser.parse_object_name(false)?, optional_names(parser)?);
    skip_until(parser, &[AS]);
    parser.expect_keyword_is(AS)?;
    let first = index(parser.peek_token_ref().span);
    let query = (!is_dump).then(|| parser.parse_query()).transpose()?;
    // WITH NO DATA or WITH CHECK OPTION may follow the query.
    let at_suffix = |parser: &Parser| {
        let opens_option = matches!(&parser.peek_nth_token_ref(1).token, Token::Word(word) if [NO, DATA, CHECK, LOCAL, CASCADED].contains(&word.keyword));
        parser.peek_keyword(WITH) && opens_option && parser.peek_nth_token_ref(4).token == Token::EOF
    };
    while is_dump && *peek(parser) != Token::EOF && !at_suffix(parser) {
        skip_item(parser);
    }
    let body = (first, index(parser.get_current_token().span));
    if at_suffix(parser) {
        skip_until(parser, &[]);
    }
    Ok(Definition::View { name, clash, columns, body, query })
}

fn create_table(parser: &mut Parser, clash: Clash) -> Result<Definition> {
    let name = parser.parse_object_name(false)?;
    let mut elements = Vec::new();
    if parser.parse_keywords(&[PARTITION, OF]) {
        elements.push(Element::Parent(parser.parse_object_name(false)?));
    } else if parser.parse_keyword(LIKE) {
        elements.push(Element::Like(parser.parse_object_name(false)?));
    } else if !parser.peek_keyword(AS) {
        parser.expect_token(&Token::LParen)?;
        while !parser.consume_token(&Token::RParen) {
            element(parser, &mut elements)?;
            if *peek(parser) != Token::RParen {
                parser.expect_token(&Token::Comma)?;
            }
        }
    }
    if parser.parse_keyword(INHERITS) {
        parser.expect_token(&Token::LParen)?;
        elements.insert(0, Element::Parent(parser.parse_object_name(false)?));
        parser.expect_token(&Token::RParen)?;
    }
    skip_until(parser, &[AS, SELECT, CREATE, INSERT, ALTER, DROP]);
    let has_query = parser.parse_keyword(AS) || elements.is_empty() && parser.peek_keyword(SELECT);
    let query = has_query.then(|| parser.parse_query()).transpose()?;
    Ok(Definition::Table { name, clash, elements, query })
}

fn create_index(parser: &mut Parser, unique: bool) -> Result<Definition> {
    let index = (!parser.peek_keyword(ON)).then(|| parser.parse_object_name(false)).transpose()?;
    skip_until(parser, &[ON]);
    parser.expect_keyword_is(ON)?;
    let _ = parser.parse_keyword(ONLY);
    let name = parser.parse_object_name(false)?;
    let columns = key_columns(parser)?;
    skip_until(parser, &[WHERE, SELECT, CREATE, INSERT, ALTER, DROP]);
    // An index on an expression, or on some of the rows, says nothing about the table's columns.
    let columns = columns.filter(|_| !parser.peek_keyword(WHERE));
    let mut elements = Vec::new();
    if let Some(columns) = columns {
        elements.extend(unique.then(|| Element::Unique(columns.clone())));
        let name = index.and_then(|name| name.0.last()?.as_ident().cloned());
        elements.push(Element::Index { name, columns });
    }
    Ok(Definition::Alter { name, if_exists: false, elements })
}

fn alter_table(parser: &mut Parser, if_exists: bool) -> Result<Definition> {
    let _ = parser.parse_keyword(ONLY);
    let name = parser.parse_object_name(false)?;
    let mut elements = Vec::new();
    loop {
        if parser.parse_keyword(WITH) {
            parser.advance_token();
        }
        if parser.parse_keyword(ADD) {
            let _ = parser.parse_keyword(COLUMN);
            element(parser, &mut elements)?;
        } else if parser.parse_keywords(&[ATTACH, PARTITION]) {
            elements.push(Element::Partition(parser.parse_object_name(false)?));
        } else if parser.parse_keyword(ALTER) {
            let _ = parser.parse_keyword(COLUMN);
            alter_column(parser, &mut elements)?;
        } else if parser.parse_keyword(MODIFY) {
            // phpMyAdmin restates a column in order to number it.
            let _ = parser.parse_keyword(COLUMN);
            let name = parser.parse_identifier()?;
            skip_until(parser, &[AUTO_INCREMENT]);
            if !parser.peek_keyword(AUTO_INCREMENT) {
                return Err(Error::unsupported("ALTER TABLE … MODIFY").into());
            }
            elements.push(Element::Serial(name));
        } else if let Some(verb) = parser.parse_one_of_keywords(&[DROP, RENAME, CHANGE, DETACH])
            && !(if_exists && parser.peek_keyword(CONSTRAINT))
        {
            return Err(Error::unsupported(format!("ALTER TABLE … {verb:?}")).into());
        }
        while !at_element_end(parser) {
            refuse_next_statement(parser)?;
            skip_item(parser);
        }
        if !parser.consume_token(&Token::Comma) {
            return Ok(Definition::Alter { name, if_exists, elements });
        }
    }
}

fn alter_column(parser: &mut Parser, elements: &mut Vec<Element>) -> Result<()> {
    let name = parser.parse_identifier()?;
    if parser.parse_keywords(&[SET, DEFAULT]) {
        elements.push(default(parser, name)?);
    } else if parser.parse_keywords(&[DROP, DEFAULT]) {
        elements.push(Element::Default(name, None));
    } else if parser.parse_keywords(&[SET, NOT, NULL]) {
        elements.push(Element::Nullable(name, false));
    } else if parser.parse_keywords(&[DROP, NOT, NULL]) {
        elements.push(Element::Nullable(name, true));
    } else if parser.parse_keywords(&[ADD, GENERATED]) {
        elements.push(Element::Serial(name));
    } else if !parser.parse_keyword(SET) || parser.peek_keyword(DATA) {
        return Err(Error::unsupported("changing a column's type").into());
    }
    Ok(())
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
    while *peek(parser) != Token::EOF && parser.peek_one_of_keywords(keywords).is_none() {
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
    if parser.peek_one_of_keywords(&[SELECT, CREATE, INSERT, ALTER, DROP]).is_some() {
        parser.expected_ref::<()>("a semicolon", parser.peek_token_ref())?;
    }
    Ok(())
}
