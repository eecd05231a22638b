//! Joins along a declared key: each row finds one partner, whatever the columns' own statistics suggest.

use plan::Table;

use super::{Class, Factor, Joins};
use crate::estimate::{PlanEstimator, filtered_scan};

/// The equalities on a key of several columns are one fact, and not independent.
pub fn composite_key_factors(cx: &PlanEstimator, joins: &Joins, classes: &[Class]) -> Vec<Factor> {
    key_factors(cx, joins, classes, 2, |_, _| true)
}

/// A factor for each pair of tables whose equalities cover a key of `narrowest` columns or more.
/// `refers` says whether a column of one table counts as pointing at a column of the other's key.
pub fn key_factors(
    cx: &PlanEstimator,
    joins: &Joins,
    classes: &[Class],
    narrowest: usize,
    refers: fn((&Table, usize), (&Table, usize)) -> bool,
) -> Vec<Factor> {
    let (mut factors, mut corrected) = (Vec::new(), Vec::new());
    if !cx.settings.foreign_keys {
        return factors;
    }
    let relations = joins.relations.iter().enumerate();
    let scans = relations.filter_map(|(at, relation)| Some((at, filtered_scan(&relation.plan)?)));
    for (to, target) in scans.clone() {
        for key in target.table.keys().filter(|key| key.len() >= narrowest) {
            for (from, source) in scans.clone().filter(|&(from, _)| from != to) {
                let links = |class: &Class, position| {
                    let refers =
                        |column| refers((&source.table, column), (&target.table, position));
                    class.positions(to).any(|own| own == position)
                        && class.positions(from).any(refers)
                };
                let pair = 1 << from | 1 << to;
                let Some(by_columns) = selectivity_by_columns(key, classes, pair, links) else {
                    continue;
                };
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

/// The selectivity of joining `pair` on the columns of `key`, one by one. `None` unless a class `links`
/// each of them, and leaves it more than one value.
fn selectivity_by_columns(
    key: &[usize],
    classes: &[Class],
    pair: u64,
    links: impl Fn(&Class, usize) -> bool,
) -> Option<f64> {
    let mut selectivity = 1.0;
    for &position in key {
        let class = classes.iter().find(|class| links(class, position))?;
        if class.pinned {
            return None;
        }
        selectivity *= class.ratio(pair).value();
    }
    Some(selectivity)
}
