//! Which relations exchange filters, and in what order.

use super::graph::JoinGraph;

/// The forward pass sends a filter along each link from the relation that is earlier in `order`.
/// The backward pass sends one the other way.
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
            let members: Vec<usize> = order
                .iter()
                .copied()
                .filter(|&relation| class.holds(relation))
                .collect();
            links.extend(members.windows(2).map(|pair| (pair[0], pair[1])));
        }
        links.sort_unstable();
        links.dedup();
        Schedule { order, links }
    }

    /// LargestRoot (Zhao et al., SIGMOD 2025): Prim's maximum spanning tree from the largest table, with
    /// an edge weighing as much as the keys that it joins. Filters go to the root, then back out.
    pub fn largest_root(graph: &JoinGraph, sizes: &[f64]) -> Schedule {
        // Each relation outside the tree, with its heaviest edge into it.
        let mut outside: Vec<(usize, usize, usize)> = (0..sizes.len())
            .rev()
            .map(|relation| (relation, 0, 0))
            .collect();
        let (mut order, mut links) = (Vec::new(), Vec::new());
        while let Some(next) = (0..outside.len()).max_by(|&a, &b| {
            outside[a]
                .1
                .cmp(&outside[b].1)
                .then(sizes[outside[a].0].total_cmp(&sizes[outside[b].0]))
        }) {
            let (added, weight, parent) = outside.remove(next);
            order.push(added);
            links.extend((weight > 0).then_some((added, parent)));
            for (relation, weight, parent) in &mut outside {
                let shared = graph.shared(*relation, added).count();
                // Of equally heavy edges the latest wins, which chains the tables of a class from small to large.
                if shared >= *weight {
                    (*weight, *parent) = (shared, added);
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
        let relations = tree
            .order
            .iter()
            .filter(|&&relation| class.holds(relation))
            .count();
        tree.links
            .iter()
            .filter(|&&(a, b)| class.holds(a) && class.holds(b))
            .count()
            + 1
            == relations
    })
}
