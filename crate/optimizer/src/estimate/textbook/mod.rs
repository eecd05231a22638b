//! The textbook's estimator, after Selinger et al. (1979). It knows each column's distinct values and
//! bounds, and makes three assumptions: values are uniform, conditions are independent, and the smaller
//! set of join keys lies within the larger.
//!
//! It answers every question. The other estimators leave most of them to it, and share its formulas.

pub mod correlation;
pub mod filter;
pub mod groups;
pub mod join;
pub mod operator;
pub mod range;

use plan::function::DatePart;
use plan::{Expr, ExprKind, Plan, ScalarFunction, Scan, Table, Value};

use super::figure::values;

use super::{
    Bound, Class, Column, Condition, Conditions, Estimator, Factor, Factors, Figure, FilteredTable,
    Filters, Joins, Member, PlanEstimator, SemiJoin, SetRows, TableKeys,
};

pub struct Textbook;

impl Estimator for Textbook {
    fn name(&self) -> &'static str {
        "textbook"
    }

    fn base(&self) -> &dyn Estimator {
        unreachable!("the textbook answers every question itself")
    }

    fn needs_true_counts(&self) -> bool {
        false
    }

    fn is_checked_by_hand(&self) -> bool {
        true
    }

    fn column<'a>(&self, cx: &PlanEstimator<'a>, table: &Table, position: usize) -> Column<'a> {
        Column::declared(cx, table, position).with_statistics(cx)
    }

    fn expression<'a>(&self, _: &PlanEstimator<'a>, _: &Scan, _: &Expr) -> Option<Column<'a>> {
        None
    }

    fn computed_distinct(&self, expr: &Expr, column: &Column) -> Option<f64> {
        use ScalarFunction::{Extract, Modulo};
        match expr.parts() {
            (ExprKind::Call(Extract(DatePart::Year)), _) => {
                let (min, max) = column.bounds()?;
                Some(((max.as_f64()? - min.as_f64()?) / 365.25).ceil())
            }
            (ExprKind::Call(Extract(DatePart::Quarter)), _) => Some(4.0),
            (ExprKind::Call(Extract(DatePart::Month)), _) => Some(12.0),
            (ExprKind::Call(Extract(DatePart::Day)), _) => Some(31.0),
            (ExprKind::Call(Modulo), [_, divisor]) => Some(divisor.as_literal()?.as_f64()?.abs()),
            _ => column.distinct,
        }
    }

    fn grouped_distinct(&self, key: &Column, keys: usize, groups: f64) -> Option<f64> {
        if keys == 1 {
            return Some(groups);
        }
        Some(key.distinct?.min(groups))
    }

    fn shown_distinct(&self, cx: &PlanEstimator, column: &Column, is_filtered: bool) -> f64 {
        match column.distinct {
            None if is_filtered => 1.0 / filter::default_equality(cx, column.rows).value,
            _ => groups::key_values(column),
        }
    }

    fn selectivity(&self, cx: &PlanEstimator, condition: &Condition) -> Figure {
        filter::selectivity(cx, condition)
    }

    fn equality(&self, cx: &PlanEstimator, column: &Column, _: Option<&Value>) -> Figure {
        let Some(distinct) = column.distinct else {
            return filter::default_equality(cx, column.rows);
        };
        let not_null = 1.0 - column.null_fraction();
        cx.figure(
            not_null / distinct,
            "{} ÷ {} distinct",
            &[not_null, distinct],
        )
        .assuming("Every value is equally common.")
    }

    fn default_equality(&self, _: f64) -> f64 {
        0.1
    }

    fn range(&self, cx: &PlanEstimator, column: &Column, bound: Bound) -> Option<Figure> {
        range::between_min_and_max(cx, column, bound)
    }

    fn closed_range(&self, cx: &PlanEstimator, column: &Column, low: f64, high: f64) -> Figure {
        range::overlap(cx, column, low, high, 0.0)
    }

    fn counts_transitive(&self, _: &Expr) -> bool {
        true
    }

    fn combine_filters(&self, _: &PlanEstimator, _: &mut Filters) {}

    fn filtered_rows(&self, cx: &PlanEstimator, table: &FilteredTable) -> Figure {
        if table.filters.is_empty() {
            return table.rows.clone();
        }
        filter::filtered_rows(cx, table)
    }

    fn shown_selectivities(&self, _: &PlanEstimator, table: &FilteredTable) -> Vec<f64> {
        let filters = table.filters.iter();
        filters.map(|filter| filter.selectivity.value).collect()
    }

    /// A column whose values nobody has counted borrows from the others.
    fn key_distinct(&self, cx: &PlanEstimator, column: &Column, class: &[Member]) -> f64 {
        // Most joins follow a key, and the smallest table is the likeliest to own it.
        let rows = class.iter().map(|member| member.column.rows);
        join::known_distinct(cx, column, class).unwrap_or_else(|| rows.fold(f64::MAX, f64::min))
    }

    fn equality_class(&self, cx: &PlanEstimator, members: &[Member]) -> Class {
        join::uniform_class(cx, cx.model, members)
    }

    fn key_factors(&self, _: &PlanEstimator, _: &Joins, _: &[Class]) -> Vec<Factor> {
        Vec::new()
    }

    fn join_factors(&self, cx: &PlanEstimator, conditions: Conditions, factors: &mut Factors) {
        join::add_factors(cx, conditions, factors);
    }

    fn set_rows(&self, _: &PlanEstimator, _: &Joins) -> Option<SetRows> {
        None
    }

    fn semi_join_selectivity(&self, cx: &PlanEstimator, join: &SemiJoin) -> Figure {
        join::semi_join_selectivity(cx, join)
    }

    fn anti_join_selectivity(&self, cx: &PlanEstimator, join: &SemiJoin) -> Figure {
        let matched = cx.model.semi_join_selectivity(cx, join);
        cx.figure(1.0 - matched.value, "1 − {}", &[matched.value])
            .from([&matched])
            .named(|| "left rows with no match")
    }

    fn groups(&self, cx: &PlanEstimator, input: &Plan, keys: &[&Expr]) -> Figure {
        let tables = groups::of_each_table(cx, input, keys);
        groups::within_rows(cx, input, values(&tables).product(), &tables)
    }

    fn table_groups(&self, cx: &PlanEstimator, keys: &TableKeys) -> Figure {
        let surviving = |groups: f64| groups.min(keys.filtered_rows);
        keys.groups(cx, &keys.distinct(), keys.rows, surviving)
    }

    fn operator_rows(&self, cx: &PlanEstimator, plan: &Plan) -> Figure {
        operator::rows(cx, plan)
    }
}
