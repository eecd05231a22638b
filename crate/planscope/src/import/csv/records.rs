//! Cuts bytes into records, a chunk at a time.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use plan::{Error, Result};

pub struct Record<'a> {
    text: &'a str,
    ends: &'a [usize],
    /// The line on which it starts, from 1.
    pub line: u64,
}

impl<'a> Record<'a> {
    pub fn width(&self) -> usize {
        self.ends.len()
    }

    pub fn fields(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (text, mut start) = (self.text, 0);
        self.ends
            .iter()
            .map(move |&end| text.get(std::mem::replace(&mut start, end)..end).unwrap_or_default())
    }
}

pub struct Records {
    reader: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// How much of `bytes` and `ends` the unfinished record fills.
    filled: (usize, usize),
    /// Where that record starts, once it has.
    line: Option<u64>,
    /// Lines that end in a bare carriage return are not counted, so records are.
    last_line: u64,
}

impl Records {
    pub fn new(delimiter: u8) -> Records {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        Records { reader, bytes: vec![0; 1024], ends: vec![0; 64], filled: (0, 0), line: None, last_line: 0 }
    }

    /// Visits the records that end in this chunk, but for blank ones, until `visit` returns false.
    pub fn read(
        &mut self,
        chunk: &[u8],
        is_last: bool,
        visit: &mut dyn FnMut(&Record) -> Result<bool>,
    ) -> Result<()> {
        // A final line break ends any record but one that is stuck inside quotes.
        if self.read_part(chunk, visit)? && is_last && self.read_part(b"\n", visit)? && self.filled != (0, 0)
        {
            return Err(at_line(self.line.unwrap_or(1), "a quote is opened and never closed"));
        }
        Ok(())
    }

    fn read_part(
        &mut self,
        mut input: &[u8],
        visit: &mut dyn FnMut(&Record) -> Result<bool>,
    ) -> Result<bool> {
        while !input.is_empty() {
            if self.line.is_none() {
                let breaks = input.iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
                let (length, lines) = breaks
                    .fold((0, 0), |(length, lines), &byte| (length + 1, lines + u64::from(byte == b'\n')));
                self.line =
                    (length < input.len()).then_some((self.reader.line() + lines).max(self.last_line + 1));
            }
            let (bytes, ends) = self.filled;
            let (result, read, wrote, ended) =
                self.reader.read_record(input, &mut self.bytes[bytes..], &mut self.ends[ends..]);
            input = &input[read..];
            self.filled = (bytes + wrote, ends + ended);
            match result {
                ReadRecordResult::OutputFull => self.bytes.resize(2 * self.bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                ReadRecordResult::Record => {
                    let ((bytes, ends), line) =
                        (std::mem::take(&mut self.filled), self.line.take().unwrap_or(1));
                    self.last_line = line;
                    let text = std::str::from_utf8(&self.bytes[..bytes]).map_err(|_| {
                        at_line(line, "the text is not UTF-8").with_hint("save the file as \"CSV UTF-8\"")
                    })?;
                    if !text.trim_ascii_start().is_empty()
                        && !visit(&Record { text, ends: &self.ends[..ends], line })?
                    {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }
}

pub fn at_line(line: u64, message: impl std::fmt::Display) -> Error {
    Error::input(format!("line {line}: {message}"))
}
