//! The columnar executor, ANALYZE and datasets.

pub mod key;
mod run;
mod storage;
mod table;

pub use run::{Execution, OperatorProfile, Outcome, Profile, execute};
pub use storage::Storage;
pub use table::{Table, TableBuilder};
