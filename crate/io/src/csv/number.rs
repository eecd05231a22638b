//! Numbers as spreadsheets write them.

use super::cell::Evidence;

const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];

/// A double keeps any number of this many digits.
const DOUBLE_DIGITS: usize = f64::DIGITS as usize;

/// A number of up to 18 digits, with nothing but a minus and a point.
#[derive(Clone, Copy)]
pub struct Plain {
    pub digits: i64,
    /// How many of them follow the point.
    pub scale: u16,
}

impl Plain {
    /// `None` also for digits that are a code rather than a quantity, such as 007.
    #[inline]
    pub fn read(cell: &str, point: u8) -> Option<Plain> {
        let cell = cell.as_bytes();
        let (sign, unsigned) = cell.strip_prefix(b"-").map_or((1, cell), |rest| (-1, rest));
        if unsigned.len() > 18
            || matches!(unsigned, [] | [b'0', b'0'..=b'9', ..])
            || unsigned == [point]
        {
            return None;
        }
        let (mut digits, mut scale) = (0i64, None);
        for (index, &byte) in unsigned.iter().enumerate() {
            match byte {
                b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
                _ if byte == point && scale.is_none() => {
                    scale = Some((unsigned.len() - index - 1) as u16)
                }
                _ => return None,
            }
        }
        Some(Plain {
            digits: sign * digits,
            scale: scale.unwrap_or(0),
        })
    }

    pub fn is_short(self) -> bool {
        self.digits.unsigned_abs() < 10u64.pow(f64::DIGITS)
    }
}

/// Any number, and how it was dressed.
pub struct Number {
    /// As SQL spells it.
    pub text: String,
    pub whole_digits: usize,
    pub scale: usize,
    pub has_exponent: bool,
    pub currency: Option<char>,
    pub evidence: Evidence,
}

impl Number {
    /// NaN or an infinity, or else the zero that accountants write as a dash.
    fn without_digits(text: &str, currency: Option<char>) -> Number {
        let evidence = Evidence::None;
        Number {
            text: text.into(),
            whole_digits: 0,
            scale: 0,
            has_exponent: false,
            currency,
            evidence,
        }
    }

    pub fn is_finite(&self) -> bool {
        self.text.ends_with(|last: char| last.is_ascii_digit())
    }

    /// Whether it is a whole number of more digits than spreadsheets keep.
    pub fn is_long_id(&self) -> bool {
        self.whole_digits > DOUBLE_DIGITS && self.scale == 0 && !self.has_exponent
    }

    /// Whether the nearest double prints as the same number.
    pub fn fits_double(&self) -> bool {
        fn significant(text: &str) -> impl Iterator<Item = u8> {
            let mantissa = text.bytes().take_while(|&byte| byte != b'e');
            mantissa
                .filter(u8::is_ascii_digit)
                .skip_while(|&digit| digit == b'0')
        }
        if !self.has_exponent && self.whole_digits + self.scale <= DOUBLE_DIGITS {
            return true;
        }
        let Ok(double) = self.text.parse::<f64>() else {
            return false;
        };
        match significant(&self.text).count() {
            0 => true,
            1..=DOUBLE_DIGITS if double.is_normal() => true,
            _ => significant(&self.text).eq(significant(&format!("{double:e}"))),
        }
    }
}

/// With any currency sign, separators between thousands, brackets for a minus, or exponent.
pub fn read(cell: &str, point: u8) -> Option<Number> {
    fn trimmed(text: &str) -> &str {
        text.trim_matches(|c| CURRENCIES.contains(&c) || matches!(c, ' ' | '\u{a0}'))
    }
    if matches!(cell, "NaN" | "Infinity" | "-Infinity") {
        return Some(Number::without_digits(cell, None));
    }
    if let Some(sign @ ("" | "-")) = cell.strip_suffix("inf") {
        let mut infinity = Number::without_digits(&format!("{sign}Infinity"), None);
        infinity.evidence = Evidence::MayBeCode;
        return Some(infinity);
    }
    let mut currencies = cell.chars().filter(|c| CURRENCIES.contains(c));
    let (currency, None) = (currencies.next(), currencies.next()) else {
        return None;
    };
    let cell = trimmed(cell);
    if currency.is_some() && cell == "-" {
        return Some(Number::without_digits("0", currency));
    }
    let after_minus = cell.strip_prefix(['-', '−']);
    let as_in_accounts = cell
        .strip_suffix('-')
        .or_else(|| cell.strip_prefix('(')?.strip_suffix(')'));
    let negated = after_minus.or(as_in_accounts);
    let unsigned = trimmed(negated.unwrap_or(cell));

    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let power = exponent.get(1..).unwrap_or_default();
    let (grouped, fraction) = mantissa
        .split_once(char::from(point))
        .unwrap_or((mantissa, ""));
    let grouping = grouping(grouped, point)?;
    let is_power = exponent.is_empty() || power.parse::<i16>().is_ok_and(|power| power.abs() < 400);
    if !is_power || !is_digits(fraction) || (grouped.is_empty() && fraction.is_empty()) {
        return None;
    }

    let mut text = String::with_capacity(cell.len() + 1);
    if negated.is_some() {
        text.push('-');
    }
    text.extend(grouped.chars().filter(char::is_ascii_digit));
    let whole_digits = text.trim_start_matches(['-', '0']).len();
    for (mark, digits) in [('.', fraction), ('e', power)] {
        if !digits.is_empty() {
            text.push(mark);
            text.push_str(digits);
        }
    }
    let is_quantity = currency.is_some() || !fraction.is_empty() || power.starts_with(['+', '-']);
    let evidence = if is_quantity || grouping == Evidence::IsValue {
        Evidence::IsValue
    } else if !exponent.is_empty() || as_in_accounts.is_some() {
        Evidence::MayBeCode
    } else {
        grouping
    };
    let has_exponent = !exponent.is_empty();
    Some(Number {
        text,
        whole_digits,
        scale: fraction.len(),
        has_exponent,
        currency,
        evidence,
    })
}

/// The 10 of `10%`.
pub fn before_percent_sign(cell: &str) -> Option<&str> {
    cell.strip_suffix('%').map(str::trim_end)
}

/// `10%` as SQL would spell it, which is a tenth.
pub fn read_percentage(cell: &str, point: u8) -> Option<String> {
    let number = read(before_percent_sign(cell)?, point)?;
    let is_plain = number.is_finite() && !number.has_exponent && number.currency.is_none();
    is_plain.then(|| format!("{}e-2", number.text))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// What the separators between thousands say, if the digits before the point are well formed. Addresses have
/// dots too, and telephone numbers have spaces.
fn grouping(whole: &str, point: u8) -> Option<Evidence> {
    if whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return Some(Evidence::None);
    };
    let other = if point == b'.' { ',' } else { '.' };
    if ![other, ' ', '\u{a0}', '\u{202f}', '\'', '’'].contains(&separator) {
        return None;
    }
    let (first, rest) = whole.split_once(separator)?;
    let is_group = |group: &str| group.len() == 3 && is_digits(group);
    if !(1..=3).contains(&first.len()) || !rest.split(separator).all(is_group) {
        return None;
    }
    let may_be_code = match separator {
        '.' => rest.len() > 3,
        ' ' => rest.len() > 3 || first.len() == 3,
        _ => false,
    };
    Some(Evidence::of_value(may_be_code))
}
