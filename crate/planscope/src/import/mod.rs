//! The user's own files: scripts and dumps, CSV and TSV, and PostgreSQL's statistics.

mod csv;
mod postgres;
pub mod text;
mod workload;

use plan::vector::VectorBuilder;
use plan::{ColumnDefinition, DataType, Error, Result, Span, Table, Value, Vector, limits};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::database::{Draft, Place};
use csv::{CHUNK_BYTES, CsvReader, CsvStep, SAMPLE_BYTES};
pub use csv::{CsvOption, CsvOptions, CsvQuestion};
pub(crate) use postgres::{Entry, PostgresStatistics};
pub use workload::{FolderFile, WorkloadFolder, WorkloadQuery};

/// The rows of a data file.
pub struct LoadedRows {
    pub columns: Vec<ColumnDefinition>,
    pub rows: exec::Table,
    /// `None` if the format has no header row to doubt.
    pub has_header: Option<bool>,
    pub notes: Vec<String>,
}

/// A column that another reader has decoded, with its values as SQL would print them.
#[derive(Deserialize, TS)]
pub struct TextColumn {
    pub name: String,
    #[serde(rename = "type")]
    #[ts(type = "string")]
    pub ty: DataType,
    pub cells: Vec<Option<String>>,
}

impl LoadedRows {
    pub fn from_text(columns: Vec<TextColumn>) -> Result<LoadedRows> {
        let length = columns.first().ok_or_else(|| Error::input("there are no columns"))?.cells.len();
        let (mut definitions, mut vectors) = (Vec::new(), Vec::new());
        for TextColumn { name, ty, cells } in columns {
            if cells.len() != length {
                return Err(Error::input(format!("column {name} has {} rows, not {length}", cells.len())));
            }
            let mut builder = VectorBuilder::new(ty);
            for cell in &cells {
                let misfit = |text| Error::input(format!("\"{text}\" in column {name} is not a valid {ty}"));
                builder.push(
                    &cell
                        .as_ref()
                        .map_or(Ok(Value::Null), |text| Value::parse(text, ty).ok_or_else(|| misfit(text)))?,
                );
            }
            definitions.push(ColumnDefinition { name: name.into(), ty, nullable: true, default: None });
            vectors.push(builder.finish());
        }
        Ok(LoadedRows {
            columns: definitions,
            rows: exec::Table::new(vectors),
            has_header: None,
            notes: Vec::new(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FileKind {
    Script,
    Rows,
    Statistics,
}

/// What a file brought.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileReport {
    pub kind: FileKind,
    pub tables: Vec<String>,
    /// The columns' types came from the file, not from a schema, and so can be changed.
    pub is_inferred: bool,
    pub has_header: bool,
    pub rows: usize,
    /// A script's last query.
    pub query: Option<String>,
    /// What was left out or assumed.
    pub notes: Vec<String>,
}

impl FileReport {
    fn new(kind: FileKind, tables: Vec<String>, notes: Vec<String>) -> FileReport {
        FileReport { kind, tables, is_inferred: false, has_header: false, rows: 0, query: None, notes }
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
    Done {
        report: FileReport,
    },
}

/// A file being read into a draft. The caller holds the file, and feeds the chunks that are asked for.
pub struct FileLoad {
    name: String,
    size: usize,
    options: CsvOptions,
    csv: Option<CsvReader>,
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
        let load = FileLoad { name: name.into(), size: size as usize, options, csv: None };
        let bytes = if is_script(name) { load.size } else { SAMPLE_BYTES };
        Ok((load, LoadStep::More { offset: 0, bytes }))
    }

    pub fn feed(&mut self, draft: &mut Draft, chunk: &[u8]) -> Result<LoadStep> {
        if is_script(&self.name) {
            return Ok(LoadStep::Done { report: draft.load_script(&self.name, chunk)? });
        }
        self.feed_table(draft, chunk).map_err(|error| error.within(&self.name))
    }

    fn feed_table(&mut self, draft: &mut Draft, chunk: &[u8]) -> Result<LoadStep> {
        if let (None, Some((delimiter, view))) = (&self.csv, postgres::exported_view(chunk)) {
            if chunk.len() < self.size {
                return Ok(LoadStep::More { offset: 0, bytes: self.size });
            }
            return Ok(LoadStep::Done {
                report: draft.load_statistics(view, postgres::read_export(chunk, delimiter)?)?,
            });
        }
        let reader = self.csv.get_or_insert_with(|| {
            draft.drop_inferred_tables();
            CsvReader::new(
                self.size,
                self.options.clone(),
                draft.catalog().find_table(stem(&self.name)).cloned(),
            )
        });
        Ok(match reader.feed(chunk)? {
            CsvStep::More => LoadStep::More { offset: reader.offset(), bytes: CHUNK_BYTES },
            CsvStep::Ask(question) => LoadStep::Ask { question },
            CsvStep::Done(rows) => LoadStep::Done { report: draft.load_rows(&self.name, rows)? },
        })
    }
}

impl Draft {
    /// Loads a file whose bytes `read` gives, by offset and most bytes wanted. A question is an error.
    pub fn load_file(
        &mut self,
        name: &str,
        size: u64,
        options: CsvOptions,
        read: &mut dyn FnMut(usize, usize) -> Result<Vec<u8>>,
    ) -> Result<FileReport> {
        let (mut load, mut step) = FileLoad::start(name, size, options)?;
        loop {
            step = match step {
                LoadStep::More { offset, bytes } => load.feed(self, &read(offset, bytes)?)?,
                LoadStep::Ask { question } => return Err(Error::from(question).within(name)),
                LoadStep::Done { report } => return Ok(report),
            };
        }
    }

    /// Adds rows to the table that is named after the file, which is created if no schema declares it.
    pub fn load_rows(
        &mut self,
        file: &str,
        LoadedRows { columns, rows, has_header, notes }: LoadedRows,
    ) -> Result<FileReport> {
        self.drop_inferred_tables();
        let name = stem(file);
        let is_inferred = self.catalog().find_table(name).is_none();
        if is_inferred {
            self.catalog_mut().add_table(Table::new(name, columns.clone()))?;
        }
        let table = self.catalog().table(name)?.clone();
        let mut vectors = vec![None; table.columns.len()];
        for (column, vector) in columns.iter().zip(rows.columns()) {
            let position = table.column(&column.name)?;
            vectors[position] = Some(plan::kernel::cast(vector, table.columns[position].ty)?);
        }
        let complete = |(vector, column): (Option<Vector>, &ColumnDefinition)| match (vector, &column.default)
        {
            (Some(vector), _) => Ok(vector),
            (None, Some(default)) => {
                Ok(Vector::from_values(column.ty, [&plan::eval::constant(default)?]).repeat(rows.rows()))
            }
            (None, None) => Ok(Vector::nulls(column.ty, rows.rows())),
        };
        let rows =
            exec::Table::new(vectors.into_iter().zip(&table.columns).map(complete).collect::<Result<_>>()?);
        let report = FileReport {
            is_inferred: is_inferred && has_header.is_some(),
            has_header: has_header == Some(true),
            rows: rows.rows(),
            ..FileReport::new(FileKind::Rows, vec![table.name.to_string()], notes)
        };
        self.insert(table.id, rows, Place { name: file.into(), text: "".into(), span: Span::NONE })?;
        Ok(report)
    }

    fn load_script(&mut self, name: &str, bytes: &[u8]) -> Result<FileReport> {
        let text = &text::decode_script(name, bytes)?;
        let first_new = self.catalog().next_table_id();
        let summary = self.run_script(name, text, None).map_err(|error| error.in_source(name, text))?;
        let created = self.catalog().tables().iter().filter(|table| table.id >= first_new);
        let tables = created.map(|table| table.name.to_string()).collect();
        let query = summary.last_query.map(|span| text[span.range()].to_owned());
        Ok(FileReport { query, ..FileReport::new(FileKind::Script, tables, summary.notes()) })
    }

    fn load_statistics(&mut self, view: &str, entries: Vec<(u64, Entry)>) -> Result<FileReport> {
        let mut tables = Vec::new();
        for (line, entry) in entries {
            let table =
                self.import_statistics(entry).map_err(|error| error.within(format!("line {line}")))?;
            if !tables.contains(&table) {
                tables.push(table);
            }
        }
        Ok(FileReport::new(FileKind::Statistics, tables, vec![format!("Read as an export of {view}.")]))
    }
}

pub fn is_script(file: &str) -> bool {
    let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
    !["csv", "tsv", "tab", "txt", "parquet"].iter().any(|data| extension.eq_ignore_ascii_case(data))
}

/// The file's name, without its folders and extension.
fn stem(file: &str) -> &str {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
