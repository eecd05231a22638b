//! How far each statistic can move before the plan changes.

use engine::beliefs::{Parameter, Target};
use optimizer::decisions::Decisions;
use views::statistics::{Knob, KnobKind, knobs};

use crate::axis::{first_failure, interpolate, rounded_up};
use crate::plans::{Choice, description, is_same_plan, tree_text};
use crate::prelude::*;

/// A count is tried up to this many times larger and smaller.
const FARTHEST: f64 = 10_000.0;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Sensitivity {
    /// The most fragile first.
    pub margins: Vec<Margin>,
    /// The fraction of the statistics that have been tried.
    pub done: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Margin {
    pub knob: Knob,
    /// The nearest values at which the plan is another, if there are any within reach.
    pub below: Option<Tipping>,
    pub above: Option<Tipping>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Tipping {
    pub value: f64,
    /// To three digits, away from the present value, so that whoever types it is past the flip.
    pub rounded: f64,
    /// By how many times the move changes the estimate that it changes most, among the two plans' sets.
    /// It lets a correlation be ranked beside a count.
    pub factor: f64,
    /// The plan that takes over.
    pub tree: String,
    /// The same, with its early groupings and methods.
    pub description: String,
}

impl Margin {
    fn nearest(&self) -> f64 {
        let tippings = self.below.iter().chain(&self.above);
        tippings.fold(f64::INFINITY, |least, tipping| least.min(tipping.factor))
    }
}

/// It tries one statistic in each slice.
pub struct SensitivityExperiment {
    planner: Planner,
    statistics: Vec<(Parameter, Knob)>,
    margins: Vec<Margin>,
}

impl Experiment for SensitivityExperiment {
    const NAME: &str = "sensitivity";
    const DESCRIPTION: &str = "Rank the statistics by how little they must move to change the plan";

    type Request = NoRequest;
    type Report = Sensitivity;

    fn start(run: &Run, _: NoRequest) -> Result<Self> {
        let planner = Planner::new(run, Target::Belief, &[])?;
        let mut statistics = Vec::new();
        for knob in knobs(run) {
            let parameter = Parameter::parse(&knob.parameter, run.database().catalog())?;
            let is_wanted = match (&parameter, knob.kind) {
                (Parameter::Correlation([a, b]), _) => knob.stated || a.table == b.table,
                (_, KnobKind::Cardinality) => false,
                (_, KnobKind::Rows | KnobKind::Selectivity) => true,
                _ => knob.stated,
            };
            // A correlation that would close a cycle cannot be stated at all.
            if is_wanted && planner.with(&[(&parameter, knob.value)]).is_ok() {
                statistics.push((parameter, knob));
            }
        }
        Ok(SensitivityExperiment {
            planner,
            statistics,
            margins: Vec::new(),
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        let Some((parameter, knob)) = self.statistics.get(self.margins.len()) else {
            return Ok(Progress::DONE);
        };
        let [least, most] = match knob.kind {
            _ if !knob.log || knob.value == 0.0 => [knob.limits[0], knob.range[1]],
            KnobKind::Selectivity => [knob.value / FARTHEST, knob.value * FARTHEST],
            _ => [(knob.value / FARTHEST).max(1.0), knob.value * FARTHEST],
        };
        let margin = Margin {
            knob: knob.clone(),
            below: self.tipping(parameter, knob, least.min(knob.value))?,
            above: self.tipping(parameter, knob, most.min(knob.limits[1]).max(knob.value))?,
        };
        self.margins.push(margin);
        Ok(planning(self.margins.len(), self.statistics.len()))
    }

    fn report(&self) -> Sensitivity {
        let mut margins = self.margins.clone();
        margins.sort_by(|a, b| a.nearest().total_cmp(&b.nearest()));
        let done = match self.statistics.len() {
            0 => 1.0,
            count => margins.len() as f64 / count as f64,
        };
        Sensitivity { margins, done }
    }
}

impl SensitivityExperiment {
    /// The first value on the way to `end` at which the plan changes.
    fn tipping(&self, parameter: &Parameter, knob: &Knob, end: f64) -> Result<Option<Tipping>> {
        let start = knob.value;
        if end == start {
            return Ok(None);
        }
        let by_ratios = knob.log && start > 0.0;
        let value_at = |fraction| interpolate(start, end, fraction, by_ratios);
        let situation_at = |fraction| self.planner.with(&[(parameter, value_at(fraction))]);
        // Merely stating a number can differ from leaving it to the estimator, so that is the start.
        let origin = situation_at(0.0)?;
        let present = origin.winner()?;
        let holds_at = |fraction| Ok(is_same_plan(&situation_at(fraction)?.winner()?, &present));
        let Some(fraction) = first_failure(holds_at)? else {
            return Ok(None);
        };

        let (value, tipped) = (value_at(fraction), situation_at(fraction)?);
        let other = tipped.winner()?;
        let mut factor = 1.0_f64;
        if by_ratios {
            factor = (value / start).max(start / value);
        } else {
            for plan in [&present, &other] {
                let (before, after) = (origin.priced(plan)?, tipped.priced(plan)?);
                for (before, after) in estimates(&before).into_iter().zip(estimates(&after)) {
                    factor = factor.max(before / after).max(after / before);
                }
            }
        }
        let away = (end - start).signum();
        Ok(Some(Tipping {
            value,
            rounded: (away * rounded_up(away * value)).clamp(knob.limits[0], knob.limits[1]),
            factor,
            tree: tree_text(&other),
            description: description(&other),
        }))
    }
}

/// The rows of a plan's tables and joins, kept above 0 so that they can be divided.
fn estimates(plan: &Decisions) -> Vec<f64> {
    let trees = Choice::all_of(plan);
    let nodes = trees.iter().flat_map(Choice::nodes);
    nodes.map(|node| node.rows.max(1e-9)).collect()
}

impl Tabular for Sensitivity {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&["statistic", "value", "flips below", "flips above", "factor"]);
        for margin @ Margin { knob, below, above } in &self.margins {
            let [below, above] = [below, above].map(|side| side.as_ref().map(|side| side.value));
            let row = row![knob.parameter, knob.value, below, above, margin.nearest()];
            sheet.rows.push(row);
        }
        sheet
    }
}
