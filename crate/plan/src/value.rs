//! One SQL value: a literal, a statistic's bound or a cell of a result.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::decimal;
pub use crate::temporal::Interval;
use crate::temporal::{self, DAY};
use crate::types::DataType;

/// Values are equal and ordered as `ORDER BY` has them: numbers by size whatever their type, text by
/// its bytes, NaN above every number, and NULL last.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Boolean(bool),
    /// An integer of any width.
    Int(i64),
    /// Digits, and how many of them follow the point.
    Decimal(i128, u8),
    Double(f64),
    Text(Arc<str>),
    /// Days since 1970-01-01.
    Date(i32),
    /// Microseconds since 1970-01-01.
    Timestamp(i64),
    Interval(Interval),
}

impl Value {
    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// Reads text as a cast would. `None` if it is no value of the type, or out of its range.
    pub fn parse(text: &str, ty: DataType) -> Option<Value> {
        let trimmed = text.trim();
        let in_range = |n: &i128| ty.exact_range().is_some_and(|(low, high)| (low..=high).contains(n));
        Some(match ty {
            DataType::Null => return None,
            DataType::Text | DataType::Opaque => text.into(),
            DataType::Boolean => match trimmed.to_ascii_lowercase().as_str() {
                "true" | "t" | "yes" | "y" | "on" | "1" => Value::Boolean(true),
                "false" | "f" | "no" | "n" | "off" | "0" => Value::Boolean(false),
                _ => return None,
            },
            DataType::SmallInt | DataType::Integer | DataType::BigInt => {
                Value::Int(trimmed.parse().ok().filter(|&n: &i64| in_range(&n.into()))?)
            }
            DataType::Decimal { scale, .. } => {
                Value::Decimal(decimal::parse(trimmed, scale).filter(in_range)?, scale)
            }
            DataType::Double => {
                let overflowed = |n: &f64| n.is_infinite() && trimmed.contains(|c: char| c.is_ascii_digit());
                Value::Double(trimmed.parse().ok().filter(|n| !overflowed(n))?)
            }
            DataType::Date => Value::Date(temporal::parse_timestamp(trimmed)?.0.div_euclid(DAY) as i32),
            DataType::Timestamp => {
                let (local, offset) = temporal::parse_timestamp(trimmed)?;
                Value::Timestamp(local - offset)
            }
            DataType::Interval => Value::Interval(Interval::parse(trimmed)?),
        })
    }

    /// The type that a literal of this value has.
    pub fn data_type(&self) -> DataType {
        match *self {
            Value::Null => DataType::Null,
            Value::Boolean(_) => DataType::Boolean,
            Value::Int(n) if i32::try_from(n).is_ok() => DataType::Integer,
            Value::Int(_) => DataType::BigInt,
            Value::Decimal(digits, scale) => {
                let length = digits.unsigned_abs().checked_ilog10().map_or(1, |log| log as u8 + 1);
                DataType::decimal(length.saturating_sub(scale), scale)
            }
            Value::Double(_) => DataType::Double,
            Value::Text(_) => DataType::Text,
            Value::Date(_) => DataType::Date,
            Value::Timestamp(_) => DataType::Timestamp,
            Value::Interval(_) => DataType::Interval,
        }
    }

    /// The position on a number line. Dates, timestamps and intervals are all measured in days.
    pub fn as_f64(&self) -> Option<f64> {
        Some(match *self {
            Value::Null | Value::Text(_) => return None,
            Value::Boolean(b) => u8::from(b).into(),
            Value::Int(n) => n as f64,
            Value::Decimal(digits, scale) => decimal::to_f64(digits, scale),
            Value::Double(n) => n,
            Value::Date(days) => days.into(),
            Value::Timestamp(micros) => micros as f64 / DAY as f64,
            Value::Interval(interval) => interval.length() as f64 / DAY as f64,
        })
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// An exact number's digits and scale.
    pub fn as_decimal(&self) -> Option<(i128, u8)> {
        match *self {
            Value::Int(n) => Some((n.into(), 0)),
            Value::Decimal(digits, scale) => Some((digits, scale)),
            _ => None,
        }
    }

    /// The value as a literal.
    pub fn to_sql(&self) -> String {
        match self {
            Value::Text(text) => format!("'{}'", text.replace('\'', "''")),
            Value::Date(_) | Value::Timestamp(_) | Value::Interval(_) => {
                format!("{} '{self}'", self.data_type())
            }
            Value::Double(n) if !n.is_finite() => format!("CAST('{self}' AS DOUBLE)"),
            _ => self.to_string(),
        }
    }

    /// Values of one family compare with each other. Families only order a mixed list.
    fn family(&self) -> u8 {
        match self {
            Value::Boolean(_) => 0,
            Value::Int(_) | Value::Decimal(..) | Value::Double(_) => 1,
            Value::Text(_) => 2,
            Value::Date(_) | Value::Timestamp(_) => 3,
            Value::Interval(_) => 4,
            Value::Null => 5,
        }
    }
}

/// An integer that orders as SQL orders doubles: the zeros are equal, and NaN is the greatest.
#[inline]
pub fn double_key(n: f64) -> i64 {
    if n.is_nan() {
        return i64::MAX;
    }
    let bits = (n + 0.0).to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}

impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        use Value::*;
        match (self, other) {
            (Int(a), Int(b)) | (Timestamp(a), Timestamp(b)) => a.cmp(b),
            (Text(a), Text(b)) => a.cmp(b),
            (Date(a), Timestamp(b)) => i64::from(*a).saturating_mul(DAY).cmp(b),
            (Timestamp(_), Date(_)) => other.cmp(self).reverse(),
            (Interval(a), Interval(b)) => a.length().cmp(&b.length()),
            _ => self.family().cmp(&other.family()).then_with(|| {
                match (self.as_decimal(), other.as_decimal()) {
                    (Some(a), Some(b)) => decimal::compare(a, b),
                    _ => self.as_f64().map(double_key).cmp(&other.as_f64().map(double_key)),
                }
            }),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Text(text) => text.hash(state),
            // Whole numbers differ only in a double's upper half, which multiplicative hashes mix poorly.
            _ => self.as_f64().map(double_key).map(|key| key ^ (key >> 32)).hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Null => f.write_str("NULL"),
            Value::Boolean(b) => write!(f, "{b}"),
            Value::Int(n) => write!(f, "{n}"),
            Value::Decimal(digits, scale) => decimal::write(f, digits, scale),
            Value::Double(n) if n.is_infinite() => {
                f.write_str(if n < 0.0 { "-Infinity" } else { "Infinity" })
            }
            Value::Double(n) if n != 0.0 && !(1e-4..1e15).contains(&n.abs()) => write!(f, "{n:e}"),
            Value::Double(n) => write!(f, "{n}"),
            Value::Text(ref text) => f.write_str(text),
            Value::Date(days) => temporal::write_date(f, days.into()),
            Value::Timestamp(micros) => {
                temporal::write_date(f, micros.div_euclid(DAY))?;
                f.write_str(" ")?;
                temporal::write_clock(f, micros.rem_euclid(DAY).unsigned_abs())
            }
            Value::Interval(interval) => interval.fmt(f),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}
