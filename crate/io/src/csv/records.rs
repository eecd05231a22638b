//! Cuts text into records, a chunk at a time.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use plan::{Error, Result};

/// How a quote is written inside a quoted cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Escape {
    Doubled,
    Backslash,
    /// No cell is quoted, so a quote is a character like any other.
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub delimiter: u8,
    pub escape: Escape,
    /// A line with nothing but delimiters is a record, as is an empty line if there is one column.
    pub keeps_empty_rows: bool,
}

impl Dialect {
    /// The delimiter of a file with one column. UTF-8 never holds this byte.
    pub const NO_DELIMITER: u8 = 0xff;

    pub fn new(delimiter: u8, escape: Escape) -> Dialect {
        Dialect {
            delimiter,
            escape,
            keeps_empty_rows: false,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub text: &'a str,
    pub is_quoted: bool,
}

impl Field<'_> {
    pub const EMPTY: Field<'static> = Field {
        text: "",
        is_quoted: false,
    };
}

pub struct Record<'a> {
    text: &'a str,
    ends: &'a [usize],
    /// For each field. Empty if none is quoted.
    quoted: &'a [bool],
    /// The line on which it starts, from 1.
    pub line: u64,
}

impl<'a> Record<'a> {
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (text, mut start) = (self.text, 0);
        self.ends.iter().map(move |&end| {
            text.get(std::mem::replace(&mut start, end)..end)
                .unwrap_or_default()
        })
    }

    /// The field at a position. Past the record's end, it is empty.
    #[inline(always)]
    pub fn field(&self, position: usize) -> Field<'a> {
        let Some(&end) = self.ends.get(position) else {
            return Field::EMPTY;
        };
        let start = if position == 0 {
            0
        } else {
            self.ends[position - 1]
        };
        let text = self.text.get(start..end).unwrap_or_default();
        Field {
            text,
            is_quoted: self.quoted.get(position) == Some(&true),
        }
    }
}

/// Is given each record, and says whether to go on.
type Visit<'v> = &'v mut dyn FnMut(&Record) -> Result<bool>;

pub struct Records {
    dialect: Dialect,
    reader: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    quoted: Vec<bool>,
    /// How much of `bytes` and of `ends` the unfinished record fills.
    bytes_filled: usize,
    ends_filled: usize,
    /// What earlier chunks held of that record, as it was written.
    carried: Vec<u8>,
    /// Where that record starts, once it has.
    line: Option<u64>,
    /// Where the record before it ended. Lines that end in a bare carriage return are not counted, so records are.
    last_line: u64,
}

impl Records {
    pub fn new(dialect: Dialect) -> Records {
        let mut builder = ReaderBuilder::new();
        builder
            .delimiter(dialect.delimiter)
            .quoting(dialect.escape != Escape::Never);
        if dialect.escape == Escape::Backslash {
            builder.escape(Some(b'\\'));
        }
        Records {
            dialect,
            reader: builder.build(),
            bytes: vec![0; 1024],
            ends: vec![0; 64],
            quoted: Vec::new(),
            bytes_filled: 0,
            ends_filled: 0,
            carried: Vec::new(),
            line: None,
            last_line: 0,
        }
    }

    /// Visits the records that end in this chunk, until `visit` returns false.
    pub fn read(&mut self, chunk: &[u8], is_last: bool, visit: Visit) -> Result<()> {
        if !self.read_part(chunk, visit)? || !is_last {
            return Ok(());
        }
        if self.line.is_none() {
            self.visit_empty_lines(self.reader.line(), visit)?;
        } else if self.read_part(b"\n", visit)?
            && let Some(line) = self.line
        {
            // A final line break ends any record but one that is stuck inside quotes.
            return Err(at_line(line, "a quote is opened and never closed"));
        }
        Ok(())
    }

    fn read_part(&mut self, input: &[u8], visit: Visit) -> Result<bool> {
        let (mut start, mut at) = (0, 0);
        while at < input.len() {
            if self.line.is_none() {
                let breaks = input[at..]
                    .iter()
                    .take_while(|byte| matches!(byte, b'\r' | b'\n'))
                    .count();
                start = at + breaks;
                if start < input.len() {
                    let lines = input[at..start]
                        .iter()
                        .filter(|&&byte| byte == b'\n')
                        .count() as u64;
                    self.line = Some((self.reader.line() + lines).max(self.last_line + 1));
                }
            }
            let (result, read, wrote, ended) = self.reader.read_record(
                &input[at..],
                &mut self.bytes[self.bytes_filled..],
                &mut self.ends[self.ends_filled..],
            );
            at += read;
            self.bytes_filled += wrote;
            self.ends_filled += ended;
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                ReadRecordResult::Record => {
                    if !self.finish_record(&input[start..at], visit)? {
                        return Ok(false);
                    }
                }
            }
        }
        if self.line.is_some() {
            self.carried.extend_from_slice(&input[start..]);
        }
        Ok(true)
    }

    /// `written` is this chunk's part of the record, with the byte that ends it.
    fn finish_record(&mut self, written: &[u8], visit: Visit) -> Result<bool> {
        let line = self.line.take().unwrap_or(1);
        if line > self.last_line + 1 && !self.visit_empty_lines(line, visit)? {
            return Ok(false);
        }
        self.last_line = line.max(self.reader.line() - u64::from(written.last() == Some(&b'\n')));
        let bytes = std::mem::take(&mut self.bytes_filled);
        let ends = std::mem::take(&mut self.ends_filled);
        let text = str::from_utf8(&self.bytes[..bytes])
            .map_err(|_| at_line(line, "the text is not UTF-8"))?;
        let mut record = Record {
            text,
            ends: &self.ends[..ends],
            quoted: &[],
            line,
        };
        let mut written = written;
        if !self.carried.is_empty() {
            self.carried.extend_from_slice(written);
            written = &self.carried;
        }
        // Without quotes, each field is followed by one byte.
        if written.len() != bytes + ends {
            find_quotes(&record, written, self.dialect.escape, &mut self.quoted)?;
            record.quoted = &self.quoted;
        }
        self.carried.clear();
        if record.quoted.is_empty() && !self.dialect.keeps_empty_rows && record.is_blank() {
            return Ok(true);
        }
        visit(&record)
    }

    /// With one column, an empty line is how a NULL is written.
    fn visit_empty_lines(&self, until: u64, visit: Visit) -> Result<bool> {
        if self.dialect.keeps_empty_rows && self.dialect.delimiter == Dialect::NO_DELIMITER {
            for line in self.last_line + 1..until {
                let record = Record {
                    text: "",
                    ends: &[0],
                    quoted: &[],
                    line,
                };
                if !visit(&record)? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// Says which fields were quoted. The library reads any quoting as something, so this also checks that each
/// field is all of what was written.
fn find_quotes(
    record: &Record,
    written: &[u8],
    escape: Escape,
    quoted: &mut Vec<bool>,
) -> Result<()> {
    let mut rest = written
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(written);
    let has_escapes = escape == Escape::Backslash || record.text.contains('"');
    quoted.clear();
    for field in record.fields() {
        let is_quoted = escape != Escape::Never && rest.starts_with(b"\"");
        let mut length = field.len();
        if is_quoted {
            let is_escaped =
                |byte: &u8| *byte == b'"' || (*byte == b'\\' && escape == Escape::Backslash);
            length += 2;
            if has_escapes {
                length += field.bytes().filter(is_escaped).count();
            }
            let is_whole = rest
                .get(..length)
                .is_some_and(|cell| cell.trim_ascii_end().ends_with(b"\""));
            let is_ended = rest
                .get(length)
                .is_some_and(|byte| b",;|\t\r\n".contains(byte));
            if !is_whole || !is_ended {
                let error = at_line(record.line, "a quoted cell goes on after its closing quote");
                return Err(error.with_hint("write a quote inside a quoted cell as two quotes"));
            }
        }
        quoted.push(is_quoted);
        rest = rest.get(length + 1..).unwrap_or_default();
    }
    Ok(())
}

pub fn at_line(line: u64, message: impl std::fmt::Display) -> Error {
    Error::input(format!("line {line}: {message}"))
}
