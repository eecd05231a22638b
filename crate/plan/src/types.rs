//! SQL's types and how they combine.

use std::fmt;

/// The most digits that a decimal holds: all of them fit an `i128`.
pub const MAX_PRECISION: u8 = 38;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// The type of a bare `NULL`, which becomes whatever its context needs.
    Null,
    Boolean,
    SmallInt,
    Integer,
    BigInt,
    Decimal {
        precision: u8,
        scale: u8,
    },
    Double,
    Text,
    Date,
    Timestamp,
    Interval,
    /// A type that we do not model (uuid, json, an enum). It is stored and compared as its text.
    Opaque,
}

impl DataType {
    /// A decimal type with room for `whole` digits before the point, as far as the limit allows.
    pub fn decimal(whole: u8, scale: u8) -> DataType {
        let scale = scale.min(MAX_PRECISION);
        DataType::Decimal { precision: whole.saturating_add(scale).clamp(1, MAX_PRECISION), scale }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, DataType::SmallInt | DataType::Integer | DataType::BigInt)
    }

    pub fn is_numeric(self) -> bool {
        self.is_integer() || matches!(self, DataType::Decimal { .. } | DataType::Double)
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, DataType::Date | DataType::Timestamp)
    }

    /// Digits after the point: 0 for all but decimals.
    pub fn scale(self) -> u8 {
        match self {
            DataType::Decimal { scale, .. } => scale,
            _ => 0,
        }
    }

    /// Digits before the point, for the exact numeric types.
    pub fn whole_digits(self) -> Option<u8> {
        match self {
            DataType::SmallInt => Some(5),
            DataType::Integer => Some(10),
            DataType::BigInt => Some(19),
            DataType::Decimal { precision, scale } => Some(precision.saturating_sub(scale)),
            _ => None,
        }
    }

    /// The least and greatest value of an exact numeric type, a decimal's without its point.
    pub fn exact_range(self) -> Option<(i128, i128)> {
        match self {
            DataType::SmallInt => Some((i16::MIN.into(), i16::MAX.into())),
            DataType::Integer => Some((i32::MIN.into(), i32::MAX.into())),
            DataType::BigInt => Some((i64::MIN.into(), i64::MAX.into())),
            DataType::Decimal { precision, .. } => {
                let greatest = crate::decimal::power_of_ten(precision) - 1;
                Some((-greatest, greatest))
            }
            _ => None,
        }
    }

    /// The type to which both are cast implicitly, to be compared or to share a column.
    pub fn common(a: DataType, b: DataType) -> Option<DataType> {
        use DataType::*;
        Some(match (a, b) {
            _ if a == b => a,
            (Null, other) | (other, Null) => other,
            (Double, other) | (other, Double) if other.is_numeric() => Double,
            (Date, Timestamp) | (Timestamp, Date) => Timestamp,
            (Text, Opaque) | (Opaque, Text) => Opaque,
            _ if a.is_integer() && b.is_integer() => std::cmp::max_by_key(a, b, |ty| ty.whole_digits()),
            _ => DataType::decimal(a.whole_digits()?.max(b.whole_digits()?), a.scale().max(b.scale())),
        })
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            DataType::Null => "NULL",
            DataType::Boolean => "BOOLEAN",
            DataType::SmallInt => "SMALLINT",
            DataType::Integer => "INTEGER",
            DataType::BigInt => "BIGINT",
            DataType::Decimal { precision, scale } => return write!(f, "DECIMAL({precision},{scale})"),
            DataType::Double => "DOUBLE",
            DataType::Text => "TEXT",
            DataType::Date => "DATE",
            DataType::Timestamp => "TIMESTAMP",
            DataType::Interval => "INTERVAL",
            DataType::Opaque => "OPAQUE",
        })
    }
}

impl serde::Serialize for DataType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
