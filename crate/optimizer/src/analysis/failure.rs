//! Which expressions can raise an error. One that can must never be shown a row that it would not
//! have seen in the query as written.

use plan::statistics::TableColumn;
use plan::{DataType, Expr, ExprKind, ScalarFunction, Value};

use crate::Context;

impl Context<'_> {
    pub fn may_fail(&self, expr: &Expr) -> bool {
        let fails = match expr.parts() {
            (_, []) => return false,
            (ExprKind::Cast, [operand]) => !always_casts(operand.ty, expr.ty) && !self.fits(expr),
            (ExprKind::Call(function), args) => {
                function.can_fail() && !self.is_safe_call(*function, args, expr)
            }
            _ => false,
        };
        fails || expr.args.iter().any(|arg| self.may_fail(arg))
    }

    /// Whether this operator can raise an error for some row: in an expression, or as a single join.
    pub fn can_raise(&self, plan: &plan::Plan) -> bool {
        let mut raises = plan.as_join().is_some_and(|join| join.kind == plan::JoinKind::Single);
        plan.op.for_each_expr(&mut |expr| raises |= self.may_fail(expr));
        raises
    }

    fn is_safe_call(&self, function: ScalarFunction, args: &[Expr], call: &Expr) -> bool {
        use ScalarFunction::*;
        let literal = |index: usize| args.get(index).and_then(Expr::as_literal);
        match function {
            Add | Subtract | Multiply | Negate | Abs => self.fits(call),
            Divide if call.ty == DataType::Double && is_never_zero(&args[1]) => true,
            Divide | Modulo => literal(1).and_then(Value::as_f64).is_some_and(|divisor| divisor >= 1.0),
            Round => args[1..].iter().all(|places| places.as_literal().is_some_and(|n| *n >= Value::Int(0))),
            Substring => args.len() == 2 || literal(2).is_some_and(|length| *length >= Value::Int(0)),
            // These fail for a bad pattern, unit or position. A trial on one row tells, if that is a literal.
            RegexpMatches | RegexpReplace | RegexpExtract | SplitPart | DatePart | DateTrunc | DateDiff => {
                let names_unit = matches!(function, DatePart | DateTrunc | DateDiff);
                let is_data = |index: usize| (index == 0) != names_unit;
                let sample = |(index, arg): (usize, &Expr)| match arg.ty {
                    _ if !is_data(index) => arg.as_literal().map(|_| arg.clone()),
                    DataType::Text => Some(Expr::literal("".into(), arg.ty)),
                    ty => Some(Expr::literal(Value::parse("2000-01-01", ty)?, ty)),
                };
                let trial: Option<Vec<_>> = args.iter().enumerate().map(sample).collect();
                trial.is_some_and(|args| plan::eval::constant(&call.with_args(args)).is_ok())
            }
            _ => false,
        }
    }

    /// Whether the result is sure to lie within its type.
    fn fits(&self, expr: &Expr) -> bool {
        let Some(size) = self.magnitude(expr) else { return false };
        // A date is measured from 1970, and the calendar begins 719,162 days earlier.
        size < if expr.ty.is_temporal() { 719_000.0 } else { greatest(expr.ty).unwrap_or(0.0) }
    }

    /// A bound on the absolute value.
    fn magnitude(&self, expr: &Expr) -> Option<f64> {
        use ScalarFunction::*;
        let size = |value: &Value| value.as_f64().map(f64::abs).filter(|size| size.is_finite());
        match expr.parts() {
            (ExprKind::Literal(Value::Null), _) => Some(0.0),
            (ExprKind::Literal(value), _) => size(value),
            (&ExprKind::Column(column), _) if expr.ty != DataType::Text => {
                let Some((table, position)) = self.ids[column].origin else { return greatest(expr.ty) };
                match self.env.facts.column(TableColumn { table, position }).map(|facts| &facts.bounds) {
                    Some(Some((low, high))) => Some(size(low)?.max(size(high)?)),
                    Some(None) => greatest(expr.ty),
                    // No row has been loaded that could overflow.
                    None => Some(0.0),
                }
            }
            (ExprKind::Cast | ExprKind::Call(Negate | Abs), [operand]) if operand.ty != DataType::Text => {
                Some(self.magnitude(operand)? + 0.5)
            }
            (ExprKind::Call(Add | Subtract), [a, b]) => Some(self.magnitude(a)? + self.magnitude(b)?),
            (ExprKind::Call(Multiply), [a, b]) => Some(self.magnitude(a)? * self.magnitude(b)?),
            _ => greatest(expr.ty),
        }
    }
}

/// `NULLIF(x, 0)`, the usual guard of a divisor.
fn is_never_zero(expr: &Expr) -> bool {
    match expr.parts() {
        (ExprKind::Cast, [operand]) => {
            expr.ty == DataType::Double && operand.ty.is_numeric() && is_never_zero(operand)
        }
        (ExprKind::Call(ScalarFunction::NullIf), [_, zero]) => zero.as_literal() == Some(&Value::Int(0)),
        _ => false,
    }
}

fn greatest(ty: DataType) -> Option<f64> {
    match ty {
        DataType::Double => Some(f64::MAX),
        _ => ty.exact_range().map(|(_, high)| plan::decimal::to_f64(high, ty.scale())),
    }
}

fn always_casts(from: DataType, to: DataType) -> bool {
    let widens = from.whole_digits() <= to.whole_digits() && DataType::common(from, to) == Some(to);
    widens
        || to == DataType::Text
        || from == DataType::Null
        || (from.is_numeric() && to == DataType::Double)
        || (from.is_temporal() && to.is_temporal())
}
