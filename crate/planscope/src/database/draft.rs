//! A database being changed.
//!
//! Rows pile up unchecked, and are checked and analyzed only when a snapshot is wanted. That keeps
//! many small INSERTs linear, and lets a dump fill its tables in any order.

mod earlier;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use exec::analyze::Analysis;
use plan::limits::LOADED_BYTES;
use plan::{Catalog, Error, Result, Span, Table, TableId, Vector};

use super::constraints::{self, Violation};
use super::{Contents, Database, Outline};
use crate::import::{Entry, Overlap};

/// A text that changes came from, so that an error found later can point into it.
#[derive(Clone, Default)]
pub(crate) struct Place {
    pub name: Rc<str>,
    pub text: Rc<str>,
    pub span: Span,
}

/// What happened to a table since the last snapshot.
#[derive(Clone, Default)]
struct Change {
    parts: Vec<exec::Table>,
    /// Where each run of rows came from, by its first row.
    places: Vec<(usize, Place)>,
    rows: usize,
    /// For a column that is numbered automatically: its greatest value, and how many parts that covers.
    greatest: BTreeMap<usize, (i64, usize)>,
    /// Where its constraints were last changed.
    altered: Option<Place>,
}

#[derive(Clone)]
pub struct Draft {
    contents: Contents,
    changes: BTreeMap<TableId, Change>,
    unanalyzed: BTreeSet<TableId>,
    analysis: Option<(TableId, Analysis)>,
    /// Tables, by name, whose imported statistics are not yet in force.
    restated: BTreeSet<String>,
    bytes: usize,
    /// Set while a script file runs.
    pub(crate) overlap: Option<Overlap>,
}

impl Draft {
    pub(super) fn new(contents: Contents) -> Draft {
        let stored =
            contents.outline.catalog.tables().iter().filter_map(|table| contents.stored.get(table.id));
        let bytes = stored.map(exec::Table::bytes).sum();
        let (changes, unanalyzed, restated) = Default::default();
        Draft { contents, changes, unanalyzed, analysis: None, restated, bytes, overlap: None }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.contents.outline.catalog
    }

    pub(crate) fn catalog_mut(&mut self) -> &mut Catalog {
        &mut self.contents.outline.catalog
    }

    pub(crate) fn table(&self, id: TableId) -> Result<&Table> {
        Ok(self.contents.table(id)?)
    }

    pub(crate) fn is_filled(&self, id: TableId) -> bool {
        self.contents.has_rows(id) || self.changes.get(&id).is_some_and(|change| !change.parts.is_empty())
    }

    /// Makes way for a schema. Tables that it does not declare come back with the next snapshot.
    pub(crate) fn drop_inferred_tables(&mut self) {
        for id in std::mem::take(&mut self.contents.inferred) {
            self.catalog_mut().drop_table(id);
        }
    }

    pub(crate) fn drop_table(&mut self, id: TableId) -> Result<()> {
        let name = self.contents.table(id)?.name.clone();
        self.contents.imported.forget(&name);
        self.take_rows(id);
        self.contents.outline.statistics.remove(id);
        self.catalog_mut().drop_table(id);
        Ok(())
    }

    fn take_rows(&mut self, id: TableId) {
        let pending = self.changes.remove(&id).into_iter().flat_map(|change| change.parts);
        let freed: usize =
            pending.chain(self.contents.stored.get(id).cloned()).map(|rows| rows.bytes()).sum();
        self.bytes = self.bytes.saturating_sub(freed);
        self.contents.stored.remove(id);
        self.contents.outline.facts.remove(id);
        self.unanalyzed.remove(&id);
    }

    /// Adds rows that have the table's columns, in its order and of its types.
    pub(crate) fn insert(&mut self, id: TableId, rows: exec::Table, place: Place) -> Result<()> {
        self.bytes += rows.bytes();
        if self.bytes > LOADED_BYTES {
            return Err(Error::limit(format!(
                "the loaded data passes the limit of {} MB",
                LOADED_BYTES >> 20
            )));
        }
        let change = self.growing(id)?;
        change.places.push((change.rows, place));
        change.rows += rows.rows();
        change.parts.push(rows);
        Ok(())
    }

    /// The greatest whole number in a column, or 0.
    pub(crate) fn greatest(&mut self, id: TableId, position: usize) -> Result<i64> {
        let change = self.growing(id)?;
        let (greatest, seen) = change.greatest.entry(position).or_default();
        let values = change.parts[*seen..].iter().flat_map(|part| part.column(position).values());
        let whole = values.filter_map(|value| value.as_numeric()?.rescaled(0).to_i64());
        (*greatest, *seen) =
            (whole.fold(*greatest, |greatest, number| greatest.max(number)), change.parts.len());
        Ok(*greatest)
    }

    /// The table's change, whose parts begin with the rows that it already has.
    fn growing(&mut self, id: TableId) -> Result<&mut Change> {
        let change = self.changes.entry(id).or_default();
        if change.parts.is_empty() {
            let earlier = self.contents.rows(self.contents.table(id)?)?;
            change.rows = earlier.rows();
            change.parts.extend((earlier.rows() > 0).then_some(earlier));
        }
        Ok(change)
    }

    pub(crate) fn replace(&mut self, id: TableId, rows: exec::Table, place: Place) -> Result<()> {
        self.take_rows(id);
        self.contents.stored.insert(id, exec::Table::empty(rows.columns().map(|column| column.ty)));
        self.insert(id, rows, place)
    }

    /// The table's constraints have changed.
    pub(crate) fn recheck(&mut self, id: TableId, place: Place) {
        self.changes.entry(id).or_default().altered = Some(place);
    }

    /// Gathers the table's statistics from its rows, in place of shipped or imported ones.
    pub(crate) fn analyze(&mut self, id: TableId) -> Result<()> {
        if self.is_filled(id) {
            let name = self.table(id)?.name.clone();
            self.contents.imported.forget(&name);
            self.unanalyzed.insert(id);
        }
        Ok(())
    }

    pub(crate) fn import_statistics(&mut self, entry: Entry) -> Result<String> {
        let table = self.contents.imported.add(entry)?;
        self.restated.insert(table.clone());
        Ok(table)
    }

    /// Checks and analyzes a little of what has changed, and says whether nothing is left.
    pub fn settle_some(&mut self) -> Result<bool> {
        if !self.changes.is_empty() {
            self.store_and_check()?;
        } else if let Some((id, analysis)) = self.analysis.take_if(|(_, analysis)| analysis.advance()) {
            let (statistics, facts) = analysis.finish();
            self.contents.outline.statistics.set(id, statistics);
            self.contents.outline.facts.set(id, facts);
            self.add_popular_rows(id)?;
        } else if self.analysis.is_none() {
            let Some(id) = self.unanalyzed.pop_first() else { return Ok(true) };
            self.analysis = Some((id, Analysis::new(self.contents.rows(self.contents.table(id)?)?)));
        }
        Ok(false)
    }

    pub fn snapshot(&mut self) -> Result<Database> {
        while !self.settle_some()? {}
        self.apply_imported_statistics()?;
        Ok(Database(Rc::new(self.contents.clone())))
    }

    /// New statistics for a table may change which of its rows, and of its parents', are popular.
    fn add_popular_rows(&mut self, id: TableId) -> Result<()> {
        let parents: BTreeSet<_> =
            self.contents.table(id)?.foreign_keys.iter().map(|key| key.table).collect();
        for id in parents.into_iter().chain([id]).filter(|id| !self.unanalyzed.contains(id)) {
            let table = self.contents.table(id)?.clone();
            let rows = self.contents.rows(&table)?;
            let Outline { catalog, statistics, .. } = &mut self.contents.outline;
            exec::analyze::add_popular_rows(&table, &rows, catalog, statistics);
        }
        Ok(())
    }

    fn store_and_check(&mut self) -> Result<()> {
        let mut changes = std::mem::take(&mut self.changes);
        for (&id, change) in changes.iter_mut().filter(|(_, change)| !change.parts.is_empty()) {
            let parts = std::mem::take(&mut change.parts);
            let joined = |(position, column): (usize, &plan::ColumnDefinition)| {
                Vector::concat(
                    column.ty,
                    &parts.iter().map(|part| part.column(position).clone()).collect::<Vec<_>>(),
                )
            };
            let rows =
                exec::Table::new(self.contents.table(id)?.columns.iter().enumerate().map(joined).collect());
            self.contents.stored.insert(id, rows);
            self.unanalyzed.insert(id);
        }
        for (&id, change) in changes.iter().filter(|(id, _)| self.contents.has_rows(**id)) {
            let table = self.contents.table(id)?;
            let rows = self.contents.rows(table)?;
            constraints::check_own(table, &rows).map_err(|violation| change.blame(violation))?;
            for key in &table.foreign_keys {
                let parent = self.contents.table(key.table)?;
                let checked =
                    constraints::check_reference((table, &rows), key, (parent, &self.contents.rows(parent)?));
                checked.map_err(|violation| change.blame(violation))?;
            }
        }
        Ok(())
    }

    fn apply_imported_statistics(&mut self) -> Result<()> {
        let Contents { outline, imported, inferred, .. } = &mut self.contents;
        for name in imported.table_names() {
            let mut id = outline.catalog.find_table(name).map(|table| table.id);
            if let Some(stale) = id.take_if(|id| inferred.contains(id) && self.restated.contains(name)) {
                outline.catalog.drop_table(stale);
            }
            if id.is_none() && outline.catalog.find_view(name).is_none() {
                id = imported.infer_table(name).map(|table| outline.catalog.add_table(table)).transpose()?;
                inferred.extend(id);
            }
            let Some(table) = id.and_then(|id| outline.catalog.table_by_id(id)) else { continue };
            if self.restated.contains(name) || outline.statistics.table(table.id).is_none() {
                imported.apply(name, table, outline.statistics.table_mut(table.id))?;
            }
        }
        self.restated.clear();
        Ok(())
    }
}

impl Change {
    fn blame(&self, Violation { row, message }: Violation) -> Error {
        let origin = self.places.iter().rfind(|(first, _)| *first <= row);
        let error = Error::input(message);
        match origin.map(|(_, place)| place).or(self.altered.as_ref()) {
            Some(place) if place.name.is_empty() => error.at(place.span),
            Some(place) if place.text.is_empty() => {
                let number = origin.map(|(first, _)| format!(", row {}", row - first + 1));
                error.within(format!("{}{}", place.name, number.unwrap_or_default()))
            }
            Some(place) => error.at(place.span).in_source(&place.name, &place.text),
            None => error,
        }
    }
}
