//! Whether some conditions prove another, as a partial index needs of a query.

use plan::{Comparison, Expr, ExprKind, Value};

use super::bounds;
use super::casts::uncast;
use super::nulls::rejects_null;

/// Whether `wanted` is true of every row that passes all of `given`. False if that cannot be shown.
pub fn implies(given: &[Expr], wanted: &Expr) -> bool {
    if wanted.kind == ExprKind::And {
        return wanted.args.iter().all(|part| implies(given, part));
    }
    given.iter().any(|one| proves(one, wanted))
}

fn proves(given: &Expr, wanted: &Expr) -> bool {
    if given == wanted {
        return true;
    }
    match (alternatives(given), alternatives(wanted)) {
        _ if wanted.kind == ExprKind::And => wanted.args.iter().all(|part| proves(given, part)),
        _ if given.kind == ExprKind::And => implies(&given.args, wanted),
        (Some(cases), _) => cases.iter().all(|case| proves(case, wanted)),
        (None, Some(cases)) => cases.iter().any(|case| proves(given, case)),
        (None, None) => proves_directly(given, wanted),
    }
}

/// The branches of an OR, or the equalities of an IN list.
fn alternatives(expr: &Expr) -> Option<Vec<Expr>> {
    match expr.parts() {
        (ExprKind::Or, branches) => Some(branches.to_vec()),
        (ExprKind::InList, [needle, items @ ..]) => {
            let equal =
                |item: &Expr| Expr::compare(Comparison::Equal, needle.clone(), item.clone());
            Some(items.iter().map(equal).collect())
        }
        _ => None,
    }
}

fn proves_directly(given: &Expr, wanted: &Expr) -> bool {
    if let (ExprKind::IsNotNull, [operand]) = wanted.parts() {
        return operand.as_column().is_some() && rejects_null(given, &operand.columns());
    }
    match (as_bound(given), as_bound(wanted)) {
        (Some((a, given, x)), Some((b, wanted, y))) => {
            a == b && bounds::implies((given, &x), (wanted, &y))
        }
        _ => false,
    }
}

/// `operand comparison constant`, whichever way it is written. A bare boolean is compared with TRUE.
pub fn as_bound(expr: &Expr) -> Option<(&Expr, Comparison, Value)> {
    let constant = |expr: &Expr| super::failure::evaluate(expr).filter(|value| !value.is_null());
    match expr.parts() {
        (ExprKind::Column(_), _) => Some((expr, Comparison::Equal, Value::Boolean(true))),
        (ExprKind::Not, [operand]) if operand.as_column().is_some() => {
            Some((operand, Comparison::Equal, Value::Boolean(false)))
        }
        (ExprKind::Compare(comparison), [left, right]) if !comparison.is_null_safe() => {
            match constant(right) {
                Some(value) => Some((uncast(left), *comparison, value)),
                None => Some((uncast(right), comparison.flipped(), constant(left)?)),
            }
        }
        _ => None,
    }
}
