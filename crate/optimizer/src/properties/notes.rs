//! What a pass knew about a node or a predicate, and cannot be worked out from the plan afterwards.

use plan::{ColumnSet, NodeId, PredicateId};
use rustc_hash::FxHashMap;

/// How a predicate follows from the one whose span it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derived {
    /// It is that comparison, copied to a column that is joined to the original's.
    Transitive,
    /// It is a weaker test, which can be made earlier or more cheaply.
    Implied,
}

/// Kept by id, so a note survives rewrites.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    rows: FxHashMap<NodeId, f64>,
    derived: FxHashMap<PredicateId, Derived>,
    /// The columns that only a removed join read. PostgreSQL's scans still output them.
    pub(crate) leftovers: ColumnSet,
    /// Rows are sorted, grouped or joined by a column that an anti join has left NULL.
    pub(crate) has_null_key: bool,
}

impl Notes {
    /// The rows that the join search, or a pass after it, expects of a node.
    pub fn rows(&self, node: NodeId) -> Option<f64> {
        self.rows.get(&node).copied()
    }

    pub fn set_rows(&mut self, node: NodeId, rows: f64) {
        self.rows.insert(node, rows);
    }

    /// The notes that still hold under other beliefs.
    pub fn without_rows(&self) -> Notes {
        Notes {
            rows: FxHashMap::default(),
            ..self.clone()
        }
    }

    /// `None` for a predicate that the query wrote. A derived one must not be counted twice.
    pub fn derived(&self, predicate: PredicateId) -> Option<Derived> {
        self.derived.get(&predicate).copied()
    }

    pub(crate) fn set_derived(&mut self, predicate: PredicateId, how: Derived) {
        self.derived.insert(predicate, how);
    }
}
