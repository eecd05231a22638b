//! What a scenario tells the optimizer: edits to statistics, and stated cardinalities.

mod apply;
mod column;
mod edits;

pub use apply::{apply, cardinalities};
pub use edits::*;

use plan::{Catalog, Result, Statistics};

/// A database's statistics as the optimizer sees them under a scenario's edits.
pub fn believe(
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
