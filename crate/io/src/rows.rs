//! The rows of a data file, whatever its format.

use plan::vector::VectorBuilder;
use plan::{ColumnDefinition, DataType, Error, Result, Value, Vector};
use serde::Deserialize;
use ts_rs::TS;

use crate::csv::Spelling;

/// The rows of a data file.
pub struct LoadedRows {
    pub columns: Vec<ColumnDefinition>,
    pub rows: exec::Table,
    /// `None` if the format has no header row to doubt.
    pub has_header: Option<bool>,
    /// One for each column, or none if the format stores values rather than text.
    pub spellings: Vec<Spelling>,
    pub notes: Vec<String>,
}

/// A column that another reader has decoded, with its values as SQL would print them.
#[derive(Deserialize, TS)]
pub struct TextColumn {
    pub name: String,
    #[serde(rename = "type")]
    #[ts(type = "string")]
    pub ty: DataType,
    pub cells: Vec<Option<String>>,
}

impl LoadedRows {
    pub fn from_text(columns: Vec<TextColumn>) -> Result<LoadedRows> {
        let Some(length) = columns.first().map(|first| first.cells.len()) else {
            return Err(Error::input("there are no columns"));
        };
        let (mut definitions, mut vectors) = (Vec::new(), Vec::new());
        for TextColumn { name, ty, cells } in columns {
            if cells.len() != length {
                return Err(Error::input(format!(
                    "column {name} has {} rows, not {length}",
                    cells.len()
                )));
            }
            let mut builder = VectorBuilder::new(ty);
            for cell in &cells {
                let Some(text) = cell else {
                    builder.push_null();
                    continue;
                };
                let misfit =
                    || Error::input(format!("\"{text}\" in column {name} is not a valid {ty}"));
                builder.push(&Value::parse(text, ty).ok_or_else(misfit)?);
            }
            definitions.push(ColumnDefinition::of_file(name, ty));
            vectors.push(builder.finish());
        }
        Ok(LoadedRows::of_values(definitions, vectors))
    }

    /// For a format that stores values, and so has no header row or spellings to doubt.
    pub(crate) fn of_values(columns: Vec<ColumnDefinition>, vectors: Vec<Vector>) -> LoadedRows {
        LoadedRows {
            columns,
            rows: exec::Table::new(vectors),
            has_header: None,
            spellings: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether its columns have no names, and are the table's in their order.
    pub fn goes_by_position(&self, table: &plan::Table) -> bool {
        self.has_header == Some(false) && self.columns.len() == table.columns.len()
    }
}
