//! Text as a value of a type, read as PostgreSQL reads it.

use std::borrow::Cow;
use std::str::FromStr;

use dashu_int::IBig;

use super::{Interval, Value};
use crate::temporal::{self, Written};
use crate::{DataType, Error, Numeric, Result};

impl Value {
    /// Like `read`, without the reason.
    pub fn parse(text: &str, ty: DataType) -> Option<Value> {
        read(text, ty).ok()?
    }

    /// Reads text as INSERT would. It is an error if the type cannot hold it.
    pub fn read(text: &str, ty: DataType) -> Result<Value> {
        read(text, ty)?.ok_or_else(|| {
            let shown: String = text.chars().take(80).collect();
            match ty {
                _ if ty.is_text() => Error::input(format!("'{shown}' is too long for {ty}")),
                DataType::Enum(definition) => {
                    Error::input(format!("'{shown}' is not a label of the enum {ty}"))
                        .with_nearest(&shown, &definition.labels)
                }
                _ => Error::input(format!("'{shown}' is not a valid {ty}")),
            }
        })
    }

    /// A number as a value of a decimal type: rounded to its scale, and within its precision.
    pub fn decimal(number: &Numeric, ty: DataType) -> Option<Value> {
        let DataType::Decimal { precision, scale } = ty else {
            return Some(Value::Decimal(number.clone()));
        };
        let number = number.rescaled(scale);
        match precision {
            Some(precision) if number.precision() > precision.into() => None,
            Some(_) if !number.is_finite() && !number.is_nan() => None,
            _ => Some(Value::Decimal(number)),
        }
    }
}

/// `None` if the text is no value of the type. An error names a form that we do not read.
fn read(text: &str, ty: DataType) -> Result<Option<Value>> {
    use DataType::*;
    let trimmed = text.trim_matches([' ', '\t', '\n', '\r', '\u{b}', '\u{c}']);
    Ok(match ty {
        Null => None,
        Text | Varchar(None) | Opaque(_) => Some(text.into()),
        Varchar(Some(length)) => within(text, length).map(Value::from),
        Char(None) => Some(Value::Char(text.into())),
        Char(Some(length)) => within(text, length).map(|text| {
            let padding = " ".repeat(length as usize - text.chars().count());
            Value::Char([text, &padding].concat().into())
        }),
        Boolean => boolean(trimmed).map(Value::Boolean),
        SmallInt | Integer | BigInt => {
            let range = ty.stored_range().unwrap_or(0..=0);
            integer(trimmed)
                .filter(|number| range.contains(number))
                .map(Value::Int)
        }
        Decimal { .. } | Numeric => numeric(trimmed).and_then(|number| Value::decimal(&number, ty)),
        Real | Double if trimmed.contains("0x") || trimmed.contains("0X") => {
            return Err(Error::unsupported("a float in hexadecimal"));
        }
        Real => float(trimmed).map(Value::Real),
        Double => float(trimmed).map(Value::Double),
        Money => money(trimmed).map(Value::Money),
        Date | Timestamp(_) | TimestampTz(_) => moment(trimmed, ty)?,
        Time(digits) => {
            let time = Written::read(trimmed)?.and_then(|written| written.time);
            time.map(|time| Value::Time(temporal::round_time(time, digits)))
        }
        Interval => interval(trimmed)?.map(Value::Interval),
        Uuid => uuid(text).map(|uuid| uuid.as_str().into()),
        Bytes => bytes(text).map(|bytes| Value::bytes(&bytes)),
        Enum(definition) => {
            let position = definition.labels.iter().position(|label| label == text);
            position.map(|position| Value::Enum(definition, position as u32))
        }
    })
}

/// Only spaces may be cut off.
fn within(text: &str, length: u32) -> Option<&str> {
    match text.char_indices().nth(length as usize) {
        None => Some(text),
        Some((end, _)) if text[end..].bytes().all(|byte| byte == b' ') => Some(&text[..end]),
        Some(_) => None,
    }
}

/// Any start of a word will do, if it can be no other.
fn boolean(text: &str) -> Option<bool> {
    let starts = |word: &str| {
        word.get(..text.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(text))
    };
    let is_true = ["true", "yes", "on", "1"].into_iter().any(starts);
    let is_false = ["false", "no", "off", "0"].into_iter().any(starts);
    if is_true == is_false {
        None
    } else {
        Some(is_true)
    }
}

fn integer(text: &str) -> Option<i64> {
    if let Ok(plain) = text.parse() {
        return Some(plain);
    }
    let text = without_underscores(text)?;
    text.parse()
        .ok()
        .or_else(|| prefixed(&text)?.try_into().ok())
}

fn numeric(text: &str) -> Option<Numeric> {
    let text = without_underscores(text)?;
    Numeric::parse(&text).or_else(|| Some(Numeric::new(prefixed(&text)?, 0)))
}

/// `0x1F`, `0o17` or `0b11`, with a sign or without.
fn prefixed(text: &str) -> Option<IBig> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (prefix, digits) = unsigned.split_at_checked(2)?;
    let radix = match prefix {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    if !digits.starts_with(|c: char| c.is_digit(radix)) {
        return None;
    }
    let size = IBig::from_str_radix(digits, radix).ok()?;
    Some(if text.starts_with('-') { -size } else { size })
}

/// An underscore may stand between two digits.
fn without_underscores(text: &str) -> Option<Cow<'_, str>> {
    if !text.contains('_') {
        return Some(text.into());
    }
    let radix = if text.contains(['x', 'X']) { 16 } else { 10 };
    let is_digit = |c: char| c.is_digit(radix);
    let ends_prefix = |c: char| matches!(c.to_ascii_lowercase(), 'x' | 'o' | 'b');
    let is_between_digits = |(at, _): (usize, &str)| {
        text[..at].ends_with(|c| is_digit(c) || ends_prefix(c))
            && text[at + 1..].starts_with(is_digit)
    };
    if text.match_indices('_').all(is_between_digits) {
        Some(text.replace('_', "").into())
    } else {
        None
    }
}

/// A number that is too large or too small for the type is none of its values.
fn float<F: FromStr + Copy + Into<f64>>(text: &str) -> Option<F> {
    let number: F = text.parse().ok()?;
    let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
    let is_lost = number.into().is_infinite() || number.into() == 0.0;
    if is_lost && mantissa.contains(|c: char| ('1'..='9').contains(&c)) {
        None
    } else {
        Some(number)
    }
}

/// `$1,234.50`, with a sign before or after it, or in parentheses if it is negative.
fn money(text: &str) -> Option<i64> {
    let amount = text
        .trim_start_matches(['$', ' ', '+', '-', '('])
        .trim_end_matches(['$', ' ', '+', '-', ')']);
    if amount.contains(|c| !matches!(c, '0'..='9' | ',' | '.')) {
        return None;
    }
    let sign = if text.contains(['-', '(']) { "-" } else { "" };
    let number = Numeric::parse(&format!("{sign}0{}", amount.replace(',', "")))?;
    number.rescaled(2).stored(2)
}

/// Only a type with a zone heeds the one that is written.
fn moment(text: &str, ty: DataType) -> Result<Option<Value>> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    let mut written = Written::default();
    if is("infinity") || is("+infinity") {
        written.date = Some(i32::MAX);
    } else if is("-infinity") {
        written.date = Some(i32::MIN);
    } else if is("epoch") {
        written.date = Some(0);
    } else if let Some(read) = Written::read(text)? {
        written = read;
    }
    let Some(date) = written.date else {
        return Ok(None);
    };
    let (digits, offset) = match ty {
        DataType::Timestamp(digits) => (digits, 0),
        DataType::TimestampTz(digits) => (digits, written.offset.unwrap_or(0)),
        _ => return Ok(Some(Value::Date(date))),
    };
    let time = Interval::of_micros(written.time.unwrap_or(0) - offset);
    let timestamp = temporal::round_timestamp(time.after(temporal::midnight(date))?, digits);
    Ok(Some(Value::from_stored(timestamp, ty)))
}

fn interval(text: &str) -> Result<Option<Interval>> {
    let unsigned = text.trim_start_matches(['+', '-']);
    if unsigned.eq_ignore_ascii_case("infinity") {
        return Err(Error::unsupported("an infinite interval"));
    }
    Ok(Interval::parse(text))
}

/// 32 hexadecimal digits, perhaps in braces, with a hyphen after any group of four.
fn uuid(text: &str) -> Option<String> {
    let inside = text
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'))
        .unwrap_or(text);
    let is_group = |group: &str| !group.is_empty() && group.len().is_multiple_of(4);
    let digits = inside.replace('-', "");
    let is_hexadecimal =
        digits.len() == 32 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if !is_hexadecimal || !inside.split('-').all(is_group) {
        return None;
    }
    Some(uuid_text(u128::from_str_radix(&digits, 16).ok()?))
}

pub fn uuid_text(bits: u128) -> String {
    let mut text = format!("{bits:032x}");
    for at in [20, 16, 12, 8] {
        text.insert(at, '-');
    }
    text
}

/// `\x` and pairs of hexadecimal digits; or text, in which `\\` is a backslash and `\101` an octal byte.
fn bytes(text: &str) -> Option<Vec<u8>> {
    let number = |digits: &[u8], radix: u32| {
        let add = |sum: u32, digit: &u8| Some(sum * radix + char::from(*digit).to_digit(radix)?);
        u8::try_from(digits.iter().try_fold(0, add)?).ok()
    };
    if let Some(digits) = text.strip_prefix("\\x") {
        let pairs = digits
            .split_ascii_whitespace()
            .flat_map(|run| run.as_bytes().chunks(2));
        return pairs.map(|pair| number(pair.get(..2)?, 16)).collect();
    }
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    while !rest.is_empty() {
        let (byte, length) = match rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', digits @ ..] => (number(digits.get(..3)?, 8)?, 4),
            _ => (rest[0], 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Some(bytes)
}

impl Value {
    /// A value of type `Bytes`.
    pub fn bytes(bytes: &[u8]) -> Value {
        let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
        let digits = digits.filter_map(|digit| char::from_digit(digit.into(), 16));
        Value::Text("\\x".chars().chain(digits).collect::<String>().into())
    }
}
