//! Rules for exact arithmetic. Doubles round, so none of them is moved across a comparison.

use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction, Value};

use super::*;

pub(super) fn identity(expr: &Expr, function: ScalarFunction, left: &Expr, right: &Expr) -> Option<Verdict> {
    use ScalarFunction::*;
    expr.ty.exact_range()?;
    if left.as_literal().is_some() && matches!(function, Add | Multiply) {
        let after = expr.with_args([right.clone(), left.clone()]);
        return Some(Becomes(
            &CONSTANT_ORDER,
            after,
            "with constants on the right, other rules have one shape to match",
        ));
    }
    let is = |n: i64| right.as_literal() == Some(&Value::Int(n)) && left.ty.exact_range().is_some();
    match function {
        Add | Subtract if is(0) => {
            Some(Becomes(&ARITHMETIC, left.clone().cast(expr.ty), "0 changes nothing"))
        }
        Multiply | Divide if is(1) => {
            Some(Becomes(&ARITHMETIC, left.clone().cast(expr.ty), "1 changes nothing"))
        }
        Multiply if is(0) => Some(Stays(&ARITHMETIC, "NULL times 0 is NULL, not 0")),
        _ => None,
    }
}

/// Solves `call comparison constant` for the call's variable operand.
pub(super) fn isolate(comparison: Comparison, call: &Expr, constant: &Value) -> Option<Verdict> {
    use ScalarFunction::*;
    let ExprKind::Call(function) = call.kind else { return None };
    let scale = call.ty.scale();
    let digits = |value: &Value| {
        value.as_decimal().and_then(|(digits, from)| plan::decimal::rescale(digits, from, scale))
    };
    let operand = |index: usize| call.args.get(index)?.as_literal().and_then(digits);
    call.ty.exact_range()?;
    let target = digits(constant)?;
    let (variable, comparison, solution) = match (function, operand(0), operand(1)) {
        (Negate, ..) => (0, comparison.flipped(), target.checked_neg()?),
        (Add, _, Some(term)) => (0, comparison, target.checked_sub(term)?),
        (Subtract, _, Some(term)) => (0, comparison, target.checked_add(term)?),
        (Subtract, Some(term), _) => (1, comparison.flipped(), term.checked_sub(target)?),
        (Multiply, _, Some(factor)) if call.ty.is_integer() && factor != 0 => {
            if target % factor != 0 {
                return Some(Stays(&MOVE_CONSTANTS, "the division would leave a remainder"));
            }
            (0, if factor < 0 { comparison.flipped() } else { comparison }, target / factor)
        }
        _ => return None,
    };
    let variable = &call.args[variable];
    let rule = if function == Negate { &MOVE_MINUS } else { &MOVE_CONSTANTS };
    let (low, high) = variable.ty.exact_range()?;
    if !(low..=high).contains(&solution) {
        return Some(Stays(rule, "the constant would overflow on the other side"));
    }
    let value = match variable.ty {
        DataType::Decimal { .. } => Value::Decimal(solution, scale),
        _ => Value::Int(solution as i64),
    };
    let after = Expr::compare(comparison, variable.clone(), Expr::literal(value, variable.ty));
    Some(Becomes(rule, after, "a bare column can be estimated, and compared without arithmetic"))
}
