//! What if a belief were different, and what does it cost to be wrong?
//!
//! Experiments look at a query's largest join block. They keep everything up to the fork, and repeat
//! only the estimates and the search.

mod axis;
mod compare;
mod diagram;
mod lab;
mod regret;
mod sensitivity;
mod sheet;
mod sweep;
mod workload;

pub use axis::{Axis, AxisRequest};
pub use compare::*;
pub use diagram::*;
pub use lab::Rival;
pub use regret::*;
pub use sensitivity::*;
pub use sheet::{Sheet, Tabular};
pub use sweep::*;
pub use workload::*;

/// Both sides are raised to at least 1, so that nothing is infinitely worse than nothing.
pub fn ratio(a: f64, b: f64) -> f64 {
    a.max(1.0) / b.max(1.0)
}
