//! CSV of `pg_class`, `pg_stats`, `pg_stats_ext` and `pg_settings`.

use std::collections::BTreeSet;

use plan::{Error, Result, WrittenName};

use super::Entry;

use crate::csv::{Dialect, Escape, Records};
use crate::text::TextDecoder;

pub const SETTINGS_VIEW: &str = "pg_settings";
/// Any table may have a `name` and a `setting`, so an export of settings is also told by one of these.
const TELLING_SETTINGS: [&str; 5] = [
    "work_mem",
    "_page_cost",
    "effective_cache_size",
    "enable_seqscan",
    "boot_val",
];

/// Each view, with two fields that no other table is likely to have together.
const VIEWS: [(&str, [&str; 2]); 4] = [
    ("pg_class", ["relname", "reltuples"]),
    ("pg_stats", ["attname", "null_frac"]),
    ("pg_stats_ext", ["attnames", "dependencies"]),
    (SETTINGS_VIEW, ["name", "setting"]),
];

/// How many lines may be tried as the header. A title, or what `psql` echoed, may come before it.
const OPENING_LINES: usize = 10;

/// The delimiter and the view's name, if this is how an export of a statistics view starts.
pub fn exported_view(start: &[u8]) -> Option<(u8, &'static str)> {
    let start = TextDecoder::default().decode(start, false).ok()?;
    let lines = start
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty());
    lines.take(OPENING_LINES).find_map(|line| {
        let delimiter = line.bytes().find(|byte| b",;\t|".contains(byte))?;
        let names = line
            .split(char::from(delimiter))
            .map(|name| name.trim_matches(['"', ' ']).to_lowercase());
        let view = view_with(&names.collect::<Vec<_>>())?;
        let is_told = || TELLING_SETTINGS.iter().any(|name| start.contains(name));
        (view != SETTINGS_VIEW || is_told()).then_some((delimiter, view))
    })
}

fn view_with(header: &[String]) -> Option<&'static str> {
    let has = |field: &&str| header.iter().any(|name| name == field);
    VIEWS
        .iter()
        .find(|(_, fields)| fields.iter().all(has))
        .map(|(view, _)| *view)
}

/// The rows of an export, and the reasons why others were skipped.
pub struct Export {
    pub entries: Vec<Entry>,
    pub problems: Vec<Error>,
}

pub fn read_export(bytes: &[u8], delimiter: u8) -> Result<Export> {
    let text = TextDecoder::default().decode(bytes, true)?;
    let (mut header, mut entries, mut problems) = (Vec::new(), Vec::<Entry>::new(), Vec::new());
    let dialect = Dialect::new(delimiter, Escape::Doubled);
    let read = Records::new(dialect).read(text.as_bytes(), true, &mut |record| {
        let fields = record.fields().map(|field| field.trim().to_owned());
        if view_with(&header).is_none() {
            header = fields.map(|name| name.to_lowercase()).collect();
        } else if record.width() == header.len() {
            entries.push(header.iter().cloned().zip(fields).collect());
        } else {
            let (line, found, wanted) = (record.line, record.width(), header.len());
            problems.push(Error::input(format!(
                "line {line}: {found} fields, where the header has {wanted}"
            )));
        }
        Ok(true)
    });
    problems.extend(read.err());
    for name in ambiguous_sizes(&entries) {
        problems.push(Error::input(format!(
            "several schemas have {name}, and the export of their sizes names none"
        )));
        entries.retain(|entry| entry.table().is_none_or(|table| *table.name != *name));
    }
    Ok(Export { entries, problems })
}

/// The names that have two sizes and no schema.
fn ambiguous_sizes(entries: &[Entry]) -> BTreeSet<plan::Name> {
    let (mut seen, mut twice) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries {
        let is_size = entry.get("reltuples").is_some() && entry.get("attname").is_none();
        if is_size
            && let Some(WrittenName { schema: None, name }) = entry.table()
            && !seen.insert(name.clone())
        {
            twice.insert(name);
        }
    }
    twice
}
