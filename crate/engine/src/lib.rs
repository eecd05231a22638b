//! Scenarios, databases and runs.
//!
//! A [`Scenario`] is the whole input. The [`Engine`] finds its [`Database`] and plans it. The [`Run`] that comes back
//! has the plan, and can record the steps that led to it, count its true cardinalities and execute it.

pub mod beliefs;
mod blocks;
pub mod counting;
pub mod database;
mod engine;
pub mod execution;
mod explain;
pub mod export;
pub mod import;
mod needs;
pub mod query_graph;
mod run;
mod scenario;

pub use exec::dataset;
pub use optimizer::Settings;
pub use optimizer::join_order::quote_alias;
pub use optimizer::settings::{PROFILES, SettingType};
pub use plan::{DataType, Error, ErrorKind, Result, Source, Value};

pub use self::database::Database;
pub use self::engine::Engine;
pub use self::explain::{AliasTree, ExplainedOperator, Explanation, SearchSummary};
pub use self::needs::NeededFile;
pub use self::run::{Recording, Run, last_query};
pub use self::scenario::Scenario;

/// Plans one scenario. To plan several on one database, keep an [`Engine`].
pub fn optimize(scenario: &Scenario) -> Result<Run> {
    Engine::default().optimize(scenario)
}
