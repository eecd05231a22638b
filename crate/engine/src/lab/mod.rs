//! The join search laboratory: problems stated as graphs, races, proposed trees and the plan space.
//!
//! Each experiment takes the number of a join block, or `None` for the largest.

mod problem;
mod race;
mod space;
mod why_not;

use optimizer::estimate::{BlockEstimator, PlanEstimator};
use optimizer::join_order::SearchedBlock;
use plan::caption::count;
use plan::{Error, Result};
pub use search::{Algorithm, Counts};

pub use self::problem::{Cliffs, Endpoint, GraphEdge, GraphProblem, GraphShape, Sandbox};
pub use self::race::{Race, RaceEntry};
pub use self::space::{CostBin, MarkedPlan, PlanSpaceView};
pub use self::why_not::{Judgement, Loss};
use crate::Run;

impl Run {
    /// The block with this number, or the largest, and its number.
    pub(crate) fn numbered_block(&self, number: Option<usize>) -> Result<(usize, &SearchedBlock)> {
        let blocks = &self.findings().blocks;
        let Some(largest) = self.largest_block() else {
            return Err(Error::input("this query has no joins that were ordered"));
        };
        let number = number.or_else(|| {
            blocks
                .iter()
                .position(|block| std::rc::Rc::ptr_eq(block, largest))
        });
        let number = number.unwrap_or_default();
        let missing = || {
            Error::input(format!(
                "there is no block {number}: the query has {}",
                count(blocks.len(), "join block", "join blocks")
            ))
        };
        Ok((number, blocks.get(number).ok_or_else(missing)?))
    }

    /// The estimates that a block was searched with.
    pub(crate) fn block_estimates(&self, searched: &SearchedBlock) -> BlockEstimator {
        PlanEstimator::new(self.environment(), self.findings(), &searched.context)
            .block(&searched.block)
    }

    /// How many orders, trees, connected sets and pairs a block has.
    pub fn search_counts(&self, block: Option<usize>) -> Result<Counts> {
        Ok(Counts::of(&self.numbered_block(block)?.1.block.graph))
    }
}
