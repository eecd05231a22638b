//! What a scenario tells the optimizer: edits to statistics, and stated cardinalities.

mod apply;
mod bars;
mod column;
mod edits;
mod parameter;
mod stated;
mod storage;
mod write;

pub use crate::blocks::set_of;
pub use apply::too_many_aliases;
pub use apply::{apply, cardinalities, column_name, same_columns};
pub use bars::Bars;
pub use column::{MAX_SKEW, numeric_bounds};
pub use edits::*;
pub use parameter::{Measure, Parameter};
pub use stated::Stated;
pub use storage::{MAX_HEIGHT, Stored, find_index};
pub use write::{Edit, Target, same_relations};

use plan::{Catalog, Error, Op, Plan, Result, Statistics, same_name};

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

/// Refuses a stated cardinality that names a relation which the query does not have.
pub(crate) fn check_aliases(statistics: &Statistics, run: &Run) -> Result<()> {
    let stated = &statistics.cardinalities.aliases;
    if stated.is_empty() {
        return Ok(());
    }
    let blocks = run.searches().all().iter();
    let relations = blocks.flat_map(|searched| &searched.block.relations);
    let mut known: Vec<&str> = relations.map(|relation| &*relation.alias).collect();
    run.query().plan.walk(&mut |plan: &Plan| match &plan.op {
        Op::Scan(scan) => known.push(&scan.alias),
        Op::BufferScan(scan) => known.push(&scan.alias),
        _ => {}
    });
    for alias in stated {
        // An early grouping comes and goes with the beliefs and settings.
        let is_grouping = alias.starts_with(optimizer::join_order::GROUPED);
        if !is_grouping && !known.iter().any(|known| same_name(known, alias)) {
            return Err(Error::unknown("relation", alias, known).within("cardinalities"));
        }
    }
    Ok(())
}
