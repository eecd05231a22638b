//! Keeps flat chains of operators shallow.
//!
//! The parser turns `a OR b OR …` into a tree as deep as the chain is long, outside its own depth limit, and
//! merely dropping such a tree overflows the stack. So once a chain grows long, the rest of it is read here and
//! built balanced. The tree keeps the operands and operators in their written order, which is all that the
//! binder reads from it: it applies them from left to right.

use plan::limits::{NESTING, TERMS};
use sqlparser::ast::{BinaryOperator, CastKind, Expr};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

/// How the parser, whose errors are only text, reports a chain past the limit.
pub(super) const TOO_MANY_TERMS: &str = "too many terms";

/// Shorter chains keep their written shape.
const LONG: usize = 48;

/// The operand that an infix or postfix operator follows.
pub(crate) fn left_operand(expr: &Expr) -> Option<&Expr> {
    use Expr::*;
    match expr {
        BinaryOp { left, .. } | AnyOp { left, .. } | AllOp { left, .. } => Some(left),
        IsFalse(left) | IsNotFalse(left) | IsTrue(left) | IsNotTrue(left) | IsNull(left) => {
            Some(left)
        }
        IsNotNull(left) | IsUnknown(left) | IsNotUnknown(left) => Some(left),
        IsDistinctFrom(left, _) | IsNotDistinctFrom(left, _) => Some(left),
        In { expr, .. } | Between { expr, .. } | Like { expr, .. } | ILike { expr, .. } => {
            Some(expr)
        }
        SimilarTo { expr, .. } | RLike { expr, .. } | Collate { expr, .. } => Some(expr),
        IsJson { expr, .. } | IsNormalized { expr, .. } => Some(expr),
        Cast { kind, expr, .. } if *kind == CastKind::DoubleColon => Some(expr),
        AtTimeZone { timestamp, .. } => Some(timestamp),
        JsonAccess { value, .. } => Some(value),
        CompoundFieldAccess { root, .. } => Some(root),
        MemberOf(member) => Some(&member.value),
        _ => None,
    }
}

fn chained(token: &Token) -> Option<BinaryOperator> {
    Some(match token {
        Token::Word(word) if word.keyword == Keyword::AND => BinaryOperator::And,
        Token::Word(word) if word.keyword == Keyword::OR => BinaryOperator::Or,
        Token::Plus => BinaryOperator::Plus,
        Token::Minus => BinaryOperator::Minus,
        Token::Mul => BinaryOperator::Multiply,
        Token::Div => BinaryOperator::Divide,
        Token::Mod => BinaryOperator::Modulo,
        Token::StringConcat => BinaryOperator::StringConcat,
        _ => return None,
    })
}

/// Whether `expr` applies an operator that forms one chain with `op`.
pub(crate) fn continues(op: &BinaryOperator, expr: &Expr) -> bool {
    use BinaryOperator::*;
    let Expr::BinaryOp { op: other, .. } = expr else {
        return false;
    };
    matches!(
        (op, other),
        (Plus | Minus, Plus | Minus)
            | (Multiply | Divide | Modulo, Multiply | Divide | Modulo)
            | (StringConcat, StringConcat)
            | (And, And)
            | (Or, Or)
    )
}

pub(super) fn parse_if_long(
    parser: &mut Parser,
    left: &Expr,
    precedence: u8,
) -> Option<Result<Expr, ParserError>> {
    let depth = std::iter::successors(left_operand(left), |expr| left_operand(expr)).count();
    if depth >= NESTING {
        return Some(Err(ParserError::RecursionLimitExceeded));
    }
    if depth < LONG {
        return None;
    }
    let next = chained(&parser.peek_token_ref().token)?;
    let in_chain = |expr: &&Expr| continues(&next, expr);
    let before = std::iter::successors(Some(left), |expr| left_operand(expr))
        .take_while(in_chain)
        .count();
    Some(parse_rest(parser, left.clone(), before, precedence))
}

fn parse_rest(
    parser: &mut Parser,
    left: Expr,
    before: usize,
    precedence: u8,
) -> Result<Expr, ParserError> {
    let mut terms = vec![(BinaryOperator::Plus, left)];
    while parser.get_next_precedence()? == precedence
        && let Some(op) = chained(&parser.peek_token_ref().token)
    {
        if before + terms.len() >= TERMS {
            let place = parser.peek_token_ref().span.start;
            return Err(ParserError::ParserError(format!("{TOO_MANY_TERMS}{place}")));
        }
        parser.advance_token();
        terms.push((op, parser.parse_subexpr(precedence)?));
    }
    Ok(balance(terms))
}

/// Joins the terms by their operators. The first term's operator is the caller's to apply.
fn balance(mut terms: Vec<(BinaryOperator, Expr)>) -> Expr {
    if terms.len() == 1 {
        return terms.remove(0).1;
    }
    let right = terms.split_off(terms.len() / 2);
    let op = right[0].0.clone();
    Expr::BinaryOp {
        left: Box::new(balance(terms)),
        op,
        right: Box::new(balance(right)),
    }
}
