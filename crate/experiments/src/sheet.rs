//! Results as rows, for CSV and for the terminal.

use std::fmt;

use plan::caption::number;
use serde_json::{Value as Json, json};

use io::csv::{CsvCell, write_csv};
use views::statistics::{Knob, Reason};

pub trait Tabular {
    fn sheet(&self) -> Sheet;
}

pub struct Sheet {
    pub header: Vec<String>,
    /// Numbers, text and nulls.
    pub rows: Vec<Vec<Json>>,
    /// Sentences that sum the rows up. CSV leaves them out.
    pub notes: Vec<String>,
}

impl Sheet {
    pub(crate) fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<Json>>) -> Sheet {
        Sheet {
            header: header.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().collect(),
            notes: Vec::new(),
        }
    }

    fn cells(&self, write: impl Fn(&Json) -> String) -> Vec<Vec<String>> {
        let header = self
            .header
            .iter()
            .map(|name| write(&name.as_str().into()))
            .collect();
        std::iter::once(header)
            .chain(self.rows.iter().map(|row| row.iter().map(&write).collect()))
            .collect()
    }

    pub fn to_csv(&self) -> String {
        let names: Vec<&str> = self.header.iter().map(String::as_str).collect();
        let cell = |row: usize, column: usize| match self.rows[row].get(column) {
            None | Some(Json::Null) => CsvCell::Null,
            Some(Json::String(text)) => CsvCell::Text(text.into()),
            Some(other) => CsvCell::Value(other.to_string()),
        };
        let mut bytes = Vec::new();
        write_csv(&mut bytes, &names, self.rows.len(), &cell).expect("memory takes any write");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cells = self.cells(|cell| match cell {
            Json::Null => "-".into(),
            Json::String(text) => text.clone(),
            other => other.as_f64().map_or_else(|| other.to_string(), number),
        });
        let width = |column: usize| {
            cells
                .iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let is_text = |column: usize| self.rows.iter().any(|row| row[column].is_string());
        let columns: Vec<_> = (0..self.header.len())
            .map(|column| (width(column), is_text(column)))
            .collect();
        for row in &cells {
            let pad = |(cell, &(width, is_text)): (&String, &(usize, bool))| {
                if is_text {
                    format!("{cell:<width$}")
                } else {
                    format!("{cell:>width$}")
                }
            };
            writeln!(
                f,
                "{}",
                row.iter()
                    .zip(&columns)
                    .map(pad)
                    .collect::<Vec<_>>()
                    .join("  ")
                    .trim_end()
            )?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "\n{}", self.notes.join("\n"))?;
        }
        Ok(())
    }
}

impl Tabular for Vec<Knob> {
    fn sheet(&self) -> Sheet {
        let row = |knob: &Knob| {
            vec![
                json!(knob.parameter),
                json!(knob.value),
                json!(knob.range[0]),
                json!(knob.range[1]),
            ]
        };
        Sheet::new(&["number", "value", "from", "to"], self.iter().map(row))
    }
}

impl Tabular for Reason {
    fn sheet(&self) -> Sheet {
        fn list(reason: &Reason, depth: usize, rows: &mut Vec<Vec<Json>>) {
            rows.push(vec![
                json!(depth),
                json!(reason.label),
                json!(reason.arithmetic),
                json!(reason.value),
                json!(reason.assumption),
            ]);
            reason
                .parts
                .iter()
                .for_each(|part| list(part, depth + 1, rows));
        }
        let mut sheet = Sheet::new(&["depth", "of", "arithmetic", "value", "assumption"], []);
        list(self, 0, &mut sheet.rows);
        sheet
    }
}
