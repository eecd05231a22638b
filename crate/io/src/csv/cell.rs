//! What a cell can be taken for.

use super::{moment, number};

/// Where a file's cells can be read in two ways, which one it means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Boolean,
    /// With this character before the decimals, and the other between thousands.
    Number(u8),
    Date {
        day_first: bool,
    },
    Time,
    Text,
}

/// What a cell's spelling says about whether it is a value at all. A later kind outweighs an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// As 12 does: it is a value, unless others of its column are not.
    None,
    /// As 12E3, 192.168.100.200 and 10.11.12 do: it is a value only if others of its column plainly are.
    MayBeCode,
    /// As 1.50, $12 and 2024-01-31 do.
    IsValue,
}

impl Evidence {
    /// For a cell that reads as a value.
    pub fn of_value(may_be_code: bool) -> Evidence {
        if may_be_code {
            Evidence::MayBeCode
        } else {
            Evidence::IsValue
        }
    }
}

/// Whether a cell of a column that is not text stands for NULL.
pub fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "NULL" | "null" | "\\N" | "NA" | "N/A" | "n/a" | "#N/A" | "nan" | "-"
    )
}

/// Also the letters that PostgreSQL writes.
pub fn boolean(cell: &str) -> Option<bool> {
    if cell == "t" || cell.eq_ignore_ascii_case("true") {
        Some(true)
    } else if cell == "f" || cell.eq_ignore_ascii_case("false") {
        Some(false)
    } else {
        None
    }
}

/// Whether a cell reads as a number, a date or a time, which names seldom do.
pub fn is_value(cell: &str) -> bool {
    let is_number = |point| number::read(cell, point).is_some();
    let is_date = |day_first| moment::read(cell, day_first).is_some();
    is_number(b'.')
        || is_number(b',')
        || is_date(true)
        || is_date(false)
        || moment::time(cell).is_some()
}

/// Whether text could be taken for a value or for NULL.
pub fn is_mistakable(text: &str) -> bool {
    let cell = text.trim();
    is_missing(cell) || boolean(cell).is_some() || is_value(cell)
}

/// Whether a row with this first cell may be a sum of the others.
#[inline]
pub fn is_total(label: &str) -> bool {
    let label = label.trim_ascii();
    // This is asked of every row, and most labels are numbers.
    let first = label.as_bytes().first();
    if !first.is_some_and(u8::is_ascii_alphabetic) {
        return false;
    }
    let label = label.trim_end_matches(':');
    ["total", "totals", "subtotal", "grand total", "sum"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(label))
}

/// A cell as a message shows it.
pub fn shown(cell: &str) -> String {
    match cell.char_indices().nth(40) {
        Some((cut, _)) => format!("\"{}…\"", &cell[..cut]),
        None => format!("\"{cell}\""),
    }
}
