//! What a later file needs to know of the rows that are there, and to do to them.

use plan::{Result, Table, TableId};

use super::{Draft, Place};
use crate::database::settle::joined;
use crate::import::MadeByFiles;

impl Draft {
    /// How many rows scripts and files have brought. A dataset's own are not counted.
    pub(crate) fn loaded_rows(&self, id: TableId) -> usize {
        match self.pending.get(&id) {
            Some(pending) if !pending.parts.is_empty() => pending.rows,
            _ => self.contents.stored.get(id).map_or(0, exec::Table::rows),
        }
    }

    /// The table's rows, without the checks that a snapshot makes.
    pub(crate) fn unchecked_rows(&self, id: TableId) -> Result<exec::Table> {
        let table = self.contents.table(id)?;
        match self.pending.get(&id) {
            Some(pending) if !pending.parts.is_empty() => Ok(joined(table, &pending.parts)),
            _ => self.contents.rows(table),
        }
    }

    /// The tables that store its rows: itself, or else its partitions.
    pub(crate) fn with_partitions(&self, id: TableId) -> Vec<TableId> {
        if self.table(id).is_ok_and(|t| t.partitioning.is_none()) {
            return vec![id];
        }
        self.catalog()
            .children(id)
            .flat_map(|partition| self.with_partitions(partition.id))
            .collect()
    }

    /// The table's columns are numbered from their start again.
    pub(crate) fn restart_numbering(&mut self, table: &Table) {
        for column in &table.columns {
            if let Some(numbering) = &column.numbering
                && let Some(sequence) = self.catalog_mut().sequences.get_mut(&numbering.sequence)
            {
                (sequence.last, sequence.is_called) = (sequence.start, false);
            }
        }
    }

    /// Takes out the table's first rows. Rows of other tables may have referred to them, so those are checked again.
    pub(crate) fn remove_first_rows(
        &mut self,
        id: TableId,
        count: usize,
        place: &Place,
    ) -> Result<()> {
        let rows = self.unchecked_rows(id)?;
        let left = rows
            .columns()
            .map(|column| column.slice(count.min(rows.rows())..rows.rows()));
        self.replace(id, exec::Table::new(left.collect()), place.clone())?;
        if count >= rows.rows() {
            self.restart_numbering(&self.table(id)?.clone());
        }
        for table in self.catalog().tables().to_vec() {
            if table.foreign_keys.iter().any(|key| key.table == id) {
                self.recheck(table.id, place)?;
            }
        }
        Ok(())
    }

    /// If data files made the table, and no schema declares it: its chosen types, and how its cells were written.
    pub(crate) fn made_by_files(&self, id: TableId) -> Option<&MadeByFiles> {
        self.contents.made_by_files.get(&id)
    }

    /// How many CSV files have been loaded, which is the next one's number.
    pub fn files_loaded(&self) -> usize {
        self.contents.files_loaded
    }

    /// Gives a file its number.
    pub(crate) fn count_file(&mut self) -> usize {
        self.contents.files_loaded += 1;
        self.contents.files_loaded - 1
    }

    pub(crate) fn note_made_by_file(&mut self, id: TableId, made: MadeByFiles) {
        self.contents.made_by_files.insert(id, made);
    }
}
