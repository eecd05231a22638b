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
            let found = if if_exists {
                self.existing(name)
            } else {
                self.find(name)
            };
            match (object, found) {
                (Object::Sequence, _) => changes.push(Change::DropSequence(
                    self.catalog.sequence_name(&names::written(name)),
                )),
                (Object::Type, _) => changes.extend(self.drop_type(name, cascades)?),
                (Object::Schema, _) => {
                    let schema = names::exact(names::last(name));
                    let members: Vec<_> = self
                        .relations()
                        .filter(|member| member.full_name().schema == schema)
                        .collect();
                    if let (Some(member), false) = (members.first(), cascades) {
                        let error = Error::input(format!(
                            "the schema {schema} still holds {}",
                            member.name()
                        ));
                        return Err(error.with_hint("add CASCADE to drop that too"));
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
                let id = relation.table().map(|table| table.id);
                let reads_it = |view: &View| {
                    view.reads.iter().any(|viewed| Some(viewed.table) == id)
                        || view
                            .inner_views
                            .iter()
                            .any(|(_, name)| name == relation.full_name())
                };
                dropped.extend(
                    self.relations()
                        .filter(|other| definition(*other).is_some_and(reads_it)),
                );
            }
        }
        Ok(changes)
    }

    fn relations(&self) -> impl Iterator<Item = Relation<'a>> + use<'a> {
        self.catalog
            .tables()
            .iter()
            .map(Relation::Table)
            .chain(self.catalog.views().map(Relation::View))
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
