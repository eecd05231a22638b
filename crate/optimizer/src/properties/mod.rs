//! The properties of a plan's nodes and expressions.
//!
//! | Property | Module | Question |
//! |---|---|---|
//! | columns | `columns` | Where does a column come from? Which does a node read? |
//! | equal columns | `equalities` | Which columns do these predicates make equal? |
//! | order | [`order`] | In what order do a node's rows arrive, and which does it require? |
//! | NULLs | `nulls` | Can this be NULL? Does this predicate reject NULL? |
//! | dependencies | `dependencies` | Which columns determine which? Are these a key? |
//! | bounds | `bounds` | Between what values does a column lie? |
//! | failure | `failure` | Can this expression raise an error? |
//! | implication | `implication` | Do these conditions prove that one? |
//! | casts | `casts` | Would PostgreSQL compare these types as they are? |
//! | partitions | `partitions` | Which partitions can hold a row that passes? |
//! | rows | [`Notes`] | How many rows does a node give? |
//!
//! All but the last are certain. They come from the plan, the catalog and the facts, so a rewrite
//! may rely on them. Rows are a belief: [`PlanEstimator::rows`](crate::estimate::PlanEstimator::rows) gives
//! the figure that a pass noted for the node, or else estimates one from the statistics.

pub(crate) mod bounds;
pub(crate) mod casts;
pub(crate) mod columns;
pub(crate) mod dependencies;
pub(crate) mod equalities;
pub(crate) mod failure;
pub(crate) mod implication;
mod notes;
pub(crate) mod nulls;
pub mod order;
pub(crate) mod partitions;

pub use self::notes::{Derived, Notes};
