//! The size of a search, without running it.

use serde::Serialize;
use ts_rs::TS;

use crate::enumerate::{dphyp, left_deep};
use crate::receiver::{Counter, Meter};
use crate::{Flow, Hypergraph, RelSet, StopReason};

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
        let (left_deep_joins, connected_sets, pairs) = if is_simple && links == relations - 1 {
            let forest = ForestCounts::of(graph);
            (
                Some(extensions(graph)),
                Some(forest.sets),
                Some(forest.pairs),
            )
        } else if is_simple && links == relations * (relations - 1) / 2 {
            let (sets, splits) = (libm::exp2(n), libm::pow(3.0, n));
            (
                Some(n * sets / 2.0 - n),
                Some(sets - 1.0),
                Some((splits - 2.0 * sets + 1.0) / 2.0),
            )
        } else {
            let bushy = enumerated(|counter| dphyp(graph, counter), Counts::ENUMERATION_LIMIT);
            let linear = enumerated(|counter| left_deep(graph, counter), u64::MAX);
            // Two single relations are one pair, but either can be the one that is added.
            let twice = |(_, sets): &(f64, Vec<RelSet>)| {
                sets.iter().filter(|set| set.len() == 2).count() as f64
            };
            let left_deep_joins = linear.map(|counted| counted.0 + twice(&counted));
            (
                left_deep_joins,
                bushy.as_ref().map(|(_, sets)| n + sets.len() as f64),
                bushy.map(|(pairs, _)| pairs),
            )
        };
        let (orders, bushy_trees) = (
            product(1..=relations),
            product(relations..=2 * relations - 2),
        );
        Counts {
            relations,
            orders,
            bushy_trees,
            left_deep_joins,
            connected_sets,
            pairs,
        }
    }
}

/// The pairs that an enumerator reports and the sets that they make, in no order.
fn enumerated(
    enumerate: impl FnOnce(&mut Counter) -> Flow,
    discards: u64,
) -> Option<(f64, Vec<RelSet>)> {
    let mut counter = Counter::new(Meter::new(
        Counts::ENUMERATION_LIMIT,
        discards,
        StopReason::Limit,
    ));
    enumerate(&mut counter).continue_value()?;
    Some((
        counter.meter.pairs as f64,
        counter.seen.into_iter().flatten().collect(),
    ))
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
    let starts = graph
        .all()
        .iter()
        .filter(|_| graph.is_inner() && !graph.is_simple());
    starts
        .filter(|&start| !graph.adjacent_to(start).is_empty())
        .take(4)
        .map(widest_from)
        .fold(graph.islands().len(), usize::max)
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
