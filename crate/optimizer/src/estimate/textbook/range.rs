//! Ranges, measured between a column's least and greatest value.

use plan::{Comparison, DataType, Expr, Value};
use smallvec::SmallVec;

use super::filter::{UNKNOWN, default};
use crate::estimate::condition::is_lower_bound;
use crate::estimate::figure::filled;
use crate::estimate::{Bound, Column, Figure, PlanEstimator, Scope, Shade};
use crate::settings::RangeFormula;

/// The tightest bounds that a conjunction puts on one operand.
pub struct Range<'e> {
    operand: &'e Expr,
    /// The lower, then the upper.
    ends: [Option<End<'e>>; 2],
}

pub type Ranges<'e> = SmallVec<[Range<'e>; 1]>;

/// One end of a range, with its selectivity alone.
pub struct End<'e> {
    pub expr: &'e Expr,
    pub value: Option<Value>,
    pub selectivity: Figure,
}

/// Bounds the range of `operand` by `end`, unless a tighter bound is known.
pub fn narrow<'e>(ranges: &mut Ranges<'e>, operand: &'e Expr, op: Comparison, end: End<'e>) {
    let known = ranges.iter().position(|range| range.operand == operand);
    let at = known.unwrap_or(ranges.len());
    if known.is_none() {
        let ends = [None, None];
        ranges.push(Range { operand, ends });
    }
    match &mut ranges[at].ends[if is_lower_bound(op) { 0 } else { 1 }] {
        Some(tighter) if tighter.selectivity.value <= end.selectivity.value => {}
        looser => *looser = Some(end),
    }
}

impl Range<'_> {
    pub fn selectivity(self, cx: &PlanEstimator, scope: Scope) -> Figure {
        let (low, high) = match self.ends {
            [Some(low), Some(high)] => (low, high),
            [Some(end), None] | [None, Some(end)] => return end.selectivity,
            [None, None] => return Figure::unexplained(1.0),
        };
        let column = cx.operand(scope, self.operand);
        // The range is shaded as a whole, in place of its ends.
        let ends = [low.selectivity, high.selectivity].map(|end| end.shading(|| None));
        cx.model
            .closed_range(cx, &column, ends[0].value, ends[1].value)
            .from(&ends)
            .named(|| cx.conjuncts_sql([low.expr, high.expr]))
            .shading(|| shade(&column, low.value.as_ref(), high.value.as_ref()))
    }
}

fn shade(column: &Column, low: Option<&Value>, high: Option<&Value>) -> Option<Shade> {
    let (column, low, high) = (column.stored?, low.cloned(), high.cloned());
    Some(Shade { column, low, high })
}

/// A range with one end.
pub fn open(cx: &PlanEstimator, column: &Column, bound: Bound) -> Figure {
    if cx.settings.range_formula != RangeFormula::Fixed
        && let Some(figure) = cx.model.range(cx, column, bound)
    {
        if is_lower_bound(bound.comparison) {
            return figure.shading(|| shade(column, Some(bound.value), None));
        }
        return figure.shading(|| shade(column, None, Some(bound.value)));
    }
    default(cx, cx.settings.default_range.0)
}

pub fn between_min_and_max(cx: &PlanEstimator, column: &Column, bound: Bound) -> Option<Figure> {
    let (min, max) = column.bounds()?;
    let (low, high, at) = (min.as_f64()?, max.as_f64()?, bound.value.as_f64()?);
    let discrete = match cx.settings.range_formula {
        RangeFormula::ByType => bound.ty.is_integer() || bound.ty == DataType::Date,
        formula => formula == RangeFormula::Discrete,
    };
    let (part, whole) = match bound.comparison {
        comparison if low == high => (f64::from(comparison.holds(min.cmp(bound.value))), 1.0),
        Comparison::Less if discrete => (at.ceil() - low, high - low + 1.0),
        Comparison::LessOrEqual if discrete => (at.floor() - low + 1.0, high - low + 1.0),
        Comparison::Greater if discrete => (high - at.floor(), high - low + 1.0),
        Comparison::GreaterOrEqual if discrete => (high - at.ceil() + 1.0, high - low + 1.0),
        Comparison::Greater | Comparison::GreaterOrEqual => (high - at, high - low),
        _ => (at - low, high - low),
    };
    if !whole.is_finite() {
        return None;
    }
    let part = part.max(0.0).min(whole);
    let not_null = 1.0 - column.null_fraction();
    let arithmetic = || filled("{} ÷ {}", &[part, whole]) + &format!(", between {min} and {max}");
    let figure = cx
        .figure_with(part / whole, arithmetic)
        .assuming("Values are spread evenly between the bounds.");
    Some(figure.then(part / whole * not_null, "× {} not NULL", &[not_null]))
}

/// The rows within both of two bounds, given the selectivity of each. It is never below `least`.
pub fn overlap(cx: &PlanEstimator, column: &Column, low: f64, high: f64, least: f64) -> Figure {
    let nulls = column.null_fraction();
    let both = low + high - 1.0 + nulls;
    // Two defaults say nothing of where the bounds lie.
    let guessed = [low, high].contains(&cx.settings.default_range.0);
    if guessed && (column.bounds().is_none() || low == high && both < 0.0) {
        let product = cx.figure(low * high, "{} × {}", &[low, high]);
        return product.assuming(UNKNOWN);
    }
    let mut arithmetic = "{} + {} − 1";
    if nulls > 0.0 {
        arithmetic = "{} + {} − 1 + {} NULL";
    }
    cx.figure(both.max(least), arithmetic, &[low, high, nulls])
        .assuming("Both bounds are on one column, so this is their overlap.")
}
