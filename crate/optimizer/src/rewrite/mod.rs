//! The rewrite passes, one to a file. Each opens with when it would be wrong.

pub mod aggregate_function_rewriter;
mod build;
pub mod build_side_probe_side;
pub mod column_lifetime;
pub mod common_aggregate;
pub mod common_subexpressions;
pub mod common_subplan;
mod copy;
pub mod cte_filter_pusher;
pub mod cte_inlining;
pub mod decorrelate;
pub mod deliminator;
pub mod duplicate_groups;
pub mod empty_result_pullup;
pub mod expression_rewriter;
pub mod filter_pullup;
pub mod filter_pushdown;
pub mod grouping_sets;
pub mod in_clause;
pub(crate) mod inspect;
pub mod join_elimination;
pub mod limit_pushdown;
pub mod outer_join_simplification;
pub mod partial_aggregate_pushdown;
pub mod projection_pullup;
mod reasoning;
pub mod regex_range;
pub mod reorder_filter;
mod share;
mod split_aggregate;
pub mod statistics_propagation;
pub mod top_n;
pub mod top_n_window_elimination;
pub mod unused_columns;
pub mod window_self_join;

/// For each rule, a query on which it fires and one on which it must not. They are paragraphs of three
/// lines: `-- PASS [RULE] [KEY=VALUE]…`, then the two queries.
pub const EXAMPLES: &str = include_str!("examples.sql");
/// The tables and rows that the examples run on.
pub const EXAMPLE_SCHEMA: &str = include_str!("example-schema.sql");
