//! What if a belief were different, and what do the other plans cost?
//!
//! Each experiment is a method of [`Run`]. [`Tabular::sheet`] gives its report as rows, and as CSV.
//!
//! ```
//! use planscope::experiment::{SweepRequest, Tabular};
//!
//! let schema = "CREATE TABLE a AS SELECT i AS x FROM range(10) r(i)";
//! let run = planscope::optimize(&planscope::Scenario::new(schema, "SELECT * FROM a, a b"))?;
//! let sweep = run.sweep(&SweepRequest { x: "rows(a)".into(), steps: Some(5), target: None })?;
//! for point in &sweep.points {
//!     assert!((point.costs[point.best] / point.value.powi(2) - 1.0).abs() < 1e-9);
//! }
//! assert_eq!(sweep.sheet().to_csv().lines().count(), 1 + 5);
//! # Ok::<(), planscope::Error>(())
//! ```

use engine::execution::Phase;
pub use experiments::compare::{Compared, Comparison, Parting};
pub use experiments::diagram::{Diagram, DiagramRequest};
pub use experiments::plan_space::{CostBin, MarkedPlan, PlanSpaceView};
pub use experiments::race::{Race, RaceEntry};
pub use experiments::regret::{Correction, Judged, JudgedSet, Regret};
pub use experiments::sensitivity::{Margin, Sensitivity, Tipping};
pub use experiments::sweep::{Flip, Stretch, Sweep, SweepPoint, SweepRequest};
pub use experiments::why_not::{Judgement, Loss};
pub use experiments::why_not_index::{Addition, IndexReport, IndexStanding, IndexVerdict, Win};
pub use experiments::workload::{
    Assessment, ErrorsAt, EstimatorRecord, Pairings, QueryRegrets, Spread, Workload,
};
pub use experiments::{Axis, AxisRequest, Ignored, NamedPlan, Sheet, Tabular};
use experiments::{
    Experiment, NoRequest, diagram, plan_space, race, sensitivity, sweep, why_not, why_not_index,
    workload,
};

use crate::beliefs::CardinalityEdit;
use crate::lab::Algorithm;
use crate::{Result, Run};

/// Finishes an experiment, and shows its report each time that there is more in it.
fn finish_showing<E: Experiment>(
    mut experiment: E,
    on_progress: &mut dyn FnMut(&E::Report),
) -> Result<E::Report> {
    let mut shown = 0.0;
    loop {
        let progress = experiment.advance()?;
        if progress.phase == Phase::Done {
            return Ok(experiment.report());
        }
        if progress.fraction > shown {
            shown = progress.fraction;
            on_progress(&experiment.report());
        }
    }
}

/// # Experiments
///
/// Those that cost join orders look at the largest join block, unless they are given the number of another.
impl Run {
    /// Moves one number, and gives the competing plans' costs and the values at which the winner flips.
    pub fn sweep(&self, request: &SweepRequest) -> Result<Sweep> {
        sweep::SweepExperiment::start(&self.run, request.clone())?.finish()
    }

    /// The plan at each point of a grid over two numbers. `on_progress` gets ever finer pictures.
    pub fn diagram(
        &self,
        request: &DiagramRequest,
        on_progress: &mut dyn FnMut(&Diagram),
    ) -> Result<Diagram> {
        let experiment = diagram::DiagramExperiment::start(&self.run, request.clone())?;
        finish_showing(experiment, on_progress)
    }

    /// How far each statistic can move before the plan changes. `on_progress` gets the ranking after each.
    pub fn sensitivity(&self, on_progress: &mut dyn FnMut(&Sensitivity)) -> Result<Sensitivity> {
        let experiment = sensitivity::SensitivityExperiment::start(&self.run, NoRequest {})?;
        finish_showing(experiment, on_progress)
    }

    /// The true rows of the join block's sets if the truth is the data, and otherwise none.
    pub fn known_counts(&self) -> Result<Vec<CardinalityEdit>> {
        self.run.known_counts()
    }

    /// What the chosen plan really costs. The truth is `counts`, such as [`Run::known_counts`] gives, and the
    /// scenario's `truth` for every set that they lack.
    pub fn regret(&self, counts: &[CardinalityEdit]) -> Result<Regret> {
        Regret::under(&self.run, counts)
    }

    /// Both plans, their differences, and the first decision at which they part.
    pub fn compare(&self, other: &Run) -> Result<Comparison> {
        Comparison::between(&self.run, &other.run)
    }

    /// This query's errors, and its regret under each pairing. [`Workload::of`] pools those of many queries.
    pub fn assess(
        &self,
        name: &str,
        pairings: &Pairings,
        counts: &[CardinalityEdit],
    ) -> Result<Assessment> {
        Ok(workload::Assessor::new(&self.run, name, pairings, counts)?.finish())
    }

    /// Runs the algorithms side by side, with no gate or budget.
    pub fn race(&self, block: Option<usize>, algorithms: &[Algorithm]) -> Result<Race> {
        let algorithms = Some(algorithms.iter().map(|algorithm| algorithm.0).collect());
        race::RaceExperiment::start(&self.run, race::RaceRequest { algorithms, block })?.finish()
    }

    /// Costs a join tree such as `a JOIN (b JOIN c)`, and says where it lost or why it is illegal.
    pub fn why_not(&self, block: Option<usize>, tree: &str) -> Result<Judgement> {
        let tree = tree.into();
        Judgement::start(&self.run, why_not::WhyNotRequest { tree, block })
    }

    /// Under PostgreSQL's costs: what became of each index of the query's tables, and which new ones would help.
    pub fn why_not_index(&self) -> Result<IndexReport> {
        why_not_index::IndexExperiment::start(&self.run, Default::default())?.finish()
    }

    /// Costs every plan if there are at most `samples`, and otherwise that many drawn uniformly.
    pub fn plan_space(&self, block: Option<usize>, samples: usize) -> Result<PlanSpaceView> {
        let samples = Some(samples);
        PlanSpaceView::start(&self.run, plan_space::PlanSpaceRequest { samples, block })
    }
}
