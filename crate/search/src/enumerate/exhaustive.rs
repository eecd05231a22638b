//! The dynamic programs that generate candidates and test them.

use crate::{Flow, Hypergraph, Receiver, RelSet};

fn singles(graph: &Hypergraph) -> Vec<RelSet> {
    graph.all().iter().map(RelSet::single).collect()
}

/// Reports a candidate as a pair or as discarded, and lists a pair's union if that is new.
#[inline]
fn report(
    receiver: &mut impl Receiver,
    is_pair: bool,
    (left, right): (RelSet, RelSet),
    found: &mut Vec<RelSet>,
) -> Flow {
    if !is_pair {
        return receiver.discard();
    }
    if !receiver.contains(left | right) {
        found.push(left | right);
    }
    receiver.pair(left, right)
}

/// DPsize: builds the plans of each size from every two smaller plans. Most candidates overlap.
pub fn dpsize(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    let mut by_size = vec![Vec::new(), singles(graph)];
    for size in 2..=graph.relations() {
        let mut found = Vec::new();
        for small in 1..=size / 2 {
            for (index, &a) in by_size[size - small].iter().enumerate() {
                let first = if 2 * small == size { index + 1 } else { 0 };
                for &b in &by_size[small][first..] {
                    let pair = if a.only_lowest() < b.only_lowest() {
                        (a, b)
                    } else {
                        (b, a)
                    };
                    report(
                        receiver,
                        !a.intersects(b) && graph.joinable(a, b),
                        pair,
                        &mut found,
                    )?;
                }
            }
        }
        by_size.push(found);
    }
    Flow::Continue(())
}

/// DPsub: counts through all sets, and splits each in every way. Most sets are not connected.
pub fn dpsub(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    let is_simple = graph.is_simple() && graph.islands().is_empty();
    for set in graph.all().subsets().filter(|set| !set.is_single()) {
        if is_simple && !is_connected(graph, set) {
            receiver.discard()?;
            continue;
        }
        for right in (set - set.only_lowest()).subsets() {
            let left = set - right;
            if receiver.contains(left) && receiver.contains(right) && graph.joinable(left, right) {
                receiver.pair(left, right)?;
            } else {
                receiver.discard()?;
            }
        }
    }
    Flow::Continue(())
}

fn is_connected(graph: &Hypergraph, set: RelSet) -> bool {
    let (mut reached, mut frontier) = (RelSet::EMPTY, set.only_lowest());
    while !frontier.is_empty() {
        reached |= frontier;
        frontier = (graph.adjacent(frontier) & set) - reached;
    }
    reached == set
}

/// Selinger's order: pass k joins one more relation to each plan of k − 1.
pub fn left_deep(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    let mut plans = singles(graph);
    while !plans.is_empty() {
        let mut found = Vec::new();
        for &plan in &plans {
            // Two single relations are one pair; the receiver tries both as the outer input.
            let taken = if plan.is_single() {
                RelSet::first(plan.lowest() + 1)
            } else {
                plan
            };
            for next in (graph.all() - taken).iter().map(RelSet::single) {
                let is_pair =
                    graph.extends(plan, next) || (plan.is_single() && graph.extends(next, plan));
                report(receiver, is_pair, (plan, next), &mut found)?;
            }
        }
        plans = found;
    }
    Flow::Continue(())
}
