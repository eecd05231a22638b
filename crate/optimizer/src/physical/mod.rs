//! The physical planner: it gives scans their indexes and joins their methods, under every cost model.
//!
//! `layout` states a block's indexes, keys and orders for the search. After every rewrite, the pass
//! `index_selection` puts into the plan what the search chose, or what is cheaper now that the order is known.

mod after_search;
mod from_search;
mod indexes;
mod layout;
mod level;
mod limit;

use plan::{Index, Join, JoinMethod, Op, Plan, Result, Scan};

pub use self::indexes::{index_range, lookup_sources, scan_under, usable_indexes};
pub use self::layout::Layout;
pub use self::level::*;
pub use self::limit::Limit;
use crate::Context;
use crate::cost::Methods;
use crate::pipeline::rules;

rules! {
    INDEX_SCAN = "index_scan": "σa=1(A) → σa=1(A by index on a)",
    INDEX_JOIN = "index_join": "A ⋈ B → for each row of A, look up B",
    ACCESS_PATH = "access_path": "A → A by the index that the search chose",
    JOIN_METHOD = "join_method": "A ⋈ B → A ⋈ B by the method that the search chose",
    SORT_AVOIDED = "sort_avoided": "sort(A) → A, if A is in that order",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(match cx.env.settings.search.cost_model.methods() {
        Methods::Fixed => plan.clone(),
        Methods::ChosenAfterSearch => after_search::choose(plan, cx),
        Methods::ChosenInSearch | Methods::WholePlan => from_search::install(plan, cx),
    })
}

fn with_index(leaf: &Plan, scan: &Scan, index: &Index) -> Plan {
    leaf.with_op(Op::Scan(Scan {
        index: Some(index.clone()),
        ..scan.clone()
    }))
}

fn with_method(plan: &Plan, join: Join, method: JoinMethod) -> Plan {
    plan.with_op(Op::Join(Join { method, ..join }))
}
