//! What the schema declares: tables, keys, indexes and views.

mod configuration;
mod function;
mod index;
mod lookup;
mod name;
mod partition;
mod rearrange;
mod sequence;
mod table;
mod trigger;
mod types;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::configuration::*;
pub use self::function::UserFunction;
pub use self::index::*;
pub use self::lookup::Relation;
pub use self::name::*;
pub use self::partition::*;
pub use self::rearrange::Moves;
pub use self::sequence::*;
pub use self::table::*;
pub use self::trigger::*;
pub use self::types::*;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Entry {
    Table(TableId),
    View(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// In the order of their ids.
    tables: Vec<Arc<Table>>,
    views: BTreeMap<u32, Arc<View>>,
    next_id: u32,
    /// Under their names in lower case, without schemas.
    by_name: BTreeMap<Name, Vec<Entry>>,
    /// Each parent with each of its partitions and heirs.
    family: BTreeSet<(TableId, TableId)>,
    /// The exact name of each index, with its table.
    index_owners: BTreeSet<(Name, TableId)>,
    /// The tables that may have awaited keys.
    awaiting: BTreeSet<TableId>,
    /// Those that were created, or named by a declaration.
    schemas: BTreeSet<Name>,
    configuration: Configuration,
    pub session: crate::Session,
    pub types: Vec<UserType>,
    #[serde(default)]
    pub user_functions: Vec<UserFunction>,
    /// This and the next two bear only on new rows, so the worker that plans is not sent them.
    #[serde(skip)]
    pub sequences: BTreeMap<FullName, Sequence>,
    #[serde(skip)]
    pub triggers: Vec<Trigger>,
    /// What each function could write.
    #[serde(skip)]
    pub functions: BTreeMap<Name, Vec<Write>>,
}

impl Catalog {
    /// In the order of their creation.
    pub fn tables(&self) -> &[Arc<Table>] {
        &self.tables
    }

    pub fn views(&self) -> impl Iterator<Item = &Arc<View>> {
        self.views.values()
    }

    pub fn configuration(&self) -> &Configuration {
        &self.configuration
    }

    pub fn table_by_id(&self, id: TableId) -> Option<&Arc<Table>> {
        self.position(id).map(|at| &self.tables[at])
    }

    fn position(&self, id: TableId) -> Option<usize> {
        self.tables.binary_search_by_key(&id, |table| table.id).ok()
    }

    /// The indexes of exactly this name, in any schema.
    pub fn indexes_named(
        &self,
        name: &Name,
    ) -> impl Iterator<Item = (&Arc<Table>, &IndexDefinition)> + use<'_> {
        let all = (name.clone(), TableId(0))..=(name.clone(), TableId(u32::MAX));
        self.index_owners.range(all).filter_map(|(name, owner)| {
            let table = self.table_by_id(*owner)?;
            Some((table, table.indexes.iter().find(|it| it.name == *name)?))
        })
    }

    /// The table's partitions, or the tables that inherit from it.
    pub fn children(&self, parent: TableId) -> impl Iterator<Item = &Arc<Table>> {
        let all = (parent, TableId(0))..=(parent, TableId(u32::MAX));
        let pairs = self.family.range(all);
        pairs.filter_map(|&(_, child)| self.table_by_id(child))
    }

    /// The children, their children and so on, each once and after one of its parents.
    pub fn descendants(&self, ancestor: TableId) -> Vec<&Arc<Table>> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        let mut parents = vec![ancestor];
        while let Some(parent) = parents.pop() {
            for child in self.children(parent) {
                if seen.insert(child.id) {
                    parents.push(child.id);
                    found.push(child);
                }
            }
        }
        found
    }

    /// The table's parents, their parents and so on, the nearest first.
    pub fn ancestors<'a>(&'a self, table: &'a Table) -> Vec<&'a Arc<Table>> {
        let mut found: Vec<&Arc<Table>> = Vec::new();
        let (mut parents, mut next) = (&table.parents, 0);
        loop {
            for parent in parents.iter().filter_map(|&id| self.table_by_id(id)) {
                if found.iter().all(|known| known.id != parent.id) {
                    found.push(parent);
                }
            }
            let Some(ancestor) = found.get(next) else {
                return found;
            };
            (parents, next) = (&ancestor.parents, next + 1);
        }
    }

    /// Whether others inherit from the table. A scan gives only its own rows, for which SQL must say `ONLY`.
    pub fn has_heirs(&self, table: &Table) -> bool {
        table.partitioning.is_none() && self.children(table.id).next().is_some()
    }

    /// The id that the next table will get, for a foreign key from a table to itself.
    pub fn next_table_id(&self) -> TableId {
        TableId(self.next_id)
    }

    pub fn add_table(&mut self, table: Table) -> Result<TableId> {
        self.refuse_taken(&table.full_name)?;
        let id = self.next_table_id();
        self.next_id += 1;
        self.tables.push(Arc::new(Table { id, ..table }));
        self.enter_table(id)?;
        Ok(id)
    }

    /// Gives the table of the same id a new definition, or a new name.
    pub fn replace_table(&mut self, table: Table) -> Result<()> {
        let id = table.id;
        let at = self
            .position(id)
            .ok_or_else(|| Error::internal("a dropped table is altered"))?;
        if self.tables[at].full_name != table.full_name {
            self.refuse_taken(&table.full_name)?;
        }
        let old = std::mem::replace(&mut self.tables[at], Arc::new(table));
        self.leave_table(&old);
        self.enter_table(id)
    }

    /// Foreign keys that point at the table go with it.
    pub fn drop_table(&mut self, id: TableId) {
        let Some(at) = self.position(id) else { return };
        let old = self.tables.remove(at);
        self.leave_table(&old);
        self.triggers.retain(|trigger| trigger.table != id);
        for table in &mut self.tables {
            if table.parents.contains(&id) || table.foreign_keys.iter().any(|key| key.table == id) {
                let table = Arc::make_mut(table);
                table.foreign_keys.retain(|key| key.table != id);
                table.parents.retain(|&parent| parent != id);
            }
        }
    }

    pub fn add_view(&mut self, view: View) -> Result<()> {
        self.refuse_taken(&view.full_name)?;
        let number = self.views.last_key_value().map_or(0, |(last, _)| last + 1);
        let name = view.full_name.clone();
        self.views.insert(number, Arc::new(view));
        self.enter(&name, Entry::View(number));
        Ok(())
    }

    pub fn drop_view(&mut self, name: &FullName) {
        for entry in self.entries_named(&name.name).to_vec() {
            if let Entry::View(number) = entry
                && self.views[&number].full_name == *name
            {
                self.views.remove(&number);
                self.leave(name, entry);
            }
        }
    }

    pub fn add_schema(&mut self, schema: Name) {
        self.schemas.insert(schema);
    }

    pub fn drop_schema(&mut self, schema: &str) {
        self.schemas.remove(schema);
        self.types.retain(|ty| *ty.name.schema != *schema);
        self.user_functions
            .retain(|function| *function.name.schema != *schema);
        self.sequences.retain(|name, _| *name.schema != *schema);
    }

    pub fn has_schema(&self, schema: &str) -> bool {
        self.schemas.contains(schema)
    }

    pub fn has_named_schemas(&self) -> bool {
        !self.schemas.is_empty()
    }

    pub fn configure(&mut self, change: impl FnOnce(&mut Configuration)) {
        let path = self.configuration.search_path();
        change(&mut self.configuration);
        if self.configuration.search_path() != path {
            let shared = self.by_name.iter().filter(|(_, entries)| entries.len() > 1);
            for name in shared.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
                self.tell_apart(&name);
            }
        }
    }

    fn enter_table(&mut self, id: TableId) -> Result<()> {
        let Some(table) = self.table_by_id(id).cloned() else {
            return Ok(());
        };
        self.enter(&table.full_name, Entry::Table(id));
        self.family
            .extend(table.parents.iter().map(|&parent| (parent, id)));
        self.index_owners
            .extend(table.indexes.iter().map(|index| (index.name.clone(), id)));
        if !table.awaited_keys.is_empty() {
            self.awaiting.insert(id);
        }
        let awaits = |key: &AwaitedKey| {
            same_name(&key.table.schema, &table.full_name.schema)
                && same_name(&key.table.name, &table.full_name.name)
        };
        for waiting in std::mem::take(&mut self.awaiting) {
            let Some(at) = self.position(waiting) else {
                continue;
            };
            if self.tables[at].awaited_keys.iter().any(awaits) {
                let waiting = Arc::make_mut(&mut self.tables[at]);
                for key in waiting.awaited_keys.extract_if(.., |key| awaits(key)) {
                    waiting.foreign_keys.push(key.resolve(&table)?);
                }
            }
            if !self.tables[at].awaited_keys.is_empty() {
                self.awaiting.insert(waiting);
            }
        }
        Ok(())
    }

    fn leave_table(&mut self, table: &Table) {
        self.leave(&table.full_name, Entry::Table(table.id));
        for &parent in &table.parents {
            self.family.remove(&(parent, table.id));
        }
        for index in &table.indexes {
            self.index_owners.remove(&(index.name.clone(), table.id));
        }
    }

    fn enter(&mut self, name: &FullName, entry: Entry) {
        if ![PUBLIC_SCHEMA, TEMPORARY_SCHEMA].contains(&&*name.schema) {
            self.add_schema(name.schema.clone());
        }
        let key = Name::from(name.name.to_lowercase());
        self.by_name.entry(key.clone()).or_default().push(entry);
        self.tell_apart(&key);
    }

    fn leave(&mut self, name: &FullName, entry: Entry) {
        let key = name.name.to_lowercase();
        if let Some(entries) = self.by_name.get_mut(&*key) {
            entries.retain(|&other| other != entry);
            self.tell_apart(&key);
        }
    }

    /// Shows each of the relations that share a name by a name that finds it.
    fn tell_apart(&mut self, key: &str) {
        let (entries, path) = (self.by_name[key].clone(), self.configuration.search_path());
        for &entry in &entries {
            let Some(relation) = self.entered(entry) else {
                continue;
            };
            let full_name = relation.full_name();
            if entries.len() == 1 && same_name(relation.name(), &full_name.name) {
                return;
            }
            let bare = WrittenName::bare(full_name.name.clone());
            let shown = match self.resolve(&bare, &path) {
                Some(found) if found.full_name() == full_name => bare.name,
                _ => full_name.to_string().into(),
            };
            if shown != *relation.name() {
                self.show_as(entry, shown);
            }
        }
    }

    fn show_as(&mut self, entry: Entry, name: Name) {
        match entry {
            Entry::Table(id) => {
                if let Some(at) = self.position(id) {
                    Arc::make_mut(&mut self.tables[at]).name = name;
                }
            }
            Entry::View(number) => {
                if let Some(view) = self.views.get_mut(&number) {
                    Arc::make_mut(view).name = name;
                }
            }
        }
    }

    /// Fails if a table or a view has this name.
    pub fn refuse_taken(&self, name: &FullName) -> Result<()> {
        if let Some(taken) = self.relation(name) {
            let message = format!("a table or view named \"{}\" already exists", taken.name());
            return Err(Error::input(message));
        }
        Ok(())
    }
}
