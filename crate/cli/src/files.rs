//! Data files on the command line.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use clap::Args;
use planscope::database::Draft;
use planscope::import::{self, CsvOptions, FolderFile, WorkloadFolder};
use planscope::{Error, Result};

#[derive(Args, Clone)]
#[command(next_help_heading = "CSV files (found from each file unless given)")]
pub struct CsvFlags {
    /// Whether the first row names the columns
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
    /// Whether 01/02/2024 is in February
    #[arg(long, value_name = "BOOL")]
    day_first: Option<bool>,
    /// Whether 1,234 is less than two
    #[arg(long, value_name = "BOOL")]
    decimal_comma: Option<bool>,
    /// Whether rows that are labelled "Total" are kept
    #[arg(long, value_name = "BOOL")]
    totals: Option<bool>,
    /// A column's type, such as zip=TEXT
    #[arg(long = "type", value_name = "COLUMN=TYPE", value_parser = crate::inputs::key_and_value)]
    types: Vec<(String, String)>,
}

pub fn is_data(path: &Path) -> bool {
    !import::is_script(&path.to_string_lossy())
}

pub fn load(draft: &mut Draft, path: &Path, flags: &CsvFlags) -> Result<()> {
    let name = path.display().to_string();
    let unreadable = |error: std::io::Error| Error::input(format!("cannot read {name}: {error}"));
    let mut file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("parquet")) {
        return crate::parquet::load(draft, &name, file).map_err(|error| error.within(&name));
    }
    let CsvFlags { header, day_first, decimal_comma, totals, ref types } = *flags;
    let options =
        CsvOptions { header, day_first, decimal_comma, totals, types: types.iter().cloned().collect() };
    let report = draft.load_file(&name, size, options, &mut |offset, length| {
        let mut bytes = Vec::with_capacity(length);
        file.seek(SeekFrom::Start(offset as u64)).map_err(unreadable)?;
        (&file).take(length as u64).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    })?;
    print_notes(&name, &report.notes);
    Ok(())
}

/// A whole file, or standard input for `-`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| Error::input(format!("cannot read {}: {error}", path.display())))?;
    Ok(bytes)
}

pub fn read_workload(folder: &Path) -> Result<WorkloadFolder> {
    let (mut files, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(next) = pending.pop() {
        let path = next.display().to_string();
        let unreadable = |error: std::io::Error| Error::input(format!("cannot read {path}: {error}"));
        if next.is_dir() {
            for entry in next.read_dir().map_err(unreadable)? {
                pending.push(entry.map_err(unreadable)?.path());
            }
        } else {
            let bytes = if WorkloadFolder::reads(&path) { read_bytes(&next)? } else { Vec::new() };
            files.push(FolderFile { text: import::text::decode_script(&path, &bytes)?, path });
        }
    }
    WorkloadFolder::read(files)
}

pub fn print_notes(file: &str, notes: &[String]) {
    for note in notes {
        eprintln!("note: {file}: {}", note.replace(char::is_control, " "));
    }
}
