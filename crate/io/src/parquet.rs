//! What Parquet's values mean. A library decodes the file, in Rust on the command line and in JavaScript in the
//! page, and hands over the numbers and bytes that it stores. Types are decided here, as DuckDB decides them.

use plan::temporal::{self, DAY, Interval};
use plan::vector::VectorBuilder;
use plan::{ColumnDefinition, DataType, Error, Numeric, Result, Value, Vector, same_name};
use serde::Deserialize;
use ts_rs::TS;

use crate::LoadedRows;

/// Some of a file's rows.
#[derive(Deserialize, TS)]
pub struct ParquetSlice {
    pub rows: usize,
    pub columns: Vec<ParquetColumn>,
}

#[derive(Deserialize, TS)]
pub struct ParquetColumn {
    pub name: String,
    /// `None` for a list, a map or a struct.
    #[serde(rename = "type")]
    pub ty: Option<ParquetType>,
    pub cells: Vec<Option<ParquetCell>>,
    /// Why the library could not decode it.
    pub failure: Option<String>,
}

/// A column's entry in the file's schema, with the names that the format's specification uses.
#[derive(Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ParquetType {
    pub physical: String,
    /// The logical type or, in a file that has none, the converted type.
    pub annotation: Option<String>,
    pub unit: Option<String>,
    pub is_adjusted_to_utc: Option<bool>,
    pub is_signed: Option<bool>,
    pub precision: Option<i32>,
    pub scale: Option<i32>,
}

/// A value as it is stored. An INT96 is given as nanoseconds since 1970.
#[derive(Deserialize, TS)]
#[serde(untagged)]
pub enum ParquetCell {
    /// A number's digits, a truth value, or bytes that happen to be UTF-8.
    Text(String),
    Bytes(Vec<u8>),
}

impl ParquetCell {
    fn bytes(&self) -> &[u8] {
        match self {
            ParquetCell::Text(text) => text.as_bytes(),
            ParquetCell::Bytes(bytes) => bytes,
        }
    }

    fn text(&self) -> Option<&str> {
        str::from_utf8(self.bytes()).ok()
    }

    fn parsed<T: std::str::FromStr>(&self) -> Option<T> {
        self.text()?.parse().ok()
    }
}

/// How a column's stored values become ours.
#[derive(Clone, Copy)]
enum Meaning {
    /// SQL reads the cell's text as this type.
    Plain(DataType),
    Unsigned32,
    Unsigned64,
    Float16,
    Decimal {
        precision: u16,
        scale: u16,
        is_bytes: bool,
    },
    Date,
    Time(Ticks),
    Timestamp(Ticks),
    /// Writers fill its nanoseconds with noise, which DuckDB drops.
    Int96,
    Interval,
    Uuid,
    Bytes,
}

/// How a time or a timestamp is counted.
#[derive(Clone, Copy)]
struct Ticks {
    nanos_each: i128,
    is_utc: bool,
}

impl Ticks {
    /// `None` if there is a part of a microsecond left.
    fn whole_micros(self, ticks: i64) -> Option<i128> {
        let nanos = i128::from(ticks) * self.nanos_each;
        if nanos % 1000 != 0 {
            return None;
        }
        Some(nanos / 1000)
    }
}

impl Meaning {
    fn of(ty: &ParquetType) -> Option<Meaning> {
        let annotation = ty.annotation.as_deref().unwrap_or_default();
        // A converted type has its unit in its name.
        let (annotation, suffix) = annotation.split_once('_').unwrap_or((annotation, ""));
        let nanos_each = match ty.unit.as_deref().unwrap_or(suffix) {
            "MILLIS" => 1_000_000,
            "MICROS" => 1_000,
            _ => 1,
        };
        let is_utc = ty.is_adjusted_to_utc == Some(true);
        let ticks = Ticks { nanos_each, is_utc };
        let is_unsigned = annotation == "UINT" || ty.is_signed == Some(false);
        Some(match (ty.physical.as_str(), annotation) {
            ("BOOLEAN", "") => Meaning::Plain(DataType::Boolean),
            ("INT32", "UINT" | "INTEGER") if is_unsigned => Meaning::Unsigned32,
            ("INT64", "UINT" | "INTEGER") if is_unsigned => Meaning::Unsigned64,
            ("INT32", "" | "INT" | "INTEGER") | (_, "NULL") => Meaning::Plain(DataType::Integer),
            ("INT64", "" | "INT" | "INTEGER") => Meaning::Plain(DataType::BigInt),
            ("FLOAT", "") => Meaning::Plain(DataType::Real),
            ("DOUBLE", "") => Meaning::Plain(DataType::Double),
            ("FIXED_LEN_BYTE_ARRAY", "FLOAT16") => Meaning::Float16,
            (physical @ ("INT32" | "INT64" | "BYTE_ARRAY" | "FIXED_LEN_BYTE_ARRAY"), "DECIMAL") => {
                let precision = u16::try_from(ty.precision?).ok()?;
                let scale = u16::try_from(ty.scale.unwrap_or(0)).ok()?;
                if !(1..=1000).contains(&precision) || scale > precision {
                    return None;
                }
                Meaning::Decimal {
                    precision,
                    scale,
                    is_bytes: physical.ends_with("ARRAY"),
                }
            }
            ("INT32", "DATE") => Meaning::Date,
            ("INT32" | "INT64", "TIME") => Meaning::Time(ticks),
            ("INT64", "TIMESTAMP") => Meaning::Timestamp(ticks),
            ("INT96", "") => Meaning::Int96,
            ("FIXED_LEN_BYTE_ARRAY", "INTERVAL") => Meaning::Interval,
            ("FIXED_LEN_BYTE_ARRAY", "UUID") => Meaning::Uuid,
            ("BYTE_ARRAY" | "FIXED_LEN_BYTE_ARRAY", "STRING" | "UTF8" | "ENUM") => {
                Meaning::Plain(DataType::Text)
            }
            ("BYTE_ARRAY", "JSON") => Meaning::Plain(DataType::opaque("json")),
            ("BYTE_ARRAY" | "FIXED_LEN_BYTE_ARRAY", "" | "BSON") => Meaning::Bytes,
            _ => return None,
        })
    }

    fn data_type(self) -> DataType {
        match self {
            Meaning::Plain(ty) => ty,
            Meaning::Unsigned32 => DataType::BigInt,
            Meaning::Unsigned64 => DataType::decimal(20, 0),
            Meaning::Float16 => DataType::Real,
            Meaning::Decimal {
                precision, scale, ..
            } => DataType::decimal(precision - scale, scale),
            Meaning::Date => DataType::Date,
            Meaning::Time(ticks) if ticks.is_utc => DataType::opaque("timetz"),
            Meaning::Time(_) => DataType::TIME,
            Meaning::Timestamp(ticks) if ticks.is_utc => DataType::TIMESTAMP_TZ,
            Meaning::Timestamp(_) | Meaning::Int96 => DataType::TIMESTAMP,
            Meaning::Interval => DataType::Interval,
            Meaning::Uuid => DataType::Uuid,
            Meaning::Bytes => DataType::Bytes,
        }
    }

    /// `None` if our type cannot hold it exactly.
    fn value(self, cell: &ParquetCell, ty: DataType) -> Option<Value> {
        match self {
            Meaning::Plain(_) => Value::parse(cell.text()?, ty),
            Meaning::Unsigned32 => Some(Value::Int(cell.parsed::<i32>()?.cast_unsigned().into())),
            Meaning::Unsigned64 => {
                let number = cell.parsed::<i64>()?.cast_unsigned();
                Some(Value::Decimal(Numeric::new(number, 0)))
            }
            Meaning::Float16 => {
                let bits = u16::from_le_bytes(cell.bytes().try_into().ok()?);
                Some(Value::Real(float16(bits)))
            }
            Meaning::Decimal {
                scale, is_bytes, ..
            } if is_bytes => Value::decimal(&Numeric::from_be_bytes(cell.bytes(), scale), ty),
            Meaning::Decimal { scale, .. } => {
                Value::decimal(&Numeric::new(cell.parsed::<i64>()?, scale), ty)
            }
            Meaning::Date => match cell.parsed::<i32>()? {
                i32::MAX => Value::parse("infinity", ty),
                days if days == -i32::MAX => Value::parse("-infinity", ty),
                days if temporal::DATES.contains(&days.into()) => Some(Value::Date(days)),
                _ => None,
            },
            Meaning::Time(ticks) => {
                let micros = i64::try_from(ticks.whole_micros(cell.parsed()?)?).ok()?;
                match Value::Time(micros) {
                    _ if !(0..=DAY).contains(&micros) => None,
                    time if ticks.is_utc => Some(format!("{time}+00").as_str().into()),
                    time => Some(time),
                }
            }
            Meaning::Timestamp(ticks) => match cell.parsed::<i64>()? {
                i64::MAX => Value::parse("infinity", ty),
                count if count == -i64::MAX => Value::parse("-infinity", ty),
                count => {
                    let micros = temporal::checked(ticks.whole_micros(count)?).ok()?;
                    Some(Value::from_stored(micros, ty))
                }
            },
            Meaning::Int96 => {
                let micros = cell.parsed::<i128>()?.div_euclid(1000);
                temporal::checked(micros).ok().map(Value::Timestamp)
            }
            Meaning::Interval => {
                let (&[months, days, millis], []) = cell.bytes().as_chunks::<4>() else {
                    return None;
                };
                let micros = i64::from(u32::from_le_bytes(millis)) * 1000;
                Some(Value::Interval(Interval {
                    months: i32::from_le_bytes(months),
                    days: i32::from_le_bytes(days),
                    micros,
                }))
            }
            Meaning::Uuid => {
                let bits = u128::from_be_bytes(cell.bytes().try_into().ok()?);
                Value::parse(&format!("{bits:032x}"), ty)
            }
            Meaning::Bytes => Some(Value::bytes(cell.bytes())),
        }
    }
}

/// A sign, five bits of exponent and ten of fraction.
fn float16(bits: u16) -> f32 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1f), f32::from(bits & 0x3ff));
    let size = match exponent {
        0 => libm::ldexpf(fraction, -24),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        _ => libm::ldexpf(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

impl ParquetColumn {
    /// Its values, or why it cannot be read.
    fn vector(&self, meaning: Option<Meaning>, rows: usize) -> Result<Vector, String> {
        let stored = self.ty.as_ref().ok_or("holds lists, maps or structs")?;
        let type_name = stored.annotation.as_ref().unwrap_or(&stored.physical);
        let meaning = meaning.ok_or_else(|| format!("has the Parquet type {type_name}"))?;
        if let Some(failure) = &self.failure {
            return Err(format!("cannot be decoded ({failure})"));
        }
        if self.cells.len() != rows {
            return Err("has too few values or too many".into());
        }
        let ty = meaning.data_type();
        let misfit = || match meaning {
            Meaning::Time(ticks) | Meaning::Timestamp(ticks) if ticks.nanos_each == 1 => {
                "has times finer than a microsecond".to_owned()
            }
            _ => format!("has a value that {ty} cannot hold"),
        };
        let mut builder = VectorBuilder::new(ty);
        for cell in &self.cells {
            match cell {
                Some(cell) => builder.push(&meaning.value(cell, ty).ok_or_else(misfit)?),
                None => builder.push_null(),
            }
        }
        Ok(builder.finish())
    }
}

impl LoadedRows {
    /// A column that cannot be read exactly is marked as unknown, so that no query reads the NULLs in its place.
    pub fn from_parquet(ParquetSlice { rows, columns }: ParquetSlice) -> Result<LoadedRows> {
        let (mut definitions, mut vectors) = (Vec::<ColumnDefinition>::new(), Vec::new());
        for column in &columns {
            let mut name = column.name.clone();
            while definitions
                .iter()
                .any(|earlier| same_name(&earlier.name, &name))
            {
                name += "_1";
            }
            let meaning = column.ty.as_ref().and_then(Meaning::of);
            let ty = meaning.map_or(DataType::opaque("unread"), Meaning::data_type);
            let mut definition = ColumnDefinition::of_file(name, ty);
            vectors.push(column.vector(meaning, rows).unwrap_or_else(|reason| {
                definition.unknown = Some(format!("which {reason}").into());
                Vector::nulls(ty, rows)
            }));
            definitions.push(definition);
        }
        let Some(first) = definitions.first() else {
            return Err(Error::input("there are no columns"));
        };
        // Only decoded values bear out the number of rows, which may be damaged too.
        if let Some(reason) = &first.unknown
            && columns.iter().all(|column| column.cells.len() != rows)
        {
            return Err(Error::input(format!(
                "no column can be read, starting with {}, {reason}",
                first.name
            )));
        }
        Ok(LoadedRows::of_values(definitions, vectors))
    }
}
