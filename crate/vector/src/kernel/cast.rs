//! Casts. A value that the new type cannot hold is an error, and so is text that is too long for it.

use super::arithmetic::{fits, integer, nearest_integer};
use super::{by_dictionary, by_row};
use plan::temporal::{self, DAY, Interval};
use plan::vector::{Bounds, Data, Vector};
use plan::{DataType, Error, ErrorKind, Numeric, Result, Value, numeric};

pub fn cast(input: &Vector, ty: DataType) -> Result<Vector> {
    if input.ty.is_like(ty) && input.ty.widens_to(ty) {
        return Ok(Vector::new(ty, input.data.clone(), input.valid.clone()));
    }
    if let Some(data) = on_arrays(input, ty) {
        return Ok(Vector::new(ty, data, input.valid.clone()));
    }
    let each = |input: Vector| by_row(&[input], ty, &mut |row| cast_value(&row[0], ty));
    by_dictionary(input, &|words| each(words).ok()).map_or_else(|| each(input.clone()), Ok)
}

pub fn cast_value(value: &Value, ty: DataType) -> Result<Value> {
    use DataType::*;
    let cast = match (value, ty) {
        (Value::Null, _) => Some(Value::Null),
        (Value::Char(_), Text | Varchar(_)) => {
            return from_text(value.unpadded().unwrap_or_default(), ty);
        }
        (Value::Text(text) | Value::Char(text), _) => return from_text(text, ty),
        (_, Text | Varchar(_) | Char(_) | Enum(_) | Opaque(_)) => {
            return from_text(&value.to_string(), ty);
        }
        (&Value::Boolean(truth), _) => from_number(&Value::Int(truth.into()), ty),
        (Value::Int(_) | Value::Decimal(_) | Value::Real(_) | Value::Double(_), _) => {
            from_number(value, ty)
        }
        (&Value::Money(cents), _) => from_number(&Value::Decimal(plan::Numeric::new(cents, 2)), ty),
        _ => from_time(value, ty),
    };
    cast.ok_or_else(|| {
        let shown: String = value.to_sql().chars().take(80).collect();
        Error::execution(format!("{shown} cannot be cast to {ty}"))
    })
}

/// Bad text in a row is a failure of the run, and not of the query.
fn from_text(text: &str, ty: DataType) -> Result<Value> {
    Value::read(text, ty).map_err(|error| match error.kind {
        ErrorKind::Input => Error::execution(error.message.clone()),
        _ => error,
    })
}

fn from_number(value: &Value, ty: DataType) -> Option<Value> {
    let exact = || match *value {
        Value::Real(n) => Some(Numeric::from_float(n.into(), f32::DIGITS as usize)),
        Value::Double(n) => Some(Numeric::from_float(n, f64::DIGITS as usize)),
        _ => value.as_numeric(),
    };
    match (value, ty) {
        (_, DataType::Boolean) => Some(Value::Boolean(value.as_f64()? != 0.0)),
        (Value::Decimal(number), DataType::Double) => {
            let double = number.to_f64();
            let is_kept =
                double.is_finite() == number.is_finite() && (double == 0.0) == number.is_zero();
            if !is_kept {
                return None;
            }
            Some(Value::Double(double))
        }
        (_, DataType::Double) => value.as_f64().map(Value::Double),
        (&Value::Int(n), DataType::Real) => Some(Value::Real(n as f32)),
        (&Value::Double(n), DataType::Real) => {
            let real = n as f32;
            let is_kept = real.is_finite() == n.is_finite() && (real == 0.0) == (n == 0.0);
            if !is_kept {
                return None;
            }
            Some(Value::Real(real))
        }
        (_, DataType::Real) => Value::parse(&value.to_string(), ty),
        (_, DataType::Money) => exact()?.rescaled(2).stored(2).map(Value::Money),
        _ if ty.is_decimal() => Value::decimal(&exact()?, ty),
        _ if !ty.is_integer() => None,
        (&Value::Int(n), _) => integer(n, ty),
        (Value::Decimal(number), _) => integer(number.rescaled(0).stored(0)?, ty),
        _ => integer(nearest_integer(value.as_f64()?)?, ty),
    }
}

fn from_time(value: &Value, ty: DataType) -> Option<Value> {
    Some(match (value, ty) {
        (&Value::Interval(interval), DataType::Interval) => Value::Interval(interval),
        (&Value::Time(time), DataType::Interval) => Value::Interval(Interval::of_micros(time)),
        (_, DataType::Time(digits)) => {
            let time = match *value {
                Value::Time(time) => time,
                Value::Interval(interval) => interval.micros.rem_euclid(DAY),
                _ if value.as_timestamp().is_some_and(temporal::is_infinite) => {
                    return Some(Value::Null);
                }
                _ => value.as_timestamp()?.rem_euclid(DAY),
            };
            Value::Time(temporal::round_time(time, digits))
        }
        (_, DataType::Date) => Value::Date(temporal::date_of(value.as_timestamp()?)),
        (_, DataType::Timestamp(digits) | DataType::TimestampTz(digits)) => {
            Value::from_stored(temporal::round_timestamp(value.as_timestamp()?, digits), ty)
        }
        _ => return None,
    })
}

/// The casts that multiply the stored integers, if their bounds show that none fails.
fn on_arrays(input: &Vector, ty: DataType) -> Option<Data> {
    let bounds = input.bounds()?;
    let factor = match (input.ty, ty) {
        (DataType::Date, DataType::Timestamp(_) | DataType::TimestampTz(_)) => DAY,
        (
            DataType::Timestamp(_) | DataType::TimestampTz(_),
            DataType::TIMESTAMP | DataType::TIMESTAMP_TZ,
        ) => 1,
        (from, DataType::Double) => {
            let (scale, ints) = (from.fixed_scale()?, input.ints()?);
            if i32::from(scale) > -f64::MIN_10_EXP {
                return None;
            }
            let doubles = ints.iter().map(|&n| numeric::to_f64(n, scale));
            return Some(Data::F64(doubles.collect()));
        }
        (from, DataType::Numeric) => {
            let (scale, ints) = (from.fixed_scale()?, input.ints()?);
            let numbers = ints.iter().map(|&n| Numeric::new(n, scale));
            return Some(Data::Numeric(numbers.collect()));
        }
        (from, _) => {
            10i64.checked_pow(ty.fixed_scale()?.checked_sub(from.fixed_scale()?)?.into())?
        }
    };
    let bounds = Bounds {
        low: bounds.low.checked_mul(factor)?,
        high: bounds.high.checked_mul(factor)?,
    };
    let holds_all = ty.is_temporal() || (fits(bounds.low, ty) && fits(bounds.high, ty));
    if !holds_all {
        return None;
    }
    if factor == 1 {
        return Some(input.data.clone());
    }
    if let Data::I32(items, _) = &input.data
        && i32::try_from(bounds.magnitude().max(factor.unsigned_abs())).is_ok()
    {
        let products = items.iter().map(|&n| n.wrapping_mul(factor as i32));
        return Some(Data::I32(products.collect(), bounds));
    }
    let ints = input.ints()?;
    let products = ints.iter().map(|&n| n.wrapping_mul(factor));
    Some(Data::I64(products.collect(), bounds))
}
