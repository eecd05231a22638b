//! Dates (days since 1970), times (microseconds since midnight), timestamps (microseconds since 1970)
//! and intervals. The greatest and least integers stand for `infinity` and `-infinity`.

mod input;
mod interval;
mod interval_input;

use std::fmt;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};

pub use input::{Written, month_name, utc_offset, weekday_name};
pub use interval::Interval;

use crate::{Error, Result};

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// The finite dates, from 24 November 4714 BC to the end of `LAST_YEAR`.
pub const DATES: RangeInclusive<i64> = -2_440_588..=35_804_721;
const LAST_YEAR: i32 = 99_999;

/// Days from the start of the common era to 1970-01-01.
const EPOCH: i32 = 719_163;

/// `None` for an infinite date. The year before 1 is 0.
pub fn calendar(days: i64) -> Option<NaiveDate> {
    if DATES.contains(&days) {
        NaiveDate::from_num_days_from_ce_opt(days as i32 + EPOCH)
    } else {
        None
    }
}

pub fn days_of(date: NaiveDate) -> i32 {
    date.num_days_from_ce() - EPOCH
}

pub fn make_date(year: i32, month: u32, day: u32) -> Option<i32> {
    NaiveDate::from_ymd_opt(year, month, day)
        .map(days_of)
        .filter(|&days| DATES.contains(&days.into()))
}

/// The year as people count it, in which 1 BC is −1.
pub fn common_year(year: i32) -> i32 {
    if year > 0 { year } else { year - 1 }
}

pub fn is_infinite(timestamp: i64) -> bool {
    timestamp == i64::MAX || timestamp == i64::MIN
}

/// The timestamp at which a date begins.
pub fn midnight(date: i32) -> i64 {
    i64::from(date).saturating_mul(DAY)
}

pub fn date_of(timestamp: i64) -> i32 {
    match timestamp {
        i64::MAX => i32::MAX,
        i64::MIN => i32::MIN,
        _ => timestamp.div_euclid(DAY) as i32,
    }
}

/// A computed timestamp, unless it lies outside the calendar.
pub fn checked(timestamp: i128) -> Result<i64> {
    let days = timestamp.div_euclid(DAY.into());
    if days > (*DATES.end()).into() {
        return Err(too_late());
    }
    if days < (*DATES.start()).into() {
        return Err(Error::execution("a date before 4714 BC is out of range"));
    }
    Ok(timestamp as i64)
}

fn too_late() -> Error {
    Error::unsupported(format_args!("a date after the year {LAST_YEAR}"))
}

/// Rounds a time to so many digits of a second.
pub fn round_time(micros: i64, digits: u8) -> i64 {
    let unit = SECOND / 10i64.pow(digits.into());
    micros.signum() * ((micros.abs() + unit / 2) / unit * unit)
}

/// Halves go away from the start of 2000, from which PostgreSQL counts.
pub fn round_timestamp(timestamp: i64, digits: u8) -> i64 {
    const ORIGIN: i64 = 10_957 * DAY;
    if is_infinite(timestamp) {
        timestamp
    } else {
        ORIGIN + round_time(timestamp - ORIGIN, digits)
    }
}

/// What is written of a timestamp after its date.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Detail {
    Date,
    Time,
    Zone,
}

pub(crate) fn write_timestamp(
    f: &mut fmt::Formatter<'_>,
    timestamp: i64,
    detail: Detail,
) -> fmt::Result {
    let Some(date) = calendar(timestamp.div_euclid(DAY)) else {
        return write!(f, "{}infinity", if timestamp < 0 { "-" } else { "" });
    };
    let year = common_year(date.year()).abs();
    write!(f, "{year:04}-{:02}-{:02}", date.month(), date.day())?;
    if detail != Detail::Date {
        f.write_str(" ")?;
        write_clock(f, timestamp.rem_euclid(DAY).unsigned_abs())?;
    }
    if detail == Detail::Zone {
        f.write_str("+00")?;
    }
    if date.year() <= 0 {
        f.write_str(" BC")?;
    }
    Ok(())
}

pub(crate) fn write_clock(f: &mut fmt::Formatter<'_>, micros: u64) -> fmt::Result {
    let (seconds, fraction) = (micros / 1_000_000, micros % 1_000_000);
    let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
    write!(f, "{hours:02}:{minutes:02}:{:02}", seconds % 60)?;
    if fraction > 0 {
        f.write_str(format!(".{fraction:06}").trim_end_matches('0'))?;
    }
    Ok(())
}
