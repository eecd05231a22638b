//! Which expressions can raise an error. One that can must never be shown a row that it would not
//! have seen in the query as written.

use plan::statistics::TableColumn;
use plan::temporal::utc_offset;
use plan::{ColumnId, DataType, Expr, ExprKind, JoinKind, Plan, ScalarFunction, Value};

use super::columns::any_expr;
use crate::Context;

/// Which errors count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errors {
    All,
    /// Not overflow. Arithmetic on a computed value has no known bounds, so it always might overflow,
    /// and guarding against that would spoil the plans of ordinary filters.
    Likely,
}

impl Context<'_> {
    pub fn may_fail(&self, expr: &Expr) -> bool {
        let fails = match expr.parts() {
            _ if self.ignores_failures => return false,
            (_, []) => return false,
            (ExprKind::Cast, [operand]) => !always_casts(operand.ty, expr.ty) && !self.fits(expr),
            (ExprKind::Call(function), args) => {
                function.can_fail() && !self.is_safe_call(*function, args, expr)
            }
            _ => false,
        };
        // Arithmetic on `now()` is not folded, but a trial settles it.
        (fails && evaluate(expr).is_none()) || expr.args.iter().any(|arg| self.may_fail(arg))
    }

    /// `may_fail` for a pass that runs before constants are folded, where `x / (1 + 1)` looks unsafe.
    pub(crate) fn may_fail_once_folded(&self, expr: &Expr, errors: Errors) -> bool {
        self.may_fail(expr) && self.may_fail(&self.without_harmless(expr, errors))
    }

    /// Whether this operator can raise an error for some row: in an expression, or as a single join.
    pub fn can_raise(&self, plan: &Plan) -> bool {
        plan.as_join()
            .is_some_and(|join| join.kind == JoinKind::Single)
            || any_expr(&plan.op, &mut |expr| self.may_fail(expr))
    }

    /// For analysis only: constants are folded, and what does not count becomes an unknown function.
    fn without_harmless(&self, expr: &Expr, errors: Errors) -> Expr {
        use ScalarFunction::{Abs, Add, Multiply, Negate, Subtract};
        if expr.args.is_empty() {
            return expr.clone();
        }
        let expr = expr.map_args(&mut |arg| self.without_harmless(arg, errors));
        if expr.args.iter().all(|arg| arg.as_literal().is_some())
            && let Some(value) = evaluate(&expr)
        {
            return Expr::literal(value, expr.ty);
        }
        let can_only_overflow = match expr.parts() {
            (ExprKind::Call(Add | Subtract | Multiply | Negate | Abs), _) => true,
            (ExprKind::Cast, [operand]) => DataType::common(operand.ty, expr.ty) == Some(expr.ty),
            _ => false,
        };
        let is_stored = |column: ColumnId| self.ids[column].origin.is_some();
        let has_bounds = || expr.ty.is_integer() && expr.columns().iter().all(is_stored);
        if errors == Errors::Likely && can_only_overflow && !has_bounds() {
            let unknown = ExprKind::Opaque("arithmetic".into());
            return Expr::new(unknown, expr.args.iter().cloned(), expr.ty);
        }
        expr
    }

    fn is_safe_call(&self, function: ScalarFunction, args: &[Expr], call: &Expr) -> bool {
        use ScalarFunction::*;
        let literal = |index: usize| args.get(index).and_then(Expr::as_literal);
        match function {
            // A decimal has as many digits as it needs.
            Add | Subtract | Multiply | Negate | Abs => call.ty.is_decimal() || self.fits(call),
            Divide | WholeDivide | Modulo => {
                let is_fractional = call.ty.is_decimal() || call.ty == DataType::Double;
                let divisor = literal(1).and_then(Value::as_f64);
                divisor.is_some_and(|divisor| divisor >= 1.0)
                    || (function == Divide && is_fractional && is_never_zero(&args[1]))
            }
            AtTimeZone => literal(0)
                .and_then(Value::as_str)
                .is_some_and(|zone| utc_offset(zone).is_ok()),
            Substring => {
                args.len() == 2 || literal(2).is_some_and(|length| *length >= Value::Int(0))
            }
            // These fail for a bad pattern, unit or position. A trial on one row tells, if that is a literal.
            RegexpMatches | RegexpReplace | RegexpExtract | SplitPart => {
                try_on_sample(call, |index| index == 0).is_some()
            }
            DatePart | DateTrunc | DateDiff => try_on_sample(call, |index| index > 0).is_some(),
            _ => false,
        }
    }

    /// Whether the result is sure to lie within its type.
    fn fits(&self, expr: &Expr) -> bool {
        let Some(size) = self.magnitude(expr) else {
            return false;
        };
        // A date is measured from 1970, and the calendar begins 2,440,588 days earlier.
        if expr.ty.is_temporal() {
            return size < 2_440_000.0;
        }
        size < greatest(expr.ty).unwrap_or(0.0)
    }

    /// A bound on the absolute value.
    fn magnitude(&self, expr: &Expr) -> Option<f64> {
        use ScalarFunction::*;
        let size = |value: &Value| value.as_f64().map(f64::abs).filter(|size| size.is_finite());
        match expr.parts() {
            (ExprKind::Literal(Value::Null), _) => Some(0.0),
            (ExprKind::Literal(value), _) => size(value),
            (&ExprKind::Column(column), _) if !expr.ty.is_stored_as_text() => {
                let Some((table, position)) = self.ids[column].origin else {
                    return greatest(expr.ty);
                };
                let Some(facts) = self.env.facts.column(TableColumn { table, position }) else {
                    // No row has been loaded that could overflow.
                    return Some(0.0);
                };
                match &facts.bounds {
                    Some((low, high)) => Some(size(low)?.max(size(high)?)),
                    None => greatest(expr.ty),
                }
            }
            (ExprKind::Cast | ExprKind::Call(Negate | Abs), [operand])
                if !operand.ty.is_stored_as_text() =>
            {
                Some(self.magnitude(operand)? + 0.5)
            }
            (ExprKind::Call(Add | Subtract), [a, b]) => {
                Some(self.magnitude(a)? + self.magnitude(b)?)
            }
            (ExprKind::Call(Multiply), [a, b]) => Some(self.magnitude(a)? * self.magnitude(b)?),
            _ => greatest(expr.ty),
        }
    }
}

/// The value of an expression that reads no column, unless computing it raises an error.
pub(crate) fn evaluate(expr: &Expr) -> Option<Value> {
    if !expr.columns().is_empty() {
        return None;
    }
    vector::eval::constant(expr).ok()
}

/// Runs `call` with a made-up value for each argument that `is_data`. The others must be literals.
fn try_on_sample(call: &Expr, is_data: fn(usize) -> bool) -> Option<Value> {
    let mut args = call.args.to_vec();
    for (index, arg) in args.iter_mut().enumerate() {
        if is_data(index) {
            let text = if arg.ty.is_text() { "" } else { "2000-01-01" };
            *arg = Expr::literal(Value::parse(text, arg.ty)?, arg.ty);
        } else if arg.as_literal().is_none() {
            return None;
        }
    }
    evaluate(&call.with_args(args))
}

/// `NULLIF(x, 0)`, the usual guard of a divisor.
fn is_never_zero(expr: &Expr) -> bool {
    match expr.parts() {
        (ExprKind::Cast, [operand]) => {
            operand.ty.is_numeric() && always_casts(operand.ty, expr.ty) && is_never_zero(operand)
        }
        (ExprKind::Call(ScalarFunction::NullIf), [_, zero]) => {
            zero.as_literal() == Some(&Value::Int(0))
        }
        _ => false,
    }
}

fn greatest(ty: DataType) -> Option<f64> {
    match ty {
        DataType::Real => Some(f32::MAX.into()),
        DataType::Double => Some(f64::MAX),
        DataType::Decimal { scale, .. } => {
            Some(libm::pow(10.0, ty.whole_digits()?.into()) - libm::pow(0.1, scale.into()))
        }
        _ if ty.is_integer() => Some(*ty.stored_range()?.end() as f64),
        _ => None,
    }
}

fn always_casts(from: DataType, to: DataType) -> bool {
    use DataType::{Char, Double, Text, Time, Varchar};
    from.widens_to(to)
        || matches!(to, Text | Varchar(None) | Char(None))
        || (from.is_numeric() && matches!(to, Double | DataType::Numeric))
        || (from.is_temporal() && (to.is_temporal() || matches!(to, Time(_))))
}
