//! What `CREATE STATISTICS` gathered.

use indexmap::IndexMap;
use plan::statistics::{CommonCombination, Dependency, DistinctCombinations, ExtendedStatistics};
use plan::{Error, Result, Table};
use serde::Deserialize;

use super::Entry;
use super::convert::{Problems, value};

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
    let columns: Vec<usize> = entry
        .array("attnames")?
        .iter()
        .flatten()
        .map(|name| table.column(name))
        .collect::<Result<_>>()?;
    let (distinct, dependencies) = (
        problems.skip(figures(entry, "n_distinct")),
        problems.skip(figures(entry, "dependencies")),
    );
    // Dropped columns leave gaps in PostgreSQL's numbers, but the names are listed in their order.
    let mut numbers: Vec<i32> = distinct
        .iter()
        .chain(&dependencies)
        .flat_map(|(key, _)| key)
        .copied()
        .collect();
    numbers.sort_unstable();
    numbers.dedup();
    let position = |number: &i32| {
        if numbers.len() == columns.len() {
            return numbers
                .binary_search(number)
                .ok()
                .map(|index| columns[index]);
        }
        columns
            .iter()
            .copied()
            .find(|&position| position + 1 == *number as usize)
    };
    let positions = |key: &[i32]| key.iter().map(position).collect::<Option<Vec<_>>>();
    let dependency = |(key, degree): &(Vec<i32>, f64)| {
        let mut from = positions(key)?;
        from.pop().map(|to| Dependency {
            from,
            to,
            degree: degree.clamp(0.0, 1.0),
        })
    };
    let combinations = |(key, distinct): &(Vec<i32>, f64)| {
        Some(DistinctCombinations {
            columns: positions(key)?,
            distinct: *distinct,
        })
    };
    Ok(ExtendedStatistics {
        distinct: distinct.iter().filter_map(combinations).collect(),
        dependencies: dependencies.iter().filter_map(dependency).collect(),
        common: problems.skip(common_combinations(entry, table, &columns)),
        columns,
    })
}

fn figures(entry: &Entry, field: &str) -> Result<Vec<(Vec<i32>, f64)>> {
    let read = serde_json::from_str(entry.get(field).unwrap_or("[]"));
    let mut figures = Vec::new();
    match read.map_err(|_| Error::input(format!("{field} is in neither of PostgreSQL's forms")))? {
        Figures::Listed(listed) => {
            for Figure {
                mut attributes,
                dependency,
                degree,
            } in listed
            {
                attributes.extend(dependency);
                figures.push((attributes, degree));
            }
        }
        Figures::Keyed(keyed) => {
            for (key, figure) in keyed {
                figures.push((
                    key.split([',', '=', '>'])
                        .flat_map(|part| part.trim().parse())
                        .collect(),
                    figure,
                ));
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
    let (cells, bases) = (
        entry.array("most_common_vals")?,
        entry.fractions("most_common_base_freqs")?,
    );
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
        let values = texts
            .iter()
            .zip(columns)
            .map(|(text, &position)| value(text, table.columns[position].ty));
        common.push(CommonCombination {
            values: values.collect::<Result<_>>()?,
            fraction,
            base_fraction,
        });
    }
    Ok(common)
}
