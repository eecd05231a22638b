//! The stated limits. Past one of them, input is refused at once.

pub const RELATIONS_PER_BLOCK: usize = 64;
pub const QUERY_BYTES: usize = 1 << 20;
pub const NESTING: usize = 200;
/// Terms in an IN list or a flat chain of operators.
pub const TERMS: usize = 10_000;
pub const LOADED_BYTES: usize = 500 << 20;
pub const INTERMEDIATE_BYTES: usize = 1 << 30;
