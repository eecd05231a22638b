//! The optimizer: rewrite passes, the fork into a hypergraph and statistics, estimators and cost models.

mod context;
pub mod settings;

pub use context::{Context, Environment, Findings};
pub use settings::Settings;
