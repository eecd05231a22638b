//! What if a belief were different, and what does it cost to be wrong?
//!
//! Experiments look at a query's largest join block. They keep everything up to the fork, and repeat
//! only the estimates and the search.

mod after_pass;
mod axis;
mod compare;
mod diagram;
mod lab;
mod plan_space;
mod race;
mod real_plan;
mod regret;
mod sensitivity;
mod sheet;
mod study;
mod sweep;
mod why_not;
mod workload;

pub use after_pass::*;
pub use axis::{Axis, AxisRequest};
pub use compare::*;
pub use diagram::*;
pub use lab::Rival;
pub use plan_space::*;
pub use race::*;
pub use real_plan::*;
pub use regret::*;
pub use search::{Algorithm, ENUMERATORS};
pub use sensitivity::*;
pub use sheet::{Sheet, Tabular};
pub use study::*;
pub use sweep::*;
pub use why_not::*;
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

/// Writes the TypeScript type of each request and report.
pub fn export_types(directory: &std::path::Path) -> Result<(), ts_rs::ExportError> {
    use ts_rs::TS;
    let config = ts_rs::Config::new()
        .with_out_dir(directory)
        .with_large_int("number");
    let exports = [
        RealComparison::export_all,
        Assessment::export_all,
        Comparison::export_all,
        Diagram::export_all,
        DiagramRequest::export_all,
        Pairings::export_all,
        Regret::export_all,
        Sensitivity::export_all,
        Sweep::export_all,
        SweepRequest::export_all,
        Workload::export_all,
        PassExecution::export_all,
        Judgement::export_all,
        PlanSpaceView::export_all,
        Race::export_all,
        StudyReport::export_all,
        StudyRequest::export_all,
    ];
    exports.iter().try_for_each(|export| export(&config))
}
