//! What a scenario tells the optimizer: edits to statistics, and stated cardinalities.

mod apply;
mod bars;
mod changes;
mod column;
mod edits;
mod knobs;
mod parameter;
mod reading;
mod storage;
mod table;
mod why;
mod write;

pub use apply::too_many_aliases;
pub use apply::{apply, cardinalities};
pub use bars::Bars;
pub use changes::Change;
pub use edits::*;
pub use knobs::{Knob, KnobKind};
pub use parameter::{Measure, Parameter};
pub use plan::NodeId;
pub use storage::{StorageView, Stored, StoredIndex, StoredTable};
pub use table::*;
pub use why::*;
pub use write::{Edit, Target};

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
    let relations = run
        .findings()
        .blocks
        .iter()
        .flat_map(|searched| &searched.block.relations);
    let mut known: Vec<&str> = relations.map(|relation| &*relation.alias).collect();
    run.query().plan.walk(&mut |plan: &Plan| match &plan.op {
        Op::Scan(scan) => known.push(&scan.alias),
        Op::BufferScan(scan) => known.push(&scan.alias),
        _ => {}
    });
    match stated
        .iter()
        .find(|alias| !known.iter().any(|known| same_name(known, alias)))
    {
        Some(alias) => Err(Error::unknown("relation", alias, known).within("cardinalities")),
        None => Ok(()),
    }
}
