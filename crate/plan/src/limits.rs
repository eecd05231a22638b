//! The stated limits. Past one of them, input is refused at once.

pub const RELATIONS_PER_BLOCK: usize = 64;
pub const QUERY_BYTES: usize = 1 << 20;
/// Parentheses and CASE, one within another. This and the next two keep every recursion within the stack
/// of a Chromium worker, which is the smallest that Planscope runs on.
pub const NESTING: usize = 200;
/// Subqueries, CTEs and views, one within another.
pub const SUBQUERY_NESTING: usize = 64;
/// The operators on the longest way down a plan as it is written. A join or a set operation counts
/// twice, and a CTE's operators count below each scan of it.
pub const PLAN_HEIGHT: usize = 512;
/// Terms in an IN list or a flat chain of operators.
pub const TERMS: usize = 10_000;
pub const LOADED_BYTES: usize = 500 << 20;
pub const INTERMEDIATE_BYTES: usize = 1 << 30;
