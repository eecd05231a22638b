//! The type names of five engines, and the types that stand for them.

use plan::DataType;
use plan::types::MAX_PRECISION;

/// What a bare `NUMERIC` holds here. PostgreSQL's has no fixed scale.
const BARE_NUMERIC: DataType = DataType::Decimal { precision: MAX_PRECISION, scale: 10 };

/// Reads a lower-case type name with its arguments, such as `numeric(10,2)`. An unknown one is opaque.
pub fn named(ty: &str) -> DataType {
    if ty.ends_with(']') || ty.ends_with("array") {
        return DataType::Opaque;
    }
    let base = ty.split(['(', ' ']).next().unwrap_or_default();
    let unsigned = ty.contains("unsigned");
    match base {
        "bool" | "boolean" => DataType::Boolean,
        "bit" if matches!(ty, "bit" | "bit(1)") => DataType::Boolean,
        "tinyint" | "utinyint" | "int1" | "year" => DataType::SmallInt,
        "smallint" | "int2" | "smallserial" if !unsigned => DataType::SmallInt,
        "smallint" | "usmallint" | "mediumint" => DataType::Integer,
        "int" | "integer" | "int4" | "int32" | "serial" if !unsigned => DataType::Integer,
        "int" | "integer" | "uinteger" | "bigint" | "int8" | "int64" | "long" | "bigserial" | "oid" => {
            DataType::BigInt
        }
        "signed" | "unsigned" => DataType::BigInt,
        "hugeint" | "ubigint" => DataType::decimal(MAX_PRECISION, 0),
        "decimal" | "numeric" | "dec" | "number" => decimal(&arguments(ty)),
        "money" | "smallmoney" => DataType::decimal(15, 4),
        "real" | "float" | "float4" | "float8" | "float64" | "double" => DataType::Double,
        "text" | "string" | "char" | "character" | "varchar" | "varchar2" | "bpchar" | "name" | "clob" => {
            DataType::Text
        }
        "nchar" | "nvarchar" | "national" | "ntext" | "tinytext" | "mediumtext" | "longtext" | "enum" => {
            DataType::Text
        }
        "date" => DataType::Date,
        "timestamp" | "timestamptz" | "datetime" | "datetime2" | "smalldatetime" | "datetimeoffset" => {
            DataType::Timestamp
        }
        "interval" => DataType::Interval,
        _ => DataType::Opaque,
    }
}

/// The numbers in a type's parentheses.
pub(crate) fn arguments(ty: &str) -> Vec<u32> {
    let inside = ty.split(['(', ')']).nth(1).unwrap_or_default();
    inside.split(',').filter_map(|number| number.trim().parse().ok()).collect()
}

fn decimal(arguments: &[u32]) -> DataType {
    let small = |n: u32| n.min(MAX_PRECISION.into()) as u8;
    match *arguments {
        [] => BARE_NUMERIC,
        [precision] => DataType::decimal(small(precision), 0),
        [precision, scale, ..] => DataType::decimal(small(precision.saturating_sub(scale)), small(scale)),
    }
}
