//! The columnar executor, ANALYZE and datasets.

mod table;

pub use table::{Table, TableBuilder};
