//! Data files on the command line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use clap::Args;
use engine::database::Draft;
use engine::import::{Clashes, CsvOptions, FolderFile, Room, WorkloadFolder};
use engine::{Error, Result, Scenario, Source};
use io::explain::RealPlan;

#[derive(Args, Clone)]
#[command(next_help_heading = "Data files (found from each file unless given)")]
pub struct CsvFlags {
    /// Whether the first row names the columns
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
    /// Whether lines that look like titles, units or remarks are kept
    #[arg(long, value_name = "BOOL")]
    remarks: Option<bool>,
    /// Whether 01/02/2024 is in February
    #[arg(long, value_name = "BOOL")]
    day_first: Option<bool>,
    /// Whether 1,234 is less than two
    #[arg(long, value_name = "BOOL")]
    decimal_comma: Option<bool>,
    /// Whether rows that are labelled "Total" are kept
    #[arg(long, value_name = "BOOL")]
    totals: Option<bool>,
    /// Whether a file that repeats an earlier one's tables replaces their rows, or adds to them
    #[arg(long, value_name = "BOOL")]
    replace: Option<bool>,
    /// A column's type, such as zip=TEXT
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = crate::inputs::key_and_value)]
    types: Vec<(String, String)>,
}

impl CsvFlags {
    /// The flags, over the options with which the scenario's author loaded a file of this name.
    pub fn options_for(&self, path: &Path, scenario: &Scenario) -> Result<CsvOptions> {
        let size = path.metadata().map_or(0, |file| file.len());
        let needed = scenario.files.iter().flatten();
        let namesakes = needed.filter(|file| path.ends_with(&file.name));
        let authors = match namesakes.min_by_key(|file| file.bytes.abs_diff(size)) {
            Some(file) => file.options()?,
            None => CsvOptions::default(),
        };
        let mut types = authors.types;
        types.extend(self.types.iter().cloned());
        Ok(CsvOptions {
            header: self.header.or(authors.header),
            remarks: self.remarks.or(authors.remarks),
            day_first: self.day_first.or(authors.day_first),
            decimal_comma: self.decimal_comma.or(authors.decimal_comma),
            totals: self.totals.or(authors.totals),
            replace: self.replace.or(authors.replace),
            types,
            earlier_types: authors.earlier_types,
        })
    }
}

pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    known.iter().any(|one| extension.eq_ignore_ascii_case(one))
}

/// The output of another engine's EXPLAIN, which is never large.
pub fn is_real_plan(path: &Path) -> bool {
    has_extension(path, &["json", "txt", "plan"])
        && path.metadata().is_ok_and(|file| file.len() < 16 << 20)
        && read_text(path).is_ok_and(|file| RealPlan::resembles(&file.text))
}

/// What follows a file.
#[derive(PartialEq)]
pub enum Flow {
    Continue,
    /// Earlier files must be read otherwise, so all the inputs are applied again.
    StartOver,
}

/// Reads the inputs' files, and keeps what a fresh start needs to know.
#[derive(Default)]
pub struct Reader {
    clashes: Clashes,
    /// The scripts that came through a pipe, which cannot be read twice.
    piped: BTreeMap<PathBuf, Source>,

    /// Held back, since a fresh start outdates them.
    notes: Vec<String>,
}

impl Reader {
    pub fn load(&mut self, draft: &mut Draft, path: &Path, options: CsvOptions) -> Result<Flow> {
        let name = path.display().to_string();
        let unreadable = |error| unreadable(path, error);
        let mut file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        if has_extension(path, &["parquet"]) {
            if let Room::Ask(question) = draft.make_room(&name, options.replace)? {
                return Err(Error::from(question).within(&name));
            }
            let notes = crate::parquet::load(draft, &name, file);
            self.note(&name, &notes.map_err(|error| error.within(&name))?);
            return Ok(Flow::Continue);
        }
        let mut read = |offset: usize, length: usize| {
            let mut bytes = Vec::with_capacity(length);
            let start = SeekFrom::Start(offset as u64);
            file.seek(start).map_err(unreadable)?;
            let mut chunk = (&file).take(length as u64);
            chunk.read_to_end(&mut bytes).map_err(unreadable)?;
            Ok(bytes)
        };
        let report = draft.load_file(&name, size, options, Some(&mut self.clashes), &mut read)?;
        let Some(report) = report else {
            self.notes.clear();
            return Ok(Flow::StartOver);
        };
        self.note(&name, &report.notes);
        Ok(Flow::Continue)
    }

    pub fn read_script(&mut self, path: &Path) -> Result<Source> {
        if let Some(script) = self.piped.get(path) {
            return Ok(script.clone());
        }
        let name = path.display().to_string();
        let text = io::text::decode_script(&name, &read_bytes(path)?)?;
        let script = Source { name, text };
        if !path.is_file() {
            self.piped.insert(path.into(), script.clone());
        }
        Ok(script)
    }

    pub fn note(&mut self, file: &str, notes: &[String]) {
        for note in notes {
            let note = note.replace(char::is_control, " ");
            self.notes.push(format!("note: {file}: {note}"));
        }
    }

    pub fn print_notes(&self) {
        for note in &self.notes {
            eprintln!("{note}");
        }
    }
}

fn unreadable(path: &Path, error: std::io::Error) -> Error {
    Error::input(format!("cannot read {}: {error}", path.display()))
}

pub fn read_text(path: &Path) -> Result<Source> {
    let name = path.display().to_string();
    let text = io::text::decode(&name, &read_bytes(path)?)?;
    Ok(Source { name, text })
}

/// A whole file, or standard input for `-`.
fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| unreadable(path, error))?;
    Ok(bytes)
}

pub fn read_workload(folder: &Path) -> Result<WorkloadFolder> {
    let (mut files, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(next) = pending.pop() {
        let path = next.display().to_string();
        let unreadable = |error| unreadable(&next, error);
        if next.is_dir() {
            for entry in next.read_dir().map_err(unreadable)? {
                pending.push(entry.map_err(unreadable)?.path());
            }
        } else {
            let mut text = String::new();
            if WorkloadFolder::reads(&path) {
                text = io::text::decode_script(&path, &read_bytes(&next)?)?;
            }
            files.push(FolderFile { path, text });
        }
    }
    WorkloadFolder::read(files)
}
