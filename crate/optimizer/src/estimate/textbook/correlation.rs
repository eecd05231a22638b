//! Correlations that the user has stated between the filters on two columns.

use plan::statistics::TableColumn;

use crate::estimate::figure::{filled, quotient};
use crate::estimate::{Factor, Figure, Filter, FilteredTable, Joins, PlanEstimator};

/// The correlated filters of one table, and a factor for each pair of them.
pub fn within<'t>(cx: &PlanEstimator, table: &'t FilteredTable) -> (Vec<&'t Filter>, Vec<Figure>) {
    let (mut filters, mut ratios) = (Vec::new(), Vec::new());
    for correlation in &cx.env.statistics.correlations {
        if let [Some(a), Some(b)] = correlation.columns.map(|column| filter_on(table, column)) {
            ratios.push(ratio(cx, a, b, correlation.strength));
            filters.extend([a, b]);
        }
    }
    (filters, ratios)
}

/// A factor for each pair of correlated filters on two tables.
pub fn across(cx: &PlanEstimator, joins: &Joins) -> Vec<Factor> {
    let mut factors = Vec::new();
    for correlation in &cx.env.statistics.correlations {
        let [a, b] = correlation.columns;
        if a.table == b.table {
            continue;
        }
        let relations = joins.relations.iter().enumerate();
        let tables = relations.filter_map(|(at, relation)| Some((at, cx.table(&relation.plan)?)));
        for (first, left) in tables.clone() {
            for (second, right) in tables.clone() {
                if let (Some(a), Some(b)) = (filter_on(&left, a), filter_on(&right, b)) {
                    let ratio = ratio(cx, a, b, correlation.strength);
                    factors.push(Factor::times(1 << first | 1 << second, ratio));
                }
            }
        }
    }
    factors
}

fn filter_on<'t>(table: &'t FilteredTable, column: TableColumn) -> Option<&'t Filter> {
    if table.scan().table.id != column.table {
        return None;
    }
    table.filter_on(column.position)
}

/// How many times more rows pass two filters than if they were independent.
fn ratio(cx: &PlanEstimator, first: &Filter, second: &Filter, strength: f64) -> Figure {
    let (a, b) = (first.selectivity.value, second.selectivity.value);
    let independent = a * b;
    let room = if strength >= 0.0 {
        a.min(b) - independent
    } else {
        independent - (a + b - 1.0).max(0.0)
    };
    let both = independent + strength * room;
    let extreme = independent + strength.signum() * room;
    let ratio = quotient(both, independent).unwrap_or(1.0);
    let numbers = [a * b, strength.abs(), extreme, a * b, a * b];
    cx.figure(ratio, "({} + {} × ({} − {})) ÷ {}", &numbers)
        .assuming("Stated: the filters overlap this far along the way from independence to their extreme.")
        .named(|| filled("correlation ρ = {}", &[strength]))
}
