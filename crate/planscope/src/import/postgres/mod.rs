//! Statistics exported from PostgreSQL: the calls that `pg_dump --statistics` writes, and CSV of
//! `pg_class`, `pg_stats` and `pg_stats_ext`.
//!
//! They are kept by name and as text, so they may arrive in any order, before or after the schema.

mod convert;

use std::sync::Arc;

use indexmap::IndexMap;
use plan::{Error, Result};

use super::csv::Records;
use super::text::TextDecoder;

/// One row of a statistics view. An empty field is left out.
#[derive(Clone, Debug, Default)]
pub struct Entry(IndexMap<String, String>);

impl FromIterator<(String, String)> for Entry {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(fields: I) -> Entry {
        Entry(fields.into_iter().filter(|(_, value)| !value.is_empty() && value != "NULL").collect())
    }
}

impl Entry {
    /// Reads the arguments of a call such as `pg_restore_relation_stats('relpages', '76'::integer, …)`.
    pub fn from_call(call: &str) -> Entry {
        let mut arguments = vec![String::new()];
        let (mut is_quoted, mut is_cast) = (false, false);
        let mut chars = call.chars().skip_while(|&c| c != '(').skip(1).peekable();
        while let Some(c) = chars.next() {
            match c {
                '\'' if !is_quoted || chars.next_if_eq(&'\'').is_none() => is_quoted = !is_quoted,
                ',' if !is_quoted => {
                    is_cast = false;
                    arguments.push(String::new());
                }
                ':' | ')' if !is_quoted => is_cast = true,
                _ if is_quoted || !(is_cast || c.is_whitespace()) => {
                    arguments.last_mut().into_iter().for_each(|text| text.push(c))
                }
                _ => {}
            }
        }
        arguments.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
    }

    fn get(&self, field: &str) -> Option<&str> {
        self.0.get(field).map(String::as_str)
    }

    fn table(&self) -> Option<&str> {
        self.get("tablename").or(self.get("relname"))
    }

    fn number(&self, field: &str) -> Result<Option<f64>> {
        self.get(field).map(|text| number(field, text)).transpose()
    }

    fn array(&self, field: &str) -> Result<Vec<Option<String>>> {
        let Some(literal) = self.get(field) else { return Ok(Vec::new()) };
        plan::value::array_items(literal)
            .ok_or_else(|| Error::input(format!("{field} is not an array, or was cut short")))
    }

    fn fractions(&self, field: &str) -> Result<Vec<f64>> {
        self.array(field)?
            .iter()
            .map(|text| fraction(field, number(field, text.as_deref().unwrap_or_default())?))
            .collect()
    }
}

fn number(field: &str, text: &str) -> Result<f64> {
    let parsed = text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    parsed.ok_or_else(|| Error::input(format!("{field} must be a number, not \"{text}\"")))
}

fn fraction(field: &str, number: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&number) {
        Ok(number)
    } else {
        Err(Error::input(format!("{field} must be from 0 to 1, not {number}")))
    }
}

#[derive(Clone, Debug, Default)]
struct TableEntries {
    size: Option<Entry>,
    columns: IndexMap<String, Entry>,
    extended: IndexMap<String, Entry>,
}

#[derive(Clone, Debug, Default)]
pub struct PostgresStatistics {
    tables: IndexMap<String, Arc<TableEntries>>,
}

impl PostgresStatistics {
    /// Files an entry by the fields that it has, and returns its table's name.
    pub fn add(&mut self, entry: Entry) -> Result<String> {
        let name = entry.table().ok_or_else(|| Error::input("the table's name is missing"))?.to_owned();
        convert::check(&entry)?;
        let table = Arc::make_mut(self.tables.entry(name.clone()).or_default());
        let (list, key) = match (entry.get("attname"), entry.get("attnames")) {
            (Some(column), _) => (&mut table.columns, column.to_owned()),
            (_, Some(columns)) => (&mut table.extended, columns.to_owned()),
            _ => {
                table.size = Some(entry);
                return Ok(name);
            }
        };
        // A query on a parent table reads its children too, so those statistics are the ones to keep.
        if !list.contains_key(&key)
            || entry.get("inherited").is_none_or(|flag| flag.starts_with(['t', 'T']))
            || list[&key].get("inherited") == entry.get("inherited")
        {
            list.insert(key, entry);
        }
        Ok(name)
    }

    pub fn forget(&mut self, table: &str) {
        self.tables.retain(|name, _| !plan::same_name(name, table));
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str)
    }
}

/// The delimiter and the view's name, if this is how an export of a statistics view starts.
pub fn exported_view(start: &[u8]) -> Option<(u8, &'static str)> {
    let start = TextDecoder::default().decode(start, false).ok()?;
    let header = start.split(['\n', '\r']).find(|line| !line.trim().is_empty())?.to_lowercase();
    let delimiter = header.bytes().find(|byte| b",;\t".contains(byte))?;
    let has = |field| header.split(char::from(delimiter)).any(|name| name.trim_matches(['"', ' ']) == field);
    let views = [
        ("pg_class", ["relname", "reltuples"]),
        ("pg_stats", ["attname", "null_frac"]),
        ("pg_stats_ext", ["attnames", "dependencies"]),
    ];
    views
        .into_iter()
        .find(|(_, fields)| fields.iter().all(|field| has(*field)))
        .map(|(view, _)| (delimiter, view))
}

/// Each row of an export, with its line.
pub fn read_export(bytes: &[u8], delimiter: u8) -> Result<Vec<(u64, Entry)>> {
    let (mut header, mut entries) = (Vec::new(), Vec::new());
    let text = TextDecoder::default().decode(bytes, true)?;
    Records::new(delimiter).read(text.as_bytes(), true, &mut |record| {
        let fields = record.fields().map(|field| field.trim().to_owned());
        if header.is_empty() {
            header = fields.map(|name| name.to_lowercase()).collect();
        } else if record.width() == header.len() {
            entries.push((record.line, header.iter().cloned().zip(fields).collect()));
        } else {
            let (line, found, wanted) = (record.line, record.width(), header.len());
            return Err(Error::input(format!("line {line}: {found} fields, where the header has {wanted}")));
        }
        Ok(true)
    })?;
    Ok(entries)
}
