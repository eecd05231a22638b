//! Puts the rows of a CSV or Parquet file into the table that is named after it.

use std::sync::Arc;

use indexmap::IndexSet;
use io::csv::{COLUMN_TYPES, CsvReader};
use plan::{DataType, Result, Table, TableId, Vector, WrittenName, same_name};

use super::{
    ColumnPreview, CsvOption, CsvOptions, CsvQuestion, FileKind, FileReport, LoadedRows,
    MadeByFiles, stem,
};
use crate::database::{Draft, Given, Place};

/// What became of the rows that a file's table already had.
pub enum Room {
    /// There were none, or the file adds to them.
    Kept,
    /// They are gone from this table.
    Cleared(String),
    /// The options do not say, and nothing has changed.
    Ask(CsvQuestion),
}

impl Draft {
    /// How to read a CSV file: as the table that a schema declares for it, or else with these options.
    pub(super) fn reader_for(
        &mut self,
        file: &str,
        size: usize,
        options: &CsvOptions,
        as_text: &IndexSet<String>,
    ) -> Result<CsvReader> {
        self.drop_inferred_tables();
        let mut options = options.clone();
        for column in as_text {
            let text = DataType::Text.to_string();
            options.types.entry(column.clone()).or_insert(text);
        }
        let Some(table) = self.table_for(file) else {
            return Ok(CsvReader::new(size, options, None));
        };
        let Some(made) = self.made_by_files(table.id) else {
            return Ok(CsvReader::new(size, options, Some(table)));
        };
        // The first entry for a column counts, so the file's own choices come before those made earlier.
        let adds = options.replace == Some(false);
        let inherited = if adds {
            &mut options.types
        } else {
            &mut options.earlier_types
        };
        for (column, ty) in &made.chosen_types {
            inherited.entry(column.clone()).or_insert(ty.clone());
        }
        if adds {
            // Text that happens to look like numbers in this file must stay as it is written, and a lone `t` is true.
            let rows = self.unchecked_rows(table.id)?;
            for (position, (column, values)) in table.columns.iter().zip(rows.columns()).enumerate()
            {
                let is_blank = made
                    .spelling(&column.name)
                    .is_some_and(|spelling| spelling.is_blank);
                let is_settled = !is_blank && !is_all_null(values);
                let types = match column.ty {
                    DataType::Text if is_settled || as_text.contains(&*column.name) => {
                        &mut options.types
                    }
                    // It gives way to other words, which then clash with the earlier rows.
                    DataType::Boolean if is_settled => &mut options.earlier_types,
                    _ => continue,
                };
                for name in [column.name.to_string(), format!("column{}", position + 1)] {
                    types.entry(name).or_insert(column.ty.to_string());
                }
            }
        }
        Ok(CsvReader::new(size, options, None))
    }

    /// Comes once before a file's rows, however many slices they come in.
    pub fn make_room(&mut self, file: &str, replace: Option<bool>) -> Result<Room> {
        self.drop_inferred_tables();
        let Some(table) = self.table_for(file) else {
            return Ok(Room::Kept);
        };
        let holders = self.with_partitions(table.id);
        let rows: usize = holders.iter().map(|&id| self.loaded_rows(id)).sum();
        match replace {
            None if rows > 0 => {
                let name = &table.name;
                let doubt = format!("the table {name} already has rows from an earlier file");
                let question = CsvOption::Replace.ask(doubt, "Replace its rows", "Add to its rows");
                Ok(Room::Ask(question))
            }
            Some(true) if holders.iter().any(|&id| self.is_filled(id)) => {
                for id in holders {
                    self.remove_first_rows(id, usize::MAX, &Place::of_file(file))?;
                }
                Ok(Room::Cleared(table.name.to_string()))
            }
            _ => Ok(Room::Kept),
        }
    }

    /// Adds rows to the table that is named after the file, which is created if no schema declares it.
    pub fn load_rows(&mut self, file: &str, mut loaded: LoadedRows) -> Result<FileReport> {
        let columns = loaded.columns.iter_mut();
        let reasons: Vec<_> = columns.map(|column| column.unknown.take()).collect();
        let id = self.fit_table(file, &mut loaded)?;
        self.remember_spellings(id, &loaded)?;
        let (columns, rows, mut notes) = (loaded.columns, loaded.rows, loaded.notes);
        for (column, reason) in columns.iter().zip(reasons) {
            if let Some(reason) = reason {
                self.mark_family(id, Some(&column.name), &reason)?;
                notes.extend(self.take_notes());
            }
        }
        let is_inferred = self.made_by_files(id).is_some()
            && self.loaded_rows(id) == 0
            && loaded.has_header.is_some();
        let table = self.table(id)?.clone();
        let mut vectors = vec![Given::Nothing; table.columns.len()];
        for (column, vector) in columns.iter().zip(rows.columns()) {
            let position = table.column(&column.name)?;
            let ty = table.columns[position].ty;
            let values = if is_all_null(vector) {
                Vector::nulls(ty, vector.len())
            } else {
                vector::kernel::cast(vector, ty)?
            };
            vectors[position] = Given::All(values);
        }
        let rows = self.complete(table.id, vectors, rows.rows())?;
        self.fire_triggers(table.id, &rows, true)?;
        let report = FileReport {
            is_inferred,
            type_choices: if is_inferred {
                COLUMN_TYPES.into()
            } else {
                Vec::new()
            },
            has_header: loaded.has_header == Some(true),
            rows: rows.rows(),
            preview: ColumnPreview::of(&table, &rows),
            ..FileReport::new(FileKind::Rows, vec![table.name.to_string()], notes)
        };
        self.insert(table.id, rows, Place::of_file(file))?;
        Ok(report)
    }

    /// Keeps the file's number, and the user's choices, for the next file of this table.
    pub(super) fn remember_file(&mut self, file: &str, options: &CsvOptions) {
        let number = self.count_file();
        let Some(table) = self.table_for(file) else {
            return;
        };
        let Some(mut made) = self.made_by_files(table.id).cloned() else {
            return;
        };
        let mut chosen = options.types.clone();
        for (column, ty) in options.earlier_types.iter().chain(&made.chosen_types) {
            let spelling = table
                .find_column(column)
                .and_then(|at| made.spelling(&table.columns[at].name));
            let was_given_up = spelling.is_some_and(|spelling| !spelling.is_stated);
            if !was_given_up {
                chosen.entry(column.clone()).or_insert(ty.clone());
            }
        }
        made.chosen_types = chosen;
        made.files.push(number);
        self.note_made_by_file(table.id, made);
    }

    /// Refuses a file that writes a column otherwise than the table's earlier files do.
    fn remember_spellings(&mut self, id: TableId, loaded: &LoadedRows) -> Result<()> {
        let Some(mut made) = self.made_by_files(id).cloned() else {
            return Ok(());
        };
        let table = self.table(id)?.clone();
        for (column, &spelling) in loaded.columns.iter().zip(&loaded.spellings) {
            let name = &table.columns[table.column(&column.name)?].name;
            let whole = match made.spelling(name) {
                Some(earlier) => earlier.followed_by(spelling, name)?,
                None => spelling,
            };
            made.spellings.insert(name.to_string(), whole);
        }
        self.note_made_by_file(id, made);
        Ok(())
    }

    pub(super) fn table_for(&self, file: &str) -> Option<Arc<Table>> {
        self.catalog().find_table(stem(file)).cloned()
    }

    /// The file's table. One that no schema declares takes its columns from its files.
    fn fit_table(&mut self, file: &str, loaded: &mut LoadedRows) -> Result<TableId> {
        self.drop_inferred_tables();
        let mut made = MadeByFiles::default();
        if let Some(table) = self.table_for(file) {
            let Some(earlier) = self.made_by_files(table.id) else {
                return Ok(table.id);
            };
            made = earlier.clone();
            let has_rows = self.loaded_rows(table.id) > 0;
            if !has_rows {
                made.spellings.clear();
                made.files.clear();
                self.note_made_by_file(table.id, made.clone());
            }

            if has_rows && loaded.goes_by_position(&table) {
                for (column, known) in loaded.columns.iter_mut().zip(&table.columns) {
                    column.name = known.name.clone();
                }
            }
            let mut pairs = loaded.columns.iter().zip(&table.columns);
            let has_same_columns = loaded.columns.len() == table.columns.len()
                && pairs.all(|(a, b)| same_name(&a.name, &b.name));
            if has_rows || (has_same_columns && table.is_known()) {
                self.widen(&table, &made, file, loaded)?;
                return Ok(table.id);
            }
            self.drop_table(table.id)?;
        }
        let full_name = self.catalog().name_to_create(&WrittenName {
            schema: None,
            name: stem(file).into(),
        });
        let id = self.catalog_mut().add_table(Table {
            full_name,
            ..Table::new(stem(file), loaded.columns.clone())
        })?;
        self.note_made_by_file(id, made);
        Ok(id)
    }
}

/// `None` if the cast fails, or cannot be undone.
pub(super) fn cast_exactly(values: &Vector, ty: DataType) -> Option<Vector> {
    if values.ty == ty {
        return Some(values.clone());
    }
    let cast = vector::kernel::cast(values, ty).ok()?;
    let back = vector::kernel::cast(&cast, values.ty).ok()?;
    if back.values().eq(values.values()) {
        Some(cast)
    } else {
        None
    }
}

pub(super) fn is_all_null(values: &Vector) -> bool {
    (0..values.len()).all(|row| values.is_null(row))
}
