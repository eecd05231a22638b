//! DuckDB 2.0.1's estimator. A table's rows are the least that any of its filters proposes, and a join
//! divides by the total domain of its keys. Of nearly everything else, a fifth passes.

mod filter;
mod forest;

use plan::{Expr, Op, Plan};

use self::forest::{Domain, Forest};
use super::column::{plain_column, thinned};

use super::textbook::{join, operator};
use super::{
    Class, Column, Conditions, Estimator, Factors, Figure, FilteredTable, Member, PlanEstimator,
    Scope, SemiJoin,
};

/// What DuckDB believes of any condition that it has no formula for.
const DEFAULT_SELECTIVITY: f64 = 0.2;

pub struct DuckDb;

impl Estimator for DuckDb {
    fn name(&self) -> &'static str {
        "duckdb"
    }

    /// Even a lone key keeps the count that it had, if that is less than the groups.
    fn grouped_distinct(&self, key: &Column, _: usize, groups: f64) -> Option<f64> {
        Some(key.distinct?.min(groups))
    }

    fn shown_distinct(&self, _: &PlanEstimator, column: &Column, is_filtered: bool) -> f64 {
        if is_filtered {
            Domain::of(column).values
        } else {
            column.distinct.unwrap_or(column.rows)
        }
    }

    fn filtered_rows(&self, cx: &PlanEstimator, table: &FilteredTable) -> Figure {
        filter::filtered_rows(cx, table)
    }

    fn shown_selectivities(&self, cx: &PlanEstimator, table: &FilteredTable) -> Vec<f64> {
        filter::shown_selectivities(cx, table)
    }

    fn key_distinct(&self, _: &PlanEstimator, column: &Column, _: &[Member]) -> f64 {
        column.distinct.unwrap_or(column.rows)
    }

    /// Inner joins go by the forest, so this is asked only of an outer join, which is left to the textbook.
    fn equality_class(&self, cx: &PlanEstimator, members: &[Member]) -> Class {
        join::uniform_class(cx, self.base(), members)
    }

    /// Every comparison of two relations is an edge of the forest. Stated correlations are ignored.
    fn join_factors(&self, cx: &PlanEstimator, conditions: Conditions, factors: &mut Factors) {
        let mut comparisons = Vec::new();
        for other in conditions.others {
            match forest::comparison_edge(cx, conditions.joins, other.condition) {
                Some(edge) if other.stated.is_none() => comparisons.push(edge),
                _ => factors.fixed.push(other.factor(cx, || a_fifth(cx))),
            }
        }
        let forest = Forest::new(&conditions.classes, comparisons, &factors.fixed);
        factors.denominator = Some(Box::new(forest));
    }

    fn semi_join_selectivity(&self, cx: &PlanEstimator, _: &SemiJoin) -> Figure {
        a_fifth(cx)
    }

    fn anti_join_selectivity(&self, cx: &PlanEstimator, _: &SemiJoin) -> Figure {
        a_fifth(cx)
    }

    fn groups(&self, cx: &PlanEstimator, input: &Plan, keys: &[&Expr]) -> Figure {
        let input_rows = cx.input_rows(input);
        let rows = input_rows.value;
        let distinct = distinct_of_plain_keys(cx, input, keys);
        let groups = match distinct[..] {
            [] => cx
                .figure(rows / 2.0, "{} ÷ 2", &[rows])
                .assuming("Expressions halve the rows."),
            [only] => cx.figure(only.min(rows), "min({}, {})", &[only, rows]),
            _ => {
                let damping = libm::pow(0.95, distinct.len() as f64 - 1.0);
                let possible = damping * distinct.iter().product::<f64>().min(1e100);
                let groups = -possible * libm::expm1(-rows / possible);
                let arithmetic = "P × (1 − e^(−{} ÷ P)), with P = {}";
                cx.figure(groups.min(rows), arithmetic, &[rows, possible])
                    .assuming("Rows fall at random into the P possible groups.")
            }
        };
        groups.from([&input_rows])
    }

    fn operator_rows(&self, cx: &PlanEstimator, plan: &Plan) -> Figure {
        match &plan.op {
            Op::Filter(_) => operator::filter(cx, plan, a_fifth(cx)),
            Op::SetOperation(set) => operator::keeping_duplicates(cx, plan, set),
            _ => self.base().operator_rows(cx, plan),
        }
    }
}

fn a_fifth(cx: &PlanEstimator) -> Figure {
    cx.figure(DEFAULT_SELECTIVITY, "default", &[])
        .assuming("DuckDB keeps a fifth, whatever the condition.")
        .named(|| "condition")
}

/// The distinct values of each group key that is a column, after its table's filters.
fn distinct_of_plain_keys(cx: &PlanEstimator, input: &Plan, keys: &[&Expr]) -> Vec<f64> {
    let (mut seen, mut distinct) = (Vec::new(), Vec::new());
    for id in keys.iter().filter_map(|key| plain_column(key)) {
        if !seen.contains(&id) {
            seen.push(id);
            let column = cx.find_column(Scope::Inputs(&[input]), id);
            let all = column.distinct.unwrap_or(column.rows);
            distinct.push(thinned(all, column.rows, column.filtered_rows()));
        }
    }
    distinct
}
