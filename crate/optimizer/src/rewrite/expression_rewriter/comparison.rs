//! Rules that bring a comparison to the form `column op constant`, which statistics understand.

use std::cmp::Ordering;

use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction};

use super::*;

pub(super) fn compare(comparison: Comparison, left: &Expr, right: &Expr) -> Option<Verdict> {
    use ScalarFunction::{DateTrunc, Extract, Left};
    if left.as_literal().is_some() {
        let after = Expr::compare(comparison.flipped(), right.clone(), left.clone());
        let reason = "with constants on the right, other rules have one shape to match";
        return Some(Becomes(&CONSTANT_ORDER, after, reason));
    }
    let Some(constant) = right.as_literal() else {
        if comparison == Comparison::Equal && left == right {
            return Some(Stays(&COMPARISON, "NULL does not equal itself"));
        }
        return None;
    };
    if constant.is_null() {
        let reason = "only NULL is not distinct from NULL";
        let (after, reason) = match comparison {
            Comparison::NotDistinct => (left.clone().test_null(), reason),
            Comparison::Distinct => (left.clone().test_not_null(), reason),
            _ => (
                Expr::null(DataType::Boolean),
                "nothing can be compared with NULL",
            ),
        };
        return Some(Becomes(&COMPARISON, after, reason));
    }
    match left.parts() {
        (ExprKind::Cast, [operand]) if operand.ty.widens_to(left.ty) => {
            remove_cast(comparison, operand, right)
        }
        (ExprKind::Cast | ExprKind::Call(DateTrunc | Extract(_)), _) => {
            dates::preimage(comparison, left, constant)
        }
        (ExprKind::Call(Left), [text, length]) if comparison == Comparison::Equal => {
            text::left(text, length, right)
        }
        (ExprKind::Call(_), _) => arithmetic::isolate(comparison, left, constant),
        _ => None,
    }
}

/// The nearest value of type `ty`, and how it compares with the constant.
fn narrowed(constant: &Expr, ty: DataType) -> Option<(Expr, Ordering)> {
    let original = constant.as_literal()?;
    let value = evaluate(&constant.clone().cast(ty))?;
    let order = value.cmp(original);
    Some((Expr::literal(value, ty), order))
}

fn remove_cast(comparison: Comparison, operand: &Expr, constant: &Expr) -> Option<Verdict> {
    use Comparison::*;
    let (nearest, order) = narrowed(constant, operand.ty)?;
    let comparison = match (comparison, order) {
        (_, Ordering::Equal) => comparison,
        // Text has no nearest value.
        _ if operand.ty.is_text() => return None,
        (Less | LessOrEqual, Ordering::Less) => LessOrEqual,
        (Less | LessOrEqual, Ordering::Greater) => Less,
        (Greater | GreaterOrEqual, Ordering::Less) => Greater,
        (Greater | GreaterOrEqual, Ordering::Greater) => GreaterOrEqual,
        _ => {
            let reason = "the constant is no value of the column's type";
            return Some(Stays(&COMPARISON, reason));
        }
    };
    let after = Expr::compare(comparison, operand.clone(), nearest);
    let reason = "the constant is cast once, instead of every row";
    Some(Becomes(&COMPARISON, after, reason))
}

pub(super) fn in_list(needle: &Expr, items: &[Expr]) -> Option<Verdict> {
    if let [only] = items {
        let after = Expr::compare(Comparison::Equal, needle.clone(), only.clone());
        return Some(Becomes(&IN_CLAUSE, after, "a list of one is an equality"));
    }
    let (ExprKind::Cast, [operand]) = needle.parts() else {
        return None;
    };
    if !operand.ty.widens_to(needle.ty) {
        return None;
    }
    let mut args = vec![operand.clone()];
    for item in items {
        let (item, Ordering::Equal) = narrowed(item, operand.ty)? else {
            return None;
        };
        args.push(item);
    }
    let after = Expr::new(ExprKind::InList, args, DataType::Boolean);
    let reason = "the constants are cast once, instead of every row";
    Some(Becomes(&IN_CLAUSE, after, reason))
}
