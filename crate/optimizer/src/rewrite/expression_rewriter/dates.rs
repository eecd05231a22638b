//! Rules that turn a function of a date into a range of the date itself.

use plan::function::DatePart;
use plan::temporal::{self, DAY, Interval};
use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction, Value};

use super::*;

pub(super) fn date_part(expr: &Expr, part: &Expr, operand: &Expr) -> Option<Verdict> {
    let part =
        DatePart::from_name(part.as_literal()?.as_str()?).filter(|part| part.is_in(operand.ty))?;
    let extract = ExprKind::Call(ScalarFunction::Extract(part));
    let call = Expr::new(extract, [operand.clone()], expr.ty);
    let reason = "the part's name is looked up once";
    Some(Becomes(&DATE_PART, call, reason))
}

/// A function that never decreases equals a constant over one period, `start ≤ x < end`.
pub(super) fn preimage(comparison: Comparison, call: &Expr, constant: &Value) -> Option<Verdict> {
    use Comparison::*;
    let (rule, operand, start, period) = match (call.parts(), constant) {
        ((ExprKind::Cast, [operand]), &Value::Date(day)) if operand.ty.is_temporal() => {
            let start = temporal::midnight(day);
            (&TIMESTAMP, operand, start, Interval::unit("day")?)
        }
        ((ExprKind::Call(ScalarFunction::Extract(part)), [operand]), _)
            if operand.ty.is_temporal() =>
        {
            if *part == DatePart::Month {
                let reason = "a month comes round every year, so it is no single range";
                return Some(Stays(&PREIMAGE, reason));
            }
            let year = constant.as_f64()? as i32;
            if *part != DatePart::Year || year < 1 || *constant != Value::Int(year.into()) {
                return None;
            }
            let start = temporal::midnight(temporal::make_date(year, 1, 1)?);
            (&PREIMAGE, operand, start, Interval::unit("year")?)
        }
        ((ExprKind::Call(ScalarFunction::DateTrunc), [unit, operand]), _) => {
            let period = Interval::unit(unit.as_literal()?.as_str()?)?;
            let start = constant.as_timestamp()?;
            let truncated =
                call.with_args([unit.clone(), Expr::literal(constant.clone(), call.ty)]);
            if evaluate(&truncated)? != *constant {
                let reason = "the constant is not the start of a period";
                return Some(Stays(&DATE_TRUNC, reason));
            }
            (&DATE_TRUNC, operand, start, period)
        }
        _ => return None,
    };
    if temporal::is_infinite(start) {
        return None;
    }
    let end = period.after(start).ok()?;
    let ty = operand.ty.unlimited();
    let unit = if ty == DataType::Date { DAY } else { 1 };
    let bound = |comparison, micros: i64| {
        let bound = Expr::literal(Value::from_stored(micros / unit, ty), ty);
        Expr::compare(comparison, operand.clone(), bound)
    };
    let after = match comparison {
        Equal => Expr::and([bound(GreaterOrEqual, start), bound(Less, end)]),
        Less | GreaterOrEqual => bound(comparison, start),
        LessOrEqual => bound(Less, end),
        Greater => bound(GreaterOrEqual, end),
        NotEqual | NotDistinct | Distinct => return None,
    };
    let reason = "a range of the column itself can be read off its histogram";
    Some(Becomes(rule, after, reason))
}
