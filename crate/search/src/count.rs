//! The size of a search, without running it.

use serde::Serialize;
use ts_rs::TS;

use crate::enumerate::{dphyp, left_deep};
use crate::receiver::{Counter, Meter};
use crate::{Hypergraph, RelSet, StopReason};

/// How much there is to search in one graph. A count that has no closed form, and is too large to
/// reach by enumeration, is absent.
#[derive(Clone, Copy, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "SearchCounts")]
pub struct Counts {
    pub relations: usize,
    /// n!: the left-deep orders, cross products included.
    pub orders: f64,
    /// n! times the Catalan number: all trees, with cross products and mirror images.
    pub bushy_trees: f64,
    /// The ways to add one relation to a connected set, which left-deep DP costs.
    pub left_deep_joins: Option<f64>,
    pub connected_sets: Option<f64>,
    pub pairs: Option<f64>,
}

impl Counts {
    /// Enumerating for a count stops here, so that a slider stays live.
    pub const ENUMERATION_LIMIT: u64 = 1_000_000;

    pub fn of(graph: &Hypergraph) -> Counts {
        let relations = graph.relations();
        let n = relations as f64;
        let product = |factors: std::ops::RangeInclusive<usize>| {
            factors.map(|factor| factor as f64).product::<f64>()
        };
        let links = graph
            .all()
            .iter()
            .map(|relation| graph.adjacent_to(relation).len())
            .sum::<usize>()
            / 2;
        let is_simple = graph.is_simple() && graph.islands().is_empty();
        let mut counts = Counts {
            relations,
            orders: product(1..=relations),
            bushy_trees: product(relations..=2 * relations - 2),
            left_deep_joins: None,
            connected_sets: None,
            pairs: None,
        };
        if is_simple && links == relations - 1 {
            let forest = ForestCounts::of(graph);
            counts.left_deep_joins = Some(extensions(graph));
            counts.connected_sets = Some(forest.sets);
            counts.pairs = Some(forest.pairs);
        } else if is_simple && links == relations * (relations - 1) / 2 {
            let (sets, splits) = (libm::exp2(n), libm::pow(3.0, n));
            counts.left_deep_joins = Some(n * sets / 2.0 - n);
            counts.connected_sets = Some(sets - 1.0);
            counts.pairs = Some((splits - 2.0 * sets + 1.0) / 2.0);
        } else {
            counts.enumerate(graph);
        }
        counts
    }

    fn enumerate(&mut self, graph: &Hypergraph) {
        let limit = Counts::ENUMERATION_LIMIT;
        let mut bushy = Counter::new(Meter::new(limit, limit, StopReason::Limit));
        if dphyp(graph, &mut bushy).is_continue() {
            self.pairs = Some(bushy.meter.pairs as f64);
            self.connected_sets =
                Some((self.relations + bushy.seen.iter().flatten().count()) as f64);
        }
        let mut linear = Counter::new(Meter::new(limit, u64::MAX, StopReason::Limit));
        if left_deep(graph, &mut linear).is_continue() {
            // Two single relations are one pair, but either can be the one that is added.
            let twice = linear
                .seen
                .iter()
                .flatten()
                .filter(|set| set.len() == 2)
                .count();
            self.left_deep_joins = Some(linear.meter.pairs as f64 + twice as f64);
        }
    }
}

/// In a tree, a relation can be added to each connected set that holds a neighbour and not the relation.
fn extensions(graph: &Hypergraph) -> f64 {
    let beyond = |relation: usize, neighbour: usize| {
        let mut unvisited = graph.all() - RelSet::from_iter([relation, neighbour]);
        ForestCounts::default()
            .add_subtree(graph, neighbour, &mut unvisited)
            .sets
    };
    let around = |relation| {
        graph
            .adjacent_to(relation)
            .iter()
            .map(move |neighbour| (relation, neighbour))
    };
    graph
        .all()
        .iter()
        .flat_map(around)
        .map(|(relation, neighbour)| beyond(relation, neighbour))
        .sum()
}

/// The most relations that could each be added to one connected set by an inner join. Any subset of them
/// can be, so there are at least 2 to that power of sets. Unlike [`ForestCounts`], this sees hyperedges.
pub(crate) fn widest_choice(graph: &Hypergraph) -> usize {
    let widest_from = |start: usize| {
        let (mut set, mut widest) = (RelSet::single(start), 0);
        loop {
            let next: RelSet = (graph.all() - set)
                .iter()
                .filter(|&next| graph.connects(set, RelSet::single(next)))
                .collect();
            if next.is_empty() {
                return widest;
            }
            (set, widest) = (set | next, widest.max(next.len()));
        }
    };
    let mut widest = graph.islands().len();
    if graph.is_inner() && !graph.is_simple() {
        let starts = graph
            .all()
            .iter()
            .filter(|&start| !graph.adjacent_to(start).is_empty());
        widest = starts.take(4).map(widest_from).fold(widest, usize::max);
    }
    widest
}

/// The connected sets and the pairs of a spanning forest of the simple edges: exact for an acyclic
/// graph of inner joins, and a lower bound for a graph with more edges.
#[derive(Clone, Copy, Debug, Default)]
pub struct ForestCounts {
    pub sets: f64,
    pub pairs: f64,
}

impl ForestCounts {
    pub fn of(graph: &Hypergraph) -> ForestCounts {
        let mut total = ForestCounts::default();
        let mut unvisited = graph.all();
        // A bushy tree has the most subtrees, so start from the best-connected relation.
        while let Some(root) = unvisited
            .iter()
            .max_by_key(|&relation| graph.adjacent_to(relation).len())
        {
            unvisited = unvisited - RelSet::single(root);
            total.add_subtree(graph, root, &mut unvisited);
        }
        total
    }

    /// Adds the sets of a subtree, and returns the counts for those that hold its root. A connected set
    /// of a tree can be split at each of its edges, so its pairs are its edges.
    fn add_subtree(
        &mut self,
        graph: &Hypergraph,
        root: usize,
        unvisited: &mut RelSet,
    ) -> ForestCounts {
        let children = graph.adjacent_to(root) & *unvisited;
        *unvisited = *unvisited - children;
        let mut rooted = ForestCounts {
            sets: 1.0,
            pairs: 0.0,
        };
        for child in children.iter() {
            let below = self.add_subtree(graph, child, unvisited);
            rooted.pairs =
                rooted.pairs * (1.0 + below.sets) + rooted.sets * (below.pairs + below.sets);
            rooted.sets *= 1.0 + below.sets;
        }
        self.sets += rooted.sets;
        self.pairs += rooted.pairs;
        rooted
    }
}
