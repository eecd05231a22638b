//! The optimizer: rewrite passes, the fork into a hypergraph and statistics, estimators and cost models.

mod context;
pub mod cost;
pub mod decisions;
pub mod estimate;
pub mod fork;
pub mod join_order;
pub mod physical;
pub mod pipeline;
pub mod properties;
mod rewrite;
pub mod settings;
pub mod transfer;

pub use context::{Context, Environment, Findings};
pub use pipeline::{decide, finish, optimize, rewrite};
pub use properties::Derived;
pub use rewrite::decorrelate::runnable;
pub use rewrite::{EXAMPLE_SCHEMA, EXAMPLES};
pub use settings::Settings;
