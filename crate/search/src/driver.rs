//! Runs the requested algorithm within its limits, and falls back when it cannot finish.

use crate::costing::{Costing, Planner, Sides};
use crate::count::{ForestCounts, widest_choice};
use crate::enumerate::greedy::{self, Goal};
use crate::enumerate::{dphyp, dpsize, dpsub, ikkbz, left_deep};
use crate::log::Hooks;
use crate::memo::{Dense, Hashed, Memo};
use crate::receiver::Counter;
use crate::{
    Algorithm, Cardinalities, DISCARD_LIMIT, Flow, Hypergraph, JoinTree, Log, Note, Options,
    Receiver, RelSet, StopReason,
};

/// Below this many relations, running into a budget is about as quick as counting ahead.
const COUNT_FIRST_FROM: usize = 18;

/// The result of a search.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub tree: JoinTree,
    /// The algorithm that ran last: the requested one, unless `stop` says why not.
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
    options: &Options,
) -> Outcome {
    search_with(graph, cardinalities, options, &mut ())
}

/// The same search, with a log. `pairs` is what [`search`] reported, and only sizes the log.
pub fn record(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    options: &Options,
    pairs: u64,
) -> (Outcome, Log) {
    let mut log = Log::new(graph.relations(), pairs as usize);
    (search_with(graph, cardinalities, options, &mut log), log)
}

/// Costs the tree that has these joins, inputs first, each with its left input probing.
pub fn cost_tree(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    options: &Options,
    joins: Vec<(RelSet, RelSet)>,
) -> JoinTree {
    search(
        graph,
        cardinalities,
        &Options {
            algorithm: Algorithm::Written,
            tree: Some(joins),
            ..options.clone()
        },
    )
    .tree
}

fn search_with(
    graph: &Hypergraph,
    cardinalities: &mut dyn Cardinalities,
    options: &Options,
    hooks: &mut impl Hooks,
) -> Outcome {
    let least = ForestCounts::of(graph);
    let admitted = admit(graph, options, least);
    let is_exhaustive = options.algorithm.is_exhaustive() && admitted.is_continue();
    let sets = if is_exhaustive {
        least.sets.min(options.pair_limit().0 as f64)
    } else {
        1.0
    };
    match Dense::suited_to(graph.relations(), sets) {
        Some(memo) => drive(
            graph,
            options,
            admitted,
            Costing::new(graph, cardinalities, options, memo, hooks),
        ),
        None => drive(
            graph,
            options,
            admitted,
            Costing::new(graph, cardinalities, options, Hashed::default(), hooks),
        ),
    }
}

/// Whether the requested algorithm may start.
fn admit(graph: &Hypergraph, options: &Options, least: ForestCounts) -> Flow {
    let Options { algorithm, .. } = *options;
    if !algorithm.is_exhaustive() {
        return Flow::Continue(());
    }
    if options
        .relation_gate
        .is_some_and(|gate| graph.relations() >= gate)
    {
        return Flow::Break(StopReason::Gate);
    }
    if algorithm == Algorithm::Dpsub && graph.all().0 > DISCARD_LIMIT {
        return Flow::Break(StopReason::Limit);
    }
    if !options.count_first || graph.relations() < COUNT_FIRST_FROM {
        return Flow::Continue(());
    }
    let (limit, reason) = options.pair_limit();
    let least_pairs = if algorithm.is_exact() {
        least.pairs
    } else {
        least.sets - graph.relations() as f64
    };
    if least_pairs.max(libm::exp2(widest_choice(graph) as f64) - graph.relations() as f64)
        >= limit as f64
    {
        Flow::Break(reason)
    } else if algorithm.is_exact() {
        let meter = Options {
            algorithm: Algorithm::Dphyp,
            ..options.clone()
        }
        .meter();
        dphyp(graph, &mut Counter::for_dphyp(graph, meter))
    } else {
        left_deep(graph, &mut Counter::new(options.meter()))
    }
}

fn drive<M: Memo, H: Hooks>(
    graph: &Hypergraph,
    options: &Options,
    admitted: Flow,
    mut costing: Costing<M, H>,
) -> Outcome {
    let mut algorithm = options.algorithm;
    let mut stop = match admitted {
        Flow::Continue(()) => attempt(graph, options, algorithm, &mut costing),
        Flow::Break(reason) => reason,
    };
    let first_stop = stop;
    let fallback = if options.fallback.is_exhaustive() {
        Algorithm::Greedy
    } else {
        options.fallback
    };
    // The written tree is always legal, so the last of these cannot fail.
    for next in [fallback, Algorithm::Greedy, Algorithm::Written] {
        if stop != StopReason::Finished && next != algorithm {
            costing.note(Note::Stop(algorithm, stop));
            if next == Algorithm::Linearized {
                // One order can miss a good bushy tree of a cyclic graph, and greedy costs little.
                attempt(graph, options, Algorithm::Greedy, &mut costing);
            }
            algorithm = next;
            stop = attempt(graph, options, algorithm, &mut costing);
        }
    }
    Outcome {
        algorithm,
        stop: first_stop,
        pairs: costing.meter.pairs,
        candidates: costing.meter.pairs + costing.meter.discarded,
        exact: algorithm.is_exact(),
        tree: costing.finish(),
    }
}

fn attempt<M: Memo, H: Hooks>(
    graph: &Hypergraph,
    options: &Options,
    algorithm: Algorithm,
    costing: &mut Costing<M, H>,
) -> StopReason {
    costing.note(Note::Start(algorithm));
    costing.sides = match algorithm {
        Algorithm::LeftDeep | Algorithm::GreedyLeftDeep | Algorithm::Ikkbz => Sides::LeftDeep,
        Algorithm::Written => Sides::Fixed,
        _ => Sides::Free,
    };
    let flow = match algorithm {
        Algorithm::Dphyp => dphyp(graph, costing),
        Algorithm::Dpsize => dpsize(graph, costing),
        Algorithm::Dpsub => dpsub(graph, costing),
        Algorithm::LeftDeep => left_deep(graph, costing),
        _ => {
            costing.meter.lift_limits();
            heuristic(graph, options, algorithm, costing)
        }
    };
    match flow {
        Flow::Break(reason) => reason,
        Flow::Continue(()) if costing.contains(graph.all()) => StopReason::Finished,
        Flow::Continue(()) => StopReason::NoPlan,
    }
}

fn heuristic(
    graph: &Hypergraph,
    options: &Options,
    algorithm: Algorithm,
    planner: &mut dyn Planner,
) -> Flow {
    if options.seed_greedy && matches!(algorithm, Algorithm::Greedy | Algorithm::GreedyCost) {
        planner.note(Note::Seed);
        greedy::seed(graph, planner);
    }
    match algorithm {
        Algorithm::Greedy => greedy::bushy(graph, planner, Goal::Rows),
        Algorithm::GreedyCost => greedy::bushy(graph, planner, Goal::Cost),
        Algorithm::GreedyLeftDeep => greedy::left_deep(graph, planner),
        Algorithm::Ikkbz => ikkbz::ikkbz(graph, planner),
        Algorithm::Linearized => ikkbz::linearized(graph, planner),
        Algorithm::Random => greedy::random(graph, planner, options.samples, options.seed),
        _ => {
            let joins = options.tree.as_deref().unwrap_or(graph.written());
            return joins
                .iter()
                .try_for_each(|&(left, right)| planner.pair(left, right));
        }
    }
    Flow::Continue(())
}
