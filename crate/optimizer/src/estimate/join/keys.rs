//! Joins along a declared key: each row finds one partner, whatever the columns' own statistics suggest.

use plan::Table;

use super::{Class, Factor, Joins};
use crate::estimate::{PlanEstimator, filtered_scan};

/// The keys that an estimator trusts over the statistics of their columns.
#[derive(Clone, Copy)]
pub enum Keys {
    /// Those of several columns, whose equalities are one fact and not independent.
    Composite,
    /// Those of any width, where a foreign key of the other table refers to them.
    Referenced,
}

/// A factor for each pair of tables whose equalities cover such a key.
pub fn key_factors(
    cx: &PlanEstimator,
    joins: &Joins,
    classes: &[Class],
    trusted: Keys,
) -> Vec<Factor> {
    let (mut factors, mut corrected) = (Vec::new(), Vec::new());
    if !cx.settings.foreign_keys {
        return factors;
    }
    let relations = joins.relations.iter().enumerate();
    let scans = relations.filter_map(|(at, relation)| Some((at, filtered_scan(&relation.plan)?)));
    for (to, target) in scans.clone() {
        for key in target.table.keys() {
            if key.len() < 2 && matches!(trusted, Keys::Composite) {
                continue;
            }
            for (from, source) in scans.clone().filter(|&(from, _)| from != to) {
                let pair = 1 << from | 1 << to;
                let column_selectivity = |&position: &usize| {
                    let counts = |column| match trusted {
                        Keys::Composite => true,
                        Keys::Referenced => refers(&source.table, column, &target.table, position),
                    };
                    let class = classes.iter().find(|class| {
                        class.positions(to).any(|own| own == position)
                            && class.positions(from).any(counts)
                    });
                    match class {
                        Some(class) if !class.pinned => class.ratio(pair).value(),
                        _ => 0.0,
                    }
                };
                // Zero unless the two tables are joined on every column of the key.
                let by_columns: f64 = key.iter().map(column_selectivity).product();
                if by_columns == 0.0 || corrected.contains(&pair) {
                    continue;
                }
                corrected.push(pair);
                let rows = cx.table_rows(target.table.id).max(1.0);
                let arithmetic = "(1 ÷ {} rows) ÷ {} by the columns alone";
                let ratio = cx
                    .figure(1.0 / rows / by_columns, arithmetic, &[rows, by_columns])
                    .assuming("Each row finds exactly one row of the key's table.")
                    .named(|| format!("key of {}", target.alias));
                if (ratio.value - 1.0).abs() > 1e-9 {
                    factors.push(Factor::times(pair, ratio));
                }
            }
        }
    }
    factors
}

/// Whether a foreign key, of any width, points from the one column at the other.
fn refers(source: &Table, column: usize, target: &Table, referenced: usize) -> bool {
    let keys = source.foreign_keys.iter().filter(|k| k.table == target.id);
    let mut pairs = keys.flat_map(|key| key.columns.iter().zip(&key.referenced));
    pairs.any(|pair| pair == (&column, &referenced))
}
