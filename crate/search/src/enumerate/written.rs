//! No search: the joins of the query, or of a forced tree, are only costed.

use crate::{Algorithm, Enumerator, Flow, Hypergraph, Memo, Receiver, Sides};

pub const WRITTEN: Algorithm = &Written;

struct Written;

impl Enumerator for Written {
    fn name(&self) -> &'static str {
        "written"
    }

    fn title(&self) -> &'static str {
        "Written order"
    }

    fn description(&self) -> &'static str {
        "is kept: there is no search, and the joins are only costed."
    }

    fn sides(&self) -> Sides {
        Sides::Fixed
    }

    fn enumerate(&self, graph: &Hypergraph, memo: &mut Memo) -> Flow {
        for &(left, right) in memo.options.tree.as_deref().unwrap_or(graph.written()) {
            memo.pair(left, right)?;
        }
        Flow::Continue(())
    }
}
