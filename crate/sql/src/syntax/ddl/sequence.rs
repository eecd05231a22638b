//! A sequence's options, and `setval`.

use plan::{Error, NumberingKind};
use sqlparser::ast::{
    Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, SelectItem, SetExpr,
};
use sqlparser::keywords::Keyword::*;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::{
    Definition, Element, Restart, Result, SequenceOptions, at_element_end, object_name, parse_any,
    peek, refuse_next_statement, skip_item, unsupported,
};

/// Reads up to the end of the statement, or of the list that holds the options.
pub(super) fn options(parser: &mut Parser) -> Result<SequenceOptions> {
    let mut options = SequenceOptions::default();
    while !at_element_end(parser) {
        match parser.parse_one_of_keywords(&[
            START, INCREMENT, MINVALUE, MAXVALUE, CYCLE, NO, RESTART, SEQUENCE, RENAME,
        ]) {
            Some(START) => options.start = Some(number(parser)?),
            Some(INCREMENT) => options.increment = Some(number(parser)?),
            Some(MINVALUE) => options.minimum = Some(number(parser)?),
            Some(MAXVALUE) => options.maximum = Some(number(parser)?),
            Some(CYCLE) => options.cycles = Some(true),
            Some(NO) => match parser.parse_one_of_keywords(&[CYCLE, MINVALUE, MAXVALUE]) {
                Some(CYCLE) => options.cycles = Some(false),
                Some(MAXVALUE) => options.maximum = None,
                _ => {}
            },
            Some(RESTART) => {
                let has_number = parser.peek_keyword(WITH)
                    || matches!(peek(parser), Token::Number(..) | Token::Minus);
                options.restart = Some(if has_number {
                    Restart::At(number(parser)?)
                } else {
                    Restart::AtStart
                });
            }
            // SEQUENCE NAME, or RENAME TO.
            Some(_) => {
                parser.advance_token();
                options.name = Some(object_name(parser)?);
            }
            None if parser.parse_keywords(&[OWNED, BY]) || parser.parse_keywords(&[OWNER, TO]) => {
                object_name(parser)?;
            }
            None => {
                refuse_next_statement(parser)?;
                skip_item(parser);
            }
        }
    }
    if options.increment == Some(0) {
        return Err(Error::input("a sequence's increment may not be 0").into());
    }
    Ok(options)
}

/// What may follow IDENTITY: PostgreSQL's options in parentheses, or SQL Server's `(start, increment)`.
pub(super) fn identity(parser: &mut Parser, column: Ident, kind: NumberingKind) -> Result<Element> {
    let mut found = SequenceOptions::default();
    if parser.consume_token(&Token::LParen) {
        if let Token::Word(_) = peek(parser) {
            found = options(parser)?;
        } else {
            found.start = Some(number(parser)?);
            parser.expect_token(&Token::Comma)?;
            found.increment = Some(number(parser)?);
        }
        parser.expect_token(&Token::RParen)?;
    }
    Ok(Element::Numbered(column, kind, found))
}

pub(super) fn number(parser: &mut Parser) -> Result<i64> {
    let _ = parse_any(parser, &[WITH, BY]) || parser.consume_token(&Token::Eq);
    let is_negative = parser.consume_token(&Token::Minus);
    let sign = if is_negative { "-" } else { "" };
    let token = parser.next_token();
    match format!("{sign}{token}").parse() {
        Ok(number) => Ok(number),
        Err(_) => Ok(parser.expected_ref("a whole number", &token)?),
    }
}

/// `SELECT [pg_catalog.]setval(`.
pub(super) fn at_setval(parser: &Parser) -> bool {
    let is = |n, wanted: &str| matches!(&parser.peek_nth_token_ref(n).token, Token::Word(word) if word.value.eq_ignore_ascii_case(wanted));
    let name = if is(1, "pg_catalog") { 3 } else { 1 };
    is(0, "select")
        && is(name, "setval")
        && parser.peek_nth_token_ref(name + 1).token == Token::LParen
}

/// In `SELECT setval('ids', max(id)) FROM t`, the value is `SELECT max(id) FROM t`.
pub(super) fn setval(parser: &mut Parser) -> Result<Definition> {
    let mut value = parser.parse_query()?;
    if let SetExpr::Select(select) = &mut *value.body
        && let [SelectItem::UnnamedExpr(call) | SelectItem::ExprWithAlias { expr: call, .. }] =
            &mut select.projection[..]
        && let [sequence, number, is_called @ ..] =
            &arguments(call).into_iter().cloned().collect::<Vec<_>>()[..]
    {
        let sequence = Box::new(sequence.clone());
        let is_called = is_called.first().cloned().map(Box::new);
        *call = number.clone();
        return Ok(Definition::SetSequence {
            sequence,
            value,
            is_called,
        });
    }
    unsupported("this form of setval")
}

/// Those of a plain call.
pub(crate) fn arguments(call: &Expr) -> Vec<&Expr> {
    let Expr::Function(function) = call else {
        return Vec::new();
    };
    let FunctionArguments::List(list) = &function.args else {
        return Vec::new();
    };
    let mut arguments = Vec::new();
    for argument in &list.args {
        if let FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) = argument {
            arguments.push(expr);
        }
    }
    arguments
}
