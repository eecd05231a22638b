//! A few of a file's values, for the user to see how it was read.

use plan::{Name, Table, Value};
use serde::Serialize;
use ts_rs::TS;

const ROWS: usize = 3;
const CHARACTERS: usize = 40;

#[derive(Clone, Debug, Serialize, TS)]
pub struct ColumnPreview {
    pub name: Name,
    #[serde(rename = "type")]
    pub ty: String,
    /// As SQL prints them. A long one is cut short, and a column that could not be read has none.
    pub values: Vec<Option<String>>,
}

impl ColumnPreview {
    pub(super) fn of(table: &Table, rows: &exec::Table) -> Vec<ColumnPreview> {
        let preview = |(column, vector): (&plan::ColumnDefinition, &plan::Vector)| {
            let shown = if column.unknown.is_some() { 0 } else { ROWS };
            let values = vector.values().take(shown).map(printed).collect();
            ColumnPreview {
                name: column.name.clone(),
                ty: column.ty.to_string(),
                values,
            }
        };
        let columns = table.columns.iter().zip(rows.columns());
        columns.map(preview).collect()
    }
}

fn printed(value: Value) -> Option<String> {
    if value.is_null() {
        return None;
    }
    let text = value.to_string();
    Some(match text.char_indices().nth(CHARACTERS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text,
    })
}
