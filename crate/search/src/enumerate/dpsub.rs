//! DPsub: counts through all sets, and splits each in every way. Most sets are not connected.

use crate::{
    Algorithm, Coverage, DISCARD_LIMIT, Enumerator, Flow, Hypergraph, Memo, Receiver, RelSet,
};

pub const DPSUB: Algorithm = &Dpsub;

struct Dpsub;

impl Enumerator for Dpsub {
    fn name(&self) -> &'static str {
        "dpsub"
    }

    fn title(&self) -> &'static str {
        "DPsub"
    }

    fn description(&self) -> &'static str {
        "counts through all sets of relations, and tries every way of splitting each."
    }

    fn coverage(&self) -> Coverage {
        Coverage::AllTrees
    }

    fn is_too_large(&self, graph: &Hypergraph) -> bool {
        graph.all().0 > DISCARD_LIMIT
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        dpsub(graph, memo)
    }
}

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
