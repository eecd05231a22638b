//! Powers and logarithms. Each is summed as a series with spare digits, then rounded to the scale that
//! PostgreSQL picks for it.

use dashu_int::IBig;
use libm::log10;

use super::Numeric::{self, *};
use super::arithmetic::{MOST_INEXACT_SCALE, division_by_zero, inexact_scale, overflow};
use super::{Rounding, divide, length, power_of_ten, shift};
use crate::{Error, Result};

const SPARE_DIGITS: i64 = 20;
/// `exp` overflows from here on, and is 0 from its negative down.
const GREATEST_EXPONENT: f64 = 6000.0;
/// A power with more digits than this would take seconds.
const MOST_POWER_DIGITS: f64 = 3000.0;
const LOG10_E: f64 = std::f64::consts::LOG10_E;

/// Arithmetic on integers that stand for numbers with `places` digits after the point.
struct FixedPoint {
    places: i64,
    one: IBig,
}

impl FixedPoint {
    fn new(places: i64) -> FixedPoint {
        let places = places.max(0) + SPARE_DIGITS;
        FixedPoint {
            places,
            one: power_of_ten(places as usize),
        }
    }

    fn times(&self, a: &IBig, b: &IBig) -> IBig {
        a * b / &self.one
    }

    fn rounded(&self, number: &IBig, scale: i64) -> Numeric {
        let digits = shift(number, scale - self.places, Rounding::Nearest);
        Numeric::new(digits, scale as u16)
    }

    fn of(&self, number: &Numeric) -> IBig {
        number.digits_at(self.places).unwrap_or_default()
    }

    /// Halves the exponent until Taylor's series is short, then squares the sum as often.
    fn exp(&self, exponent: &IBig) -> IBig {
        const HALVINGS: usize = 20;
        let small = exponent / (1u32 << HALVINGS);
        let (mut sum, mut term, mut count) = (self.one.clone(), small.clone(), 1);
        while !term.is_zero() {
            sum += &term;
            count += 1;
            term = self.times(&term, &small) / count;
        }
        (0..HALVINGS).fold(sum, |power, _| self.times(&power, &power))
    }

    /// The logarithm of a finite number above zero, as that of its digits and that of a power of ten.
    fn ln(&self, number: &Numeric) -> IBig {
        let weight = number.weight();
        let mantissa = number.digits_at(self.places - weight).unwrap_or_default();
        if weight == 0 {
            return self.ln_from_one(mantissa);
        }
        self.ln_from_one(mantissa) + self.ln_from_one(&self.one * 10) * weight
    }

    /// For 1 to 10. Square roots bring it near 1, where ln x = 2 (z + z³/3 + z⁵/5 + …) with z = (x − 1) / (x + 1).
    fn ln_from_one(&self, number: IBig) -> IBig {
        use dashu_int::ops::SquareRoot;
        const ROOTS: usize = 5;
        let near_one = (0..ROOTS).fold(number, |square, _| IBig::from((square * &self.one).sqrt()));
        let z = (&near_one - &self.one) * &self.one / (&near_one + &self.one);
        let square = self.times(&z, &z);
        let (mut sum, mut power, mut odd) = (IBig::ZERO, z, 1);
        while !power.is_zero() {
            sum += &power / odd;
            power = self.times(&power, &square);
            odd += 2;
        }
        sum << (ROOTS + 1)
    }
}

impl Numeric {
    pub fn exp(&self) -> Result<Numeric> {
        match self {
            NegativeInfinity => return Ok(Numeric::default()),
            Infinity | NaN => return Ok(self.clone()),
            Finite { .. } => {}
        }
        let exponent = self.to_f64();
        let weight = (exponent * LOG10_E).clamp(-GREATEST_EXPONENT, GREATEST_EXPONENT) as i64;
        let scale = inexact_scale(weight, &[self]);
        if exponent >= GREATEST_EXPONENT {
            return Err(overflow());
        }
        if exponent <= -GREATEST_EXPONENT {
            return Ok(Numeric::new(0, scale as u16));
        }
        let fixed = FixedPoint::new(scale + weight.max(0));
        Ok(fixed.rounded(&fixed.exp(&fixed.of(self)), scale))
    }

    pub fn ln(&self) -> Result<Numeric> {
        self.require_logarithm()?;
        if !self.is_finite() {
            return Ok(self.clone());
        }
        let scale = inexact_scale(self.ln_weight(), &[self]);
        let fixed = FixedPoint::new(scale);
        Ok(fixed.rounded(&fixed.ln(self), scale))
    }

    pub fn log(&self, base: &Numeric) -> Result<Numeric> {
        if self.is_nan() || base.is_nan() {
            return Ok(NaN);
        }
        base.require_logarithm()?;
        self.require_logarithm()?;
        match (self, base) {
            (Infinity, Infinity) => return Ok(NaN),
            (Infinity, _) => return Ok(Infinity),
            (_, Infinity) => return Ok(Numeric::default()),
            _ => {}
        }
        let weight = self.ln_weight() - base.ln_weight();
        let scale = inexact_scale(weight, &[self, base]);
        let fixed = FixedPoint::new(scale + weight.abs() + base.ln_weight().abs());
        let divisor = fixed.ln(base);
        if divisor.is_zero() {
            return Err(division_by_zero());
        }
        let quotient = divide(&(fixed.ln(self) * &fixed.one), &divisor, Rounding::Nearest);
        Ok(fixed.rounded(&quotient, scale))
    }

    pub fn power(&self, exponent: &Numeric) -> Result<Numeric> {
        let one = Numeric::from(1);
        if self.is_nan() || exponent.is_nan() {
            let is_one = exponent.is_zero() || *self == one;
            return Ok(if is_one { one } else { NaN });
        }
        let is_whole = exponent.trimmed().scale() == 0;
        if (self.is_zero() && exponent.is_negative()) || (self.is_negative() && !is_whole) {
            return Err(Error::execution(format!(
                "{self} to the power of {exponent} is undefined"
            )));
        }
        let small_whole = exponent
            .to_i64()
            .and_then(|whole| i32::try_from(whole).ok());
        let size = if !self.is_finite() || !exponent.is_finite() {
            self.abs().infinite_power(exponent)
        } else {
            self.abs().finite_power(exponent, small_whole)?
        };
        let is_odd = exponent.is_finite() && !exponent.remainder(&Numeric::from(2))?.is_zero();
        let is_negative = self.is_negative() && is_odd;
        Ok(if is_negative { size.negated() } else { size })
    }

    /// The base is not negative, and it or the exponent is infinite.
    fn infinite_power(&self, exponent: &Numeric) -> Numeric {
        let one = Numeric::from(1);
        if *self == one || exponent.is_zero() {
            one
        } else if (*self > one) == exponent.is_negative() {
            Numeric::default()
        } else {
            Infinity
        }
    }

    /// The base is not negative.
    fn finite_power(&self, exponent: &Numeric, small_whole: Option<i32>) -> Result<Numeric> {
        if self.is_zero() && small_whole.is_none() {
            return Ok(Numeric::new(0, inexact_scale(0, &[]) as u16));
        }
        let weight = if self.is_zero() {
            0.0
        } else {
            exponent.to_f64() * self.ln_estimate() * LOG10_E
        };
        if weight > MOST_POWER_DIGITS {
            return Err(Error::unsupported(format_args!(
                "a power of over {MOST_POWER_DIGITS} digits"
            )));
        }
        if weight + 1.0 < -MOST_INEXACT_SCALE as f64 {
            return Ok(Numeric::new(0, MOST_INEXACT_SCALE as u16));
        }
        let weight = self.power_weight(exponent, small_whole.is_some());
        let scale = inexact_scale(weight, &[self, exponent]);
        // A short power is multiplied out, so that one that ends in a half rounds as it should.
        if let (Some(whole), Finite { digits, scale: own }) = (small_whole, self)
            && f64::from(whole).abs() * length(digits).max(i64::from(*own)) as f64
                <= MOST_POWER_DIGITS
        {
            let count = whole.unsigned_abs() as usize;
            let (mut above, mut below) =
                (digits.pow(count), power_of_ten(count * usize::from(*own)));
            if whole < 0 {
                std::mem::swap(&mut above, &mut below);
            }
            let above = shift(&above, scale, Rounding::Nearest);
            let digits = divide(&above, &below, Rounding::Nearest);
            return Ok(Numeric::new(digits, scale as u16));
        }
        if self.is_zero() {
            return Ok(Numeric::new(0, scale as u16));
        }
        let fixed = FixedPoint::new(scale + weight.max(0) + exponent.weight().max(0));
        let product = fixed.times(&fixed.ln(self), &fixed.of(exponent));
        Ok(fixed.rounded(&fixed.exp(&product), scale))
    }

    /// About how many digits a power has before its point. Where it is a power of ten, the rounding of
    /// this estimate decides the result's scale, so it is made in the way that PostgreSQL makes it.
    fn power_weight(&self, exponent: &Numeric, is_whole: bool) -> i64 {
        if self.is_zero() {
            return 0;
        }
        if is_whole {
            return (exponent.to_f64() * self.log10_estimate()) as i64;
        }
        let places = (8 - self.ln_weight()).max(0);
        let fixed = FixedPoint::new(places);
        let ln = fixed.rounded(&fixed.ln(self), places);
        let product = ln.times(exponent).unwrap_or_default();
        (product.rounded(places, Rounding::Nearest).to_f64() * LOG10_E) as i64
    }

    fn require_logarithm(&self) -> Result<()> {
        if self.is_zero() || self.is_negative() {
            return Err(Error::execution(format!("{self} has no logarithm")));
        }
        Ok(())
    }

    /// The power of ten of the first digit.
    fn weight(&self) -> i64 {
        self.precision() as i64 - 1 - i64::from(self.scale())
    }

    fn log10_estimate(&self) -> f64 {
        let leading = self
            .digits_at(15 - self.weight())
            .and_then(|digits| i64::try_from(digits).ok());
        log10(super::to_f64(leading.unwrap_or(1), 15)) + self.weight() as f64
    }

    /// Right to a few digits, even near 1.
    fn ln_estimate(&self) -> f64 {
        let excess = self.minus(&Numeric::from(1)).to_f64();
        if excess.abs() < 0.5 {
            libm::log1p(excess)
        } else {
            self.log10_estimate() / LOG10_E
        }
    }

    /// About the power of ten of the logarithm's first digit.
    fn ln_weight(&self) -> i64 {
        let excess = self.minus(&Numeric::from(1)).abs();
        if excess.is_zero() {
            0
        } else if excess <= Numeric::new(1, 1) {
            excess.weight()
        } else {
            log10(self.ln_estimate().abs()) as i64
        }
    }
}
