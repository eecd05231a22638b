//! Finds a file's dialect and the line on which its table starts.

use std::cmp::Reverse;

use plan::{Error, Result};

use super::cell::{self, shown};
use super::options::{CsvOption, CsvQuestion};
use super::quoting::Quoting;
use super::records::{Dialect, Escape, Records};
use super::remarks::{self, Top};
use super::survey::Sighting;

const RECORDS_KEPT: usize = 200;

#[derive(Clone)]
pub struct SampleCell {
    pub text: String,
    pub is_quoted: bool,
}

/// One of the file's first records.
#[derive(Clone)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<SampleCell>,
}

impl Row {
    pub fn texts(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.cells.iter().map(|cell| cell.text.trim())
    }

    /// Its width without the empty cells at its end.
    pub fn filled(&self) -> usize {
        self.texts()
            .rposition(|text| !text.is_empty())
            .map_or(0, |last| last + 1)
    }

    fn sighting(&self) -> Sighting {
        let words: Vec<&str> = self.texts().flat_map(str::split_whitespace).collect();
        Sighting {
            line: self.line,
            text: words.join(" "),
        }
    }
}

/// The cells at a position, of the rows that are wide enough to have one.
pub fn column(rows: &[Row], position: usize) -> impl Iterator<Item = &SampleCell> {
    rows.iter().filter_map(move |row| row.cells.get(position))
}

/// The start of the file, cut by one delimiter.
struct Sample {
    dialect: Dialect,
    rows: Vec<Row>,
    failure: Option<Error>,
}

impl Sample {
    fn read(start: &[u8], is_whole: bool, delimiter: u8) -> Sample {
        let usual = Sample::read_with(start, is_whole, delimiter, Escape::Doubled);
        if usual.failure.is_none() {
            return usual;
        }
        for escape in [Escape::Backslash, Escape::Never] {
            if escape != Escape::Never || delimiter == b'\t' {
                let sample = Sample::read_with(start, is_whole, delimiter, escape);
                if sample.failure.is_none() {
                    return sample;
                }
            }
        }
        usual
    }

    fn read_with(start: &[u8], is_whole: bool, delimiter: u8, escape: Escape) -> Sample {
        let dialect = Dialect::new(delimiter, escape);
        let mut rows = Vec::new();
        let result = Records::new(dialect).read(start, is_whole, &mut |record| {
            if rows.len() < RECORDS_KEPT && !record.is_blank() {
                let fields = (0..record.width()).map(|position| record.field(position));
                let cells = fields.map(|field| SampleCell {
                    text: field.text.into(),
                    is_quoted: field.is_quoted,
                });
                rows.push(Row {
                    line: record.line,
                    cells: cells.collect(),
                });
            }
            Ok(true)
        });
        Sample {
            dialect,
            rows,
            failure: result.err(),
        }
    }

    /// The width above 1 that most records have, or else 1.
    fn usual_width(&self) -> usize {
        let widths = self.rows.iter().rev().map(|row| row.cells.len());
        let wide = widths.filter(|&width| width > 1);
        wide.max_by_key(|&width| self.rows_of_width(width))
            .unwrap_or(1)
    }

    fn rows_of_width(&self, width: usize) -> usize {
        self.rows
            .iter()
            .filter(|row| row.cells.len() == width)
            .count()
    }

    /// The right delimiter gives the most records of one width, and does not cut through quoted cells.
    fn score(&self) -> (usize, Reverse<usize>) {
        let cells = self.rows.iter().flat_map(|row| &row.cells);
        let stray_quotes = cells.filter(|cell| !cell.is_quoted && cell.text.contains('"'));
        let usual_rows = self.rows_of_width(self.usual_width());
        (usual_rows, Reverse(stray_quotes.count()))
    }

    /// `None` if the file is more likely one column, in which the delimiter is a character like any other.
    fn top(&self, keeps_remarks: Option<bool>) -> Option<Top> {
        let mut top = remarks::above_table(&self.rows, self.usual_width());
        match keeps_remarks {
            Some(true) => top = Top::NOTHING,
            Some(false) => top.is_certain = true,
            None => {}
        }
        let table = &self.rows[top.remarks..];
        if table.first()?.cells.len() == 1 {
            return None;
        }
        if !top.is_certain && self.rows[0].cells.len() == 1 {
            // A writer of one column would have quoted its commas, but for those of numbers.
            let is_split_number =
                |row: &Row| cell::is_value(&row.texts().collect::<Vec<_>>().join(","));
            let is_lone = self.dialect.delimiter != b','
                || table.iter().any(|row| row.cells.len() == 1)
                || table.iter().all(is_split_number);
            if is_lone {
                return None;
            }
        }
        Some(top)
    }
}

pub struct Layout {
    pub dialect: Dialect,
    pub quoting: Quoting,
    /// The records at the top that are no part of the table, such as a title.
    pub remarks: Vec<Sighting>,
    /// Whether they are, nothing in the file settles.
    pub doubt: Option<CsvQuestion>,
    /// The table's first rows. There is at least one.
    pub rows: Vec<Row>,
    /// A space follows every delimiter.
    pub is_spaced: bool,
}

impl Layout {
    /// `has_mark` is whether the file began with the byte order mark of UTF-8.
    pub fn find(
        start: &[u8],
        is_whole: bool,
        has_mark: bool,
        keeps_remarks: Option<bool>,
    ) -> Result<Layout> {
        // Of equally good delimiters, the last wins.
        let samples =
            [b',', b'|', b';', b'\t'].map(|delimiter| Sample::read(start, is_whole, delimiter));
        let tables = samples
            .into_iter()
            .filter_map(|sample| Some((sample.top(keeps_remarks)?, sample)));
        let (top, sample) = tables
            .max_by_key(|(_, sample)| sample.score())
            .unwrap_or_else(|| {
                let one_column = Sample::read(start, is_whole, Dialect::NO_DELIMITER);
                (Top::NOTHING, one_column)
            });
        let (mut dialect, mut rows) = (sample.dialect, sample.rows);
        if rows.is_empty() {
            let cause = if is_whole {
                "the file is empty"
            } else {
                "the first line does not end within 256 kB"
            };
            return Err(sample.failure.unwrap_or_else(|| Error::input(cause)));
        }
        let above = rows.drain(..top.remarks);
        let mut remarks: Vec<Sighting> = above.map(|row| row.sighting()).collect();
        let doubt = if top.is_certain {
            None
        } else {
            remarks.last().map(question_on_remark)
        };
        if keeps_remarks != Some(true) && remarks::has_units(&rows) {
            remarks.push(rows.remove(1).sighting());
        }
        let first_break = start.iter().find(|byte| matches!(byte, b'\r' | b'\n'));
        let quoting = Quoting::of(&rows, has_mark && first_break == Some(&b'\n'));
        let names = &rows[0].cells;
        dialect.keeps_empty_rows = names.len() == 1 || quoting == Quoting::Signed;
        let is_spaced = names.len() > 1
            && names[1..]
                .iter()
                .all(|name| !name.is_quoted && name.text.starts_with(' '));
        Ok(Layout {
            dialect,
            quoting,
            remarks,
            doubt,
            rows,
            is_spaced,
        })
    }

    pub fn first_row(&self) -> &Row {
        &self.rows[0]
    }

    /// Whether a cell is a number, a date or a time, and its quotes do not say otherwise.
    pub fn is_value(&self, cell: &SampleCell) -> bool {
        !(cell.is_quoted && self.quoting.is_sparing()) && cell::is_value(cell.text.trim())
    }

    /// Whether some column has a name above values, so that a row which repeats the names cannot be data.
    pub fn has_names_over_values(&self) -> bool {
        let holds_value = |at| column(&self.rows, at).any(|cell| self.is_value(cell));
        let mut names = self.first_row().texts().enumerate();
        names.any(|(at, name)| !cell::is_value(name) && holds_value(at))
    }
}

pub fn question_on_remark(Sighting { line, text }: &Sighting) -> CsvQuestion {
    let text = shown(text);
    let doubt = format!(
        "line {line}: {text} may be a title or a remark, or else a row that lacks some cells"
    );
    CsvOption::Remarks.ask(doubt, "Keep such lines", "Leave such lines out")
}
