//! What `CREATE STATISTICS` gathers about several columns together. As in PostgreSQL, it comes from a sample.

use std::cmp::Reverse;

use plan::StatisticsObject;
use plan::statistics::{CommonCombination, Dependency, DistinctCombinations, ExtendedStatistics};
use plan::vector::Vector;

use super::{COMMON_VALUES, HISTOGRAM_ROWS, draw};
use crate::Table;
use crate::key::Groups;

/// `rows` are all of a table of `total` rows, or a sample of it.
pub fn analyze_combinations(
    object: &StatisticsObject,
    rows: &Table,
    total: f64,
) -> ExtendedStatistics {
    let drawn = draw(rows.rows(), HISTOGRAM_ROWS);
    let positions = &object.columns;
    let sampled = |&at: &usize| rows.column(at).gather(&drawn);
    let columns: Vec<Vector> = positions.iter().map(sampled).collect();
    let alone: Vec<_> = (0..columns.len())
        .map(|at| groups(&columns, &[at]))
        .collect();
    let mut gathered = ExtendedStatistics {
        name: Some(object.name.clone()),
        columns: positions.clone(),
        ..ExtendedStatistics::default()
    };
    for bits in 1..1 << columns.len() {
        let (chosen, others): (Vec<_>, Vec<_>) =
            (0..columns.len()).partition(|at| bits >> at & 1 == 1);
        let together = groups(&columns, &chosen);
        let from: Vec<usize> = chosen.iter().map(|&at| positions[at]).collect();
        if object.distinct && chosen.len() > 1 {
            gathered.distinct.push(DistinctCombinations {
                columns: from.clone(),
                distinct: estimated_distinct(&group_sizes(&together), total),
            });
        }
        for &other in others.iter().filter(|_| object.dependencies) {
            let (to, degree) = (positions[other], degree(&together, &alone[other]));
            if degree > 0.0 {
                let from = from.clone();
                gathered.dependencies.push(Dependency { from, to, degree });
            }
        }
        if object.common && others.is_empty() {
            gathered.common = most_common(&columns, &together, &alone, total);
        }
    }
    gathered
}

/// For each row, a number that it shares with the rows that equal it in the chosen columns.
fn groups(columns: &[Vector], chosen: &[usize]) -> Vec<u32> {
    let key = |&at: &usize| columns[at].unpadded().into_owned();
    Groups::new(chosen.len()).assign(&chosen.iter().map(key).collect::<Vec<_>>())
}

pub(super) fn group_sizes(groups: &[u32]) -> Vec<u32> {
    let mut sizes = vec![0; groups.iter().max().map_or(0, |&last| last as usize + 1)];
    for &group in groups {
        sizes[group as usize] += 1;
    }
    sizes
}

/// Haas and Stokes's estimate of the groups among `total` rows: the more that a sample has only once, the more it missed.
pub(super) fn estimated_distinct(sizes: &[u32], total: f64) -> f64 {
    let sampled = f64::from(sizes.iter().sum::<u32>());
    let seen = sizes.len() as f64;
    if sizes.is_empty() || sampled >= total {
        return seen;
    }
    let singles = sizes.iter().filter(|&&size| size == 1).count() as f64;
    (sampled * seen / (sampled - singles + singles * sampled / total)).round()
}

/// The fraction of rows whose group in `from` lies within one group in `to`.
fn degree(from: &[u32], to: &[u32]) -> f64 {
    let sizes = group_sizes(from);
    let (mut first, mut supporting) = (vec![None; sizes.len()], sizes);
    for (&group, &value) in from.iter().zip(to) {
        if *first[group as usize].get_or_insert(value) != value {
            supporting[group as usize] = 0;
        }
    }
    f64::from(supporting.iter().sum::<u32>()) / from.len().max(1) as f64
}

fn most_common(
    columns: &[Vector],
    together: &[u32],
    alone: &[Vec<u32>],
    total: f64,
) -> Vec<CommonCombination> {
    let (sizes, sampled) = (group_sizes(together), together.len() as f64);
    let sizes_alone: Vec<_> = alone.iter().map(|groups| group_sizes(groups)).collect();
    let size_at = |row: usize| sizes[together[row] as usize];
    // A combination is listed only if the standard error of its count is within a fifth of it.
    let unseen = (total - sampled).max(0.0);
    let least = sampled * unseen / (unseen + 0.04 * sampled * (total - 1.0)).max(1.0);
    let mut rows: Vec<usize> = (0..together.len()).collect();
    rows.sort_by_key(|&row| (Reverse(size_at(row)), together[row]));
    rows.dedup_by_key(|row| together[*row]);
    rows.retain(|&row| f64::from(size_at(row)) >= least);
    let combination = |&row: &usize| {
        let share = |(groups, sizes): (&Vec<u32>, &Vec<u32>)| {
            f64::from(sizes[groups[row] as usize]) / sampled
        };
        CommonCombination {
            values: columns.iter().map(|column| column.get(row)).collect(),
            fraction: f64::from(size_at(row)) / sampled,
            base_fraction: alone.iter().zip(&sizes_alone).map(share).product(),
        }
    };
    rows.iter().take(COMMON_VALUES).map(combination).collect()
}
