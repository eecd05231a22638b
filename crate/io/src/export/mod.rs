//! A plan as SQL that PostgreSQL and DuckDB both read, as hints for `pg_hint_plan`, or as EXPLAIN prints it.

pub mod explain;
mod hints;
mod names;
mod scalar;
mod select;

use plan::{Catalog, Identities, Plan, Query, Result};

pub use hints::hinted;
pub use names::{table_name, written_alias};

/// A query, and what the optimizer made of it.
pub struct PlannedQuery<'a> {
    pub text: &'a str,
    pub query: &'a Query,
    pub catalog: &'a Catalog,
    pub ids: &'a Identities,
    /// The plan as of the last pass that decides what is joined with what. This is the one that is written.
    pub shaped: &'a Plan,
    /// The plan that runs, which gives the sides and the methods of the joins.
    pub running: &'a Plan,
}

const KEEP_THE_ORDER: &str = "-- To keep this join order, first run
--   in PostgreSQL: SET join_collapse_limit = 1; SET from_collapse_limit = 1;
--   in DuckDB:     SET disabled_optimizers = 'join_order,build_side_probe_side';
";

fn comma_separated(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

/// The query with its joins written out in the chosen order.
pub fn ordered(planned: &PlannedQuery) -> Result<String> {
    let written = select::query(planned, select::Subqueries::Open)?;
    Ok(format!("{KEEP_THE_ORDER}{};\n", written.sql))
}
