//! The lines that people put round a table: titles, headings over groups of columns, and units.

use super::cell::{is_missing, is_value};
use super::layout::{self, Row};

/// Those that are no likelier to be a size, a grade or a name.
const UNITS: [&str; 24] = [
    "kg", "mg", "lb", "lbs", "km", "cm", "mm", "ms", "sec", "min", "hours", "days", "years", "ml",
    "kWh", "km/h", "m/s", "°C", "°F", "pcs", "units", "EUR", "USD", "GBP",
];

/// What stands above a table.
#[derive(Clone, Copy)]
pub struct Top {
    /// How many rows.
    pub remarks: usize,
    /// They could not as well be rows of the table that lack some cells.
    pub is_certain: bool,
}

impl Top {
    pub const NOTHING: Top = Top {
        remarks: 0,
        is_certain: true,
    };
}

/// `width` is that of most rows.
pub fn above_table(rows: &[Row], width: usize) -> Top {
    let first = rows.iter().position(|row| !may_be_title(row, width));
    let mut remarks = first.unwrap_or(0);
    let table = &rows[remarks..];
    let mut is_certain = remarks == 0 || is_title(&rows[remarks - 1], table);
    if groups_columns(table) {
        remarks += 1;
        is_certain &= named_value_columns(&table[1..]) > 1;
    }
    Top {
        remarks,
        is_certain,
    }
}

/// It fills its first cell alone, or no more than half of the table's width.
fn may_be_title(row: &Row, width: usize) -> bool {
    let first = row.cells[0].text.trim();
    let is_short = row.filled() == 1 || 2 * row.cells.len() <= width;
    width > 1 && !is_value(first) && (is_short || is_plainly_remark(row, width))
}

fn is_plainly_remark(row: &Row, width: usize) -> bool {
    let first = row.cells[0].text.trim();
    let is_label = first.ends_with(':') && row.filled() <= 2 && width > 2;
    is_label
        || first.starts_with("sep=")
        || (first.starts_with("```") && row.cells.len() == 1)
        || (first.starts_with('#') && row.filled() < width && row.filled() <= 2)
}

/// Whether a short row above a table is certainly no part of it.
fn is_title(row: &Row, table: &[Row]) -> bool {
    let header = &table[0];
    if header.line > row.line + 1 || is_plainly_remark(row, header.cells.len()) {
        return true;
    }
    let is_sentence = row.cells[0].text.trim().contains(' ');
    let is_padded = row.cells.len() > 1;
    let is_data = |name| is_value(name) && !is_period(name);
    if header.texts().any(is_data) {
        return false;
    }
    match named_value_columns(table) {
        0 => is_sentence && (is_padded || header.texts().any(is_period)),
        1 => is_sentence || !is_padded,
        _ => true,
    }
}

/// Years and dates head the columns of many a report.
pub fn is_period(cell: &str) -> bool {
    is_value(cell)
        && cell
            .parse()
            .map_or(cell.len() > 7, |year: u16| (1900..2100).contains(&year))
}

fn is_name(cell: &str) -> bool {
    !is_missing(cell) && !is_value(cell)
}

/// Whether a column of these rows holds values and nothing else.
fn holds_values(rows: &[Row], column: usize) -> bool {
    let texts = layout::column(rows, column).map(|cell| cell.text.trim());
    let mut cells = texts.filter(|text| !is_missing(text)).peekable();
    cells.peek().is_some() && cells.all(is_value)
}

/// How many columns have a name in the first row, and values below it.
fn named_value_columns(rows: &[Row]) -> usize {
    rows[0]
        .texts()
        .enumerate()
        .filter(|&(column, name)| is_name(name) && holds_values(&rows[1..], column))
        .count()
}

/// Whether the first row only groups the names in the second. Each of its headings spans several columns.
fn groups_columns(rows: &[Row]) -> bool {
    let [upper, lower, ..] = rows else {
        return false;
    };
    let is_gap = |column: usize| upper.texts().nth(column).is_none_or(str::is_empty);
    let width = lower.filled();
    let spans = |column: usize| is_gap(column) || (column + 1 < width && is_gap(column + 1));
    width > 1
        && (1..width).all(spans)
        && lower.texts().take(width).all(is_name)
        && named_value_columns(&rows[1..]) > 0
}

/// Whether the second row holds nothing but units, such as kg, above columns of numbers.
pub fn has_units(rows: &[Row]) -> bool {
    let [_, units, body @ ..] = rows else {
        return false;
    };
    let is_unit = |cell: &str| {
        let is_bracketed =
            cell.starts_with(['(', '[']) && cell.ends_with([')', ']']) && !is_value(cell);
        is_bracketed || UNITS.contains(&cell) || matches!(cell, "%" | "$" | "€" | "£" | "¥")
    };
    // Quoted digits may be text.
    let is_bare = |column: usize| {
        layout::column(body, column).any(|cell| !cell.is_quoted && is_value(cell.text.trim()))
    };
    let mut has_unit = false;
    for (column, cell) in units.texts().enumerate() {
        if is_missing(cell) {
            continue;
        }
        if !(is_unit(cell) && holds_values(body, column) && is_bare(column)) {
            return false;
        }
        has_unit = true;
    }
    has_unit
}
