//! Reads dates, times and timestamps: ISO's forms, and those that name the month.

use super::{DAY, HOUR, LAST_YEAR, MINUTE, SECOND, make_date, too_late};
use crate::{Error, Result};

const MONTHS: &str =
    "January February March April May June July August September October November December";
const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";

/// Counted from 0 for January.
pub fn month_name(index: u32) -> &'static str {
    MONTHS.split(' ').nth(index as usize).unwrap_or_default()
}

/// Counted from 0 for Monday.
pub fn weekday_name(index: u32) -> &'static str {
    WEEKDAYS.split(' ').nth(index as usize).unwrap_or_default()
}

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
            let is_t = |&at: &usize| word[..at].ends_with(|c: char| c.is_ascii_digit());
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
            return Ok(set_once(&mut self.written.offset, numeric_offset(word)));
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(':') {
            let end = word
                .find(|c: char| !matches!(c, '0'..='9' | ':' | '.'))
                .unwrap_or(word.len());
            let time = clock(&word[..end]).filter(|&time| time <= DAY);
            let is_set = set_once(&mut self.written.time, time);
            return Ok(is_set && (end == word.len() || self.add(&word[end..])?));
        }
        if !word.contains(|c: char| c.is_ascii_digit()) {
            return self.add_name(word);
        }
        let separator = word.matches(['-', '/', '.']).next().unwrap_or("-");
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
        let month = position_of(name, MONTHS).map(|index| index as u32 + 1);
        set_once(&mut self.month, month)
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
            _ if self.add_month(name) || position_of(name, WEEKDAYS).is_some() => {}
            _ if self.numbers.is_empty() && self.written.time.is_none() => return Ok(false),
            _ => return Ok(set_once(&mut self.written.offset, Some(utc_offset(name)?))),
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

/// Says whether there is a value, and the field had none yet.
fn set_once<T>(field: &mut Option<T>, value: Option<T>) -> bool {
    let is_set = field.is_none() && value.is_some();
    if is_set {
        *field = value;
    }
    is_set
}

/// A month or a day by its name, or the first three letters of that.
fn position_of(word: &str, names: &str) -> Option<usize> {
    let is_meant =
        |name: &str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word);
    names.split(' ').position(is_meant)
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
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let (mut fields, mut count) = ([0; 3], 0);
    for field in whole.split(':') {
        if !is_digits(field) {
            return None;
        }
        *fields.get_mut(count)? = i64::from(field.parse::<u32>().ok()?);
        count += 1;
    }
    let [hours, minutes, seconds] = match count {
        1 => return None,
        2 if !fraction.is_empty() => [0, fields[0], fields[1]],
        _ => fields,
    };
    let micros = match fraction {
        "" | "." => 0.0,
        _ if is_digits(&fraction[1..]) => fraction.parse::<f64>().ok()? * SECOND as f64,
        _ => return None,
    };
    // A leap second runs on into the next minute.
    if minutes > 59 || seconds > 60 {
        return None;
    }
    let rest = minutes * MINUTE + seconds * SECOND + micros.round_ties_even() as i64;
    hours.checked_mul(HOUR)?.checked_add(rest)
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
