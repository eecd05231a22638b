//! Partitioned tables. Rows are stored in the partitions, and gathered into their parent when a draft settles.
//! So the parent is one table, with keys and statistics of its own.

use std::sync::Arc;

use plan::{Error, PartitionBounds, Result, Table, TableId, Value, Vector};

use super::fill::{by_position, compute};
use super::{Draft, Place};

const MISPLACED: &str = "a hash partition whose rows were given to its parent";

impl Draft {
    pub(super) fn partitions(&self, id: TableId) -> Vec<Arc<Table>> {
        self.catalog().children(id).cloned().collect()
    }

    /// Sends each row to the partition that admits it.
    pub(super) fn route(&mut self, table: &Table, rows: &exec::Table, place: &Place) -> Result<()> {
        // The worker that only plans lacks the earlier rows, which the parent must gather too.
        if self.contents.is_outline {
            self.contents.rows(table)?;
        }
        let partitions = self.partitions(table.id);
        let mut shares = vec![Vec::new(); partitions.len()];
        let keys = partition_keys(table, rows)?;
        for row in 0..rows.rows() {
            let key: Vec<Value> = keys.iter().map(|key| key.get(row)).collect();
            let Some(at) = partition_for(&partitions, &key) else {
                let (name, key) = (&table.name, describe(&key));
                let message = format!("no partition of {name} admits the key {key}");
                return Err(Error::input(message));
            };
            shares[at].push(row as u32);
        }
        for (partition, share) in partitions.iter().zip(shares) {
            if partition.bounds == Some(PartitionBounds::Hash)
                && partitions.len() > 1
                && rows.rows() > 0
            {
                let reason = MISPLACED.into();
                for id in self.with_descendants(partition.id) {
                    self.mark(id, None, &reason)?;
                }
            }
            if !share.is_empty() {
                let columns = in_order_of(partition, table, rows)?;
                let columns = columns.iter().map(|column| column.gather(&share)).collect();
                self.store(partition.id, exec::Table::new(columns), place.clone())?;
            }
        }
        Ok(())
    }

    /// The tables below this one, and then itself.
    pub(super) fn with_descendants(&self, id: TableId) -> Vec<TableId> {
        let below = self.catalog().descendants(id);
        below.iter().map(|table| table.id).chain([id]).collect()
    }

    /// Rows that are given straight to a partition must belong there.
    pub(super) fn check_bounds(&self, table: &Table, rows: &exec::Table) -> Result<()> {
        let mut partition = table;
        while let (Some(bounds), [parent]) = (&partition.bounds, &partition.parents[..]) {
            let parent = self.table(*parent)?;
            let siblings = self.partitions(parent.id);
            // A key that we cannot compute was checked by the engine that wrote the dump.
            let Ok(keys) =
                partition_keys(parent, &exec::Table::new(in_order_of(parent, table, rows)?))
            else {
                break;
            };
            for row in 0..rows.rows() {
                let key: Vec<Value> = keys.iter().map(|key| key.get(row)).collect();
                if !bounds.admits(&key)
                    && partition_for(&siblings, &key)
                        .is_none_or(|at| siblings[at].id != partition.id)
                {
                    let (name, key) = (&partition.name, describe(&key));
                    let message = format!("the partition {name} does not admit the key {key}");
                    return Err(Error::input(message));
                }
            }
            partition = parent;
        }
        Ok(())
    }

    /// Makes a partitioned table's rows those of its partitions, whose own are up to date.
    pub(super) fn gather(&mut self, id: TableId) -> Result<()> {
        let table = self.contents.table(id)?.clone();
        let mut parts = Vec::new();
        for partition in self.partitions(id) {
            if self.contents.has_rows(partition.id) {
                let rows = self.contents.rows(&partition)?;
                parts.push(exec::Table::new(in_order_of(&table, &partition, &rows)?));
            }
            for column in &partition.columns {
                if let Some(reason) = &column.unknown {
                    self.mark(id, Some(&column.exact_name), reason)?;
                }
            }
            // A hash partition's rows may be its siblings', but all are the parent's.
            if let Some(reason) = &partition.unknown_rows
                && **reason != *MISPLACED
            {
                self.mark(id, None, reason)?;
            }
        }
        if !parts.is_empty() || self.contents.has_rows(id) {
            self.contents
                .stored
                .insert(id, super::settle::joined(&table, &parts));
            self.unanalyzed.insert(id);
        }
        Ok(())
    }
}

fn partition_keys(table: &Table, rows: &exec::Table) -> Result<Vec<Vector>> {
    let batch = by_position(rows.rows(), rows.columns());
    let keys = table.partitioning.as_ref().map_or(&[][..], |by| &by.keys);
    keys.iter().map(|key| compute(key, table, &batch)).collect()
}

fn partition_for(partitions: &[Arc<Table>], key: &[Value]) -> Option<usize> {
    let admits = |table: &Arc<Table>| table.bounds.as_ref().is_some_and(|b| b.admits(key));
    let is_default = |table: &Arc<Table>| table.bounds == Some(PartitionBounds::Default);
    let admitting = partitions.iter().position(admits);
    admitting.or_else(|| partitions.iter().position(is_default))
}

/// The columns of rows of `owner`, as `wanted` orders them.
fn in_order_of(wanted: &Table, owner: &Table, rows: &exec::Table) -> Result<Vec<Vector>> {
    let column = |column: &plan::ColumnDefinition| {
        vector::kernel::cast(rows.column(owner.column(&column.exact_name)?), column.ty)
    };
    wanted.columns.iter().map(column).collect()
}

fn describe(key: &[Value]) -> String {
    key.iter().map(Value::to_sql).collect::<Vec<_>>().join(", ")
}
