//! What is certain about a plan or an expression. Rewrites rest on these, and on no statistic.

pub mod bounds;
pub mod dependencies;
pub mod equalities;
mod failure;
pub mod nulls;
