//! What quotes and apostrophes mean. The writer and the reader share these rules, so that a result loads back equal.
//!
//! CSV has no types, and any reader takes `12` and `"12"` for the same cell. That leaves quotes free to tell
//! our reader more, at no cost to others: a quoted cell is text, and `""` is the empty text where nothing at all
//! is NULL. Many programs quote out of habit, and give themselves away by quoting what ours would not.
//!
//! Quotes cannot say everything. Spreadsheets quote the number `1,234` too, and a row of NULLs looks like one of
//! their empty rows. A result that holds such things is *signed*: it has a byte order mark, a quoted header and
//! bare line feeds, and is then taken literally.

use super::cell;
use super::layout::Row;

/// Why a file has quotes, which decides what they say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quoting {
    /// Round text alone, and every line is a row.
    Signed,
    /// Only where they are needed, or mark text.
    Meaningful,
    /// Round some cells that need none, such as all the text.
    Habitual,
    /// Round every cell, NULL included.
    Universal,
}

impl Quoting {
    /// `rows` start with the header, if there is one. `may_be_signed` tells of the mark and the line ends.
    pub fn of(rows: &[Row], may_be_signed: bool) -> Quoting {
        let cells = || rows.iter().skip(1).flat_map(|row| &row.cells);
        let is_header_quoted = rows[0].cells.iter().all(|name| name.is_quoted);
        let is_sparing = cells().all(|cell| !cell.is_quoted || needs_quotes(&cell.text));
        if is_sparing && !is_header_quoted {
            Quoting::Meaningful
        } else if is_sparing && may_be_signed {
            Quoting::Signed
        } else if cells().all(|cell| cell.is_quoted) {
            Quoting::Universal
        } else {
            Quoting::Habitual
        }
    }

    /// Whether the file could be our writer's.
    #[inline]
    pub fn is_sparing(self) -> bool {
        matches!(self, Quoting::Signed | Quoting::Meaningful)
    }

    /// Whether quotes round this cell say that it is text.
    #[inline]
    pub fn marks_text(self, quoted: &str) -> bool {
        self == Quoting::Signed || (self == Quoting::Meaningful && !is_usually_quoted(quoted))
    }
}

/// Whether our writer quotes a text.
pub fn needs_quotes(text: &str) -> bool {
    text.contains([',', ';', '|', '\t', '"', '\n', '\r'])
        || text.trim() != text
        || text.starts_with('\u{feff}')
        || cell::is_total(text)
        || cell::is_mistakable(text)
}

/// Whether other programs quote a cell even if it is a value, as in "1,234" or "2024-01-31 12:00".
#[inline]
pub fn is_usually_quoted(text: &str) -> bool {
    text.contains([',', ' '])
}

/// After a sign, only what could compute counts: not a number, a telephone number or a dashed remark.
fn is_formula(text: &str) -> bool {
    let calls = || {
        text.as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_alphabetic() && pair[1] == b'(')
    };
    match text.as_bytes() {
        [b'=' | b'@' | b'\t' | b'\r', _, ..] => true,
        [b'+' | b'-', next, ..] => {
            let computes = !text.contains(' ') && text[1..].contains(['!', '+', '*', '^']);
            next.is_ascii_alphabetic() || text.contains('|') || calls() || computes
        }
        _ => false,
    }
}

/// A spreadsheet would run a formula, so it is written after an apostrophe. So is a text that would look like
/// such a one, which makes the guard reversible.
pub fn needs_guard(text: &str) -> bool {
    is_formula(text.trim_start_matches('\''))
}

/// The text without its guard, if it has one.
#[inline]
pub fn unguarded(cell: &str) -> Option<&str> {
    match cell.as_bytes() {
        [b'\'', ..] if needs_guard(cell) => Some(&cell[1..]),
        _ => None,
    }
}
