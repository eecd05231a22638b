//! `to_char` for dates and timestamps, with PostgreSQL's patterns.

use chrono::{Datelike, NaiveDate};

use plan::temporal::{self, DAY, HOUR, MINUTE, SECOND};
use plan::{Error, Result, Value};

/// Each is padded to a width, unless `FM` comes before it.
enum Field {
    Number(i64, usize),
    /// Digits of a second, which are always padded.
    Fraction(i64, usize),
    Name(&'static str, usize),
    /// PostgreSQL has the pattern, and we do not.
    Unsupported,
}

/// A pattern comes before those that it starts with.
fn fields(date: NaiveDate, time: i64) -> [(&'static str, Field); 28] {
    use Field::*;
    let month = temporal::month_name(date.month0());
    let day = temporal::weekday_name(date.weekday().num_days_from_monday());
    let half = if time < 12 * HOUR { "am" } else { "pm" };
    let hour = (time / HOUR + 11) % 12 + 1;
    let iso_year = i64::from(temporal::common_year(date.iso_week().year()).abs());
    let year = i64::from(temporal::common_year(date.year()).abs());
    [
        ("YYYY", Number(year, 4)),
        ("YYY", Number(year % 1000, 3)),
        ("YY", Number(year % 100, 2)),
        ("IYYY", Number(iso_year, 4)),
        ("IW", Number(date.iso_week().week().into(), 2)),
        ("IDDD", Unsupported),
        ("ID", Number(date.weekday().number_from_monday().into(), 1)),
        ("WW", Number((date.ordinal0() / 7 + 1).into(), 2)),
        ("Q", Number(date.quarter().into(), 1)),
        ("MONTH", Name(month, 9)),
        ("MON", Name(&month[..3], 3)),
        ("MM", Number(date.month().into(), 2)),
        ("DAY", Name(day, 9)),
        ("DY", Name(&day[..3], 3)),
        ("DDD", Number(date.ordinal().into(), 3)),
        ("DD", Number(date.day().into(), 2)),
        ("D", Number(date.weekday().number_from_sunday().into(), 1)),
        ("HH24", Number(time / HOUR, 2)),
        ("HH12", Number(hour, 2)),
        ("HH", Number(hour, 2)),
        ("MI", Number(time % HOUR / MINUTE, 2)),
        ("SSSS", Unsupported),
        ("SS", Number(time % MINUTE / SECOND, 2)),
        ("MS", Fraction(time % SECOND / 1000, 3)),
        ("US", Fraction(time % SECOND, 6)),
        ("AM", Name(half, 2)),
        ("PM", Name(half, 2)),
        ("\\", Unsupported),
    ]
}

pub(super) fn to_char(timestamp: i64, format: &str) -> Result<Value> {
    let Some(date) = temporal::calendar(timestamp.div_euclid(DAY)) else {
        return Ok(Value::Null);
    };
    if format.is_empty() {
        return Ok(Value::Null);
    }
    let fields = fields(date, timestamp.rem_euclid(DAY));
    let (mut written, mut rest) = (String::new(), format);
    while let Some(next) = rest.chars().next() {
        if let Some(quoted) = rest.strip_prefix('"') {
            let (text, after) = quoted.split_once('"').unwrap_or((quoted, ""));
            if text.contains('\\') {
                return Err(unsupported_pattern(rest));
            }
            written += text;
            rest = after;
            continue;
        }
        let spelled = rest
            .strip_prefix("FM")
            .or(rest.strip_prefix("fm"))
            .unwrap_or(rest);
        let padded = |width: usize| if spelled.len() < rest.len() { 0 } else { width };
        let found = fields
            .iter()
            .find_map(|(pattern, field)| Some((spelling(spelled, pattern)?, field)));
        match found {
            Some((_, &Field::Number(n, width))) => written += &format!("{n:00$}", padded(width)),
            Some((_, &Field::Fraction(n, width))) => written += &format!("{n:0width$}"),
            Some((pattern, &Field::Name(name, width))) => {
                written += &format!("{:1$}", cased_like(name, pattern), padded(width));
            }
            None if !next.is_ascii_alphabetic() => written.push(next),
            _ => return Err(unsupported_pattern(rest)),
        }
        rest = found.map_or(&rest[next.len_utf8()..], |(pattern, _)| {
            &spelled[pattern.len()..]
        });
    }
    Ok(written.as_str().into())
}

pub(super) fn unsupported_pattern(rest: &str) -> Error {
    Error::unsupported(format_args!("the pattern at '{rest}' in to_char"))
        .with_hint("put plain letters in double quotes")
}

/// The pattern as the text starts with it: in capitals, in small letters or, for a name, capitalized.
fn spelling<'a>(text: &'a str, pattern: &str) -> Option<&'a str> {
    let start = text
        .get(..pattern.len())
        .filter(|start| start.eq_ignore_ascii_case(pattern))?;
    let is_small = |text: &str| !text.contains(|c: char| c.is_ascii_uppercase());
    let is_name = ["MONTH", "MON", "DAY", "DY"].contains(&pattern);
    let is_spelled = start == pattern || is_small(start) || (is_name && is_small(&start[1..]));
    if is_spelled { Some(start) } else { None }
}

/// `MONTH`, `Month` and `month` give names in their own case.
fn cased_like(name: &str, pattern: &str) -> String {
    match pattern.as_bytes() {
        [_, second, ..] if second.is_ascii_uppercase() => name.to_uppercase(),
        [first, ..] if first.is_ascii_uppercase() => name.into(),
        _ => name.to_lowercase(),
    }
}
