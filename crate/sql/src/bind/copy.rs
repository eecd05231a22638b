//! `COPY … FROM stdin`, in PostgreSQL's text format.

use std::borrow::Cow;

use plan::{Configuration, DataType, Error, Result, Span, Value};

use super::Placed;
use super::{Binder, settings};
use crate::syntax::Copy;
use crate::{Cell, Change, Rows};

impl Binder<'_> {
    pub(super) fn copy(&mut self, copy: &Copy) -> Result<Vec<Change>> {
        let (table, rows) = (self.table(&copy.table)?, &copy.rows);
        let mut targets = self.targets(table, copy.columns.iter())?;
        if targets.is_empty() {
            let is_stored = |&at: &usize| table.columns[at].generated.is_none();
            targets.extend((0..table.columns.len()).filter(is_stored));
        }
        let line_end = if rows.contains('\n') { '\n' } else { '\r' };
        let (mut cells, mut start) = (Vec::new(), copy.offset);
        for line in rows.split_inclusive(line_end) {
            let fields = line.trim_end_matches(['\n', '\r']);
            let count = fields.split('\t').count();
            if count != targets.len() {
                let (width, name) = (targets.len(), &table.name);
                let message = format!("this row has {count} values for {width} columns of {name}");
                return Err(Error::input(message).at(Span::new(start, start + fields.len())));
            }
            let (mut row, mut from) = (Vec::with_capacity(count), start);
            for (field, &at) in fields.split('\t').zip(&targets) {
                let value = copied_value(field, table.columns[at].ty, self.catalog.configuration());
                row.push(Cell::Value(value.at(Span::new(from, from + field.len()))?));
                from += field.len() + 1;
            }
            cells.push(row);
            start += line.len();
        }
        Ok(self.inserting(table, targets, Rows::Values(cells), true))
    }
}

fn copied_value(field: &str, ty: DataType, configuration: &Configuration) -> Result<Value> {
    if field == "\\N" {
        return Ok(Value::Null);
    }
    let text = unescaped(field)?;
    settings::check_input(configuration, &text, ty, false)?;
    Value::read(&text, ty)
}

fn unescaped(field: &str) -> Result<Cow<'_, str>> {
    if !field.contains('\\') {
        return Ok(field.into());
    }
    // A byte in so many digits at most, and how many there were.
    let number = |digits: &[u8], radix: u32, most: usize| {
        let digits = digits
            .iter()
            .take(most)
            .map_while(|&digit| char::from(digit).to_digit(radix));
        digits.fold((0u8, 0), |(byte, count), digit| {
            (byte.wrapping_mul(radix as u8) + digit as u8, count + 1)
        })
    };
    let (mut bytes, mut rest) = (Vec::with_capacity(field.len()), field.as_bytes());
    while let [first, after @ ..] = rest {
        let (byte, skipped) = match (first, after) {
            (b'\\', [b'n', ..]) => (b'\n', 1),
            (b'\\', [b'r', ..]) => (b'\r', 1),
            (b'\\', [b't', ..]) => (b'\t', 1),
            (b'\\', [b'b', ..]) => (0x08, 1),
            (b'\\', [b'f', ..]) => (0x0c, 1),
            (b'\\', [b'v', ..]) => (0x0b, 1),
            (b'\\', [b'0'..=b'7', ..]) => number(after, 8, 3),
            (b'\\', [b'x', digit, ..]) if digit.is_ascii_hexdigit() => {
                let (byte, count) = number(&after[1..], 16, 2);
                (byte, count + 1)
            }
            (b'\\', [other, ..]) => (*other, 1),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[skipped..];
    }
    String::from_utf8(bytes)
        .map(Cow::Owned)
        .map_err(|_| Error::input("the escapes in this value are not UTF-8"))
}
