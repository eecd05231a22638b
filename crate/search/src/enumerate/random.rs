//! QuickPick (Waas and Pellenkoft): builds trees by taking the edges in random order.

use crate::{Algorithm, Edge, Enumerator, Flow, Hypergraph, Memo, Note, RelSet};

pub const RANDOM: Algorithm = &QuickPick;

struct QuickPick;

impl Enumerator for QuickPick {
    fn name(&self) -> &'static str {
        "random"
    }

    fn title(&self) -> &'static str {
        "Random orders"
    }

    fn description(&self) -> &'static str {
        "are drawn and costed, and the memo keeps their best parts."
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        let mut random = fastrand::Rng::with_seed(memo.options.seed);
        for sample in 0..memo.options.samples {
            memo.note(Note::Sample(sample));
            let draw = |edge: &Edge| (random.u32(..), edge.left.lowest(), edge.right.lowest());
            let mut shuffled: Vec<_> = graph.edges().iter().map(draw).collect();
            shuffled.sort_unstable();
            join_along(shuffled.into_iter().map(|(_, a, b)| (a, b)).collect(), memo);
        }
        Flow::Continue(())
    }
}

/// Each edge in turn joins the trees at its ends.
fn join_along(mut edges: Vec<(usize, usize)>, memo: &mut Memo) {
    let mut tree_of: Vec<RelSet> = memo.graph.all().iter().map(RelSet::single).collect();
    // A hyperedge may have to wait for its sides, so go round until no edge can be used.
    let mut waiting = usize::MAX;
    while edges.len() < waiting {
        waiting = edges.len();
        edges.retain(|&(a, b)| {
            let (left, right) = (tree_of[a], tree_of[b]);
            if left != right && memo.try_join(left, right) {
                for relation in (left | right).iter() {
                    tree_of[relation] = left | right;
                }
            }
            tree_of[a] != tree_of[b]
        });
    }
}
