//! One SQL value: a literal, a statistic's bound or a cell of a result.

mod array;
mod input;
mod output;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use array::array_items;
pub use input::uuid_text;

use crate::Numeric;
pub use crate::temporal::Interval;
use crate::temporal::{self, DAY};
use crate::types::{DataType, Enum};

/// Values are equal and ordered as `ORDER BY` has them: numbers by size whatever their type, text by
/// its bytes, NaN above every number, and NULL last.
#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Boolean(bool),
    /// An integer of any width.
    Int(i64),
    Decimal(Numeric),
    Real(f32),
    Double(f64),
    /// Cents.
    Money(i64),
    /// Also a value of any other type that is stored as its text.
    Text(Arc<str>),
    /// Text with its padding.
    Char(Arc<str>),
    /// Days since 1970-01-01.
    Date(i32),
    /// Microseconds since midnight.
    Time(i64),
    /// Microseconds since 1970-01-01.
    Timestamp(i64),
    TimestampTz(i64),
    Interval(Interval),
    /// The position of its label.
    Enum(&'static Enum, u32),
}

impl Value {
    /// The value that a type stores as this integer.
    #[inline]
    pub fn from_stored(stored: i64, ty: DataType) -> Value {
        match ty {
            DataType::Decimal { scale, .. } => Value::Decimal(Numeric::new(stored, scale)),
            DataType::Money => Value::Money(stored),
            DataType::Date => Value::Date(stored as i32),
            DataType::Time(_) => Value::Time(stored),
            DataType::Timestamp(_) => Value::Timestamp(stored),
            DataType::TimestampTz(_) => Value::TimestampTz(stored),
            DataType::Enum(definition) => Value::Enum(definition, stored as u32),
            _ => Value::Int(stored),
        }
    }

    /// The integer as which a type stores this value, if it does so.
    #[inline]
    pub fn stored(&self, ty: DataType) -> Option<i64> {
        match (self, ty) {
            (Value::Int(n), _) if ty.fixed_scale() == Some(0) => Some(*n),
            (Value::Decimal(number), _) => number.stored(ty.fixed_scale()?),
            (Value::Date(days), DataType::Date) => Some((*days).into()),
            (Value::Enum(_, position), DataType::Enum(_)) => Some((*position).into()),
            (Value::Money(n), DataType::Money) | (Value::Time(n), DataType::Time(_)) => Some(*n),
            (_, DataType::Timestamp(_) | DataType::TimestampTz(_)) => self.as_timestamp(),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    /// The type that a literal of this value has.
    pub fn data_type(&self) -> DataType {
        match self {
            Value::Null => DataType::Null,
            Value::Boolean(_) => DataType::Boolean,
            Value::Int(n) if i32::try_from(*n).is_ok() => DataType::Integer,
            Value::Int(_) => DataType::BigInt,
            Value::Decimal(number) if number.is_finite() => DataType::scaled(number.scale()),
            Value::Decimal(_) => DataType::Numeric,
            Value::Real(_) => DataType::Real,
            Value::Double(_) => DataType::Double,
            Value::Money(_) => DataType::Money,
            Value::Text(_) => DataType::Text,
            Value::Char(_) => DataType::Char(None),
            Value::Date(_) => DataType::Date,
            Value::Time(_) => DataType::TIME,
            Value::Timestamp(_) => DataType::TIMESTAMP,
            Value::TimestampTz(_) => DataType::TIMESTAMP_TZ,
            Value::Interval(_) => DataType::Interval,
            Value::Enum(definition, _) => DataType::Enum(definition),
        }
    }

    /// The position on a number line. Dates, times and intervals are all measured in days.
    pub fn as_f64(&self) -> Option<f64> {
        let in_days = |micros: i64| match micros {
            i64::MAX => f64::INFINITY,
            i64::MIN => f64::NEG_INFINITY,
            _ => micros as f64 / DAY as f64,
        };
        Some(match *self {
            Value::Null | Value::Text(_) | Value::Char(_) => return None,
            Value::Boolean(b) => u8::from(b).into(),
            Value::Int(n) => n as f64,
            Value::Decimal(ref number) => number.to_f64(),
            Value::Real(n) => n.into(),
            Value::Double(n) => n,
            Value::Money(cents) => cents as f64 / 100.0,
            Value::Date(days) => in_days(temporal::midnight(days)),
            Value::Time(micros) | Value::Timestamp(micros) | Value::TimestampTz(micros) => {
                in_days(micros)
            }
            Value::Interval(interval) => interval.length() as f64 / DAY as f64,
            Value::Enum(_, position) => position.into(),
        })
    }

    /// Text, with any padding.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::Text(text) | Value::Char(text) => Some(text),
            _ => None,
        }
    }

    /// An integer or a decimal.
    pub fn as_numeric(&self) -> Option<Numeric> {
        match self {
            Value::Int(n) => Some((*n).into()),
            Value::Decimal(number) => Some(number.clone()),
            _ => None,
        }
    }

    /// A timestamp, or the start of a date.
    pub fn as_timestamp(&self) -> Option<i64> {
        match *self {
            Value::Date(days) => Some(temporal::midnight(days)),
            Value::Timestamp(micros) | Value::TimestampTz(micros) => Some(micros),
            _ => None,
        }
    }

    /// Whether nothing can tell the two apart. Equal values may differ: 1.0 and 1.00 in a cast to text,
    /// or a month and 30 days when added to a date.
    pub fn is_identical(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Decimal(a), Value::Decimal(b)) => a == b && a.scale() == b.scale(),
            (Value::Real(a), Value::Real(b)) => a.to_bits() == b.to_bits(),
            (Value::Double(a), Value::Double(b)) => a.to_bits() == b.to_bits(),
            (Value::Char(a), Value::Char(b)) => a == b,
            (Value::Interval(a), Value::Interval(b)) => a == b,
            _ => self == other,
        }
    }

    /// The text that counts in a comparison.
    pub fn unpadded(&self) -> Option<&str> {
        match self {
            Value::Text(text) => Some(text),
            Value::Char(text) => Some(text.trim_end_matches(' ')),
            _ => None,
        }
    }

    /// Values of one family compare with each other. Families only order a mixed list.
    fn family(&self) -> u8 {
        match self {
            Value::Boolean(_) => 0,
            Value::Int(_) | Value::Decimal(_) | Value::Real(_) | Value::Double(_) => 1,
            Value::Money(_) => 2,
            Value::Text(_) | Value::Char(_) => 3,
            Value::Date(_) | Value::Timestamp(_) | Value::TimestampTz(_) => 4,
            Value::Time(_) => 5,
            Value::Interval(_) => 6,
            Value::Enum(..) => 7,
            Value::Null => 8,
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
            (Int(a), Int(b)) | (Money(a), Money(b)) | (Time(a), Time(b)) => a.cmp(b),
            (Decimal(a), Decimal(b)) => a.cmp(b),
            (Text(a), Text(b)) => a.cmp(b),
            (Interval(a), Interval(b)) => a.length().cmp(&b.length()),
            _ if self.family() != other.family() => self.family().cmp(&other.family()),
            (Int(_) | Decimal(_), Int(_) | Decimal(_)) => {
                self.as_numeric().cmp(&other.as_numeric())
            }
            (Text(_) | Char(_), _) => self.unpadded().cmp(&other.unpadded()),
            (Date(_) | Timestamp(_) | TimestampTz(_), _) => {
                self.as_timestamp().cmp(&other.as_timestamp())
            }
            _ => {
                let key = |value: &Value| value.as_f64().map(double_key);
                key(self).cmp(&key(other))
            }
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
        match self.unpadded() {
            Some(text) => text.hash(state),
            // Whole numbers differ only in a double's upper half, which multiplicative hashes mix poorly.
            None => {
                let key = self.as_f64().map(double_key);
                key.map(|key| key ^ (key >> 32)).hash(state)
            }
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.into())
    }
}
