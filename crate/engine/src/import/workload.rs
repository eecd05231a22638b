//! A folder of queries, with the schema, row counts and true cardinalities that lie beside them.

use plan::{Catalog, Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{is_script, stem};
use crate::Scenario;
use crate::beliefs::{CardinalityEdit, StatisticsEdits};

#[derive(Deserialize, TS)]
pub struct FolderFile {
    pub path: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkloadFolder {
    /// The folder's schema and row counts, as far as it has them.
    pub scenario: Scenario,
    /// In natural order: 2a comes before 10a.
    pub queries: Vec<WorkloadQuery>,
    /// The paths of the files that hold rows or statistics of its tables.
    pub data: Vec<String>,
    /// The paths of those that are named after no table of the schema.
    pub left_out: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WorkloadQuery {
    pub name: String,
    pub sql: String,
    /// Empty unless the folder has the query's true cardinalities.
    pub counts: Vec<CardinalityEdit>,
}

impl WorkloadFolder {
    /// A `.sql` file that holds only queries is a query, and any other is schema. `row-counts.csv`
    /// has a table and its rows on each line. A file under `true-cardinalities/` belongs to the
    /// query that its name ends with. Any other data file is listed, and its text is not needed.
    pub fn read(mut files: Vec<FolderFile>) -> Result<WorkloadFolder> {
        files.sort_by_cached_key(|file| natural_order(&file.path));
        let (mut folder, mut scripts) = (WorkloadFolder::default(), Vec::new());
        for FolderFile { path, text } in &files {
            if !path.to_lowercase().ends_with(".sql") {
                continue;
            }
            // A query that does not parse is reported when its turn comes.
            if sql::statements(text).flatten().all(|one| one.is_query()) {
                folder.queries.push(WorkloadQuery {
                    name: stem(path).into(),
                    sql: text.clone(),
                    counts: Vec::new(),
                });
            } else {
                scripts.push(text.trim_start_matches('\u{feff}'));
            }
        }
        for file in &files {
            folder
                .read_counts(file)
                .map_err(|error| error.within(&file.path))?;
        }
        let mut catalog = None;
        if !scripts.is_empty() {
            // Keys that are kept in a file of their own come after the tables.
            scripts.sort_by_cached_key(|script| !script.to_lowercase().contains("create table"));
            let schema = folder.scenario.schema.insert(scripts.join("\n;\n"));
            let declared = sql::catalog(schema);
            catalog = Some(declared.map_err(|e| e.in_source("the folder's schema", schema))?);
        }
        for FolderFile { path, .. } in files {
            if Self::reads(&path) || is_script(&path) || path.to_lowercase().ends_with(".txt") {
                continue;
            }
            let is_declared = |catalog: &Catalog| catalog.find_table(stem(&path)).is_some();
            if stem(&path).starts_with("pg_") || catalog.as_ref().is_none_or(is_declared) {
                folder.data.push(path);
            } else {
                folder.left_out.push(path);
            }
        }
        Ok(folder)
    }

    fn read_counts(&mut self, FolderFile { path, text }: &FolderFile) -> Result<()> {
        let is_named = |query: &&mut WorkloadQuery| {
            let start = stem(path).strip_suffix(&query.name);
            start.is_some_and(|start| start.is_empty() || start.ends_with(['_', '-']))
        };
        if stem(path) == "row-counts" {
            self.scenario.statistics = Some(row_counts(text)?);
        } else if path.contains("true-cardinalities")
            && let Some(query) = self.queries.iter_mut().find(is_named)
        {
            query.counts = true_cardinalities(text)?;
        }
        Ok(())
    }

    /// Whether `read` needs the text of a file of this path.
    pub fn reads(path: &str) -> bool {
        path.to_lowercase().ends_with(".sql")
            || stem(path) == "row-counts"
            || path.contains("true-cardinalities")
    }
}

fn natural_order(path: &str) -> String {
    let mut key = String::new();
    for run in path
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        let width = if run[0].is_ascii_digit() { 20 } else { 0 };
        key += &format!("{:0>width$}", String::from_utf8_lossy(run));
    }
    key
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim_matches([' ', ',', ';']).is_empty())
}

fn row_counts(text: &str) -> Result<StatisticsEdits> {
    let mut edits = StatisticsEdits::default();
    for (number, line) in numbered_lines(text).skip(1) {
        let fields = line.split([',', ';', '\t']);
        let fields: Vec<_> = fields.map(|field| field.trim_matches([' ', '"'])).collect();
        let (&[table, _], Some(Ok(rows))) = (&fields[..], fields.get(1).map(|n| n.parse::<u64>()))
        else {
            return Err(expected(number, "a table and its rows"));
        };
        edits.0.entry(table.into()).or_default().rows = Some(rows as f64);
    }
    Ok(edits)
}

/// Three sizes, then the aliases, then the edges, then a bitset and its rows on each line.
fn true_cardinalities(text: &str) -> Result<Vec<CardinalityEdit>> {
    let (_, names) = numbered_lines(text).nth(1).unwrap_or_default();
    let aliases: Vec<&str> = names.split_whitespace().collect();
    let mut counts = Vec::new();
    for (number, line) in numbered_lines(text).skip(3) {
        let (set, rows) = line.trim().split_once(' ').unwrap_or_default();
        match (set.parse::<u64>(), rows.parse()) {
            (Ok(set), Ok(rows)) if set != 0 && set.ilog2() < aliases.len() as u32 => {
                let relations = search::RelSet(set).iter().map(|at| aliases[at].into());
                counts.push(CardinalityEdit {
                    relations: relations.collect(),
                    rows,
                    propagate: false,
                });
            }
            _ => return Err(expected(number, "a set of the relations and its rows")),
        }
    }
    Ok(counts)
}

fn expected(line: usize, what: &str) -> Error {
    Error::input(format!("line {line}: expected {what}"))
}
