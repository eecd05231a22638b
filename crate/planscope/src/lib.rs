//! A SQL optimizer that you can pause.

pub mod beliefs;
pub mod database;
pub mod import;

pub use database::Database;
pub use exec::dataset;
