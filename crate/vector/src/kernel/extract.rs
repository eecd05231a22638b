//! The parts of dates, times and intervals.

use chrono::{Datelike, NaiveDate};

use super::cast_value;
use plan::function::DatePart::{self, *};
use plan::temporal::{self, DAY, HOUR, Interval, MINUTE, SECOND};
use plan::vector::{Data, Vector};
use plan::{DataType, Error, Numeric, Result, Value};

/// `ty` is a decimal for `extract`, a double for `date_part` and an integer for `year` and its like.
pub(super) fn extract(part: DatePart, value: &Value, ty: DataType) -> Result<Value> {
    let from = value.data_type();
    if !part.is_in(from) {
        return Err(Error::execution(format!("a {from} has no {}", part.name())));
    }
    let digits = match *value {
        Value::Interval(interval) => of_interval(part, interval),
        Value::Time(time) => of_interval(part, Interval::of_micros(time)),
        _ => {
            let timestamp = value.as_timestamp().unwrap_or_default();
            let Some(date) = temporal::calendar(timestamp.div_euclid(DAY)) else {
                let infinity = match timestamp {
                    1.. => Numeric::Infinity,
                    _ => Numeric::NegativeInfinity,
                };
                return cast_value(&of_infinity(part, infinity), ty);
            };
            match part {
                Epoch if from == DataType::Date => (timestamp / SECOND).into(),
                Epoch => timestamp.into(),
                _ if part.is_in(DataType::Date) => of_date(part, date).into(),
                _ => of_interval(part, Interval::of_micros(timestamp.rem_euclid(DAY))),
            }
        }
    };
    if ty == DataType::Double && part.scale(from) > 0 {
        return Ok(Value::Double(as_double(part, value, digits)));
    }
    cast_value(&Value::Decimal(Numeric::new(digits, part.scale(from))), ty)
}

/// Declines unless the parts are whole numbers of finite dates.
pub(super) fn on_arrays(part: DatePart, input: &Vector, ty: DataType) -> Option<Data> {
    if !input.ty.is_temporal()
        || !part.is_in(DataType::Date)
        || part == Epoch
        || ty.fixed_scale() != Some(0)
    {
        return None;
    }
    let unit = if input.ty == DataType::Date { 1 } else { DAY };
    let of_stored =
        |stored: &i64| Some(of_date(part, temporal::calendar(stored.div_euclid(unit))?));
    let parts = input.ints()?.iter().map(of_stored).collect::<Option<_>>()?;
    Some(Vector::from_ints(ty, parts).data)
}

fn of_date(part: DatePart, date: NaiveDate) -> i64 {
    let year = temporal::common_year(date.year());
    // The first century runs from 1 to 100, and there is none numbered 0.
    let counted = |length: i32| (year + year.signum() * (length - 1)) / length;
    match part {
        Millennium => counted(1000).into(),
        Century => counted(100).into(),
        Decade => date.year().div_euclid(10).into(),
        Year => year.into(),
        IsoYear => temporal::common_year(date.iso_week().year()).into(),
        Quarter => date.quarter().into(),
        Month => date.month().into(),
        Week => date.iso_week().week().into(),
        DayOfWeek => date.weekday().num_days_from_sunday().into(),
        IsoDayOfWeek => date.weekday().number_from_monday().into(),
        DayOfYear => date.ordinal().into(),
        _ => date.day().into(),
    }
}

/// Seconds and their kin are given in microseconds.
fn of_interval(part: DatePart, interval: Interval) -> i128 {
    let (months, days) = (i128::from(interval.months), i128::from(interval.days));
    let micros = i128::from(interval.micros);
    match part {
        Millennium => months / 12_000,
        Century => months / 1200,
        Decade => months / 120,
        Year => months / 12,
        Quarter if months < 0 => months % 12 / 3 - 1,
        Quarter => months % 12 / 3 + 1,
        Month => months % 12,
        Week => days / 7,
        Hour => micros / i128::from(HOUR),
        Minute => micros % i128::from(HOUR) / i128::from(MINUTE),
        Second | Millisecond | Microsecond => micros % i128::from(MINUTE),
        Epoch => {
            // A year has 365 days and a quarter.
            let quarter_days = months / 12 * 1461 + (months % 12 * 30 + days) * 4;
            quarter_days * i128::from(DAY / 4) + micros
        }
        _ => days,
    }
}

/// The parts that only grow are infinite, and those that come round again have no value.
fn of_infinity(part: DatePart, infinity: Numeric) -> Value {
    match part {
        Millennium | Century | Decade | Year | IsoYear | Epoch => Value::Decimal(infinity),
        _ => Value::Null,
    }
}

/// PostgreSQL adds the pieces as doubles, which can round otherwise than the exact number does.
fn as_double(part: DatePart, value: &Value, micros: i128) -> f64 {
    let seconds = (micros / i128::from(SECOND)) as f64;
    let fraction = (micros % i128::from(SECOND)) as f64;
    match (part, value) {
        (Second, _) => seconds + fraction / 1e6,
        (Millisecond, _) => seconds * 1e3 + fraction / 1e3,
        (_, Value::Interval(interval)) => {
            interval.micros as f64 / 1e6
                + f64::from(interval.months / 12) * 365.25 * 86_400.0
                + f64::from(interval.months % 12) * 30.0 * 86_400.0
                + f64::from(interval.days) * 86_400.0
        }
        _ => micros as f64 / 1e6,
    }
}
