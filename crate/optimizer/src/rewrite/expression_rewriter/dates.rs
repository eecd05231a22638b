//! Rules that turn a function of a date into a range of the date itself.

use plan::function::DatePart;
use plan::temporal::{self, DAY, Interval};
use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction, Value};

use super::*;

pub(super) fn date_part(expr: &Expr, part: &Expr, operand: &Expr) -> Option<Verdict> {
    let part =
        DatePart::from_name(part.as_literal()?.as_str()?).filter(|part| part.is_in(operand.ty))?;
    let call = Expr::new(
        ExprKind::Call(ScalarFunction::Extract(part)),
        [operand.clone()],
        expr.ty,
    );
    Some(Becomes(
        &DATE_PART,
        call,
        "the part's name is looked up once",
    ))
}

/// A function that never decreases equals a constant over one period, `start ≤ x < end`.
pub(super) fn preimage(comparison: Comparison, call: &Expr, constant: &Value) -> Option<Verdict> {
    use Comparison::*;
    let (rule, operand, start, end) = match (call.parts(), constant) {
        ((ExprKind::Cast, [operand]), &Value::Date(day)) if operand.ty.is_temporal() => {
            let start = temporal::midnight(day);
            (
                &TIMESTAMP,
                operand,
                start,
                Interval::unit("day")?.after(start).ok()?,
            )
        }
        ((ExprKind::Call(ScalarFunction::Extract(part)), [operand]), _)
            if operand.ty.is_temporal() =>
        {
            if *part == DatePart::Month {
                return Some(Stays(
                    &PREIMAGE,
                    "a month comes round every year, so it is no single range",
                ));
            }
            let year = constant.as_f64()? as i32;
            if *part != DatePart::Year || year < 1 || *constant != Value::Int(year.into()) {
                return None;
            }
            let start = temporal::midnight(temporal::make_date(year, 1, 1)?);
            (
                &PREIMAGE,
                operand,
                start,
                Interval::unit("year")?.after(start).ok()?,
            )
        }
        ((ExprKind::Call(ScalarFunction::DateTrunc), [unit, operand]), _) => {
            let (period, start) = (
                Interval::unit(unit.as_literal()?.as_str()?)?,
                constant.as_timestamp()?,
            );
            let truncated =
                call.with_args([unit.clone(), Expr::literal(constant.clone(), call.ty)]);
            if vector::eval::constant(&truncated).ok()? != *constant {
                return Some(Stays(
                    &DATE_TRUNC,
                    "the constant is not the start of a period",
                ));
            }
            (&DATE_TRUNC, operand, start, period.after(start).ok()?)
        }
        _ => return None,
    };
    if temporal::is_infinite(start) {
        return None;
    }
    let bound = |comparison, micros: i64| {
        let stored = if operand.ty == DataType::Date {
            micros / DAY
        } else {
            micros
        };
        let ty = operand.ty.unlimited();
        Expr::compare(
            comparison,
            operand.clone(),
            Expr::literal(Value::from_stored(stored, ty), ty),
        )
    };
    let after = match comparison {
        Equal => Expr::and([bound(GreaterOrEqual, start), bound(Less, end)]),
        Less | GreaterOrEqual => bound(comparison, start),
        LessOrEqual => bound(Less, end),
        Greater => bound(GreaterOrEqual, end),
        NotEqual | NotDistinct | Distinct => return None,
    };
    Some(Becomes(
        rule,
        after,
        "a range of the column itself can be read off its histogram",
    ))
}
