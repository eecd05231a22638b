//! How often each join key occurs among the rows that pass a table's filters.

use std::hash::BuildHasher;

use plan::{Expr, Value, Vector};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::estimate::join::{Frequencies, Overlap, Spread, WIDEST_DETAILED};
use crate::estimate::sample::passing;
use crate::estimate::textbook::join::{shared_selectivity, uniform_class};
use crate::estimate::{Class, Column, Filter, Member, PlanEstimator};

/// Up to this many keys are listed one by one from a sample.
const MOST_LISTED: usize = 200;
/// How many sampled rows the unfiltered shares of the keys are worth.
const PRIOR_ROWS: f64 = 0.5;

pub fn equality_class(cx: &PlanEstimator, members: &[Member]) -> Class {
    let mut class = uniform_class(cx, cx.model, members);
    if members.len() > WIDEST_DETAILED || !(cx.settings.common_values || cx.settings.lookups) {
        return class;
    }
    let shared = shared_selectivity(members).max(1e-18);
    let mut all: SmallVec<[Frequencies; 4]> = SmallVec::new();
    for side in &class.sides {
        let column = &members[side.member].column;
        all.push(frequencies(cx, column, side.distinct / shared));
    }
    if !all.iter().all(|it| it.listed.is_empty() && it.rest > 0.0) {
        class.spread = Spread::PerKey(Overlap::new(&all));
    }
    class
}

/// Stands for a value in a join. Only its equality matters, so a hash will do for all but integers.
fn key(value: &Value) -> u64 {
    match value {
        Value::Int(n) => *n as u64,
        Value::Decimal(number) if let Some(n) = number.to_i64() => n as u64,
        _ => FxBuildHasher.hash_one(value),
    }
}

/// `distinct` is the column's, before any filter.
fn frequencies(cx: &PlanEstimator, column: &Column, distinct: f64) -> Frequencies {
    let common = column.common.iter();
    let unfiltered = Frequencies {
        listed: common.map(|it| (key(&it.value), it.fraction)).collect(),
        rest: column.other_fraction(),
        unlisted: (distinct - column.common.len() as f64).max(0.0),
    };
    let expected = after_own_filter(column, &unfiltered).unwrap_or(unfiltered);
    looked_up(cx, column, distinct, &expected).unwrap_or(expected)
}

/// What is left by the filter on the join column itself, if there is one.
fn after_own_filter(column: &Column, before: &Frequencies) -> Option<Frequencies> {
    let (table, filter) = (column.source.as_ref()?, column.own_filter()?);
    if filter.selectivity.value == 0.0 {
        return None;
    }
    if let Some(value) = &filter.pinned
        && !value.is_null()
    {
        return Some(Frequencies {
            listed: vec![(key(value), 1.0)],
            rest: 0.0,
            unlisted: 0.0,
        });
    }
    let exprs: SmallVec<[Expr; 2]> = filter.exprs().cloned().collect();
    let id = exprs[0].columns().iter().next()?;
    let ty = table.scan().table.columns[column.position()?].ty;
    let passed = passing(&exprs, id, ty, column.common.iter().map(|it| &it.value))?;
    let listed = || passed.iter().map(|&at| before.listed[at as usize]);
    let common: f64 = listed().map(|(_, share)| share).sum();
    let all = filter.selectivity.value.max(common);
    Some(Frequencies {
        listed: listed().map(|(key, share)| (key, share / all)).collect(),
        rest: 1.0 - common / all,
        unlisted: before.unlisted * ((all - common) / before.rest).min(1.0),
    })
}

/// Looks at the rows themselves, to see which keys the table's filters leave.
fn looked_up(
    cx: &PlanEstimator,
    column: &Column,
    distinct: f64,
    expected: &Frequencies,
) -> Option<Frequencies> {
    let table = column.source.as_ref()?;
    let can_sample = !table.filters.is_empty() && table.filters.iter().all(Filter::can_sample);
    if !cx.settings.lookups || !cx.settings.samples || !can_sample || column.statistics?.edited {
        return None;
    }
    let position = column.position()?;
    let passing_rows = |sample| {
        let exprs = table.filters.iter().flat_map(Filter::exprs);
        cx.samples.matches(sample, table.scan(), exprs)
    };
    let (whole, few_keys) = (table.is_wholly_sampled(), distinct <= MOST_LISTED as f64);
    if whole || few_keys {
        let sample = table.sample()?;
        let (keys, rows) = (sample.columns.get(position)?, passing_rows(sample)?);
        if !rows.is_empty() && (few_keys || rows.len() <= MOST_LISTED) {
            let prior = if whole { 0.0 } else { PRIOR_ROWS };
            return Some(blend(keys, &rows, expected, prior));
        }
    }
    // The most referenced rows speak only for a column that is the table's key.
    if distinct < column.rows {
        return None;
    }
    let popular = table.statistics?.popular.as_ref()?;
    let (keys, rows) = (popular.columns.get(position)?, passing_rows(popular)?);
    let mut listed: Vec<_> = (0..popular.rows)
        .map(|row| (key(&keys.get(row)), 0.0))
        .collect();
    for &row in rows.iter() {
        listed[row as usize].1 = 1.0 / table.rows.value.max(1e-9);
    }
    // A popular row that passes is one row, however few the filter was thought to leave.
    let passed = rows.len() as f64;
    let all = table.rows.value.max(passed.min(1.0));
    Some(Frequencies {
        listed,
        rest: (all - passed).max(0.0) / all.max(1e-9),
        unlisted: (distinct - popular.rows as f64).max(0.0),
    })
}

/// Blends what the sampled `rows` show with what was expected, which counts as `prior` rows.
fn blend(keys: &Vector, rows: &[u32], expected: &Frequencies, prior: f64) -> Frequencies {
    let all = rows.len() as f64 + prior;
    let mut listed = tally(keys, rows);
    for (_, count) in &mut listed {
        *count /= all;
    }
    let weight = prior / all;
    if prior > 0.0 {
        let expected = expected.listed.iter();
        listed.extend(expected.map(|&(key, share)| (key, share * weight)));
    }
    Frequencies {
        listed,
        rest: expected.rest * weight,
        unlisted: expected.unlisted,
    }
}

/// How often each key occurs in `rows`, in the order of first appearance.
fn tally(keys: &Vector, rows: &[u32]) -> Vec<(u64, f64)> {
    let mut places =
        FxHashMap::with_capacity_and_hasher(rows.len().min(MOST_LISTED), FxBuildHasher);
    let mut counts = Vec::new();
    for &row in rows {
        let value = keys.get(row as usize);
        if value.is_null() {
            continue;
        }
        let key = key(&value);
        let place = *places.entry(key).or_insert(counts.len());
        if place == counts.len() {
            counts.push((key, 0.0));
        }
        counts[place].1 += 1.0;
    }
    counts
}
