//! True cardinalities, as they pass from the worker that has the rows to the one that plans.

use plan::Name;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The counts of one join block.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct BlockCounts {
    /// The block's position among the run's, inner blocks first.
    pub block: usize,
    pub aliases: Vec<Name>,
    /// Smaller sets first.
    pub subsets: Vec<SubsetCount>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct SubsetCount {
    /// Positions among the aliases.
    pub relations: Vec<u8>,
    pub rows: f64,
}

impl SubsetCount {
    pub fn set(&self) -> search::RelSet {
        search::RelSet(self.relations.iter().fold(0, |set, &relation| set | 1 << relation))
    }
}
