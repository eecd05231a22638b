//! From a draft to a snapshot: rows are stored, checked and analyzed, and imported statistics are put in force.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use exec::analyze::Analysis;
use plan::statistics::ColumnStatistics;
use plan::{Error, ForeignKey, Result, Table, TableId, Vector};

use super::constraints::{self, Violation};
use super::draft::Pending;
use super::{Contents, Database, Draft, combine_partitions};

/// The referenced tables against which foreign keys are tried.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parents {
    /// Another file may yet fill the others.
    Filled,
    All,
}

impl Draft {
    /// Checks and analyzes a little of what has changed, and says whether nothing is left.
    pub fn settle_some(&mut self) -> Result<bool> {
        if !self.pending.is_empty() {
            self.drop_broken_keys(Parents::All)?;
            self.store_pending()?;
            self.check_pending()?;
        } else if let Some((id, analysis)) =
            self.analysis.take_if(|(_, analysis)| analysis.advance())
        {
            self.finish_analysis(id, analysis)?;
        } else if self.analysis.is_none() {
            let Some(id) = self.unanalyzed.pop_first() else {
                return Ok(true);
            };
            let rows = self.contents.rows(self.contents.table(id)?)?;
            self.analysis = Some((id, Analysis::new(rows)));
        }
        Ok(false)
    }

    pub fn snapshot(&mut self) -> Result<Database> {
        while !self.settle_some()? {}
        let Contents {
            catalog,
            statistics,
            imported,
            inferred,
            ..
        } = &mut self.contents;
        imported.apply(catalog, statistics, inferred)?;
        self.combine_statistics();
        self.contents.analyze_declared();
        Ok(Database(Rc::new(self.contents.clone())))
    }

    fn finish_analysis(&mut self, id: TableId, analysis: Analysis) -> Result<()> {
        let (mut statistics, facts) = analysis.finish();
        let table = self.contents.table(id)?.clone();
        // The NULLs that stand in for unknown values say nothing of them.
        for (at, column) in table.columns.iter().enumerate() {
            if column.unknown.is_some() {
                *statistics.column_mut(at) = ColumnStatistics {
                    edited: true,
                    ..ColumnStatistics::default()
                };
            }
        }
        self.contents.statistics.set(id, statistics);
        if table.is_known() {
            self.contents.facts.set(id, facts);
        } else {
            self.contents.facts.remove(id);
        }
        self.add_popular_rows(id)
    }

    /// New statistics for a table may change which of its rows, and of its parents', are popular.
    fn add_popular_rows(&mut self, id: TableId) -> Result<()> {
        let keys = &self.contents.table(id)?.foreign_keys;
        let parents: BTreeSet<_> = keys.iter().map(|key| key.table).collect();
        for id in parents.into_iter().chain([id]) {
            if !self.unanalyzed.contains(&id) {
                let table = self.contents.table(id)?.clone();
                let rows = self.contents.rows(&table)?;
                let (catalog, statistics) = (&self.contents.catalog, &mut self.contents.statistics);
                exec::analyze::add_popular_rows(&table, &rows, catalog, statistics);
            }
        }
        Ok(())
    }

    /// The partitioned tables among these, each after its own partitioned partitions.
    fn partitioned(&self, tables: impl Iterator<Item = TableId>) -> Vec<TableId> {
        let catalog = self.catalog();
        let mut found: Vec<_> = tables.filter_map(|id| catalog.table_by_id(id)).collect();
        found.retain(|table| table.partitioning.is_some());
        found.sort_by_key(|table| Reverse(catalog.ancestors(table).len()));
        found.iter().map(|table| table.id).collect()
    }

    fn combine_statistics(&mut self) {
        for id in self.partitioned(self.catalog().tables().iter().map(|table| table.id)) {
            if self.contents.has_rows(id) || self.contents.is_outline {
                continue;
            }
            let (catalog, statistics) = (&self.contents.catalog, &mut self.contents.statistics);
            if let Some(table) = catalog.table_by_id(id) {
                let own = self.contents.imported.columns_of(catalog, table);
                combine_partitions(catalog, statistics, table, &own);
            }
        }
    }

    fn store_pending(&mut self) -> Result<()> {
        for (&id, pending) in &mut self.pending {
            if !pending.parts.is_empty() {
                let rows = joined(self.contents.table(id)?, &pending.take_parts());
                self.contents.stored.insert(id, rows);
                self.unanalyzed.insert(id);
            }
        }
        for id in self.partitioned(self.pending.keys().copied()) {
            self.gather(id)?;
        }
        Ok(())
    }

    fn check_pending(&mut self) -> Result<()> {
        self.unenforced.clear();
        for (id, pending) in std::mem::take(&mut self.pending) {
            if self.contents.has_rows(id) {
                let table = self.contents.table(id)?;
                let own = constraints::check_own(table, &self.contents.rows(table)?).err();
                let mut violations = Vec::from_iter(own);
                for key in &table.foreign_keys {
                    violations.extend(self.orphan(table, key)?);
                }
                if let Some(violation) = violations.into_iter().next() {
                    return Err(blame(&pending, violation));
                }
            }
        }
        Ok(())
    }

    fn orphan(&self, table: &Table, key: &ForeignKey) -> Result<Option<Violation>> {
        let parent = self.contents.table(key.table)?;
        // The engine that has the values has checked them.
        let referenced = key.referenced.iter().copied();
        if parent.refuse_unknown(referenced).is_err() {
            return Ok(None);
        }
        let (rows, parent_rows) = (self.contents.rows(table)?, self.contents.rows(parent)?);
        Ok(constraints::check_reference((table, &rows), key, (parent, &parent_rows)).err())
    }

    /// A foreign key that its own engine never enforced, and that the rows break, is no fact.
    pub(super) fn drop_broken_keys(&mut self, parents: Parents) -> Result<()> {
        let mut suspects = Vec::new();
        for &id in &self.unenforced {
            suspects.extend(self.catalog().table_by_id(id).cloned());
        }
        suspects.retain(|table| !table.foreign_keys.is_empty());
        if !suspects.is_empty() {
            self.store_pending()?;
        }
        for table in suspects {
            let mut kept = Vec::new();
            for key in &table.foreign_keys {
                let is_tried = parents == Parents::All || self.is_filled(key.table);
                match self.orphan(&table, key)? {
                    Some(orphan) if is_tried => {
                        let why = orphan.message;
                        self.note(format!(
                            "Left out a foreign key that was not enforced: {why}."
                        ));
                    }
                    _ => kept.push(key.clone()),
                }
            }
            if kept.len() < table.foreign_keys.len() {
                self.catalog_mut().replace_table(Table {
                    foreign_keys: kept,
                    ..Table::clone(&table)
                })?;
            }
        }
        Ok(())
    }
}

/// One table of all the parts' rows.
pub(super) fn joined(table: &Table, parts: &[exec::Table]) -> exec::Table {
    let column = |(position, column): (usize, &plan::ColumnDefinition)| {
        let vectors = parts.iter().map(|part| part.column(position).clone());
        Vector::concat(column.ty, &vectors.collect::<Vec<_>>())
    };
    exec::Table::new(table.columns.iter().enumerate().map(column).collect())
}

/// Points at the statement, or the row of a file, that brought the violation.
fn blame(pending: &Pending, Violation { row, message }: Violation) -> Error {
    let origin = pending.places.iter().rfind(|(first, _)| *first <= row);
    let error = Error::input(message);
    match origin.map(|(_, place)| place).or(pending.altered.as_ref()) {
        Some(place) if place.name.is_empty() => error.at(place.span),
        Some(place) if place.text.is_empty() => {
            let number = origin.map(|(first, _)| format!(", row {}", row - first + 1));
            error.within(format!("{}{}", place.name, number.unwrap_or_default()))
        }
        Some(place) => error.at(place.span).in_source(&place.name, &place.text),
        None => error,
    }
}
