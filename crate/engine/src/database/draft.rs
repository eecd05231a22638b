//! A database being changed.
//!
//! Rows pile up unchecked, and are checked and analyzed only when a snapshot is wanted. That keeps
//! many small INSERTs linear, and lets a dump fill its tables in any order.

mod earlier;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use exec::analyze::Analysis;
use io::statistics::Entry;
use plan::limits::LOADED_BYTES;
use plan::statistics::TableStatistics;
use plan::{Catalog, Error, Result, Span, Statistics, Table, TableId, Value};
use sql::{Change, Source};

use super::Contents;
use crate::import::Overlap;

/// A text that changes came from, so that an error found later can point into it.
#[derive(Clone, Default)]
pub(crate) struct Place {
    pub name: Rc<str>,
    pub text: Rc<str>,
    pub span: Span,
}

impl Place {
    /// Of a file whose text is not kept.
    pub fn of_file(name: &str) -> Place {
        Place {
            name: name.into(),
            text: "".into(),
            span: Span::NONE,
        }
    }
}

/// What happened to a table since the last snapshot.
#[derive(Clone, Default)]
pub(super) struct Pending {
    pub parts: Vec<exec::Table>,
    /// Where each run of rows came from, by its first row.
    pub places: Vec<(usize, Place)>,
    rows: usize,
    /// For each column that is numbered automatically.
    greatest: BTreeMap<usize, Greatest>,
    /// Where its constraints or its partitions were last changed.
    pub altered: Option<Place>,
}

impl Pending {
    pub fn take_parts(&mut self) -> Vec<exec::Table> {
        self.greatest.clear();
        std::mem::take(&mut self.parts)
    }
}

#[derive(Clone, Default)]
struct Greatest {
    number: Option<i64>,
    /// How many of the parts that covers.
    parts: usize,
}

#[derive(Clone, Default)]
pub struct Draft {
    pub(super) contents: Contents,
    pub(super) pending: BTreeMap<TableId, Pending>,
    pub(super) unanalyzed: BTreeSet<TableId>,
    pub(super) analysis: Option<(TableId, Analysis)>,
    /// Tables that were filled while their own engine did not check foreign keys.
    pub(super) unenforced: BTreeSet<TableId>,
    /// What the user should know, and has not yet been told.
    notes: Vec<String>,
    told: BTreeSet<String>,
    bytes: usize,
    /// Set while a script file runs.
    pub(crate) overlap: Option<Overlap>,
}

impl Draft {
    pub(super) fn new(contents: Contents) -> Draft {
        let mut bytes = 0;
        for table in contents.catalog.tables() {
            if table.partitioning.is_none() {
                bytes += contents.stored.get(table.id).map_or(0, exec::Table::bytes);
            }
        }
        Draft {
            contents,
            bytes,
            ..Draft::default()
        }
    }

    pub fn catalog(&self) -> &Catalog {
        &self.contents.catalog
    }

    pub(crate) fn catalog_mut(&mut self) -> &mut Catalog {
        &mut self.contents.catalog
    }

    pub(crate) fn table(&self, id: TableId) -> Result<&Table> {
        Ok(self.contents.table(id)?)
    }

    pub(crate) fn is_filled(&self, id: TableId) -> bool {
        let pending = self.pending.get(&id);
        let mut children = self.catalog().children(id);
        self.contents.has_rows(id)
            || pending.is_some_and(|pending| !pending.parts.is_empty())
            || children.any(|child| child.bounds.is_some() && self.is_filled(child.id))
    }

    /// Whether the table came with a built-in dataset.
    pub(crate) fn is_generated(&self, id: TableId) -> bool {
        let generated = self.contents.generated.as_ref();
        generated.is_some_and(|rows| rows.holds(id))
    }

    pub(crate) fn note(&mut self, note: String) {
        if self.told.insert(note.clone()) {
            self.notes.push(note);
        }
    }

    /// What has been left out or assumed since the last call, the statistics that cannot be read included.
    pub(crate) fn take_notes(&mut self) -> Vec<String> {
        let (imported, statistics) = (&self.contents.imported, &self.contents.statistics);
        for problem in imported.problems(self.catalog(), statistics) {
            self.skip_statistic(problem);
        }
        std::mem::take(&mut self.notes)
    }

    pub(crate) fn skip_statistic(&mut self, problem: Error) {
        self.note(format!("Skipped a statistic: {}.", problem.message));
    }

    /// Says which table it is of, if it can be filed at all.
    pub(crate) fn import_statistics(&mut self, entry: Entry) -> Option<String> {
        let filed = self.contents.imported.add(entry);
        let name = filed.map_err(|problem| self.skip_statistic(problem)).ok()?;
        let owner = self.catalog().indexes_named(&name.as_str().into()).next();
        Some(owner.map_or(name, |(table, _)| table.full_name.name.to_string()))
    }

    /// Makes way for a schema. Tables that it does not declare come back with the next snapshot.
    pub(crate) fn drop_inferred_tables(&mut self) {
        for id in std::mem::take(&mut self.contents.inferred) {
            self.catalog_mut().drop_table(id);
        }
    }

    pub(crate) fn drop_table(&mut self, id: TableId) -> Result<()> {
        self.contents.imported.forget(&self.contents.catalog, id);
        self.contents.statistics.remove(id);
        self.regather_parents(id, &Place::default())?;
        self.take_rows(id);
        self.catalog_mut().drop_table(id);
        Ok(())
    }

    pub(super) fn alter_table(
        &mut self,
        table: Table,
        sources: Vec<Source>,
        place: &Place,
    ) -> Result<()> {
        let (id, old) = (table.id, self.contents.table(table.id)?.clone());
        let keeps_columns = sources == Source::unchanged(&old);
        self.contents.follow_declared(&old, &table);
        // No row need be checked again, or generated, for an index that enforces nothing.
        if keeps_columns && differs_only_in_indexes(&old, &table) {
            return self.catalog_mut().replace_table(table);
        }
        self.regather_parents(id, place)?;
        let (mut table, mut rows) = (table, None);
        if !keeps_columns && table.partitioning.is_some() {
            self.take_rows(id);
        } else if !keeps_columns && self.is_filled(id) {
            let stored = self.unchecked_rows(id)?;
            let (marked, reshaped) = self.reshape(table, &sources, &stored)?;
            (table, rows) = (marked, Some(reshaped));
        }
        let contents = &mut self.contents;
        contents
            .imported
            .follow(&contents.catalog, &table, &sources);
        if !sources.starts_with(&Source::unchanged(&old)) {
            contents.facts.remove(id);
            follow_statistics(&mut contents.statistics, id, &sources);
        }
        Change::AlterTable { table, sources }.apply_to(self.catalog_mut())?;
        if let Some(rows) = rows {
            self.replace(id, rows, place.clone())?;
        }
        let table = self.table(id)?;
        if table.bounds.is_some() && table.parents != old.parents && table.partitioning.is_none() {
            self.check_bounds(table, &self.unchecked_rows(id)?)?;
        }
        self.recheck(id, place)
    }

    /// The table's constraints, or its place among partitions, have changed.
    pub(crate) fn recheck(&mut self, id: TableId, place: &Place) -> Result<()> {
        self.pending.entry(id).or_default().altered = Some(place.clone());
        self.regather_parents(id, place)
    }

    /// The rows of the partitioned tables above this one are out of date.
    fn regather_parents(&mut self, id: TableId, place: &Place) -> Result<()> {
        let table = self.contents.table(id)?;
        for ancestor in self.contents.catalog.ancestors(table) {
            if ancestor.partitioning.is_some() {
                self.pending.entry(ancestor.id).or_default().altered = Some(place.clone());
            }
        }
        Ok(())
    }

    fn take_rows(&mut self, id: TableId) {
        let pending = self.pending.remove(&id).unwrap_or_default();
        let parts = pending.parts.iter().chain(self.contents.stored.get(id));
        let freed: usize = parts.map(exec::Table::bytes).sum();
        self.bytes = self.bytes.saturating_sub(freed);
        self.contents.stored.remove(id);
        self.contents.facts.remove(id);
        self.unanalyzed.remove(&id);
    }

    /// Adds rows that have the table's columns, in its order and of its types.
    pub(crate) fn insert(&mut self, id: TableId, rows: exec::Table, place: Place) -> Result<()> {
        self.check_bounds(self.table(id)?, &rows)?;
        self.store(id, rows, place)
    }

    /// The same, for rows that are known to belong in the table.
    pub(super) fn store(&mut self, id: TableId, rows: exec::Table, place: Place) -> Result<()> {
        let table = self.contents.table(id)?.clone();
        if table.partitioning.is_some() {
            return self.route(&table, &rows, &place);
        }
        self.bytes += rows.bytes();
        if self.bytes > LOADED_BYTES {
            return Err(Error::limit(format!(
                "the loaded data passes the limit of {} MB",
                LOADED_BYTES >> 20
            )));
        }
        self.regather_parents(id, &place)?;
        let pending = self.growing(id)?;
        pending.places.push((pending.rows, place));
        pending.rows += rows.rows();
        pending.parts.push(rows);
        Ok(())
    }

    /// The greatest whole number in a column.
    pub(super) fn greatest(&mut self, table: &Table, position: usize) -> Result<Option<i64>> {
        if table.partitioning.is_some() {
            let mut greatest = None;
            for partition in self.partitions(table.id) {
                let own = partition.column(&table.columns[position].exact_name)?;
                greatest = greatest.max(self.greatest(&partition, own)?);
            }
            return Ok(greatest);
        }
        let pending = self.growing(table.id)?;
        let greatest = pending.greatest.entry(position).or_default();
        let new_parts = pending.parts[greatest.parts..].iter();
        for value in new_parts.flat_map(|part| part.column(position).values()) {
            if let Ok(Value::Int(number)) =
                vector::kernel::cast_value(&value, plan::DataType::BigInt)
            {
                greatest.number = greatest.number.max(Some(number));
            }
        }
        greatest.parts = pending.parts.len();
        Ok(greatest.number)
    }

    /// What is pending for the table, with parts that begin with the rows that it already has.
    fn growing(&mut self, id: TableId) -> Result<&mut Pending> {
        let pending = self.pending.entry(id).or_default();
        if pending.parts.is_empty() {
            let earlier = self.contents.rows(self.contents.table(id)?)?;
            pending.rows = earlier.rows();
            if earlier.rows() > 0 {
                pending.parts.push(earlier);
            }
        }
        Ok(pending)
    }

    pub(crate) fn replace(&mut self, id: TableId, rows: exec::Table, place: Place) -> Result<()> {
        self.take_rows(id);
        let empty = exec::Table::empty(rows.columns().map(|column| column.ty));
        self.contents.stored.insert(id, empty);
        self.store(id, rows, place)
    }

    /// Gathers the table's statistics from its rows, in place of shipped or imported ones.
    pub(crate) fn analyze(&mut self, id: TableId) -> Result<()> {
        if self.is_filled(id) {
            self.contents.imported.forget(&self.contents.catalog, id);
            self.unanalyzed.insert(id);
        }
        Ok(())
    }
}

fn differs_only_in_indexes(old: &Table, new: &Table) -> bool {
    let as_before = Table {
        indexes: old.indexes.clone(),
        statistics: old.statistics.clone(),
        ..new.clone()
    };
    new != old && as_before == *old
}

/// Keeps what is known of the sizes of the table and its indexes, and of each column that keeps its values.
fn follow_statistics(statistics: &mut Statistics, id: TableId, sources: &[Source]) {
    let Some(old) = statistics.table(id) else {
        return;
    };
    let column = |source: &Source| match source {
        Source::Kept(at) => old.columns.get(*at).cloned().unwrap_or_default(),
        _ => Default::default(),
    };
    let columns = sources.iter().map(column).collect();
    let mut indexes = old.indexes.clone();
    if sources.iter().any(|it| matches!(it, Source::Converted(..))) {
        indexes.iter_mut().for_each(|index| index.keys.clear());
    }
    let followed = TableStatistics {
        rows: old.rows,
        pages: old.pages,
        all_visible: old.all_visible,
        columns,
        indexes,
        ..TableStatistics::default()
    };
    statistics.set(id, followed);
}
