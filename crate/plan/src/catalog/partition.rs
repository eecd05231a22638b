//! How a partitioned table divides its rows.

use serde::{Deserialize, Serialize};

use crate::{Expr, Value};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Partitioning {
    /// They read the table's columns, with positions as ids.
    pub keys: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PartitionBounds {
    /// From the lower bound, which is included, to the upper, which is not.
    Range {
        from: Vec<RangeBound>,
        to: Vec<RangeBound>,
    },
    List(Vec<Value>),
    /// We do not compute PostgreSQL's hashes, so such a partition admits any row.
    Hash,
    /// The rows that no other partition admits.
    Default,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RangeBound {
    MinValue,
    At(Value),
    MaxValue,
}

impl PartitionBounds {
    pub fn admits(&self, key: &[Value]) -> bool {
        match self {
            PartitionBounds::Range { from, to } => {
                let place: Vec<_> = key.iter().cloned().map(RangeBound::At).collect();
                !key.iter().any(Value::is_null) && (from..to).contains(&&place)
            }
            PartitionBounds::List(values) => values.contains(&key[0]),
            PartitionBounds::Hash => true,
            PartitionBounds::Default => false,
        }
    }
}
