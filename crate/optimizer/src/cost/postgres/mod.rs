//! PostgreSQL's cost model.

pub mod storage;
