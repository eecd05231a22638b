//! Joins, by the common values that both sides list.

use plan::Value;
use rustc_hash::FxHashMap;

use super::DEFAULT_DISTINCT;
use crate::estimate::figure::quotient;
use crate::estimate::join::{SemiJoinKey, Side, Spread, WIDEST_DETAILED};
use crate::estimate::{Class, Column, Figure, Member, PlanEstimator, SemiJoin};

/// It compares two columns at a time, by their statistics from before any filter.
pub fn equality_class(cx: &PlanEstimator, members: &[Member]) -> Class {
    let mut class = Class::uniform(members, |column| {
        let distinct = cx.model.key_distinct(cx, column, members);
        (distinct, column.null_fraction())
    });
    if cx.settings.common_values && members.len() <= WIDEST_DETAILED {
        let mut pairs = Vec::with_capacity(members.len() * members.len());
        for a in &class.sides {
            pairs.extend(class.sides.iter().map(|b| pair_selectivity(members, a, b)));
        }
        class.spread = Spread::Pairwise(pairs);
    }
    class
}

/// The common values that two columns share.
#[derive(Default)]
struct Shared {
    values: f64,
    /// The fraction of all pairs of rows that meet on one of them.
    pairs: f64,
    /// The fraction of each column's rows that hold one of them.
    rows: [f64; 2],
}

impl Shared {
    /// Only the first `first_of_b` common values of `b` count.
    fn by(a: &Column, b: &Column, first_of_b: usize) -> Shared {
        let listed = b.common.iter().take(first_of_b);
        let listed: FxHashMap<&Value, f64> = listed.map(|it| (&it.value, it.fraction)).collect();
        let mut shared = Shared::default();
        for common in a.common {
            if let Some(in_b) = listed.get(&common.value) {
                shared.values += 1.0;
                shared.pairs += common.fraction * in_b;
                shared.rows[0] += common.fraction;
                shared.rows[1] += in_b;
            }
        }
        shared
    }
}

/// `eqjoinsel_inner`.
fn pair_selectivity(members: &[Member], a: &Side, b: &Side) -> f64 {
    let columns = [a, b].map(|side| &members[side.member].column);
    let distinct = [a.distinct, b.distinct];
    if columns.iter().any(|column| column.common.is_empty()) {
        return a.not_null * b.not_null / a.distinct.max(b.distinct);
    }
    let shared = Shared::by(columns[0], columns[1], usize::MAX);
    let unshared = [0, 1].map(|at| (columns[at].common_fraction() - shared.rows[at]).max(0.0));
    let rest = columns.map(Column::other_fraction);
    let spread = |rows: f64, values: f64| quotient(rows, values).unwrap_or(0.0);
    // One side's unshared common values can meet only the other's rest. Its rest can meet anything unshared.
    let seen_from = |own: usize, other: usize| {
        let unlisted = distinct[other] - columns[other].common.len() as f64;
        let common = spread(unshared[own] * rest[other], unlisted);
        let others = rest[own] * (rest[other] + unshared[other]);
        shared.pairs + common + spread(others, distinct[other] - shared.values)
    };
    seen_from(0, 1).min(seen_from(1, 0)).min(1.0)
}

/// `eqjoinsel_semi`. Each other condition is tried only once for a left row.
pub fn semi_join_selectivity(cx: &PlanEstimator, join: &SemiJoin) -> Figure {
    let mut found = 1.0;
    for key in &join.keys {
        if cx.settings.foreign_keys && join.right_relations == 1 && is_foreign_key(key) {
            // Every left row has its partner, unless a filter has removed it.
            found *= (join.right_rows / key.right.rows).min(1.0);
            continue;
        }
        // No more rows match than the inner join has.
        found *= matched_share(&key.left, &key.right, join.right_rows)
            .min(join.right_rows * key.selectivity);
    }
    join.matched(cx, found, 1.0)
}

/// The share of the left's rows whose key is among `right_rows` rows of the right.
pub fn matched_share(left: &Column, right: &Column, right_rows: f64) -> f64 {
    let most = right.filtered_rows().min(right_rows);
    let offered = right
        .believed_distinct()
        .unwrap_or(DEFAULT_DISTINCT)
        .min(most);
    let shared = Shared::by(left, right, offered as usize);
    let rest = (1.0 - left.null_fraction() - shared.rows[0]).max(0.0);
    let is_guess = right.believed_distinct().is_none() && most > DEFAULT_DISTINCT;
    let found = match left.believed_distinct().filter(|_| !is_guess) {
        Some(wanted) if wanted <= offered => 1.0,
        Some(wanted) => (offered - shared.values).max(0.0) / (wanted - shared.values),
        None => 0.5,
    };
    shared.rows[0] + rest * found
}

/// Whether a foreign key of one column points from the left at the right.
fn is_foreign_key(SemiJoinKey { left, right, .. }: &SemiJoinKey) -> bool {
    let (Some(source), Some(from), Some(to)) = (&left.source, left.stored, right.stored) else {
        return false;
    };
    source.scan().table.foreign_keys.iter().any(|key| {
        key.table == to.table && key.columns == [from.position] && key.referenced == [to.position]
    })
}
