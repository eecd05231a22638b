//! Names, as they are shown and as PostgreSQL knows them.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub type Name = Arc<str>;

/// The schema of a name that was declared without one, unless the search path says otherwise.
pub const PUBLIC_SCHEMA: &str = "public";
/// The schema of temporary tables, which is searched first.
pub const TEMPORARY_SCHEMA: &str = "pg_temp";

/// An object's exact name in PostgreSQL, where a name without quotes is folded to lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct FullName {
    pub schema: Name,
    pub name: Name,
}

impl FullName {
    pub fn new(schema: impl Into<Name>, name: impl Into<Name>) -> FullName {
        FullName {
            schema: schema.into(),
            name: name.into(),
        }
    }

    pub fn public(name: impl Into<Name>) -> FullName {
        FullName::new(PUBLIC_SCHEMA, name)
    }

    /// Another name in the same schema.
    pub fn sibling(&self, name: impl Into<Name>) -> FullName {
        FullName::new(self.schema.clone(), name)
    }
}

impl fmt::Display for FullName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.schema, self.name)
    }
}

/// A name as a statement gives it, with each part folded as in a [`FullName`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenName {
    pub schema: Option<Name>,
    pub name: Name,
}

impl WrittenName {
    pub fn bare(name: impl Into<Name>) -> WrittenName {
        WrittenName {
            schema: None,
            name: name.into(),
        }
    }

    pub fn qualified(schema: impl Into<Name>, name: impl Into<Name>) -> WrittenName {
        WrittenName {
            schema: Some(schema.into()),
            name: name.into(),
        }
    }
}

impl fmt::Display for WrittenName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.schema {
            Some(schema) => write!(f, "{schema}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// Whether two names differ at most in case.
pub fn same_name(a: &str, b: &str) -> bool {
    let folded = |name| str::chars(name).flat_map(char::to_lowercase);
    a.len() == b.len() && (a.eq_ignore_ascii_case(b) || (!a.is_ascii() && folded(a).eq(folded(b))))
}
