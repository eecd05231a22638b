//! Which relations exchange filters, and in what order.

use super::graph::JoinGraph;

/// The forward phase sends a filter along each link from the relation that is earlier in `order`.
/// The backward phase sends one the other way.
pub(super) struct Schedule {
    pub order: Vec<usize>,
    pub links: Vec<(usize, usize)>,
}

impl Schedule {
    /// Predicate Transfer (Yang et al., CIDR 2024): from smaller tables to larger ones. Within a class
    /// only neighbours in size are linked, since a filter carries all that its source has received.
    pub fn small_to_large(graph: &JoinGraph, sizes: &[f64]) -> Schedule {
        let mut order: Vec<usize> = (0..sizes.len()).collect();
        order.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
        let mut links = Vec::new();
        for class in &graph.classes {
            let mut members = order.clone();
            members.retain(|&relation| class.holds(relation));
            links.extend(members.windows(2).map(|pair| (pair[0], pair[1])));
        }
        links.sort_unstable();
        links.dedup();
        Schedule { order, links }
    }

    /// LargestRoot (Zhao et al., SIGMOD 2025): Prim's maximum spanning tree from the largest table, with
    /// an edge weighing as much as the keys that it joins. Filters go to the root, then back out.
    pub fn largest_root(graph: &JoinGraph, sizes: &[f64]) -> Schedule {
        let mut outside: Vec<usize> = (0..sizes.len()).rev().collect();
        // For each relation outside the tree, its heaviest edge into it: the weight, and the other end.
        let (mut weights, mut parents) = (vec![0; sizes.len()], vec![0; sizes.len()]);
        let (mut order, mut links) = (Vec::new(), Vec::new());
        while let Some(&added) = outside.iter().max_by(|&&a, &&b| {
            let by_weight = weights[a].cmp(&weights[b]);
            by_weight.then(sizes[a].total_cmp(&sizes[b]))
        }) {
            outside.retain(|&relation| relation != added);
            order.push(added);
            if weights[added] > 0 {
                links.push((added, parents[added]));
            }
            for &relation in &outside {
                let shared = graph.shared(relation, added).count();
                // Of equally heavy edges the latest wins, which chains the tables of a class from small to large.
                if shared >= weights[relation] {
                    (weights[relation], parents[relation]) = (shared, added);
                }
            }
        }
        order.reverse();
        Schedule { order, links }
    }
}

/// Whether the graph is α-acyclic: it is if a maximum spanning tree connects the relations of every class.
pub(super) fn is_acyclic(graph: &JoinGraph, tree: &Schedule) -> bool {
    graph.classes.iter().all(|class| {
        let relations = tree.order.iter().filter(|&&relation| class.holds(relation));
        let is_inside = |&&(a, b): &&(usize, usize)| class.holds(a) && class.holds(b);
        tree.links.iter().filter(is_inside).count() + 1 == relations.count()
    })
}
