//! Rules for exact arithmetic. Doubles round, so none of them is moved across a comparison.

use plan::{Comparison, Expr, ExprKind, Numeric, ScalarFunction, Value};
use vector::kernel;

use super::*;

pub(super) fn identity(
    expr: &Expr,
    function: ScalarFunction,
    left: &Expr,
    right: &Expr,
) -> Option<Verdict> {
    use ScalarFunction::*;
    expr.ty.fixed_scale()?;
    if left.as_literal().is_some() && matches!(function, Add | Multiply) {
        let after = expr.with_args([right.clone(), left.clone()]);
        let reason = "with constants on the right, other rules have one shape to match";
        return Some(Becomes(&CONSTANT_ORDER, after, reason));
    }
    let is = |n: i64| right.as_literal() == Some(&Value::Int(n)) && left.ty.fixed_scale().is_some();
    let unchanged = |reason| Some(Becomes(&ARITHMETIC, left.clone().cast(expr.ty), reason));
    match function {
        Add | Subtract if is(0) => unchanged("0 changes nothing"),
        Multiply | Divide if is(1) => unchanged("1 changes nothing"),
        Multiply if is(0) => Some(Stays(&ARITHMETIC, "NULL times 0 is NULL, not 0")),
        _ => None,
    }
}

/// Solves `call comparison constant` for the call's variable operand.
pub(super) fn isolate(comparison: Comparison, call: &Expr, constant: &Value) -> Option<Verdict> {
    use ScalarFunction::*;
    let ExprKind::Call(function) = call.kind else {
        return None;
    };
    let operand = |index: usize| {
        let value = call.args.get(index)?.as_literal()?;
        value.as_numeric().filter(Numeric::is_finite)
    };
    call.ty.fixed_scale()?;
    let target = constant.as_numeric().filter(Numeric::is_finite)?;
    let (variable, comparison, solution) = match (function, operand(0), operand(1)) {
        (Negate, ..) => (0, comparison.flipped(), target.negated()),
        (Add, _, Some(term)) => (0, comparison, target.minus(&term)),
        (Subtract, _, Some(term)) => (0, comparison, target.plus(&term)),
        (Subtract, Some(term), _) => (1, comparison.flipped(), term.minus(&target)),
        (Multiply, _, Some(factor)) if call.ty.is_integer() && !factor.is_zero() => {
            if !target.remainder(&factor).ok()?.is_zero() {
                let reason = "the division would leave a remainder";
                return Some(Stays(&MOVE_CONSTANTS, reason));
            }
            let comparison = if factor.is_negative() {
                comparison.flipped()
            } else {
                comparison
            };
            (0, comparison, target.whole_quotient(&factor).ok()?)
        }
        _ => return None,
    };
    let rule = if function == Negate {
        &MOVE_MINUS
    } else {
        &MOVE_CONSTANTS
    };
    let changes_sign = function == Negate || variable == 1;
    let variable = &call.args[variable];
    variable.ty.fixed_scale()?;
    if changes_sign && variable.ty.is_decimal() && comparison != comparison.flipped() {
        let reason = "a decimal may be NaN, which is the greatest number with either sign";
        return Some(Stays(rule, reason));
    }
    let Ok(value) = kernel::cast_value(&Value::Decimal(solution), variable.ty) else {
        return Some(Stays(rule, "the constant would overflow on the other side"));
    };
    let solution = Expr::literal(value, variable.ty);
    let after = Expr::compare(comparison, variable.clone(), solution);
    let reason = "a bare column can be estimated, and compared without arithmetic";
    Some(Becomes(rule, after, reason))
}
