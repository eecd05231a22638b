//! CREATE TABLE and CREATE VIEW.

use sqlparser::ast::Expr;
use sqlparser::keywords::Keyword::*;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::element::element;
use super::index::{fill_factor, storage_parameters};
use super::{
    Bounds, Definition, Element, Flavor, Included, NewName, NewTable, NewView, Result, at_any,
    at_element_end, has_data, name_after, object_name, object_names, optional_names, parse_any,
    peek, refuse_next_statement, sequence, skip_item, skip_until, unsupported,
};
use crate::syntax::tokens::index;
use crate::syntax::words::Ahead;

pub(super) fn table(
    parser: &mut Parser,
    name: NewName,
    flavor: Flavor,
    is_foreign: bool,
) -> Result<Definition> {
    let mut elements = Vec::new();
    let mut parent = None;
    if parser.parse_keywords(&[PARTITION, OF]) {
        parent = Some(object_name(parser)?);
    }
    let of_type = name_after(parser, OF)?;
    if parser.parse_keyword(LIKE) {
        let included = Included {
            defaults: true,
            generated: true,
            identity: true,
            indexes: true,
        };
        elements.push(Element::Like {
            table: object_name(parser)?,
            included,
        });
    } else if *peek(parser) == Token::LParen
        || (parent.is_none() && of_type.is_none() && !at_any(parser, &[AS, SELECT]))
    {
        parser.expect_token(&Token::LParen)?;
        while !parser.consume_token(&Token::RParen) {
            element(parser, flavor, &mut elements)?;
            if *peek(parser) != Token::RParen {
                parser.expect_token(&Token::Comma)?;
            }
        }
    }
    // A parent's columns come before the table's own.
    if let Some(parent) = parent {
        elements.insert(0, Element::PartitionOf(parent, bounds(parser)?));
    } else if let Some(of_type) = of_type {
        // Its list only adds constraints to the type's columns.
        elements.retain(|element| !matches!(element, Element::Column { .. }));
        elements.insert(0, Element::OfType(of_type));
    } else if parser.parse_keyword(INHERITS) {
        parser.expect_token(&Token::LParen)?;
        let parents = object_names(parser)?.into_iter();
        elements.splice(0..0, parents.map(Element::Inherits));
        parser.expect_token(&Token::RParen)?;
    }
    let mut query = None;
    while *peek(parser) != Token::EOF && query.is_none() {
        if parser.parse_keyword(AS) || (elements.is_empty() && parser.peek_keyword(SELECT)) {
            query = Some(parser.parse_query()?);
        } else if flavor == Flavor::Standard && parser.parse_keywords(&[PARTITION, BY]) {
            elements.extend(partition_by(parser)?);
        } else if let Some(parameters) = storage_parameters(parser) {
            elements.extend(fill_factor(&parameters).map(Element::FillFactor));
        } else if parser.parse_keyword(AUTO_INCREMENT) {
            elements.push(Element::NextNumber(sequence::number(parser)?));
        } else if parser.parse_keywords(&[ON, COMMIT, DROP])
            || parser.parse_keywords(&[ON, COMMIT, DELETE])
        {
            return unsupported("a table that loses its rows ON COMMIT");
        } else {
            refuse_next_statement(parser)?;
            skip_item(parser);
        }
    }
    if is_foreign {
        elements.push(Element::Foreign);
    }
    Ok(Definition::Table(NewTable {
        name,
        elements,
        query,
        has_data: has_data(parser),
    }))
}

/// `None` for MySQL's partitions, which are listed here and are no tables.
fn partition_by(parser: &mut Parser) -> Result<Option<Element>> {
    let is_known = parse_any(parser, &[RANGE, LIST, HASH]);
    if !is_known || !parser.consume_token(&Token::LParen) {
        return Ok(None);
    }
    let keys = parser.parse_comma_separated(|parser| {
        let key = parser.parse_expr()?;
        while !at_element_end(parser) {
            skip_item(parser);
        }
        Ok(key)
    })?;
    parser.expect_token(&Token::RParen)?;
    if *peek(parser) == Token::LParen || parser.peek_keyword(PARTITIONS) {
        return Ok(None);
    }
    Ok(Some(Element::PartitionBy(keys)))
}

pub(super) fn bounds(parser: &mut Parser) -> Result<Bounds> {
    let list = |parser: &mut Parser| -> Result<Vec<Expr>> {
        parser.expect_token(&Token::LParen)?;
        let values = parser.parse_comma_separated(Parser::parse_expr)?;
        parser.expect_token(&Token::RParen)?;
        Ok(values)
    };
    if parser.parse_keyword(DEFAULT) {
        return Ok(Bounds::Default);
    }
    parser.expect_keywords(&[FOR, VALUES])?;
    match parser.expect_one_of_keywords(&[FROM, IN, WITH])? {
        FROM => {
            let from = list(parser)?;
            parser.expect_keyword_is(TO)?;
            let to = list(parser)?;
            Ok(Bounds::Range { from, to })
        }
        IN => Ok(Bounds::List(list(parser)?)),
        _ => {
            skip_item(parser);
            Ok(Bounds::Hash)
        }
    }
}

/// A dump's view may go beyond our parser, which matters only to a query that uses it.
pub(super) fn view(
    parser: &mut Parser,
    name: NewName,
    is_materialized: bool,
    is_dump: bool,
) -> Result<Definition> {
    let columns = optional_names(parser)?;
    skip_until(parser, &[AS]);
    parser.expect_keyword_is(AS)?;
    let first = index(parser.peek_token_ref().span);
    // WITH NO DATA or WITH CHECK OPTION may follow the query.
    let at_suffix = |parser: &Parser| {
        let opens_option = matches!(parser.keyword(1), NO | DATA | CHECK | LOCAL | CASCADED);
        parser.peek_keyword(WITH) && opens_option && *parser.token(4) == Token::EOF
    };
    if !is_dump {
        parser.parse_query()?;
    }
    while is_dump && *peek(parser) != Token::EOF && !at_suffix(parser) {
        skip_item(parser);
    }
    let body = (first, index(parser.get_current_token().span));
    let has_data = has_data(parser);
    if at_suffix(parser) {
        skip_until(parser, &[]);
    }
    Ok(Definition::View(NewView {
        name,
        columns,
        body,
        is_materialized,
        has_data,
    }))
}
