//! The types that a script defines, and what a column's declaration says beyond its type.

use serde::{Deserialize, Serialize};

use super::{ColumnDefinition, FullName, Name};
use crate::{DataType, Expr};

/// An enum, a domain or a composite type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserType {
    pub name: FullName,
    #[serde(with = "crate::wire::whole_type")]
    pub ty: DataType,
    /// A domain passes this and the next on to its columns.
    #[serde(skip)]
    pub default: Option<Expr>,
    pub collation: Option<Collation>,
    /// A domain's constraints, as SQL conditions on `VALUE`.
    #[serde(default)]
    pub checks: Vec<String>,
    /// Those of a composite type, which `CREATE TABLE … OF` takes as its columns.
    #[serde(skip)]
    pub attributes: Option<Vec<ColumnDefinition>>,
}

impl UserType {
    pub fn new(name: FullName, ty: DataType) -> UserType {
        UserType {
            name,
            ty,
            default: None,
            collation: None,
            checks: Vec::new(),
            attributes: None,
        }
    }
}

/// One that does not order text by its bytes, as we do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collation {
    pub name: Name,
    /// Only texts with the same bytes are equal.
    pub is_deterministic: bool,
}

/// What a column does with a value that is not of its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Typing {
    /// It casts the value, or refuses it.
    #[default]
    Strict,
    /// MySQL's BIT, which reads a string as the bytes of a number.
    Bits,
    /// It keeps any value, as in SQLite, so its type widens until it holds them all.
    Flexible {
        affinity: Affinity,
        has_values: bool,
    },
}

/// What SQLite turns a value into, where nothing is lost by it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Affinity {
    None,
    Numeric,
    Text,
}
