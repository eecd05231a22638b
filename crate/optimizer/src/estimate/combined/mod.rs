//! Planscope's own estimator. It reads all that PostgreSQL's does, without that one's quirks. It also
//! checks filters against the sample, and follows the frequency of each key through a whole class.

mod filter;
mod keys;

use plan::{Comparison, Domain, Expr, JoinKind, Plan, Table, Value};

use super::column::plain_column;
use super::figure::{filled, joined, quotient, values};
use super::join::keys::{Keys, key_factors};
use super::postgres::{by_common_values, extended, histogram};

use super::textbook::{join, range};
use super::{
    Bound, Class, Column, Condition, Estimator, Factor, Figure, Filters, Joins, Member,
    PlanEstimator, SemiJoin, Shape, TableKeys,
};

/// An anti join is never believed to leave nothing: one unmatched row would make that infinitely wrong.
const LEAST_UNMATCHED: f64 = 0.01;

pub struct Combined;

impl Estimator for Combined {
    fn name(&self) -> &'static str {
        "combined"
    }

    fn column<'a>(&self, cx: &PlanEstimator<'a>, table: &Table, position: usize) -> Column<'a> {
        let column = self.base().column(cx, table, position);
        let column = column.with_nulls(cx).with_common_values(cx);
        column.with_foreign_key(cx, table)
    }

    /// Where the formulas only guess, the condition is tried on the values that the statistics hold.
    fn selectivity(&self, cx: &PlanEstimator, condition: &Condition) -> Figure {
        let mut guess = self.base().selectivity(cx, condition);
        if let Shape::Like(operand, pattern) = &condition.shape {
            guess = filter::tried_pattern(cx, condition, operand, pattern).unwrap_or(guess);
        }
        let is_computed = match condition.shape {
            Shape::Compare(operand, ..) | Shape::In(operand, _) | Shape::Like(operand, _) => {
                plain_column(operand).is_none()
            }
            _ => matches!(condition.shape, Shape::Other),
        };
        if is_computed {
            return filter::tried_function(cx, condition, guess.value).unwrap_or(guess);
        }
        guess
    }

    fn equality(&self, cx: &PlanEstimator, column: &Column, value: Option<&Value>) -> Figure {
        by_common_values(cx, column, value)
    }

    /// With no histogram, and values beyond the common ones, the least and the greatest say more.
    fn range(&self, cx: &PlanEstimator, column: &Column, bound: Bound) -> Option<Figure> {
        match histogram::readable(cx, column) {
            Some(statistics) if statistics.buckets() > 0 || statistics.other_fraction() < 1e-6 => {
                histogram::range(cx, column, bound)
            }
            _ => self.base().range(cx, column, bound),
        }
    }

    fn closed_range(&self, cx: &PlanEstimator, column: &Column, low: f64, high: f64) -> Figure {
        range::overlap(cx, column, low, high, histogram::narrowest_range(cx))
    }

    /// The sample goes first. It sees every dependency, so extended statistics could only repeat it.
    fn combine_filters(&self, cx: &PlanEstimator, filters: &mut Filters) {
        filter::check_by_sample(cx, filters);
        extended::combine(cx, filters);
    }

    /// Computed values, such as sums, seldom repeat.
    fn key_distinct(&self, cx: &PlanEstimator, column: &Column, class: &[Member]) -> f64 {
        match column.stored {
            Some(_) => self.base().key_distinct(cx, column, class),
            None => join::known_distinct(cx, column, class).unwrap_or(column.rows),
        }
    }

    fn equality_class(&self, cx: &PlanEstimator, members: &[Member]) -> Class {
        keys::equality_class(cx, members)
    }

    fn key_factors(&self, cx: &PlanEstimator, joins: &Joins, classes: &[Class]) -> Vec<Factor> {
        key_factors(cx, joins, classes, Keys::Composite)
    }

    fn anti_join_selectivity(&self, cx: &PlanEstimator, join: &SemiJoin) -> Figure {
        let unmatched = self.base().anti_join_selectivity(cx, join);
        let floored = unmatched.value.max(LEAST_UNMATCHED);
        unmatched.then(floored, "but never nothing", &[])
    }

    fn table_groups(&self, cx: &PlanEstimator, keys: &TableKeys) -> Figure {
        let distinct = extended::distinct(cx, keys, |key| key.filtered_distinct());
        keys.thinned_groups(cx, &distinct)
    }

    fn operator_rows(&self, cx: &PlanEstimator, plan: &Plan) -> Figure {
        if let Some(join) = plan.as_join()
            && join.kind == JoinKind::Inner
            && let Some(domain) = &join.domain
        {
            return domain_join(cx, plan, domain);
        }
        self.base().operator_rows(cx, plan)
    }
}

/// Whether a condition only leads a decorrelated subquery's rows back to their outer rows.
fn rejoins(domain: &Domain, expr: &Expr) -> bool {
    let Some((Comparison::NotDistinct, a, b)) = expr.as_comparison() else {
        return false;
    };
    let mut columns = [a, b].into_iter().filter_map(Expr::as_column);
    columns.any(|column| domain.columns.contains(&column))
}

/// The right input was computed from the left's own distinct values, so each of its rows finds them again.
fn domain_join(cx: &PlanEstimator, plan: &Plan, domain: &Domain) -> Figure {
    let inputs = [&plan.inputs[0], &plan.inputs[1]];
    let mut parts = Vec::from(inputs.map(|input| cx.input_rows(input)));
    for condition in plan.op.predicates() {
        if !rejoins(domain, &condition.expr) {
            parts.push(cx.selectivity_over(&inputs, &condition.expr));
        }
    }
    let distinct = cx.distinct_rows(inputs[0], &domain.columns);
    let rows = quotient(values(&parts).product(), distinct.value).unwrap_or(0.0);
    let arithmetic = || joined(&parts, " × ") + &filled(" ÷ {}", &[distinct.value]);
    let figure = cx
        .figure_with(rows, arithmetic)
        .assuming("The domain's values are equally common.")
        .from(&parts)
        .from([&distinct.named(|| "the domain")]);
    cx.rounded(figure).named(|| plan.title())
}
