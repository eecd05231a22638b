//! Join ordering on bitsets. This crate knows nothing of SQL, columns or statistics.
//!
//! ```text
//! Query ─ conflict rules ─→ Hypergraph ─ enumerator ─ pairs ─→ Receiver ⇄ memo ─→ JoinTree
//!                                                                 └─ hooks ─→ Log
//! ```
//!
//! An *enumerator* lists *pairs*: two disjoint sets of relations that each have a plan and that an edge
//! connects. A [`Receiver`] counts them or costs them. The costing receiver asks [`Cardinalities`] for the
//! rows of each new set and keeps the cheapest plan for each set in the *memo*. [`search`] runs it with
//! no hooks; [`record`] runs the same code and keeps a [`Log`].

mod conflict;
mod cost;
mod costing;
mod count;
mod driver;
pub mod enumerate;
mod graph;
mod log;
mod memo;
mod options;
pub mod ordered;
mod receiver;
mod set;
mod space;
mod tree;

pub use conflict::{Conjunct, Operator, Query, Shape};
pub use cost::{Cardinalities, Charges, CostModel, Input};
pub use count::Counts;
pub use driver::{Outcome, cost_tree, record, search};
pub use graph::{Conflict, ConflictRule, Edge, EdgeKind, Hypergraph, Joint, Origin, completes};
pub use log::{Log, LoggedPair, LoggedSet, Note, Verdict};
pub use options::{Algorithm, DISCARD_LIMIT, Options, PAIR_LIMIT, StopReason, Ties};
pub use receiver::{Flow, Receiver};
pub use set::{MAX_RELATIONS, Members, RelSet};
pub use space::PlanSpace;
pub use tree::JoinTree;
