//! True cardinalities, as they pass from the worker that has the rows to the one that plans.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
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
        self.relations.iter().copied().map(usize::from).collect()
    }
}

/// The counts that were received last, each under a text that says what they are of.
#[derive(Default)]
pub(crate) struct ReceivedCounts(RefCell<IndexMap<String, Rc<[BlockCounts]>>>);

impl ReceivedCounts {
    /// Enough for the instances of one document.
    const KEPT: usize = 8;

    pub fn insert(&self, key: String, counts: Rc<[BlockCounts]>) {
        let mut kept = self.0.borrow_mut();
        kept.shift_insert(0, key, counts);
        kept.truncate(Self::KEPT);
    }

    pub fn get(&self, key: &str) -> Option<Rc<[BlockCounts]>> {
        self.0.borrow().get(key).cloned()
    }

    pub fn clear(&self) {
        self.0.take();
    }
}
