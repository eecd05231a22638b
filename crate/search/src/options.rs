//! How to search, and when to give up.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::enumerate::{DPHYP, LINEARIZED};
use crate::receiver::Meter;
use crate::{Algorithm, RelSet};

/// No exact search costs more pairs than this, whatever its budget: its log must fit in a browser tab.
pub const PAIR_LIMIT: u64 = 12_000_000;

/// Nor does one look at more candidates than this that turn out not to be pairs.
pub const DISCARD_LIMIT: u64 = 200_000_000;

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
    /// Keep a dearer plan for the order of its rows.
    pub interesting_orders: bool,
    /// How many random trees to try, and the seed to draw them with.
    pub samples: u32,
    pub seed: u64,
    /// The joins, inputs first, that the written order takes in place of the query's.
    pub tree: Option<Vec<(RelSet, RelSet)>>,
    /// The groups of relations that the search by levels joins one after another. A group's members are
    /// relations and earlier groups. With none, all the relations are one group.
    pub groups: Vec<Vec<RelSet>>,
    /// With this many members in a group, the fallback runs at once.
    pub group_gate: Option<usize>,
    /// Sets of relations that conditions link, beside those of the graph's edges.
    pub links: Vec<RelSet>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            algorithm: DPHYP,
            fallback: LINEARIZED,
            relation_gate: None,
            pair_budget: None,
            count_first: true,
            seed_greedy: false,
            ties: Ties::Written,
            interesting_orders: true,
            samples: 100,
            seed: 1,
            tree: None,
            groups: Vec::new(),
            group_gate: None,
            links: Vec::new(),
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
        Meter::new(pairs, self.algorithm.discard_limit(pairs), reason)
    }
}
