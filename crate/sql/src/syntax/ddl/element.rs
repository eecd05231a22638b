//! The columns and constraints within CREATE TABLE and ALTER TABLE.

use sqlparser::ast::{Expr, Ident};
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::{Element, Result, at_element_end, optional_names, peek, refuse_next_statement, skip_item};

/// A column or a table constraint.
pub(super) fn element(parser: &mut Parser, elements: &mut Vec<Element>) -> Result<()> {
    let starts = [PRIMARY, UNIQUE, FOREIGN, CHECK];
    if parser.parse_keyword(CONSTRAINT) && parser.peek_one_of_keywords(&starts).is_none() {
        parser.parse_identifier()?;
    }
    let mut found = Vec::new();
    if parser.parse_keywords(&[PRIMARY, KEY]) {
        found.extend(key_columns(parser)?.map(Element::PrimaryKey));
    } else if parser.parse_keyword(UNIQUE) {
        found.extend(key_columns(parser)?.map(Element::Unique));
    } else if parser.parse_keywords(&[FOREIGN, KEY]) {
        let columns = key_columns(parser)?.unwrap_or_default();
        parser.expect_keyword_is(REFERENCES)?;
        found.push(references(parser, columns)?);
    } else if parser.parse_keyword(LIKE) {
        found.push(Element::Like(parser.parse_object_name(false)?));
    } else if parser.parse_keyword(DEFAULT) {
        let value = parser.parse_expr()?;
        parser.expect_keyword_is(FOR)?;
        found.push(Element::Default(parser.parse_identifier()?, Some(Box::new(value))));
    } else if at_index(parser, &[KEY, INDEX]) {
        parser.advance_token();
        let name = (*peek(parser) != Token::LParen).then(|| parser.parse_identifier()).transpose()?;
        found.extend(key_columns(parser)?.map(|columns| Element::Index { name, columns }));
    } else if !at_other_constraint(parser)
        && !parser.parse_keywords(&[PERIOD, FOR])
        && !parser.parse_keywords(&[NOT, NULL])
    {
        return column(parser, elements);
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

/// `KEY name (columns)` is MySQL's index, but `key varchar(10)` is a column.
fn at_index(parser: &Parser, words: &[Keyword]) -> bool {
    let token = |n| &parser.peek_nth_token_ref(n).token;
    let opens =
        |n| *token(n) == Token::LParen && matches!(token(n + 1), Token::Word(word) if word.keyword != MAX);
    parser.peek_one_of_keywords(words).is_some() && (opens(1) || opens(2))
}

/// CHECK, EXCLUDE, and MySQL's text and spatial indexes. Their words can name columns too, as in `fulltext tsvector`.
fn at_other_constraint(parser: &Parser) -> bool {
    let goes_on = match &parser.peek_nth_token_ref(1).token {
        Token::Word(word) => [KEY, INDEX, USING, NOT].contains(&word.keyword),
        other => *other == Token::LParen,
    };
    goes_on && parser.peek_one_of_keywords(&[CHECK, EXCLUDE, FULLTEXT, SPATIAL]).is_some()
        || at_index(parser, &[FULLTEXT, SPATIAL])
}

fn column(parser: &mut Parser, elements: &mut Vec<Element>) -> Result<()> {
    let name = parser.parse_identifier()?;
    let ty = type_name(parser)?;
    let serial = ty.ends_with("serial");
    elements.push(Element::Column { name: name.clone(), ty });
    elements.extend(serial.then(|| Element::Serial(name.clone())));
    while !at_element_end(parser) {
        let name = name.clone();
        if parser.parse_keywords(&[NOT, NULL]) {
            elements.push(Element::Nullable(name, false));
        } else if parser.parse_keywords(&[PRIMARY, KEY]) {
            elements.push(Element::PrimaryKey(vec![name]));
        } else if parser.parse_keyword(UNIQUE) {
            elements.push(Element::Unique(vec![name]));
        } else if parser.parse_keyword(REFERENCES) {
            elements.push(references(parser, vec![name])?);
        } else if parser.parse_keywords(&[BY, DEFAULT]) || parser.parse_keywords(&[SET, DEFAULT]) {
            continue;
        } else if parser.parse_keyword(DEFAULT) {
            elements.push(default(parser, name)?);
        } else if parser.parse_one_of_keywords(&[AUTO_INCREMENT, AUTOINCREMENT, IDENTITY]).is_some() {
            elements.push(Element::Serial(name));
        } else if parser.parse_keyword(AS) {
            if *peek(parser) == Token::LParen {
                elements.push(Element::Generated(name, Box::new(parser.parse_prefix()?)));
            }
        } else if parser.parse_one_of_keywords(&[CONSTRAINT, COLLATE, CHARSET, COMPRESSION]).is_some()
            || parser.parse_keywords(&[CHARACTER, SET])
        {
            parser.parse_object_name(false)?;
        } else if matches!(peek(parser), Token::Word(word) if word.keyword == NoKeyword && !is_option(&word.value))
        {
            return Ok(parser.expected_ref("a comma or a column constraint", parser.peek_token_ref())?);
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
    options.iter().any(|option| option.eq_ignore_ascii_case(word))
}

/// In lower case and without its schema. SQLite allows no type at all.
fn type_name(parser: &mut Parser) -> Result<String> {
    let options =
        [NOT, NULL, PRIMARY, UNIQUE, REFERENCES, DEFAULT, CHECK, CONSTRAINT, COLLATE, AS, GENERATED];
    if at_element_end(parser) || parser.peek_one_of_keywords(&options).is_some() {
        return Ok(String::new());
    }
    let name = parser.parse_object_name(false)?;
    let mut ty = crate::names::last(&name).value.to_lowercase();
    loop {
        let more = [PRECISION, VARYING, UNSIGNED, SIGNED, INT, VARCHAR, CHAR, ARRAY];
        let goes_on = parser.peek_one_of_keywords(&more).is_some();
        if parser.parse_keywords(&[WITH, TIME, ZONE]) {
            ty += " with time zone";
            continue;
        }
        if parser.parse_keywords(&[WITHOUT, TIME, ZONE]) {
            continue;
        }
        if !goes_on && !matches!(peek(parser), Token::LParen | Token::LBracket) {
            return Ok(ty);
        }
        let start = parser.index();
        skip_item(parser);
        ty.extend(goes_on.then_some(' '));
        ty.extend((start..parser.index()).map(|at| parser.token_at(at).to_string().to_lowercase()));
    }
}

pub(super) fn default(parser: &mut Parser, name: Ident) -> Result<Element> {
    // Stopping above IS keeps the `NOT NULL` that may follow out of the expression.
    let value = parser.parse_subexpr(20)?;
    let numbered =
        matches!(&value, Expr::Function(call) if crate::names::last(&call.name).value == "nextval");
    Ok(if numbered { Element::Serial(name) } else { Element::Default(name, Some(Box::new(value))) })
}

fn references(parser: &mut Parser, columns: Vec<Ident>) -> Result<Element> {
    let table = parser.parse_object_name(false)?;
    Ok(Element::ForeignKey { columns, table, referenced: optional_names(parser)?, may_wait: false })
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
