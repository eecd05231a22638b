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

/// One row count over another. Both are raised to at least 1, so that nothing is infinitely worse than nothing.
pub fn ratio(rows: f64, base: f64) -> f64 {
    rows.max(1.0) / base.max(1.0)
}

/// One plan's cost over another's, however small they are. A plan costs nothing if all its joins are empty:
/// the result is then raised to one row, which adds 1 to both costs.
pub fn cost_ratio(cost: f64, base: f64) -> f64 {
    if base > 0.0 {
        (cost / base).min(f64::MAX)
    } else {
        cost + 1.0
    }
}
