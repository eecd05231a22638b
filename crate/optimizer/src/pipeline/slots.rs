//! The pipeline: decorrelation, index selection, and the 39 passes of DuckDB's development commit 6c0c1a68, in
//! its order and under its names. The later release 2.0.1 has six more, which `docs/passes.md` lists.

use plan::{Plan, Result, Rule};
use serde::Serialize;
use ts_rs::TS;

use self::Kind::{Logical, Physical};
use super::Features;
use crate::Context;
use crate::rewrite::*;

/// The pass in `rewrite/NAME.rs`.
macro_rules! pass {
    ($name:ident, $kind:expr) => {
        pass(stringify!($name), $kind, $name::run, $name::RULES)
    };
}

pub static SLOTS: &[Slot] = &[
    pass!(decorrelate, Logical)
        .does("Turns each subquery that reads the outer row into an ordinary join.")
        .needs(Features::SUBQUERY)
        .mandatory()
        .pinned("every other pass needs a plan without dependent joins"),
    pass!(expression_rewriter, Logical)
        .does("Simplifies expressions: folds constants, factors ORs, isolates columns."),
    pass!(cte_inlining, Logical)
        .does("Drops a CTE that nothing reads, and inlines one that is read once.")
        .needs(Features::CTE),
    pass!(aggregate_function_rewriter, Logical)
        .does("Restates averages and shifted sums as plain sums and counts.")
        .needs(Features::AGGREGATE),
    pass!(filter_pullup, Logical)
        .does("Lifts filters above joins, so that pushdown can send them to both sides.")
        .needs(Features::FILTER)
        .needs(Features::JOIN),
    pass!(filter_pushdown, Logical)
        .does("Sinks each filter as far as it can go, and derives the filters that it implies."),
    pass!(cte_filter_pusher, Logical)
        .does("Keeps in a materialized CTE only the rows that some reader wants.")
        .needs(Features::CTE)
        .needs(Features::FILTER),
    pass!(regex_range, Logical)
        .does("Adds the range of strings that an anchored regular expression implies.")
        .needs(Features::REGEX),
    pass!(in_clause, Physical)
        .does("Turns a short IN list into ORs, and a long one into a join with its values.")
        .needs(Features::IN_LIST),
    pass!(deliminator, Logical)
        .does("Removes the duplicate-eliminating joins that decorrelation did not need.")
        .needs(Features::DOMAIN),
    pass!(grouping_sets, Logical)
        .does("Computes coarser groupings from the finest one.")
        .needs(Features::GROUPING_SETS),
    pass!(cte_inlining, Logical)
        .does("Inlines the CTEs that earlier passes left with one reader.")
        .needs(Features::CTE),
    pass!(empty_result_pullup, Logical)
        .does("Removes the operators above an input that is known to be empty.")
        .needs(Features::EMPTY),
    pass!(window_self_join, Logical)
        .does("Turns an aggregate over whole partitions into a GROUP BY and a join.")
        .needs(Features::WINDOW),
    pass!(projection_pullup, Logical)
        .does("Lifts projections from between joins, so that more tables are ordered together.")
        .needs(Features::PROJECT),
    pass!(outer_join_simplification, Logical)
        .does("Weakens an outer join whose padded rows are all rejected, or are all that is wanted.")
        .needs(Features::OUTER_JOIN),
    pass("join_order", Logical, crate::join_order::run, &[])
        .does("Searches for the cheapest order in which to join the tables.")
        .costed(),
    pass!(partial_aggregate_pushdown, Logical)
        .does("Aggregates before a join, where that is the cheaper plan.")
        .needs(Features::AGGREGATE)
        .needs(Features::JOIN)
        .costed(),
    pass!(join_elimination, Logical)
        .does("Removes a join that changes no row and supplies no column.")
        .needs(Features::JOIN),
    duckdb_only("unnest_rewriter", "In DuckDB it turns a lateral UNNEST of a list into a plain one."),
    pass!(unused_columns, Logical)
        .does("Stops reading and computing the columns that nothing uses."),
    pass!(duplicate_groups, Logical)
        .does("Drops the group keys that the other keys determine.")
        .needs(Features::GROUPS),
    pass!(common_subexpressions, Logical)
        .does("Computes a repeated expression once."),
    pass!(column_lifetime, Physical)
        .does("Drops each column after its last use, before an operator would store it."),
    pass!(build_side_probe_side, Physical)
        .does("Chooses which input of each join is kept in the hash table.")
        .needs(Features::JOIN)
        .costed(),
    pass!(common_subplan, Logical)
        .does("Computes identical subplans once, as a materialized CTE.")
        .needs(Features::AGGREGATE),
    pass!(limit_pushdown, Logical)
        .does("Moves a LIMIT below the projections that it need not wait for.")
        .needs(Features::LIMIT),
    duckdb_only(
        "row_group_pruner",
        "In DuckDB it orders and skips row groups by their least and greatest values.",
    ),
    duckdb_only("sampling_pushdown", "In DuckDB it moves system sampling into the scan."),
    pass!(top_n, Physical)
        .does("Turns ORDER BY with LIMIT into a top-N, which keeps only the best rows.")
        .needs(Features::SORT)
        .needs(Features::LIMIT)
        .costed(),
    duckdb_only(
        "late_materialization",
        "In DuckDB it picks row ids first and fetches the other columns afterwards.",
    ),
    pass!(statistics_propagation, Logical)
        .does("Decides predicates from what is certain: the bounds of the data, and columns without NULLs."),
    pass!(top_n_window_elimination, Logical)
        .does("Turns a filter on row_number into a top-N for each group.")
        .needs(Features::WINDOW)
        .needs(Features::FILTER),
    pass!(common_aggregate, Logical)
        .does("Computes identical aggregates once.")
        .needs(Features::AGGREGATE),
    pass!(column_lifetime, Physical)
        .does("Drops the columns that later passes left unused."),
    pass!(reorder_filter, Physical)
        .does("Tests a filter's cheap conditions first.")
        .needs(Features::FILTER),
    duckdb_only(
        "partitioned_execution",
        "In DuckDB it splits a pipeline into key ranges, using row-group statistics.",
    ),
    pass("index_selection", Physical, crate::physical::run, crate::physical::RULES)
        .does("Uses the indexes and join methods that the cost model finds cheaper.")
        .costed()
        .pinned("other passes expect plain scans and hash joins"),
    pass("join_filter_pushdown", Physical, crate::transfer::run, crate::transfer::RULES)
        .does("Sends Bloom filters from one table's keys to the scans of the others.")
        .needs(Features::JOIN)
        .costed()
        .pinned("its filters hold only for the joins as they finally stand"),
    duckdb_only("row_number_rewriter", "In DuckDB it takes row_number() from the scan's own row ids."),
    duckdb_only("type_pushdown", "In DuckDB it pushes casts into file readers."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PassKind")]
pub enum Kind {
    /// Valid in any engine.
    Logical,
    /// About how operators run, in any engine.
    Physical,
    /// Tied to DuckDB's storage. It holds its place, and does nothing here.
    Foreign,
}

/// Returns the `same` plan when it changes nothing.
type Run = fn(&Plan, &mut Context) -> Result<Plan>;

/// A pass, at one of its places in the pipeline.
#[derive(Debug)]
pub struct Slot {
    pub name: &'static str,
    pub kind: Kind,
    pub description: &'static str,
    pub rules: &'static [&'static Rule],
    pub optional: bool,
    /// Whether it reads beliefs, and so must run again when one changes.
    pub costed: bool,
    /// Why it cannot change places with another pass.
    pub pinned: Option<&'static str>,
    pub(super) needs: Features,
    pub(super) run: Option<Run>,
}

const fn duckdb_only(name: &'static str, description: &'static str) -> Slot {
    Slot {
        name,
        kind: Kind::Foreign,
        description,
        rules: &[],
        optional: true,
        costed: false,
        pinned: Some("it only marks a place"),
        needs: Features::empty(),
        run: None,
    }
}

const fn pass(name: &'static str, kind: Kind, run: Run, rules: &'static [&'static Rule]) -> Slot {
    Slot {
        kind,
        rules,
        run: Some(run),
        pinned: None,
        ..duckdb_only(name, "")
    }
}

impl Slot {
    /// In the usual order.
    pub(super) fn precedes(&self, other: &str) -> bool {
        let mut earlier = SLOTS.iter().take_while(|slot| slot.name != other);
        earlier.any(|slot| slot.name == self.name)
    }

    const fn does(mut self, description: &'static str) -> Slot {
        self.description = description;
        self
    }

    /// The pass is not called unless the plan has these.
    const fn needs(mut self, features: Features) -> Slot {
        self.needs = self.needs.union(features);
        self
    }

    const fn costed(mut self) -> Slot {
        self.costed = true;
        self
    }

    const fn mandatory(mut self) -> Slot {
        self.optional = false;
        self
    }

    const fn pinned(mut self, reason: &'static str) -> Slot {
        self.pinned = Some(reason);
        self
    }
}
