//! Finding tables and views by name.
//!
//! A name that PostgreSQL resolves means here what it means there. Only where PostgreSQL would find nothing do we
//! look further: in any case, and then outside the search path.

use std::sync::Arc;

use super::{
    Catalog, Entry, FullName, Name, PUBLIC_SCHEMA, Sequence, TEMPORARY_SCHEMA, Table, UserType,
    View, WrittenName, same_name,
};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub enum Relation<'a> {
    Table(&'a Arc<Table>),
    View(&'a Arc<View>),
}

impl<'a> Relation<'a> {
    pub fn name(self) -> &'a Name {
        match self {
            Relation::Table(table) => &table.name,
            Relation::View(view) => &view.name,
        }
    }

    pub fn full_name(self) -> &'a FullName {
        match self {
            Relation::Table(table) => &table.full_name,
            Relation::View(view) => &view.full_name,
        }
    }

    pub fn table(self) -> Option<&'a Arc<Table>> {
        match self {
            Relation::Table(table) => Some(table),
            Relation::View(_) => None,
        }
    }
}

impl Catalog {
    /// The schemas in which a name without one is sought, in order.
    pub fn search_path(&self) -> Vec<Name> {
        self.configuration.search_path()
    }

    /// The table or view of exactly this name.
    pub fn relation(&self, name: &FullName) -> Option<Relation<'_>> {
        self.namesakes(&name.name)
            .into_iter()
            .find(|relation| relation.full_name() == name)
    }

    /// What PostgreSQL would find.
    pub fn resolve_exactly(&self, written: &WrittenName, path: &[Name]) -> Option<Relation<'_>> {
        let mut schemas = self.searched_schemas(written, path).into_iter();
        schemas.find_map(|schema| self.relation(&FullName::new(schema, written.name.clone())))
    }

    /// What PostgreSQL would find, or else what an engine that ignores case would.
    pub fn resolve_in_any_case(
        &self,
        written: &WrittenName,
        path: &[Name],
    ) -> Option<Relation<'_>> {
        let in_schema = |schema: Name| {
            let mut found = self.namesakes(&written.name);
            found.retain(|relation| same_name(&relation.full_name().schema, &schema));
            only(found)
        };
        let schemas = || self.searched_schemas(written, path).into_iter();
        self.resolve_exactly(written, path)
            .or_else(|| schemas().find_map(in_schema))
    }

    /// The same, or else the only one of its name.
    pub fn resolve(&self, written: &WrittenName, path: &[Name]) -> Option<Relation<'_>> {
        // Tables from CSV files, or from a script that names no schema, answer to a query's own schema.
        let may_be_anywhere = written.schema.is_none() || self.schemas.is_empty();
        match self.resolve_in_any_case(written, path) {
            None if may_be_anywhere => only(self.namesakes(&written.name)),
            found => found,
        }
    }

    /// By a name that is not SQL, such as a scenario's key or a file's: `name` or `schema.name`, without quotes.
    pub fn find_relation(&self, text: &str) -> Option<Relation<'_>> {
        let path = self.search_path();
        let find = |written: WrittenName| {
            let mut namesakes = self.namesakes(&written.name).into_iter();
            let shown_so = namesakes.find(|relation| **relation.name() == *text);
            shown_so.or_else(|| self.resolve(&written, &path))
        };
        let split_at = |(dot, _)| find(WrittenName::qualified(&text[..dot], &text[dot + 1..]));
        find(WrittenName::bare(text)).or_else(|| text.match_indices('.').find_map(split_at))
    }

    pub fn find_table(&self, text: &str) -> Option<&Arc<Table>> {
        self.find_relation(text)?.table()
    }

    pub fn table(&self, text: &str) -> Result<&Arc<Table>> {
        self.find_table(text)
            .ok_or_else(|| Error::unknown("table", text, self.relation_names()))
    }

    pub fn relation_names(&self) -> impl Iterator<Item = &Name> {
        self.relations().map(Relation::name)
    }

    /// The tables, then the views.
    pub fn relations(&self) -> impl Iterator<Item = Relation<'_>> {
        let tables = self.tables.iter().map(Relation::Table);
        tables.chain(self.views().map(Relation::View))
    }

    pub fn user_type(&self, written: &WrittenName, path: &[Name]) -> Option<&UserType> {
        for schema in self.searched_schemas(written, path) {
            let members = || self.types.iter().filter(|ty| ty.name.schema == schema);
            let exact = members().find(|ty| ty.name.name == written.name);
            let found =
                exact.or_else(|| members().find(|ty| same_name(&ty.name.name, &written.name)));
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The sequence of this name, or the name that it would have.
    pub fn sequence_name(&self, written: &WrittenName) -> FullName {
        for schema in self.searched_schemas(written, &self.search_path()) {
            let name = FullName::new(schema, written.name.clone());
            if self.sequences.contains_key(&name) {
                return name;
            }
        }
        self.name_to_create(written)
    }

    /// One that was never declared counts from 1.
    pub fn sequence(&self, name: &FullName) -> Sequence {
        self.sequences.get(name).copied().unwrap_or_default()
    }

    /// The name that CREATE gives to a new object.
    pub fn name_to_create(&self, written: &WrittenName) -> FullName {
        let mut schemas = self.searched_schemas(written, &self.search_path());
        if written.schema.is_none() {
            schemas.retain(|schema| &**schema != TEMPORARY_SCHEMA);
        }
        let existing = schemas
            .iter()
            .find(|schema| &***schema == PUBLIC_SCHEMA || self.schemas.contains(*schema));
        let schema = existing.or(schemas.first()).cloned();
        FullName::new(
            schema.unwrap_or_else(|| TEMPORARY_SCHEMA.into()),
            written.name.clone(),
        )
    }

    /// The schema that was written, or else the path.
    pub fn searched_schemas(&self, written: &WrittenName, path: &[Name]) -> Vec<Name> {
        match &written.schema {
            Some(schema) => vec![self.schema_meant(schema)],
            None => path.iter().map(|name| self.schema_meant(name)).collect(),
        }
    }

    /// SQL Server and SQLite have their own names for the default schema and the temporary one.
    fn schema_meant(&self, schema: &Name) -> Name {
        match &*schema.to_lowercase() {
            _ if self.schemas.contains(schema) => schema.clone(),
            "dbo" | "main" => PUBLIC_SCHEMA.into(),
            "temp" => TEMPORARY_SCHEMA.into(),
            _ => schema.clone(),
        }
    }

    /// The relations of this name, in any case and any schema.
    pub(super) fn namesakes(&self, name: &str) -> Vec<Relation<'_>> {
        let entries = self.entries_named(name).iter();
        entries.filter_map(|&entry| self.entered(entry)).collect()
    }

    pub(super) fn entries_named(&self, name: &str) -> &[Entry] {
        let entries = self.by_name.get(&*name.to_lowercase());
        entries.map_or(&[], Vec::as_slice)
    }

    pub(super) fn entered(&self, entry: Entry) -> Option<Relation<'_>> {
        match entry {
            Entry::Table(id) => self.table_by_id(id).map(Relation::Table),
            Entry::View(number) => self.views.get(&number).map(Relation::View),
        }
    }
}

fn only(found: Vec<Relation<'_>>) -> Option<Relation<'_>> {
    match found[..] {
        [relation] => Some(relation),
        _ => None,
    }
}
