//! What was exported of indexes. PostgreSQL lists them as it lists tables, with a column for each expression.

use std::sync::Arc;

use plan::statistics::TableStatistics;
use plan::{Catalog, Error, IndexDefinition, Name, Table, TableId, WrittenName};

use super::convert::{Problems, column};
use super::{PostgresStatistics, TableEntries};

pub(super) type Found<'c> = (&'c Arc<Table>, &'c IndexDefinition);

pub(super) fn find_index<'c>(catalog: &'c Catalog, name: &WrittenName) -> Option<Found<'c>> {
    let namesakes: Vec<Found> = catalog.indexes_named(&name.name).collect();
    let within = |schema: Name| namesakes.iter().find(|it| it.0.full_name.schema == schema);
    let schemas = catalog.searched_schemas(name, &catalog.search_path());
    let found = schemas.into_iter().find_map(within);
    // A script that names no schema may be of any.
    let may_be_anywhere = name.schema.is_none() || !catalog.has_named_schemas();
    match namesakes[..] {
        [only] if may_be_anywhere => Some(only),
        _ => found.copied(),
    }
}

impl TableEntries {
    /// Lays them over what is known of the index, and gives the reasons for those that were skipped.
    pub(super) fn lay_over_index(
        &self,
        index: &IndexDefinition,
        table: &mut TableStatistics,
    ) -> Vec<Error> {
        let mut problems = Problems::of(&index.name);
        let table_rows = table.rows;
        let statistics = table.index_entry(&index.name);
        if let Some(size) = &self.size {
            (statistics.rows, statistics.pages) = problems.size(size);
        }
        let rows = index.predicate.as_ref().and(statistics.rows).or(table_rows);
        for (position, key) in index.keys.iter().enumerate() {
            let named = (index.column_names[position].to_string(), false);
            let entry = self.numbered.get(&(position + 1));
            if let Some(entry) = entry.or(self.columns.get(&named)) {
                let mut values = column(entry, key.expr.ty, rows, &mut problems);
                // ANALYZE saw each value with a header of four bytes, which the index shortens to one.
                if key.expr.ty.fixed_layout().is_none() {
                    values.width = values.width.map(|width| (width - 3.0).max(1.0));
                }
                statistics.set_key(position, values);
            }
        }
        problems.found
    }
}

impl PostgresStatistics {
    /// Each index whose statistics are not yet in force, or rest on those of one of the `due` tables.
    pub(super) fn due_indexes<'c>(
        &self,
        catalog: &'c Catalog,
        due: &[TableId],
    ) -> Vec<(Found<'c>, TableEntries)> {
        let mut indexes = Vec::new();
        for (name, entries) in self.all() {
            let Some((table, index)) = find_index(catalog, &name) else {
                continue;
            };
            if entries.is_new || !entries.has_found_index || due.binary_search(&table.id).is_ok() {
                // One export may name its schema, and another not.
                let mut all = TableEntries::default();
                for name in self.names_of_index(catalog, table, index) {
                    all.absorb(&self.tables[&name.name][&name.schema]);
                }
                indexes.push(((table, index), all));
            }
        }
        indexes
    }

    /// `successors` has the indexes of `old` that lose their names, each with its new one unless it is dropped.
    /// The catalog has the old table.
    pub fn follow_indexes(
        &mut self,
        catalog: &Catalog,
        old: &Table,
        new: &Table,
        successors: &[(Name, Option<Name>)],
    ) {
        for index in &old.indexes {
            let successor = match successors.iter().find(|(gone, _)| *gone == index.name) {
                Some((_, successor)) => successor.as_ref(),
                None if old.full_name.schema != new.full_name.schema => Some(&index.name),
                None => continue,
            };
            if let (Some(entries), Some(name)) = (self.take_index(catalog, old, index), successor) {
                let namesakes = self.tables.entry(name.clone()).or_default();
                namesakes.insert(Some(new.full_name.schema.clone()), Arc::new(entries));
            }
        }
    }

    pub(super) fn take_index(
        &mut self,
        catalog: &Catalog,
        table: &Table,
        index: &IndexDefinition,
    ) -> Option<TableEntries> {
        let mut taken: Option<TableEntries> = None;
        for name in self.names_of_index(catalog, table, index) {
            let entries = self.tables[&name.name].remove(&name.schema);
            (taken.get_or_insert_default()).absorb(&entries.unwrap_or_default());
        }
        taken
    }

    fn names_of_index(
        &self,
        catalog: &Catalog,
        table: &Table,
        index: &IndexDefinition,
    ) -> Vec<WrittenName> {
        let schemas = self.tables.get(&index.name).into_iter().flatten();
        let names = schemas.map(|(schema, _)| WrittenName {
            schema: schema.clone(),
            name: index.name.clone(),
        });
        let is_of_it = |name: &_| find_index(catalog, name).is_some_and(|it| it.0.id == table.id);
        names.filter(is_of_it).collect()
    }
}
