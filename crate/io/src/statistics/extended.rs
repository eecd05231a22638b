//! What `CREATE STATISTICS` gathered.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use plan::statistics::{CommonCombination, Dependency, DistinctCombinations, ExtendedStatistics};
use plan::{Error, Result, Table, Value};
use serde::Deserialize;

use super::Entry;
use super::convert::Problems;

/// A figure for some of PostgreSQL's column numbers. Of a dependency's, the last is the one that depends.
#[derive(Deserialize)]
struct Figure {
    attributes: Vec<i32>,
    dependency: Option<i32>,
    #[serde(alias = "ndistinct")]
    degree: f64,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Figures {
    /// Since PostgreSQL 19.
    Listed(Vec<Figure>),
    /// Under keys such as "3, 4" and "4 => 3".
    Keyed(IndexMap<String, f64>),
}

pub(super) fn read(
    entry: &Entry,
    table: &Table,
    problems: &mut Problems,
) -> Result<ExtendedStatistics> {
    let name = entry.get("statistics_name");
    let columns = columns(entry, name, table)?;
    let distinct = problems.skip(figures(entry, "n_distinct"));
    let dependencies = problems.skip(figures(entry, "dependencies"));
    // Dropped columns leave gaps in PostgreSQL's numbers, but the names are listed in their order.
    let keys = distinct.iter().chain(&dependencies);
    let numbers: BTreeSet<i32> = keys.flat_map(|(key, _)| key).copied().collect();
    let position = |number: &i32| {
        if numbers.len() == columns.len() {
            return Some(columns[numbers.range(..number).count()]);
        }
        columns
            .iter()
            .copied()
            .find(|at| at + 1 == *number as usize)
    };
    let positions = |key: &[i32]| key.iter().map(position).collect::<Option<Vec<_>>>();
    let dependency = |(key, degree): &(Vec<i32>, f64)| {
        let mut from = positions(key)?;
        let (to, degree) = (from.pop()?, degree.clamp(0.0, 1.0));
        Some(Dependency { from, to, degree })
    };
    let combinations = |(key, distinct): &(Vec<i32>, f64)| {
        Some(DistinctCombinations {
            columns: positions(key)?,
            distinct: *distinct,
        })
    };
    Ok(ExtendedStatistics {
        name: name.map(Into::into),
        distinct: distinct.iter().filter_map(combinations).collect(),
        dependencies: dependencies.iter().filter_map(dependency).collect(),
        common: problems.skip(common_combinations(entry, table, &columns)),
        columns,
    })
}

/// A dump leaves them to the declaration.
fn columns(entry: &Entry, name: Option<&str>, table: &Table) -> Result<Vec<usize>> {
    let listed = entry.array("attnames")?;
    if !listed.is_empty() {
        return listed
            .iter()
            .flatten()
            .map(|name| table.column(name))
            .collect();
    }
    let name = name.unwrap_or_default();
    let declared = table.statistics.iter().find(|object| *object.name == *name);
    let missing = || Error::input(format!("{name} is on an expression, or is not declared"));
    Ok(declared.ok_or_else(missing)?.columns.clone())
}

fn figures(entry: &Entry, field: &str) -> Result<Vec<(Vec<i32>, f64)>> {
    let read = serde_json::from_str(entry.get(field).unwrap_or("[]"));
    let mut figures = Vec::new();
    match read.map_err(|_| Error::input(format!("{field} is in neither of PostgreSQL's forms")))? {
        Figures::Listed(listed) => {
            for mut figure in listed {
                figure.attributes.extend(figure.dependency);
                figures.push((figure.attributes, figure.degree));
            }
        }
        Figures::Keyed(keyed) => {
            for (key, figure) in keyed {
                let parts = key.split([',', '=', '>']);
                figures.push((parts.flat_map(|part| part.trim().parse()).collect(), figure));
            }
        }
    }
    // Negative numbers stand for expressions, which we pass over.
    figures.retain(|(key, _)| key.len() > 1 && key.iter().all(|&number| number > 0));
    Ok(figures)
}

fn common_combinations(
    entry: &Entry,
    table: &Table,
    columns: &[usize],
) -> Result<Vec<CommonCombination>> {
    let cells = entry.array("most_common_vals")?;
    let bases = entry.fractions("most_common_base_freqs")?;
    let fractions = entry.fractions("most_common_freqs")?;
    let mut common = Vec::new();
    if cells.is_empty() {
        return Ok(common);
    }
    if cells.len() != columns.len() * fractions.len() {
        return Err(Error::input(
            "the common combinations cover expressions, or were cut short",
        ));
    }
    for ((texts, fraction), base_fraction) in cells.chunks(columns.len()).zip(fractions).zip(bases)
    {
        let values = texts.iter().zip(columns).map(|(text, &at)| match text {
            Some(text) => Value::read(text, table.columns[at].ty),
            None => Ok(Value::Null),
        });
        common.push(CommonCombination {
            values: values.collect::<Result<_>>()?,
            fraction,
            base_fraction,
        });
    }
    Ok(common)
}
