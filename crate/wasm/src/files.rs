//! The user's files, which a scenario names as the dataset `files`.

use engine::database::Draft;
use engine::import::{self, Clashes, CsvOptions, FileLoad, LoadStep, Room, WorkloadFolder};
use engine::{Database, Error};
use io::{LoadedRows, text};
use views::catalog::TableView;
use wasm_bindgen::prelude::*;

use crate::convert::{
    self, JsCsvOptions, JsResult, JsScenario, bulk_from_js, bulk_to_js, from_js, to_js,
};
use crate::engine::Engine;

/// Files that are being loaded, and do not count until they are committed.
#[derive(Default)]
pub(crate) struct Loading {
    draft: Draft,
    file: Option<FileLoad>,
    decoded: Option<DecodedFile>,
    clashes: Clashes,
}

/// The file whose rows come through `feedColumns` or `feedParquet`, a slice at a time.
struct DecodedFile {
    name: String,
    replaced: Vec<String>,
}

impl Loading {
    fn open_columns(
        &mut self,
        name: &str,
        replace: Option<bool>,
    ) -> JsResult<Option<import::CsvQuestion>> {
        let room = self.draft.make_room(name, replace);
        let replaced = match room.map_err(|error| error.within(name))? {
            Room::Ask(question) => return Ok(Some(question)),
            Room::Cleared(table) => vec![table],
            Room::Kept => Vec::new(),
        };
        self.decoded = Some(DecodedFile {
            name: name.into(),
            replaced,
        });
        Ok(None)
    }

    fn add_decoded(&mut self, name: &str, rows: engine::Result<LoadedRows>) -> JsResult {
        if self.decoded.as_ref().is_none_or(|file| file.name != name)
            && let Some(question) = self.open_columns(name, None)?
        {
            return Err(Error::from(question).within(name).into());
        }
        let report = rows.and_then(|rows| self.draft.load_rows(name, rows));
        let mut report = report.map_err(|error| error.within(name))?;
        if let Some(file) = &self.decoded {
            report.replaced = file.replaced.clone();
        }
        to_js(&report)
    }
}

fn options(options: Option<JsCsvOptions>) -> JsResult<CsvOptions> {
    match options {
        Some(options) => from_js("options", &options),
        None => Ok(CsvOptions::default()),
    }
}

fn not_begun() -> Error {
    Error::input("call beginFiles and openFile first")
}

impl Engine {
    fn loading<T>(&self, work: impl FnOnce(&mut Loading) -> JsResult<T>) -> JsResult<T> {
        // A failure leaves the draft half changed, so it is dropped.
        let mut loading = self.loading.take().ok_or_else(not_begun)?;
        let value = work(&mut loading)?;
        self.loading.replace(Some(loading));
        Ok(value)
    }
}

#[wasm_bindgen]
impl Engine {
    /// Adds a script, a CSV or TSV file, or PostgreSQL's statistics, to the dataset `files`. The name
    /// says which, and names a CSV file's table. A file that fails changes nothing. One that repeats the
    /// tables of an earlier file needs the option `replace`.
    #[wasm_bindgen(js_name = loadFile, unchecked_return_type = "T.FileReport")]
    pub fn load_file(
        &self,
        name: &str,
        bytes: &js_sys::Uint8Array,
        csv: Option<JsCsvOptions>,
    ) -> JsResult {
        let mut draft = self.engine.borrow().files().unwrap_or_default().draft();
        let mut read = |offset: usize, length: usize| {
            let chunk = bytes.subarray(offset as u32, (offset + length) as u32);
            Ok(chunk.to_vec())
        };
        let report =
            draft.load_file(name, bytes.length().into(), options(csv)?, None, &mut read)?;
        self.engine.borrow_mut().set_files(draft.snapshot()?);
        to_js(&report)
    }

    /// The text of a file: UTF-8, or UTF-16 with a byte order mark. Other bytes are refused with their line.
    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(&self, name: &str, bytes: &[u8]) -> JsResult<String> {
        if name.to_lowercase().ends_with(".sql") {
            return Ok(text::decode_script(name, bytes)?);
        }
        Ok(text::decode(name, bytes)?)
    }

    /// Starts to load several files in slices, on top of those loaded before or in their place.
    #[wasm_bindgen(js_name = beginFiles)]
    pub fn begin_files(&self, on_top: bool) {
        let mut loading = Loading::default();
        if on_top && let Some(earlier) = self.engine.borrow().files() {
            loading.draft = earlier.draft();
        }
        self.loading.replace(Some(loading));
    }

    /// Starts on a file, and says which of its bytes to feed.
    #[wasm_bindgen(js_name = openFile, unchecked_return_type = "T.LoadStep")]
    pub fn open_file(&self, name: &str, size: f64, csv: Option<JsCsvOptions>) -> JsResult {
        self.loading(|loading| {
            let (file, step) = FileLoad::start(name, size as u64, options(csv)?)?;
            loading.file = Some(file);
            to_js(&step)
        })
    }

    /// After the step `startOver` no file is loaded, not even those that this load was on top of.
    #[wasm_bindgen(js_name = feedFile, unchecked_return_type = "T.LoadStep")]
    pub fn feed_file(&self, bytes: &[u8]) -> JsResult {
        self.loading(|loading| {
            let file = loading.file.as_mut().ok_or_else(not_begun)?;
            let step = file.feed(&mut loading.draft, bytes, Some(&mut loading.clashes))?;
            if matches!(step, LoadStep::StartOver) {
                loading.draft = Draft::default();
            }
            to_js(&step)
        })
    }

    /// Starts on a file that the caller decodes. Gives a question if its table has rows and `replace` is not stated.
    #[wasm_bindgen(js_name = openColumns, unchecked_return_type = "T.CsvQuestion | null")]
    pub fn open_columns(&self, name: &str, csv: Option<JsCsvOptions>) -> JsResult {
        self.loading(|loading| to_js(&loading.open_columns(name, options(csv)?.replace)?))
    }

    /// Adds rows that the caller has decoded to the table named after the file.
    #[wasm_bindgen(js_name = feedColumns, unchecked_return_type = "T.FileReport")]
    pub fn feed_columns(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "T.TextColumn[]")] columns: &JsValue,
    ) -> JsResult {
        self.loading(|loading| {
            let rows = LoadedRows::from_text(bulk_from_js("columns", columns)?);
            loading.add_decoded(name, rows)
        })
    }

    /// The same for a slice of a Parquet file, as it is stored.
    #[wasm_bindgen(js_name = feedParquet, unchecked_return_type = "T.FileReport")]
    pub fn feed_parquet(
        &self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "T.ParquetSlice")] slice: &JsValue,
    ) -> JsResult {
        self.loading(|loading| {
            let rows = LoadedRows::from_parquet(bulk_from_js("slice", slice)?);
            loading.add_decoded(name, rows)
        })
    }

    /// Checks keys and gathers statistics for a little while, and says whether that is done.
    #[wasm_bindgen(js_name = settleFiles)]
    pub fn settle_files(&self) -> JsResult<bool> {
        self.loading(|loading| Ok(loading.draft.settle_some()?))
    }

    #[wasm_bindgen(js_name = commitFiles)]
    pub fn commit_files(&self) -> JsResult<()> {
        let database = self
            .loading
            .take()
            .ok_or_else(not_begun)?
            .draft
            .snapshot()?;
        self.engine.borrow_mut().set_files(database);
        Ok(())
    }

    #[wasm_bindgen(js_name = discardFiles)]
    pub fn discard_files(&self) {
        self.loading.take();
    }

    /// Whether a script has a query, and nothing that belongs in a database.
    #[wasm_bindgen(js_name = isOnlyQueries)]
    pub fn is_only_queries(&self, script: &str) -> bool {
        import::is_only_queries(script)
    }

    /// The tables that a scenario's query reads, and those that they refer to.
    #[wasm_bindgen(js_name = tablesNeeded, unchecked_return_type = "T.TableView[]")]
    pub fn tables_needed(&self, scenario: &JsScenario) -> JsResult {
        let scenario = convert::scenario(scenario)?;
        bulk_to_js(&TableView::needed(
            &mut self.engine.borrow_mut(),
            &scenario,
        )?)
    }

    /// Sorts a folder's files into a schema, row counts, and queries with their true cardinalities.
    #[wasm_bindgen(js_name = readWorkload, unchecked_return_type = "T.WorkloadFolder")]
    pub fn read_workload(
        &self,
        #[wasm_bindgen(unchecked_param_type = "T.FolderFile[]")] files: &JsValue,
    ) -> JsResult {
        bulk_to_js(&WorkloadFolder::read(bulk_from_js("files", files)?)?)
    }

    /// The files' schema and statistics without their rows, for a worker that only plans.
    #[wasm_bindgen(js_name = filesOutline)]
    pub fn files_outline(&self) -> JsResult<String> {
        Ok(self.engine.borrow().files().unwrap_or_default().outline()?)
    }

    #[wasm_bindgen(js_name = setFilesOutline)]
    pub fn set_files_outline(&self, outline: &str) -> JsResult<()> {
        let database = Database::from_outline(outline)?;
        self.engine.borrow_mut().set_files(database);
        Ok(())
    }
}
