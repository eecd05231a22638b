//! Which expressions can raise an error. One that can must never be shown a row that it would not
//! have seen in the query as written.

use plan::statistics::TableColumn;
use plan::temporal::utc_offset;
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
        // Arithmetic on `now()` is not folded, but a trial settles it.
        let is_settled = || expr.columns().is_empty() && vector::eval::constant(expr).is_ok();
        (fails && !is_settled()) || expr.args.iter().any(|arg| self.may_fail(arg))
    }

    /// Whether this operator can raise an error for some row: in an expression, or as a single join.
    pub fn can_raise(&self, plan: &plan::Plan) -> bool {
        let mut raises = plan
            .as_join()
            .is_some_and(|join| join.kind == plan::JoinKind::Single);
        plan.op
            .for_each_expr(&mut |expr| raises |= self.may_fail(expr));
        raises
    }

    fn is_safe_call(&self, function: ScalarFunction, args: &[Expr], call: &Expr) -> bool {
        use ScalarFunction::*;
        let literal = |index: usize| args.get(index).and_then(Expr::as_literal);
        match function {
            // A decimal has as many digits as it needs.
            Add | Subtract | Multiply | Negate | Abs => call.ty.is_decimal() || self.fits(call),
            Divide
                if (call.ty.is_decimal() || call.ty == DataType::Double)
                    && is_never_zero(&args[1]) =>
            {
                true
            }
            Divide | WholeDivide | Modulo => literal(1)
                .and_then(Value::as_f64)
                .is_some_and(|divisor| divisor >= 1.0),
            AtTimeZone => literal(0)
                .and_then(Value::as_str)
                .is_some_and(|zone| utc_offset(zone).is_ok()),
            Substring => {
                args.len() == 2 || literal(2).is_some_and(|length| *length >= Value::Int(0))
            }
            // These fail for a bad pattern, unit or position. A trial on one row tells, if that is a literal.
            RegexpMatches | RegexpReplace | RegexpExtract | SplitPart | DatePart | DateTrunc
            | DateDiff => {
                let names_unit = matches!(function, DatePart | DateTrunc | DateDiff);
                let is_data = |index: usize| (index == 0) != names_unit;
                let sample = |(index, arg): (usize, &Expr)| match arg.ty {
                    _ if !is_data(index) => arg.as_literal().map(|_| arg.clone()),
                    ty if ty.is_text() => Some(Expr::literal(Value::parse("", ty)?, ty)),
                    ty => Some(Expr::literal(Value::parse("2000-01-01", ty)?, ty)),
                };
                let trial: Option<Vec<_>> = args.iter().enumerate().map(sample).collect();
                trial.is_some_and(|args| vector::eval::constant(&call.with_args(args)).is_ok())
            }
            _ => false,
        }
    }

    /// Whether the result is sure to lie within its type.
    fn fits(&self, expr: &Expr) -> bool {
        let Some(size) = self.magnitude(expr) else {
            return false;
        };
        // A date is measured from 1970, and the calendar begins 2,440,588 days earlier.
        size < if expr.ty.is_temporal() {
            2_440_000.0
        } else {
            greatest(expr.ty).unwrap_or(0.0)
        }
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
                match self
                    .env
                    .facts
                    .column(TableColumn { table, position })
                    .map(|facts| &facts.bounds)
                {
                    Some(Some((low, high))) => Some(size(low)?.max(size(high)?)),
                    Some(None) => greatest(expr.ty),
                    // No row has been loaded that could overflow.
                    None => Some(0.0),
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
    from.widens_to(to)
        || matches!(
            to,
            DataType::Text | DataType::Varchar(None) | DataType::Char(None)
        )
        || (from.is_numeric() && matches!(to, DataType::Double | DataType::Numeric))
        || (from.is_temporal() && (to.is_temporal() || matches!(to, DataType::Time(_))))
}
