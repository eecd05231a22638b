//! Heuristics that commit to one join at a time.

use crate::costing::Planner;
use crate::{Hypergraph, Note, RelSet};

/// What a greedy round minimises.
#[derive(Clone, Copy)]
pub enum Goal {
    /// The join's rows: Fegaras's greedy operator ordering.
    Rows,
    /// The cost of the whole subtree, as DuckDB does.
    Cost,
}

/// Keeps a list of trees, and each round merges the best two. The first pair wins a tie.
pub fn bushy(graph: &Hypergraph, planner: &mut dyn Planner, goal: Goal) {
    // Each tree has the scores of its joins with the trees after it, which no round changes.
    let mut trees: Vec<(RelSet, Vec<(RelSet, f64)>)> = graph
        .all()
        .iter()
        .map(|relation| (RelSet::single(relation), Vec::new()))
        .collect();
    let mut first_new = 1;
    while trees.len() > 1 {
        for i in 0..trees.len() {
            for j in first_new.max(i + 1)..trees.len() {
                let (left, right) = (trees[i].0, trees[j].0);
                let score = score(graph, planner, left, right, goal);
                trees[i].1.extend(score.map(|score| (right, score)));
            }
        }
        let joins = trees
            .iter()
            .flat_map(|(left, joins)| joins.iter().map(|&(right, by)| (*left, right, by)));
        let Some((left, right, _)) = joins.min_by(|a, b| a.2.total_cmp(&b.2)) else {
            return;
        };
        planner.note(Note::Merge(left, right));
        let merged = left | right;
        trees.retain(|(tree, _)| !tree.intersects(merged));
        trees
            .iter_mut()
            .for_each(|(_, joins)| joins.retain(|(other, _)| !other.intersects(merged)));
        first_new = trees.len();
        trees.push((merged, Vec::new()));
    }
}

fn score(
    graph: &Hypergraph,
    planner: &mut dyn Planner,
    left: RelSet,
    right: RelSet,
    goal: Goal,
) -> Option<f64> {
    planner.try_join(graph, left, right).then(|| match goal {
        Goal::Rows => planner.rows(left | right),
        Goal::Cost => planner.cost(left | right),
    })
}

/// Starts from the smallest join of two relations, and adds the relation that keeps the result smallest.
pub fn left_deep(graph: &Hypergraph, planner: &mut dyn Planner) {
    let all = graph.all();
    let later = |first: usize| {
        (all - RelSet::first(first + 1))
            .iter()
            .map(move |next| (RelSet::single(first), next))
    };
    let mut candidates: Vec<(RelSet, usize)> = all.iter().flat_map(later).collect();
    loop {
        let scored = candidates.iter().filter_map(|&(tree, next)| {
            let next = RelSet::single(next);
            planner
                .try_extend(graph, tree, next)
                .then(|| (tree, next, planner.rows(tree | next)))
        });
        let Some((tree, next, _)) = scored.min_by(|a, b| a.2.total_cmp(&b.2)) else {
            return;
        };
        planner.note(Note::Merge(tree, next));
        candidates = (all - tree - next)
            .iter()
            .map(|relation| (tree | next, relation))
            .collect();
    }
}

/// Joins the relations in the order of their numbers, for as long as the next has an edge to the rest.
pub fn seed(graph: &Hypergraph, planner: &mut dyn Planner) {
    for next in 1..graph.relations() {
        if !planner.try_join(graph, RelSet::first(next), RelSet::single(next)) {
            return;
        }
    }
}

/// QuickPick (Waas and Pellenkoft): builds trees by taking the edges in random order.
pub fn random(graph: &Hypergraph, planner: &mut dyn Planner, samples: u32, seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    for sample in 0..samples {
        planner.note(Note::Sample(sample));
        let mut tree_of: Vec<RelSet> = graph.all().iter().map(RelSet::single).collect();
        let mut edges: Vec<(u32, usize, usize)> = graph
            .edges()
            .iter()
            .map(|edge| (random.u32(..), edge.left.lowest(), edge.right.lowest()))
            .collect();
        edges.sort_unstable();
        // A hyperedge may have to wait for its sides, so go round until no edge can be used.
        let mut waiting = usize::MAX;
        while edges.len() < waiting {
            waiting = edges.len();
            edges.retain(|&(_, a, b)| {
                let (left, right) = (tree_of[a], tree_of[b]);
                if left != right && planner.try_join(graph, left, right) {
                    (left | right)
                        .iter()
                        .for_each(|relation| tree_of[relation] = left | right);
                }
                tree_of[a] != tree_of[b]
            });
        }
    }
}
