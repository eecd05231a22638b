//! Loads the user's own files into a database: scripts and dumps, CSV and Parquet, and PostgreSQL's statistics.

mod preview;
mod rows;
mod script;
mod widen;
mod workload;

use std::collections::BTreeMap;

use indexmap::IndexSet;
use io::csv::{CHUNK_BYTES, CsvReader, CsvStep, SAMPLE_BYTES};
pub use io::csv::{CsvOption, CsvOptions, CsvQuestion};

use io::{LoadedRows, text};
use plan::{Error, Result, limits};
use serde::Serialize;
use ts_rs::TS;

use crate::database::Draft;
pub use preview::ColumnPreview;

pub use rows::Room;
pub(crate) use script::Overlap;
pub(crate) use widen::MadeByFiles;
pub use workload::{FolderFile, WorkloadFolder, WorkloadQuery};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FileKind {
    #[default]
    Script,
    Rows,
    Statistics,
}

/// What a file brought.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileReport {
    pub kind: FileKind,
    /// The tables that it creates, fills or describes.
    pub tables: Vec<String>,
    /// The tables whose earlier rows it has replaced or dropped.
    pub replaced: Vec<String>,
    /// The columns' types came from the file, not from a schema, and so can be changed.
    pub is_inferred: bool,
    /// The types to offer for a column, if they can be changed.
    pub type_choices: Vec<&'static str>,
    pub has_header: bool,
    pub rows: usize,
    /// The first of those rows, as they were read.
    pub preview: Vec<ColumnPreview>,
    /// A script's last query.
    pub query: Option<String>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

impl FileReport {
    fn new(kind: FileKind, tables: Vec<String>, notes: Vec<String>) -> FileReport {
        FileReport {
            kind,
            tables,
            notes,
            ..FileReport::default()
        }
    }
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum LoadStep {
    /// Feed the `bytes` that start at `offset`, or as many as there are.
    More {
        offset: usize,
        bytes: usize,
    },
    /// Start again with an answer among the options.
    Ask {
        question: CsvQuestion,
    },
    /// The script declares these tables, which data files have already made. Start again with it ahead of them.
    SchemaTooLate {
        tables: Vec<String>,
    },
    /// The file writes a column otherwise than the table's earlier files, so only text holds it.
    /// Load all the files again, into a fresh draft and with the same [`Clashes`].
    StartOver,
    Done {
        report: FileReport,
    },
}

/// The columns that are read as text because the files of a table write them in different ways.
/// A caller that can read its files again keeps this from one start to the next.
#[derive(Default)]
pub struct Clashes {
    /// By the file's number: see [`Draft::files_loaded`].
    columns: BTreeMap<usize, IndexSet<String>>,
}

/// A file being read into a draft. The caller holds the file, and feeds the chunks that are asked for.
pub struct FileLoad {
    name: String,
    size: usize,
    options: CsvOptions,
    csv: Option<CsvReader>,
    /// The caller still has the earlier files, and can load them again in another order.
    can_reorder: bool,
}

impl FileLoad {
    /// The load, and the first chunk that it wants.
    pub fn start(name: &str, size: u64, options: CsvOptions) -> Result<(FileLoad, LoadStep)> {
        if size > limits::LOADED_BYTES as u64 {
            let (size, limit) = (size.div_ceil(1 << 20), limits::LOADED_BYTES >> 20);
            return Err(Error::limit(format!(
                "{name} has {size} MB; the limit for loaded data is {limit} MB"
            )));
        }
        if name.to_lowercase().ends_with(".parquet") {
            return Err(Error::unsupported(format!("reading {name} as bytes")).with_hint(
                "open Parquet in the page or on the command line, or decode it and call feedColumns",
            ));
        }
        let load = FileLoad {
            name: name.into(),
            size: size as usize,
            options,
            csv: None,
            can_reorder: true,
        };
        let bytes = if is_script(name) {
            load.size
        } else {
            SAMPLE_BYTES
        };
        Ok((load, LoadStep::More { offset: 0, bytes }))
    }

    /// Without `clashes`, a file that clashes with an earlier one is refused.
    pub fn feed(
        &mut self,
        draft: &mut Draft,
        chunk: &[u8],
        clashes: Option<&mut Clashes>,
    ) -> Result<LoadStep> {
        if is_script(&self.name) {
            return self.feed_script(draft, chunk);
        }
        self.feed_table(draft, chunk, clashes)
            .map_err(|error| error.within(&self.name))
    }

    fn feed_script(&self, draft: &mut Draft, bytes: &[u8]) -> Result<LoadStep> {
        let text = text::decode_script(&self.name, bytes)?;
        let trial = draft.try_script(&self.name, &text, self.options.replace, None)?;
        let tables = trial.declared_too_late(draft);
        if self.can_reorder && !tables.is_empty() {
            return Ok(LoadStep::SchemaTooLate { tables });
        }
        if self.options.replace.is_none()
            && let Some(question) = trial.question()
        {
            return Ok(LoadStep::Ask { question });
        }
        let report = trial.adopt(draft)?;
        Ok(LoadStep::Done { report })
    }

    fn feed_table(
        &mut self,
        draft: &mut Draft,
        chunk: &[u8],
        clashes: Option<&mut Clashes>,
    ) -> Result<LoadStep> {
        if let (None, Some((delimiter, view))) = (&self.csv, io::statistics::exported_view(chunk)) {
            if chunk.len() < self.size {
                let bytes = self.size;
                return Ok(LoadStep::More { offset: 0, bytes });
            }
            let report = draft.load_statistics(view, chunk, delimiter)?;
            return Ok(LoadStep::Done { report });
        }
        let known = clashes
            .as_ref()
            .and_then(|clashes| clashes.columns.get(&draft.files_loaded()));
        let as_text = known.cloned().unwrap_or_default();
        let reader = match &mut self.csv {
            Some(reader) => reader,
            None => {
                let reader = draft.reader_for(&self.name, self.size, &self.options, &as_text)?;
                self.csv.insert(reader)
            }
        };
        Ok(match reader.feed(chunk)? {
            CsvStep::More => LoadStep::More {
                offset: reader.offset(),
                bytes: CHUNK_BYTES,
            },
            CsvStep::Ask(question) => LoadStep::Ask { question },
            CsvStep::Done(rows) => self.store(draft, rows, &as_text, clashes)?,
        })
    }

    fn store(
        &self,
        draft: &mut Draft,
        mut rows: LoadedRows,
        as_text: &IndexSet<String>,
        clashes: Option<&mut Clashes>,
    ) -> Result<LoadStep> {
        let replaced = match draft.make_room(&self.name, self.options.replace)? {
            Room::Ask(question) => return Ok(LoadStep::Ask { question }),
            Room::Cleared(table) => vec![table],
            Room::Kept => Vec::new(),
        };
        if let Some(clashes) = clashes
            && let Some(table) = draft.table_for(&self.name)
        {
            let mut columns = draft.clashing_columns(&table, &rows)?;
            // One that still clashes is refused below.
            columns.retain(|column| !as_text.contains(column));
            if !columns.is_empty()
                && let Some(made) = draft.made_by_files(table.id)
            {
                for &file in made.files.iter().chain([&draft.files_loaded()]) {
                    clashes
                        .columns
                        .entry(file)
                        .or_default()
                        .extend(columns.clone());
                }
                return Ok(LoadStep::StartOver);
            }
        }
        for column in as_text {
            rows.notes.push(format!(
                "{column} is text because the table's files write it in different ways."
            ));
        }
        let mut report = draft.load_rows(&self.name, rows)?;
        report.replaced = replaced;
        draft.remember_file(&self.name, &self.options);
        Ok(LoadStep::Done { report })
    }
}

impl Draft {
    /// Loads a file whose bytes `read` gives, by offset and most bytes wanted. A question is an error.
    /// `None` stands for [`LoadStep::StartOver`], which needs `clashes`.
    pub fn load_file(
        &mut self,
        name: &str,
        size: u64,
        options: CsvOptions,
        mut clashes: Option<&mut Clashes>,
        read: &mut dyn FnMut(usize, usize) -> Result<Vec<u8>>,
    ) -> Result<Option<FileReport>> {
        let (mut load, mut step) = FileLoad::start(name, size, options)?;
        load.can_reorder = false;
        loop {
            step = match step {
                LoadStep::More { offset, bytes } => {
                    load.feed(self, &read(offset, bytes)?, clashes.as_deref_mut())?
                }
                LoadStep::Ask { question } => return Err(Error::from(question).within(name)),
                LoadStep::SchemaTooLate { .. } => {
                    return Err(Error::internal("these files have one order"));
                }
                LoadStep::StartOver => return Ok(None),
                LoadStep::Done { report } => return Ok(Some(report)),
            };
        }
    }

    fn load_statistics(&mut self, view: &str, bytes: &[u8], delimiter: u8) -> Result<FileReport> {
        let export = io::statistics::read_export(bytes, delimiter)?;
        for problem in export.problems {
            self.skip_statistic(problem);
        }
        let mut tables = IndexSet::new();
        for entry in export.entries {
            if view == io::statistics::SETTINGS_VIEW {
                self.import_setting(&entry);
            } else {
                tables.extend(self.import_statistics(entry));
            }
        }
        let mut notes = vec![format!("Read as an export of {view}.")];
        notes.extend(self.take_notes());
        Ok(FileReport::new(
            FileKind::Statistics,
            Vec::from_iter(tables),
            notes,
        ))
    }
}

pub fn is_script(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    !["csv", "tsv", "tab", "txt", "parquet"]
        .iter()
        .any(|data| extension.eq_ignore_ascii_case(data))
}

/// Whether a script has a query, and nothing that belongs in a database.
pub fn is_only_queries(script: &str) -> bool {
    let mut has_query = false;
    for parsed in sql::statements(script) {
        let Ok(parsed) = parsed else { return false };
        // A dump of statistics is made of SELECT statements too.
        if parsed.is_change() || script[parsed.span.range()].contains("pg_restore_") {
            return false;
        }
        has_query |= parsed.is_query();
    }
    has_query
}

/// The file's name, without its folders and extension.
fn stem(file: &str) -> &str {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
