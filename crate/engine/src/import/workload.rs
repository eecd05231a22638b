//! A folder of queries, with the schema, row counts and true cardinalities that lie beside them.

use plan::{Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::stem;
use crate::Scenario;
use crate::beliefs::{CardinalityEdit, StatisticsEdits, TableEdit};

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
        let (mut scenario, mut queries, mut scripts) =
            (Scenario::default(), Vec::new(), Vec::new());
        for FolderFile { path, text } in files
            .iter()
            .filter(|file| file.path.to_lowercase().ends_with(".sql"))
        {
            // A query that does not parse is reported when its turn comes.
            match sql::statements(text)
                .flatten()
                .all(|statement| statement.is_query())
            {
                true => queries.push(WorkloadQuery {
                    name: stem(path).into(),
                    sql: text.clone(),
                    counts: Vec::new(),
                }),
                false => scripts.push(text.trim_start_matches('\u{feff}')),
            }
        }
        // Keys that are kept in a file of their own come after the tables.
        scripts.sort_by_cached_key(|script| !script.to_lowercase().contains("create table"));
        scenario.schema = (!scripts.is_empty()).then(|| scripts.join("\n;\n"));
        for FolderFile { path, text } in &files {
            let within = |error: Error| error.within(path);
            if stem(path) == "row-counts" {
                scenario.statistics = Some(row_counts(text).map_err(within)?);
            } else if path.contains("true-cardinalities") {
                let names = |query: &&mut WorkloadQuery| {
                    stem(path)
                        .strip_suffix(&query.name)
                        .is_some_and(|start| start.is_empty() || start.ends_with(['_', '-']))
                };
                if let Some(query) = queries.iter_mut().find(names) {
                    query.counts = true_cardinalities(text).map_err(within)?;
                }
            }
        }
        let catalog = scenario
            .schema
            .as_deref()
            .map(|schema| {
                sql::catalog(schema).map_err(|error| error.in_source("the folder's schema", schema))
            })
            .transpose()?;
        let is_data = |path: &String| {
            !(Self::reads(path) || super::is_script(path) || path.to_lowercase().ends_with(".txt"))
        };
        let belongs = |path: &String| {
            stem(path).starts_with("pg_")
                || catalog
                    .as_ref()
                    .is_none_or(|catalog| catalog.find_table(stem(path)).is_some())
        };
        let (data, left_out) = files
            .into_iter()
            .map(|file| file.path)
            .filter(is_data)
            .partition(belongs);
        Ok(WorkloadFolder {
            scenario,
            queries,
            data,
            left_out,
        })
    }

    /// Whether `read` needs the text of a file of this path.
    pub fn reads(path: &str) -> bool {
        path.to_lowercase().ends_with(".sql")
            || stem(path) == "row-counts"
            || path.contains("true-cardinalities")
    }
}

fn natural_order(path: &str) -> String {
    let runs = path
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(String::from_utf8_lossy);
    runs.map(|run| {
        if run.starts_with(|c: char| c.is_ascii_digit()) {
            format!("{run:0>20}")
        } else {
            run.into()
        }
    })
    .collect()
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.trim_start_matches('\u{feff}').lines())
        .filter(|(_, line)| !line.trim_matches([' ', ',', ';']).is_empty())
}

fn row_counts(text: &str) -> Result<StatisticsEdits> {
    let entry = |(number, line): (usize, &str)| {
        let fields: Vec<_> = line
            .split([',', ';', '\t'])
            .map(|field| field.trim_matches([' ', '"']))
            .collect();
        match (
            &fields[..],
            fields.last().and_then(|rows| rows.parse::<u64>().ok()),
        ) {
            ([table, _], Some(rows)) => Ok((
                table.to_string(),
                TableEdit {
                    rows: Some(rows as f64),
                    ..TableEdit::default()
                },
            )),
            _ => Err(Error::input(format!(
                "line {number}: expected a table and its rows"
            ))),
        }
    };
    numbered_lines(text)
        .skip(1)
        .map(entry)
        .collect::<Result<_>>()
        .map(StatisticsEdits)
}

/// Three sizes, then the aliases, then the edges, then a bitset and its rows on each line.
fn true_cardinalities(text: &str) -> Result<Vec<CardinalityEdit>> {
    let aliases: Vec<&str> = numbered_lines(text)
        .nth(1)
        .map_or(Vec::new(), |(_, line)| line.split_whitespace().collect());
    let entry = |(number, line): (usize, &str)| {
        let count = line
            .trim()
            .split_once(' ')
            .and_then(|(set, rows)| set.parse::<u64>().ok().zip(rows.parse::<f64>().ok()));
        let (set, rows) = count
            .filter(|&(set, _)| set != 0 && set.ilog2() < aliases.len() as u32)
            .ok_or_else(|| {
                Error::input(format!(
                    "line {number}: expected a set of the relations and its rows"
                ))
            })?;
        let relations = search::RelSet(set)
            .iter()
            .map(|relation| aliases[relation].into())
            .collect();
        Ok(CardinalityEdit {
            relations,
            rows,
            propagate: false,
        })
    };
    numbered_lines(text).skip(3).map(entry).collect()
}
