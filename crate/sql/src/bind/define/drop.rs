//! DROP, and what goes with the thing that is dropped.

use std::collections::BTreeSet;

use plan::{Error, NumberingKind, Relation, Result, Table, View};
use sqlparser::ast::ObjectName;

use crate::bind::Binder;
use crate::syntax::ddl::Object;
use crate::{Change, names};

impl<'a> Binder<'a> {
    pub(super) fn drop(
        &self,
        object: Object,
        names: &[ObjectName],
        if_exists: bool,
        cascades: bool,
    ) -> Result<Vec<Change>> {
        let (mut dropped, mut changes) = (Vec::new(), Vec::new());
        for name in names {
            match (object, self.target(name, if_exists)) {
                (Object::Sequence, _) => {
                    changes.push(Change::DropSequence(self.sequence_name(name)))
                }
                (Object::Type, _) => changes.extend(self.drop_type(name, cascades)?),
                (Object::Schema, _) => {
                    let schema = names::exact(names::last(name));
                    let is_member = |member: &Relation| member.full_name().schema == schema;
                    let members: Vec<_> = self.catalog.relations().filter(is_member).collect();
                    if !cascades && let Some(member) = members.first() {
                        let message = format!("the schema {schema} still holds {}", member.name());
                        return Err(Error::input(message).with_hint("add CASCADE to drop that too"));
                    }
                    dropped.extend(members);
                    changes.push(Change::DropSchema(schema));
                }
                (Object::Table, Some(table @ Relation::Table(_))) => dropped.push(table),
                (Object::View, Some(view)) if definition(view).is_some() => dropped.push(view),
                _ if if_exists => {}
                (Object::View, _) => return Err(self.unknown("view", name)),
                (Object::Table, _) => return Err(self.unknown("table", name)),
            }
        }
        let mut seen = BTreeSet::new();
        while let Some(relation) = dropped.pop() {
            if !seen.insert(relation.full_name()) {
                continue;
            }
            match relation {
                Relation::View(view) => changes.push(Change::DropView(view.full_name.clone())),
                Relation::Table(table) => {
                    changes.push(Change::DropTable(table.id));
                    changes.extend(self.own_sequences(table));
                    if cascades || table.partitioning.is_some() {
                        dropped.extend(self.catalog.children(table.id).map(Relation::Table));
                    }
                }
            }
            if cascades {
                let reads_it =
                    |other: &Relation| definition(*other).is_some_and(|view| view.reads(relation));
                dropped.extend(self.catalog.relations().filter(reads_it));
            }
        }
        Ok(changes)
    }

    /// Drops the sequences that were made for the table's columns.
    fn own_sequences(&self, table: &Table) -> Vec<Change> {
        let mut changes = Vec::new();
        if !table.parents.is_empty() {
            return changes;
        }
        for column in &table.columns {
            let Some(numbering) = &column.numbering else {
                continue;
            };
            let made_up = names::made_up(&table.full_name.name, &[&column.exact_name], "seq");
            if numbering.kind != NumberingKind::Serial || numbering.sequence.name == made_up {
                changes.push(Change::DropSequence(numbering.sequence.clone()));
            }
        }
        changes
    }
}

/// That of a view, materialized or not.
fn definition(relation: Relation<'_>) -> Option<&View> {
    match relation {
        Relation::View(view) => Some(view),
        Relation::Table(table) => table.materialized.as_deref(),
    }
}
