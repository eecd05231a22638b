//! The names that PostgreSQL gives to indexes, which its plans and its statistics go by.

use std::collections::BTreeSet;

use plan::{Catalog, FullName, IndexDefinition, IndexOrigin, Name, Table};
use sqlparser::ast::Ident;

use crate::names;

/// The name of an index's column for an expression that suggests none.
pub(super) const EXPRESSION: &str = "expr";

pub(super) struct Namer<'c> {
    catalog: &'c Catalog,
    /// Those that this statement has given, which the catalog does not have yet.
    given: BTreeSet<FullName>,
}

impl<'c> Namer<'c> {
    pub fn new(catalog: &'c Catalog) -> Namer<'c> {
        let given = BTreeSet::new();
        Namer { catalog, given }
    }

    /// Indexes share their schema's names with tables, views and sequences.
    pub fn is_taken(&self, table: &Table, name: &Name) -> bool {
        let full_name = table.full_name.sibling(name.clone());
        // A table that this one replaces has its name, but not its id.
        let is_other = |owner: &Table| owner.id != table.id && owner.full_name != table.full_name;
        let mut indexes = self.catalog.indexes_named(name);
        table.indexes.iter().any(|index| index.name == *name)
            || indexes
                .any(|(owner, _)| is_other(owner) && owner.full_name.schema == full_name.schema)
            || self.catalog.relation(&full_name).is_some()
            || self.catalog.sequences.contains_key(&full_name)
            || self.given.contains(&full_name)
    }

    /// Such as `orders_user_id_idx`, or `orders_user_id_idx1` if that is taken.
    pub fn choose(&self, table: &Table, index: &IndexDefinition) -> Name {
        let all: Vec<&str> = index.column_names.iter().map(|name| &**name).collect();
        let (columns, suffix) = match index.origin {
            IndexOrigin::PrimaryKey => (&[][..], "pkey"),
            IndexOrigin::Unique => (&all[..], "key"),
            IndexOrigin::Exclusion => (&all[..], "excl"),
            IndexOrigin::CreateIndex => (&all[..], "idx"),
        };
        let name = |suffix: &str| names::made_up(&table.full_name.name, columns, suffix);
        name(&numbered(suffix, |it| self.is_taken(table, &name(it))))
    }

    /// The same, for a statement that makes indexes on several tables.
    pub fn reserve(&mut self, table: &Table, index: &IndexDefinition) -> Name {
        let name = self.choose(table, index);
        self.given.insert(table.full_name.sibling(name.clone()));
        name
    }
}

/// The first of `stem`, `stem1`, `stem2` and so on that is free.
pub(super) fn numbered(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (stem.to_owned(), 0);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}{number}");
    }
    name
}

/// Numbers the names that repeat an earlier one.
pub(super) fn tell_apart(names: &mut [Name]) {
    for at in 1..names.len() {
        let is_taken = |name: &str| names[..at].iter().any(|earlier| **earlier == *name);
        names[at] = numbered(&names[at], is_taken).into();
    }
}

/// What the simpler cost models, and so a scenario's edits, call an index.
pub(super) fn plain(table: &Table, name: Option<&Ident>, first_column: &str) -> Name {
    match name {
        Some(name) => name.value.as_str().into(),
        None => format!("{}_{first_column}_idx", table.name).into(),
    }
}
