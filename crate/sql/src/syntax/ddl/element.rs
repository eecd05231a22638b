//! The columns and constraints within CREATE TABLE and ALTER TABLE.

use plan::NumberingKind::*;
use sqlparser::ast::{Expr, Ident};
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::types::type_name;
use super::{
    Element, Flavor, Included, IndexOptions, KeyConstraint, KeyValue, NewIndex, NewKey, Result,
    SequenceOptions, at_any, at_element_end, index, object_name, optional_names, parse_any,
    parse_word, peek, refuse_next_statement, sequence, skip_item,
};
use crate::names::Words;
use crate::syntax::words::Ahead;

/// A column or a table constraint.
pub(super) fn element(
    parser: &mut Parser,
    flavor: Flavor,
    elements: &mut Vec<Element>,
) -> Result<()> {
    let mut name = None;
    if parser.parse_keyword(CONSTRAINT) && !at_any(parser, &[PRIMARY, UNIQUE, FOREIGN, CHECK]) {
        name = Some(parser.parse_identifier()?);
    }
    let mut found = Vec::new();
    let is_primary = parser.parse_keywords(&[PRIMARY, KEY, USING, INDEX]);
    if is_primary || parser.parse_keywords(&[UNIQUE, USING, INDEX]) {
        found.push(Element::KeyFromIndex {
            name,
            index: parser.parse_identifier()?,
            is_primary,
        });
    } else if parser.parse_keywords(&[PRIMARY, KEY]) {
        found.extend(key_constraint(parser, name)?.map(Element::PrimaryKey));
    } else if parser.parse_keyword(UNIQUE) {
        if parse_any(parser, &[KEY, INDEX]) {
            name = index_name(parser)?.or(name);
        }
        found.extend(key_constraint(parser, name)?.map(Element::Unique));
    } else if parser.parse_keywords(&[FOREIGN, KEY]) {
        let columns = key_columns(parser)?.unwrap_or_default();
        parser.expect_keyword_is(REFERENCES)?;
        found.push(references(parser, name, columns)?);
    } else if parser.parse_keyword(LIKE) {
        found.push(Element::Like {
            table: object_name(parser)?,
            included: included(parser),
        });
    } else if parser.parse_keyword(DEFAULT) {
        let value = parser.parse_expr()?;
        parser.expect_keyword_is(FOR)?;
        let column = parser.parse_identifier()?;
        found.push(Element::Default(column, Some(Box::new(value))));
    } else if at_index(parser, &[KEY, INDEX]) {
        parser.advance_token();
        let name = index_name(parser)?;
        found.extend(key_columns(parser)?.map(|columns| plain_index(name, columns)));
    } else if parser.peek_keyword(EXCLUDE)
        && (parser.keyword(1) == USING || *parser.token(1) == Token::LParen)
    {
        parser.advance_token();
        found.push(Element::Index(NewIndex {
            is_exclusion: true,
            ..index::body(parser, name)?
        }));
    } else if parser.parse_keywords(&[NOT, NULL]) {
        found.push(Element::Nullable(parser.parse_identifier()?, false));
    } else if !at_other_constraint(parser) && !parser.parse_keywords(&[PERIOD, FOR]) {
        return column(parser, flavor, elements);
    }
    // A constraint that the engine never checked is no fact.
    while !at_element_end(parser) {
        if parser.parse_keywords(&[NOT, VALID]) || parser.parse_keywords(&[NOT, ENFORCED]) {
            found.clear();
        } else {
            refuse_next_statement(parser)?;
            skip_item(parser);
        }
    }
    elements.append(&mut found);
    Ok(())
}

fn key_constraint(parser: &mut Parser, name: Option<Ident>) -> Result<Option<KeyConstraint>> {
    match key_columns(parser)? {
        Some(columns) => with_options(parser, name, columns).map(Some),
        None => Ok(None),
    }
}

fn with_options(
    parser: &mut Parser,
    name: Option<Ident>,
    columns: Vec<Ident>,
) -> Result<KeyConstraint> {
    let mut options = IndexOptions::default();
    while index::option(parser, &mut options)? {}
    Ok(KeyConstraint {
        name,
        columns,
        options,
    })
}

fn plain_index(name: Option<Ident>, columns: Vec<Ident>) -> Element {
    let keys = columns.into_iter().map(KeyValue::Column).map(NewKey::new);
    Element::Index(NewIndex {
        name,
        keys: keys.collect(),
        ..NewIndex::default()
    })
}

fn index_name(parser: &mut Parser) -> Result<Option<Ident>> {
    if *peek(parser) == Token::LParen {
        return Ok(None);
    }
    Ok(Some(parser.parse_identifier()?))
}

/// What follows `LIKE other`.
fn included(parser: &mut Parser) -> Included {
    let mut included = Included::default();
    while let Some(verb) = parser.parse_one_of_keywords(&[INCLUDING, EXCLUDING]) {
        let what = parser.next_token().to_string().to_lowercase();
        let set = |name: &str, flag: &mut bool| {
            if what == name || what == "all" {
                *flag = verb == INCLUDING;
            }
        };
        set("defaults", &mut included.defaults);
        set("generated", &mut included.generated);
        set("identity", &mut included.identity);
        set("indexes", &mut included.indexes);
    }
    included
}

/// `KEY name (columns)` is MySQL's index, but `key varchar(10)` is a column.
fn at_index(parser: &Parser, words: &[Keyword]) -> bool {
    let token = |n| &parser.peek_nth_token_ref(n).token;
    let opens = |n| {
        *token(n) == Token::LParen
            && matches!(token(n + 1), Token::Word(word) if word.keyword != MAX)
    };
    at_any(parser, words) && (opens(1) || opens(2))
}

/// CHECK, EXCLUDE, and MySQL's text and spatial indexes. Their words can name columns too, as in `fulltext tsvector`.
fn at_other_constraint(parser: &Parser) -> bool {
    let goes_on = match &parser.peek_nth_token_ref(1).token {
        Token::Word(word) => [KEY, INDEX, USING, NOT].contains(&word.keyword),
        other => *other == Token::LParen,
    };
    goes_on && at_any(parser, &[CHECK, EXCLUDE, FULLTEXT, SPATIAL])
        || at_index(parser, &[FULLTEXT, SPATIAL])
}

/// The first of the elements that it adds is the column itself.
pub(super) fn column(
    parser: &mut Parser,
    flavor: Flavor,
    elements: &mut Vec<Element>,
) -> Result<()> {
    let name = parser.parse_identifier()?;
    let _ = parser.parse_keywords(&[WITH, OPTIONS]);
    let ty = type_name(parser, flavor)?;
    let is_serial =
        Words("serial smallserial bigserial serial2 serial4 serial8").contains(&ty.text);
    let numbered = |kind| Element::Numbered(name.clone(), kind, SequenceOptions::default());
    elements.push(Element::Column {
        name: name.clone(),
        ty,
    });
    if is_serial && flavor == Flavor::MySql {
        elements.push(numbered(AutoIncrement));
    } else if is_serial {
        elements.push(numbered(Serial));
    }
    let mut constraint = None;
    while !at_element_end(parser) {
        let name = name.clone();
        if parser.parse_keyword(CONSTRAINT) {
            constraint = Some(parser.parse_identifier()?);
        } else if parser.parse_keywords(&[NOT, NULL]) {
            constraint = None;
            elements.push(Element::Nullable(name, false));
        } else if parser.parse_keywords(&[PRIMARY, KEY]) {
            let key = with_options(parser, constraint.take(), vec![name])?;
            elements.push(Element::PrimaryKey(key));
        } else if parser.parse_keyword(UNIQUE) {
            let key = with_options(parser, constraint.take(), vec![name])?;
            elements.push(Element::Unique(key));
        } else if parser.parse_keyword(REFERENCES) {
            elements.push(references(parser, constraint.take(), vec![name])?);
        } else if parser.parse_keywords(&[NOT, ENFORCED]) {
            elements.pop_if(|last| matches!(last, Element::ForeignKey { .. }));
        } else if parser.parse_keywords(&[BY, DEFAULT]) || parser.parse_keywords(&[SET, DEFAULT]) {
            continue;
        } else if parser.parse_keyword(DEFAULT) {
            elements.push(default(parser, name)?);
        } else if parse_any(parser, &[AUTO_INCREMENT, AUTOINCREMENT]) {
            elements.push(numbered(AutoIncrement));
        } else if parser.parse_keywords(&[AS, IDENTITY]) {
            elements.push(sequence::identity(parser, name, Identity)?);
        } else if parser.parse_keyword(IDENTITY) {
            elements.push(sequence::identity(parser, name, SqlServerIdentity)?);
        } else if parser.parse_keyword(AS) {
            if !parser.peek_keyword(ROW) {
                elements.push(Element::Generated(name, value(parser)?));
            }
        } else if parser.parse_keyword(FIRST) {
            elements.push(Element::Position(name, None));
        } else if parser.parse_keyword(AFTER) {
            elements.push(Element::Position(name, Some(parser.parse_identifier()?)));
        } else if parser.parse_keyword(COLLATE) {
            elements.push(Element::Collation(name, object_name(parser)?));
        } else if parse_any(parser, &[CHARSET, COMPRESSION])
            || parser.parse_keywords(&[CHARACTER, SET])
            || parse_word(parser, "storage")
        {
            object_name(parser)?;
        } else if matches!(peek(parser), Token::Word(word) if word.keyword == NoKeyword && !OTHER_OPTIONS.contains(&word.value.to_ascii_lowercase()))
        {
            let expected = "a comma or a column constraint";
            return Ok(parser.expected_ref(expected, parser.peek_token_ref())?);
        } else {
            skip_item(parser);
        }
    }
    Ok(())
}

/// The words among a column's options that the parser's keywords lack.
const OTHER_OPTIONS: Words =
    Words("nonclustered clustered persisted rowguidcol sparse filestream now textimage_on");

/// An expression that ends before a following `NOT NULL`.
pub(super) fn value(parser: &mut Parser) -> Result<Box<Expr>> {
    const ABOVE_IS: u8 = 20;
    Ok(Box::new(parser.parse_subexpr(ABOVE_IS)?))
}

pub(super) fn default(parser: &mut Parser, name: Ident) -> Result<Element> {
    Ok(Element::Default(name, Some(value(parser)?)))
}

fn references(parser: &mut Parser, name: Option<Ident>, columns: Vec<Ident>) -> Result<Element> {
    let table = object_name(parser)?;
    Ok(Element::ForeignKey {
        name,
        columns,
        table,
        referenced: optional_names(parser)?,
        may_wait: false,
    })
}

/// The columns in the next parentheses, or `None` if one of them is an expression or a prefix.
fn key_columns(parser: &mut Parser) -> Result<Option<Vec<Ident>>> {
    while !at_element_end(parser) && *peek(parser) != Token::LParen {
        parser.advance_token();
    }
    parser.expect_token(&Token::LParen)?;
    let (mut columns, mut plain) = (Vec::new(), true);
    loop {
        if *peek(parser) != Token::LParen {
            columns.push(parser.parse_identifier()?);
        }
        while !at_element_end(parser) {
            plain &= matches!(peek(parser), Token::Word(_));
            skip_item(parser);
        }
        if !parser.consume_token(&Token::Comma) {
            parser.expect_token(&Token::RParen)?;
            return Ok(if plain { Some(columns) } else { None });
        }
    }
}
