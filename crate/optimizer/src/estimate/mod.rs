//! How many rows an operator, or a set of joined relations, is believed to give.
//!
//! Every model shares one skeleton. A table's filters give its rows (`table`), and a set's rows are the
//! product of its relations' rows and of a factor for each fact that links them (`join`). A
//! [`PlanEstimator`] walks a plan along that skeleton, and puts each question on the way to an
//! [`Estimator`]. Start with `textbook`: every other estimator says only where it differs.
//!
//! Numbers travel as a [`Figure`], which carries its derivation only when someone has asked why.

mod column;
mod combined;
mod condition;
mod duckdb;
mod fallback;
mod figure;
mod join;
mod plan_estimator;
pub(crate) mod postgres;
mod sample;
mod sampling;
mod table;
mod textbook;
mod true_counts;

use plan::{Expr, Plan, Scan, Table, Value};

pub use self::column::{Column, Scope};
pub use self::combined::Combined;
pub use self::condition::{Bound, Condition, Shape};
pub use self::duckdb::DuckDb;
pub use self::figure::{Derivation, Figure, Shade};
pub use self::join::{
    BlockEstimator, Class, Conditions, Factor, Factors, Joins, Member, SemiJoin, SetRows, Spread,
};
pub use self::plan_estimator::PlanEstimator;
pub use self::postgres::Postgres;
pub use self::postgres::histogram::{histogram_share, share_in_range};
pub use self::postgres::pairs::{Pair, PairEstimator};
pub use self::postgres::{DEFAULT_DISTINCT, groups_of_table};
pub use self::sample::Samples;
pub use self::table::{Basis, Filter, FilteredTable, Filters, filtered_scan};
pub use self::textbook::Textbook;
pub use self::textbook::groups::TableKeys;

/// The choices of `estimate.model`.
pub const ESTIMATORS: &[&dyn Estimator] = &[
    &combined::Combined,
    &textbook::Textbook,
    &postgres::Postgres,
    &duckdb::DuckDb,
    &sampling::Sampling,
    &fallback::Fallback,
    &true_counts::TrueCounts,
];

/// A model of cardinality estimation. It answers the questions on which it has a view of its own, and
/// leaves the others, or any one case, to its [`base`](Self::base).
///
/// An answer that rests on another asks `cx.model` for it, not `self`. So an estimator that changes only
/// [`equality`](Self::equality) has changed IN lists and `<>` too.
pub trait Estimator: Sync {
    /// Its value of `estimate.model`, in lower case.
    fn name(&self) -> &'static str;

    fn base(&self) -> &dyn Estimator {
        &Textbook
    }

    /// Whether each set's rows are to be counted first. They arrive as stated cardinalities.
    fn needs_true_counts(&self) -> bool {
        self.base().needs_true_counts()
    }

    /// Whether its answers are meant to be checked by hand. Experiments then derive the true rows by its
    /// formulas too, rather than by the best ones.
    fn is_checked_by_hand(&self) -> bool {
        false
    }

    // Columns

    /// What is known of a stored column. The other answers read only what this one holds.
    fn column<'a>(&self, cx: &PlanEstimator<'a>, table: &Table, position: usize) -> Column<'a> {
        self.base().column(cx, table, position)
    }

    /// What is known of an expression of a table's columns, such as one that is indexed.
    fn expression<'a>(
        &self,
        cx: &PlanEstimator<'a>,
        scan: &Scan,
        expr: &Expr,
    ) -> Option<Column<'a>> {
        self.base().expression(cx, scan, expr)
    }

    /// The distinct values of an expression that reads only `column`.
    fn computed_distinct(&self, expr: &Expr, column: &Column) -> Option<f64> {
        self.base().computed_distinct(expr, column)
    }

    /// A stored column as it is seen from above `plan`: a LIMIT, or the scan of a partitioned table.
    fn narrowed<'a>(&self, _: &PlanEstimator<'a>, column: Column<'a>, _plan: &Plan) -> Column<'a> {
        column
    }

    /// The distinct values that one of `keys` group keys has among the groups.
    fn grouped_distinct(&self, key: &Column, keys: usize, groups: f64) -> Option<f64> {
        self.base().grouped_distinct(key, keys, groups)
    }

    /// The distinct values to show for a column that is filtered, or else grouped: those that its estimates use.
    fn shown_distinct(&self, cx: &PlanEstimator, column: &Column, is_filtered: bool) -> f64 {
        self.base().shown_distinct(cx, column, is_filtered)
    }

    // Conditions

    /// The fraction of rows for which a condition is true.
    fn selectivity(&self, cx: &PlanEstimator, condition: &Condition) -> Figure {
        self.base().selectivity(cx, condition)
    }

    /// The selectivity of `column = value`. A parameter has no value.
    fn equality(&self, cx: &PlanEstimator, column: &Column, value: Option<&Value>) -> Figure {
        self.base().equality(cx, column, value)
    }

    /// The selectivity of an equality on a table of `rows` rows, when nothing is known of the column.
    fn default_equality(&self, rows: f64) -> f64 {
        self.base().default_equality(rows)
    }

    /// The selectivity of `column < value` and its kin, if the statistics say.
    fn range(&self, cx: &PlanEstimator, column: &Column, bound: Bound) -> Option<Figure> {
        self.base().range(cx, column, bound)
    }

    /// The selectivity of a lower and an upper bound together, given that of each alone.
    fn closed_range(&self, cx: &PlanEstimator, column: &Column, low: f64, high: f64) -> Figure {
        self.base().closed_range(cx, column, low, high)
    }

    // Tables

    /// Whether a filter counts that a rewrite has copied across a join.
    fn counts_transitive(&self, filter: &Expr) -> bool {
        self.base().counts_transitive(filter)
    }

    /// Estimates together those of a table's filters that are not to be multiplied one by one.
    fn combine_filters(&self, cx: &PlanEstimator, filters: &mut Filters) {
        self.base().combine_filters(cx, filters);
    }

    /// The rows that pass all of a table's filters. While this is asked, `table.rows` is the stored rows.
    fn filtered_rows(&self, cx: &PlanEstimator, table: &FilteredTable) -> Figure {
        self.base().filtered_rows(cx, table)
    }

    /// The selectivity to show beside each of a table's filters.
    fn shown_selectivities(&self, cx: &PlanEstimator, table: &FilteredTable) -> Vec<f64> {
        self.base().shown_selectivities(cx, table)
    }

    // Joins

    /// Whether a set's rows come from the first pair that makes it, where the search has PostgreSQL's clauses.
    fn estimates_by_pairs(&self) -> bool {
        false
    }

    /// Whether an integer column that is cast to another kind of number counts as any other expression.
    fn stops_at_casts(&self) -> bool {
        false
    }

    /// The distinct values of a join column, which is one of the equal columns of `class`.
    fn key_distinct(&self, cx: &PlanEstimator, column: &Column, class: &[Member]) -> f64 {
        self.base().key_distinct(cx, column, class)
    }

    /// The selectivity of an equality class, for any subset of its members.
    fn equality_class(&self, cx: &PlanEstimator, members: &[Member]) -> Class {
        self.base().equality_class(cx, members)
    }

    /// The factors by which declared keys correct the selectivities of `classes`.
    fn key_factors(&self, cx: &PlanEstimator, joins: &Joins, classes: &[Class]) -> Vec<Factor> {
        self.base().key_factors(cx, joins, classes)
    }

    /// Adds the factors of the inner joins' conditions to those of the relations' own rows.
    fn join_factors(&self, cx: &PlanEstimator, conditions: Conditions, factors: &mut Factors) {
        self.base().join_factors(cx, conditions, factors);
    }

    /// Gives whole sets their rows, in place of the product of their factors. It is asked once for all
    /// of `joins`, so that the search pays nothing for an estimator that has no such function.
    fn set_rows(&self, cx: &PlanEstimator, joins: &Joins) -> Option<SetRows> {
        self.base().set_rows(cx, joins)
    }

    /// The fraction of left rows that have a match.
    fn semi_join_selectivity(&self, cx: &PlanEstimator, join: &SemiJoin) -> Figure {
        self.base().semi_join_selectivity(cx, join)
    }

    /// The fraction of left rows that have none.
    fn anti_join_selectivity(&self, cx: &PlanEstimator, join: &SemiJoin) -> Figure {
        self.base().anti_join_selectivity(cx, join)
    }

    // Other operators

    /// The distinct combinations of one or more keys among the rows of `input`.
    fn groups(&self, cx: &PlanEstimator, input: &Plan, keys: &[&Expr]) -> Figure {
        self.base().groups(cx, input, keys)
    }

    /// The distinct combinations of those keys that come from one table.
    fn table_groups(&self, cx: &PlanEstimator, keys: &TableKeys) -> Figure {
        self.base().table_groups(cx, keys)
    }

    /// The rows of any operator but a scan and the filters right above it.
    fn operator_rows(&self, cx: &PlanEstimator, plan: &Plan) -> Figure {
        self.base().operator_rows(cx, plan)
    }
}
