//! Experiments on a run: what if a belief were different, what do other plans cost, and what work do they do?
//!
//! Each is an [`Experiment`], in a file named for it, and has a line in [`EXPERIMENTS`]. The command line,
//! JavaScript and the page all start it from there. They are built on three things:
//!
//! - A [`Planner`] says what the optimizer would decide if some numbers were different.
//! - [`WhatIf`] and [`JoinProblem`] repeat only the estimates and the search of one join block.
//! - [`trials`] run whole queries under several configurations.

pub mod compare;
pub mod diagram;
pub mod pass_work;
pub mod plan_space;
pub mod race;
pub mod real_plan;
pub mod regret;
pub mod robustness;
pub mod sensitivity;
pub mod sweep;
pub mod techniques;
pub mod two_plans;
pub mod why_not;
pub mod why_not_index;
pub mod workload;

mod axis;
mod digest;
mod experiment;
mod ignored;
mod join_problem;
pub mod measurements;
mod planner;
mod plans;
mod registry;
mod sheet;
pub mod trials;
mod what_if;

pub use axis::{Axis, AxisRequest};
pub use experiment::{CommandOption, Experiment, Job, NoRequest, Takes};
pub use ignored::Ignored;
pub use join_problem::JoinProblem;
pub use planner::{Planner, Situation};
pub use plans::NamedPlan;
pub use registry::{EXPERIMENTS, Entry};
pub use sheet::{Sheet, Tabular};
pub use what_if::WhatIf;

/// What nearly every experiment's file needs.
pub mod prelude {
    pub use engine::Run;
    pub use engine::execution::{Phase, Progress};
    pub use plan::caption::number;
    pub use plan::{Error, Result};
    pub use serde::{Deserialize, Serialize};
    pub use ts_rs::TS;

    pub use crate::experiment::*;
    pub use crate::{
        Axis, AxisRequest, JoinProblem, NamedPlan, Planner, Sheet, Tabular, WhatIf, row,
    };
    pub(crate) use crate::{cost_ratio, geometric_mean};
}

/// If an early grouping has changed the order, what to add to a verdict on the plan that has none.
fn early_grouping_remark(run: &engine::Run) -> Option<String> {
    let largest = run.largest_block()?;
    if largest.is_of_query() {
        return None;
    }
    let order = run.searches().running_text(largest, run.plan());
    Some(format!(
        " That is with eager aggregation off. The plan that runs groups early, and with that its best order is {order}."
    ))
}

/// One plan's cost over another's, however small they are. A plan costs nothing if all its joins are empty:
/// the result is then raised to one row, which adds 1 to both costs.
fn cost_ratio(cost: f64, base: f64) -> f64 {
    if base > 0.0 {
        (cost / base).min(f64::MAX)
    } else {
        cost + 1.0
    }
}

/// It is 1 if there are no values.
fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    libm::exp(values.map(libm::log).sum::<f64>() / count as f64)
}
