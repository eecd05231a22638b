//! Patterns: tried on the values that the statistics hold, and otherwise judged by their looks.

use std::slice;

use plan::{Comparison, Expr, Value};

use super::DEFAULT_EQUALITY;
use super::histogram::{histogram_share, readable};
use crate::estimate::condition::Pattern;
use crate::estimate::sample::passing;
use crate::estimate::{Column, Figure, PlanEstimator};

/// From this many histogram bounds on, the share of them that match is trusted alone.
const TRUSTED_BOUNDS: f64 = 100.0;
const USEFUL_BOUNDS: f64 = 10.0;
/// The selectivity of each byte of a pattern.
const LETTER: f64 = 0.2;
pub const SAMPLED_BY_BOUNDS: &str = "The histogram's bounds are a sample of the other values.";

/// `patternsel`.
pub fn selectivity(
    cx: &PlanEstimator,
    column: &Column,
    operand: &Expr,
    expr: &Expr,
    pattern: &Pattern,
) -> Figure {
    let tried = Tried::on_statistics(cx, column, operand, expr).unwrap_or_default();
    let looks = || by_looks(cx, column, pattern, LETTER);
    let all_bounds = tried.bounds + 2.0;
    let (share, assumption) = if all_bounds >= TRUSTED_BOUNDS {
        (tried.matches / tried.bounds, SAMPLED_BY_BOUNDS)
    } else if all_bounds >= USEFUL_BOUNDS {
        let weight = all_bounds / TRUSTED_BOUNDS;
        let blend = weight * tried.matches / tried.bounds + (1.0 - weight) * looks();
        (blend, SAMPLED_BY_BOUNDS)
    } else {
        let assumption =
            "Each letter of the pattern keeps a fifth, and each % lets five times as many through.";
        (looks(), assumption)
    };
    let figure = tried.with_rest(cx, column, share.clamp(0.0001, 0.9999));
    figure.assuming(assumption)
}

/// How a condition on one column fares on the values that its statistics hold.
#[derive(Default)]
pub struct Tried {
    /// The common values that pass, as a fraction of all rows.
    common: f64,
    /// Of the histogram's inner bounds: the least and the greatest value are no fair sample.
    pub matches: f64,
    pub bounds: f64,
}

impl Tried {
    /// `read` is the column as `expr` names it.
    pub fn on_statistics(
        cx: &PlanEstimator,
        column: &Column,
        read: &Expr,
        expr: &Expr,
    ) -> Option<Tried> {
        let statistics = readable(cx, column)?;
        if statistics.buckets() == 0 && statistics.common.is_empty() {
            return None;
        }
        let inner = statistics.histogram.get(1..statistics.buckets());
        let inner = inner.unwrap_or_default();
        let values = column.common.iter().map(|it| &it.value).chain(inner);
        let passed = passing(slice::from_ref(expr), read.as_column()?, read.ty, values)?;
        let mut tried = Tried {
            bounds: inner.len() as f64,
            ..Tried::default()
        };
        for row in passed {
            match column.common.get(row as usize) {
                Some(common) => tried.common += common.fraction,
                None => tried.matches += 1.0,
            }
        }
        Some(tried)
    }

    /// The common values that pass, and `share` of the other rows.
    pub fn with_rest(&self, cx: &PlanEstimator, column: &Column, share: f64) -> Figure {
        let (common, rest) = (self.common, column.other_fraction());
        let arithmetic = "{} in common values + {} × {} of the rest";
        cx.figure(common + rest * share, arithmetic, &[common, rest, share])
    }
}

/// A fixed prefix is a range of the histogram, and each byte after it has the selectivity `letter`.
pub fn by_looks(cx: &PlanEstimator, column: &Column, pattern: &Pattern, letter: f64) -> f64 {
    let (prefix, rest) = pattern.split();
    let mut bytes = rest.trim_start_matches(['%', '_']).bytes();
    let mut selectivity: f64 = 1.0;
    while let Some(byte) = bytes.next() {
        selectivity *= match byte {
            b'%' => 1.0 / letter,
            b'_' => 0.9,
            b'\\' if bytes.next().is_none() => 1.0,
            _ => letter,
        };
    }
    if prefix.is_empty() {
        return selectivity.min(1.0);
    }
    prefix_selectivity(cx, column, prefix).unwrap_or(DEFAULT_EQUALITY) * selectivity.min(1.0)
}

/// The texts that start with `abc` are those from `abc` up to `abd`.
fn prefix_selectivity(cx: &PlanEstimator, column: &Column, mut prefix: String) -> Option<f64> {
    let statistics = readable(cx, column)?;
    let first: Value = prefix.as_str().into();
    let last = prefix.pop()?;
    prefix.push(char::from_u32(u32::from(last) + 1).unwrap_or(char::MAX));
    let from = histogram_share(statistics, Comparison::GreaterOrEqual, &first)?;
    let until = histogram_share(statistics, Comparison::Less, &prefix.as_str().into())?;
    let equal = cx.model.equality(cx, column, Some(&first)).value;
    Some((from + until - 1.0).max(equal))
}
