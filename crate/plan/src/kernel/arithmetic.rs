//! Arithmetic on numbers, dates and intervals. Overflow and division by zero are errors.

use super::{int_at, out_of_range, zip};
use crate::temporal::{DATES, DAY, Interval};
use crate::vector::{Bounds, Data, Vector};
use crate::{DataType, Error, Result, ScalarFunction, Value, decimal};
use ScalarFunction::*;

/// `+`, `-`, `*`, `/` or `%` on values that are not NULL and have the types of its signature.
pub fn binary(function: ScalarFunction, a: &Value, b: &Value, ty: DataType) -> Result<Value> {
    if matches!(function, Divide | Modulo) && b.as_f64() == Some(0.0) {
        return Err(Error::execution("division by zero"));
    }
    let signed =
        |interval: Interval| if function == Subtract { interval.checked_neg() } else { Some(interval) };
    let result = match (a, b) {
        (&Value::Double(a), &Value::Double(b)) => {
            let result = on_doubles(function, &[a], &[b])[0];
            (result.is_finite() || !a.is_finite() || !b.is_finite()).then_some(Value::Double(result))
        }
        (&Value::Interval(a), &Value::Interval(b)) => {
            signed(b).and_then(|b| a.checked_add(b)).map(Value::Interval)
        }
        (&Value::Interval(interval), &Value::Double(n)) | (&Value::Double(n), &Value::Interval(interval)) => {
            interval.scaled(|part| if function == Divide { part / n } else { part * n }).map(Value::Interval)
        }
        (&Value::Timestamp(at), &Value::Interval(interval))
        | (&Value::Interval(interval), &Value::Timestamp(at)) => {
            signed(interval).and_then(|interval| interval.after(at)).map(Value::Timestamp)
        }
        (&Value::Timestamp(a), &Value::Timestamp(b)) => {
            Some(Value::Interval(Interval { months: 0, days: ((a - b) / DAY) as i32, micros: (a - b) % DAY }))
        }
        _ => {
            digits(a).zip(digits(b)).and_then(|(a, b)| on_integers(function, a, b)).and_then(|n| exact(n, ty))
        }
    };
    let symbol = function.infix().unwrap_or_default();
    result.ok_or_else(|| Error::execution(format!("{a} {symbol} {b} is out of range for {ty}")))
}

fn digits(value: &Value) -> Option<i128> {
    if let Value::Date(days) = *value { Some(days.into()) } else { Some(value.as_decimal()?.0) }
}

fn on_integers(function: ScalarFunction, a: i128, b: i128) -> Option<i128> {
    match function {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Divide => a.checked_div(b),
        _ => a.checked_rem(b),
    }
}

fn on_doubles(function: ScalarFunction, a: &[f64], b: &[f64]) -> Vec<f64> {
    match function {
        Add => zip(a, b, |a, b| a + b),
        Subtract => zip(a, b, |a, b| a - b),
        Multiply => zip(a, b, |a, b| a * b),
        Divide => zip(a, b, |a, b| a / b),
        _ => zip(a, b, libm::fmod),
    }
}

/// Whether an exact type can store this integer.
pub(super) fn fits(n: i128, ty: DataType) -> bool {
    let dates = (ty == DataType::Date).then(|| ((*DATES.start()).into(), (*DATES.end()).into()));
    ty.exact_range().or(dates).is_some_and(|(low, high)| (low..=high).contains(&n))
}

/// The value that an exact type stores as `n`.
pub(super) fn exact(n: i128, ty: DataType) -> Option<Value> {
    fits(n, ty).then_some(match ty {
        DataType::Decimal { scale, .. } => Value::Decimal(n, scale),
        DataType::Date => Value::Date(n as i32),
        _ => Value::Int(n as i64),
    })
}

/// Declines unless the operands' bounds, or the results, show that no row fails.
pub(super) fn on_arrays(function: ScalarFunction, a: &Vector, b: &Vector, ty: DataType) -> Option<Data> {
    if let (Data::F64(a), Data::F64(b)) = (&a.data, &b.data) {
        let results = on_doubles(function, a, b);
        return results.iter().fold(true, |all, n| all & n.is_finite()).then(|| Data::F64(results.into()));
    }
    let bounds = result_bounds(function, a.bounds()?, b.bounds()?)?;
    if !fits(bounds.low.into(), ty) || !fits(bounds.high.into(), ty) {
        return None;
    }
    let narrow = i32::try_from(bounds.magnitude()).is_ok() && matches!(function, Add | Subtract | Multiply);
    if let (Data::I32(a, _), Data::I32(b, _), true) = (&a.data, &b.data, narrow) {
        let results = match function {
            Add => zip(a, b, i32::wrapping_add),
            Subtract => zip(a, b, i32::wrapping_sub),
            _ => zip(a, b, i32::wrapping_mul),
        };
        return Some(Data::I32(results.into(), bounds));
    }
    let (a, b) = (a.ints()?, b.ints()?);
    let results = match function {
        Add => zip(&a, &b, i64::wrapping_add),
        Subtract => zip(&a, &b, i64::wrapping_sub),
        Multiply => zip(&a, &b, i64::wrapping_mul),
        // A zero can still lie under a NULL.
        Divide => zip(&a, &b, |a, b| a.checked_div(b).unwrap_or(0)),
        _ => zip(&a, &b, |a, b| a.checked_rem(b).unwrap_or(0)),
    };
    Some(Data::I64(results.into(), bounds))
}

fn result_bounds(function: ScalarFunction, a: Bounds, b: Bounds) -> Option<Bounds> {
    if matches!(function, Divide | Modulo) && b.low <= 0 {
        return None;
    }
    if function == Modulo {
        let greatest = b.high.max(1) - 1;
        return Some(Bounds { low: if a.low < 0 { -greatest } else { 0 }, high: greatest });
    }
    let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
    corners.into_iter().try_fold(Bounds::EMPTY, |bounds, (a, b)| {
        Some(bounds.including(on_integers(function, a.into(), b.into())?.try_into().ok()?))
    })
}

/// Signs, rounding and bits.
pub(super) fn other(function: ScalarFunction, row: &[Value], ty: DataType) -> Result<Value> {
    let second = int_at(row, 1).unwrap_or(0);
    let result = match (function, &row[0]) {
        (Sign, value) => value.as_f64().map(|n| Value::Int(i64::from(n > 0.0) - i64::from(n < 0.0))),
        (Abs, &Value::Interval(interval)) if interval.length() >= 0 => Some(Value::Interval(interval)),
        (_, Value::Interval(interval)) => interval.checked_neg().map(Value::Interval),
        (Negate, Value::Double(n)) => Some(Value::Double(-n)),
        (Abs, Value::Double(n)) => Some(Value::Double(n.abs())),
        (_, &Value::Double(n)) => Some(Value::Double(round_double(function, n, int_at(row, 1)))),
        (_, value) => value.as_decimal().and_then(|(n, scale)| {
            let result = match function {
                Negate => -n,
                Abs => n.abs(),
                BitAnd => n & i128::from(second),
                BitOr => n | i128::from(second),
                BitXor => n ^ i128::from(second),
                _ => decimal::rescale(round_exact(function, n, scale, second)?, scale, ty.scale())?,
            };
            exact(result, ty)
        }),
    };
    result.ok_or_else(|| out_of_range(ty))
}

fn round_exact(function: ScalarFunction, n: i128, scale: u8, places: i64) -> Option<i128> {
    let dropped = i64::from(scale).saturating_sub(places).max(0);
    if dropped > crate::types::MAX_PRECISION.into() {
        return Some(0);
    }
    let unit = decimal::power_of_ten(dropped as u8);
    unit.checked_mul(match function {
        Round => decimal::divide_rounding(n, unit),
        Trunc => n / unit,
        Floor => n.div_euclid(unit),
        _ => -(-n).div_euclid(unit),
    })
}

/// PostgreSQL rounds a double's halves to even, but a numeric's away from zero. Our doubles often
/// stand for its numerics (quotients, averages), so they round as those do.
fn round_double(function: ScalarFunction, n: f64, places: Option<i64>) -> f64 {
    let places = places.unwrap_or(0).clamp(-308, 308);
    let unit = libm::pow(10.0, places.abs() as f64);
    let scaled = if places < 0 { n / unit } else { n * unit };
    let whole = match function {
        Round => scaled.round(),
        Trunc => scaled.trunc(),
        Floor => scaled.floor(),
        _ => scaled.ceil(),
    };
    let rounded = if places < 0 { whole * unit } else { whole / unit };
    if rounded.is_finite() { rounded + 0.0 } else { n }
}
