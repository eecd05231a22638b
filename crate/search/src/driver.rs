//! Runs the requested enumerator within its limits, and falls back when it cannot finish.

use crate::count::{ForestCounts, widest_choice};
use crate::enumerate::{DPHYP, GREEDY, LINEARIZED, WRITTEN, dphyp, left_deep};
use crate::receiver::Counter;
use crate::{
    Algorithm, Cardinalities, Coster, Coverage, Flow, Hypergraph, JoinTree, Log, Memo, Note,
    Options, Receiver, RelSet, StopReason,
};

/// Below this many relations, running into a budget is about as quick as counting ahead.
const COUNT_FIRST_FROM: usize = 18;

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Solution {
    pub tree: JoinTree,
    /// The enumerator that ran last: the requested one, unless `stop` says why not.
    pub algorithm: Algorithm,
    pub stop: StopReason,
    /// The pairs that were costed.
    pub pairs: u64,
    /// Those, and the candidates that were looked at and discarded.
    pub candidates: u64,
    /// No tree that the graph allows is cheaper.
    pub exact: bool,
}

/// Finds a join tree for the whole graph.
pub fn search(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    coster: &dyn Coster,
    options: &Options,
) -> Solution {
    solve(graph, cardinalities, coster, options, None)
}

/// The same search, with a log. `pairs` is what [`search`] reported, and only sizes the log.
pub fn record(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    coster: &dyn Coster,
    options: &Options,
    pairs: u64,
) -> (Solution, Log) {
    let mut log = Log::new(graph.relations(), pairs as usize);
    let solution = solve(graph, cardinalities, coster, options, Some(&mut log));
    (solution, log)
}

/// Costs the tree that has these joins, inputs first, each with its left input as the outer one.
pub fn cost_tree(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    coster: &dyn Coster,
    options: &Options,
    joins: Vec<(RelSet, RelSet)>,
) -> JoinTree {
    let forced = Options {
        algorithm: WRITTEN,
        tree: Some(joins),
        ..options.clone()
    };
    search(graph, cardinalities, coster, &forced).tree
}

/// Costs a plan that was found under other estimates or weights. It keeps its methods as well as its order.
pub fn reprice(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    coster: &dyn Coster,
    options: &Options,
    tree: &JoinTree,
) -> JoinTree {
    if coster.chooses_methods() {
        tree.with_paths_repriced(graph, cardinalities, coster)
    } else {
        cost_tree(graph, cardinalities, coster, options, tree.joins())
    }
}

fn solve<'a>(
    graph: &'a Hypergraph,
    cardinalities: &'a mut dyn Cardinalities,
    coster: &'a dyn Coster,
    options: &'a Options,
    log: Option<&'a mut Log>,
) -> Solution {
    let mut algorithm = options.algorithm;
    let mut admission = Flow::Continue(());
    let mut sets = 1.0;
    if algorithm.is_exhaustive() {
        let least = ForestCounts::of(graph);
        admission = admit(graph, options, least);
        if admission.is_continue() {
            sets = least.sets.min(options.pair_limit().0 as f64);
        }
    }
    let mut memo = Memo::new(graph, cardinalities, coster, options, sets, log);
    let first_stop = match admission {
        Flow::Continue(()) => attempt(algorithm, &mut memo),
        Flow::Break(reason) => reason,
    };

    let fallback = if options.fallback.is_exhaustive() {
        GREEDY
    } else {
        options.fallback
    };
    let mut stop = first_stop;
    // The written tree is always legal, so the last of these cannot fail.
    for next in [fallback, GREEDY, WRITTEN] {
        if stop != StopReason::Finished && next != algorithm {
            memo.note(Note::Stop(algorithm, stop));
            if next == LINEARIZED {
                // One order can miss a good bushy tree of a cyclic graph, and greedy costs little.
                attempt(GREEDY, &mut memo);
            }
            algorithm = next;
            stop = attempt(algorithm, &mut memo);
        }
    }
    Solution {
        algorithm,
        stop: first_stop,
        pairs: memo.meter.pairs,
        candidates: memo.meter.pairs + memo.meter.discarded,
        exact: algorithm.coverage() == Coverage::AllTrees,
        tree: memo.finish(),
    }
}

/// Whether the requested exhaustive search may start. `least` is a lower bound on its size.
fn admit(graph: &Hypergraph, options: &Options, least: ForestCounts) -> Flow {
    let relations = graph.relations();
    if options.relation_gate.is_some_and(|gate| relations >= gate) {
        return Flow::Break(StopReason::Gate);
    }
    if options.algorithm.is_too_large(graph) {
        return Flow::Break(StopReason::Limit);
    }
    if !options.count_first || relations < COUNT_FIRST_FROM {
        return Flow::Continue(());
    }
    let is_bushy = options.algorithm.coverage() == Coverage::AllTrees;
    let in_forest = if is_bushy {
        least.pairs
    } else {
        least.sets - relations as f64
    };
    let around_hub = libm::exp2(widest_choice(graph) as f64) - relations as f64;
    let (limit, reason) = options.pair_limit();
    if in_forest.max(around_hub) >= limit as f64 {
        Flow::Break(reason)
    } else if is_bushy {
        let meter = Options {
            algorithm: DPHYP,
            ..options.clone()
        }
        .meter();
        dphyp(graph, &mut Counter::for_dphyp(graph, meter))
    } else {
        left_deep(graph, &mut Counter::new(options.meter()))
    }
}

fn attempt(algorithm: Algorithm, memo: &mut Memo) -> StopReason {
    memo.note(Note::Start(algorithm));
    memo.sides = algorithm.sides();
    if !algorithm.is_exhaustive() {
        memo.meter.lift_limits();
    }
    match algorithm.enumerate(memo.graph, memo) {
        Flow::Break(reason) => reason,
        Flow::Continue(()) if memo.contains(memo.graph.all()) => StopReason::Finished,
        Flow::Continue(()) => StopReason::NoPlan,
    }
}
