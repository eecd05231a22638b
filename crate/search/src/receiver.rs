//! What enumerators report to. They know which sets may be joined, and nothing of costs.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use crate::{Hypergraph, RelSet, StopReason};

/// Whether an enumerator may go on, and if not, why.
pub type Flow = ControlFlow<StopReason>;

/// Is told of every pair of sets that can be joined.
pub trait Receiver {
    /// Whether `set` is a single relation or the union of an earlier pair.
    fn contains(&self, set: RelSet) -> bool;

    /// Two disjoint sets that may be joined.
    fn pair(&mut self, left: RelSet, right: RelSet) -> Flow;

    /// One set with each of several others, in order.
    fn pairs(&mut self, left: RelSet, rights: &[RelSet]) -> Flow {
        rights.iter().try_for_each(|&right| self.pair(left, right))
    }

    /// A candidate was looked at and found not to be a pair.
    fn discard(&mut self) -> Flow {
        Flow::Continue(())
    }
}

/// Counts a search's work, and stops it when it has done too much.
#[derive(Clone, Copy, Debug)]
pub struct Meter {
    pub pairs: u64,
    pub discarded: u64,
    /// The pair with this number is refused.
    pair_limit: u64,
    discard_limit: u64,
    reason: StopReason,
}

impl Meter {
    pub fn new(pair_limit: u64, discard_limit: u64, reason: StopReason) -> Meter {
        Meter {
            pairs: 0,
            discarded: 0,
            pair_limit,
            discard_limit,
            reason,
        }
    }

    pub(crate) fn lift_limits(&mut self) {
        (self.pair_limit, self.discard_limit) = (u64::MAX, u64::MAX);
    }

    #[inline]
    pub(crate) fn pair(&mut self) -> Flow {
        if self.pairs + 1 >= self.pair_limit {
            return Flow::Break(self.reason);
        }
        self.pairs += 1;
        Flow::Continue(())
    }

    /// Counts several pairs at once, unless one of them would be refused.
    #[inline]
    pub(crate) fn take(&mut self, pairs: usize) -> bool {
        let fits = self.pairs + (pairs as u64) < self.pair_limit;
        if fits {
            self.pairs += pairs as u64;
        }
        fits
    }

    #[inline]
    pub(crate) fn discard(&mut self) -> Flow {
        self.discarded += 1;
        if self.discarded >= self.discard_limit {
            Flow::Break(self.reason)
        } else {
            Flow::Continue(())
        }
    }
}

/// The receiver that only counts.
pub(crate) struct Counter {
    pub meter: Meter,
    /// The sets of two or more relations, if anyone will ask.
    pub seen: Option<FxHashSet<RelSet>>,
}

impl Counter {
    pub fn new(meter: Meter) -> Counter {
        Counter {
            meter,
            seen: Some(FxHashSet::default()),
        }
    }

    /// DPhyp asks nothing about sets on a simple graph, so none need be kept.
    pub fn for_dphyp(graph: &Hypergraph, meter: Meter) -> Counter {
        Counter {
            meter,
            seen: (!graph.is_simple()).then(FxHashSet::default),
        }
    }
}

impl Receiver for Counter {
    fn contains(&self, set: RelSet) -> bool {
        set.is_single() || self.seen.as_ref().is_none_or(|seen| seen.contains(&set))
    }

    #[inline]
    fn pair(&mut self, left: RelSet, right: RelSet) -> Flow {
        if let Some(seen) = &mut self.seen {
            seen.insert(left | right);
        }
        self.meter.pair()
    }

    #[inline]
    fn pairs(&mut self, left: RelSet, rights: &[RelSet]) -> Flow {
        if self.seen.is_none() && self.meter.take(rights.len()) {
            return Flow::Continue(());
        }
        rights.iter().try_for_each(|&right| self.pair(left, right))
    }

    fn discard(&mut self) -> Flow {
        self.meter.discard()
    }
}
