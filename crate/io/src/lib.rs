//! The formats in which data comes in and plans go out. Nothing here knows a scenario, a database or a run.
//!
//! | Module | Reads | Writes |
//! |---|---|---|
//! | [`csv`] | CSV and TSV, as spreadsheets save them | CSV that loads back equal |
//! | [`parquet`] | The values that a Parquet library has decoded | |
//! | [`text`] | Scripts and dumps, as bytes | |
//! | [`statistics`] | PostgreSQL's statistics | |
//! | [`explain`] | PostgreSQL's and DuckDB's EXPLAIN | |
//! | [`json`] | Any JSON, with errors that point at the place | |
//! | [`export`] | | A plan as SQL, as hints, or as EXPLAIN |

pub mod csv;
pub mod explain;
pub mod export;
pub mod json;
pub mod parquet;
mod rows;
pub mod statistics;
pub mod text;

pub use rows::{LoadedRows, TextColumn};
