//! Arithmetic on numbers, money, dates and intervals. Overflow and division by zero are errors.

use super::{int_at, out_of_range, zip};
use ScalarFunction::*;
use plan::temporal::{self, DAY, Interval};
use plan::vector::{Bounds, Data, Vector};
use plan::{DataType, Error, Numeric, Result, ScalarFunction, Value};

/// `+`, `-`, `*`, `/`, `div` or `%` on values that are not NULL and have the types of its signature.
pub fn binary(function: ScalarFunction, a: &Value, b: &Value, ty: DataType) -> Result<Value> {
    if let (Value::Decimal(a), Value::Decimal(b)) = (a, b) {
        return on_decimals(function, a, b).map(Value::Decimal);
    }
    if matches!(function, Divide | Modulo)
        && b.as_f64() == Some(0.0)
        && !a.as_f64().is_some_and(f64::is_nan)
    {
        return Err(Error::execution("division by zero"));
    }
    let result = match (a, b) {
        (&Value::Int(a), &Value::Int(b)) => {
            on_integers(function, a, b).and_then(|n| integer(n, ty))
        }
        (&Value::Double(a), &Value::Double(b)) => {
            let result = on_doubles(function, &[a], &[b])[0];
            representable(function, a, b, result).map(Value::Double)
        }
        (&Value::Real(a), &Value::Real(b)) => {
            let result = on_doubles(function, &[a.into()], &[b.into()])[0] as f32;
            representable(function, a.into(), b.into(), result.into())
                .map(|n| Value::Real(n as f32))
        }
        (Value::Money(_), _) | (_, Value::Money(_)) => on_money(function, a, b),
        _ => on_times(function, a, b, ty)?,
    };
    let symbol = function.infix().unwrap_or_default();
    result.ok_or_else(|| Error::execution(format!("{a} {symbol} {b} is out of range for {ty}")))
}

fn on_decimals(function: ScalarFunction, a: &Numeric, b: &Numeric) -> Result<Numeric> {
    match function {
        Add => Ok(a.plus(b)),
        Subtract => Ok(a.minus(b)),
        Multiply => a.times(b),
        Divide => a.divided_by(b),
        WholeDivide => a.whole_quotient(b),
        _ => a.remainder(b),
    }
}

fn on_integers(function: ScalarFunction, a: i64, b: i64) -> Option<i64> {
    match function {
        Add => a.checked_add(b),
        Subtract => a.checked_sub(b),
        Multiply => a.checked_mul(b),
        Divide => a.checked_div(b),
        _ => Some(a.wrapping_rem(b)),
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

/// Ordinary floats may neither grow to infinity nor shrink to zero.
fn representable(function: ScalarFunction, a: f64, b: f64, result: f64) -> Option<f64> {
    let overflows = result.is_infinite() && a.is_finite() && b.is_finite();
    let can_underflow = matches!(function, Multiply | Divide) && a != 0.0 && b != 0.0;
    let underflows = result == 0.0 && can_underflow && b.is_finite();
    if overflows || underflows {
        return None;
    }
    Some(result)
}

fn on_money(function: ScalarFunction, a: &Value, b: &Value) -> Option<Value> {
    match (a, b) {
        (&Value::Money(a), &Value::Money(b)) if function == Divide => {
            Some(Value::Double(a as f64 / b as f64))
        }
        (&Value::Money(a) | &Value::Int(a), &Value::Money(b) | &Value::Int(b)) => {
            on_integers(function, a, b).map(Value::Money)
        }
        (&Value::Money(cents), &Value::Double(n)) | (&Value::Double(n), &Value::Money(cents)) => {
            let result = on_doubles(function, &[cents as f64], &[n])[0];
            nearest_integer(representable(function, cents as f64, n, result)?).map(Value::Money)
        }
        _ => None,
    }
}

/// `None` if the result is out of range.
fn on_times(function: ScalarFunction, a: &Value, b: &Value, ty: DataType) -> Result<Option<Value>> {
    let signed = |interval: Interval| match function {
        Subtract => interval.checked_neg(),
        _ => Some(interval),
    };
    let moved = |moment: &Value, interval: Option<Interval>| {
        let timestamp = moment.as_timestamp().unwrap_or_default();
        interval
            .map(|interval| interval.after(timestamp))
            .transpose()
    };
    Ok(match (a, b) {
        (&Value::Interval(a), &Value::Interval(b)) => signed(b)
            .and_then(|b| a.checked_add(b))
            .map(Value::Interval),
        (&Value::Interval(interval), &Value::Double(n))
        | (&Value::Double(n), &Value::Interval(interval)) => {
            if n.is_infinite() && function == Multiply {
                return Err(Error::unsupported("an infinite interval"));
            }
            let scale = |part| match function {
                Divide => part / n,
                _ => part * n,
            };
            interval.scaled(scale).map(Value::Interval)
        }
        (&Value::Time(a), &Value::Time(b)) => Some(Value::Interval(Interval::of_micros(a - b))),
        (&Value::Time(time), &Value::Interval(interval))
        | (&Value::Interval(interval), &Value::Time(time)) => {
            let step = signed(Interval::of_micros(interval.micros % DAY));
            step.map(|step| Value::Time((time + step.micros).rem_euclid(DAY)))
        }
        (moment, &Value::Interval(interval)) | (&Value::Interval(interval), moment) => {
            moved(moment, signed(interval))?.map(|timestamp| Value::from_stored(timestamp, ty))
        }
        (date, &Value::Time(time)) | (&Value::Time(time), date) => {
            moved(date, Some(Interval::of_micros(time)))?.map(Value::Timestamp)
        }
        (date, &Value::Int(days)) | (&Value::Int(days), date) => {
            let step = signed(Interval::new(0, days as i32, 0));
            moved(date, step)?.map(|timestamp| Value::Date(temporal::date_of(timestamp)))
        }
        _ => {
            let [to, from] = [a, b].map(|moment| moment.as_timestamp().unwrap_or_default());
            if temporal::is_infinite(from) || temporal::is_infinite(to) {
                return Err(Error::unsupported("subtracting infinite dates"));
            }
            let interval = Interval::between(from, to);
            Some(if ty.is_integer() {
                Value::Int(interval.days.into())
            } else {
                Value::Interval(interval)
            })
        }
    })
}

/// Whether this integer stands for a value of the type.
pub(super) fn fits(n: i64, ty: DataType) -> bool {
    ty.stored_range().is_some_and(|range| range.contains(&n))
}

pub(super) fn integer(n: i64, ty: DataType) -> Option<Value> {
    if !fits(n, ty) {
        return None;
    }
    Some(Value::Int(n))
}

/// Halves go to the even neighbour.
pub(super) fn nearest_integer(number: f64) -> Option<i64> {
    if number.is_finite() {
        (number.round_ties_even() as i128).try_into().ok()
    } else {
        None
    }
}

/// Declines unless the operands' bounds, or the results, show that no row fails.
pub(super) fn on_arrays(
    function: ScalarFunction,
    a: &Vector,
    b: &Vector,
    ty: DataType,
) -> Option<Data> {
    if let (Data::F64(a), Data::F64(b), DataType::Double) = (&a.data, &b.data, ty) {
        let results = on_doubles(function, a, b);
        // A zero may have underflowed, but only from an operand that is tiny or huge.
        let is_moderate = |n: &f64| (*n == 0.0) | ((1e-150 < n.abs()) & (n.abs() < 1e150));
        let all = |numbers: &[f64]| numbers.iter().fold(true, |all, n| all & is_moderate(n));
        let is_safe = results.iter().fold(true, |all, n| all & n.is_finite())
            && (!matches!(function, Multiply | Divide) || (all(a) && all(b)));
        if !is_safe {
            return None;
        }
        return Some(Data::F64(results.into()));
    }
    // An infinite date is stored as an integer too, but does not count as one.
    let (a_bounds, b_bounds) = (a.bounds()?, b.bounds()?);
    let bounds = result_bounds(function, a_bounds, b_bounds)?;
    let holds = |bounds: Bounds, ty| fits(bounds.low, ty) && fits(bounds.high, ty);
    if !holds(bounds, ty) || !holds(a_bounds, a.ty) || !holds(b_bounds, b.ty) {
        return None;
    }
    let narrow =
        i32::try_from(bounds.magnitude()).is_ok() && matches!(function, Add | Subtract | Multiply);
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
    if matches!(function, Divide | Modulo) && (b.low <= 0 || b.high <= 0) {
        return None;
    }
    if function == Modulo {
        let greatest = b.high - 1;
        return Some(Bounds {
            low: if a.low < 0 { -greatest } else { 0 },
            high: greatest,
        });
    }
    let mut bounds = Bounds::EMPTY;
    for a in [a.low, a.high] {
        for b in [b.low, b.high] {
            bounds = bounds.including(on_integers(function, a, b)?);
        }
    }
    Some(bounds)
}

/// `-`, `abs` or `sign`.
pub(super) fn of_sign(function: ScalarFunction, value: &Value, ty: DataType) -> Result<Value> {
    let result = match (function, value) {
        (Sign, Value::Decimal(number)) => Some(Value::Decimal(number.sign())),
        (Sign, &Value::Double(n)) => Some(Value::Double(f64::from(
            i8::from(n > 0.0) - i8::from(n < 0.0),
        ))),
        (Abs, Value::Real(n)) => Some(Value::Real(n.abs())),
        (Abs, Value::Double(n)) => Some(Value::Double(n.abs())),
        (Abs, Value::Decimal(number)) => Some(Value::Decimal(number.abs())),
        (Abs, _) if value.as_f64() >= Some(0.0) => Some(value.clone()),
        (_, Value::Int(n)) => n.checked_neg().and_then(|n| integer(n, ty)),
        (_, Value::Decimal(number)) => Some(Value::Decimal(number.negated())),
        (_, Value::Real(n)) => Some(Value::Real(-n)),
        (_, Value::Double(n)) => Some(Value::Double(-n)),
        (_, Value::Interval(interval)) => interval.checked_neg().map(Value::Interval),
        _ => None,
    };
    result.ok_or_else(|| out_of_range(ty))
}

/// Bits that leave the type are lost, and a shift counts round the width of a machine's word.
pub(super) fn of_bits(function: ScalarFunction, row: &[Value], ty: DataType) -> Value {
    let (a, b) = (int_at(row, 0).unwrap_or(0), int_at(row, 1).unwrap_or(0));
    let distance = b & if ty == DataType::BigInt { 63 } else { 31 };
    let bits = match function {
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        ShiftLeft => a << distance,
        ShiftRight => a >> distance,
        _ => !a,
    };
    Value::Int(match ty {
        DataType::SmallInt => (bits as i16).into(),
        DataType::Integer => (bits as i32).into(),
        _ => bits,
    })
}
