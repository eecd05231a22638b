//! The `page-io` cost model's side of the optimizer: it states a join block in pages, indexes and sort
//! orders for the search, and afterwards turns the search's choices into operators.

mod model;
mod operators;
mod storage;

use plan::{ColumnId, Index, NodeId};
use rustc_hash::FxHashMap;

pub use self::model::Layout;
pub(crate) use self::operators::apply;
pub use self::storage::{index_statistics, table_pages};

/// What the search chose for a scan or a join.
#[derive(Clone, Debug)]
pub enum Choice {
    IndexScan(Index),
    NestedLoop,
    IndexJoin(Index),
    /// On an equality that reads one of these columns from each input: probe, build.
    Merge([Vec<ColumnId>; 2]),
}

pub type Choices = FxHashMap<NodeId, Choice>;
