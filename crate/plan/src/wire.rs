//! Types, values and vectors cross between workers as text, which loses no digit and no NaN.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::types::DataType;
use crate::value::Value;
use crate::vector::Vector;

impl<'de> Deserialize<'de> for DataType {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<DataType, D::Error> {
        use DataType::*;
        let name = String::deserialize(deserializer)?;
        let decimal = || {
            let (precision, scale) = name.strip_prefix("DECIMAL(")?.strip_suffix(')')?.split_once(',')?;
            Some(Decimal { precision: precision.parse().ok()?, scale: scale.parse().ok()? })
        };
        let plain =
            [Integer, Text, BigInt, Date, Double, Boolean, SmallInt, Timestamp, Interval, Opaque, Null];
        let found = decimal().or_else(|| plain.into_iter().find(|ty| ty.to_string() == name));
        found.ok_or_else(|| D::Error::custom(format!("{name} is not a type")))
    }
}

fn cell(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| value.to_string())
}

fn parse_cell<E: Error>(cell: Option<String>, ty: DataType) -> Result<Value, E> {
    let Some(text) = cell else { return Ok(Value::Null) };
    Value::parse(&text, ty).ok_or_else(|| E::custom(format!("{text} is not a {ty}")))
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.data_type(), cell(self)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        let (ty, cell) = Deserialize::deserialize(deserializer)?;
        parse_cell(cell, ty)
    }
}

impl Serialize for Vector {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.ty, self.values().map(|value| cell(&value)).collect::<Vec<_>>()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Vector, D::Error> {
        let (ty, cells): (DataType, Vec<Option<String>>) = Deserialize::deserialize(deserializer)?;
        let values = cells.into_iter().map(|cell| parse_cell(cell, ty)).collect::<Result<Vec<_>, _>>()?;
        Ok(Vector::from_values(ty, &values))
    }
}
