//! Join problems without SQL: a graph of rows and selectivities, and the algorithms that order it.

pub use engine::query_graph::{GraphProblem, GraphShape, Sandbox};
pub use search::Counts;
use search::{ENUMERATORS, Enumerator, enumerate};

pub use crate::experiment::{Judgement, PlanSpaceView, Race};

/// An entrant of a [race](crate::Run::race): one of the built-in enumerators, or your own.
#[derive(Clone, Copy)]
pub struct Algorithm(pub &'static dyn Enumerator);

#[expect(missing_docs, non_upper_case_globals, reason = "they read as variants")]
impl Algorithm {
    pub const Dphyp: Algorithm = Algorithm(enumerate::DPHYP);
    pub const Dpsize: Algorithm = Algorithm(enumerate::DPSIZE);
    pub const Dpsub: Algorithm = Algorithm(enumerate::DPSUB);
    pub const LeftDeep: Algorithm = Algorithm(enumerate::LEFT_DEEP);
    pub const Greedy: Algorithm = Algorithm(enumerate::GREEDY);
    pub const GreedyCost: Algorithm = Algorithm(enumerate::GREEDY_COST);
    pub const GreedyLeftDeep: Algorithm = Algorithm(enumerate::GREEDY_LEFT_DEEP);
    pub const Ikkbz: Algorithm = Algorithm(enumerate::IKKBZ);
    pub const Linearized: Algorithm = Algorithm(enumerate::LINEARIZED);
    pub const Random: Algorithm = Algorithm(enumerate::RANDOM);
    pub const Written: Algorithm = Algorithm(enumerate::WRITTEN);

    /// Every choice of the setting `search.algorithm`.
    pub const ALL: [Algorithm; ENUMERATORS.len()] = {
        let (mut all, mut at) = ([Algorithm::Dphyp; ENUMERATORS.len()], 0);
        while at < all.len() {
            all[at] = Algorithm(ENUMERATORS[at]);
            at += 1;
        }
        all
    };
}
