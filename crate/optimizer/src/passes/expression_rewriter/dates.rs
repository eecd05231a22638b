//! Rules that turn a function of a date into a range of the date itself.

use plan::function::DatePart;
use plan::temporal::{self, DAY, Interval};
use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction, Value};

use super::*;

pub(super) fn date_part(expr: &Expr, part: &Expr, operand: &Expr) -> Option<Verdict> {
    let function = ScalarFunction::Extract(DatePart::from_name(part.as_literal()?.as_str()?)?);
    let call =
        Expr::new(ExprKind::Call(function), [operand.clone()], function.signature(&[operand.ty])?.result);
    Some(Becomes(&DATE_PART, call.cast(expr.ty), "the part's name is looked up once"))
}

/// A function that never decreases equals a constant over one period, `start ≤ x < end`.
pub(super) fn preimage(comparison: Comparison, call: &Expr, constant: &Value) -> Option<Verdict> {
    use Comparison::*;
    let (rule, operand, start, end) = match (call.parts(), constant) {
        ((ExprKind::Cast, [operand]), &Value::Date(day)) if operand.ty == DataType::Timestamp => {
            (&TIMESTAMP, operand, i64::from(day) * DAY, (i64::from(day) + 1) * DAY)
        }
        ((ExprKind::Call(ScalarFunction::Extract(part)), [operand]), &Value::Int(year))
            if operand.ty.is_temporal() =>
        {
            if *part == DatePart::Month {
                return Some(Stays(&PREIMAGE, "a month comes round every year, so it is no single range"));
            }
            let new_year =
                |year: i64| Some(i64::from(temporal::make_date(year.try_into().ok()?, 1, 1)?) * DAY);
            (&PREIMAGE, operand, new_year(year).filter(|_| *part == DatePart::Year)?, new_year(year + 1)?)
        }
        ((ExprKind::Call(ScalarFunction::DateTrunc), [unit, operand]), &Value::Timestamp(start)) => {
            let period = Interval::unit(unit.as_literal()?.as_str()?)?;
            let truncated = call.with_args([unit.clone(), Expr::literal(constant.clone(), operand.ty)]);
            if plan::eval::constant(&truncated).ok()? != *constant {
                return Some(Stays(&DATE_TRUNC, "the constant is not the start of a period"));
            }
            (&DATE_TRUNC, operand, start, period.after(start)?)
        }
        _ => return None,
    };
    temporal::DATES.contains(&end.div_euclid(DAY)).then_some(())?;
    let bound = |comparison, micros: i64| {
        let value = if operand.ty == DataType::Date {
            Value::Date((micros / DAY) as i32)
        } else {
            Value::Timestamp(micros)
        };
        Expr::compare(comparison, operand.clone(), Expr::literal(value, operand.ty))
    };
    let after = match comparison {
        Equal => Expr::and([bound(GreaterOrEqual, start), bound(Less, end)]),
        Less | GreaterOrEqual => bound(comparison, start),
        LessOrEqual => bound(Less, end),
        Greater => bound(GreaterOrEqual, end),
        NotEqual | NotDistinct | Distinct => return None,
    };
    Some(Becomes(rule, after, "a range of the column itself can be read off its histogram"))
}
