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
    let result = match (function, row) {
        (DateTrunc, [unit, Value::Interval(interval)]) => {
            truncated_interval(part_named(unit)?, *interval).map(Value::Interval)
        }
        (DateTrunc, _) => Some(Value::from_stored(
            truncated(part_named(&row[0])?, moment(1))?,
            ty,
        )),
        (DateDiff, _) => {
            let periods = Periods::of(part_named(&row[0])?)?;
            periods
                .holding(moment(1))
                .zip(periods.holding(moment(2)))
                .map(|(from, to)| Value::Int(to - from))
        }
        (Age, _) => {
            let age = Interval::age(moment(1), moment(0));
            Some(Value::Interval(age.ok_or_else(|| {
                Error::unsupported("the age of an infinite date")
            })?))
        }
        (MakeDate, _) => make_date(number(0), number(1), number(2))?,
        (MakeTime, _) => make_time(number(0), number(1), row[2].as_f64().unwrap_or_default()),
        (ToTimestamp, _) => {
            from_epoch(row[0].as_f64().unwrap_or_default())?.map(Value::TimestampTz)
        }
        (AtTimeZone, [zone, timestamp]) => {
            let ahead = offset_of(zone)?;
            let step = if matches!(timestamp, Value::TimestampTz(_)) {
                ahead
            } else {
                ahead.saturating_neg()
            };
            Some(Value::from_stored(
                Interval::of_micros(step).after(moment(1))?,
                ty,
            ))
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
    Value::read(
        &format!("{:04}-{month}-{day}{era}", year.abs()),
        DataType::Date,
    )
    .map(Some)
}

fn make_time(hours: i64, minutes: i64, seconds: f64) -> Option<Value> {
    let micros = (seconds * SECOND as f64).round_ties_even();
    let time = hours.clamp(-1, 25) * HOUR
        + minutes.clamp(-1, 60) * MINUTE
        + (micros as i64).clamp(0, MINUTE);
    let is_valid =
        hours >= 0 && (0..60).contains(&minutes) && (0.0..=MINUTE as f64).contains(&micros);
    (is_valid && time <= DAY).then_some(Value::Time(time))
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
    match zone {
        Value::Interval(Interval {
            months: 0,
            days: 0,
            micros,
        }) => Ok(micros / SECOND * SECOND),
        Value::Interval(_) => Err(Error::execution(format!(
            "the time zone {zone} has months or days"
        ))),
        _ => temporal::utc_offset(zone.as_str().unwrap_or_default()),
    }
}

fn truncated(part: DatePart, timestamp: i64) -> Result<i64> {
    let periods = Periods::of(part)?;
    match periods.holding(timestamp) {
        Some(period) => periods.start_of(period),
        None => Ok(timestamp),
    }
}

fn truncated_interval(part: DatePart, interval: Interval) -> Option<Interval> {
    Some(match Periods::of(part).ok()? {
        Periods::Months { length, .. } => Interval {
            months: interval.months - interval.months % length as i32,
            days: 0,
            micros: 0,
        },
        Periods::Micros { length: DAY, .. } => Interval {
            micros: 0,
            ..interval
        },
        Periods::Micros {
            length: length @ ..DAY,
            ..
        } => Interval {
            micros: interval.micros - interval.micros % length,
            ..interval
        },
        Periods::Micros { .. } => return None,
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
        let months = |length| Periods::Months { length, origin: 0 };
        let micros = |length| Periods::Micros { length, origin: 0 };
        Ok(match part {
            DatePart::Millennium => Periods::Months {
                length: 12_000,
                origin: 12,
            },
            DatePart::Century => Periods::Months {
                length: 1200,
                origin: 12,
            },
            DatePart::Decade => months(120),
            DatePart::Year => months(12),
            DatePart::Quarter => months(3),
            DatePart::Month => months(1),
            // Weeks start on Monday, and 1970 started on a Thursday.
            DatePart::Week => Periods::Micros {
                length: 7 * DAY,
                origin: -3 * DAY,
            },
            DatePart::Day => micros(DAY),
            DatePart::Hour => micros(HOUR),
            DatePart::Minute => micros(MINUTE),
            DatePart::Second => micros(SECOND),
            DatePart::Millisecond => micros(1000),
            DatePart::Microsecond => micros(1),
            _ => {
                return Err(Error::execution(format!(
                    "'{}' is not a period of time",
                    part.name()
                )));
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
                let date = temporal::make_date(
                    months.div_euclid(12) as i32,
                    months.rem_euclid(12) as u32 + 1,
                    1,
                );
                date.map(temporal::midnight)
                    .ok_or_else(|| out_of_range(DataType::TIMESTAMP))
            }
        }
    }
}
