//! CREATE STATISTICS and DROP STATISTICS.

use plan::{Error, Result, StatisticsObject, Table};
use sqlparser::ast::{Ident, ObjectName};

use super::index_names::numbered;
use crate::bind::Binder;
use crate::syntax::ddl::NewStatistics;
use crate::{Change, names};

const KINDS: [&str; 3] = ["ndistinct", "dependencies", "mcv"];
const MOST_COLUMNS: usize = 8;

impl Binder<'_> {
    pub(super) fn create_statistics(&self, new: &NewStatistics) -> Result<Vec<Change>> {
        let mut table = Table::clone(self.table(&new.table)?);
        let mut columns = self.positions(&table, &new.columns)?;
        let is_taken = |name: &str| table.statistics.iter().any(|old| *old.name == *name);
        let written: Vec<&str> =
            (columns.iter().map(|&at| &*table.columns[at].exact_name)).collect();
        let made_up = |suffix: &str| names::made_up(&table.full_name.name, &written, suffix);
        let name = match &new.name {
            Some(name) => names::exact(name),
            None => made_up(&numbered("stat", |suffix| is_taken(&made_up(suffix)))),
        };
        if new.if_not_exists && is_taken(&name) {
            return Ok(self.skipped());
        }
        columns.sort_unstable();
        columns.dedup();
        if !(2..=MOST_COLUMNS).contains(&columns.len()) {
            let message = format!("statistics need from 2 to {MOST_COLUMNS} different columns");
            return Err(Error::input(message).at(self.tokens.ident(&new.columns[0])));
        }
        let [distinct, dependencies, common] = self.kinds(&new.kinds)?;
        table.statistics.retain(|old| old.name != name);
        table.statistics.push(StatisticsObject {
            name,
            columns,
            distinct,
            dependencies,
            common,
        });
        Ok(vec![Change::redefine(table)])
    }

    /// Whether each of [`KINDS`] is wanted. To name none is to want all.
    fn kinds(&self, written: &[Ident]) -> Result<[bool; 3]> {
        let mut wanted = [written.is_empty(); 3];
        for kind in written {
            let Some(at) = KINDS.iter().position(|&it| *it == *names::exact(kind)) else {
                let error = Error::unknown("kind of statistics", &kind.value, KINDS);
                return Err(error.at(self.tokens.ident(kind)));
            };
            wanted[at] = true;
        }
        Ok(wanted)
    }

    /// One that we do not find was on an expression.
    pub(super) fn drop_statistics(&self, written: &[ObjectName]) -> Vec<Change> {
        let mut changes = Vec::new();
        for table in self.catalog.tables() {
            let is_dropped = |object: &StatisticsObject| {
                written.iter().map(names::written).any(|it| {
                    it.name == object.name
                        && it.schema.is_none_or(|it| it == table.full_name.schema)
                })
            };
            if table.statistics.iter().any(is_dropped) {
                let mut table = Table::clone(table);
                table.statistics.retain(|object| !is_dropped(object));
                changes.push(Change::redefine(table));
            }
        }
        if changes.is_empty() {
            return self.skipped();
        }
        changes
    }
}
