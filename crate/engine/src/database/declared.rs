//! The statistics that only a declaration asks for: those of an index on an expression or on some of
//! the rows, and those of `CREATE STATISTICS`.

use exec::analyze::{analyze_combinations, analyze_index};
use plan::statistics::TableStatistics;
use plan::{Expr, ExprKind, IndexDefinition, IndexKind, Name, StatisticsObject, Table};

use super::Contents;

impl Contents {
    /// Gathers those that are missing, wherever there are rows to gather them from.
    pub(super) fn analyze_declared(&mut self) {
        for table in self.catalog.tables() {
            let Some(known) = self.statistics.table(table.id) else {
                continue;
            };
            let (indexes, objects) = (unmeasured(table, known), ungathered(table, known));
            if (indexes.is_empty() && objects.is_empty()) || !table.is_known() {
                continue;
            }
            let (Some(rows), Some(total)) = (self.rows_or_sample(table), known.rows) else {
                continue;
            };
            let known = self.statistics.table_mut(table.id);
            for index in indexes {
                // An expression that fails on some row leaves the index without statistics.
                if let Ok(found) = analyze_index(index, &rows, total) {
                    let entry = known.index_entry(&index.name);
                    (entry.rows, entry.keys) = (found.rows, found.keys);
                }
            }
            for object in objects {
                let gathered = analyze_combinations(object, &rows, total);
                known.extended.push(gathered.into());
            }
        }
    }

    /// The worker that only plans has just the sample.
    fn rows_or_sample(&self, table: &Table) -> Option<exec::Table> {
        let rows = if self.has_rows(table.id) {
            self.rows(table).ok()?
        } else {
            let sample = self.statistics.table(table.id)?.sample.as_ref()?;
            exec::Table::new(sample.columns.clone())
        };
        Some(rows).filter(|rows| rows.rows() > 0 && rows.columns().len() == table.columns.len())
    }

    /// Keeps statistics with an index that is renamed, and forgets those of what is dropped or replaced.
    /// The catalog still has `old`.
    pub(super) fn follow_declared(&mut self, old: &Table, new: &Table) {
        let mut successors = old.index_successors(new);
        // Where columns have changed, so have the positions by which definitions are compared.
        for index in old.indexes.iter().filter(|_| old.columns == new.columns) {
            let mut namesakes = new.indexes.iter().filter(|it| it.name == index.name);
            if namesakes.any(|namesake| !namesake.is_like(index)) {
                successors.push((index.name.clone(), None));
            }
        }
        let is_kept = |object: &StatisticsObject| {
            let mut namesakes = new.statistics.iter().filter(|it| it.name == object.name);
            namesakes.any(|namesake| namesake == object || old.columns != new.columns)
        };
        let dropped = old.statistics.iter().filter(|object| !is_kept(object));
        let dropped: Vec<Name> = dropped.map(|object| object.name.clone()).collect();
        self.imported
            .follow_indexes(&self.catalog, old, new, &successors);
        self.imported
            .forget_extended(&self.catalog, old.id, &dropped);
        if (successors.is_empty() && dropped.is_empty()) || self.statistics.table(old.id).is_none()
        {
            return;
        }
        let known = self.statistics.table_mut(old.id);
        (known.extended).retain(|it| it.name.as_ref().is_none_or(|name| !dropped.contains(name)));
        for (gone, successor) in successors {
            let taken = known.indexes.extract_if(.., |it| *it.name == *gone).next();
            if let (Some(mut index), Some(name)) = (taken, successor) {
                index.name = name.to_string();
                known.indexes.push(index);
            }
        }
    }
}

fn unmeasured<'t>(table: &'t Table, known: &TableStatistics) -> Vec<&'t IndexDefinition> {
    let is_unknown = |expr: &Expr| expr.any(&mut |part| matches!(part.kind, ExprKind::Opaque(_)));
    let is_due = |index: &&IndexDefinition| {
        let mut exprs = index
            .keys
            .iter()
            .map(|key| &key.expr)
            .chain(&index.predicate);
        index.kind == IndexKind::BTree
            && (index.predicate.is_some() || index.columns().is_none())
            && known.index(&index.name).is_none_or(|it| it.rows.is_none())
            && !exprs.any(is_unknown)
    };
    table.indexes.iter().filter(is_due).collect()
}

fn ungathered<'t>(table: &'t Table, known: &TableStatistics) -> Vec<&'t StatisticsObject> {
    let is_due = |object: &&StatisticsObject| {
        let mut gathered = known.extended.iter();
        gathered.all(|it| it.name.as_ref() != Some(&object.name))
    };
    table.statistics.iter().filter(is_due).collect()
}
