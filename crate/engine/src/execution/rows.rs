//! A query's result, and the forms that it is written in.

use std::fmt;
use std::ops::Range;

use plan::{DataType, Name, Value};
use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;

use crate::import::{CsvCell, write_csv};

/// The largest integer that JSON's readers all keep exactly.
const SAFE_INTEGER: u64 = (1 << 53) - 1;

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
        write_csv(out, &names, self.table.rows(), &|row, column| match self
            .table
            .column(column)
            .get(row)
        {
            Value::Null => CsvCell::Null,
            text @ (Value::Text(_) | Value::Char(_) | Value::Enum(..)) => {
                CsvCell::Text(text.to_string().into())
            }
            other => CsvCell::Value(other.to_string()),
        })
    }
}

/// Aligned columns, for a terminal.
impl fmt::Display for ResultRows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Control characters would break the alignment, or drive the terminal.
        let printable = |text: &str| -> String {
            text.chars()
                .map(|c| {
                    if c.is_control() {
                        c.escape_default().to_string()
                    } else {
                        c.into()
                    }
                })
                .collect()
        };
        let cells = |row| {
            self.table
                .row(row)
                .iter()
                .map(|value| printable(&value.to_string()))
                .collect::<Vec<_>>()
        };
        let header: Vec<_> = self
            .columns
            .iter()
            .map(|column| printable(&column.name))
            .collect();
        let mut widths: Vec<_> = header.iter().map(|name| name.chars().count()).collect();
        for row in 0..self.table.rows() {
            widths.iter_mut().zip(cells(row)).for_each(|(width, cell)| {
                *width = cell.chars().count().clamp(*width, 200.max(*width))
            });
        }
        let rule = widths.iter().map(|&width| "─".repeat(width)).collect();
        for line in [header, rule]
            .into_iter()
            .chain((0..self.table.rows()).map(cells))
        {
            let padded =
                line.iter()
                    .zip(&widths)
                    .zip(&self.columns)
                    .map(|((cell, &width), column)| {
                        let padding = " ".repeat(width.saturating_sub(cell.chars().count()));
                        if column.is_numeric {
                            padding + cell
                        } else {
                            format!("{cell}{padding}")
                        }
                    });
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        writeln!(
            f,
            "({})",
            plan::caption::count(self.table.rows(), "row", "rows")
        )
    }
}
