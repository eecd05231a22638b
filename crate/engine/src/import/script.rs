//! Runs a script file on top of earlier files, which may have the same tables.
//!
//! A script *repeats* an earlier file if it creates one of its tables again, if it is a dump that fills
//! a table which has rows, or if it inserts a row that is already there. The user then says whether it
//! replaces the earlier rows or adds to them. A script that drops its tables first has said so itself,
//! and one that only inserts new rows means to add them.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use indexmap::IndexSet;
use plan::{Catalog, Error, ForeignKey, Result, Table, TableId, Value, Vector};
use sql::{Cell, Change, Insert, Occupant, Parsed, Rows};

use super::rows::cast_exactly;
use super::{CsvOption, CsvQuestion, FileKind, FileReport};
use crate::database::{Draft, OnQuery, Place};

/// How many names a question lists.
const NAMED_TABLES: usize = 4;

/// What a script has done so far to the tables of earlier files.
#[derive(Clone, Default)]
pub(crate) struct Overlap {
    /// Whether earlier rows are kept. Until the user has said, the script is tried as if they were not.
    adds: bool,
    earlier: Catalog,
    /// The earlier tables and views that the script repeats.
    repeated: IndexSet<String>,
    /// For each earlier table that it has created again, the new one.
    successors: BTreeMap<TableId, TableId>,
    /// The tables into which it has inserted, each with the number of earlier rows that it still has.
    filled: BTreeMap<TableId, usize>,
    rows: usize,
    /// It has inserted a row that was there, so it counts as a dump.
    is_copy: bool,
    /// Hashes of a table's earlier rows, in the columns that an INSERT gives.
    hashes: BTreeMap<(TableId, Vec<usize>), HashSet<u64>>,
}

/// A script that has been tried on a copy of a draft.
pub(super) struct Trial {
    draft: Draft,
    overlap: Overlap,
    report: Result<FileReport>,
}

impl Draft {
    /// Runs a script that came as a file. If it repeats an earlier one, `replace` must say what is meant.
    pub fn load_script(
        &mut self,
        name: &str,
        text: &str,
        replace: Option<bool>,
        on_query: Option<&mut OnQuery>,
    ) -> Result<FileReport> {
        let trial = self.try_script(name, text, replace, on_query)?;
        match trial.question() {
            Some(question) if replace.is_none() => Err(Error::from(question).within(name)),
            _ => trial.adopt(self),
        }
    }

    pub(super) fn try_script(
        &self,
        name: &str,
        text: &str,
        replace: Option<bool>,
        on_query: Option<&mut OnQuery>,
    ) -> Result<Trial> {
        let mut draft = self.clone();
        draft.drop_inferred_tables();
        draft.overlap = Some(Overlap {
            adds: replace == Some(false),
            earlier: draft.catalog().clone(),
            ..Overlap::default()
        });
        let summary = draft.run_script(name, text, on_query);
        let overlap = draft.overlap.take().unwrap_or_default();
        let report = summary
            .map_err(|error| error.in_source(name, text))
            .and_then(|summary| {
                overlap.reconnect(&mut draft, &Place::of_file(name))?;
                let mut report = overlap.report(draft.catalog(), summary.notes());
                report.query = summary.last_query.map(|span| text[span.range()].to_owned());
                Ok(report)
            });
        Ok(Trial {
            draft,
            overlap,
            report,
        })
    }

    /// Binds a statement of a script. If the script is a file, this first makes way for what it repeats.
    pub(crate) fn bind_statement(&mut self, parsed: &Parsed, place: &Place) -> Result<Vec<Change>> {
        let Some(mut overlap) = self.overlap.take() else {
            // A script's own table takes the place of a built-in dataset's.
            if let Some(Occupant::Table(id)) = sql::occupant(parsed, self.catalog())
                && self.is_generated(id)
                && let Some(old) = self.catalog().table_by_id(id)
            {
                if let Some(changes) = sql::bind_in_place_of(old, parsed, self.catalog()) {
                    return changes;
                }
                self.drop_table(id)?;
            }
            return sql::bind(parsed, self.catalog());
        };
        let changes = overlap.bind(self, parsed, place);
        self.overlap = Some(overlap);
        changes
    }
}

impl Trial {
    pub fn question(&self) -> Option<CsvQuestion> {
        let repeated = &self.overlap.repeated;
        let (verb, its) = match repeated.len() {
            0 => return None,
            1 => ("is", "its"),
            _ => ("are", "their"),
        };
        let mut names: Vec<String> = repeated.iter().take(NAMED_TABLES).cloned().collect();
        if repeated.len() > NAMED_TABLES {
            names.push(format!("and {} more", repeated.len() - NAMED_TABLES));
        }
        let names = names.join(", ");
        let doubt = format!("{names} {verb} already there from an earlier file");
        let (replace, add) = (format!("Replace {its} rows"), format!("Add to {its} rows"));
        Some(CsvOption::Replace.ask(doubt, &replace, &add))
    }

    /// The tables that data files had made, and that the script declares anew and leaves empty.
    pub fn declared_too_late(&self, before: &Draft) -> Vec<String> {
        let is_late = |old: &Table| {
            let new = self.draft.catalog().find_table(&old.name);
            before.made_by_files(old.id).is_some()
                && new.is_some_and(|new| {
                    new.id != old.id && !self.overlap.filled.contains_key(&new.id)
                })
        };
        let earlier = self.overlap.earlier.tables().iter();
        let late = earlier.filter(|old| is_late(old));
        late.map(|old| old.name.to_string()).collect()
    }

    /// Makes the script's changes to `draft`.
    pub fn adopt(self, draft: &mut Draft) -> Result<FileReport> {
        let report = self.report?;
        *draft = self.draft;
        Ok(report)
    }
}

impl Overlap {
    fn bind(&mut self, draft: &mut Draft, parsed: &Parsed, place: &Place) -> Result<Vec<Change>> {
        match sql::occupant(parsed, draft.catalog()) {
            Some(Occupant::Table(id)) if self.is_earlier(id) => {
                return self.create_again(draft, id, parsed);
            }
            Some(Occupant::View(name)) if self.earlier.relation(&name).is_some() => {
                self.repeated.insert(name.name.to_string());
                self.earlier.drop_view(&name);
                draft.catalog_mut().drop_view(&name);
            }
            _ => {}
        }
        let changes = sql::bind(parsed, draft.catalog())?;
        for change in &changes {
            match change {
                Change::Insert(insert) => {
                    self.before_insert(draft, insert, parsed.is_dump, place)?
                }
                Change::CreateTable { table, rows, .. } if rows.is_some() => {
                    self.filled.insert(table.id, 0);
                }
                _ => {}
            }
        }
        Ok(changes)
    }

    fn is_earlier(&self, id: TableId) -> bool {
        id < self.earlier.next_table_id()
    }

    /// Drops the earlier table. If the script adds, the new one starts with its rows.
    fn create_again(
        &mut self,
        draft: &mut Draft,
        id: TableId,
        parsed: &Parsed,
    ) -> Result<Vec<Change>> {
        let old = draft.table(id)?.clone();
        self.repeated.insert(old.name.to_string());
        let is_stored = old.partitioning.is_none() && old.materialized.is_none();
        let kept = if self.adds && is_stored && draft.is_filled(id) {
            Some(draft.unchecked_rows(id)?)
        } else {
            None
        };
        draft.drop_table(id)?;
        let mut sequences = Vec::new();
        for numbering in old.columns.iter().filter_map(|c| c.numbering.as_ref()) {
            sequences.extend(
                draft
                    .catalog_mut()
                    .sequences
                    .remove_entry(&numbering.sequence),
            );
        }
        let (mut changes, mut carried) = (sql::bind(parsed, draft.catalog())?, Vec::new());
        for change in &changes {
            let Change::CreateTable { table, rows, .. } = change else {
                continue;
            };
            self.successors.insert(id, table.id);
            if rows.is_some() {
                self.filled.insert(table.id, 0);
            }
            let Some(kept) = &kept else { continue };
            if rows.is_some() {
                let what = format!("adding to {} by CREATE TABLE AS", old.name);
                return Err(Error::unsupported(what));
            }
            carried.push(Change::Insert(Insert {
                table: table.id,
                columns: (0..table.columns.len()).collect(),
                rows: Rows::Values(carried_over(&old, kept, table)?),
                is_copy: true,
            }));
        }
        changes.append(&mut carried);
        // New rows are numbered after those that are kept.
        if self.adds {
            for (name, sequence) in sequences {
                changes.push(Change::DefineSequence(name, sequence));
            }
        }
        Ok(changes)
    }

    fn before_insert(
        &mut self,
        draft: &mut Draft,
        insert: &Insert,
        is_dump: bool,
        place: &Place,
    ) -> Result<()> {
        let id = insert.table;
        let mut has_earlier_rows = false;
        for holder in draft.with_partitions(id) {
            let earlier = if self.is_earlier(holder) {
                draft.loaded_rows(holder)
            } else {
                0
            };
            has_earlier_rows |= *self.filled.entry(holder).or_insert(earlier) > 0;
        }
        // Rows that are computed from other rows are no copy of a file.
        let Rows::Values(values) = &insert.rows else {
            return Ok(());
        };
        self.rows += values.len();
        if self.adds || !has_earlier_rows {
            return Ok(());
        }
        if !is_dump && !self.is_copy {
            for row in values {
                let (mut columns, mut given) = (Vec::new(), Vec::new());
                for (&position, cell) in insert.columns.iter().zip(row) {
                    if let Cell::Value(value) = cell {
                        columns.push(position);
                        given.push(value.clone());
                    }
                }
                self.is_copy |= !given.is_empty()
                    && self
                        .earlier_hashes(draft, id, columns)?
                        .contains(&hash(&given));
            }
        }
        if is_dump || self.is_copy {
            for (&id, earlier) in self.filled.iter_mut().filter(|(_, earlier)| **earlier > 0) {
                if let Some(table) = draft.catalog().table_by_id(id) {
                    self.repeated.insert(table.name.to_string());
                    draft.remove_first_rows(id, std::mem::take(earlier), place)?;
                }
            }
        }
        Ok(())
    }

    fn earlier_hashes(
        &mut self,
        draft: &Draft,
        id: TableId,
        columns: Vec<usize>,
    ) -> Result<&HashSet<u64>> {
        let key = (id, columns);
        if !self.hashes.contains_key(&key) {
            let mut hashes = HashSet::new();
            for holder in draft.with_partitions(id) {
                let rows = draft.unchecked_rows(holder)?;
                let (table, own) = (draft.table(id)?, draft.table(holder)?);
                let mut vectors = Vec::new();
                for &at in &key.1 {
                    vectors.push(rows.column(own.column(&table.columns[at].exact_name)?));
                }
                for row in 0..self.filled[&holder].min(rows.rows()) {
                    let given: Vec<_> = vectors.iter().map(|vector| vector.get(row)).collect();
                    hashes.insert(hash(&given));
                }
            }
            self.hashes.insert(key.clone(), hashes);
        }
        Ok(&self.hashes[&key])
    }

    /// Points the foreign keys and partitions that the script left alone at the tables that it created again.
    fn reconnect(&self, draft: &mut Draft, place: &Place) -> Result<()> {
        for before in self.earlier.tables() {
            let Some(table) = draft.catalog().table_by_id(before.id) else {
                continue;
            };
            let mut table = Table::clone(table);
            let mut parents = before.parents.iter();
            if let Some(&parent) = parents.find_map(|parent| self.successors.get(parent)) {
                if !self.adds {
                    // Its rows were rows of the table that has been replaced.
                    draft.drop_table(table.id)?;
                    continue;
                }
                table.parents.push(parent);
            }
            for key in &before.foreign_keys {
                table
                    .foreign_keys
                    .extend(self.moved_key(key, draft.catalog()));
            }
            if table != *draft.table(table.id)? {
                draft.catalog_mut().replace_table(table)?;
                draft.recheck(before.id, place)?;
            }
        }
        Ok(())
    }

    /// The same key to the new table, if that still has the columns.
    fn moved_key(&self, key: &ForeignKey, catalog: &Catalog) -> Option<ForeignKey> {
        let old = self.earlier.table_by_id(key.table)?;
        let new = catalog.table_by_id(*self.successors.get(&key.table)?)?;
        let referenced = key
            .referenced
            .iter()
            .map(|&position| new.find_column(&old.columns[position].name));
        Some(ForeignKey {
            table: new.id,
            referenced: referenced.collect::<Option<_>>()?,
            ..key.clone()
        })
    }

    fn report(&self, catalog: &Catalog, notes: Vec<String>) -> FileReport {
        let mut report = FileReport::new(FileKind::Script, Vec::new(), notes);
        report.rows = self.rows;
        for table in catalog.tables() {
            if !self.is_earlier(table.id) || self.filled.contains_key(&table.id) {
                report.tables.push(table.name.to_string());
            }
        }
        for old in self.earlier.tables() {
            let is_replaced = if self.repeated.contains(&*old.name) {
                !self.adds
            } else {
                catalog.table_by_id(old.id).is_none()
            };
            if is_replaced {
                report.replaced.push(old.name.to_string());
            }
        }
        report
    }
}

/// The rows of `old` as rows of `new`, with no value changed or lost.
fn carried_over(old: &Table, rows: &exec::Table, new: &Table) -> Result<Vec<Vec<Cell>>> {
    let refuse = |why: String| {
        let table = &old.name;
        Error::input(format!("the earlier rows of {table} cannot be kept: {why}"))
    };
    let nulls = |column: &plan::ColumnDefinition| Vector::nulls(column.ty, rows.rows());
    let mut columns: Vec<_> = new.columns.iter().map(nulls).collect();
    for (column, values) in old.columns.iter().zip(rows.columns()) {
        let name = &column.name;
        let position = new
            .find_column(name)
            .ok_or_else(|| refuse(format!("it has no column {name} here")))?;
        let (was, ty) = (column.ty, new.columns[position].ty);
        columns[position] = cast_exactly(values, ty)
            .ok_or_else(|| refuse(format!("{name} was {was}, and its values do not fit {ty}")))?;
    }
    let rows = exec::Table::new(columns);
    Ok((0..rows.rows())
        .map(|row| rows.row(row).into_iter().map(Cell::Value).collect())
        .collect())
}

fn hash(row: &[Value]) -> u64 {
    let mut hasher = DefaultHasher::new();
    row.hash(&mut hasher);
    hasher.finish()
}
