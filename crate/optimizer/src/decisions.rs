//! What the optimizer chose by cost: join orders, early groupings and indexes.
//!
//! A run can be made to repeat another's decisions. That prices the other's plan under this run's beliefs, by
//! the very code that would have chosen it.

use std::rc::Rc;

use plan::{Name, NodeId};
use search::{Coster, JoinTree};

use crate::Findings;
use crate::join_order::{SearchedBlock, WholePlan};

#[derive(Clone)]
pub struct Decisions {
    /// One for each join block of the query, inner blocks first.
    pub blocks: Vec<BlockDecision>,
    pub lookups: Vec<Lookup>,
    /// What the blocks come to together, under a cost model that plans every operator.
    pub whole_plan: Option<Rc<WholePlan>>,
}

#[derive(Clone)]
pub struct BlockDecision {
    pub searched: Rc<SearchedBlock>,
    /// The order of its joins, before any early grouping.
    pub tree: JoinTree,
    /// What priced the tree, and can describe it.
    pub coster: Rc<dyn Coster>,
    pub grouping: Option<EarlyGrouping>,
    /// With the groupings in it and on top of it, if eager aggregation priced those.
    pub whole_cost: Option<f64>,
}

#[derive(Clone)]
pub struct EarlyGrouping {
    /// Its position among the ways to divide the block's joins.
    pub(crate) split: usize,
    /// The search of the joins above it, which leads to that of the joins below.
    pub above: Rc<SearchedBlock>,
}

/// A use of an index that was weighed once the joins were ordered.
#[derive(Clone)]
pub struct Lookup {
    pub scan: NodeId,
    pub alias: Name,
    pub index: Name,
    /// A join looks each of its rows up. Otherwise a filter reads a range.
    pub is_join: bool,
    pub is_taken: bool,
    /// The rows that it fetches.
    pub rows: f64,
    pub cost: f64,
    /// Of hashing or scanning the table instead.
    pub other_cost: f64,
}

impl Decisions {
    pub fn of(findings: &Findings) -> Decisions {
        let searches = findings.searches();
        let block = |(number, searched): (usize, &Rc<SearchedBlock>)| {
            let verdict = searches.verdict_on(number);
            BlockDecision {
                searched: searched.clone(),
                tree: searched.solution.tree.clone(),
                coster: searched.coster.clone(),
                grouping: verdict.and_then(|verdict| verdict.grouping.clone()),
                whole_cost: verdict.map(|verdict| verdict.cost),
            }
        };
        Decisions {
            blocks: searches.of_query().iter().enumerate().map(block).collect(),
            lookups: findings.lookups.clone(),
            whole_plan: findings.whole_plan().cloned(),
        }
    }

    /// The number of the block that matters most. Of equals, the first.
    pub fn largest(&self) -> Option<usize> {
        let numbers = (0..self.blocks.len()).rev();
        numbers.max_by_key(|&number| self.blocks[number].searched.rank())
    }

    /// The lookup by which a scan is read, if it is read through an index.
    pub fn lookup_in(&self, scan: NodeId) -> Option<&Lookup> {
        let mut lookups = self.lookups.iter();
        lookups.find(|lookup| lookup.scan == scan && lookup.is_taken)
    }
}

impl BlockDecision {
    /// Whether it matters which input of a join is the outer one.
    pub fn by_sides(&self) -> bool {
        self.coster.chooses_sides()
    }

    /// The cost of its joins as they run.
    pub fn cost(&self) -> f64 {
        let grouped = self.grouping.as_ref().map(|grouping| grouping.above.cost());
        grouped.unwrap_or(self.tree.cost)
    }
}
