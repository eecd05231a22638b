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
    Time {
        nanos_per_tick: i128,
        is_utc: bool,
    },
    Timestamp {
        nanos_per_tick: i128,
        is_utc: bool,
    },
    /// Writers fill its nanoseconds with noise, which DuckDB drops.
    Int96,
    Interval,
    Uuid,
    Bytes,
}

impl Meaning {
    fn of(ty: &ParquetType) -> Option<Meaning> {
        let annotation = ty.annotation.as_deref().unwrap_or_default();
        // A converted type has its unit in its name.
        let (annotation, suffix) = annotation.split_once('_').unwrap_or((annotation, ""));
        let nanos_per_tick = match ty.unit.as_deref().unwrap_or(suffix) {
            "MILLIS" => 1_000_000,
            "MICROS" => 1_000,
            _ => 1,
        };
        let is_utc = ty.is_adjusted_to_utc == Some(true);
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
                let precision = u16::try_from(ty.precision?)
                    .ok()
                    .filter(|digits| (1..=1000).contains(digits))?;
                let scale = u16::try_from(ty.scale.unwrap_or(0))
                    .ok()
                    .filter(|&scale| scale <= precision)?;
                Meaning::Decimal {
                    precision,
                    scale,
                    is_bytes: physical.ends_with("ARRAY"),
                }
            }
            ("INT32", "DATE") => Meaning::Date,
            ("INT32" | "INT64", "TIME") => Meaning::Time {
                nanos_per_tick,
                is_utc,
            },
            ("INT64", "TIMESTAMP") => Meaning::Timestamp {
                nanos_per_tick,
                is_utc,
            },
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
            Meaning::Time { is_utc: true, .. } => DataType::opaque("timetz"),
            Meaning::Time { .. } => DataType::TIME,
            Meaning::Timestamp { is_utc: true, .. } => DataType::TIMESTAMP_TZ,
            Meaning::Timestamp { .. } | Meaning::Int96 => DataType::TIMESTAMP,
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
            Meaning::Unsigned64 => Some(Value::Decimal(Numeric::new(
                cell.parsed::<i64>()?.cast_unsigned(),
                0,
            ))),
            Meaning::Float16 => Some(Value::Real(float16(u16::from_le_bytes(
                cell.bytes().try_into().ok()?,
            )))),
            Meaning::Decimal {
                scale,
                is_bytes: true,
                ..
            } => Value::decimal(&Numeric::from_be_bytes(cell.bytes(), scale), ty),
            Meaning::Decimal { scale, .. } => {
                Value::decimal(&Numeric::new(cell.parsed::<i64>()?, scale), ty)
            }
            Meaning::Date => match cell.parsed::<i32>()? {
                i32::MAX => Value::parse("infinity", ty),
                days if days == -i32::MAX => Value::parse("-infinity", ty),
                days if temporal::DATES.contains(&days.into()) => Some(Value::Date(days)),
                _ => None,
            },
            Meaning::Time {
                nanos_per_tick,
                is_utc,
            } => {
                let micros =
                    i64::try_from(whole_micros(cell.parsed::<i64>()?, nanos_per_tick)?).ok()?;
                if !(0..=DAY).contains(&micros) {
                    return None;
                }
                Some(if is_utc {
                    format!("{}+00", Value::Time(micros)).as_str().into()
                } else {
                    Value::Time(micros)
                })
            }
            Meaning::Timestamp { nanos_per_tick, .. } => match cell.parsed::<i64>()? {
                i64::MAX => Value::parse("infinity", ty),
                ticks if ticks == -i64::MAX => Value::parse("-infinity", ty),
                ticks => Some(Value::from_stored(
                    temporal::checked(whole_micros(ticks, nanos_per_tick)?).ok()?,
                    ty,
                )),
            },
            Meaning::Int96 => Some(Value::Timestamp(
                temporal::checked(cell.parsed::<i128>()?.div_euclid(1000)).ok()?,
            )),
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
            Meaning::Uuid => Value::parse(
                &format!(
                    "{:032x}",
                    u128::from_be_bytes(cell.bytes().try_into().ok()?)
                ),
                ty,
            ),
            Meaning::Bytes => Some(Value::bytes(cell.bytes())),
        }
    }
}

fn whole_micros(ticks: i64, nanos_per_tick: i128) -> Option<i128> {
    let nanos = i128::from(ticks) * nanos_per_tick;
    if nanos % 1000 == 0 {
        Some(nanos / 1000)
    } else {
        None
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
            Meaning::Time {
                nanos_per_tick: 1, ..
            }
            | Meaning::Timestamp {
                nanos_per_tick: 1, ..
            } => "has times finer than a microsecond".to_owned(),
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
        let first = definitions
            .first()
            .ok_or_else(|| Error::input("there are no columns"))?;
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
