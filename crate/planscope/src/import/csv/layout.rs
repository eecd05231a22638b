//! Finds a file's delimiter, and the line on which its table starts.

use plan::{Error, Result};

use super::cell;
use super::records::Records;

const RECORDS_READ: usize = 200;

pub struct Layout {
    pub delimiter: u8,
    /// The records above the table, such as a title, with their lines.
    pub preamble: Vec<(u64, String)>,
    pub first_line: u64,
    pub first_row: Vec<String>,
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
        let (_, delimiter, width, rows) =
            best.ok_or_else(|| failure.unwrap_or_else(|| Error::input("the file is empty")))?;
        let above = rows.iter().position(|(_, row)| !is_caption(row, width)).unwrap_or(0);
        let preamble =
            rows[..above].iter().map(|(line, row)| (*line, row.join(" ").trim().to_owned())).collect();
        Ok(Layout { delimiter, preamble, first_line: rows[above].0, first_row: rows[above].1.clone() })
    }

    /// The cells of the first row that read as numbers or dates, which names seldom do.
    pub fn values_in_first_row(&self) -> impl Iterator<Item = &String> {
        self.first_row.iter().filter(|cell| {
            [b'.', b','].iter().any(|&point| cell::number(cell, point).is_some())
                || [true, false].iter().any(|&day_first| cell::moment(cell, day_first).is_some())
        })
    }
}

fn is_split_number((_, row): &(u64, Vec<String>)) -> bool {
    cell::number(&row.join(","), b',').is_some()
}

/// A title or a remark: it fills its first cell alone, or no more than half of the table's width.
fn is_caption(row: &[String], width: usize) -> bool {
    let filled = row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let is_remark = row[0].starts_with('#') && row.len() != width;
    width > 1
        && (is_remark
            || filled == 1
            || (filled == 2 && width > 2 && row[0].ends_with(':'))
            || 2 * row.len() <= width)
}
