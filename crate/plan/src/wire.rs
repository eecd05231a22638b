//! Types, values, vectors and expressions cross between workers as text, which loses no digit and no NaN.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::types::DataType;
use crate::value::Value;
use crate::vector::{Vector, VectorBuilder};
use crate::{Expr, ExprKind};

/// A type's name, and what that leaves out.
#[derive(Serialize, Deserialize)]
enum WireType {
    Named(String),
    Scaled(u16),
    Enum(String, Vec<String>),
    Opaque(String),
}

impl From<DataType> for WireType {
    fn from(ty: DataType) -> WireType {
        match ty {
            DataType::Decimal {
                precision: None,
                scale,
            } => WireType::Scaled(scale),
            DataType::Enum(definition) => {
                WireType::Enum(definition.name.clone(), definition.labels.clone())
            }
            DataType::Opaque(name) => WireType::Opaque(name.into()),
            _ => WireType::Named(ty.to_string()),
        }
    }
}

impl WireType {
    fn read<E: Error>(self) -> Result<DataType, E> {
        match self {
            WireType::Named(name) => {
                named(&name).ok_or_else(|| E::custom(format!("{name} is not a type")))
            }
            WireType::Scaled(scale) => Ok(DataType::scaled(scale)),
            WireType::Enum(name, labels) => Ok(DataType::enumerated(&name, labels)),
            WireType::Opaque(name) => Ok(DataType::opaque(&name)),
        }
    }
}

/// For `#[serde(with)]`. Without it a type is only its name, which leaves out an enum's labels.
pub(crate) mod whole_type {
    use super::*;

    pub fn serialize<S: Serializer>(ty: &DataType, serializer: S) -> Result<S::Ok, S::Error> {
        WireType::from(*ty).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DataType, D::Error> {
        WireType::deserialize(deserializer)?.read()
    }
}

impl Serialize for DataType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for DataType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<DataType, D::Error> {
        WireType::Named(String::deserialize(deserializer)?).read()
    }
}

/// The inverse of a type's `Display`.
fn named(name: &str) -> Option<DataType> {
    use DataType::*;
    let mut parts = name.trim_end_matches(')').split(['(', ',']);
    let word = parts.next()?;
    let limit: Option<u32> = parts.next().and_then(|part| part.parse().ok());
    let digits = limit.map_or(crate::types::SECOND_DIGITS, |digits| digits as u8);
    Some(match word {
        "NULL" => Null,
        "BOOLEAN" => Boolean,
        "SMALLINT" => SmallInt,
        "INTEGER" => Integer,
        "BIGINT" => BigInt,
        "DECIMAL" => Decimal {
            precision: Some(limit? as u16),
            scale: parts.next()?.parse().ok()?,
        },
        "NUMERIC" => Numeric,
        "REAL" => Real,
        "DOUBLE" => Double,
        "MONEY" => Money,
        "TEXT" => Text,
        "VARCHAR" => Varchar(limit),
        "CHAR" | "BPCHAR" => Char(limit),
        "DATE" => Date,
        "TIME" => Time(digits),
        "TIMESTAMP" => Timestamp(digits),
        "TIMESTAMPTZ" => TimestampTz(digits),
        "INTERVAL" => Interval,
        "UUID" => Uuid,
        "BYTEA" => Bytes,
        "OPAQUE" => Opaque("OPAQUE"),
        _ => return None,
    })
}

fn cell(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        _ => Some(value.to_string()),
    }
}

fn parse_cell<E: Error>(cell: Option<String>, ty: DataType) -> Result<Value, E> {
    let Some(text) = cell else {
        return Ok(Value::Null);
    };
    Value::read(&text, ty).map_err(E::custom)
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (WireType::from(self.data_type()), cell(self)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        let (ty, cell): (WireType, _) = Deserialize::deserialize(deserializer)?;
        parse_cell(cell, ty.read()?)
    }
}

impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells: Vec<_> = self.values().map(|value| cell(&value)).collect();
        (WireType::from(self.ty), cells).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Vector, D::Error> {
        let (ty, cells): (WireType, Vec<Option<String>>) = Deserialize::deserialize(deserializer)?;
        let ty = ty.read()?;
        let mut builder = VectorBuilder::new(ty);
        for cell in cells {
            builder.push(&parse_cell(cell, ty)?);
        }
        Ok(builder.finish())
    }
}

/// A part of an expression, and how many operands it has. The parts are listed, parents first,
/// because a reader of JSON refuses deep nesting.
type WirePart = (ExprKind, usize, WireType);

impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut parts: Vec<WirePart> = Vec::new();
        self.walk(&mut |part| parts.push((part.kind.clone(), part.args.len(), part.ty.into())));
        parts.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Expr {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Expr, D::Error> {
        let cut_short = || D::Error::custom("an expression was cut short");
        let parts = Vec::<WirePart>::deserialize(deserializer)?;
        let mut read: Vec<Expr> = Vec::new();
        for (kind, operands, ty) in parts.into_iter().rev() {
            let first = read.len().checked_sub(operands).ok_or_else(cut_short)?;
            let expr = Expr::new(kind, read.drain(first..).rev(), ty.read()?);
            read.push(expr);
        }
        read.pop().ok_or_else(cut_short)
    }
}
