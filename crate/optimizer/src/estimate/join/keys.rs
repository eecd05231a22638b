//! Joins of keys that are not equally common.

use std::hash::{BuildHasher, Hash};

use plan::statistics::Sample;
use plan::{Expr, Value, Vector};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::members;
use crate::estimate::PlanEstimator;
use crate::estimate::column::Column;
use crate::estimate::filter::{Matches, passing};

/// Up to this many keys are listed one by one from a sample.
const MOST_LISTED: usize = 200;
/// How many sampled rows the unfiltered shares of the keys are worth.
const PRIOR_ROWS: f64 = 0.5;

/// Stands for a value in a join. Only its equality matters, so a hash will do for all but integers.
type Key = u64;

fn key(value: &Value) -> Key {
    fn hashed(value: impl Hash) -> Key {
        FxBuildHasher.hash_one(value)
    }
    match value {
        Value::Int(n) => *n as Key,
        Value::Decimal(number) => number.to_i64().map_or_else(|| hashed(value), |n| n as Key),
        _ => hashed(value),
    }
}

/// How the rows that pass a relation's filters are spread over one join column.
pub struct Keys {
    /// With each one's fraction of those rows.
    pub listed: Vec<(Key, f64)>,
    /// The fraction that holds any other key, spread evenly over `unlisted` of them.
    pub rest: f64,
    unlisted: f64,
}

/// How often each key occurs in `rows`, in the order of first appearance.
fn tally(column: &Vector, rows: &[u32]) -> Vec<(Key, f64)> {
    let mut places =
        FxHashMap::with_capacity_and_hasher(rows.len().min(MOST_LISTED), FxBuildHasher);
    let mut counts: Vec<(Key, f64)> = Vec::new();
    for value in rows
        .iter()
        .map(|&row| column.get(row as usize))
        .filter(|value| !value.is_null())
    {
        let key = key(&value);
        let place = *places.entry(key).or_insert(counts.len());
        if place == counts.len() {
            counts.push((key, 0.0));
        }
        counts[place].1 += 1.0;
    }
    counts
}

impl PlanEstimator<'_> {
    /// `distinct` is the column's, before any filter.
    pub(super) fn keys_of(&self, column: &Column, distinct: f64) -> Keys {
        let listed = column
            .common
            .iter()
            .map(|common| (key(&common.value), common.fraction))
            .collect();
        let unlisted = (distinct - column.common.len() as f64).max(0.0);
        let mut keys = Keys {
            listed,
            rest: column.other_fraction(),
            unlisted,
        };
        self.filter_keys(column, &mut keys);
        if self.rules.lookups && self.rules.samples {
            self.read_keys(column, distinct, &mut keys);
        }
        keys
    }

    /// Applies the filters on the join column itself.
    fn filter_keys(&self, column: &Column, keys: &mut Keys) -> Option<()> {
        let (table, position) = (column.source.as_ref()?, column.stored?.position);
        let group = table
            .group(position)
            .filter(|group| group.selectivity.value > 0.0)?;
        if let Some(value) = column.pinned().filter(|value| !value.is_null()) {
            *keys = Keys {
                listed: vec![(key(value), 1.0)],
                rest: 0.0,
                unlisted: 0.0,
            };
            return Some(());
        }
        let exprs: SmallVec<[&Expr; 2]> = group.exprs().collect();
        let (id, ty) = (
            exprs[0].columns().iter().next()?,
            table.scan().table.columns[position].ty,
        );
        let kept = passing(
            &exprs,
            id,
            ty,
            column.common.iter().map(|common| &common.value),
        )?;
        let listed: f64 = kept.iter().map(|&at| keys.listed[at as usize].1).sum();
        let all = group.selectivity.value.max(listed);
        keys.listed = kept
            .iter()
            .map(|&at| keys.listed[at as usize])
            .map(|(key, share)| (key, share / all))
            .collect();
        keys.unlisted *= ((all - listed) / keys.rest).min(1.0);
        keys.rest = 1.0 - listed / all;
        Some(())
    }

    /// The rows of a sample that pass all of the column's table's filters, and their keys.
    fn tried<'s>(
        &self,
        column: &Column,
        sample: &'s std::sync::Arc<Sample>,
    ) -> Option<(&'s Vector, Matches)> {
        let table = column.source.as_ref()?;
        let exprs: SmallVec<[&Expr; 4]> = table
            .predicates()
            .map(|predicate| &predicate.expr)
            .collect();
        Some((
            sample.columns.get(column.stored?.position)?,
            self.samples.matches(sample, table.scan(), &exprs)?,
        ))
    }

    /// Looks at the rows themselves, to see which keys the table's filters leave.
    fn read_keys(&self, column: &Column, distinct: f64, keys: &mut Keys) -> Option<()> {
        let table = column
            .source
            .as_ref()
            .filter(|table| !table.groups.is_empty())?;
        if !table.groups.iter().all(|group| group.can_sample()) || column.statistics?.edited {
            return None;
        }
        let (statistics, few_keys) = (table.statistics?, distinct <= MOST_LISTED as f64);
        if table.is_wholly_sampled() || few_keys {
            let (values, rows) = self.tried(column, statistics.sample.as_ref()?)?;
            if !rows.is_empty() && (few_keys || rows.len() <= MOST_LISTED) {
                let prior = if table.is_wholly_sampled() {
                    0.0
                } else {
                    PRIOR_ROWS
                };
                keys.observe(tally(values, &rows), rows.len() as f64, prior);
                return Some(());
            }
        }
        let popular = statistics
            .popular
            .as_ref()
            .filter(|_| distinct >= column.rows)?;
        let (values, rows) = self.tried(column, popular)?;
        // A popular row that passes is one row, however few the filter was thought to keep.
        let passed = rows.len() as f64;
        let all = table.rows.value.max(passed.min(1.0));
        keys.listed = (0..popular.rows)
            .map(|row| (key(&values.get(row)), 0.0))
            .collect();
        rows.iter()
            .for_each(|&row| keys.listed[row as usize].1 = 1.0 / table.rows.value.max(1e-9));
        keys.rest = (all - passed).max(0.0) / all.max(1e-9);
        keys.unlisted = (distinct - popular.rows as f64).max(0.0);
        Some(())
    }
}

impl Keys {
    /// Blends what `rows` sampled rows showed with what was expected, which counts as `prior` rows.
    fn observe(&mut self, counts: Vec<(Key, f64)>, rows: f64, prior: f64) {
        let expected = std::mem::take(&mut self.listed);
        let weight = prior / (rows + prior);
        self.listed = counts
            .into_iter()
            .map(|(key, count)| (key, count / (rows + prior)))
            .collect();
        self.rest *= weight;
        if prior > 0.0 {
            self.listed.extend(
                expected
                    .into_iter()
                    .map(|(key, share)| (key, share * weight)),
            );
        }
    }
}

/// Each side's share of every key that any side lists.
pub struct Overlap {
    /// A row for each side.
    shares: Vec<f64>,
    /// For each side: the keys that nobody lists, and the share of each.
    rest: SmallVec<[(f64, f64); 8]>,
}

impl Overlap {
    pub fn new(sides: &[Keys]) -> Overlap {
        let most = sides.iter().map(|side| side.listed.len()).sum();
        let mut places = FxHashMap::with_capacity_and_hasher(most, FxBuildHasher);
        let mut order = Vec::with_capacity(most);
        for &(key, _) in sides.iter().flat_map(|side| &side.listed) {
            let next = places.len();
            order.push(*places.entry(key).or_insert(next));
        }
        let (width, mut order) = (places.len(), order.into_iter());
        let mut overlap = Overlap {
            shares: vec![f64::NAN; width * sides.len()],
            rest: SmallVec::new(),
        };
        for (index, side) in sides.iter().enumerate() {
            let shares = &mut overlap.shares[index * width..][..width];
            for (&(_, share), place) in side.listed.iter().zip(&mut order) {
                shares[place] = shares[place].max(0.0) + share;
            }
            // Keys that only others list are taken to be among this side's rest, as far as it has room.
            let foreign = shares.iter().filter(|share| share.is_nan()).count() as f64;
            let unlisted = side.unlisted.max(1.0);
            let each = side.rest / unlisted;
            let expected = each * (unlisted / foreign).min(1.0);
            shares
                .iter_mut()
                .filter(|share| share.is_nan())
                .for_each(|share| *share = expected);
            overlap.rest.push(((unlisted - foreign).max(0.0), each));
        }
        overlap
    }

    pub fn listed(&self) -> usize {
        self.shares.len() / self.rest.len()
    }

    /// The chance that one row from each of these sides all hold the same key: a listed one, and another.
    pub fn of(&self, sides: u64) -> (f64, f64) {
        let width = self.listed();
        let row = |side: usize| &self.shares[side * width..][..width];
        let mut together: SmallVec<[f64; 512]> =
            SmallVec::from_slice(row(sides.trailing_zeros() as usize));
        for side in members(sides & (sides - 1)) {
            together
                .iter_mut()
                .zip(row(side))
                .for_each(|(together, share)| *together *= share);
        }
        let rest = || members(sides).map(|side| self.rest[side]);
        let keys = rest().map(|rest| rest.0).fold(f64::MAX, f64::min);
        (
            together.iter().fold(0.0, |sum, share| sum + share),
            rest().fold(keys, |product, rest| product * rest.1),
        )
    }
}

/// The pairs of common values that are equal, as each side's fractions.
pub fn matching<'c>(
    a: &'c Column,
    b: &'c Column,
    first_of_b: usize,
) -> impl Iterator<Item = (f64, f64)> + 'c {
    let listed: FxHashMap<&Value, f64> = b
        .common
        .iter()
        .take(first_of_b)
        .map(|common| (&common.value, common.fraction))
        .collect();
    a.common
        .iter()
        .filter_map(move |common| Some((common.fraction, *listed.get(&common.value)?)))
}

/// PostgreSQL's `eqjoinsel`, for two columns with their distinct values.
pub fn postgres_pair((distinct_a, a): &(f64, Column), (distinct_b, b): &(f64, Column)) -> f64 {
    if a.common.is_empty() || b.common.is_empty() {
        return (1.0 - a.null_fraction()) * (1.0 - b.null_fraction()) / distinct_a.max(*distinct_b);
    }
    let (mut count, mut both, mut in_a, mut in_b) = (0.0, 0.0, 0.0, 0.0);
    for (first, second) in matching(a, b, usize::MAX) {
        (count, both, in_a, in_b) = (
            count + 1.0,
            both + first * second,
            in_a + first,
            in_b + second,
        );
    }
    let unmatched = |column: &Column, matched: f64| {
        (column.common.iter().map(|c| c.fraction).sum::<f64>() - matched).max(0.0)
    };
    let term = |rows: f64, values: f64| if values > 0.0 { rows / values } else { 0.0 };
    let seen_from = |own: &Column, own_matched, other: &Column, other_matched, distinct: f64| {
        let rest = other.other_fraction();
        both + term(
            unmatched(own, own_matched) * rest,
            distinct - other.common.len() as f64,
        ) + term(
            own.other_fraction() * (rest + unmatched(other, other_matched)),
            distinct - count,
        )
    };
    seen_from(a, in_a, b, in_b, *distinct_b)
        .min(seen_from(b, in_b, a, in_a, *distinct_a))
        .min(1.0)
}
