//! Stored rows: a vector for each column.

use std::sync::{Arc, Mutex, PoisonError};

use plan::types::DataType;
use plan::value::Value;
use plan::vector::{Vector, VectorBuilder};

use crate::index::SortedIndex;

/// Immutable rows, in the catalog's order of columns. Cloning copies pointers.
#[derive(Clone, Debug)]
pub struct Table {
    rows: usize,
    pub(crate) columns: Vec<Arc<Vector>>,
    /// Each is built when a plan first uses it.
    indexes: Arc<Mutex<Vec<Arc<SortedIndex>>>>,
}

impl Table {
    /// The columns are equally long.
    pub fn new(columns: Vec<Vector>) -> Table {
        let rows = columns.first().map_or(0, Vector::len);
        assert!(
            columns.iter().all(|column| column.len() == rows),
            "a table's columns differ in length"
        );
        Table {
            rows,
            columns: columns.into_iter().map(Arc::new).collect(),
            indexes: Arc::default(),
        }
    }

    pub fn empty(types: impl IntoIterator<Item = DataType>) -> Table {
        TableBuilder::new(types).finish()
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn column(&self, position: usize) -> &Vector {
        &self.columns[position]
    }

    pub fn columns(&self) -> impl ExactSizeIterator<Item = &Vector> {
        self.columns.iter().map(Arc::as_ref)
    }

    pub fn row(&self, row: usize) -> Vec<Value> {
        self.columns().map(|column| column.get(row)).collect()
    }

    pub(crate) fn index(&self, columns: &[usize]) -> Arc<SortedIndex> {
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(built) = indexes.iter().find(|index| index.columns == columns) {
            return built.clone();
        }
        let index = Arc::new(SortedIndex::new(self, columns));
        indexes.push(index.clone());
        index
    }

    pub fn bytes(&self) -> usize {
        self.columns().map(Vector::bytes).sum()
    }
}

/// Builds a table by whole rows, or by pushing to each of `columns` in turn.
#[derive(Clone, Debug)]
pub struct TableBuilder {
    pub columns: Vec<VectorBuilder>,
}

impl TableBuilder {
    pub fn new(types: impl IntoIterator<Item = DataType>) -> TableBuilder {
        TableBuilder {
            columns: types.into_iter().map(VectorBuilder::new).collect(),
        }
    }

    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, VectorBuilder::len)
    }

    /// The values already have their columns' types.
    pub fn push_row(&mut self, row: &[Value]) {
        for (column, value) in self.columns.iter_mut().zip(row) {
            column.push(value);
        }
    }

    /// Copies a table's rows. Its columns already have the builder's types.
    pub fn append(&mut self, table: &Table) {
        for (column, rows) in self.columns.iter_mut().zip(table.columns()) {
            column.append(rows);
        }
    }

    pub fn bytes(&self) -> usize {
        self.columns.iter().map(VectorBuilder::bytes).sum()
    }

    pub fn finish(self) -> Table {
        let columns = self.columns.into_iter().map(VectorBuilder::finish);
        Table::new(columns.collect())
    }
}
