//! `to_char` for numbers, with PostgreSQL's patterns for digits, the point, commas and the sign.

use super::date_format::unsupported_pattern;
use plan::{Error, Numeric, Result, Value};

#[derive(Clone, Copy, PartialEq)]
enum Item {
    /// `9`, which is blank before the first digit, or `0`, which is not.
    Digit {
        is_zero: bool,
    },
    Point,
    Comma,
    Text(char),
}

#[derive(Default)]
struct Format {
    items: Vec<Item>,
    /// `FM`: no padding, and no trailing zeros where the pattern has `9`.
    is_compact: bool,
    /// `S`: a plus is written too.
    shows_plus: bool,
}

impl Format {
    fn read(pattern: &str) -> Result<Format> {
        let mut format = Format::default();
        let mut rest = pattern;
        while let Some(next) = rest.chars().next() {
            let mut after = &rest[next.len_utf8()..];
            let has_point = format.items.contains(&Item::Point);
            let has_number = has_point || format.digits().next().is_some();
            match next.to_ascii_uppercase() {
                '9' | '0' => format.items.push(Item::Digit {
                    is_zero: next == '0',
                }),
                '.' | 'D' if !has_point => format.items.push(Item::Point),
                ',' | 'G' if !has_point => format.items.push(Item::Comma),
                'F' if rest.starts_with("FM") || rest.starts_with("fm") => {
                    format.is_compact = true;
                    after = &rest[2..];
                }
                'S' if !has_number && !format.shows_plus && after.starts_with(['9', '0']) => {
                    format.shows_plus = true;
                }
                'A'..='Z' | '.' | ',' | '"' | '\\' => return Err(unsupported_pattern(rest)),
                _ => format.items.push(Item::Text(next)),
            }
            rest = after;
        }
        if format.digits().next().is_none() || format.last_of_number() == Some(Item::Point) {
            return Err(unsupported_pattern(pattern));
        }
        Ok(format)
    }

    /// For each digit of the pattern, whether it is a `0`.
    fn digits(&self) -> impl Iterator<Item = bool> {
        self.items.iter().filter_map(|item| match item {
            Item::Digit { is_zero } => Some(*is_zero),
            _ => None,
        })
    }

    fn last_of_number(&self) -> Option<Item> {
        let mut items = self.items.iter().copied();
        items.rfind(|item| matches!(item, Item::Digit { .. } | Item::Point))
    }

    fn places(&self) -> usize {
        let fraction = self.items.iter().skip_while(|item| **item != Item::Point);
        fraction
            .filter(|item| matches!(item, Item::Digit { .. }))
            .count()
    }

    /// What each digit of the pattern shows: `None` for a leading blank, or a trailing zero that is left out.
    fn fill(&self, unsigned: &str) -> Vec<Option<char>> {
        let (count, places) = (self.digits().count(), self.places());
        let (mut whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if whole == "0" && (1..count).contains(&places) {
            whole = "";
        }
        if whole.len() + places > count {
            return vec![Some('#'); count];
        }
        let zeros: Vec<bool> = self.digits().collect();
        let first_zero = zeros.iter().position(|&is_zero| is_zero);
        let last_zero = zeros.iter().rposition(|&is_zero| is_zero);
        let point = count - places;
        let mut start = (point - whole.len()).min(first_zero.unwrap_or(count));
        let mut end = count;
        if self.is_compact {
            end = (point + fraction.trim_end_matches('0').len())
                .max(last_zero.map_or(0, |last| last + 1));
            // Something of a zero must show.
            if start == end {
                start = start.saturating_sub(1);
            }
        }
        let digits = format!("{:0>count$}", [whole, fraction].concat());
        let mut shown: Vec<_> = digits.chars().map(Some).collect();
        shown[..start].fill(None);
        shown[end..].fill(None);
        shown
    }
}

pub(super) fn to_char(number: &Value, pattern: &str) -> Result<Value> {
    if pattern.is_empty() {
        return Ok("".into());
    }
    let format = Format::read(pattern)?;
    let rounded = rounded(number, format.places())?;
    let blank = if format.is_compact { "" } else { " " };
    let plus = if format.shows_plus { "+" } else { blank };
    let mut sign = if rounded.starts_with('-') { "-" } else { plus };
    let mut digits = format.fill(rounded.trim_start_matches('-')).into_iter();
    let (mut written, mut has_begun) = (String::new(), false);
    for item in &format.items {
        let shown = match *item {
            Item::Text(character) => {
                written.push(character);
                continue;
            }
            Item::Digit { .. } => digits.next().flatten(),
            Item::Comma if has_begun => Some(','),
            Item::Comma => None,
            Item::Point => Some('.'),
        };
        match shown {
            // The sign stands just before the number.
            Some(character) => {
                written += std::mem::take(&mut sign);
                written.push(character);
                has_begun = true;
            }
            None => written += blank,
        }
    }
    Ok(written.as_str().into())
}

/// The number with exactly so many digits after its point.
fn rounded(number: &Value, places: usize) -> Result<String> {
    if let Some(exact) = number.as_numeric().filter(Numeric::is_finite) {
        let scale = places.try_into().unwrap_or(u16::MAX);
        return Ok(exact.rescaled(scale).to_string());
    }
    let sure_digits = match number {
        Value::Real(_) => f32::DIGITS as usize,
        _ => f64::DIGITS as usize,
    };
    let float = number.as_f64().unwrap_or_default();
    if !float.is_finite()
        || (places > 0 && format!("{:.0}", float.abs()).len() + places > sure_digits)
    {
        return Err(Error::unsupported(format_args!(
            "to_char of {number} with {places} places"
        )));
    }
    Ok(format!("{float:.places$}"))
}
