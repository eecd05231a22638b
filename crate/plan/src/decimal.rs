//! Exact decimals: an integer, and a scale that says where its point is.

use std::cmp::Ordering;
use std::fmt;

use crate::types::MAX_PRECISION;

const POWERS: [i128; MAX_PRECISION as usize + 1] = {
    let mut powers = [1; MAX_PRECISION as usize + 1];
    let mut i = 1;
    while i < powers.len() {
        powers[i] = powers[i - 1] * 10;
        i += 1;
    }
    powers
};

pub fn power_of_ten(exponent: u8) -> i128 {
    POWERS[exponent.min(MAX_PRECISION) as usize]
}

/// Division that rounds halves away from zero. The divisor is positive.
pub fn divide_rounding(dividend: i128, divisor: i128) -> i128 {
    let remainder = (dividend % divisor).abs();
    dividend / divisor + if remainder >= divisor - remainder { dividend.signum() } else { 0 }
}

/// Moves the point, rounding if digits are lost. `None` on overflow.
pub fn rescale(digits: i128, from: u8, to: u8) -> Option<i128> {
    match to.cmp(&from) {
        Ordering::Equal => Some(digits),
        Ordering::Greater => digits.checked_mul(power_of_ten(to - from)),
        Ordering::Less => Some(divide_rounding(digits, power_of_ten(from - to))),
    }
}

pub fn compare((a, a_scale): (i128, u8), (b, b_scale): (i128, u8)) -> Ordering {
    let scale = a_scale.max(b_scale);
    match (rescale(a, a_scale, scale), rescale(b, b_scale, scale)) {
        (Some(a), Some(b)) => a.cmp(&b),
        (None, _) => a.cmp(&0),
        (_, None) => 0.cmp(&b),
    }
}

/// Equal decimals give the same double, whatever their scales.
pub fn to_f64(mut digits: i128, mut scale: u8) -> f64 {
    while (digits.unsigned_abs() >= 1 << 53 || scale > 22) && scale > 0 && digits % 10 == 0 {
        (digits, scale) = (digits / 10, scale - 1);
    }
    digits as f64 / power_of_ten(scale) as f64
}

/// Reads `-12.345` or `1.5e3`, rounded to `scale` places.
pub fn parse(text: &str, scale: u8) -> Option<i128> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
        None => (text, 0),
    };
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = whole.bytes().chain(fraction.bytes());
    if whole.len() + fraction.len() == 0 || !digits.clone().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let kept = whole.len() as i64 + i64::from(exponent) + i64::from(scale);
    let mut digits = digits.map(|digit| i128::from(digit - b'0'));
    let mut value: i128 = 0;
    for _ in 0..kept {
        value = value.checked_mul(10)?.checked_add(digits.next().unwrap_or(0))?;
    }
    let value = value.checked_add((kept >= 0 && digits.next() >= Some(5)).into())?;
    Some(if mantissa.starts_with('-') { -value } else { value })
}

pub fn write(f: &mut impl fmt::Write, digits: i128, scale: u8) -> fmt::Result {
    if scale == 0 {
        return write!(f, "{digits}");
    }
    let (magnitude, unit) = (digits.unsigned_abs(), power_of_ten(scale).unsigned_abs());
    let sign = if digits < 0 { "-" } else { "" };
    write!(f, "{sign}{}.{:0width$}", magnitude / unit, magnitude % unit, width = scale as usize)
}
