//! Functions of text. Positions and lengths count characters, from 1.

use std::borrow::Cow;
use std::sync::Arc;

use md5::Digest;

use super::{int_at, refuse_long_text, text_at};
use plan::vector::{Data, Strings, Vector};
use plan::{Error, Result, ScalarFunction, Value};

pub(super) fn call(function: ScalarFunction, row: &[Value]) -> Result<Value> {
    use ScalarFunction::*;
    let argument = |index| text_at(row, index).unwrap_or_default();
    let (text, other, count) = (argument(0), argument(1), int_at(row, 1).unwrap_or(0));
    let length = || text.chars().count() as i64;
    let trimmed = |character| text_at(row, 1).unwrap_or(" ").contains(character);
    let result: &str = match function {
        Length => return Ok(Value::Int(length())),
        OctetLength => return Ok(Value::Int(text.len() as i64)),
        Ascii => return Ok(Value::Int(text.chars().next().map_or(0, u32::from).into())),
        Position => {
            let before = text.find(other).map(|at| text[..at].chars().count());
            return Ok(Value::Int(before.map_or(0, |count| count as i64 + 1)));
        }
        ConcatWs if row[0].is_null() => return Ok(Value::Null),
        ConcatWs => &joined(&row[1..], text),
        Lower if text.is_ascii() => &text.to_ascii_lowercase(),
        Upper if text.is_ascii() => &text.to_ascii_uppercase(),
        Lower => &text.chars().map(lower).collect::<String>(),
        Upper => &text.chars().map(upper).collect::<String>(),
        Initcap => &text
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .map(capitalized)
            .collect::<String>(),
        Substring if int_at(row, 2).is_some_and(|length| length < 0) => {
            return Err(Error::execution("a substring's length cannot be negative"));
        }
        Substring => substring(text, count, int_at(row, 2)),
        Left if count < 0 => split_at(text, length() + count).0,
        Left => split_at(text, count).0,
        Right if count < 0 => split_at(text, count.saturating_neg()).1,
        Right => split_at(text, length() - count).1,
        Trim => text.trim_matches(trimmed),
        LTrim => text.trim_start_matches(trimmed),
        RTrim => text.trim_end_matches(trimmed),
        LPad | RPad => {
            let missing = size(count.saturating_sub(length()));
            refuse_long_text(missing)?;
            let filler = text_at(row, 2).unwrap_or(" ");
            let padding: String = filler.chars().cycle().take(missing).collect();
            let kept = split_at(text, count).0;
            match function {
                LPad => &(padding + kept),
                _ => &(kept.to_owned() + &padding),
            }
        }
        Replace if other.is_empty() => text,
        Replace => {
            let occurrences = text.matches(other).count();
            refuse_long_text(occurrences.saturating_mul(argument(2).len()))?;
            &text.replace(other, argument(2))
        }
        Translate => {
            let translated = |c| match other.chars().position(|from| from == c) {
                Some(at) => argument(2).chars().nth(at),
                None => Some(c),
            };
            &text.chars().filter_map(translated).collect::<String>()
        }
        Reverse => &text.chars().rev().collect::<String>(),
        Md5 => &format!(
            "{:032x}",
            u128::from_be_bytes(md5::Md5::digest(text).into())
        ),
        Repeat => {
            refuse_long_text(text.len().saturating_mul(size(count)))?;
            &text.repeat(if text.is_empty() { 0 } else { size(count) })
        }
        SplitPart => split_part(text, other, int_at(row, 2).unwrap_or(0))?,
        Chr => &character(int_at(row, 0).unwrap_or(0))?.to_string(),
        _ => &joined(row, ""),
    };
    Ok(result.into())
}

fn character(code: i64) -> Result<char> {
    match u32::try_from(code).ok().and_then(char::from_u32) {
        Some('\0') | None => Err(Error::execution(format!("{code} is no character's code"))),
        Some(character) => Ok(character),
    }
}

fn size(count: i64) -> usize {
    usize::try_from(count.max(0)).unwrap_or(usize::MAX)
}

/// Splits after so many characters.
fn split_at(text: &str, characters: i64) -> (&str, &str) {
    let next = text.char_indices().nth(size(characters));
    text.split_at(next.map_or(text.len(), |(at, _)| at))
}

fn substring(text: &str, start: i64, length: Option<i64>) -> &str {
    let skipped = start.saturating_sub(1);
    let rest = split_at(text, skipped).1;
    length.map_or(rest, |length| {
        split_at(rest, length.saturating_add(skipped.min(0))).0
    })
}

/// Declines unless the start and the length are constants.
pub(super) fn substring_on_arrays(args: &[Vector]) -> Option<Data> {
    let Data::Text(codes, strings) = &args[0].data else {
        return None;
    };
    let constant = |arg: &Vector| int_at(&[super::constant(arg)?], 0);
    let start = constant(&args[1])?;
    let length = match args.get(2) {
        Some(length) => Some(constant(length).filter(|&length| length >= 0)?),
        None => None,
    };
    let mut results = Strings::default();
    let mut cut = |&code: &u32| {
        let code = results.push(substring(strings.get(code), start, length));
        refuse_long_text(results.bytes()).ok()?;
        Some(code)
    };
    let codes = codes.iter().map(&mut cut).collect::<Option<_>>()?;
    Some(Data::Text(codes, Arc::new(results)))
}

fn capitalized(word: &str) -> String {
    let (first, rest) = split_at(word, 1);
    let capital = first.chars().map(upper);
    capital.chain(rest.chars().map(lower)).collect()
}

/// Case changes a character at a time, as in PostgreSQL: ß has no capital, and no sigma is final.
pub(super) fn upper(character: char) -> char {
    let mut capitals = character.to_uppercase();
    if capitals.len() == 1 {
        capitals.next().unwrap_or(character)
    } else {
        character
    }
}

pub(super) fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

/// Each value that is not NULL is written as a result would show it in PostgreSQL.
fn joined(values: &[Value], gap: &str) -> String {
    let mut pieces: Vec<Cow<str>> = Vec::new();
    for value in values {
        match value {
            Value::Null => {}
            Value::Boolean(truth) => pieces.push(if *truth { "t" } else { "f" }.into()),
            Value::Text(text) | Value::Char(text) => pieces.push(Cow::Borrowed(text)),
            other => pieces.push(other.to_string().into()),
        }
    }
    pieces.join(gap)
}

fn split_part<'a>(text: &'a str, separator: &str, field: i64) -> Result<&'a str> {
    if field == 0 {
        return Err(Error::execution(
            "split_part counts fields from 1, or back from -1",
        ));
    }
    let mut fields: Vec<&str> = match separator {
        "" => vec![text],
        _ => text.split(separator).collect(),
    };
    if field < 0 {
        fields.reverse();
    }
    let index = size(field.saturating_abs() - 1);
    Ok(fields.get(index).copied().unwrap_or_default())
}
