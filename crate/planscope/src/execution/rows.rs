//! A query's result, and the forms that it is written in.

use std::fmt;
use std::ops::Range;

use plan::{DataType, Name, Value};
use serde::Serialize;
use serde_json::Value as Json;
use ts_rs::TS;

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
        ResultRows { columns: names.zip(table.columns()).map(column).collect(), table }
    }

    /// Rows as JSON. What a double cannot hold exactly, such as a decimal, is a string.
    pub fn json(&self, rows: Range<usize>) -> Vec<Vec<Json>> {
        let cell = |value: Value| match value {
            Value::Null => Json::Null,
            Value::Boolean(flag) => flag.into(),
            Value::Int(number) if number.unsigned_abs() <= SAFE_INTEGER => number.into(),
            // By its digits: a real's 4.1 would be 4.099999904632568 as a double.
            Value::Real(number) if number.is_finite() => value.to_string().parse::<f64>().ok().into(),
            Value::Double(number) if number.is_finite() => number.into(),
            other => other.to_string().into(),
        };
        let rows = rows.start..rows.end.min(self.table.rows());
        rows.map(|row| self.table.row(row).into_iter().map(cell).collect()).collect()
    }

    /// A header, then the rows. NULL is an empty field, and the empty text is `""`.
    ///
    /// A spreadsheet would run a text that starts like a formula, so such a text gets an apostrophe.
    pub fn write_csv(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        let header: Vec<_> = self.columns.iter().map(|column| csv_text(&column.name)).collect();
        writeln!(out, "{}", header.join(","))?;
        for row in 0..self.table.rows() {
            let field = |value: Value| match value {
                Value::Null => String::new(),
                Value::Text(_) | Value::Char(_) | Value::Enum(..) | Value::Money(_) => {
                    csv_text(&value.to_string())
                }
                other => other.to_string(),
            };
            writeln!(out, "{}", self.table.row(row).into_iter().map(field).collect::<Vec<_>>().join(","))?;
        }
        Ok(())
    }
}

/// After a sign, only what could compute counts: not a number, a telephone number or a dashed remark.
fn is_formula(text: &str) -> bool {
    let calls = || text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1] == b'(');
    match text.as_bytes() {
        [b'=' | b'@' | b'\t' | b'\r', _, ..] => true,
        [b'+' | b'-', _, ..] => {
            text.contains('|') || calls() || (!text.contains(' ') && text[1..].contains(['!', '+', '*', '^']))
        }
        _ => false,
    }
}

fn csv_text(text: &str) -> String {
    let guard = if is_formula(text) { "'" } else { "" };
    match text.is_empty() || text.contains([',', '"', '\n', '\r']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!("{guard}{text}"),
    }
}

/// Aligned columns, for a terminal.
impl fmt::Display for ResultRows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // Control characters would break the alignment, or drive the terminal.
        let printable = |text: &str| -> String {
            text.chars()
                .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
                .collect()
        };
        let cells =
            |row| self.table.row(row).iter().map(|value| printable(&value.to_string())).collect::<Vec<_>>();
        let header: Vec<_> = self.columns.iter().map(|column| printable(&column.name)).collect();
        let mut widths: Vec<_> = header.iter().map(|name| name.chars().count()).collect();
        for row in 0..self.table.rows() {
            widths
                .iter_mut()
                .zip(cells(row))
                .for_each(|(width, cell)| *width = cell.chars().count().clamp(*width, 200.max(*width)));
        }
        let rule = widths.iter().map(|&width| "─".repeat(width)).collect();
        for line in [header, rule].into_iter().chain((0..self.table.rows()).map(cells)) {
            let padded = line.iter().zip(&widths).zip(&self.columns).map(|((cell, &width), column)| {
                let padding = " ".repeat(width.saturating_sub(cell.chars().count()));
                if column.is_numeric { padding + cell } else { format!("{cell}{padding}") }
            });
            writeln!(f, "{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        writeln!(f, "({})", plan::caption::count(self.table.rows(), "row", "rows"))
    }
}
