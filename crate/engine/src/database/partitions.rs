//! Partitioned tables. Rows are stored in the partitions, and gathered into their parent when a draft settles.
//! So the parent is one table, with keys and statistics of its own.

use std::sync::Arc;

use plan::{Error, PartitionBounds, Result, Table, TableId, Value, Vector};

use super::fill::{by_position, compute};
use super::{Draft, Place};

const MISPLACED: &str = "a hash partition whose rows were given to its parent";

impl Draft {
    /// Sends each row to the partition that admits it.
    pub(super) fn route(&mut self, table: &Table, rows: &exec::Table, place: &Place) -> Result<()> {
        let partitions: Vec<Arc<Table>> = self.catalog().children(table.id).cloned().collect();
        let mut shares = vec![Vec::new(); partitions.len()];
        let keys = partition_keys(table, rows)?;
        for row in 0..rows.rows() {
            let key: Vec<Value> = keys.iter().map(|key| key.get(row)).collect();
            let Some(at) = partition_for(&partitions, &key) else {
                return Err(Error::input(format!(
                    "no partition of {} admits the key {}",
                    table.name,
                    describe(&key)
                )));
            };
            shares[at].push(row as u32);
        }
        for (partition, share) in partitions.iter().zip(shares) {
            if partition.bounds == Some(PartitionBounds::Hash)
                && partitions.len() > 1
                && rows.rows() > 0
            {
                let reason = MISPLACED.into();
                let below: Vec<TableId> = self
                    .catalog()
                    .descendants(partition.id)
                    .iter()
                    .map(|table| table.id)
                    .collect();
                for id in below.into_iter().chain([partition.id]) {
                    self.mark(id, None, &reason)?;
                }
            }
            if !share.is_empty() {
                let columns = in_order_of(partition, table, rows)?
                    .iter()
                    .map(|column| column.gather(&share))
                    .collect();
                self.store(partition.id, exec::Table::new(columns), place.clone())?;
            }
        }
        Ok(())
    }

    /// Rows that are given straight to a partition must belong there.
    pub(super) fn check_bounds(&self, table: &Table, rows: &exec::Table) -> Result<()> {
        let mut partition = table;
        while let (Some(bounds), [parent]) = (&partition.bounds, &partition.parents[..]) {
            let parent = self.table(*parent)?;
            let siblings: Vec<Arc<Table>> = self.catalog().children(parent.id).cloned().collect();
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
                    return Err(Error::input(format!(
                        "the partition {} does not admit the key {}",
                        partition.name,
                        describe(&key)
                    )));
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
        for partition in self
            .catalog()
            .children(id)
            .filter(|partition| self.contents.has_rows(partition.id))
        {
            parts.push(exec::Table::new(in_order_of(
                &table,
                partition,
                &self.contents.rows(partition)?,
            )?));
        }
        let partitions: Vec<Arc<Table>> = self.catalog().children(id).cloned().collect();
        for partition in partitions {
            for column in &partition.columns {
                if let Some(reason) = &column.unknown {
                    self.mark(id, Some(&column.exact_name), reason)?;
                }
            }
            // A hash partition's rows may be its siblings', but all are the parent's.
            if let Some(reason) = partition
                .unknown_rows
                .as_ref()
                .filter(|reason| &***reason != MISPLACED)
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
    let keys = table
        .partitioning
        .iter()
        .flat_map(|partitioning| &partitioning.keys);
    let keys: Vec<Vector> = keys
        .map(|key| compute(key, table, &batch))
        .collect::<Result<_>>()?;
    // The worker that only plans is not sent the keys.
    if keys.is_empty() {
        Err(Error::unsupported(format!(
            "filling {} while planning",
            table.name
        )))
    } else {
        Ok(keys)
    }
}

fn partition_for(partitions: &[Arc<Table>], key: &[Value]) -> Option<usize> {
    let admitting = partitions.iter().position(|table| {
        table
            .bounds
            .as_ref()
            .is_some_and(|bounds| bounds.admits(key))
    });
    admitting.or_else(|| {
        partitions
            .iter()
            .position(|table| table.bounds == Some(PartitionBounds::Default))
    })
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
