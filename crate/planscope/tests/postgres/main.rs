//! What PostgreSQL's planner reads: indexes, statistics, sizes and settings.
//!
//! `recorded/` holds what a real server made of `scripts/`. `record.sh` writes it again.

mod gathered;
mod import;
mod indexes;
mod settings;
mod storage;
mod support;
