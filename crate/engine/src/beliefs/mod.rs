//! What a scenario tells the optimizer: edits to statistics, and stated cardinalities.

mod apply;
mod bars;
mod column;
mod editing;
mod edits;
mod entries;
mod fitted;
mod malformed;
mod parameter;
mod pins;
mod resize;
mod storage;
mod write;

pub use crate::blocks::set_of;
pub use apply::too_many_aliases;
pub use apply::{apply, cardinalities, column_name, same_columns};
pub use bars::Bars;
pub use column::{MAX_SKEW, numeric_bounds};
pub use editing::{Edit, EntryName};
pub use edits::*;
pub use entries::{Content, Entry, Section};
pub(crate) use fitted::Fitted;
pub use fitted::SetAside;
pub use parameter::{Measure, Parameter};
pub use storage::{MAX_HEIGHT, Stored, find_index};
pub use write::{Target, same_relations};

use plan::{Catalog, Error, Name, Op, Plan, Result, Statistics, same_name};

use crate::Run;

/// A database's statistics as the optimizer sees them under a scenario's edits.
fn believe(
    catalog: &Catalog,
    base: &Statistics,
    edits: &StatisticsEdits,
    stated: &[CardinalityEdit],
) -> Result<Statistics> {
    let mut statistics = base.clone();
    apply(catalog, &mut statistics, edits).map_err(|error| error.within("statistics"))?;
    if !stated.is_empty() {
        statistics.cardinalities = cardinalities(stated)?.into();
    }
    Ok(statistics)
}

/// The relations that stated cardinalities name and the query does not have, each with its refusal.
pub(crate) fn unknown_aliases(run: &Run) -> Vec<(Name, Error)> {
    let stated = &run.statistics().cardinalities.aliases;
    if stated.is_empty() {
        return Vec::new();
    }
    let blocks = run.searches().all().iter();
    let relations = blocks.flat_map(|searched| &searched.block.relations);
    let mut known: Vec<&str> = relations.map(|relation| &*relation.alias).collect();
    run.query().plan.walk(&mut |plan: &Plan| match &plan.op {
        Op::Scan(scan) => known.push(&scan.alias),
        Op::BufferScan(scan) => known.push(&scan.alias),
        _ => {}
    });
    let mut unknown = Vec::new();
    for alias in stated {
        // An early grouping comes and goes with the beliefs and settings.
        let is_grouping = alias.starts_with(optimizer::join_order::GROUPED);
        if !is_grouping && !known.iter().any(|known| same_name(known, alias)) {
            let error = Error::unknown("relation", alias, &known).within("cardinalities");
            unknown.push((alias.clone(), error));
        }
    }
    unknown
}
