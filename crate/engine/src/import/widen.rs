//! Makes a table that files have made hold one more file, as if all their rows had come in one.

use indexmap::IndexMap;
use plan::{DataType, Error, Result, Table, Vector};

use super::LoadedRows;
use super::rows::{cast_exactly, is_all_null};
use crate::database::{Draft, Place};
use io::csv::{Spelling, clash, is_missing};

/// What is remembered of a table that no schema declares, for its next file.
#[derive(Clone, Default)]
pub(crate) struct MadeByFiles {
    /// By column name.
    pub chosen_types: IndexMap<String, String>,
    /// Of the columns whose rows came from CSV, by the names that the table has for them.
    pub spellings: IndexMap<String, Spelling>,
    /// The numbers of the CSV files whose rows it has.
    pub files: Vec<usize>,
}

impl MadeByFiles {
    pub fn spelling(&self, column: &str) -> Option<Spelling> {
        self.spellings.get(column).copied()
    }
}

/// One column's earlier rows, or its new ones.
struct Part<'a> {
    values: &'a Vector,
    spelling: Option<Spelling>,
}

impl<'a> Part<'a> {
    fn new(values: &'a Vector, spelling: Option<Spelling>) -> Part<'a> {
        Part { values, spelling }
    }

    /// Whether it says nothing about the type. Words such as NA are text only until values join them.
    fn is_blank(&self) -> bool {
        let has_only_null_words = self.spelling.is_some_and(|spelling| spelling.is_blank)
            && self.values.values().all(|value| {
                value.is_null() || value.as_str().is_some_and(|text| is_missing(text.trim()))
            });
        has_only_null_words || is_all_null(self.values)
    }
}

impl Draft {
    /// The table's columns in which no type but text holds both the earlier cells and those of a CSV file.
    pub(super) fn clashing_columns(
        &self,
        table: &Table,
        loaded: &LoadedRows,
    ) -> Result<Vec<String>> {
        let mut clashing = Vec::new();
        let Some(made) = self.made_by_files(table.id) else {
            return Ok(clashing);
        };
        if self.loaded_rows(table.id) == 0 {
            return Ok(clashing);
        }
        let earlier = self.unchecked_rows(table.id)?;
        for (at, (column, &spelling)) in loaded.columns.iter().zip(&loaded.spellings).enumerate() {
            let position = if loaded.goes_by_position(table) {
                Some(at)
            } else {
                table.find_column(&column.name)
            };
            let Some(position) = position else { continue };
            // A type that the user chose is not overruled.
            if spelling.is_stated && column.ty != DataType::Text {
                continue;
            }
            let name = &table.columns[position].name;
            let old = Part::new(earlier.column(position), made.spelling(name));
            let new = Part::new(loaded.rows.column(at), Some(spelling));
            let spellings_clash = old
                .spelling
                .is_some_and(|old| old.followed_by(spelling, name).is_err());
            let types_clash = old.values.ty != new.values.ty
                && !new.is_blank()
                && widened_for(name, &old, &new).is_err();
            if spellings_clash || types_clash {
                clashing.push(name.to_string());
            }
        }
        Ok(clashing)
    }

    /// Gives the table the file's new columns, and each column a type that holds all its values exactly.
    pub(super) fn widen(
        &mut self,
        table: &Table,
        made: &MadeByFiles,
        file: &str,
        loaded: &mut LoadedRows,
    ) -> Result<()> {
        let position = |column: &plan::ColumnDefinition| table.find_column(&column.name);
        if loaded.columns.iter().all(|new| position(new).is_none()) {
            let message = format!("none of its columns is in the table {}", table.name);
            let hint = "replace the earlier rows, or give the file another name";
            return Err(Error::input(message).with_hint(hint));
        }
        let is_alike = |(column, new): (_, &Vector)| {
            position(column).is_some_and(|at| table.columns[at].ty == new.ty)
        };
        if std::iter::zip(&loaded.columns, loaded.rows.columns()).all(is_alike) {
            return Ok(());
        }
        let mut widened = table.clone();
        let earlier = self.unchecked_rows(table.id)?;
        let mut columns: Vec<Vector> = earlier.columns().cloned().collect();
        let mut added: Vec<Vector> = loaded.rows.columns().cloned().collect();
        for (at, (column, values)) in loaded.columns.iter().zip(&mut added).enumerate() {
            let Some(position) = table.find_column(&column.name) else {
                loaded.notes.push(format!(
                    "{} is a new column, and is NULL in the earlier rows.",
                    column.name
                ));
                widened.columns.push(column.clone());
                columns.push(Vector::nulls(values.ty, earlier.rows()));
                continue;
            };
            let name = &table.columns[position].name;
            let old = Part::new(earlier.column(position), made.spelling(name));
            let new = Part::new(values, loaded.spellings.get(at).copied());
            if old.values.ty == new.values.ty {
                continue;
            }
            if new.is_blank() && !is_all_null(old.values) {
                *values = Vector::nulls(old.values.ty, values.len());
            } else {
                columns[position] = widened_for(name, &old, &new)?;
                widened.columns[position].ty = columns[position].ty;
                widened.retype_in_indexes(position);
            }
        }
        loaded.rows = exec::Table::new(added);
        if widened != *table {
            self.catalog_mut().replace_table(widened)?;
            self.replace(table.id, exec::Table::new(columns), Place::of_file(file))?;
        }
        Ok(())
    }
}

/// The earlier values, as a type to which the new ones can be cast too with no value changed.
fn widened_for(name: &str, old: &Part, new: &Part) -> Result<Vector> {
    if old.is_blank() {
        return Ok(Vector::nulls(new.values.ty, old.values.len()));
    }
    let (old_type, new_type) = (old.values.ty, new.values.ty);
    let has_zone = |ty| matches!(ty, DataType::TimestampTz(_));
    let common = match new_type {
        // Cells such as NA and (3.00) cannot be had back from their values.
        DataType::Text if old.spelling.is_some() => None,
        DataType::Text => Some(DataType::Text),
        _ if has_zone(old_type) != has_zone(new_type) => None,
        _ => DataType::common(old_type, new_type),
    };
    if let Some(ty) = common
        && cast_exactly(new.values, ty).is_some()
        && let Some(wider) = cast_exactly(old.values, ty)
    {
        return Ok(wider);
    }
    let (here, earlier) = (format!("is {new_type}"), old_type.to_string());
    Err(clash(name, &here, &earlier))
}
