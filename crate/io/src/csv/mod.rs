//! Reads CSV and TSV as spreadsheets save them, a chunk at a time.
//!
//! Types are guessed from the first chunk, and most files are then read once. If a later cell
//! contradicts the guess, or the first chunk leaves a doubt, the whole file is surveyed and read
//! again. A doubt that the whole file leaves becomes a question.

mod cell;
mod column;
mod header;
mod layout;
mod moment;
mod number;
mod options;
mod quoting;
mod records;
mod remarks;
mod sheet;
mod spelling;
mod survey;
mod write;

use std::sync::Arc;

use plan::{Error, Result, limits, same_name};

use crate::LoadedRows;
use crate::text::TextDecoder;
pub use cell::is_missing;
use column::ColumnReader;
pub use header::COLUMN_TYPES;
use layout::Layout;
pub use options::{CsvOption, CsvOptions, CsvQuestion};
pub(super) use records::{Dialect, Escape, Records};
use sheet::{Misfit, Sheet};
pub use spelling::{Spelling, clash};
pub use write::{CsvCell, write_csv};

/// How much of a file the reader wants at first, to guess from, and how much at a time after that.
pub const SAMPLE_BYTES: usize = 1 << 18;
pub const CHUNK_BYTES: usize = 1 << 22;

/// In a file of more bytes than this, a column's numbers are all given the same number of decimals.
const PADDED_ABOVE: usize = 1 << 20;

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
    scan: Option<Scan>,
    /// On the earlier types that were given up.
    notes: Vec<String>,
}

/// One trip through the file.
struct Scan {
    sheet: Sheet,
    records: Records,
    /// `None` while the whole file is being surveyed.
    readers: Option<Vec<ColumnReader>>,
    is_surveyed: bool,
}

impl CsvReader {
    pub fn new(size: usize, options: CsvOptions, declared: Option<Arc<plan::Table>>) -> CsvReader {
        CsvReader {
            options,
            declared,
            size,
            offset: 0,
            decoder: TextDecoder::default(),
            scan: None,
            notes: Vec::new(),
        }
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
        let Some(mut scan) = self.scan.take() else {
            return self.open(chunk, is_last, bytes.starts_with("\u{feff}".as_bytes()));
        };
        self.offset += bytes.len();
        let Some(readers) = &mut scan.readers else {
            scan.sheet.survey(&mut scan.records, chunk, is_last)?;
            if is_last {
                return Ok(self.begin_reading(scan.sheet, true));
            }
            self.scan = Some(scan);
            return Ok(CsvStep::More);
        };
        let (sheet, records) = (&mut scan.sheet, &mut scan.records);
        if let Some(misfit) = sheet.read(records, chunk, is_last, readers)? {
            if scan.is_surveyed {
                return self.start_over_without_type(misfit);
            }
            return Ok(self.begin(scan.sheet, None, false));
        }
        let loaded: usize = readers.iter().map(|reader| reader.builder.bytes()).sum();
        if loaded > limits::LOADED_BYTES {
            let limit = limits::LOADED_BYTES >> 20;
            return Err(Error::limit(format!(
                "the rows pass the limit of {limit} MB"
            )));
        }
        if is_last {
            if let Some(question) = sheet.question_on_lines() {
                return Ok(CsvStep::Ask(question));
            }
            let mut rows = scan.sheet.finish(std::mem::take(readers));
            rows.notes.append(&mut self.notes);
            return Ok(CsvStep::Done(rows));
        }
        // By now the rows so far tell how much room the whole file needs.
        if self.offset == CHUNK_BYTES {
            let factor = 1.1 * self.size as f64 / self.offset as f64;
            for reader in readers {
                reader.builder.reserve_times(factor);
            }
        }
        self.scan = Some(scan);
        Ok(CsvStep::More)
    }

    /// A type that was chosen for an earlier file gives way. Any other makes the cell an error.
    fn start_over_without_type(&mut self, Misfit { column, error }: Misfit) -> Result<CsvStep> {
        let is_column = |name: &String| same_name(name, &column);
        let is_stated = self.declared.is_some() || self.options.types.keys().any(is_column);
        let earlier_types = &mut self.options.earlier_types;
        if is_stated || !earlier_types.keys().any(is_column) {
            return Err(error);
        }
        earlier_types.retain(|name, _| !is_column(name));
        self.notes.push(format!(
            "The type that was chosen for {column} no longer applies: {}.",
            error.message
        ));
        self.offset = 0;
        Ok(CsvStep::More)
    }

    /// Finds the columns, and guesses their types, from the start of the file.
    fn open(&mut self, start: &[u8], is_whole: bool, has_mark: bool) -> Result<CsvStep> {
        let mut layout = Layout::find(start, is_whole, has_mark, self.options.remarks)?;
        if let Some(question) = layout.doubt.take() {
            return Ok(CsvStep::Ask(question));
        }
        let declared = self.declared.as_deref();
        let has_header = match (self.options.header, header::find(&layout, declared)) {
            (Some(has_header), _) | (None, Ok(has_header)) => has_header,
            (None, Err(question)) => return Ok(CsvStep::Ask(question)),
        };
        let pads = self.size > PADDED_ABOVE;
        let columns = header::columns(&layout, has_header, &self.options, declared, pads)?;
        let mut sheet = Sheet::new(layout, has_header, columns, self.options.clone());
        sheet.survey(&mut sheet.records(), start, is_whole)?;
        Ok(self.begin_reading(sheet, is_whole))
    }

    fn begin_reading(&mut self, sheet: Sheet, is_surveyed: bool) -> CsvStep {
        match sheet.readers(is_surveyed) {
            Err(question) if is_surveyed => CsvStep::Ask(question),
            readers => self.begin(sheet, readers.ok(), is_surveyed),
        }
    }

    fn begin(
        &mut self,
        sheet: Sheet,
        readers: Option<Vec<ColumnReader>>,
        is_surveyed: bool,
    ) -> CsvStep {
        self.offset = 0;
        self.scan = Some(Scan {
            records: sheet.records(),
            sheet,
            readers,
            is_surveyed,
        });
        CsvStep::More
    }
}
