//! Dates and times as spreadsheets write them.

use plan::temporal::{self, DAY, HOUR, MINUTE, SECOND, Written};
use plan::{DataType, Value};

use super::cell::Evidence;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// How much a cell says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Infinite,
    Date,
    Clock,
    Zone,
}

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// Since 1970, in UTC if there is a zone.
    pub micros: i64,
    pub detail: Detail,
    pub evidence: Evidence,
}

impl Moment {
    fn new(micros: i64, detail: Detail, evidence: Evidence) -> Moment {
        Moment {
            micros,
            detail,
            evidence,
        }
    }

    fn of_day(days: i32, evidence: Evidence) -> Moment {
        Moment::new(i64::from(days) * DAY, Detail::Date, evidence)
    }
}

#[inline]
pub fn read(cell: &str, day_first: bool) -> Option<Moment> {
    match iso_date(cell) {
        Some(days) => Some(Moment::of_day(days, Evidence::IsValue)),
        None => read_any(cell, day_first),
    }
}

fn read_any(cell: &str, day_first: bool) -> Option<Moment> {
    let year_digits = cell.bytes().take_while(u8::is_ascii_digit).count();
    let is_far = year_digits > 4 || (year_digits == 4 && cell.ends_with(" BC"));
    if matches!(cell, "infinity" | "-infinity") || (is_far && cell[year_digits..].starts_with('-'))
    {
        return far_moment(cell);
    }
    let Some(colon) = cell.find(':') else {
        return date(cell, day_first);
    };
    let (day, clock) = cell.split_at(cell[..colon].rfind([' ', 'T'])?);
    let day = day.trim_end_matches(',');
    let midnight = match iso_date(day) {
        Some(days) => i64::from(days) * DAY,
        None => date(day, day_first)?.micros,
    };
    let clock = &clock[1..];
    let is_clock = |c: char| c.is_ascii_digit() || matches!(c, ':' | '.');
    let (clock, rest) = clock.split_at(clock.find(|c| !is_clock(c)).unwrap_or(clock.len()));
    let time = time_of_day(clock)?;
    let (time, detail) = match rest.trim_start() {
        "" => (time, Detail::Clock),
        "AM" | "am" if time < 13 * HOUR => (time % (12 * HOUR), Detail::Clock),
        "PM" | "pm" if time < 13 * HOUR => (time % (12 * HOUR) + 12 * HOUR, Detail::Clock),
        zone => (time - offset_of(zone)?, Detail::Zone),
    };
    Some(Moment::new(midnight + time, detail, Evidence::IsValue))
}

fn offset_of(zone: &str) -> Option<i64> {
    if !zone.starts_with(['+', '-']) {
        return temporal::utc_offset(zone).ok();
    }
    let is_offset = zone[1..]
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b':');
    if is_offset {
        Written::read(&format!("00:00{zone}")).ok()??.offset
    } else {
        None
    }
}

/// What only a database writes: an infinity, or a year before 1 or after 9999.
fn far_moment(cell: &str) -> Option<Moment> {
    let value = Value::parse(cell, DataType::TIMESTAMP_TZ)?;
    let micros = value.as_timestamp()?;
    let (detail, printed) = match cell.split_once(':') {
        _ if temporal::is_infinite(micros) => (Detail::Infinite, value),
        None => (Detail::Date, Value::Date(temporal::date_of(micros))),
        Some((_, clock)) if clock.contains('+') => (Detail::Zone, value),
        Some(_) => (Detail::Clock, Value::Timestamp(micros)),
    };
    if printed.to_string() != cell {
        return None;
    }
    let is_part_number = detail == Detail::Date && !cell.ends_with("BC");
    let evidence = Evidence::of_value(is_part_number);
    Some(Moment::new(micros, detail, evidence))
}

#[inline]
fn digits(text: &[u8]) -> Option<u32> {
    text.iter().try_fold(0, |number, digit| {
        Some(number * 10 + char::from(*digit).to_digit(10)?)
    })
}

#[inline]
fn iso_date(cell: &str) -> Option<i32> {
    let &[a, b, c, d, b'-', e, f, b'-', g, h] = cell.as_bytes() else {
        return None;
    };
    make_date(digits(&[a, b, c, d])?, digits(&[e, f])?, digits(&[g, h])?)
}

#[inline]
fn make_date(year: u32, month: u32, day: u32) -> Option<i32> {
    if year == 0 {
        return None;
    }
    temporal::make_date(year as i32, month, day)
}

fn month_named(part: &str) -> Option<u32> {
    if part.len() < 3 {
        return None;
    }
    let begins = |month: &&str| {
        month
            .get(..part.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(part))
    };
    MONTHS.iter().position(begins).map(|index| index as u32 + 1)
}

fn date(cell: &str, day_first: bool) -> Option<Moment> {
    let mut parts = cell
        .split(['-', '/', '.', ' ', ','])
        .filter(|part| !part.is_empty());
    let ([Some(a), Some(b), Some(c)], None) = (std::array::from_fn(|_| parts.next()), parts.next())
    else {
        return None;
    };
    let has_dots = cell.contains('.');
    let is_year_first = a.len() == 4 && month_named(a).is_none();
    let (year, month, day) = if is_year_first {
        (a, b, c)
    } else if month_named(a).is_some() {
        (c, a, b)
    } else if month_named(b).is_some() || has_dots || day_first {
        (c, b, a)
    } else {
        (c, a, b)
    };
    let short = |part: &str| match part.len() {
        0..=2 => digits(part.as_bytes()),
        _ => None,
    };
    let named = month_named(month);
    let full_year = match year.len() {
        4 => digits(year.as_bytes())?,
        // As spreadsheets read a year of two digits.
        2 => short(year).map(|year| year + if year < 30 { 2000 } else { 1900 })?,
        _ => return None,
    };
    let days = make_date(full_year, named.or_else(|| short(month))?, short(day)?)?;
    if named.is_some() {
        return Some(Moment::of_day(days, Evidence::IsValue));
    }
    // Three numbers with other marks between them are a list, or a date in no usual form.
    let mark = cell.chars().find(|c| !c.is_ascii_digit())?;
    if matches!(mark, ',' | ' ') || cell.matches(mark).count() != 2 || cell.starts_with(mark) {
        return None;
    }
    // Versions and part numbers seldom have a leading zero.
    let is_padded =
        [month, day].iter().all(|part| part.len() == 2) && cell.contains(&format!("{mark}0"));
    let may_be_code = mark != '/' && !is_padded && (year.len() == 2 || (has_dots && is_year_first));
    Some(Moment::of_day(days, Evidence::of_value(may_be_code)))
}

/// A time by itself. It needs all of `hh:mm:ss`, since 12:30 may be a score or a length of time.
pub fn time(cell: &str) -> Option<i64> {
    if matches!(cell.as_bytes(), [_, _, b':', _, _, b':', ..]) {
        time_of_day(cell)
    } else {
        None
    }
}

/// `None` also if it has more than microseconds, which would be lost.
fn time_of_day(clock: &str) -> Option<i64> {
    let (whole, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let mut parts = whole.split(':');
    let (hour, minute, second) = (parts.next()?, parts.next()?, parts.next());
    let fraction = fraction.trim_end_matches('0');
    if parts.next().is_some() || fraction.len() > 6 || (second.is_none() && whole != clock) {
        return None;
    }
    let below = |part: &str, bound: u32| match part.len() {
        1 | 2 => digits(part.as_bytes())
            .filter(|&number| number < bound)
            .map(i64::from),
        _ => None,
    };
    let micros = i64::from(digits(fraction.as_bytes())?) * 10i64.pow(6 - fraction.len() as u32);
    let time = below(hour, 25)? * HOUR
        + below(minute, 60)? * MINUTE
        + below(second.unwrap_or("0"), 60)? * SECOND;
    if time + micros <= DAY {
        Some(time + micros)
    } else {
        None
    }
}
