//! The type names of five engines, and the types that stand for them.

use plan::DataType;
use plan::types::{MAX_PRECISION, SECOND_DIGITS};

use crate::syntax::Flavor;

/// The longest `CHAR(n)` or `VARCHAR(n)` that PostgreSQL allows.
const MAX_LENGTH: u32 = 10_485_760;

/// Reads a lower-case type name with its arguments, such as `numeric(10,2)`. An unknown one is opaque.
pub fn named(ty: &str) -> DataType {
    known(ty).unwrap_or_else(|| DataType::opaque(ty))
}

/// The same, as the engine of a script means it.
pub(crate) fn in_flavor(ty: &str, flavor: Flavor) -> DataType {
    use Flavor::{MySql, SqlServer, Sqlite};
    let base = ty.split(['(', ' ']).next().unwrap_or_default();
    match (flavor, base, &arguments(ty)[..]) {
        (MySql | Sqlite, "char" | "character" | "nchar" | "national", length) => {
            DataType::Varchar(length.first().copied())
        }
        (MySql, "float", [] | [_, _]) => DataType::Real,
        (MySql | Sqlite, "real", _) => DataType::Double,
        (MySql, "decimal" | "numeric" | "dec", []) => DataType::decimal(10, 0),
        (MySql, "datetime" | "timestamp", []) => DataType::Timestamp(0),
        (MySql, "serial", _) | (MySql, "bit", [2..=63]) | (Sqlite, "int" | "integer", _) => {
            DataType::BigInt
        }
        (MySql, "bit", [64]) => DataType::decimal(20, 0),
        (MySql, "set", _) | (SqlServer, "sysname", _) => DataType::Text,
        (SqlServer, "money", _) => DataType::decimal(15, 4),
        (SqlServer, "decimal" | "numeric" | "dec", []) => DataType::decimal(18, 0),
        (SqlServer, "timestamp" | "rowversion", _) => DataType::Bytes,
        _ => named(ty),
    }
}

fn known(ty: &str) -> Option<DataType> {
    if ty.ends_with(']') || ty.ends_with("array") {
        return None;
    }
    let ty = ty.strip_prefix("pg_catalog.").unwrap_or(ty);
    let base = ty.split(['(', ' ']).next().unwrap_or_default();
    let arguments = arguments(ty);
    let unsigned = ty.contains("unsigned");
    let has_zone = ty.ends_with("with time zone");
    let first = arguments.first().copied();
    let length = first.filter(|length| (1..=MAX_LENGTH).contains(length));
    let digits = first.unwrap_or(u32::MAX).min(SECOND_DIGITS.into()) as u8;
    Some(match base {
        "bool" | "boolean" => DataType::Boolean,
        "bit" if matches!(ty, "bit" | "bit(1)") => DataType::Boolean,
        "tinyint" | "utinyint" | "int1" | "year" => DataType::SmallInt,
        "smallint" | "int2" | "smallserial" | "serial2" if !unsigned => DataType::SmallInt,
        "smallint" | "usmallint" | "mediumint" => DataType::Integer,
        "int" | "integer" | "int4" | "int32" | "serial" | "serial4" if !unsigned => {
            DataType::Integer
        }
        "int" | "integer" | "uinteger" | "bigint" | "int8" | "int64" | "long" | "oid" => {
            DataType::BigInt
        }
        "bigserial" | "serial8" | "signed" | "unsigned" => DataType::BigInt,
        "hugeint" | "ubigint" => DataType::decimal(39, 0),
        // A scale below zero rounds to tens or hundreds.
        "decimal" | "numeric" | "dec" | "number" if !ty.contains('-') => decimal(&arguments)?,
        "money" => DataType::Money,
        "smallmoney" => DataType::decimal(6, 4),
        "real" | "float4" => DataType::Real,
        "float" if matches!(arguments.as_slice(), [..=24]) => DataType::Real,
        "float" | "float8" | "float64" | "double" => DataType::Double,
        "text" | "string" | "name" | "clob" | "ntext" | "tinytext" | "mediumtext" | "longtext"
        | "enum" => DataType::Text,
        "varchar" | "varchar2" | "nvarchar" => DataType::Varchar(length),
        "char" | "character" | "nchar" | "national" if ty.contains("var") => {
            DataType::Varchar(length)
        }
        "char" | "character" | "nchar" | "national" => DataType::Char(length.or(Some(1))),
        "bpchar" => DataType::Char(length),
        "date" => DataType::Date,
        "time" if !has_zone => DataType::Time(digits),
        "timestamp" if has_zone => DataType::TimestampTz(digits),
        "timestamptz" | "datetimeoffset" => DataType::TimestampTz(digits),
        "timestamp" | "datetime" | "datetime2" | "smalldatetime" => DataType::Timestamp(digits),
        // Any other list of fields, or a precision, cuts values short.
        "interval" if digits == SECOND_DIGITS && (!ty.contains(' ') || ty.contains("second")) => {
            DataType::Interval
        }
        "uuid" | "uniqueidentifier" => DataType::Uuid,
        "bytea" | "blob" | "tinyblob" | "mediumblob" | "longblob" | "binary" | "varbinary"
        | "image" => DataType::Bytes,
        _ => return None,
    })
}

/// The numbers in a type's parentheses.
fn arguments(ty: &str) -> Vec<u32> {
    let inside = ty.split(['(', ')']).nth(1).unwrap_or_default();
    let number = |text: &str| text.trim().parse().ok();
    inside.split(',').filter_map(number).collect()
}

fn decimal(arguments: &[u32]) -> Option<DataType> {
    let (precision, scale) = match *arguments {
        [] => return Some(DataType::Numeric),
        [precision] => (precision, 0),
        [precision, scale, ..] => (precision, scale),
    };
    if precision.max(scale) > MAX_PRECISION.into() {
        return None;
    }
    Some(DataType::Decimal {
        precision: Some(precision as u16),
        scale: scale as u16,
    })
}
