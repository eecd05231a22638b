//! What the page shows of a run: plain data and captions, from which the TypeScript types are generated.
//!
//! Each view is a function of an [`engine::Run`]. Those that depend on a step as well are methods of its [`Timeline`].

pub mod catalog;
pub mod diagnostic;
pub mod execution;
pub mod explain;
pub mod formula;
pub mod passes;
pub mod plan_tree;
pub mod search;
pub mod statistics;
pub mod timeline;
pub mod transfer;

pub use timeline::Timeline;
