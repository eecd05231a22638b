//! CREATE INDEX, the options of a constraint's index, and CREATE STATISTICS.

use sqlparser::ast::{Expr, Ident};
use sqlparser::keywords::Keyword::*;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::{
    Action, Definition, Element, IndexOptions, KeyValue, NewIndex, NewKey, NewStatistics, Result,
    at_any, at_element_end, name_after, object_name, optional_names, parse_any, peek, skip_item,
    skip_until,
};
use crate::names::{self, Words};
use crate::syntax::words::Ahead;

/// What follows `CREATE [UNIQUE] INDEX`.
pub(super) fn create(
    parser: &mut Parser,
    is_unique: bool,
    if_not_exists: bool,
) -> Result<Definition> {
    let mut name = None;
    if !parser.peek_keyword(ON) {
        name = Some(names::last(&object_name(parser)?).clone());
    }
    skip_until(parser, &[ON]);
    parser.expect_keyword_is(ON)?;
    let is_only = parser.parse_keyword(ONLY);
    let table = object_name(parser)?;
    let index = NewIndex {
        is_unique,
        if_not_exists,
        ..body(parser, name)?
    };
    Ok(Definition::Alter {
        name: table,
        if_exists: false,
        is_only,
        actions: vec![Action::Add {
            elements: vec![Element::Index(index)],
            if_not_exists: false,
        }],
    })
}

/// From `USING method` to the end of the predicate. An EXCLUDE constraint has the same form.
pub(super) fn body(parser: &mut Parser, name: Option<Ident>) -> Result<NewIndex> {
    let method = name_after(parser, USING)?.map(|method| names::exact(names::last(&method)));
    while !at_element_end(parser) && *peek(parser) != Token::LParen {
        parser.advance_token();
    }
    parser.expect_token(&Token::LParen)?;
    let mut keys = vec![key(parser)?];
    while parser.consume_token(&Token::Comma) {
        keys.push(key(parser)?);
    }
    parser.expect_token(&Token::RParen)?;
    let mut options = IndexOptions::default();
    while !at_element_end(parser) && !at_any(parser, &[WHERE, SELECT, CREATE, INSERT, ALTER, DROP])
    {
        if !option(parser, &mut options)? {
            skip_item(parser);
        }
    }
    let predicate = parser.parse_keyword(WHERE).then(|| expression(parser));
    Ok(NewIndex {
        name,
        method,
        keys,
        options,
        predicate,
        ..NewIndex::default()
    })
}

/// A dump's expression may go beyond our parser, which must not keep the dump from loading.
fn expression(parser: &mut Parser) -> Option<Box<Expr>> {
    let parsed = parser.try_parse(|parser| parser.parse_expr());
    parsed.ok().map(Box::new)
}

fn key(parser: &mut Parser) -> Result<NewKey> {
    let is_column = *peek(parser) != Token::LParen
        && matches!(
            parser.token(1),
            Token::Word(_) | Token::Comma | Token::RParen | Token::EOF
        );
    let mut key = NewKey::new(if is_column {
        KeyValue::Column(parser.parse_identifier()?)
    } else {
        expression(parser).map_or(KeyValue::Unread, KeyValue::Expression)
    });
    while !at_element_end(parser) {
        if let Some(collation) = name_after(parser, COLLATE)? {
            key.is_plain &= collation.0.len() == 1;
            key.collation = Some(collation);
        } else if parser.parse_keyword(DESC) {
            key.descending = true;
        } else if parser.parse_keyword(NULLS) {
            key.nulls_first = Some(parser.expect_one_of_keywords(&[FIRST, LAST])? == FIRST);
        } else {
            match peek(parser) {
                Token::Word(word) if word.value.to_lowercase().ends_with("_pattern_ops") => {
                    key.has_pattern_class = true
                }
                Token::Word(_) => {}
                _ => key.is_plain = false,
            }
            skip_item(parser);
        }
    }
    Ok(key)
}

/// Reads `INCLUDE (…)` or `WITH (…)`, and says whether either came next.
pub(super) fn option(parser: &mut Parser, options: &mut IndexOptions) -> Result<bool> {
    if parser.parse_keyword(INCLUDE) {
        options.included = optional_names(parser)?;
        return Ok(true);
    }
    let Some(parameters) = storage_parameters(parser) else {
        return Ok(false);
    };
    options.fill_factor = fill_factor(&parameters);
    options.keeps_duplicates = parameters.iter().any(|(name, value)| {
        name == "deduplicate_items" && Words("off false no 0").contains(value)
    });
    Ok(true)
}

/// The names and values of `WITH (name = value, …)`, in lower case, if that comes next.
pub(super) fn storage_parameters(parser: &mut Parser) -> Option<Vec<(String, String)>> {
    if *parser.token(1) != Token::LParen || !parse_any(parser, &[WITH]) {
        return None;
    }
    let text = |at: usize| parser.token(at).to_string().replace('\'', "");
    let signs = (2..parser.after_group(0)).filter(|&at| *parser.token(at) == Token::Eq);
    let pair = |at| (text(at - 1).to_lowercase(), text(at + 1).to_lowercase());
    let parameters = signs.map(pair).collect();
    skip_item(parser);
    Some(parameters)
}

pub(super) fn fill_factor(parameters: &[(String, String)]) -> Option<u8> {
    let (_, value) = parameters.iter().find(|(name, _)| name == "fillfactor")?;
    value.parse().ok().filter(|it| (10..=100).contains(it))
}

/// What follows `CREATE STATISTICS`. We pass over those on expressions, and SQL Server's.
pub(super) fn statistics(parser: &mut Parser, if_not_exists: bool) -> Result<Definition> {
    let mut name = None;
    if !parser.peek_keyword(ON) && *peek(parser) != Token::LParen {
        name = Some(names::last(&object_name(parser)?).clone());
    }
    let kinds = optional_names(parser)?;
    parser.expect_keyword_is(ON)?;
    let mut columns = Vec::new();
    while matches!(peek(parser), Token::Word(_))
        && (*parser.token(1) == Token::Comma || parser.keyword(1) == FROM)
    {
        columns.push(parser.parse_identifier()?);
        if let Some(table) = name_after(parser, FROM)? {
            return Ok(Definition::Statistics(NewStatistics {
                name,
                kinds,
                columns,
                table,
                if_not_exists,
            }));
        }
        parser.advance_token();
    }
    Ok(Definition::Skipped)
}
