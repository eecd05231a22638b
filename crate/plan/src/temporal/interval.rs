//! Lengths of time.

use std::fmt;

use chrono::{Datelike, Months};

use super::{DAY, HOUR, MINUTE, SECOND, calendar, checked, days_of, is_infinite, write_clock};
use crate::Result;

/// Months, days and time are kept apart, since months differ in length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interval {
    pub months: i32,
    pub days: i32,
    pub micros: i64,
}

impl Interval {
    pub fn new(months: i32, days: i32, micros: i64) -> Interval {
        Interval {
            months,
            days,
            micros,
        }
    }

    pub fn of_micros(micros: i64) -> Interval {
        Interval::new(0, 0, micros)
    }

    /// One of the unit with this lower-case name.
    pub fn unit(name: &str) -> Option<Interval> {
        let (months, days, micros) = match name {
            "millennium" | "millennia" | "millenniums" | "mil" | "mils" => (12_000, 0, 0),
            "century" | "centuries" | "cent" | "c" => (1200, 0, 0),
            "decade" | "decades" | "dec" | "decs" => (120, 0, 0),
            "year" | "years" | "yr" | "yrs" | "y" => (12, 0, 0),
            "quarter" | "quarters" => (3, 0, 0),
            "month" | "months" | "mon" | "mons" => (1, 0, 0),
            "week" | "weeks" | "w" => (0, 7, 0),
            "day" | "days" | "d" => (0, 1, 0),
            "hour" | "hours" | "hr" | "hrs" | "h" => (0, 0, HOUR),
            "minute" | "minutes" | "min" | "mins" | "m" => (0, 0, MINUTE),
            "second" | "seconds" | "sec" | "secs" | "s" => (0, 0, SECOND),
            "millisecond" | "milliseconds" | "msec" | "msecs" | "ms" => (0, 0, 1000),
            "microsecond" | "microseconds" | "usec" | "usecs" | "us" => (0, 0, 1),
            _ => return None,
        };
        Some(Interval::new(months, days, micros))
    }

    /// The length by which intervals are compared, in microseconds. A month counts as 30 days.
    pub fn length(self) -> i128 {
        (i128::from(self.months) * 30 + i128::from(self.days)) * i128::from(DAY)
            + i128::from(self.micros)
    }

    pub fn checked_add(self, other: Interval) -> Option<Interval> {
        Some(Interval {
            months: self.months.checked_add(other.months)?,
            days: self.days.checked_add(other.days)?,
            micros: self.micros.checked_add(other.micros)?,
        })
    }

    pub fn checked_neg(self) -> Option<Interval> {
        Some(Interval {
            months: self.months.checked_neg()?,
            days: self.days.checked_neg()?,
            micros: self.micros.checked_neg()?,
        })
    }

    /// Applies `scale` to each part. Fractions of months spill into days, and of days into time.
    pub fn scaled(self, scale: impl Fn(f64) -> f64) -> Option<Interval> {
        const SECONDS_A_DAY: f64 = (DAY / SECOND) as f64;
        let to_millionths = |number: f64| (number * 1e6).round_ties_even() / 1e6;
        let (months, days) = (scale(self.months.into()), scale(self.days.into()));
        let spilled_days = to_millionths(months.fract() * 30.0);
        let spilled_seconds =
            to_millionths((days.fract() + spilled_days - spilled_days.trunc()) * SECONDS_A_DAY);
        let carried_days = (spilled_seconds / SECONDS_A_DAY).trunc();
        let spilled_micros = (spilled_seconds - carried_days * SECONDS_A_DAY) * SECOND as f64;
        Some(Interval {
            months: whole(months)?,
            days: whole::<i32>(days)?.checked_add((spilled_days.trunc() + carried_days) as i32)?,
            micros: whole((scale(self.micros as f64) + spilled_micros).round_ties_even())?,
        })
    }

    /// Adds the interval to a timestamp. A day past the end of its new month becomes the last.
    pub fn after(self, timestamp: i64) -> Result<i64> {
        if is_infinite(timestamp) {
            return Ok(timestamp);
        }
        let mut moved = timestamp;
        if self.months != 0
            && let Some(date) = calendar(timestamp.div_euclid(DAY))
        {
            let months = Months::new(self.months.unsigned_abs());
            let (date, beyond) = if self.months > 0 {
                (date.checked_add_months(months), i64::MAX)
            } else {
                (date.checked_sub_months(months), i64::MIN)
            };
            let in_month = date.map_or(beyond, |date| {
                i64::from(days_of(date)) * DAY + timestamp.rem_euclid(DAY)
            });
            moved = checked(in_month.into())?;
        }
        moved = checked(i128::from(moved) + i128::from(self.days) * i128::from(DAY))?;
        checked(i128::from(moved) + i128::from(self.micros))
    }

    /// The days and time from one finite timestamp to another.
    pub fn between(from: i64, to: i64) -> Interval {
        Interval::new(0, ((to - from) / DAY) as i32, (to - from) % DAY)
    }

    /// Like `between`, but subtracted field by field. A borrowed month is as long as the earlier date's.
    pub fn age(from: i64, to: i64) -> Option<Interval> {
        if to < from {
            return Interval::age(to, from)?.checked_neg();
        }
        let first = calendar(from.div_euclid(DAY))?;
        let last = calendar(to.div_euclid(DAY))?;
        let micros = to.rem_euclid(DAY) - from.rem_euclid(DAY);
        let days = last.day() as i32 - first.day() as i32 - i32::from(micros < 0);
        let months = (last.year() - first.year()) * 12 + last.month() as i32 - first.month() as i32;
        let mut age = Interval::new(months, days, micros.rem_euclid(DAY));
        if days < 0 {
            age.months -= 1;
            age.days += i32::from(first.num_days_in_month());
        }
        Some(age)
    }
}

/// The whole part of a number, if it fits.
fn whole<T: TryFrom<i128>>(number: f64) -> Option<T> {
    if number.is_finite() {
        T::try_from(number as i128).ok()
    } else {
        None
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // After a negative part, a positive one spells out its sign.
        let (mut gap, mut plus) = ("", "");
        let (years, months) = (self.months / 12, self.months % 12);
        for (amount, unit) in [(years, "year"), (months, "mon"), (self.days, "day")] {
            if amount != 0 {
                let sign = if amount < 0 { "" } else { plus };
                let plural = if amount == 1 { "" } else { "s" };
                write!(f, "{gap}{sign}{amount} {unit}{plural}")?;
                (gap, plus) = (" ", if amount < 0 { "+" } else { "" });
            }
        }
        if self.micros != 0 || gap.is_empty() {
            write!(f, "{gap}{}", if self.micros < 0 { "-" } else { plus })?;
            write_clock(f, self.micros.unsigned_abs())?;
        }
        Ok(())
    }
}
