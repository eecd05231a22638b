//! SQL's types, as PostgreSQL has them.

mod coercion;
mod named;
mod stored;

use std::fmt;

pub use named::Enum;

/// The most digits that a declared decimal has, before or after its point.
pub const MAX_PRECISION: u16 = 1000;

/// The digits of a second that a time has, unless its type says fewer.
pub const SECOND_DIGITS: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataType {
    /// The type of a bare `NULL`, which becomes whatever its context needs.
    Null,
    Boolean,
    SmallInt,
    Integer,
    BigInt,
    /// A number whose values all have `scale` digits after the point, and so can be stored as integers.
    /// Only a declared one has a precision: a computed one has as many digits as it needs.
    Decimal {
        precision: Option<u16>,
        scale: u16,
    },
    /// A decimal number whose values each have a scale of their own.
    Numeric,
    Real,
    Double,
    Money,
    Text,
    /// Text of at most so many characters.
    Varchar(Option<u32>),
    /// Text that is padded to so many characters. Comparisons ignore its trailing spaces.
    Char(Option<u32>),
    Date,
    /// Each of these three has so many digits of a second.
    Time(u8),
    Timestamp(u8),
    /// An instant, which is shown in UTC.
    TimestampTz(u8),
    Interval,
    /// This and the next are stored as their canonical text, which sorts as their bytes do.
    Uuid,
    Bytes,
    Enum(&'static Enum),
    /// A type that we do not model, by its name. Its values are carried as text, and never compared.
    Opaque(&'static str),
}

impl DataType {
    pub const TIME: DataType = DataType::Time(SECOND_DIGITS);
    pub const TIMESTAMP: DataType = DataType::Timestamp(SECOND_DIGITS);
    pub const TIMESTAMP_TZ: DataType = DataType::TimestampTz(SECOND_DIGITS);
    /// An integer of any length.
    pub const WHOLE: DataType = DataType::Decimal {
        precision: None,
        scale: 0,
    };
    /// The type of a parameter, or of a function that we do not know.
    pub const UNKNOWN: DataType = DataType::Opaque("unknown");

    /// A declared decimal with room for `whole` digits before the point.
    pub fn decimal(whole: u16, scale: u16) -> DataType {
        DataType::Decimal {
            precision: Some(whole.saturating_add(scale).max(1)),
            scale,
        }
    }

    /// A computed decimal.
    pub fn scaled(scale: u16) -> DataType {
        if scale > MAX_PRECISION {
            DataType::Numeric
        } else {
            DataType::Decimal {
                precision: None,
                scale,
            }
        }
    }

    /// The type without its limit of length or precision.
    pub fn unlimited(self) -> DataType {
        match self {
            DataType::Decimal { scale, .. } => DataType::scaled(scale),
            DataType::Varchar(_) => DataType::Varchar(None),
            DataType::Char(_) => DataType::Char(None),
            DataType::Time(_) => DataType::TIME,
            DataType::Timestamp(_) => DataType::TIMESTAMP,
            DataType::TimestampTz(_) => DataType::TIMESTAMP_TZ,
            other => other,
        }
    }

    /// The type as PostgreSQL's operators know it: with neither a limit nor a scale.
    pub fn base(self) -> DataType {
        if self.is_decimal() {
            DataType::Numeric
        } else {
            self.unlimited()
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Self::SmallInt | Self::Integer | Self::BigInt)
    }

    pub fn is_decimal(self) -> bool {
        matches!(self, DataType::Decimal { .. } | DataType::Numeric)
    }

    pub fn is_float(self) -> bool {
        matches!(self, DataType::Real | DataType::Double)
    }

    pub fn is_numeric(self) -> bool {
        self.is_integer() || self.is_decimal() || self.is_float()
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Varchar(_) | Self::Char(_))
    }

    /// A date or a timestamp.
    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Date | Self::Timestamp(_) | Self::TimestampTz(_))
    }

    pub fn is_opaque(self) -> bool {
        matches!(self, DataType::Opaque(_))
    }

    /// Whether trailing spaces are padding.
    #[inline]
    pub fn is_padded(self) -> bool {
        matches!(self, DataType::Char(_))
    }

    pub fn is_stored_as_text(self) -> bool {
        self.is_text() || matches!(self, DataType::Uuid | DataType::Bytes | DataType::Opaque(_))
    }

    /// The digits after the point, for the numbers whose values all have the same.
    pub fn fixed_scale(self) -> Option<u16> {
        match self {
            DataType::Decimal { scale, .. } => Some(scale),
            _ if self.is_integer() => Some(0),
            _ => None,
        }
    }

    /// The most digits before the point, for the exact numbers that have a limit.
    pub fn whole_digits(self) -> Option<u16> {
        match self {
            DataType::SmallInt => Some(5),
            DataType::Integer => Some(10),
            DataType::BigInt => Some(19),
            DataType::Decimal { precision, scale } => Some(precision?.saturating_sub(scale)),
            _ => None,
        }
    }

    /// The 64-bit integers that stand for finite values of an integer, decimal, money or date type.
    pub fn stored_range(self) -> Option<std::ops::RangeInclusive<i64>> {
        Some(match self {
            DataType::SmallInt => i16::MIN.into()..=i16::MAX.into(),
            DataType::Integer => i32::MIN.into()..=i32::MAX.into(),
            DataType::Decimal {
                precision: Some(precision @ ..=18),
                ..
            } => {
                let greatest = 10i64.pow(precision.into()) - 1;
                -greatest..=greatest
            }
            DataType::BigInt | DataType::Decimal { .. } | DataType::Money => i64::MIN..=i64::MAX,
            DataType::Date => crate::temporal::DATES,
            _ => return None,
        })
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use DataType::*;
        let name = match self {
            Null => "NULL",
            Boolean => "BOOLEAN",
            SmallInt => "SMALLINT",
            Integer => "INTEGER",
            BigInt => "BIGINT",
            Decimal {
                precision: Some(precision),
                scale,
            } => {
                return write!(f, "DECIMAL({precision},{scale})");
            }
            Decimal { .. } | Numeric => "NUMERIC",
            Real => "REAL",
            Double => "DOUBLE",
            Money => "MONEY",
            Text => "TEXT",
            Varchar(_) => "VARCHAR",
            Char(Some(_)) => "CHAR",
            Char(None) => "BPCHAR",
            Date => "DATE",
            Time(_) => "TIME",
            Timestamp(_) => "TIMESTAMP",
            TimestampTz(_) => "TIMESTAMPTZ",
            Interval => "INTERVAL",
            Uuid => "UUID",
            Bytes => "BYTEA",
            Enum(definition) => &definition.name,
            Opaque(name) => name,
        };
        match *self {
            Varchar(Some(length)) | Char(Some(length)) => write!(f, "{name}({length})"),
            Time(digits) | Timestamp(digits) | TimestampTz(digits) if digits < SECOND_DIGITS => {
                write!(f, "{name}({digits})")
            }
            _ => f.write_str(name),
        }
    }
}
