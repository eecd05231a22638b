//! A query's result, and the forms that it is written in.

use std::fmt;
use std::ops::Range;

use io::csv::{CsvCell, write_csv};
use plan::{DataType, Name, Value};
use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;

/// The largest integer that JSON's readers all keep exactly.
const SAFE_INTEGER: u64 = (1 << 53) - 1;

/// A longer cell runs over its column.
const WIDEST_COLUMN: usize = 200;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResultColumn {
    pub name: Name,
    #[serde(rename = "type")]
    #[ts(type = "string")]
    pub ty: DataType,
    pub is_numeric: bool,
}

#[derive(Clone, Debug)]
pub struct ResultRows {
    pub columns: Vec<ResultColumn>,
    pub table: exec::Table,
}

impl ResultRows {
    pub fn new(names: impl Iterator<Item = Name>, table: exec::Table) -> ResultRows {
        let column = |(name, vector): (Name, &plan::Vector)| ResultColumn {
            name,
            ty: vector.ty,
            is_numeric: vector.ty.is_numeric(),
        };
        ResultRows {
            columns: names.zip(table.columns()).map(column).collect(),
            table,
        }
    }

    /// Rows as JSON. What a double cannot hold exactly, such as a decimal, is a string.
    pub fn json(&self, rows: Range<usize>) -> Vec<Vec<Json>> {
        let cell = |value: Value| match value {
            Value::Null => Json::Null,
            Value::Boolean(flag) => flag.into(),
            Value::Int(number) if number.unsigned_abs() <= SAFE_INTEGER => number.into(),
            // By its digits: a real's 4.1 would be 4.099999904632568 as a double.
            Value::Real(number) if number.is_finite() => {
                value.to_string().parse::<f64>().ok().into()
            }
            Value::Double(number) if number.is_finite() => number.into(),
            other => other.to_string().into(),
        };
        let rows = rows.start..rows.end.min(self.table.rows());
        rows.map(|row| self.table.row(row).into_iter().map(cell).collect())
            .collect()
    }

    /// A header, then the rows, in a form that loads back equal.
    pub fn write_csv(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let names: Vec<&str> = self.columns.iter().map(|column| &*column.name).collect();
        let cell = |row, column| match self.table.column(column).get(row) {
            Value::Null => CsvCell::Null,
            text @ (Value::Text(_) | Value::Char(_) | Value::Enum(..)) => {
                CsvCell::Text(text.to_string().into())
            }
            other => CsvCell::Value(other.to_string()),
        };
        write_csv(out, &names, self.table.rows(), &cell)
    }
}

/// Aligned columns, for a terminal.
impl fmt::Display for ResultRows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let cells = |row| -> Vec<String> {
            let values = self.table.row(row);
            values.iter().map(|v| printable(&v.to_string())).collect()
        };
        let header: Vec<_> = self.columns.iter().map(|c| printable(&c.name)).collect();
        let mut widths: Vec<_> = header.iter().map(|name| name.chars().count()).collect();
        let rows = 0..self.table.rows();
        for row in rows.clone() {
            for (width, cell) in widths.iter_mut().zip(cells(row)) {
                *width = cell.chars().count().min(WIDEST_COLUMN).max(*width);
            }
        }
        let rule = widths.iter().map(|&width| "─".repeat(width)).collect();
        for cells in [header, rule].into_iter().chain(rows.map(cells)) {
            let mut line = String::new();
            for ((cell, &width), column) in cells.iter().zip(&widths).zip(&self.columns) {
                let padding = " ".repeat(width.saturating_sub(cell.chars().count()));
                if column.is_numeric {
                    line.extend([&padding, cell, "  "]);
                } else {
                    line.extend([cell, &padding, "  "]);
                }
            }
            writeln!(f, "{}", line.trim_end())?;
        }
        let count = plan::caption::count(self.table.rows(), "row", "rows");
        writeln!(f, "({count})")
    }
}

/// Control characters would break the alignment, or drive the terminal.
fn printable(text: &str) -> String {
    let mut printable = String::new();
    for c in text.chars() {
        if c.is_control() {
            printable.extend(c.escape_default());
        } else {
            printable.push(c);
        }
    }
    printable
}
