//! What the page draws of a join block. Sets are lists of positions in [`GraphView::relations`].

use plan::{Name, NodeId, TextRange};
use search::{EdgeKind, Verdict};
use serde::Serialize;
use ts_rs::TS;

use crate::plan_tree::PlanDetail;

/// The steps of the fork and the search. Sets are lists of aliases here.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum SearchStep {
    /// A join block begins to come apart.
    Fork {
        block: usize,
        relations: Vec<Name>,
        edges: usize,
    },
    /// One of its relations becomes a node.
    Relation {
        block: usize,
        alias: Name,
        rows: f64,
    },
    /// Its conditions become edges: positions in the graph's.
    Edge { block: usize, edges: Vec<usize> },
    /// Two sets that can be joined. Pairs are numbered from 1.
    Pair {
        block: usize,
        pair: usize,
        left: Vec<Name>,
        right: Vec<Name>,
        rows: f64,
        cost: f64,
    },
    /// What the memo did with that pair's plan, or with a single relation.
    Memo {
        block: usize,
        pair: Option<usize>,
        set: Vec<Name>,
        verdict: Verdict,
        rows: f64,
        cost: f64,
        /// The cost that the set had until now.
        previous: Option<f64>,
        /// The inputs' costs and the join's own, as a sum.
        arithmetic: Option<String>,
    },
    /// An algorithm starts, stops, or commits to something.
    Search {
        block: usize,
        event: SearchEvent,
        /// How many have been costed.
        pairs: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SearchEvent {
    Start,
    Stop,
    Seed,
    Merge,
    Sample,
    Root,
    Done,
}

/// A block's hypergraph. It is the same at every step.
#[derive(Clone, Debug, Serialize, TS)]
pub struct GraphView {
    pub block: usize,
    /// The top operator of the block, in the plan that the fork's steps show.
    pub root: NodeId,
    pub relations: Vec<RelationView>,
    pub edges: Vec<EdgeView>,
    /// The predicates that join nothing, and are applied once their relations have met.
    pub residual: Vec<PlanDetail>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RelationView {
    pub alias: Name,
    /// Absent for a subquery.
    pub table: Option<Name>,
    /// After its filters.
    pub rows: f64,
    pub filters: Vec<PlanDetail>,
    /// Its top operator.
    pub node: NodeId,
    pub range: Option<TextRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum EdgeOrigin {
    Written,
    /// By an equality class.
    Implied,
    Cross,
}

/// All the conditions between the same two sets.
#[derive(Clone, Debug, Serialize, TS)]
pub struct EdgeView {
    pub left: Vec<usize>,
    pub right: Vec<usize>,
    pub kind: EdgeKind,
    pub origin: EdgeOrigin,
    /// Short enough to draw. A comparison has the columns of `left` first.
    pub label: String,
    /// The same, for a drawing that has `right` first.
    pub mirrored: String,
    pub conditions: Vec<PlanDetail>,
    /// Why it exists or has this shape, unless it is a plain condition between two relations.
    pub reason: Option<String>,
}

/// The search as of one step.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchView {
    pub block: usize,
    /// How many of the graph's relations and edges the fork has brought out.
    pub relations_out: usize,
    pub edges_out: usize,
    /// S₁ and S₂. A step about one set has only a subgraph.
    pub subgraph: Vec<usize>,
    pub complement: Vec<usize>,
    /// The edges that the step is about.
    pub edges: Vec<usize>,
    pub memo_size: usize,
    /// The memo rows of S₁, S₂ and their union, where they exist.
    pub subgraph_row: Option<usize>,
    pub complement_row: Option<usize>,
    pub union_row: Option<usize>,
    /// The plan that this step's pair proposes.
    pub candidate: Option<MemoEntry>,
    /// Once the memo has judged it.
    pub verdict: Option<Verdict>,
    /// The plan that has just lost: the candidate, or the one that it replaced.
    pub dropped: Option<MemoEntry>,
    /// The best plan for all relations or, until there is one, for the set last worked on.
    pub best: Option<JoinNode>,
    pub best_text: String,
    /// Its joins without their methods, as `search.tree` reads them.
    pub best_order: String,
    /// Whether `best` joins all relations.
    pub complete: bool,
}

/// A set, and its best plan so far.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MemoEntry {
    /// Entries are numbered in order of insertion.
    pub row: usize,
    pub relations: Vec<usize>,
    /// The same, by alias.
    pub set: Vec<Name>,
    pub plan: String,
    pub rows: f64,
    pub cost: f64,
}

/// Some consecutive rows of the memo.
#[derive(Clone, Debug, Serialize, TS)]
pub struct MemoWindow {
    pub total: usize,
    pub first: usize,
    pub entries: Vec<MemoEntry>,
}

/// A node of a join tree.
#[derive(Clone, Debug, Serialize, TS)]
pub struct JoinNode {
    /// The same for the same set, so that the node can travel.
    pub id: String,
    pub relations: Vec<usize>,
    pub set: Vec<Name>,
    /// An alias, or a join's symbol and condition.
    pub title: String,
    /// An alias, or a join's symbol.
    pub short: String,
    /// A relation's filters, or a join's conditions.
    pub details: Vec<PlanDetail>,
    pub rows: f64,
    pub cost: f64,
    pub children: Vec<JoinNode>,
}
