//! PostgreSQL's estimator, from its `selfuncs.c`. Beyond the textbook's statistics it reads each
//! column's null fraction, most common values and histogram, extended statistics, and foreign keys.

pub mod extended;
mod foreign_keys;
pub mod histogram;
mod join;
pub mod like;
pub mod pairs;

use plan::{
    Comparison, Expr, ExprKind, IndexDefinition, IndexKey, IndexKind, Op, Plan, ScalarFunction,
    Scan, SetKind, Table, Value,
};

use super::column::thinned;
use super::condition::{equal_sides, is_range};
use super::figure::values;
use super::join::keys::{Keys, key_factors};

use super::textbook::{filter, groups, operator, range};
use super::{
    Basis, Bound, Class, Column, Condition, Estimator, Factor, Figure, FilteredTable, Filters,
    Joins, Member, PlanEstimator, Scope, SemiJoin, Shape, TableKeys, Textbook,
};
use crate::properties::casts::is_same;
use crate::properties::partitions::surviving_partitions;
use crate::rewrite::expression_rewriter::normalized;

/// The distinct values of a column without statistics.
pub const DEFAULT_DISTINCT: f64 = 200.0;
/// The items of an array that is not known while planning.
pub const DEFAULT_ITEMS: usize = 10;
const DEFAULT_EQUALITY: f64 = 0.005;

pub struct Postgres;

impl Estimator for Postgres {
    fn name(&self) -> &'static str {
        "postgres"
    }

    fn column<'a>(&self, cx: &PlanEstimator<'a>, table: &Table, position: usize) -> Column<'a> {
        let column = self.base().column(cx, table, position);
        let leads = |index: &IndexDefinition| {
            let is_whole = index.kind == IndexKind::BTree && index.predicate.is_none();
            is_whole && index.keys.first().and_then(IndexKey::position) == Some(position)
        };
        Column {
            leads_index: table.indexes.iter().any(leads),
            ..column.with_nulls(cx).with_common_values(cx)
        }
    }

    /// ANALYZE treats each expression that is indexed as a column.
    fn expression<'a>(
        &self,
        cx: &PlanEstimator<'a>,
        scan: &Scan,
        expr: &Expr,
    ) -> Option<Column<'a>> {
        let (table, rows) = (&scan.table, cx.table_rows(scan.table.id));
        let mut found = None;
        for index in table
            .indexes
            .iter()
            .filter(|index| index.predicate.is_none())
        {
            let is_wanted = |key: &IndexKey| {
                key.position().is_none() && is_same(&normalized(&scan.in_query(&key.expr)), expr)
            };
            let Some(position) = index.keys.iter().position(is_wanted) else {
                continue;
            };
            let known = cx
                .env
                .statistics
                .table(table.id)
                .and_then(|it| it.index(&index.name));
            let measured = known.and_then(|it| it.key(position));
            let column = found.get_or_insert_with(|| Column::computed(rows, None));
            column.unique |= index.is_unique && index.keys.len() == 1;
            column.leads_index |= position == 0;
            column.statistics = column.statistics.or(measured);
            column.distinct = if column.unique {
                Some(rows)
            } else {
                column.statistics.and_then(|it| it.distinct)
            };
            // Of an index that is only supposed, ANALYZE would most likely find that case tells no values apart.
            if let (None, ExprKind::Call(ScalarFunction::Lower | ScalarFunction::Upper)) =
                (known, &expr.kind)
            {
                column.distinct = column
                    .distinct
                    .or(cx.operand(Scope::Table(scan), &expr.args[0]).distinct);
            }
        }
        Some(found?.with_nulls(cx).with_common_values(cx))
    }

    /// ANALYZE stores a count above a tenth of the rows as a share, which then applies to the rows that are left.
    fn narrowed<'a>(
        &self,
        cx: &PlanEstimator<'a>,
        mut column: Column<'a>,
        plan: &Plan,
    ) -> Column<'a> {
        let rows = match cx.table(plan) {
            Some(table) => {
                let partitions = surviving_partitions(
                    cx.env,
                    table.scan(),
                    &table.predicates().collect::<Vec<_>>(),
                );
                partitions
                    .iter()
                    .map(|it| cx.env.statistics.rows(it.table.id))
                    .sum::<Option<f64>>()
            }
            None => {
                column.source = None;
                Some(cx.rows(plan))
            }
        };
        let rows = rows.unwrap_or(column.rows);
        if let Some(distinct) = column
            .distinct
            .as_mut()
            .filter(|distinct| **distinct > 0.1 * column.rows)
        {
            *distinct = (*distinct * rows / column.rows.max(1.0)).round().max(1.0);
        }
        Column { rows, ..column }
    }

    /// It knows only that a single key is unique.
    fn grouped_distinct(&self, _: &Column, keys: usize, groups: f64) -> Option<f64> {
        (keys == 1).then_some(groups)
    }

    /// Each partition that the filters leave is estimated from its own statistics.
    fn filtered_rows(&self, cx: &PlanEstimator, table: &FilteredTable) -> Figure {
        let (scan, filters) = (table.scan(), table.predicates().collect::<Vec<_>>());
        let is_measured = |partition: &Scan| cx.env.statistics.rows(partition.table.id).is_some();
        let is_edited = table
            .filters
            .iter()
            .any(|filter| filter.basis != Basis::Statistics);
        let partitions = scan
            .table
            .partitioning
            .as_ref()
            .map(|_| surviving_partitions(cx.env, scan, &filters));
        let Some(partitions) = partitions.filter(|all| !is_edited && all.iter().all(is_measured))
        else {
            return self.base().filtered_rows(cx, table);
        };
        let rows = |partition: &Scan| {
            let (rows, share) = (
                cx.table_rows(partition.table.id),
                cx.share_passing(partition, &filters),
            );
            cx.rounded(cx.figure(rows * share, "{} × {}", &[rows, share]))
                .named(|| &partition.table.name)
        };
        cx.sum(&partitions.iter().map(rows).collect::<Vec<_>>())
    }

    fn estimates_by_pairs(&self) -> bool {
        true
    }

    fn stops_at_casts(&self) -> bool {
        true
    }

    /// It does not look into expressions.
    fn computed_distinct(&self, _: &Expr, _: &Column) -> Option<f64> {
        None
    }

    fn selectivity(&self, cx: &PlanEstimator, condition: &Condition) -> Figure {
        let scope = condition.scope;
        let column = |operand| cx.operand(scope, operand);
        match condition.shape {
            // It reads both as NOT, and forgets the NULLs.
            Shape::Compare(operand, Comparison::Equal, Some(Value::Boolean(false)))
            | Shape::Compare(operand, Comparison::NotEqual, Some(Value::Boolean(true))) => {
                let truth = Value::Boolean(true);
                let is_true = cx.model.equality(cx, &column(operand), Some(&truth));
                filter::complement(cx, is_true, 0.0)
            }
            // It compares the statistics of two columns only across a join.
            Shape::Columns(_, comparison, _)
                if !is_range(comparison) && matches!(scope, Scope::Table(_)) =>
            {
                filter::equal_or_not(cx, comparison, filter::default(cx, DEFAULT_EQUALITY))
            }
            Shape::In(operand, items) => {
                let items = filter::equalities(cx, &column(operand), items);
                if values(&items).sum::<f64>() > 1.0 {
                    return filter::any_of(cx, &items);
                }
                filter::one_of(cx, &items)
            }
            Shape::Not(list) if let Shape::In(operand, items) = Shape::of(list) => {
                not_in(cx, &Condition::new(scope, list), &column(operand), items)
            }
            _ if let Some((needle, _)) = condition.expr.as_unknown_list() => {
                let each = cx.model.equality(cx, &column(needle), None).value;
                let items = DEFAULT_ITEMS as f64;
                let any = 1.0 - libm::pow(1.0 - each, items);
                cx.figure(any, "1 − (1 − {}) ^ {} items", &[each, items])
                    .assuming("An unknown array has ten items.")
            }
            Shape::Like(operand, ref pattern) => {
                like::selectivity(cx, &column(operand), operand, condition.expr, pattern)
            }
            _ => self.base().selectivity(cx, condition),
        }
    }

    fn equality(&self, cx: &PlanEstimator, column: &Column, value: Option<&Value>) -> Figure {
        if column.unique && column.distinct.is_some() {
            let figure = cx.figure(1.0 / column.rows.max(1.0), "1 ÷ {} rows", &[column.rows]);
            return figure.assuming("It is a key.");
        }
        by_common_values(cx, column, value)
    }

    fn default_equality(&self, rows: f64) -> f64 {
        1.0 / rows.clamp(1.0, DEFAULT_DISTINCT)
    }

    /// It never measures between the least and the greatest value.
    fn range(&self, cx: &PlanEstimator, column: &Column, bound: Bound) -> Option<Figure> {
        histogram::range(cx, column, bound)
    }

    fn closed_range(&self, cx: &PlanEstimator, column: &Column, low: f64, high: f64) -> Figure {
        let guessed = [low, high].contains(&cx.settings.default_range.0);
        if guessed || low + high - 1.0 + column.null_fraction() < -0.01 {
            return filter::default(cx, DEFAULT_EQUALITY);
        }
        range::overlap(cx, column, low, high, histogram::narrowest_range(cx))
    }

    /// It copies only equalities across a join.
    fn counts_transitive(&self, filter: &Expr) -> bool {
        equal_sides(filter).is_some()
    }

    fn combine_filters(&self, cx: &PlanEstimator, filters: &mut Filters) {
        extended::combine(cx, filters);
    }

    fn key_distinct(&self, _: &PlanEstimator, column: &Column, _: &[Member]) -> f64 {
        column.distinct.unwrap_or(column.rows.min(DEFAULT_DISTINCT))
    }

    fn equality_class(&self, cx: &PlanEstimator, members: &[Member]) -> Class {
        join::equality_class(cx, members)
    }

    /// It prefers a declared foreign key even to the statistics of a single column.
    fn key_factors(&self, cx: &PlanEstimator, joins: &Joins, classes: &[Class]) -> Vec<Factor> {
        key_factors(cx, joins, classes, Keys::Referenced)
    }

    fn semi_join_selectivity(&self, cx: &PlanEstimator, join: &SemiJoin) -> Figure {
        join::semi_join_selectivity(cx, join)
    }

    fn groups(&self, cx: &PlanEstimator, input: &Plan, keys: &[&Expr]) -> Figure {
        let tables = groups::of_each_table(cx, input, keys);
        groups::within_rows(cx, input, values(&tables).product::<f64>().ceil(), &tables)
    }

    /// `estimate_num_groups`. Every filter removes rows at random, even one on a key.
    fn table_groups(&self, cx: &PlanEstimator, keys: &TableKeys) -> Figure {
        let distinct = extended::distinct(cx, keys, |key| match key.column.pinned() {
            Some(_) => 1.0,
            None => key.distinct,
        });
        let most = most_groups(&distinct, keys.rows);
        let surviving = |groups| thinned(groups, keys.rows, keys.filtered_rows);
        keys.groups(cx, &distinct, most, surviving)
    }

    /// It expects a UNION to find no duplicates.
    fn operator_rows(&self, cx: &PlanEstimator, plan: &Plan) -> Figure {
        match &plan.op {
            Op::SetOperation(set) if set.kind == SetKind::Union => {
                operator::keeping_duplicates(cx, plan, set)
            }
            _ => self.base().operator_rows(cx, plan),
        }
    }
}

/// It expects several columns of one table to be correlated.
fn most_groups(distinct: &[f64], rows: f64) -> f64 {
    let largest = distinct.iter().copied().fold(1.0, f64::max);
    if distinct.len() > 1 {
        (0.1 * rows).max(largest).min(rows)
    } else {
        rows
    }
}

/// The groups of some columns of one table, among the rows that its filters leave.
pub fn groups_of_table(distinct: &[f64], rows: f64, filtered_rows: f64) -> f64 {
    thinned(
        distinct
            .iter()
            .product::<f64>()
            .min(most_groups(distinct, rows)),
        rows,
        filtered_rows,
    )
}

/// `var_eq_const`: the value's share if it is a common one, and otherwise an even share of the rest.
pub fn by_common_values(cx: &PlanEstimator, column: &Column, value: Option<&Value>) -> Figure {
    let (Some(value), Some(distinct), [.., rarest]) = (value, column.distinct, column.common)
    else {
        return Textbook.equality(cx, column, value);
    };
    if let Some(common) = column.common.iter().find(|common| common.value == *value) {
        return cx.figure(common.fraction, "its share among the common values", &[]);
    }
    let rest = column.other_fraction();
    let others = (distinct - column.common.len() as f64).max(1.0);
    let each = rest / others;
    cx.figure(each, "{} of the rows ÷ {} other values", &[rest, others])
        .assuming("Values that are not listed as common are equally rare.")
        .then(
            each.min(rarest.fraction),
            "at most the rarest common value",
            &[],
        )
}

/// NOT IN is `<>` for each item, so the NULLs are taken away once for each.
fn not_in(cx: &PlanEstimator, list: &Condition, column: &Column, items: &[Expr]) -> Figure {
    let nulls = column.null_fraction();
    let equalities = filter::equalities(cx, column, items);
    let unequal = || values(&equalities).map(|equal| 1.0 - equal - nulls);
    if 1.0 + unequal().map(|each| each - 1.0).sum::<f64>() < 0.0 {
        let product = unequal().map(|each| each.max(0.0)).product();
        let figure = cx.figure(product, "the product of each <>", &[]);
        return figure.assuming("The items are independent.");
    }
    filter::complement(cx, cx.selectivity_of(list), nulls * items.len() as f64)
}
