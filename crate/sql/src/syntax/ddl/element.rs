//! The columns and constraints within CREATE TABLE and ALTER TABLE.

use plan::NumberingKind;
use sqlparser::ast::Ident;
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::types::type_name;
use super::{
    Element, Flavor, Included, Result, SequenceOptions, at_element_end, object_name,
    optional_names, parse_word, peek, refuse_next_statement, sequence, skip_item,
};

/// A column or a table constraint.
pub(super) fn element(
    parser: &mut Parser,
    flavor: Flavor,
    elements: &mut Vec<Element>,
) -> Result<()> {
    let mut name = None;
    if parser.parse_keyword(CONSTRAINT)
        && parser
            .peek_one_of_keywords(&[PRIMARY, UNIQUE, FOREIGN, CHECK])
            .is_none()
    {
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
        found.extend(key_columns(parser)?.map(|columns| Element::PrimaryKey { name, columns }));
    } else if parser.parse_keyword(UNIQUE) {
        if parser.parse_one_of_keywords(&[KEY, INDEX]).is_some() {
            name = index_name(parser)?.or(name);
        }
        found.extend(key_columns(parser)?.map(|columns| Element::Unique { name, columns }));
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
        found.push(Element::Default(
            parser.parse_identifier()?,
            Some(Box::new(value)),
        ));
    } else if at_index(parser, &[KEY, INDEX]) {
        parser.advance_token();
        let name = index_name(parser)?;
        found.extend(key_columns(parser)?.map(|columns| Element::Index { name, columns }));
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

fn index_name(parser: &mut Parser) -> Result<Option<Ident>> {
    Ok(if *peek(parser) == Token::LParen {
        None
    } else {
        Some(parser.parse_identifier()?)
    })
}

/// What follows `LIKE other`.
fn included(parser: &mut Parser) -> Included {
    let mut included = Included::default();
    while let Some(verb) = parser.parse_one_of_keywords(&[INCLUDING, EXCLUDING]) {
        let what = parser.next_token().to_string().to_lowercase();
        let Included {
            defaults,
            generated,
            identity,
            indexes,
        } = &mut included;
        for (name, flag) in [
            ("defaults", defaults),
            ("generated", generated),
            ("identity", identity),
            ("indexes", indexes),
        ] {
            if what == name || what == "all" {
                *flag = verb == INCLUDING;
            }
        }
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
    parser.peek_one_of_keywords(words).is_some() && (opens(1) || opens(2))
}

/// CHECK, EXCLUDE, and MySQL's text and spatial indexes. Their words can name columns too, as in `fulltext tsvector`.
fn at_other_constraint(parser: &Parser) -> bool {
    let goes_on = match &parser.peek_nth_token_ref(1).token {
        Token::Word(word) => [KEY, INDEX, USING, NOT].contains(&word.keyword),
        other => *other == Token::LParen,
    };
    goes_on
        && parser
            .peek_one_of_keywords(&[CHECK, EXCLUDE, FULLTEXT, SPATIAL])
            .is_some()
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
    let is_serial = [
        "serial",
        "smallserial",
        "bigserial",
        "serial2",
        "serial4",
        "serial8",
    ]
    .contains(&&*ty.text);
    elements.push(Element::Column {
        name: name.clone(),
        ty,
    });
    if is_serial {
        let kind = if flavor == Flavor::MySql {
            NumberingKind::AutoIncrement
        } else {
            NumberingKind::Serial
        };
        elements.push(Element::Numbered(
            name.clone(),
            kind,
            SequenceOptions::default(),
        ));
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
            elements.push(Element::PrimaryKey {
                name: constraint.take(),
                columns: vec![name],
            });
        } else if parser.parse_keyword(UNIQUE) {
            elements.push(Element::Unique {
                name: constraint.take(),
                columns: vec![name],
            });
        } else if parser.parse_keyword(REFERENCES) {
            elements.push(references(parser, constraint.take(), vec![name])?);
        } else if parser.parse_keywords(&[NOT, ENFORCED]) {
            elements.pop_if(|last| matches!(last, Element::ForeignKey { .. }));
        } else if parser.parse_keywords(&[BY, DEFAULT]) || parser.parse_keywords(&[SET, DEFAULT]) {
            continue;
        } else if parser.parse_keyword(DEFAULT) {
            elements.push(default(parser, name)?);
        } else if parser
            .parse_one_of_keywords(&[AUTO_INCREMENT, AUTOINCREMENT])
            .is_some()
        {
            elements.push(Element::Numbered(
                name,
                NumberingKind::AutoIncrement,
                SequenceOptions::default(),
            ));
        } else if parser.parse_keywords(&[AS, IDENTITY]) {
            elements.push(Element::Numbered(
                name,
                NumberingKind::Identity,
                sequence::identity_options(parser)?,
            ));
        } else if parser.parse_keyword(IDENTITY) {
            elements.push(Element::Numbered(
                name,
                NumberingKind::SqlServerIdentity,
                sequence::identity_options(parser)?,
            ));
        } else if parser.parse_keyword(AS) {
            if !parser.peek_keyword(ROW) {
                elements.push(Element::Generated(
                    name,
                    Box::new(parser.parse_subexpr(ABOVE_IS)?),
                ));
            }
        } else if parser.parse_keyword(FIRST) {
            elements.push(Element::Position(name, None));
        } else if parser.parse_keyword(AFTER) {
            elements.push(Element::Position(name, Some(parser.parse_identifier()?)));
        } else if parser.parse_keyword(COLLATE) {
            elements.push(Element::Collation(name, object_name(parser)?));
        } else if parser
            .parse_one_of_keywords(&[CHARSET, COMPRESSION])
            .is_some()
            || parser.parse_keywords(&[CHARACTER, SET])
            || parse_word(parser, "storage")
        {
            object_name(parser)?;
        } else if matches!(peek(parser), Token::Word(word) if word.keyword == NoKeyword && !is_option(&word.value))
        {
            return Ok(
                parser.expected_ref("a comma or a column constraint", parser.peek_token_ref())?
            );
        } else {
            skip_item(parser);
        }
    }
    Ok(())
}

/// The words among a column's options that the parser's keywords lack.
fn is_option(word: &str) -> bool {
    let options = [
        "nonclustered",
        "clustered",
        "persisted",
        "rowguidcol",
        "sparse",
        "filestream",
        "now",
        "textimage_on",
    ];
    options
        .iter()
        .any(|option| option.eq_ignore_ascii_case(word))
}

/// The precedence that keeps a following `NOT NULL` out of an expression.
pub(super) const ABOVE_IS: u8 = 20;

pub(super) fn default(parser: &mut Parser, name: Ident) -> Result<Element> {
    Ok(Element::Default(
        name,
        Some(Box::new(parser.parse_subexpr(ABOVE_IS)?)),
    ))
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
pub(super) fn key_columns(parser: &mut Parser) -> Result<Option<Vec<Ident>>> {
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
            return Ok(plain.then_some(columns));
        }
    }
}
