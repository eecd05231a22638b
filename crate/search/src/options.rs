//! How to search, and when to give up.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::ordered::PageModel;
use crate::receiver::Meter;
use crate::{CostModel, RelSet};

/// No exact search costs more pairs than this, whatever its budget: its log must fit in a browser tab.
pub const PAIR_LIMIT: u64 = 12_000_000;

/// Nor does one look at more candidates than this that turn out not to be pairs.
pub const DISCARD_LIMIT: u64 = 200_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    Dphyp,
    Dpsize,
    Dpsub,
    LeftDeep,
    Greedy,
    GreedyCost,
    GreedyLeftDeep,
    Ikkbz,
    Linearized,
    Random,
    Written,
}

impl Algorithm {
    pub const ALL: [Algorithm; 11] = [
        Algorithm::Dphyp,
        Algorithm::Dpsize,
        Algorithm::Dpsub,
        Algorithm::LeftDeep,
        Algorithm::Greedy,
        Algorithm::GreedyCost,
        Algorithm::GreedyLeftDeep,
        Algorithm::Ikkbz,
        Algorithm::Linearized,
        Algorithm::Random,
        Algorithm::Written,
    ];

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Algorithm::Dphyp => "DPhyp",
            Algorithm::Dpsize => "DPsize",
            Algorithm::Dpsub => "DPsub",
            Algorithm::LeftDeep => "Left-deep DP",
            Algorithm::Greedy => "Greedy by rows",
            Algorithm::GreedyCost => "Greedy by cost",
            Algorithm::GreedyLeftDeep => "Left-deep greedy",
            Algorithm::Ikkbz => "IKKBZ",
            Algorithm::Linearized => "Linearized DP",
            Algorithm::Random => "Random orders",
            Algorithm::Written => "Written order",
        }
    }

    /// Whether it finds the cheapest of all trees when it finishes.
    pub fn is_exact(self) -> bool {
        matches!(
            self,
            Algorithm::Dphyp | Algorithm::Dpsize | Algorithm::Dpsub
        )
    }

    /// Whether it can take exponential time, and so is subject to the gate and the budget.
    pub fn is_exhaustive(self) -> bool {
        self.is_exact() || self == Algorithm::LeftDeep
    }
}

/// Which of two plans of equal cost the memo keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Ties {
    /// The one that divides its relations as the query does, or else the first.
    Written,
    First,
    /// The one with more rows in its right input, or else the first, as in DuckDB.
    LargerRight,
}

/// Why the requested algorithm ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    Finished,
    /// The block has too many relations for it to start.
    Gate,
    /// It needs more pairs than the budget.
    Budget,
    /// It needs more than [`PAIR_LIMIT`] or [`DISCARD_LIMIT`].
    Limit,
    /// No legal tree has the shape that it builds.
    NoPlan,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub algorithm: Algorithm,
    /// The heuristic that takes over, on the same memo, when an exhaustive algorithm is stopped.
    pub fallback: Algorithm,
    /// With this many relations or more, the fallback runs at once.
    pub relation_gate: Option<usize>,
    /// The pair with this number stops an exhaustive algorithm.
    pub pair_budget: Option<u64>,
    /// Count a large graph's pairs first, and do not start a search that cannot finish.
    pub count_first: bool,
    /// Enter the written order into the memo before a greedy search, as DuckDB does.
    pub seed_greedy: bool,
    pub ties: Ties,
    pub cost: CostModel,
    /// Costs in pages, with access paths, join methods and interesting orders, in place of `cost`.
    pub pages: Option<Rc<PageModel>>,
    /// How many random trees to try, and the seed to draw them with.
    pub samples: u32,
    pub seed: u64,
    /// The joins, inputs first, that [`Algorithm::Written`] takes in place of the query's.
    pub tree: Option<Vec<(RelSet, RelSet)>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            algorithm: Algorithm::Dphyp,
            fallback: Algorithm::Linearized,
            relation_gate: None,
            pair_budget: None,
            count_first: true,
            seed_greedy: false,
            ties: Ties::Written,
            cost: CostModel::COUT,
            pages: None,
            samples: 100,
            seed: 1,
            tree: None,
        }
    }
}

impl Options {
    /// The number of the pair that is refused, and the reason given.
    pub(crate) fn pair_limit(&self) -> (u64, StopReason) {
        match self.pair_budget {
            Some(budget) if budget <= PAIR_LIMIT => (budget, StopReason::Budget),
            _ => (PAIR_LIMIT, StopReason::Limit),
        }
    }

    pub(crate) fn meter(&self) -> Meter {
        let (pairs, reason) = self.pair_limit();
        // DPhyp discards only what hyperedges leave unconnected, but keeps each such set queued.
        let discards = if self.algorithm == Algorithm::Dphyp {
            pairs.max(100_000)
        } else {
            DISCARD_LIMIT
        };
        Meter::new(pairs, discards, reason)
    }
}
