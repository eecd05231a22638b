//! `to_char` for dates and timestamps, with PostgreSQL's patterns.

use chrono::Datelike;

use crate::temporal::{self, DAY, HOUR, MINUTE, SECOND};
use crate::{DataType, Error, Result};

const MONTHS: &str = "January February March April May June July August September October November December";
const DAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";

/// Each is padded to a width, unless `FM` comes before it.
enum Field {
    Number(i64, usize),
    Name(&'static str, usize),
    /// PostgreSQL has the pattern, and we do not.
    Unsupported,
}

pub(super) fn to_char(micros: i64, format: &str) -> Result<String> {
    use Field::*;
    let date =
        temporal::calendar(micros.div_euclid(DAY)).ok_or_else(|| super::out_of_range(DataType::Date))?;
    let time = micros.rem_euclid(DAY);
    let word = |words: &'static str, index: u32| words.split(' ').nth(index as usize).unwrap_or_default();
    let (month, day) = (word(MONTHS, date.month0()), word(DAYS, date.weekday().num_days_from_monday()));
    let (half, hour) = (if time < 12 * HOUR { "am" } else { "pm" }, (time / HOUR + 11) % 12 + 1);
    // A pattern comes before those that it starts with.
    let fields = [
        ("YYYY", Number(date.year().into(), 4)),
        ("YYY", Number((date.year() % 1000).into(), 3)),
        ("YY", Number((date.year() % 100).into(), 2)),
        ("IYYY", Number(date.iso_week().year().into(), 4)),
        ("IW", Number(date.iso_week().week().into(), 2)),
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
        ("MS", Number(time % SECOND / 1000, 3)),
        ("US", Number(time % SECOND, 6)),
        ("AM", Name(half, 2)),
        ("PM", Name(half, 2)),
    ];
    let starts = |text: &str, pattern: &str| {
        text.get(..pattern.len()).is_some_and(|start| start.eq_ignore_ascii_case(pattern))
    };
    let mut written = String::new();
    for (index, mut rest) in format.split('"').enumerate() {
        while let Some(next) = rest.chars().next().filter(|_| index % 2 == 0) {
            let pads = !starts(rest, "FM");
            let spelled = &rest[if pads { 0 } else { 2 }..];
            let found = fields.iter().find(|(pattern, _)| starts(spelled, pattern));
            match found.map(|(_, field)| field) {
                Some(&Number(n, width)) => {
                    written += &format!("{n:0width$}", width = width * usize::from(pads))
                }
                Some(&Name(name, width)) => {
                    written += &format!("{:1$}", cased_like(name, spelled), width * usize::from(pads))
                }
                None if !next.is_ascii_alphabetic() || (next == 'T' && starts(&rest[1..], "HH")) => {
                    written.push(next)
                }
                _ => {
                    let error = Error::unsupported(format_args!("the pattern at '{rest}' in to_char"));
                    return Err(error.with_hint("put plain letters in double quotes"));
                }
            }
            rest = found.map_or(&rest[next.len_utf8()..], |(pattern, _)| &spelled[pattern.len()..]);
        }
        written += rest;
    }
    Ok(written)
}

/// `MONTH`, `Month` and `month` give names in their own case.
fn cased_like(name: &str, pattern: &str) -> String {
    match pattern.as_bytes() {
        [_, second, ..] if second.is_ascii_uppercase() => name.to_uppercase(),
        [first, ..] if first.is_ascii_uppercase() => name.into(),
        _ => name.to_lowercase(),
    }
}
