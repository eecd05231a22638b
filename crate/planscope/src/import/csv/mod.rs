//! Reads CSV and TSV as spreadsheets save them, a chunk at a time.
//!
//! Types are guessed from the first chunk, and most files are then read once. If a later cell
//! contradicts the guess, or the first chunk leaves a doubt, the whole file is surveyed and read
//! again. A doubt that the whole file leaves becomes a question.

mod cell;
mod column;
mod layout;
mod options;
mod records;
mod sheet;

use std::sync::Arc;

use plan::{Error, Result, limits};

use super::LoadedRows;
use super::text::TextDecoder;
use column::ColumnReader;
pub use options::{CsvOption, CsvOptions, CsvQuestion};
pub(super) use records::Records;
use sheet::Sheet;

/// How much of a file the reader wants at first, to guess from, and how much at a time after that.
pub const SAMPLE_BYTES: usize = 1 << 18;
pub const CHUNK_BYTES: usize = 1 << 22;

pub enum CsvStep {
    /// Feed the chunk that starts at `CsvReader::offset`.
    More,
    Ask(CsvQuestion),
    Done(LoadedRows),
}

pub struct CsvReader {
    options: CsvOptions,
    /// The table that the rows are for, if a schema declares it.
    declared: Option<Arc<plan::Table>>,
    size: usize,
    offset: usize,
    decoder: TextDecoder,
    pass: Option<Pass>,
}

/// One trip through the file.
struct Pass {
    sheet: Sheet,
    records: Records,
    /// `None` while the whole file is being surveyed.
    readers: Option<Vec<ColumnReader>>,
    is_surveyed: bool,
}

impl CsvReader {
    pub fn new(size: usize, options: CsvOptions, declared: Option<Arc<plan::Table>>) -> CsvReader {
        CsvReader { options, declared, size, offset: 0, decoder: TextDecoder::default(), pass: None }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<CsvStep> {
        let is_last = bytes.is_empty() || self.offset + bytes.len() >= self.size;
        if self.offset == 0 {
            self.decoder = TextDecoder::default();
        }
        let text = self.decoder.decode(bytes, is_last)?;
        let chunk = text.as_bytes();
        let Some(mut pass) = self.pass.take() else {
            let mut sheet = match Sheet::open(chunk, is_last, &self.options, self.declared.as_deref())? {
                Ok(sheet) => sheet,
                Err(question) => return Ok(CsvStep::Ask(question)),
            };
            sheet.survey(&mut sheet.records(), chunk, is_last)?;
            return Ok(self.begin_reading(sheet, is_last));
        };
        self.offset += bytes.len();
        let Some(readers) = &mut pass.readers else {
            pass.sheet.survey(&mut pass.records, chunk, is_last)?;
            if is_last {
                return Ok(self.begin_reading(pass.sheet, true));
            }
            self.pass = Some(pass);
            return Ok(CsvStep::More);
        };
        match pass.sheet.read(&mut pass.records, chunk, is_last, readers)? {
            Some(misfit) if pass.is_surveyed => return Err(misfit),
            Some(_) => return Ok(self.begin(pass.sheet, None, false)),
            None if readers.iter().map(|reader| reader.builder.bytes()).sum::<usize>()
                > limits::LOADED_BYTES =>
            {
                return Err(Error::limit(format!(
                    "the rows pass the limit of {} MB",
                    limits::LOADED_BYTES >> 20
                )));
            }
            None if is_last => {
                let question = pass.sheet.question_on_totals();
                return Ok(question.map_or_else(
                    || CsvStep::Done(pass.sheet.finish(std::mem::take(readers))),
                    CsvStep::Ask,
                ));
            }
            None => {
                // By now the rows so far tell how much room the whole file needs.
                if self.offset == CHUNK_BYTES {
                    let factor = 1.1 * self.size as f64 / self.offset as f64;
                    readers.iter_mut().for_each(|reader| reader.builder.reserve_times(factor));
                }
                self.pass = Some(pass);
            }
        }
        Ok(CsvStep::More)
    }

    fn begin_reading(&mut self, sheet: Sheet, is_surveyed: bool) -> CsvStep {
        match sheet.readers(&self.options, is_surveyed) {
            Err(question) if is_surveyed => CsvStep::Ask(question),
            readers => self.begin(sheet, readers.ok(), is_surveyed),
        }
    }

    fn begin(&mut self, sheet: Sheet, readers: Option<Vec<ColumnReader>>, is_surveyed: bool) -> CsvStep {
        self.offset = 0;
        self.pass = Some(Pass { records: sheet.records(), sheet, readers, is_surveyed });
        CsvStep::More
    }
}
