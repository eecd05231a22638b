//! Writes CSV that loads back equal. [`super::quoting`] has the rules.

use std::borrow::Cow;
use std::io::{self, Write};

use super::cell;
use super::quoting::{is_usually_quoted, needs_guard, needs_quotes};

pub enum CsvCell<'a> {
    Null,
    Text(Cow<'a, str>),
    /// A number, a date or the like, as it prints.
    Value(String),
}

/// A header, then the rows. `cell` is given a row and a column.
pub fn write_csv<'a>(
    out: &mut dyn Write,
    names: &[&str],
    rows: usize,
    cell: &dyn Fn(usize, usize) -> CsvCell<'a>,
) -> io::Result<()> {
    let is_signed = needs_signature(names, rows, cell);
    if is_signed {
        write!(out, "\u{feff}")?;
    }
    let header = names.iter().map(|name| match *name {
        _ if is_signed => quoted(&guarded(name)),
        "" => String::new(),
        _ => text_field(name),
    });
    writeln!(out, "{}", header.collect::<Vec<_>>().join(","))?;
    for row in 0..rows {
        let fields = (0..names.len()).map(|column| match cell(row, column) {
            CsvCell::Null => String::new(),
            CsvCell::Text(text) => text_field(&text),
            CsvCell::Value(value) if value.contains(',') => quoted(&value),
            CsvCell::Value(value) => value,
        });
        writeln!(out, "{}", fields.collect::<Vec<_>>().join(","))?;
    }
    Ok(())
}

/// Whether quotes alone would leave our reader in doubt.
fn needs_signature<'a>(
    names: &[&str],
    rows: usize,
    cell: &dyn Fn(usize, usize) -> CsvCell<'a>,
) -> bool {
    let passes_for_values = |column: usize| {
        let mut has_text = false;
        for row in 0..rows {
            match cell(row, column) {
                CsvCell::Null => {}
                CsvCell::Text(text) if text.is_empty() => {}
                CsvCell::Text(text) if is_usually_quoted(&text) && cell::is_mistakable(&text) => {
                    has_text = true
                }
                _ => return false,
            }
        }
        has_text
    };
    let is_null_row =
        |row| (0..names.len()).all(|column| matches!(cell(row, column), CsvCell::Null));
    names.iter().all(|name| needs_quotes(&guarded(name)))
        || (0..names.len()).any(passes_for_values)
        || (names.len() > 1 && (0..rows).any(is_null_row))
}

fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

fn text_field(text: &str) -> String {
    let text = guarded(text);
    if needs_quotes(&text) {
        quoted(&text)
    } else {
        text.into()
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
