//! An index of a partitioned table holds nothing itself. It has a part on each partition.

use std::collections::BTreeMap;

use plan::{Catalog, IndexDefinition, IndexOrigin, Name, Table, TableId};

use super::alter::drop_constraint;
use super::index::copied;
use super::index_names::Namer;
use crate::Change;

/// Adds the changes that keep partitions in step with the tables that `changes` alter.
/// With `is_only`, a new index gets no parts.
pub(super) fn follow(catalog: &Catalog, mut changes: Vec<Change>, is_only: bool) -> Vec<Change> {
    let mut family = Family {
        catalog,
        namer: Namer::new(catalog),
        altered: BTreeMap::new(),
        followers: BTreeMap::new(),
    };
    for change in &changes {
        if let Change::AlterTable { table, .. } = change {
            family.altered.insert(table.id, table);
        }
    }
    for table in family.altered.clone().into_values() {
        let Some(old) = catalog.table_by_id(table.id) else {
            continue;
        };
        let parent = table.parents.first().and_then(|&id| family.table(id));
        match parent.filter(|_| table.bounds.is_some() && old.bounds.is_none()) {
            Some(parent) => family.attach(&parent.clone(), table.id),
            None if table.partitioning.is_some() => family.spread(old, table, is_only),
            None => {}
        }
    }
    changes.extend(family.followers.into_values().map(Change::redefine));
    changes
}

/// Gives a partition a part of each of these indexes of its parent. One of its own that is alike will do.
pub(super) fn add_parts(
    namer: &mut Namer,
    partition: &mut Table,
    parent: &Table,
    indexes: &[IndexDefinition],
) {
    for whole in indexes {
        let Some(mut part) = copied(whole, parent, partition) else {
            continue;
        };
        part.parent = Some(whole.name.clone());
        if partition
            .indexes
            .iter()
            .any(|own| own.parent == part.parent)
        {
            continue;
        }
        // Only a constraint's index can be a part of a constraint's.
        let is_declared = |index: &IndexDefinition| index.origin == IndexOrigin::CreateIndex;
        let will_do = |own: &&mut IndexDefinition| {
            own.parent.is_none() && own.is_like(&part) && (is_declared(&part) || !is_declared(own))
        };
        match partition.indexes.iter_mut().find(will_do) {
            Some(own) => own.parent = part.parent,
            None => {
                part.name = namer.reserve(partition, &part);
                partition.indexes.push(part);
            }
        }
    }
}

/// The tables as one statement leaves them.
struct Family<'c> {
    catalog: &'c Catalog,
    namer: Namer<'c>,
    altered: BTreeMap<TableId, &'c Table>,
    /// The partitions whose indexes have changed with their parents'.
    followers: BTreeMap<TableId, Table>,
}

impl Family<'_> {
    fn table(&self, id: TableId) -> Option<&Table> {
        let altered = self.followers.get(&id).or(self.altered.get(&id).copied());
        altered.or_else(|| self.catalog.table_by_id(id).map(|table| &**table))
    }

    fn attach(&mut self, parent: &Table, partition: TableId) {
        self.revise(partition, |namer, partition| {
            add_parts(namer, partition, parent, &parent.indexes)
        });
    }

    /// Passes on what has become of the indexes of a partitioned table.
    fn spread(&mut self, old: &Table, new: &Table, is_only: bool) {
        let successors = old.index_successors(new);
        let is_renamed = |name: &Name| successors.iter().any(|(_, it)| it.as_ref() == Some(name));
        let mut added: Vec<_> = new.indexes_not_in(old).cloned().collect();
        added.retain(|index| !is_only && !is_renamed(&index.name));
        if added.is_empty() && successors.is_empty() {
            return;
        }
        for partition in self.catalog.children(new.id) {
            self.revise(partition.id, |namer, partition| {
                for (gone, successor) in &successors {
                    pass_on(partition, gone, successor);
                }
                add_parts(namer, partition, new, &added);
            });
        }
    }

    fn revise(&mut self, id: TableId, change: impl FnOnce(&mut Namer, &mut Table)) {
        let Some(old) = self.table(id).cloned() else {
            return;
        };
        let mut new = old.clone();
        change(&mut self.namer, &mut new);
        if new.indexes != old.indexes {
            self.spread(&old, &new, false);
            self.followers.insert(id, new);
        }
    }
}

/// The part of an index follows it to its new name, or is dropped with it.
fn pass_on(partition: &mut Table, gone: &Name, successor: &Option<Name>) {
    let mut indexes = partition.indexes.iter_mut();
    if let Some(part) = indexes.find(|index| index.parent.as_ref() == Some(gone)) {
        part.parent = successor.clone();
        if successor.is_none() {
            let name = part.name.clone();
            drop_constraint(partition, &name);
        }
    }
}
