//! Join ordering on bitsets. This crate knows nothing of SQL, columns or statistics.
//!
//! ```text
//! Query ─ conflict rules ─→ Hypergraph ─ Enumerator ─ pairs ─→ Memo ─→ JoinTree
//!                                             Cardinalities ⇄  │ └─→ Log
//!                                                    Coster ⇄ ─┘
//! ```
//!
//! An [`Enumerator`] lists *pairs*: two disjoint sets of relations that each have a plan and that an edge
//! connects. The [`Memo`] asks [`Cardinalities`] for the rows of each new set, asks a [`Coster`] for the
//! ways to join each pair, and keeps the plans that no other dominates. [`search`] runs all that;
//! [`record`] runs the same code and keeps a [`Log`].

mod bill;
mod conflict;
mod cost;
mod count;
mod driver;
pub mod enumerate;
mod graph;
mod log;
mod memo;
mod options;
mod order;
mod path;
mod receiver;
mod set;
mod space;
mod tree;

pub use bill::Bill;
pub use conflict::{Conjunct, Operator, Query, Shape};
pub use cost::{Cardinalities, Coster, Cout, Input, Join};
pub use count::Counts;
pub use driver::{Solution, cost_tree, record, reprice, search};
pub use enumerate::{Algorithm, Coverage, ENUMERATORS, Enumerator, Sides};
pub use graph::{Conflict, ConflictRule, Edge, EdgeKind, Hypergraph, Joint, Origin, completes};
pub use log::{Log, LoggedPair, LoggedSet, Note, Verdict};
pub use memo::{FUZZ, Fate, Listed, Memo, Offers, Owner, Paths, Pruning};
pub use options::{DISCARD_LIMIT, Options, PAIR_LIMIT, StopReason, Ties};
pub use order::{Order, OrderKey, SortClass};
pub use path::{Inputs, Path};
pub use plan::physical::{Cost, Term};
pub use receiver::{Flow, Receiver};
pub use set::{MAX_RELATIONS, Members, RelSet};
pub use space::{PlanSpace, Sample};
pub use tree::JoinTree;
