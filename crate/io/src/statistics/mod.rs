//! Statistics exported from PostgreSQL: the calls that `pg_dump --statistics` writes, and CSV of
//! `pg_class`, `pg_stats`, `pg_stats_ext` and `pg_settings`.
//!
//! They are kept by name and as text, so they may arrive in any order, before or after the schema. One that
//! cannot be read is skipped and listed.

mod convert;
mod entry;
mod export;
mod extended;
mod indexes;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use entry::Entry;
pub use export::{Export, SETTINGS_VIEW, exported_view, read_export};
use indexes::find_index;
use indexmap::IndexMap;
use plan::statistics::TableStatistics;
use plan::{
    Catalog, Error, Name, PUBLIC_SCHEMA, Relation, Result, Statistics, Table, TableId, WrittenName,
};
use sql::Source;

/// All that was exported under one name, which is that of a table or of an index.
#[derive(Clone, Debug, Default)]
struct TableEntries {
    size: Option<Entry>,
    /// By their columns, and by whether they cover the table's children too.
    columns: IndexMap<(String, bool), Entry>,
    extended: IndexMap<(String, bool), Entry>,
    /// A dump gives an index's expressions by their places among its keys, counted from 1.
    numbered: BTreeMap<usize, Entry>,
    /// They are not yet in force.
    is_new: bool,
    /// An index had their name when statistics were last put in force.
    has_found_index: bool,
}

#[derive(Clone, Debug, Default)]
pub struct PostgresStatistics {
    /// By the table's name, then by its schema, which an export may leave out.
    tables: IndexMap<Name, BTreeMap<Option<Name>, Arc<TableEntries>>>,
}

impl PostgresStatistics {
    /// Files an entry by the fields that it has, and returns its table's name.
    pub fn add(&mut self, entry: Entry) -> Result<String> {
        let Some(WrittenName { schema, name }) = entry.table() else {
            return Err(Error::input("its table's name is missing"));
        };
        let namesakes = self.tables.entry(name.clone()).or_default();
        let table = Arc::make_mut(namesakes.entry(schema).or_default());
        table.is_new = true;
        let key = |columns: &str| (columns.to_owned(), entry.is_inherited());
        if let Some(column) = entry.get("attname") {
            table.columns.insert(key(column), entry);
        } else if let Some(number) = entry.get("attnum").and_then(|it| it.parse().ok()) {
            table.numbered.insert(number, entry);
        } else if let Some(name) = entry.get("statistics_name").or(entry.get("attnames")) {
            table.extended.insert(key(name), entry);
        } else if entry.get("reltuples").or(entry.get("relpages")).is_some() {
            table.size = Some(entry);
        }
        Ok(name.to_string())
    }

    /// Puts in force what is new, or is of a new table. A table that no schema declares is `inferred`.
    pub fn apply(
        &mut self,
        catalog: &mut Catalog,
        statistics: &mut Statistics,
        inferred: &mut Vec<TableId>,
    ) -> Result<()> {
        if self.all().any(|(_, entries)| entries.is_new) {
            for stale in inferred.drain(..) {
                catalog.drop_table(stale);
            }
        }
        // A name with a schema goes first, so that the same name without one finds its table.
        for has_schema in [true, false] {
            for (name, entries) in self.all() {
                if name.schema.is_some() == has_schema
                    && !self.is_declared(catalog, &name)
                    && let Some(table) = entries.infer_table(catalog.name_to_create(&name))
                {
                    inferred.push(catalog.add_table(table)?);
                }
            }
        }
        let mut due = Vec::new();
        for (table, entries) in self.due(catalog, statistics) {
            entries.lay_over(catalog, table, statistics.table_mut(table.id));
            due.push(table.id);
        }
        for ((table, index), entries) in self.due_indexes(catalog, &due) {
            entries.lay_over_index(index, statistics.table_mut(table.id));
        }
        for (name, namesakes) in &mut self.tables {
            for (schema, entries) in namesakes {
                let (schema, name) = (schema.clone(), name.clone());
                let is_index = find_index(catalog, &WrittenName { schema, name }).is_some();
                if entries.is_new || entries.has_found_index != is_index {
                    let entries = Arc::make_mut(entries);
                    (entries.is_new, entries.has_found_index) = (false, is_index);
                }
            }
        }
        Ok(())
    }

    /// What `apply` will have to skip.
    pub fn problems(&self, catalog: &Catalog, statistics: &Statistics) -> Vec<Error> {
        let mut problems = Vec::new();
        for (table, entries) in self.due(catalog, statistics) {
            problems.extend(entries.lay_over(catalog, table, &mut TableStatistics::default()));
        }
        for ((_, index), entries) in self.due_indexes(catalog, &[]) {
            problems.extend(entries.lay_over_index(index, &mut TableStatistics::default()));
        }
        for (name, entries) in self.all() {
            if !entries.is_new || self.is_declared(catalog, &name) {
                continue;
            }
            let inferred = entries.infer_table(catalog.name_to_create(&name));
            if entries.extended.is_empty() || inferred.is_some() {
                let table = inferred.unwrap_or_else(|| Table::new(name.name, Vec::new()));
                let unused = &mut TableStatistics::default();
                problems.extend(entries.lay_over(&Catalog::default(), &table, unused));
            }
        }
        problems
    }

    /// The positions of the table's columns that have statistics of their own.
    pub fn columns_of(&self, catalog: &Catalog, table: &Table) -> Vec<usize> {
        let own = self
            .names_of(catalog, table.id)
            .into_iter()
            .flat_map(|name| self.tables[&name.name][&name.schema].columns.keys());
        own.filter_map(|(column, _)| table.find_column(column))
            .collect()
    }

    pub fn forget(&mut self, catalog: &Catalog, table: TableId) {
        for name in self.names_of(catalog, table) {
            self.tables[&name.name].remove(&name.schema);
        }
        if let Some(table) = catalog.table_by_id(table) {
            for index in &table.indexes {
                self.take_index(catalog, table, index);
            }
        }
    }

    /// Forgets the table's extended statistics that have these names.
    pub fn forget_extended(&mut self, catalog: &Catalog, table: TableId, dropped: &[Name]) {
        for dropped in dropped {
            for name in self.names_of(catalog, table) {
                if let Some(entries) = self.tables[&name.name].get_mut(&name.schema) {
                    let extended = &mut Arc::make_mut(entries).extended;
                    extended.retain(|(own, _), _| **own != **dropped);
                }
            }
        }
    }

    /// Keeps a table's statistics with it and its columns when they are renamed. The catalog has the old table.
    pub fn follow(&mut self, catalog: &Catalog, new: &Table, sources: &[Source]) {
        let Some(old) = catalog.table_by_id(new.id) else {
            return;
        };
        let names = |table: &Table| -> Vec<Name> {
            table
                .columns
                .iter()
                .map(|column| column.name.clone())
                .collect()
        };
        if old.full_name == new.full_name && names(old) == names(new) {
            return;
        }
        let mut moved = TableEntries::default();
        for name in self.names_of(catalog, new.id) {
            let entries = self.tables[&name.name].remove(&name.schema);
            moved.absorb(&entries.unwrap_or_default());
        }
        let renamed = |((column, is_inherited), entry): ((String, bool), Entry)| {
            let origin = Source::Kept(old.find_column(&column)?);
            let at = sources.iter().position(|source| *source == origin)?;
            let name = new.columns[at].exact_name.to_string();
            Some(((name, is_inherited), entry))
        };
        moved.columns = moved.columns.into_iter().filter_map(renamed).collect();
        if moved.size.is_some() || !moved.columns.is_empty() {
            let namesakes = self.tables.entry(new.full_name.name.clone()).or_default();
            namesakes.insert(Some(new.full_name.schema.clone()), Arc::new(moved));
        }
    }

    fn all(&self) -> impl Iterator<Item = (WrittenName, &TableEntries)> {
        self.tables.iter().flat_map(|(name, by_schema)| {
            by_schema.iter().map(|(schema, entries)| {
                let (schema, name) = (schema.clone(), name.clone());
                (WrittenName { schema, name }, &**entries)
            })
        })
    }

    fn names_of(&self, catalog: &Catalog, table: TableId) -> Vec<WrittenName> {
        let Some(table) = catalog.table_by_id(table) else {
            return Vec::new();
        };
        let is_of_it = |name: &WrittenName| {
            plan::same_name(&name.name, &table.full_name.name)
                && self
                    .find(catalog, name)
                    .is_some_and(|found| *found.full_name() == table.full_name)
        };
        self.all().map(|(name, _)| name).filter(is_of_it).collect()
    }

    fn is_declared(&self, catalog: &Catalog, name: &WrittenName) -> bool {
        self.find(catalog, name).is_some() || find_index(catalog, name).is_some()
    }

    fn find<'c>(&self, catalog: &'c Catalog, name: &WrittenName) -> Option<Relation<'c>> {
        let path = catalog.configuration().search_path();
        let namesakes = &self.tables[&name.name];
        let found = match name.schema {
            None => catalog.resolve(name, &path),
            // A script that names no schema may be of any, if only one has the table.
            Some(_)
                if !catalog.has_schema(PUBLIC_SCHEMA)
                    && namesakes.keys().flatten().count() == 1 =>
            {
                let in_public = WrittenName {
                    schema: Some(PUBLIC_SCHEMA.into()),
                    name: name.name.clone(),
                };
                catalog
                    .resolve_in_any_case(name, &path)
                    .or_else(|| catalog.resolve_in_any_case(&in_public, &path))
            }
            Some(_) => catalog.resolve_in_any_case(name, &path),
        }?;
        // `"User"` is not `user` where both were exported.
        let exact = &found.full_name().name;
        if *exact != name.name && self.tables.contains_key(exact) {
            None
        } else {
            Some(found)
        }
    }

    /// Each table whose statistics are not yet in force, with all of its entries.
    fn due<'c>(
        &self,
        catalog: &'c Catalog,
        statistics: &Statistics,
    ) -> Vec<(&'c Table, TableEntries)> {
        let mut by_table: BTreeMap<TableId, (&Table, Vec<&TableEntries>)> = BTreeMap::new();
        for (name, entries) in self.all() {
            if let Some(table) = self.find(catalog, &name).and_then(Relation::table) {
                let (_, parts) = by_table.entry(table.id).or_insert((table, Vec::new()));
                parts.push(entries);
            }
        }
        let mut due = Vec::new();
        for (table, parts) in by_table.into_values() {
            if statistics.table(table.id).is_none() || parts.iter().any(|part| part.is_new) {
                let mut entries = TableEntries::default();
                for part in parts {
                    entries.absorb(part);
                }
                due.push((table, entries));
            }
        }
        due
    }
}

impl TableEntries {
    fn absorb(&mut self, later: &TableEntries) {
        self.size = later.size.clone().or(self.size.take());
        self.columns.extend(later.columns.clone());
        self.extended.extend(later.extended.clone());
        self.numbered.extend(later.numbered.clone());
        self.is_new |= later.is_new;
    }
}
