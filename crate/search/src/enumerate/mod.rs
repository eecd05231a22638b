//! The enumerators. Each offers pairs of sets to the [`Memo`], and knows nothing of costs.

mod dphyp;
mod dpsize;
mod dpsub;
mod greedy;
mod ikkbz;
mod left_deep;
mod levels;
mod names;
mod random;
mod stack;
mod subsets;
mod written;

pub use self::dphyp::{DPHYP, dphyp};
pub use self::dpsize::{DPSIZE, dpsize};
pub use self::dpsub::{DPSUB, dpsub};
pub use self::greedy::{GREEDY, GREEDY_COST, GREEDY_LEFT_DEEP};
pub use self::ikkbz::{IKKBZ, LINEARIZED, Module, Precedence, PrecedenceNode, precedence_trees};
pub use self::left_deep::{LEFT_DEEP, left_deep};
pub use self::levels::LEVELS;
pub use self::random::RANDOM;
pub use self::stack::{Frame, Procedure, dphyp_stack};
pub use self::written::WRITTEN;
use crate::{DISCARD_LIMIT, Flow, Hypergraph, Memo, RelSet};

/// The choices of `search.algorithm`, and the entrants of a race.
pub const ENUMERATORS: &[Algorithm] = &[
    DPHYP,
    DPSIZE,
    DPSUB,
    LEVELS,
    LEFT_DEEP,
    GREEDY,
    GREEDY_COST,
    GREEDY_LEFT_DEEP,
    IKKBZ,
    LINEARIZED,
    RANDOM,
    WRITTEN,
];

pub type Algorithm = &'static dyn Enumerator;

pub trait Enumerator: Sync {
    /// Its name in settings.
    fn name(&self) -> &'static str;

    /// Its name in a sentence.
    fn title(&self) -> &'static str;

    /// How it works, as the rest of a sentence that starts with its title.
    fn description(&self) -> &'static str;

    /// Offers pairs to the memo, each after the pairs that make its two sets.
    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow;

    fn coverage(&self) -> Coverage {
        Coverage::Heuristic
    }

    fn sides(&self) -> Sides {
        Sides::Free
    }

    /// Whether it is sure to pass [`DISCARD_LIMIT`], so that it need not start.
    fn is_too_large(&self, _graph: &Hypergraph) -> bool {
        false
    }

    /// How many candidates it may look at and discard, when it may cost this many pairs.
    fn discard_limit(&self, _pair_limit: u64) -> u64 {
        DISCARD_LIMIT
    }
}

impl dyn Enumerator {
    /// Whether it can take exponential time, and so is subject to the gate and the budget.
    pub fn is_exhaustive(&self) -> bool {
        self.coverage() != Coverage::Heuristic
    }
}

/// The trees of which an enumerator finds the cheapest, when it finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    AllTrees,
    LeftDeepTrees,
    /// None: it takes polynomial time, and promises nothing.
    Heuristic,
}

/// Which inputs of a pair the cost model may exchange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Free,
    /// Only two single relations: a join stays on the left.
    LeftDeep,
    Fixed,
}

impl Sides {
    pub(crate) fn may_swap(self, left: RelSet) -> bool {
        self == Sides::Free || (self == Sides::LeftDeep && left.is_single())
    }
}
