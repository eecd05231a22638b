//! Finding tables and views by name.
//!
//! A name that PostgreSQL resolves means here what it means there. Only where PostgreSQL would find nothing do we
//! look further: in any case, and then outside the search path.

use std::sync::Arc;

use super::{
    Catalog, Entry, FullName, Name, PUBLIC_SCHEMA, TEMPORARY_SCHEMA, Table, UserType, View,
    WrittenName, same_name,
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
    /// The table or view of exactly this name.
    pub fn relation(&self, name: &FullName) -> Option<Relation<'_>> {
        self.namesakes(&name.name)
            .into_iter()
            .find(|relation| relation.full_name() == name)
    }

    /// What PostgreSQL would find.
    pub fn resolve_exactly(&self, written: &WrittenName, path: &[Name]) -> Option<Relation<'_>> {
        let in_schema = |schema| {
            self.relation(&FullName {
                schema,
                name: written.name.clone(),
            })
        };
        self.searched_schemas(written, path)
            .into_iter()
            .find_map(in_schema)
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
        self.resolve_exactly(written, path).or_else(|| {
            self.searched_schemas(written, path)
                .into_iter()
                .find_map(in_schema)
        })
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
        let path = self.configuration.search_path();
        let find = |schema: Option<&str>, name: &str| {
            let shown_so = self
                .namesakes(name)
                .into_iter()
                .find(|relation| **relation.name() == *text);
            shown_so.or_else(|| {
                self.resolve(
                    &WrittenName {
                        schema: schema.map(Name::from),
                        name: name.into(),
                    },
                    &path,
                )
            })
        };
        find(None, text).or_else(|| {
            text.match_indices('.')
                .find_map(|(at, _)| find(Some(&text[..at]), &text[at + 1..]))
        })
    }

    pub fn find_table(&self, text: &str) -> Option<&Arc<Table>> {
        self.find_relation(text)?.table()
    }

    pub fn table(&self, text: &str) -> Result<&Arc<Table>> {
        self.find_table(text)
            .ok_or_else(|| Error::unknown("table", text, self.relation_names()))
    }

    pub fn relation_names(&self) -> impl Iterator<Item = &Name> {
        self.tables
            .iter()
            .map(|table| &table.name)
            .chain(self.views().map(|view| &view.name))
    }

    pub fn user_type(&self, written: &WrittenName, path: &[Name]) -> Option<&UserType> {
        let in_schema = |schema: &Name| {
            let mut namesakes = self
                .types
                .iter()
                .filter(|ty| ty.name.schema == *schema && same_name(&ty.name.name, &written.name));
            namesakes
                .clone()
                .find(|ty| ty.name.name == written.name)
                .or_else(|| namesakes.next())
        };
        self.searched_schemas(written, path)
            .iter()
            .find_map(in_schema)
    }

    /// The sequence of this name, or the name that it would have.
    pub fn sequence_name(&self, written: &WrittenName) -> FullName {
        let schemas = self.searched_schemas(written, &self.configuration.search_path());
        let mut names = schemas.into_iter().map(|schema| FullName {
            schema,
            name: written.name.clone(),
        });
        names
            .find(|name| self.sequences.contains_key(name))
            .unwrap_or_else(|| self.name_to_create(written))
    }

    /// The name that CREATE gives to a new object.
    pub fn name_to_create(&self, written: &WrittenName) -> FullName {
        let mut schemas = self.searched_schemas(written, &self.configuration.search_path());
        if written.schema.is_none() {
            schemas.retain(|schema| &**schema != TEMPORARY_SCHEMA);
        }
        let existing = schemas
            .iter()
            .find(|schema| &***schema == PUBLIC_SCHEMA || self.schemas.contains(*schema));
        let schema = existing
            .or(schemas.first())
            .cloned()
            .unwrap_or_else(|| TEMPORARY_SCHEMA.into());
        FullName {
            schema,
            name: written.name.clone(),
        }
    }

    /// The schema that was written, or else the path.
    pub fn searched_schemas(&self, written: &WrittenName, path: &[Name]) -> Vec<Name> {
        let Some(schema) = &written.schema else {
            return path
                .iter()
                .map(|schema| self.schema_meant(schema))
                .collect();
        };
        vec![self.schema_meant(schema)]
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
        let entries = self
            .by_name
            .get(&*name.to_lowercase())
            .into_iter()
            .flatten();
        entries.filter_map(|&entry| self.entered(entry)).collect()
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
