//! Numbers and dates as spreadsheets write them.

use plan::Value;
use plan::temporal::{self, DAY};

/// Where a file's cells can be read in two ways, which one it means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Boolean,
    /// With this character before the decimals, and the other between thousands.
    Number(u8),
    Date {
        day_first: bool,
    },
    Text,
}

/// Whether a cell of a column that is not text stands for NULL.
pub fn is_missing(cell: &str) -> bool {
    matches!(cell, "" | "NULL" | "null" | "\\N" | "NA" | "N/A" | "n/a" | "#N/A" | "NaN" | "nan" | "-")
}

pub fn boolean(cell: &str) -> Option<bool> {
    [false, true].into_iter().find(|&value| cell.eq_ignore_ascii_case(if value { "true" } else { "false" }))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// Digits, and how many of them follow the point.
    Exact(i64, u8),
    Approximate(f64),
}

/// `None` also for digits that are a code rather than a quantity: 007, or a serial number of 20 digits.
#[inline]
pub fn number(cell: &str, point: u8) -> Option<Number> {
    plain_number(cell.as_bytes(), point).or_else(|| dressed_number(cell, point))
}

#[inline]
fn plain_number(cell: &[u8], point: u8) -> Option<Number> {
    let (sign, unsigned) = cell.strip_prefix(b"-").map_or((1, cell), |rest| (-1, rest));
    if unsigned.len() > 18 || matches!(unsigned, [] | [b'0', b'0'..=b'9', ..]) || unsigned == [point] {
        return None;
    }
    let (mut digits, mut scale) = (0i64, None);
    for (index, &byte) in unsigned.iter().enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            _ if byte == point && scale.is_none() => scale = Some((unsigned.len() - index - 1) as u8),
            _ => return None,
        }
    }
    Some(Number::Exact(sign * digits, scale.unwrap_or(0)))
}

/// With a currency sign, separators between thousands, brackets for a minus, or an exponent.
#[cold]
fn dressed_number(cell: &str, point: u8) -> Option<Number> {
    fn bare(text: &str) -> &str {
        text.trim_matches(['$', '€', '£', '¥', ' ', '\u{a0}'])
    }
    let cell = bare(cell);
    let negated = cell
        .strip_prefix(['-', '−'])
        .or_else(|| cell.strip_suffix('-'))
        .or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    let unsigned = bare(negated.unwrap_or(cell));
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_once(char::from(point)).unwrap_or((mantissa, ""));
    let groups: Vec<&str> =
        whole.split([if point == b'.' { ',' } else { '.' }, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let whole = groups.concat();
    let is_code = whole.len() > 1 && whole.starts_with('0');
    if is_code
        || (groups.len() > 1 && !is_grouped)
        || !whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let sign = if negated.is_some() { "-" } else { "" };
    if exponent.is_empty() && fraction.is_empty() {
        return format!("{sign}{whole}").parse().ok().map(|n| Number::Exact(n, 0));
    }
    let text = format!("{sign}{whole}.{fraction}{exponent}");
    plain_number(text.as_bytes(), b'.')
        .or_else(|| text.parse().ok().filter(|n: &f64| n.is_finite()).map(Number::Approximate))
}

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

/// Microseconds since 1970, and whether a time of day was written.
#[inline]
pub fn moment(cell: &str, day_first: bool) -> Option<(i64, bool)> {
    if let &[a, b, c, d, b'-', e, f, b'-', g, h] = cell.as_bytes() {
        let number = |digits: &[u8]| {
            digits.iter().try_fold(0, |n, digit| Some(n * 10 + char::from(*digit).to_digit(10)?))
        };
        if let (Some(year), Some(month), Some(day)) =
            (number(&[a, b, c, d]), number(&[e, f]), number(&[g, h]))
        {
            return Some((i64::from(temporal::make_date(year as i32, month, day)?) * DAY, false));
        }
    }
    let Some(colon) = cell.find(':') else { return Some((i64::from(date(cell, day_first)?) * DAY, false)) };
    let (day, clock) = cell.split_at(cell[..colon].rfind([' ', 'T'])?);
    Some((i64::from(date(day.trim_end_matches(','), day_first)?) * DAY + time_of_day(&clock[1..])?, true))
}

fn date(cell: &str, day_first: bool) -> Option<i32> {
    let mut parts = cell.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let ([Some(a), Some(b), Some(c)], None) = (std::array::from_fn(|_| parts.next()), parts.next()) else {
        return None;
    };
    let named = |part: &str| {
        let begins =
            |month: &&str| month.get(..part.len()).is_some_and(|start| start.eq_ignore_ascii_case(part));
        MONTHS.iter().position(begins).filter(|_| part.len() >= 3).map(|index| index as u32 + 1)
    };
    let (year, month, day) = match () {
        _ if a.len() == 4 && named(a).is_none() => (a, b, c),
        _ if named(a).is_some() => (c, a, b),
        // Dots always put the day first. With a short year, they are more likely a version number.
        _ if cell.contains('.') && c.len() == 2 && (a.len(), b.len()) != (2, 2) => return None,
        _ if named(b).is_some() || cell.contains('.') || day_first => (c, b, a),
        _ => (c, a, b),
    };
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        // As spreadsheets read a year of two digits.
        (2, year) => year + if year < 30 { 2000 } else { 1900 },
        _ => return None,
    };
    temporal::make_date(year, named(month).or_else(|| month.parse().ok())?, day.parse().ok()?)
}

fn time_of_day(clock: &str) -> Option<i64> {
    let clock = clock.to_ascii_uppercase();
    let half = [("AM", 0), ("PM", DAY / 2)]
        .into_iter()
        .find_map(|(mark, start)| Some((clock.strip_suffix(mark)?, start)));
    let text = format!("1970-01-01 {}", half.map_or(clock.as_str(), |(clock, _)| clock.trim_end()));
    let time = Value::parse(&text, plan::DataType::TIMESTAMP_TZ)?.as_timestamp()?;
    Some(half.map_or(time, |(_, start)| start + time % (DAY / 2)))
}
