//! The fork and the join search, as steps and views.

mod algorithms;
mod browse;
mod caption;
mod fate;
mod graph;
mod inside;
mod lattice;
mod memo;
mod memo_table;
mod path_text;
mod paths;
mod progress;
mod set_plan;
mod trace;
mod view;

use optimizer::join_order::{SearchedBlock, tree_text};
use plan::Result;
use plan::caption::count;

pub use self::algorithms::*;
pub use self::browse::*;
pub use self::graph::positions;
pub use self::inside::*;
pub use self::lattice::*;
pub use self::memo_table::*;
use self::path_text::physical_text;
pub use self::paths::{CandidateFate, CandidateView, PassWindow};
pub use self::progress::*;
pub use self::set_plan::*;
pub use self::trace::SearchTrace;
pub use self::view::*;
use crate::Timeline;
pub use crate::formula::{Formula, FormulaTerm};
pub use engine::{AliasTree, SearchSummary};

/// A tree in one line: with its methods if it has any, and otherwise as `search.tree` reads it.
pub fn plan_text(searched: &SearchedBlock, tree: &search::JoinTree) -> String {
    if tree.path.is_some() {
        physical_text(searched, tree, usize::MAX)
    } else {
        tree_text(&searched.block, tree)
    }
}

impl SearchTrace {
    /// `3 relations, 2 edges`.
    pub fn fork_summary(&self) -> String {
        let (relations, edges) = (self.graph.relations.len(), self.graph.edges.len());
        format!(
            "{}, {}",
            count(relations, "relation", "relations"),
            count(edges, "edge", "edges")
        )
    }
}

/// A step outside every search shows the last one whose order runs, or the first as it will begin.
/// A query with no join has no graph, and an empty memo.
impl Timeline {
    pub fn graph_at(&self, step: usize) -> Result<Option<&GraphView>> {
        Ok(self.block_at(step)?.map(|(block, _)| &block.graph))
    }

    pub fn search_at(&self, step: usize) -> Result<Option<SearchView>> {
        Ok(self.block_at(step)?.map(|(block, step)| block.view(step)))
    }

    /// The whole memo after a step, in order of insertion.
    pub fn memo_at(&self, step: usize) -> Result<Vec<MemoEntry>> {
        Ok(self.memo_window(step, 0, usize::MAX)?.entries)
    }

    /// At most `count` rows of the memo after a step, from row `first`.
    pub fn memo_window(&self, step: usize, first: usize, count: usize) -> Result<MemoWindow> {
        let window = self
            .block_at(step)?
            .map(|(block, step)| block.memo_window(step, first, count));
        Ok(window.unwrap_or(MemoWindow {
            total: 0,
            first: 0,
            entries: Vec::new(),
        }))
    }
}
