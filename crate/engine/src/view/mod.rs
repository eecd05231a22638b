//! What views are given: plain data, from which the TypeScript types are generated.

mod catalog;
mod diagnostic;
mod step;
mod tree;

pub use catalog::*;
pub use diagnostic::*;
pub use step::*;
pub use tree::*;
