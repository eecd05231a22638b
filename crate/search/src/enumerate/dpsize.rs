//! DPsize: builds the plans of each size from every two smaller plans. Most candidates overlap.

use crate::{Algorithm, Coverage, Enumerator, Flow, Hypergraph, Memo, Receiver, RelSet};

pub const DPSIZE: Algorithm = &Dpsize;

struct Dpsize;

impl Enumerator for Dpsize {
    fn name(&self) -> &'static str {
        "dpsize"
    }

    fn title(&self) -> &'static str {
        "DPsize"
    }

    fn description(&self) -> &'static str {
        "builds the plans of each size by trying every two smaller plans together."
    }

    fn coverage(&self) -> Coverage {
        Coverage::AllTrees
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        dpsize(graph, memo)
    }
}

pub fn dpsize(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    let singles: Vec<RelSet> = graph.all().iter().map(RelSet::single).collect();
    let mut by_size = vec![Vec::new(), singles];
    for size in 2..=graph.relations() {
        let mut found = Vec::new();
        for small in 1..=size / 2 {
            for (index, &a) in by_size[size - small].iter().enumerate() {
                let first = if 2 * small == size { index + 1 } else { 0 };
                for &b in &by_size[small][first..] {
                    if a.intersects(b) || !graph.joinable(a, b) {
                        receiver.discard()?;
                        continue;
                    }
                    if !receiver.contains(a | b) {
                        found.push(a | b);
                    }
                    let (left, right) = if a.lowest() < b.lowest() {
                        (a, b)
                    } else {
                        (b, a)
                    };
                    receiver.pair(left, right)?;
                }
            }
        }
        by_size.push(found);
    }
    Flow::Continue(())
}
