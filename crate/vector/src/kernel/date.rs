//! Functions of dates, times and intervals.

use chrono::Datelike;

use super::{int_at, out_of_range};
use plan::function::DatePart;
use plan::temporal::{self, DAY, HOUR, Interval, MINUTE, SECOND};
use plan::{DataType, Error, Result, ScalarFunction, Value};

pub(super) fn call(function: ScalarFunction, row: &[Value], ty: DataType) -> Result<Value> {
    use ScalarFunction::*;
    let moment = |index: usize| row[index].as_timestamp().unwrap_or_default();
    let number = |index: usize| int_at(row, index).unwrap_or_default();
    let timestamp = |micros: i64| Some(Value::from_stored(micros, ty));
    let result = match (function, row) {
        (DateTrunc, [unit, Value::Interval(interval)]) => {
            truncated_interval(part_named(unit)?, *interval).map(Value::Interval)
        }
        (DateTrunc, _) => timestamp(truncated(part_named(&row[0])?, moment(1))?),
        (DateDiff, _) => {
            let periods = Periods::of(part_named(&row[0])?)?;
            let (from, to) = (periods.holding(moment(1)), periods.holding(moment(2)));
            from.zip(to).map(|(from, to)| Value::Int(to - from))
        }
        (Age, _) => match Interval::age(moment(1), moment(0)) {
            Some(age) => Some(Value::Interval(age)),
            None => return Err(Error::unsupported("the age of an infinite date")),
        },
        (MakeDate, _) => make_date(number(0), number(1), number(2))?,
        (MakeTime, _) => make_time(number(0), number(1), row[2].as_f64().unwrap_or_default()),
        (ToTimestamp, _) => {
            from_epoch(row[0].as_f64().unwrap_or_default())?.map(Value::TimestampTz)
        }
        (AtTimeZone, [zone, from]) => {
            let step = match from {
                Value::TimestampTz(_) => offset_of(zone)?,
                _ => offset_of(zone)?.saturating_neg(),
            };
            timestamp(Interval::of_micros(step).after(moment(1))?)
        }
        (IsFinite, _) => Some(Value::Boolean(!temporal::is_infinite(moment(0)))),
        _ => match temporal::calendar(moment(0).div_euclid(DAY)) {
            Some(date) => date
                .with_day(date.num_days_in_month().into())
                .map(temporal::days_of)
                .map(Value::Date),
            None => Some(Value::Null),
        },
    };
    result.ok_or_else(|| out_of_range(ty))
}

pub(super) fn part_named(name: &Value) -> Result<DatePart> {
    let name = name.as_str().unwrap_or_default();
    DatePart::from_name(name)
        .ok_or_else(|| Error::unsupported(format_args!("'{name}' as a part of a date")))
}

/// A year below zero is before Christ.
fn make_date(year: i64, month: i64, day: i64) -> Result<Option<Value>> {
    if year == 0 || month < 1 || day < 1 {
        return Ok(None);
    }
    let era = if year < 0 { " BC" } else { "" };
    let text = format!("{:04}-{month}-{day}{era}", year.abs());
    Value::read(&text, DataType::Date).map(Some)
}

fn make_time(hours: i64, minutes: i64, seconds: f64) -> Option<Value> {
    let micros = (seconds * SECOND as f64).round_ties_even();
    let time = hours.clamp(-1, 25) * HOUR
        + minutes.clamp(-1, 60) * MINUTE
        + (micros as i64).clamp(0, MINUTE);
    let is_valid =
        hours >= 0 && (0..60).contains(&minutes) && (0.0..=MINUTE as f64).contains(&micros);
    if !is_valid || time > DAY {
        return None;
    }
    Some(Value::Time(time))
}

fn from_epoch(seconds: f64) -> Result<Option<i64>> {
    // PostgreSQL rounds what is left after moving to its own origin.
    const START_OF_2000: i64 = 946_684_800;
    if seconds.is_nan() {
        return Ok(None);
    }
    if seconds.is_infinite() {
        return Ok(Some(seconds as i64));
    }
    let micros = ((seconds - START_OF_2000 as f64) * SECOND as f64).round_ties_even() as i64;
    temporal::checked(i128::from(micros) + i128::from(START_OF_2000 * SECOND)).map(Some)
}

/// How far a zone is ahead of UTC.
fn offset_of(zone: &Value) -> Result<i64> {
    let Value::Interval(offset) = zone else {
        return temporal::utc_offset(zone.as_str().unwrap_or_default());
    };
    if offset.months != 0 || offset.days != 0 {
        let message = format!("the time zone {zone} has months or days");
        return Err(Error::execution(message));
    }
    Ok(offset.micros / SECOND * SECOND)
}

fn truncated(part: DatePart, timestamp: i64) -> Result<i64> {
    let periods = Periods::of(part)?;
    match periods.holding(timestamp) {
        Some(period) => periods.start_of(period),
        None => Ok(timestamp),
    }
}

fn truncated_interval(part: DatePart, interval: Interval) -> Option<Interval> {
    let (months, days, micros) = (interval.months, interval.days, interval.micros);
    Some(match Periods::of(part).ok()? {
        Periods::Months { length, .. } => Interval::new(months - months % length as i32, 0, 0),
        Periods::Micros { length: DAY, .. } => Interval::new(months, days, 0),
        Periods::Micros { length, .. } if length > DAY => return None,
        Periods::Micros { length, .. } => Interval::new(months, days, micros - micros % length),
    })
}

/// How a part divides time: into periods of this length, one of which starts at this origin.
#[derive(Clone, Copy)]
enum Periods {
    Months { length: i64, origin: i64 },
    Micros { length: i64, origin: i64 },
}

impl Periods {
    fn of(part: DatePart) -> Result<Periods> {
        let months = |length, origin| Periods::Months { length, origin };
        let micros = |length, origin| Periods::Micros { length, origin };
        Ok(match part {
            DatePart::Millennium => months(12_000, 12),
            DatePart::Century => months(1200, 12),
            DatePart::Decade => months(120, 0),
            DatePart::Year => months(12, 0),
            DatePart::Quarter => months(3, 0),
            DatePart::Month => months(1, 0),
            // Weeks start on Monday, and 1970 started on a Thursday.
            DatePart::Week => micros(7 * DAY, -3 * DAY),
            DatePart::Day => micros(DAY, 0),
            DatePart::Hour => micros(HOUR, 0),
            DatePart::Minute => micros(MINUTE, 0),
            DatePart::Second => micros(SECOND, 0),
            DatePart::Millisecond => micros(1000, 0),
            DatePart::Microsecond => micros(1, 0),
            _ => {
                let message = format!("'{}' is not a period of time", part.name());
                return Err(Error::execution(message));
            }
        })
    }

    /// The number of the period that holds a timestamp, unless that is infinite.
    fn holding(self, timestamp: i64) -> Option<i64> {
        let date = temporal::calendar(timestamp.div_euclid(DAY))?;
        Some(match self {
            Periods::Micros { length, origin } => (timestamp - origin).div_euclid(length),
            Periods::Months { length, origin } => {
                (i64::from(date.year()) * 12 + i64::from(date.month0()) - origin).div_euclid(length)
            }
        })
    }

    fn start_of(self, period: i64) -> Result<i64> {
        match self {
            Periods::Micros { length, origin } => {
                temporal::checked((period * length + origin).into())
            }
            Periods::Months { length, origin } => {
                let months = period * length + origin;
                let (year, month) = (months.div_euclid(12), months.rem_euclid(12));
                temporal::make_date(year as i32, month as u32 + 1, 1)
                    .map(temporal::midnight)
                    .ok_or_else(|| out_of_range(DataType::TIMESTAMP))
            }
        }
    }
}
