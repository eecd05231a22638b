//! Functions of dates, timestamps and intervals.

use chrono::Datelike;

use super::{int_at, out_of_range, text_at};
use crate::function::DatePart;
use crate::temporal::{self, DAY, HOUR, Interval, MINUTE, SECOND};
use crate::vector::{Data, Vector};
use crate::{DataType, Error, Result, ScalarFunction, Value};

pub(super) fn call(function: ScalarFunction, row: &[Value], ty: DataType) -> Result<Value> {
    let name = text_at(row, 0).unwrap_or_default();
    let part = || {
        DatePart::from_name(name).ok_or_else(|| Error::execution(format!("'{name}' is not a part of a date")))
    };
    let moment = |index: usize| if let Value::Timestamp(micros) = row[index] { micros } else { 0 };
    let result = match function {
        ScalarFunction::Extract(part) => extract(part, &row[0])
            .map(|n| if ty == DataType::Double { Value::Double(n) } else { Value::Int(n as i64) }),
        ScalarFunction::DatePart => extract(part()?, &row[1]).map(Value::Double),
        ScalarFunction::DateTrunc => {
            let part = part()?;
            period(part, moment(1)).and_then(|period| start_of(part, period)).map(Value::Timestamp)
        }
        ScalarFunction::DateDiff => {
            period(part()?, moment(1)).zip(period(part()?, moment(2))).map(|(from, to)| Value::Int(to - from))
        }
        ScalarFunction::Age => age(moment(0), moment(1)).map(Value::Interval),
        ScalarFunction::ToChar => {
            Some(super::date_format::to_char(moment(0), text_at(row, 1).unwrap_or_default())?.as_str().into())
        }
        ScalarFunction::MakeDate => {
            let field = |index| int_at(row, index).and_then(|n| u16::try_from(n).ok());
            let date = || temporal::make_date(field(0)?.into(), field(1)?.into(), field(2)?.into());
            date().map(Value::Date)
        }
        _ => temporal::calendar(moment(0).div_euclid(DAY))
            .and_then(|date| date.with_day(date.num_days_in_month().into()))
            .map(|date| Value::Date(temporal::days_of(date))),
    };
    result.ok_or_else(|| out_of_range(ty))
}

pub(super) fn extract_on_arrays(part: DatePart, input: &Vector, ty: DataType) -> Option<Data> {
    if (input.ty, ty) != (DataType::Date, DataType::BigInt) {
        return None;
    }
    let parts = input
        .ints()?
        .iter()
        .map(|&days| of_moment(part, days.wrapping_mul(DAY)).unwrap_or(0.0) as i64)
        .collect();
    Some(Vector::from_ints(ty, parts).data)
}

/// Subtracts field by field. A borrowed month is as long as the earlier date's.
fn age(later: i64, earlier: i64) -> Option<Interval> {
    if later < earlier {
        return age(earlier, later)?.checked_neg();
    }
    let (to, from) =
        (temporal::calendar(later.div_euclid(DAY))?, temporal::calendar(earlier.div_euclid(DAY))?);
    let micros = later.rem_euclid(DAY) - earlier.rem_euclid(DAY);
    let days = to.day() as i32 - from.day() as i32 - i32::from(micros < 0);
    let months =
        (to.year() - from.year()) * 12 + to.month() as i32 - from.month() as i32 - i32::from(days < 0);
    Some(Interval {
        months,
        days: days.rem_euclid(from.num_days_in_month().into()),
        micros: micros.rem_euclid(DAY),
    })
}

fn extract(part: DatePart, value: &Value) -> Option<f64> {
    match *value {
        Value::Date(days) => of_moment(part, i64::from(days) * DAY),
        Value::Timestamp(micros) => of_moment(part, micros),
        Value::Interval(interval) => Some(of_interval(part, interval)),
        _ => None,
    }
}

fn of_moment(part: DatePart, micros: i64) -> Option<f64> {
    let date = temporal::calendar(micros.div_euclid(DAY))?;
    Some(match part {
        DatePart::Century => ((date.year() + 99) / 100).into(),
        DatePart::Decade => (date.year() / 10).into(),
        DatePart::Year => date.year().into(),
        DatePart::Quarter => date.quarter().into(),
        DatePart::Month => date.month().into(),
        DatePart::Week => date.iso_week().week().into(),
        DatePart::Day => date.day().into(),
        DatePart::DayOfWeek => date.weekday().num_days_from_sunday().into(),
        DatePart::IsoDayOfWeek => date.weekday().number_from_monday().into(),
        DatePart::DayOfYear => date.ordinal().into(),
        DatePart::Epoch => micros as f64 / SECOND as f64,
        _ => of_interval(part, Interval { micros: micros.rem_euclid(DAY), ..Interval::default() }),
    })
}

fn of_interval(part: DatePart, Interval { months, days, micros }: Interval) -> f64 {
    match part {
        DatePart::Century => (months / 1200).into(),
        DatePart::Decade => (months / 120).into(),
        DatePart::Year => (months / 12).into(),
        DatePart::Quarter => (months % 12 / 3 + 1).into(),
        DatePart::Month => (months % 12).into(),
        DatePart::Week => (days / 7).into(),
        DatePart::Day | DatePart::DayOfWeek | DatePart::IsoDayOfWeek | DatePart::DayOfYear => days.into(),
        DatePart::Hour => (micros / HOUR) as f64,
        DatePart::Minute => (micros % HOUR / MINUTE) as f64,
        DatePart::Second => (micros % MINUTE) as f64 / SECOND as f64,
        DatePart::Epoch => {
            let days = f64::from(months / 12) * 365.25 + f64::from(months % 12) * 30.0 + f64::from(days);
            days * 86_400.0 + micros as f64 / SECOND as f64
        }
    }
}

/// How a part divides time: into periods of this length, one of which starts at this origin.
enum Periods {
    Months { length: i64, origin: i64 },
    Micros { length: i64, origin: i64 },
}

fn periods(part: DatePart) -> Periods {
    let months = |length| Periods::Months { length, origin: 0 };
    let micros = |length| Periods::Micros { length, origin: 0 };
    match part {
        DatePart::Century => Periods::Months { length: 1200, origin: 12 },
        DatePart::Decade => months(120),
        DatePart::Year => months(12),
        DatePart::Quarter => months(3),
        DatePart::Month => months(1),
        // Weeks start on Monday, and 1970 started on a Thursday.
        DatePart::Week => Periods::Micros { length: 7 * DAY, origin: -3 * DAY },
        DatePart::Day | DatePart::DayOfWeek | DatePart::IsoDayOfWeek | DatePart::DayOfYear => micros(DAY),
        DatePart::Hour => micros(HOUR),
        DatePart::Minute => micros(MINUTE),
        DatePart::Second | DatePart::Epoch => micros(SECOND),
    }
}

/// The number of the period that holds a moment.
fn period(part: DatePart, micros: i64) -> Option<i64> {
    Some(match periods(part) {
        Periods::Micros { length, origin } => (micros - origin).div_euclid(length),
        Periods::Months { length, origin } => {
            let date = temporal::calendar(micros.div_euclid(DAY))?;
            (i64::from(date.year()) * 12 + i64::from(date.month0()) - origin).div_euclid(length)
        }
    })
}

fn start_of(part: DatePart, period: i64) -> Option<i64> {
    Some(match periods(part) {
        Periods::Micros { length, origin } => period * length + origin,
        Periods::Months { length, origin } => {
            let months = period * length + origin;
            i64::from(temporal::make_date((months / 12) as i32, (months % 12) as u32 + 1, 1)?) * DAY
        }
    })
}
