//! Casts. A value that the new type cannot hold is an error.

use super::arithmetic::{exact, fits};
use super::{by_dictionary, by_row};
use crate::temporal::DAY;
use crate::vector::{Bounds, Data, Vector};
use crate::{DataType, Error, Result, Value, decimal};

pub fn cast(input: &Vector, ty: DataType) -> Result<Vector> {
    if input.ty == ty {
        return Ok(input.clone());
    }
    if let Some(data) = on_arrays(input, ty) {
        return Ok(Vector { ty, data, valid: input.valid.clone() });
    }
    let each = |input: Vector| by_row(&[input], ty, &mut |row| cast_value(&row[0], ty));
    by_dictionary(input, &|words| each(words).ok()).map_or_else(|| each(input.clone()), Ok)
}

pub fn cast_value(value: &Value, ty: DataType) -> Result<Value> {
    let cast = match (value, ty) {
        (Value::Null, _) => Some(Value::Null),
        (Value::Text(text), _) => Value::parse(text, ty),
        (_, DataType::Text | DataType::Opaque) => Some(value.to_string().as_str().into()),
        (Value::Boolean(_) | Value::Int(_) | Value::Decimal(..) | Value::Double(_), _) => {
            cast_number(value, ty)
        }
        (&Value::Date(days), DataType::Timestamp) => Some(Value::Timestamp(i64::from(days) * DAY)),
        (&Value::Timestamp(micros), DataType::Date) => Some(Value::Date(micros.div_euclid(DAY) as i32)),
        _ => (value.data_type() == ty).then(|| value.clone()),
    };
    cast.ok_or_else(|| {
        let shown: String = value.to_sql().chars().take(80).collect();
        Error::execution(format!("{shown} cannot be cast to {ty}"))
    })
}

fn cast_number(value: &Value, ty: DataType) -> Option<Value> {
    match (value, ty) {
        (_, DataType::Boolean) => Some(Value::Boolean(value.as_f64()? != 0.0)),
        (_, DataType::Double) => value.as_f64().map(Value::Double),
        _ if !ty.is_numeric() => None,
        (&Value::Boolean(b), _) => cast_number(&Value::Int(b.into()), ty),
        (&Value::Double(n), _) if ty.is_integer() => {
            exact(n.round_ties_even() as i128, ty).filter(|_| !n.is_nan())
        }
        // Its shortest digits are what the user wrote: 1.005 is not 1.00499999….
        (Value::Double(_), _) => Value::parse(&value.to_string(), ty),
        _ => value.as_decimal().and_then(|(n, scale)| exact(decimal::rescale(n, scale, ty.scale())?, ty)),
    }
}

/// Widening casts of integers, decimals and dates.
fn on_arrays(input: &Vector, ty: DataType) -> Option<Data> {
    let bounds = input.bounds()?;
    let factor = match (input.ty, ty) {
        (DataType::Date, DataType::Timestamp) => DAY,
        (from, DataType::Double)
            if from.is_numeric() && bounds.magnitude() < 1 << 53 && from.scale() <= 22 =>
        {
            let unit = decimal::power_of_ten(from.scale()) as f64;
            return Some(Data::F64(input.ints()?.iter().map(|&n| n as f64 / unit).collect()));
        }
        (from, _) if from.is_numeric() && ty.whole_digits().is_some() => {
            decimal::power_of_ten(ty.scale().checked_sub(from.scale())?).try_into().ok()?
        }
        _ => return None,
    };
    let bounds = Bounds { low: bounds.low.checked_mul(factor)?, high: bounds.high.checked_mul(factor)? };
    if ty != DataType::Timestamp && !(fits(bounds.low.into(), ty) && fits(bounds.high.into(), ty)) {
        return None;
    }
    Some(match &input.data {
        data if factor == 1 => data.clone(),
        Data::I32(items, _) if i32::try_from(bounds.magnitude().max(factor.unsigned_abs())).is_ok() => {
            Data::I32(items.iter().map(|&n| n.wrapping_mul(factor as i32)).collect(), bounds)
        }
        _ => Data::I64(input.ints()?.iter().map(|&n| n.wrapping_mul(factor)).collect(), bounds),
    })
}
