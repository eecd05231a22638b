//! Selinger's order: level k joins one more relation to each plan of k − 1.

use crate::{Algorithm, Coverage, Enumerator, Flow, Hypergraph, Memo, Receiver, RelSet, Sides};

pub const LEFT_DEEP: Algorithm = &LeftDeep;

struct LeftDeep;

impl Enumerator for LeftDeep {
    fn name(&self) -> &'static str {
        "left-deep"
    }

    fn title(&self) -> &'static str {
        "Left-deep DP"
    }

    fn description(&self) -> &'static str {
        "works in passes: pass k joins one more relation to each best plan of k − 1."
    }

    fn coverage(&self) -> Coverage {
        Coverage::LeftDeepTrees
    }

    fn sides(&self) -> Sides {
        Sides::LeftDeep
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        left_deep(graph, memo)
    }
}

pub fn left_deep(graph: &Hypergraph, receiver: &mut impl Receiver) -> Flow {
    let mut level: Vec<RelSet> = graph.all().iter().map(RelSet::single).collect();
    while !level.is_empty() {
        let mut next_level = Vec::new();
        for &plan in &level {
            // Two single relations are one pair; the receiver tries both as the outer input.
            let taken = if plan.is_single() {
                RelSet::first(plan.lowest() + 1)
            } else {
                plan
            };
            for next in (graph.all() - taken).iter().map(RelSet::single) {
                let is_pair =
                    graph.extends(plan, next) || (plan.is_single() && graph.extends(next, plan));
                if !is_pair {
                    receiver.discard()?;
                    continue;
                }
                if !receiver.contains(plan | next) {
                    next_level.push(plan | next);
                }
                receiver.pair(plan, next)?;
            }
        }
        level = next_level;
    }
    Flow::Continue(())
}
