//! The columnar executor, ANALYZE and datasets.

pub mod analyze;
pub mod count;
pub mod dataset;
mod filter;
mod index;
pub mod key;
mod run;
mod storage;
mod table;

pub use filter::bloom;
pub use run::{Execution, FilterForm, FilterMetrics, Finished, Metrics, OperatorMetrics, execute};
pub use storage::Storage;
pub use table::{Table, TableBuilder};
