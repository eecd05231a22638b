//! Exact decimal numbers of any length, which give the digits that PostgreSQL's NUMERIC gives.

mod arithmetic;
mod transcendental;

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use dashu_int::ops::{DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// The most digits before the point, and after it.
const MOST_WHOLE_DIGITS: i64 = 131_072;
const MOST_SCALE: u16 = 16_383;

/// Equal and ordered by size, whatever the scale. NaN is above every number.
#[derive(Clone, Debug)]
pub enum Numeric {
    NegativeInfinity,
    /// `scale` of the digits follow the point.
    Finite {
        digits: IBig,
        scale: u16,
    },
    Infinity,
    NaN,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rounding {
    /// Halves go away from zero.
    Nearest,
    TowardZero,
    Down,
    Up,
}

fn power_of_ten(exponent: usize) -> IBig {
    match 10u64.checked_pow(exponent as u32) {
        Some(small) => small.into(),
        None => IBig::from(10).pow(exponent),
    }
}

/// The divisor is not zero.
fn divide(dividend: &IBig, divisor: &IBig, rounding: Rounding) -> IBig {
    let (quotient, remainder) = dividend.div_rem(divisor);
    let is_negative = (*dividend < IBig::ZERO) != (*divisor < IBig::ZERO);
    let goes_outward = match rounding {
        _ if remainder.is_zero() => false,
        Rounding::Nearest => remainder.unsigned_abs() << 1 >= divisor.unsigned_abs(),
        Rounding::TowardZero => false,
        Rounding::Down => is_negative,
        Rounding::Up => !is_negative,
    };
    match (goes_outward, is_negative) {
        (false, _) => quotient,
        (true, false) => quotient + 1,
        (true, true) => quotient - 1,
    }
}

/// `digits` times ten to the power of `places`, as an integer.
fn shift(digits: &IBig, places: i64, rounding: Rounding) -> IBig {
    match places.cmp(&0) {
        Ordering::Equal => digits.clone(),
        Ordering::Greater => digits * power_of_ten(places as usize),
        Ordering::Less => divide(digits, &power_of_ten(-places as usize), rounding),
    }
}

/// How many decimal digits there are; none in zero.
fn length(digits: &IBig) -> i64 {
    match u128::try_from(digits.unsigned_abs()) {
        Ok(small) => small.checked_ilog10().map_or(0, |log| i64::from(log) + 1),
        Err(_) => digits.ilog(&UBig::from(10u8)) as i64 + 1,
    }
}

/// The nearest double to `digits` with `scale` of them after the point.
pub fn to_f64(digits: i64, scale: u16) -> f64 {
    // Both operands are exact as doubles, so the division rounds only once.
    if digits.unsigned_abs() < 1 << 53 && scale <= 19 {
        return digits as f64 / 10u64.pow(scale.into()) as f64;
    }
    format!("{digits}e-{scale}").parse().unwrap_or(f64::NAN)
}

impl Numeric {
    pub fn new(digits: impl Into<IBig>, scale: u16) -> Numeric {
        Numeric::Finite {
            digits: digits.into(),
            scale,
        }
    }

    /// From digits in two's complement, the most significant byte first.
    pub fn from_be_bytes(digits: &[u8], scale: u16) -> Numeric {
        Numeric::new(IBig::from_be_bytes(digits), scale)
    }

    /// Reads `-12.345`, `1.5e3`, `NaN` or `Infinity`. The scale is that which was written.
    pub fn parse(text: &str) -> Option<Numeric> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let is_negative = text.starts_with('-');
        let signed = |size: Numeric| if is_negative { size.negated() } else { size };
        if unsigned.eq_ignore_ascii_case("infinity") || unsigned.eq_ignore_ascii_case("inf") {
            return Some(signed(Numeric::Infinity));
        }
        if text.eq_ignore_ascii_case("nan") {
            return Some(Numeric::NaN);
        }
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, i64::from(exponent.parse::<i32>().ok()?)),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let written = whole.bytes().chain(fraction.bytes());
        let count = whole.len() + fraction.len();
        let places = fraction.len() as i64 - exponent;
        let is_in_range =
            places <= MOST_SCALE.into() && whole.len() as i64 + exponent <= MOST_WHOLE_DIGITS;
        if count == 0 || !written.clone().all(|digit| digit.is_ascii_digit()) || !is_in_range {
            return None;
        }
        let digits: IBig = if count <= 19 {
            let add = |number: u64, digit: u8| number * 10 + u64::from(digit - b'0');
            written.fold(0, add).into()
        } else {
            [whole, fraction].concat().parse().ok()?
        };
        let digits = shift(&digits, (-places).max(0), Rounding::Nearest);
        Some(signed(Numeric::new(digits, places.max(0) as u16)))
    }

    /// A float's first so many significant digits, without trailing zeros.
    pub fn from_float(number: f64, significant: usize) -> Numeric {
        Numeric::parse(&format!("{number:.0$e}", significant - 1))
            .map_or(Numeric::NaN, |exact| exact.trimmed())
    }

    pub fn is_finite(&self) -> bool {
        matches!(self, Numeric::Finite { .. })
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Numeric::NaN)
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Numeric::Finite { digits, .. } if digits.is_zero())
    }

    pub fn is_negative(&self) -> bool {
        match self {
            Numeric::Finite { digits, .. } => *digits < IBig::ZERO,
            other => matches!(other, Numeric::NegativeInfinity),
        }
    }

    pub fn scale(&self) -> u16 {
        match self {
            Numeric::Finite { scale, .. } => *scale,
            _ => 0,
        }
    }

    /// How many digits there are, on both sides of the point, from the first that is not 0.
    pub fn precision(&self) -> usize {
        match self {
            Numeric::Finite { digits, .. } => length(digits) as usize,
            _ => 0,
        }
    }

    /// The digits as an integer, if exactly `scale` of them follow the point and they fit.
    #[inline]
    pub fn stored(&self, scale: u16) -> Option<i64> {
        match self {
            Numeric::Finite { digits, scale: own } if *own == scale => digits.try_into().ok(),
            _ => None,
        }
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.trimmed().stored(0)
    }

    pub fn to_f64(&self) -> f64 {
        match self.stored(self.scale()) {
            Some(digits) => to_f64(digits, self.scale()),
            None => self.to_string().parse().unwrap_or(f64::NAN),
        }
    }

    /// With `places` digits after the point. Fewer than none round to tens, hundreds and so on.
    pub fn rounded(&self, places: i64, rounding: Rounding) -> Numeric {
        let Numeric::Finite { digits, scale } = self else {
            return self.clone();
        };
        let places = places.clamp(-MOST_WHOLE_DIGITS - 1, MOST_SCALE.into());
        let kept = shift(digits, places - i64::from(*scale), rounding);
        if places >= 0 || kept.is_zero() {
            return Numeric::new(kept, places.max(0) as u16);
        }
        Numeric::new(shift(&kept, -places, rounding), 0)
    }

    pub fn rescaled(&self, scale: u16) -> Numeric {
        self.rounded(scale.into(), Rounding::Nearest)
    }

    /// The same number with the least scale that holds it.
    pub fn trimmed(&self) -> Numeric {
        let Numeric::Finite { digits, scale } = self else {
            return self.clone();
        };
        let (mut digits, mut scale) = (digits.clone(), *scale);
        while scale > 0 && &digits % 10i8 == 0 {
            digits /= 10;
            scale -= 1;
        }
        Numeric::Finite { digits, scale }
    }

    /// The memory that long digits take, beside the value itself.
    pub fn heap_bytes(&self) -> usize {
        match self {
            Numeric::Finite { digits, .. } => {
                size_of_val(digits.as_sign_words().1).saturating_sub(16)
            }
            _ => 0,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Numeric::NegativeInfinity => 0,
            Numeric::Finite { .. } => 1,
            Numeric::Infinity => 2,
            Numeric::NaN => 3,
        }
    }

    /// The digits of two finite numbers at the larger of their scales, and that scale.
    fn aligned(&self, other: &Numeric) -> Option<(IBig, IBig, u16)> {
        let scale = self.scale().max(other.scale());
        let places = scale.into();
        Some((self.digits_at(places)?, other.digits_at(places)?, scale))
    }

    fn digits_at(&self, places: i64) -> Option<IBig> {
        let Numeric::Finite { digits, scale } = self else {
            return None;
        };
        Some(shift(digits, places - i64::from(*scale), Rounding::Nearest))
    }
}

impl Default for Numeric {
    fn default() -> Numeric {
        Numeric::new(0, 0)
    }
}

impl From<i64> for Numeric {
    fn from(number: i64) -> Numeric {
        Numeric::new(number, 0)
    }
}

impl Ord for Numeric {
    fn cmp(&self, other: &Numeric) -> Ordering {
        match (self, other) {
            (Numeric::Finite { digits: a, scale }, Numeric::Finite { digits: b, .. })
                if *scale == other.scale() =>
            {
                a.cmp(b)
            }
            _ => match self.aligned(other) {
                Some((a, b, _)) => a.cmp(&b),
                None => self.rank().cmp(&other.rank()),
            },
        }
    }
}

impl PartialOrd for Numeric {
    fn partial_cmp(&self, other: &Numeric) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Numeric {
    fn eq(&self, other: &Numeric) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Numeric {}

impl Hash for Numeric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.trimmed() {
            Numeric::Finite { digits, scale } => (digits, scale).hash(state),
            special => special.rank().hash(state),
        }
    }
}

impl fmt::Display for Numeric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, scale) = match self {
            Numeric::Finite { digits, scale } => (digits, usize::from(*scale)),
            Numeric::NegativeInfinity => return f.write_str("-Infinity"),
            Numeric::Infinity => return f.write_str("Infinity"),
            Numeric::NaN => return f.write_str("NaN"),
        };
        let written = format!("{:0>1$}", digits.unsigned_abs().to_string(), scale + 1);
        let (whole, fraction) = written.split_at(written.len() - scale);
        let sign = if self.is_negative() { "-" } else { "" };
        let point = if scale > 0 { "." } else { "" };
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}
