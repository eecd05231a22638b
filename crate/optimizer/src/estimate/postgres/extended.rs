//! Extended statistics, on several columns together: common combinations, functional dependencies and
//! distinct combinations.

use std::cmp::Reverse;
use std::sync::Arc;

use plan::statistics::{Dependency, ExtendedStatistics};
use plan::{Expr, Scan, Vector};
use vector::{Batch, eval};

use crate::estimate::condition::is_equality;
use crate::estimate::figure::{filled, quotient};
use crate::estimate::table::Basis;
use crate::estimate::textbook::groups::Key;
use crate::estimate::{Figure, Filter, FilteredTable, Filters, PlanEstimator, Shape, TableKeys};

fn readable<'a>(cx: &PlanEstimator, table: &FilteredTable<'a>) -> &'a [Arc<ExtendedStatistics>] {
    match table.statistics {
        Some(statistics) if cx.settings.extended => &statistics.extended,
        _ => &[],
    }
}

/// Common combinations go first, then dependencies.
pub fn combine(cx: &PlanEstimator, filters: &mut Filters) {
    let all = readable(cx, filters.table);
    for extended in all.iter().filter(|extended| !extended.common.is_empty()) {
        let covers = |filter: &&Filter| {
            let is_listed = |position| extended.columns.contains(position);
            filter.basis == Basis::Statistics && filter.positions.iter().all(is_listed)
        };
        let (covered, others): (Vec<_>, _) = filters.independent.iter().copied().partition(covers);
        if covered.len() > 1
            && let Some(figure) = by_combinations(cx, filters.table.scan(), extended, &covered)
        {
            filters.independent = others;
            filters.joint.push(figure);
        }
    }
    while let Some(figure) = by_strongest_dependency(cx, filters) {
        filters.joint.push(figure);
    }
}

fn by_combinations(
    cx: &PlanEstimator,
    scan: &Scan,
    extended: &ExtendedStatistics,
    filters: &[&Filter],
) -> Option<Figure> {
    let common = &extended.common;
    let mut columns = Vec::new();
    for &(id, position) in &scan.columns {
        if let Some(at) = extended.columns.iter().position(|&it| it == position) {
            let values = common.iter().map(|combination| &combination.values[at]);
            let ty = scan.table.columns[position].ty;
            columns.push((id, Vector::from_values(ty, values)));
        }
    }
    let exprs: Vec<Expr> = filters.iter().flat_map(|it| it.exprs()).cloned().collect();
    // What the combinations that pass hold of the rows, and what they would if columns were independent.
    let (mut listed, mut base) = (0.0, 0.0);
    for row in eval::select_all(&exprs, &Batch::new(common.len(), columns)).ok()? {
        listed += common[row as usize].fraction;
        base += common[row as usize].base_fraction;
    }
    let unlisted = 1.0 - common.iter().map(|it| it.fraction).sum::<f64>();
    let independent: f64 = filters.iter().map(|it| it.selectivity.value).product();
    let rest = (independent - base).min(unlisted).max(0.0);
    let arithmetic = "{} in common combinations + {} in others";
    let figure = cx
        .figure(listed + rest, arithmetic, &[listed, rest])
        .assuming("Outside the common combinations, the columns are independent.")
        .named(|| cx.conjuncts_sql(&exprs));
    Some(figure.from(filters.iter().map(|filter| &filter.selectivity)))
}

/// Takes out the filter on the column that the widest and strongest dependency implies, and gives its
/// selectivity among the rows that pass the filters on the columns that imply it.
fn by_strongest_dependency(cx: &PlanEstimator, filters: &mut Filters) -> Option<Figure> {
    let (all, filters) = (readable(cx, filters.table), &mut filters.independent);
    let find = |&position: &usize| {
        let is_on_column = |filter: &&Filter| *filter.positions == [position] && is_lookup(filter);
        filters.iter().position(is_on_column)
    };
    let applies = |it: &&Dependency| it.from.iter().chain([&it.to]).all(|p| find(p).is_some());
    let dependencies = all.iter().flat_map(|extended| &extended.dependencies);
    let Dependency { from, to, degree } = dependencies.filter(applies).max_by(|a, b| {
        let by_width = a.from.len().cmp(&b.from.len());
        by_width.then(a.degree.total_cmp(&b.degree))
    })?;
    let implying = from.iter().filter_map(find);
    let given: f64 = implying.map(|at| filters[at].selectivity.value).product();
    let alone = &filters.remove(find(to)?).selectivity;
    let implied = quotient(alone.value, given).map_or(1.0, |share| share.min(1.0));
    let selectivity = degree * implied + (1.0 - degree) * alone.value;
    let numbers = [*degree, implied, 1.0 - degree, alone.value];
    let figure = cx
        .figure(selectivity, "{} × {} + {} × {}", &numbers)
        .assuming("Where one column determines the other, the filters agree.")
        .named(|| filled("dependency of degree {}", &[*degree]));
    Some(figure.from([alone]))
}

/// Dependencies say something only of equalities.
fn is_lookup(filter: &Filter) -> bool {
    filter.exprs().all(|expr| match Shape::of(expr) {
        Shape::Compare(_, comparison, _) => is_equality(comparison),
        other => matches!(other, Shape::In(..)),
    })
}

/// The distinct combinations of the widest set of keys that has been counted, then each other key `alone`.
pub fn distinct(cx: &PlanEstimator, table: &TableKeys, alone: fn(&Key) -> f64) -> Vec<f64> {
    let positions = || table.keys.iter().map(|key| key.column.position());
    let is_key = |&position: &usize| positions().any(|key| key == Some(position));
    let source = table.keys[0].column.source.iter();
    let widest = source
        .flat_map(|source| readable(cx, source))
        .flat_map(|extended| &extended.distinct)
        .filter(|counted| counted.columns.iter().all(is_key))
        .min_by_key(|counted| Reverse(counted.columns.len()));
    let Some(widest) = widest else {
        return table.keys.iter().map(alone).collect();
    };
    let mut distinct = vec![widest.distinct];
    for (key, position) in table.keys.iter().zip(positions()) {
        if position.is_none_or(|position| !widest.columns.contains(&position)) {
            distinct.push(alone(key));
        }
    }
    distinct
}
