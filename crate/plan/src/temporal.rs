//! Dates (days since 1970), timestamps (microseconds since 1970, without a zone) and intervals.

use std::fmt;

use chrono::{Datelike, Months, NaiveDate};

use crate::decimal;

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// The dates that exist, 0001-01-01 to 9999-12-31.
pub const DATES: std::ops::RangeInclusive<i64> = -719_162..=2_932_896;

/// Days from the start of the common era to 1970-01-01.
const EPOCH: i32 = 719_163;

pub fn calendar(days: i64) -> Option<NaiveDate> {
    DATES.contains(&days).then(|| NaiveDate::from_num_days_from_ce_opt(days as i32 + EPOCH))?
}

pub fn days_of(date: NaiveDate) -> i32 {
    date.num_days_from_ce() - EPOCH
}

pub fn make_date(year: i32, month: u32, day: u32) -> Option<i32> {
    NaiveDate::from_ymd_opt(year, month, day).map(days_of).filter(|&days| DATES.contains(&days.into()))
}

fn parse_date(text: &str) -> Option<i32> {
    if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return make_date(text[..4].parse().ok()?, text[4..6].parse().ok()?, text[6..].parse().ok()?);
    }
    let mut parts = text.splitn(3, ['-', '/']);
    // A short year could as well be a day or a month.
    let year = parts.next().filter(|year| year.len() == 4)?;
    make_date(year.parse().ok()?, parts.next()?.parse().ok()?, parts.next()?.parse().ok()?)
}

/// Reads `hh:mm[:ss[.ffffff]]` as microseconds.
fn parse_clock(text: &str) -> Option<i64> {
    let mut parts = text.splitn(3, ':');
    let hours: u32 = parts.next()?.parse().ok()?;
    let minutes = parts.next()?.parse::<u8>().ok().filter(|&minutes| minutes < 60)?;
    let micros = i64::try_from(decimal::parse(parts.next().unwrap_or("0"), 6)?).ok()?;
    (0..=MINUTE).contains(&micros).then_some(())?;
    i64::from(hours).checked_mul(HOUR)?.checked_add(i64::from(minutes) * MINUTE + micros)
}

/// Reads an ISO date with an optional time: the local microseconds, and the zone's offset from UTC.
pub(crate) fn parse_timestamp(text: &str) -> Option<(i64, i64)> {
    let Some((date, time)) = text.split_once([' ', 'T']) else {
        return Some((i64::from(parse_date(text)?) * DAY, 0));
    };
    let time = time.trim_end_matches("UTC").trim_end_matches('Z').trim();
    let (clock, zone) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
    let offset = match zone.replace(':', "").as_str() {
        "" => 0,
        zone if zone.len() <= 3 => zone.parse::<i64>().ok()? * HOUR,
        zone => zone.parse::<i16>().ok().map(i64::from).map(|n| n / 100 * HOUR + n % 100 * MINUTE)?,
    };
    let clock = parse_clock(clock.trim()).filter(|&clock| clock <= DAY)?;
    Some((i64::from(parse_date(date)?) * DAY + clock, offset))
}

pub(crate) fn write_date(f: &mut fmt::Formatter<'_>, days: i64) -> fmt::Result {
    match calendar(days) {
        Some(date) => write!(f, "{:04}-{:02}-{:02}", date.year(), date.month(), date.day()),
        None => f.write_str(if days < 0 { "-infinity" } else { "infinity" }),
    }
}

pub(crate) fn write_clock(f: &mut fmt::Formatter<'_>, micros: u64) -> fmt::Result {
    let (seconds, fraction) = (micros / 1_000_000, micros % 1_000_000);
    write!(f, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
    if fraction > 0 { f.write_str(format!(".{fraction:06}").trim_end_matches('0')) } else { Ok(()) }
}

/// Months, days and time are kept apart, since months differ in length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interval {
    pub months: i32,
    pub days: i32,
    pub micros: i64,
}

impl Interval {
    /// The length by which intervals are compared, in microseconds. A month counts as 30 days.
    pub fn length(self) -> i128 {
        (i128::from(self.months) * 30 + i128::from(self.days)) * i128::from(DAY) + i128::from(self.micros)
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
        let tidy = |n: f64| if (n - n.round()).abs() < 1e-11 { n.round() } else { n };
        let months = tidy(scale(self.months.into()));
        let days = tidy(scale(self.days.into()) + months.fract() * 30.0);
        let micros = (scale(self.micros as f64) + days.fract() * DAY as f64).round();
        let fits = months.abs() < 2e9 && days.abs() < 2e9 && micros.abs() < 9e18;
        fits.then_some(Interval { months: months as i32, days: days as i32, micros: micros as i64 })
    }

    /// Adds the interval to a timestamp. A day past the end of its new month becomes the last.
    pub fn after(self, timestamp: i64) -> Option<i64> {
        let mut days = timestamp.div_euclid(DAY);
        if self.months != 0 {
            let (date, months) = (calendar(days)?, Months::new(self.months.unsigned_abs()));
            let date = if self.months > 0 {
                date.checked_add_months(months)
            } else {
                date.checked_sub_months(months)
            };
            days = days_of(date?).into();
        }
        let midnight = (days + i64::from(self.days)).checked_mul(DAY)?;
        let moved = midnight.checked_add(timestamp.rem_euclid(DAY))?.checked_add(self.micros)?;
        DATES.contains(&moved.div_euclid(DAY)).then_some(moved)
    }

    /// Reads amounts with units, and a clock: `1 year 2 mons`, `90 day`, `3 days 04:05:06`.
    pub fn parse(text: &str) -> Option<Interval> {
        let text = text.to_ascii_lowercase();
        let mut words = text.split_whitespace().peekable();
        words.peek()?;
        let mut total = Interval::default();
        while let Some(word) = words.next() {
            total = if word == "ago" {
                total.checked_neg()?
            } else if word.contains(':') {
                let sign = if word.starts_with('-') { -1 } else { 1 };
                let micros = sign * parse_clock(word.trim_start_matches('-'))?;
                total.checked_add(Interval { micros, ..Interval::default() })?
            } else {
                let (amount, unit) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
                let unit = if unit.is_empty() { words.next().unwrap_or("second") } else { unit };
                let amount: f64 = amount.parse().ok()?;
                total.checked_add(Interval::unit(unit)?.scaled(|part| part * amount)?)?
            };
        }
        Some(total)
    }

    /// One of the unit with this lower-case name.
    pub fn unit(name: &str) -> Option<Interval> {
        let (months, days, micros) = match name {
            "millennium" | "millennia" => (12_000, 0, 0),
            "century" | "centuries" => (1200, 0, 0),
            "decade" | "decades" => (120, 0, 0),
            "year" | "years" | "yr" | "yrs" | "y" => (12, 0, 0),
            "quarter" | "quarters" => (3, 0, 0),
            "month" | "months" | "mon" | "mons" => (1, 0, 0),
            "week" | "weeks" | "w" => (0, 7, 0),
            "day" | "days" | "d" => (0, 1, 0),
            "hour" | "hours" | "hr" | "hrs" | "h" => (0, 0, HOUR),
            "minute" | "minutes" | "min" | "mins" | "m" => (0, 0, MINUTE),
            "second" | "seconds" | "sec" | "secs" | "s" => (0, 0, SECOND),
            "millisecond" | "milliseconds" | "ms" => (0, 0, 1000),
            "microsecond" | "microseconds" | "us" => (0, 0, 1),
            _ => return None,
        };
        Some(Interval { months, days, micros })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // After a negative part, a positive one spells out its sign.
        let (mut gap, mut plus) = ("", "");
        for (amount, unit) in [(self.months / 12, "year"), (self.months % 12, "mon"), (self.days, "day")] {
            if amount != 0 {
                let (sign, plural) = (if amount < 0 { "" } else { plus }, if amount == 1 { "" } else { "s" });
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
