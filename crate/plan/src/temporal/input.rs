//! Reads dates, times and timestamps: ISO's forms, and those that name the month.

use super::{DAY, HOUR, LAST_YEAR, MINUTE, SECOND, make_date, too_late};
use crate::{Error, Result};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

/// The parts of a date or a time that a text gives.
#[derive(Debug, Default)]
pub struct Written {
    pub date: Option<i32>,
    pub time: Option<i64>,
    /// How far the zone is ahead of UTC.
    pub offset: Option<i64>,
}

/// The fields as they are met.
#[derive(Default)]
struct Fields<'a> {
    numbers: Vec<&'a str>,
    month: Option<u32>,
    is_bc: bool,
    written: Written,
}

impl Written {
    /// `None` if the text is no date or time. An error names a form that we do not read.
    pub fn read(text: &str) -> Result<Option<Written>> {
        let mut fields = Fields::default();
        for word in text.split(is_gap).filter(|word| !word.is_empty()) {
            // ISO 8601 puts a T between the date and the time.
            let is_t = |at: &usize| {
                at.checked_sub(1)
                    .is_some_and(|at| word.as_bytes()[at].is_ascii_digit())
            };
            let is_read = match word.find(['T', 't']).filter(is_t) {
                Some(at) => fields.add(&word[..at])? && fields.add(&word[at + 1..])?,
                None => fields.add(word)?,
            };
            if !is_read {
                return Ok(None);
            }
        }
        fields.finish()
    }
}

impl<'a> Fields<'a> {
    /// False if the word has no place in a date.
    fn add(&mut self, word: &'a str) -> Result<bool> {
        if word.starts_with(['+', '-']) {
            let offset = numeric_offset(word);
            return Ok(
                offset.is_some() && std::mem::replace(&mut self.written.offset, offset).is_none()
            );
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(':') {
            let end = word
                .find(|c: char| !matches!(c, '0'..='9' | ':' | '.'))
                .unwrap_or(word.len());
            let time = clock(&word[..end]).filter(|&time| time <= DAY);
            let is_first = std::mem::replace(&mut self.written.time, time).is_none();
            return Ok(time.is_some()
                && is_first
                && (end == word.len() || self.add(&word[end..])?));
        }
        if !word.contains(|c: char| c.is_ascii_digit()) {
            return self.add_name(word);
        }
        let separator = word
            .chars()
            .find(|c| matches!(c, '-' | '/' | '.'))
            .unwrap_or('-');
        for part in word.split(separator) {
            if is_digits(part) {
                self.numbers.push(part);
            } else if !self.add_month(part) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn add_month(&mut self, name: &str) -> bool {
        let month = position_of(name, &MONTHS).map(|index| index as u32 + 1);
        month.is_some()
            && self.month.is_none()
            && std::mem::replace(&mut self.month, month).is_none()
    }

    fn add_name(&mut self, name: &str) -> Result<bool> {
        let lowercase = name.to_ascii_lowercase();
        match (lowercase.as_str(), self.written.time) {
            ("bc", _) => self.is_bc = true,
            ("ad", _) => {}
            ("am" | "pm", Some(time)) if time < 13 * HOUR => {
                let half = if lowercase == "pm" { 12 * HOUR } else { 0 };
                self.written.time = Some(half + time % (12 * HOUR));
            }
            ("am" | "pm", _) => return Ok(false),
            ("now" | "today" | "tomorrow" | "yesterday" | "allballs", _) => {
                return Err(Error::unsupported(format_args!(
                    "'{name}' as a date or time"
                )));
            }
            _ if self.add_month(name) || position_of(name, &WEEKDAYS).is_some() => {}
            _ if self.numbers.is_empty() && self.written.time.is_none() => return Ok(false),
            _ => return Ok(self.written.offset.replace(utc_offset(name)?).is_none()),
        }
        Ok(true)
    }

    fn finish(mut self) -> Result<Option<Written>> {
        let is_year = |number: &str| number.len() > 2;
        let (year, month, day) = match (self.numbers.as_slice(), self.month) {
            ([], None) => return Ok(Some(self.written)),
            (&[digits], None) if digits.len() == 8 => {
                (&digits[..4], digits[4..6].parse().ok(), &digits[6..])
            }
            (&[year, month, day], None) if is_year(year) && day.len() <= 2 => {
                (year, month.parse().ok(), day)
            }
            (&[year, day], month @ Some(_)) if is_year(year) => (year, month, day),
            (&[day, year], month @ Some(_)) if is_year(year) => (year, month, day),
            ([_, _, _], None) | ([_, _], Some(_)) => {
                let error = Error::unsupported(
                    "a date whose day, month and year could be in another order",
                );
                return Err(error.with_hint("write it as 2024-01-31"));
            }
            // Fields run together, or a year with its day's number.
            (&[.., last], _) if last.len() > 2 && self.numbers.concat().len() > 3 => {
                let error = Error::unsupported("this way of writing a date or time");
                return Err(error.with_hint("write it as 2024-01-31 12:00:00"));
            }
            _ => return Ok(None),
        };
        let (Ok(year @ 1..), Some(month), Ok(day)) = (year.parse::<i32>(), month, day.parse())
        else {
            return Ok(None);
        };
        if year > LAST_YEAR && !self.is_bc {
            return Err(too_late());
        }
        self.written.date = make_date(if self.is_bc { 1 - year } else { year }, month, day);
        Ok(self.written.date.map(|_| self.written))
    }
}

/// A month or a day by its name, or the first three letters of that.
fn position_of(word: &str, names: &[&str]) -> Option<usize> {
    names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word))
}

/// Punctuation that means nothing in a date only parts its words.
pub(super) fn is_gap(c: char) -> bool {
    c.is_ascii_whitespace() || (c.is_ascii_punctuation() && !"+-.:/_".contains(c))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `h:m`, `h:m:s` or `h:m:s.f` as microseconds. With a fraction, two fields are minutes and seconds.
pub(super) fn clock(text: &str) -> Option<i64> {
    let (whole, fraction) = match text.split_once('.') {
        Some((whole, fraction)) => (whole, Some(fraction)),
        None => (text, None),
    };
    let mut fields = whole
        .split(':')
        .map(|field| field.parse::<u32>().ok().filter(|_| is_digits(field)));
    let (hours, minutes, seconds) =
        match (fields.next()??, fields.next()??, fields.next(), fraction) {
            (hours, minutes, Some(seconds), _) => (hours, minutes, seconds?),
            (minutes, seconds, None, Some(_)) => (0, minutes, seconds),
            (hours, minutes, None, None) => (hours, minutes, 0),
        };
    let micros = match fraction {
        Some(digits) if is_digits(digits) => {
            (text[whole.len()..].parse::<f64>().ok()? * SECOND as f64).round_ties_even() as i64
        }
        Some("") | None => 0,
        Some(_) => return None,
    };
    // A leap second runs on into the next minute.
    if fields.next().is_some() || minutes > 59 || seconds > 60 {
        return None;
    }
    let rest = i64::from(minutes) * MINUTE + i64::from(seconds) * SECOND + micros;
    i64::from(hours).checked_mul(HOUR)?.checked_add(rest)
}

/// Reads `+5`, `-0530` or `+05:30`.
fn numeric_offset(text: &str) -> Option<i64> {
    let (sign, size) = text.split_at(1);
    let micros = match size.len() {
        _ if size.contains(':') && !size.contains('.') => clock(size)?,
        1 | 2 if is_digits(size) => size.parse::<i64>().ok()? * HOUR,
        3 | 4 if is_digits(size) => {
            clock(&[&size[..size.len() - 2], &size[size.len() - 2..]].join(":"))?
        }
        _ => return None,
    };
    if micros >= 16 * HOUR {
        return None;
    }
    Some(if sign == "-" { -micros } else { micros })
}

/// The offset of a zone that is given by name. We have no table of zones, so only UTC is known.
pub fn utc_offset(zone: &str) -> Result<i64> {
    let names = ["utc", "uct", "gmt", "z", "zulu", "etc/utc", "etc/gmt"];
    if names.iter().any(|name| name.eq_ignore_ascii_case(zone)) {
        return Ok(0);
    }
    let hint = "UTC is, and so is an offset, as in '10:00+02' or AT TIME ZONE INTERVAL '2 hours'";
    Err(Error::unsupported(format_args!("the time zone '{zone}'")).with_hint(hint))
}
