//! Finds a file's delimiter and the line on which its table starts.

use plan::{Error, Result};

use super::cell;
use super::records::Records;

const RECORDS_READ: usize = 200;

pub struct Layout {
    pub delimiter: u8,
    /// The records at the top that are no part of the table, such as a title, with their lines.
    pub remarks: Vec<(u64, String)>,
    pub first_line: u64,
    pub first_row: Vec<String>,
    /// A space follows every delimiter.
    pub is_spaced: bool,
}

type Rows = Vec<(u64, Vec<String>)>;

impl Layout {
    pub fn find(start: &[u8], is_whole: bool) -> Result<Layout> {
        let mut best: Option<(usize, u8, usize, Rows)> = None;
        let mut failure = None;
        for delimiter in [b'\t', b';', b'|', b','] {
            let mut rows = Rows::new();
            let read = Records::new(delimiter).read(start, is_whole, &mut |record| {
                rows.push((record.line, record.fields().map(|field| field.trim().to_owned()).collect()));
                Ok(rows.len() < RECORDS_READ)
            });
            failure = read.err().or(failure);
            // The right delimiter gives the most records of one width.
            let with_width = |width: usize| rows.iter().filter(|(_, row)| row.len() == width).count();
            let widths = rows.iter().rev().map(|(_, row)| row.len()).filter(|&width| width > 1);
            let (score, width) = widths
                .map(|width| (with_width(width), width))
                .max_by_key(|(score, _)| *score)
                .unwrap_or((0, 1));
            let (score, width) = if 3 * score < rows.len() { (0, 1) } else { (score, width) };
            // A lone column of numbers with decimal commas has no delimiter in its header.
            let is_lone = delimiter == b','
                && width == 2
                && rows.iter().filter(|(_, row)| row.len() == 2).all(is_split_number);
            let score = if is_lone && rows[0].1.len() == 1 { 0 } else { score };
            if !rows.is_empty() && best.as_ref().is_none_or(|best| score > best.0) {
                best = Some((score, delimiter, width, rows));
            }
        }
        let (_, delimiter, width, rows) = best.ok_or_else(|| {
            failure.unwrap_or_else(|| {
                Error::input(if is_whole {
                    "the file is empty"
                } else {
                    "the first line does not end within 256 kB"
                })
            })
        })?;
        let mut above = rows.iter().position(|(_, row)| !is_caption(row, width)).unwrap_or(0);
        above += usize::from(is_upper_header(&rows[above..]));
        let units = has_units(&rows[above..]).then(|| &rows[above + 1]);
        let described = |(line, row): &(u64, Vec<String>)| {
            (*line, row.join(" ").split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let (first_line, first_row) = rows[above].clone();
        let raw = start.split(|&byte| byte == b'\n').nth(first_line as usize - 1).unwrap_or_default();
        let is_spaced =
            width > 1 && raw.split(|&byte| byte == delimiter).skip(1).all(|field| field.starts_with(b" "));
        let remarks = rows[..above].iter().chain(units).map(described).collect();
        Ok(Layout { delimiter, remarks, first_line, first_row, is_spaced })
    }

    pub fn values_in_first_row(&self) -> impl Iterator<Item = &String> {
        self.first_row.iter().filter(|cell| is_value(cell))
    }
}

/// Whether a cell reads as a number or a date, which names seldom do.
fn is_value(cell: &str) -> bool {
    [b'.', b','].iter().any(|&point| cell::number(cell, point).is_some())
        || [true, false].iter().any(|&day_first| cell::moment(cell, day_first).is_some())
}

/// Whether, below the first two rows, the column holds values and nothing else.
fn holds_values(rows: &[(u64, Vec<String>)], column: usize) -> bool {
    let mut cells = rows
        .iter()
        .skip(2)
        .filter_map(|(_, row)| row.get(column))
        .filter(|cell| !cell::is_missing(cell))
        .peekable();
    cells.peek().is_some() && cells.all(|cell| is_value(cell))
}

/// Whether the first row, with gaps in it, only groups the names in the second.
fn is_upper_header(rows: &[(u64, Vec<String>)]) -> bool {
    let [(_, upper), (_, lower), ..] = rows else { return false };
    let is_name = |cell: &String| !cell::is_missing(cell) && !is_value(cell);
    upper.iter().skip(1).any(String::is_empty)
        && lower.iter().all(is_name)
        && (0..lower.len()).any(|column| holds_values(rows, column))
}

/// Whether the second row holds nothing but units, such as kg, above columns of numbers.
fn has_units(rows: &[(u64, Vec<String>)]) -> bool {
    let Some((_, row)) = rows.get(1).filter(|(_, row)| row.iter().any(|cell| cell::is_missing(cell))) else {
        return false;
    };
    let mut filled = row.iter().enumerate().filter(|(_, cell)| !cell::is_missing(cell)).peekable();
    filled.peek().is_some() && filled.all(|(column, cell)| !is_value(cell) && holds_values(rows, column))
}

fn is_split_number((_, row): &(u64, Vec<String>)) -> bool {
    cell::number(&row.join(","), b',').is_some()
}

/// A title or a remark: it fills its first cell alone, or no more than half of the table's width.
fn is_caption(row: &[String], width: usize) -> bool {
    let filled = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let is_remark = row[0].starts_with('#') && row.len() != width;
    width > 1
        && !is_value(&row[0])
        && (is_remark
            || filled == 1
            || (filled == 2 && width > 2 && row[0].ends_with(':'))
            || 2 * row.len() <= width)
}
