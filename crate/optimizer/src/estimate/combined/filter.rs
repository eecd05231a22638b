//! Filters, tried on the sample or on the values that the statistics hold.

use plan::{Expr, Value};

use crate::estimate::condition::Pattern;
use crate::estimate::figure::{filled, listed};
use crate::estimate::postgres::like::{SAMPLED_BY_BOUNDS, Tried, by_looks};
use crate::estimate::sample::passing;
use crate::estimate::sampling::Count;
use crate::estimate::{
    Column, Condition, Figure, Filter, FilteredTable, Filters, PlanEstimator, Shape,
};

/// The selectivity of each byte of a pattern.
const LETTER: f64 = 0.5;

pub fn tried_pattern(
    cx: &PlanEstimator,
    condition: &Condition,
    operand: &Expr,
    pattern: &Pattern,
) -> Option<Figure> {
    let column = cx.operand(condition.scope, operand);
    let tried = Tried::on_statistics(cx, &column, operand, condition.expr)?;
    let guess = by_looks(cx, &column, pattern, LETTER);
    Some(weighed(cx, &column, &tried, guess))
}

/// A condition on a function of one column, for which the formulas had only `guess`.
pub fn tried_function(cx: &PlanEstimator, condition: &Condition, guess: f64) -> Option<Figure> {
    let expr = condition.expr;
    if expr.columns().len() != 1 {
        return None;
    }
    let read = first_column(expr)?;
    let column = cx.operand(condition.scope, read);
    let tried = Tried::on_statistics(cx, &column, read, expr)?;
    let figure = weighed(cx, &column, &tried, guess);
    // Some conditions, such as those on COALESCE, are true of NULLs too.
    let exprs = std::slice::from_ref(expr);
    if passing(exprs, read.as_column()?, read.ty, [&Value::Null])?.is_empty() {
        return Some(figure);
    }
    let with_nulls = figure.value + column.null_fraction();
    Some(figure.then(with_nulls, "plus the NULLs", &[]))
}

fn first_column(expr: &Expr) -> Option<&Expr> {
    match expr.as_column() {
        Some(_) => Some(expr),
        None => expr.args.iter().find_map(first_column),
    }
}

/// A few matches speak for themselves. With fewer, `guess` counts as one more match among as many
/// values as that would take.
fn weighed(cx: &PlanEstimator, column: &Column, tried: &Tried, guess: f64) -> Figure {
    let share = if tried.matches >= 2.0 {
        tried.matches / tried.bounds
    } else {
        (tried.matches + 1.0) / (tried.bounds + 1.0 / guess)
    };
    let figure = tried.with_rest(cx, column, share);
    figure.assuming(SAMPLED_BY_BOUNDS)
}

/// The sample checks a table's filters together. It wins where it disagrees with the formulas by more
/// than its own noise.
pub fn check_by_sample(cx: &PlanEstimator, filters: &mut Filters) {
    let table = filters.table;
    if table.sample().is_some()
        && (table.is_wholly_sampled() || !formulas_suffice(cx, &filters.independent))
        && let Some(count) = Count::take(cx, filters)
    {
        let selectivity = checked(cx, table, &count);
        filters.joint.push(count.labelled(cx, selectivity));
    }
}

fn checked(cx: &PlanEstimator, table: &FilteredTable, count: &Count) -> Figure {
    let Count { found, tried, .. } = *count;
    let parts = || count.filters.iter().map(|filter| &filter.selectivity);
    let formulas = || parts().map(|part| part.value);
    let formula: f64 = formulas().product();
    // A count is good to about its square root.
    let plausible = found - found.sqrt()..=found + 1.0 + found.sqrt();
    if table.is_wholly_sampled() || !plausible.contains(&(formula * tried)) {
        return count.selectivity(cx, table);
    }
    let counted = || filled(", and {} of {} sampled rows pass", &[found, tried]);
    let one_row = (1.0 / table.rows.value).min(0.5 / tried);
    cx.figure_with(formula, || listed(formulas(), " × ") + &counted())
        .assuming("The sample agrees with the formulas.")
        .from(parts())
        .then(formula.max(one_row), "at least one row", &[])
}

/// Common values and a histogram answer a single plain filter as well as a sample would.
fn formulas_suffice(cx: &PlanEstimator, filters: &[&Filter]) -> bool {
    let is_plain = |expr| match Shape::of(expr) {
        Shape::Compare(operand, ..) | Shape::In(operand, _) => operand.as_column().is_some(),
        Shape::Null(operand) | Shape::NotNull(operand) => operand.as_column().is_some(),
        _ => false,
    };
    let mut testable = filters.iter().filter(|filter| filter.can_sample());
    let (Some(only), None) = (testable.next(), testable.next()) else {
        return false;
    };
    let settings = cx.settings;
    let described = settings.histograms && settings.common_values && settings.null_fractions;
    described && only.exprs().all(is_plain)
}
