//! Numbers as people read them. The page has its own copy of these rules, in `web/ui/format.ts`.

use std::ops::Range;

/// How many significant digits a number is read with.
pub const DIGITS: usize = 3;

/// Numbers that agree in so many digits differ only by the order in which they were added up.
const MOST_DIGITS: usize = 13;

/// Outside this range nobody could count the zeros.
const WRITTEN_OUT: Range<f64> = 1e-12..1e15;

/// `0.0204`, `2.5`, `251`, `48,776`: three significant digits, but every digit of the whole part.
pub fn number(value: f64) -> String {
    with_digits(value, DIGITS)
}

pub fn with_digits(value: f64, digits: usize) -> String {
    if value == 0.0 {
        return "0".into();
    }
    if !value.is_finite() {
        return value.to_string();
    }
    let (sign, size) = (if value < 0.0 { "−" } else { "" }, value.abs());
    let scientific = format!("{size:.*e}", digits - 1);
    let (mantissa, power) = scientific.split_once('e').unwrap_or_default();
    if !WRITTEN_OUT.contains(&size) {
        return format!("{sign}{}×10{}", trimmed(mantissa), superscript(power));
    }
    let decimals = digits as i32 - 1 - power.parse().unwrap_or(0);
    let plain = format!("{size:.*}", decimals.max(0) as usize);
    let plain = trimmed(&plain);
    let (whole, fraction) = plain.split_at(plain.find('.').unwrap_or(plain.len()));
    format!("{sign}{}{fraction}", with_commas(whole))
}

/// Without the zeros that end a fraction.
fn trimmed(decimal: &str) -> &str {
    if decimal.contains('.') {
        decimal.trim_end_matches('0').trim_end_matches('.')
    } else {
        decimal
    }
}

fn superscript(power: &str) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    power.chars().map(raise).collect()
}

/// Puts a comma between each three digits.
pub(crate) fn with_commas(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// The fewest significant digits with which those of `values` that differ also read differently.
pub fn digits_apart(values: &[f64]) -> usize {
    let readings = |digits| {
        let mut texts: Vec<_> = values.iter().map(|&it| with_digits(it, digits)).collect();
        texts.sort();
        texts.dedup();
        texts.len()
    };
    let different = readings(MOST_DIGITS);
    let suffices = |&digits: &usize| readings(digits) >= different;
    (DIGITS..MOST_DIGITS).find(suffices).unwrap_or(MOST_DIGITS)
}

/// Numbers that a sentence compares: `250.6` and `250.9`, where each alone would be `251`.
pub fn apart<const N: usize>(values: [f64; N]) -> [String; N] {
    let digits = digits_apart(&values);
    values.map(|value| with_digits(value, digits))
}

/// An estimate can be a fraction of a row, and its digits would tell a reader nothing.
pub fn is_under_one(rows: f64) -> bool {
    rows > 0.0 && rows < 1.0 && number(rows) != "1"
}

/// `1 table`, `3 tables`.
pub fn count(amount: impl TryInto<u64>, singular: &str, plural: &str) -> String {
    let amount = amount.try_into().unwrap_or(u64::MAX);
    let noun = if amount == 1 { singular } else { plural };
    format!("{} {noun}", number(amount as f64))
}

/// For the terminal's tables and exported files, which scripts read and which have no tooltip: a digit
/// more from 1 up, and exponents as programs write them.
pub fn printed(value: f64) -> String {
    match value.abs() {
        0.0 => "0".into(),
        1e-6..1.0 => number(value),
        1.0..1e15 => with_digits(value, DIGITS + 1),
        _ => format!("{value:.2e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        let cases = [
            (0.0, "0", "0"),
            (0.5002, "0.5", "0.5"),
            (0.020_44, "0.0204", "0.0204"),
            (2.49e-7, "0.000000249", "2.49e-7"),
            (10.02, "10", "10.02"),
            (99.96, "100", "99.96"),
            (250.6002, "251", "250.6"),
            (999.99, "1,000", "1,000"),
            (200_040.4, "200,040", "200,040"),
            (-1234.0, "−1,234", "−1,234"),
            (2.5e20, "2.5×10²⁰", "2.50e20"),
            (1e-13, "1×10⁻¹³", "1.00e-13"),
        ];
        for (value, read, exported) in cases {
            assert_eq!([number(value), printed(value)], [read, exported]);
        }
    }

    #[test]
    fn numbers_that_differ_read_differently() {
        assert_eq!(apart([250.6, 250.9]), ["250.6", "250.9"]);
        assert_eq!(apart([48_776.01, 48_776.0]), ["48,776.01", "48,776"]);
        assert_eq!(apart([250.6, 300.2]), ["251", "300"]);
        assert_eq!(apart([0.1 + 0.2, 0.3]), ["0.3", "0.3"]);
    }
}
