//! The tables that plans run against.

use std::sync::Arc;

use plan::TableId;
use rustc_hash::FxHashMap;

use crate::Table;

/// Cloning copies pointers, so a running query keeps the rows that it started with.
#[derive(Clone, Debug, Default)]
pub struct Storage {
    tables: FxHashMap<TableId, Arc<Table>>,
}

impl Storage {
    pub fn get(&self, id: TableId) -> Option<&Table> {
        self.tables.get(&id).map(Arc::as_ref)
    }

    /// Replaces the rows that the table had.
    pub fn insert(&mut self, id: TableId, table: Table) {
        self.tables.insert(id, Arc::new(table));
    }

    pub fn remove(&mut self, id: TableId) -> Option<Table> {
        self.tables.remove(&id).map(Arc::unwrap_or_clone)
    }

    pub fn bytes(&self) -> usize {
        self.tables.values().map(|table| table.bytes()).sum()
    }
}
