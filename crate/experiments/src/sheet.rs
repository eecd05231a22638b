//! Reports as rows, for CSV and for the terminal.

use std::fmt;

use io::csv::{CsvCell, write_csv};
use plan::caption::printed;
use serde_json::Value as Json;

pub trait Tabular {
    fn sheet(&self) -> Sheet;

    /// What the command line prints.
    fn text(&self) -> String {
        self.sheet().to_string()
    }

    /// What went wrong on the way, such as results that differ. The command line fails if there is any.
    fn faults(&self) -> Vec<String> {
        Vec::new()
    }
}

pub struct Sheet {
    pub header: Vec<String>,
    /// Numbers, text and nulls.
    pub rows: Vec<Vec<Json>>,
    /// Sentences that sum the rows up. CSV leaves them out.
    pub notes: Vec<String>,
}

/// A row of a [`Sheet`], from numbers, text and options of them.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$(serde_json::json!($cell)),*] };
}

impl Sheet {
    pub fn new(header: &[&str]) -> Sheet {
        Sheet {
            header: header.iter().map(|&name| name.into()).collect(),
            rows: Vec::new(),
            notes: Vec::new(),
        }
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

fn cell_text(cell: &Json) -> String {
    match cell {
        Json::Null => "-".into(),
        Json::String(text) => text.clone(),
        other => other.as_f64().map_or_else(|| other.to_string(), printed),
    }
}

/// Columns of text are set to the left, and others to the right.
impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = vec![String::new(); 1 + self.rows.len()];
        for (column, name) in self.header.iter().enumerate() {
            let mut cells = vec![name.clone()];
            cells.extend(self.rows.iter().map(|row| cell_text(&row[column])));
            let widths = cells.iter().map(|cell| cell.chars().count());
            let width = widths.max().unwrap_or(0);
            let is_text = self.rows.iter().any(|row| row[column].is_string());
            for (line, cell) in lines.iter_mut().zip(cells) {
                if is_text {
                    *line += &format!("{cell:<width$}  ");
                } else {
                    *line += &format!("{cell:>width$}  ");
                }
            }
        }
        for line in lines {
            writeln!(f, "{}", line.trim_end())?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "\n{}", self.notes.join("\n"))?;
        }
        Ok(())
    }
}
