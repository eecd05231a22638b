//! The size of a search, without running it.

use crate::{Hypergraph, RelSet};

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
        while let Some(root) = unvisited.iter().max_by_key(|&relation| graph.adjacent_to(relation).len()) {
            unvisited = unvisited - RelSet::single(root);
            total.add_subtree(graph, root, &mut unvisited);
        }
        total
    }

    /// Adds the sets of a subtree, and returns the counts for those that hold its root. A connected set
    /// of a tree can be split at each of its edges, so its pairs are its edges.
    fn add_subtree(&mut self, graph: &Hypergraph, root: usize, unvisited: &mut RelSet) -> ForestCounts {
        let children = graph.adjacent_to(root) & *unvisited;
        *unvisited = *unvisited - children;
        let mut rooted = ForestCounts { sets: 1.0, pairs: 0.0 };
        for child in children.iter() {
            let below = self.add_subtree(graph, child, unvisited);
            rooted.pairs = rooted.pairs * (1.0 + below.sets) + rooted.sets * (below.pairs + below.sets);
            rooted.sets *= 1.0 + below.sets;
        }
        self.sets += rooted.sets;
        self.pairs += rooted.pairs;
        rooted
    }
}
