//! What a later file needs to know of the rows that are there, and to do to them.

use indexmap::IndexMap;
use plan::{Result, TableId, Vector};

use super::{Draft, Place};

impl Draft {
    /// How many rows scripts and files have brought. A dataset's own are not counted.
    pub(crate) fn loaded_rows(&self, id: TableId) -> usize {
        match self.changes.get(&id) {
            Some(change) if !change.parts.is_empty() => change.rows,
            _ => self.contents.stored.get(id).map_or(0, exec::Table::rows),
        }
    }

    /// The table's rows, without the checks that a snapshot makes.
    pub(crate) fn unchecked_rows(&self, id: TableId) -> Result<exec::Table> {
        let table = self.contents.table(id)?;
        let Some(change) = self.changes.get(&id).filter(|change| !change.parts.is_empty()) else {
            return self.contents.rows(table);
        };
        let columns = table.columns.iter().enumerate().map(|(position, column)| {
            let parts: Vec<_> = change.parts.iter().map(|part| part.column(position).clone()).collect();
            Vector::concat(column.ty, &parts)
        });
        Ok(exec::Table::new(columns.collect()))
    }

    /// The table, and all that hold rows for it.
    pub(crate) fn with_partitions(&self, id: TableId) -> Vec<TableId> {
        let partitions = self.catalog().partitions(id).flat_map(|part| self.with_partitions(part.id));
        std::iter::once(id).chain(partitions).collect()
    }

    /// Takes out the table's first rows. Rows of other tables may have referred to them, so those are checked again.
    pub(crate) fn remove_first_rows(&mut self, id: TableId, count: usize, place: &Place) -> Result<()> {
        let rows = self.unchecked_rows(id)?;
        let left = rows.columns().map(|column| column.slice(count.min(rows.rows())..rows.rows()));
        self.replace(id, exec::Table::new(left.collect()), place.clone())?;
        for table in self.catalog().tables().to_vec() {
            if table.foreign_keys.iter().any(|key| key.table == id) {
                self.recheck(table.id, place.clone());
            }
        }
        Ok(())
    }

    /// If no schema declares the table, but a data file made it: the types that were chosen for its columns.
    pub(crate) fn chosen_types(&self, id: TableId) -> Option<&IndexMap<String, String>> {
        self.contents.made_by_files.get(&id)
    }

    pub(crate) fn note_made_by_file(&mut self, id: TableId, chosen_types: IndexMap<String, String>) {
        self.contents.made_by_files.insert(id, chosen_types);
    }
}
