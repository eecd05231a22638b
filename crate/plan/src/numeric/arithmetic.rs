//! Sums, differences, products and remainders are exact. A quotient has at least 16 significant digits.

use dashu_int::IBig;
use dashu_int::ops::{SquareRoot, UnsignedAbs};

use super::Numeric::{self, *};
use super::{MOST_SCALE, MOST_WHOLE_DIGITS, Rounding, divide, length, shift};
use crate::{Error, Result};

/// What cannot be exact has at least this many significant digits, but no more places than the next.
const SIGNIFICANT_DIGITS: i64 = 16;
pub(super) const MOST_INEXACT_SCALE: i64 = 1000;

/// The scale of an inexact result whose first digit is about `weight` places before the point.
pub(super) fn inexact_scale(weight: i64, operands: &[&Numeric]) -> i64 {
    let written = operands.iter().map(|operand| operand.scale()).max();
    let scale = (SIGNIFICANT_DIGITS - weight).max(written.unwrap_or(0).into());
    scale.min(MOST_INEXACT_SCALE)
}

/// PostgreSQL stores digits in groups of four, counted from the point, and picks scales by the first group.
#[derive(Default)]
struct FirstGroup {
    /// 0 for the group just before the point.
    place: i64,
    value: IBig,
}

pub(super) fn overflow() -> Error {
    Error::execution("the result has too many digits for NUMERIC")
}

pub(super) fn division_by_zero() -> Error {
    Error::execution("division by zero")
}

impl Numeric {
    pub fn negated(&self) -> Numeric {
        match self {
            Finite { digits, scale } => Numeric::new(-digits, *scale),
            NegativeInfinity => Infinity,
            Infinity => NegativeInfinity,
            NaN => NaN,
        }
    }

    pub fn abs(&self) -> Numeric {
        if self.is_negative() {
            self.negated()
        } else {
            self.clone()
        }
    }

    pub fn sign(&self) -> Numeric {
        if self.is_nan() {
            NaN
        } else {
            Numeric::from(self.cmp(&Numeric::default()) as i64)
        }
    }

    pub fn plus(&self, other: &Numeric) -> Numeric {
        match (self, other) {
            (NaN, _) | (_, NaN) | (Infinity, NegativeInfinity) | (NegativeInfinity, Infinity) => {
                NaN
            }
            _ => match self.aligned(other) {
                Some((a, b, scale)) => Numeric::new(a + b, scale),
                None if self.is_finite() => other.clone(),
                None => self.clone(),
            },
        }
    }

    pub fn minus(&self, other: &Numeric) -> Numeric {
        self.plus(&other.negated())
    }

    pub fn times(&self, other: &Numeric) -> Result<Numeric> {
        match (self, other) {
            (Finite { digits: a, .. }, Finite { digits: b, .. }) => {
                let mut product = Numeric::new(a * b, self.scale() + other.scale());
                if product.scale() > MOST_SCALE {
                    product = product.rescaled(MOST_SCALE);
                }
                product.in_range()
            }
            _ if self.is_nan() || other.is_nan() || self.is_zero() || other.is_zero() => Ok(NaN),
            _ => Ok(self.infinity_with(other)),
        }
    }

    pub fn divided_by(&self, divisor: &Numeric) -> Result<Numeric> {
        self.quotient(divisor, self.quotient_scale(divisor), Rounding::Nearest)
    }

    /// The quotient without its fraction.
    pub fn whole_quotient(&self, divisor: &Numeric) -> Result<Numeric> {
        self.quotient(divisor, 0, Rounding::TowardZero)
    }

    pub fn remainder(&self, divisor: &Numeric) -> Result<Numeric> {
        if divisor.is_zero() && !self.is_nan() {
            return Err(division_by_zero());
        }
        Ok(match self.aligned(divisor) {
            Some((a, b, scale)) => Numeric::new(a % b, scale),
            None if self.is_finite() && !divisor.is_nan() => self.clone(),
            None => NaN,
        })
    }

    pub fn sqrt(&self) -> Result<Numeric> {
        if self.is_negative() {
            return Err(Error::execution(format!("{self} has no square root")));
        }
        Ok(self.sqrt_to(inexact_scale(self.first_group().place * 2 + 1, &[self]) as u16))
    }

    /// The square root of a number that is not negative, rounded to `scale` places.
    pub fn sqrt_to(&self, scale: u16) -> Numeric {
        let Finite { digits, scale: own } = self else {
            return self.clone();
        };
        // One more digit, cut short, settles the rounding.
        let places = 2 * (i64::from(scale) + 1) - i64::from(*own);
        let square = shift(digits, places, Rounding::TowardZero);
        Numeric::new(square.unsigned_abs().sqrt(), scale + 1).rescaled(scale)
    }

    fn quotient(&self, divisor: &Numeric, scale: i64, rounding: Rounding) -> Result<Numeric> {
        if divisor.is_zero() && !self.is_nan() {
            return Err(division_by_zero());
        }
        if let Some((a, b, _)) = self.aligned(divisor) {
            let digits = divide(&shift(&a, scale, rounding), &b, rounding);
            return Numeric::new(digits, scale as u16).in_range();
        }
        Ok(match (self, divisor) {
            (Finite { .. }, Infinity | NegativeInfinity) => Numeric::default(),
            (Infinity | NegativeInfinity, Finite { .. }) => self.infinity_with(divisor),
            _ => NaN,
        })
    }

    fn quotient_scale(&self, divisor: &Numeric) -> i64 {
        let (a, b) = (self.first_group(), divisor.first_group());
        let place = a.place - b.place - i64::from(a.value <= b.value);
        inexact_scale(4 * place, &[self, divisor])
    }

    fn first_group(&self) -> FirstGroup {
        match self {
            Finite { digits, scale } if !digits.is_zero() => {
                let place = (length(digits) - 1 - i64::from(*scale)).div_euclid(4);
                let value = shift(digits, -4 * place - i64::from(*scale), Rounding::TowardZero);
                let value = value.unsigned_abs().into();
                FirstGroup { place, value }
            }
            _ => FirstGroup::default(),
        }
    }

    /// The infinity that has the sign of the product of the two.
    fn infinity_with(&self, other: &Numeric) -> Numeric {
        if self.is_negative() == other.is_negative() {
            Infinity
        } else {
            NegativeInfinity
        }
    }

    pub(super) fn in_range(self) -> Result<Numeric> {
        let is_long = self.heap_bytes() > 0;
        if is_long && self.precision() as i64 - i64::from(self.scale()) > MOST_WHOLE_DIGITS {
            return Err(overflow());
        }
        Ok(self)
    }
}
