//! The selectivity of each shape of condition, and the rows that a table's filters leave.

use plan::{Comparison, DataType, Expr, Value};
use smallvec::SmallVec;

use super::correlation;
use super::range::{self, End, Ranges};
use crate::estimate::column::plain_column;
use crate::estimate::condition::{constant, is_equality, is_range};
use crate::estimate::figure::{filled, joined, values};
use crate::estimate::join::equal_columns;
use crate::estimate::{
    Bound, Column, Condition, Figure, Filter, FilteredTable, Filters, PlanEstimator, Scope, Shape,
};

pub const UNKNOWN: &str = "Nothing is known that would say, so this is a default.";
/// A derivation shows this many items of an IN list.
const SHOWN_ITEMS: usize = 12;

/// The stored rows, times the selectivity of each filter.
pub fn filtered_rows(cx: &PlanEstimator, table: &FilteredTable) -> Figure {
    let (factors, stored) = (factors(cx, table), table.rows.value);
    let arithmetic = || filled("{} × ", &[stored]) + &joined(&factors, " × ");
    let mut rows = cx.figure_with(stored * values(&factors).product::<f64>(), arithmetic);
    if factors.len() > 1 {
        rows = rows.assuming("Filters are independent unless something says otherwise.");
    }
    cx.rounded(rows.from(&factors))
}

/// What the filters multiply a table's rows by.
pub fn factors(cx: &PlanEstimator, table: &FilteredTable) -> Vec<Figure> {
    let among = |filters: &[&Filter], filter| filters.iter().any(|&it| std::ptr::eq(it, filter));
    // Where the user has stated a correlation, the estimator is not asked for its own view.
    let (correlated, ratios) = correlation::within(cx, table);
    let mut independent: Vec<&Filter> = table.filters.iter().collect();
    independent.retain(|&filter| !among(&correlated, filter));
    let joint = Vec::new();
    let mut filters = Filters {
        table,
        independent,
        joint,
    };
    cx.model.combine_filters(cx, &mut filters);
    let mut factors = filters.joint;
    for filter in &table.filters {
        if among(&filters.independent, filter) || among(&correlated, filter) {
            factors.push(filter.selectivity.clone());
        }
    }
    factors.extend(ratios);
    factors
}

/// Bounds on one operand make one range; everything else multiplies.
pub fn conjunction<'e>(
    cx: &PlanEstimator,
    scope: Scope,
    conjuncts: impl IntoIterator<Item = &'e Expr>,
) -> Figure {
    let mut ranges = Ranges::new();
    let mut factors: SmallVec<[Figure; 2]> = SmallVec::new();
    for expr in conjuncts {
        let condition = Condition::new(scope, expr);
        let selectivity = cx.selectivity_of(&condition);
        match condition.shape {
            Shape::Compare(operand, comparison, value) if is_range(comparison) => {
                let end = End {
                    expr,
                    value,
                    selectivity,
                };
                range::narrow(&mut ranges, operand, comparison, end);
            }
            _ => factors.push(selectivity),
        }
    }
    for range in ranges {
        factors.push(range.selectivity(cx, scope));
    }
    if factors.len() == 1 {
        return factors.remove(0);
    }
    cx.product(&factors)
        .assuming("The conditions are independent.")
}

pub fn selectivity(cx: &PlanEstimator, condition: &Condition) -> Figure {
    let scope = condition.scope;
    let column = |operand| cx.operand(scope, operand);
    match condition.shape {
        Shape::Constant(true) => cx.figure(1.0, "always true", &[]),
        Shape::Constant(false) => cx.figure(0.0, "never true", &[]),
        Shape::Compare(operand, comparison, ref value) => {
            compared(cx, &column(operand), operand.ty, comparison, value.as_ref())
        }
        Shape::Columns(_, comparison, _) if is_range(comparison) => {
            default(cx, cx.settings.default_range.0)
        }
        Shape::Columns(left, comparison, right) => equal_or_not(
            cx,
            comparison,
            equal_columns(cx, column(left), column(right)),
        ),
        Shape::In(operand, items) => one_of(cx, &equalities(cx, &column(operand), items)),
        Shape::Null(operand) => null(cx, &column(operand)),
        Shape::NotNull(operand) => complement(cx, null(cx, &column(operand)), 0.0),
        Shape::Like(..) => default(cx, cx.settings.default_like.0),
        Shape::Not(inner) => negation(cx, Condition::new(scope, inner)),
        Shape::And(operands) => conjunction(cx, scope, operands),
        Shape::Or(operands) => {
            let selectivity = |operand| cx.selectivity_of(&Condition::new(scope, operand));
            any_of(cx, &operands.iter().map(selectivity).collect::<Vec<_>>())
        }
        Shape::Other => default(cx, cx.settings.default_other.0),
    }
}

pub fn default(cx: &PlanEstimator, selectivity: f64) -> Figure {
    cx.figure(selectivity, "default", &[]).assuming(UNKNOWN)
}

pub fn default_equality(cx: &PlanEstimator, rows: f64) -> Figure {
    match cx.settings.default_equality {
        Some(fraction) => default(cx, fraction.0),
        None => default(cx, cx.model.default_equality(rows)),
    }
}

/// A comparison with a constant, or with a parameter, which has no value.
fn compared(
    cx: &PlanEstimator,
    column: &Column,
    ty: DataType,
    comparison: Comparison,
    value: Option<&Value>,
) -> Figure {
    let with_null = value.is_some_and(Value::is_null);
    let equal = || cx.model.equality(cx, column, value);
    match comparison {
        Comparison::NotDistinct if with_null => null(cx, column),
        Comparison::Distinct if with_null => complement(cx, null(cx, column), 0.0),
        _ if with_null => cx.figure(0.0, "nothing compares with NULL", &[]),
        Comparison::Equal | Comparison::NotDistinct => equal(),
        Comparison::Distinct => complement(cx, equal(), 0.0),
        Comparison::NotEqual => complement(cx, equal(), column.null_fraction()),
        _ if let Some(value) = value => range::open(
            cx,
            column,
            Bound {
                comparison,
                value,
                ty,
            },
        ),
        _ => default(cx, cx.settings.default_range.0),
    }
}

/// `a = b` or `a <> b`, given the selectivity of the first.
pub fn equal_or_not(cx: &PlanEstimator, comparison: Comparison, equal: Figure) -> Figure {
    if is_equality(comparison) {
        return equal;
    }
    complement(cx, equal, 0.0)
}

fn null(cx: &PlanEstimator, column: &Column) -> Figure {
    match column.nulls {
        Some(nulls) => cx.figure(nulls, "the null fraction", &[]),
        None => default_equality(cx, f64::MAX),
    }
}

/// The rows for which a condition is false: neither true nor, for a fraction `unknown`, NULL.
pub fn complement(cx: &PlanEstimator, holds: Figure, unknown: f64) -> Figure {
    let fails = 1.0 - holds.value - unknown;
    let figure = if unknown > 0.0 {
        cx.figure(fails, "1 − {} − {} NULL", &[holds.value, unknown])
    } else {
        cx.figure(fails, "1 − {}", &[holds.value])
    };
    figure.from([&holds.named(|| "the opposite")])
}

fn negation(cx: &PlanEstimator, mut inner: Condition) -> Figure {
    let unknown = match &mut inner.shape {
        Shape::Compare(operand, comparison, _) if plain_column(operand).is_some() => {
            *comparison = comparison.negated();
            return cx.selectivity_of(&inner);
        }
        Shape::In(operand, _) | Shape::Like(operand, _) => {
            cx.operand(inner.scope, operand).null_fraction()
        }
        _ => 0.0,
    };
    complement(cx, cx.selectivity_of(&inner), unknown)
}

/// The selectivity of `column = item`, for each item of an IN list.
pub fn equalities(cx: &PlanEstimator, column: &Column, items: &[Expr]) -> Vec<Figure> {
    let equality = |item| {
        let figure = cx.model.equality(cx, column, constant(item).as_ref());
        figure.named(|| cx.sql(item))
    };
    items.iter().map(equality).collect()
}

/// Alternatives that exclude each other.
pub fn one_of(cx: &PlanEstimator, parts: &[Figure]) -> Figure {
    if parts.len() <= SHOWN_ITEMS {
        return cx.sum(parts);
    }
    let shown = &parts[..SHOWN_ITEMS];
    cx.figure_with(values(parts).sum(), || joined(shown, " + ") + " + …")
        .from(shown)
}

/// Alternatives that are independent.
pub fn any_of(cx: &PlanEstimator, parts: &[Figure]) -> Figure {
    let any = values(parts).fold(0.0, |any, part| any + part - any * part);
    cx.figure_with(any, || format!("1 − (1 − {})", joined(parts, ") × (1 − ")))
        .assuming("The alternatives are independent.")
        .from(parts)
}
