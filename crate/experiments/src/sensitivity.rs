//! How far each statistic can move before the plan changes.

use plan::Result;
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use super::lab::{Lab, Mover};
use super::{Sheet, Tabular};
use engine::Run;
use engine::beliefs::{Parameter, Target};
use views::statistics::{Knob, KnobKind};

/// A count is tried up to this many times larger and smaller.
pub const FARTHEST: f64 = 10_000.0;
const PROBES: u32 = 8;
const HALVINGS: u32 = 14;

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
    /// By how many times the move changes the estimate that it changes most, among the two plans' sets.
    /// It lets a correlation be ranked beside a count.
    pub factor: f64,
    /// The plan that takes over.
    pub tree: String,
}

impl Margin {
    fn nearest(&self) -> f64 {
        self.below
            .iter()
            .chain(&self.above)
            .map(|tipping| tipping.factor)
            .fold(f64::INFINITY, f64::min)
    }
}

impl Lab<'_> {
    /// The first value on the way to `end` at which the plan changes.
    fn tipping(
        &self,
        mover: &Mover,
        parameter: &Parameter,
        knob: &Knob,
        end: f64,
    ) -> Result<Option<Tipping>> {
        let start = knob.value;
        let by_ratios = knob.log && start > 0.0;
        let at = |place: f64| {
            let value = if by_ratios {
                start * libm::pow(end / start, place)
            } else {
                start + (end - start) * place
            };
            value.clamp(start.min(end), start.max(end))
        };
        let world = |place| mover.world(&[(parameter, at(place))]);
        // Merely stating a number can differ from leaving it to the estimator, so that is the start.
        let origin = world(0.0)?;
        let present = origin.choose();
        let changes = |place| Ok::<_, plan::Error>(!self.same(&world(place)?.choose(), &present));
        let (mut held, mut changed) = (0.0, None);
        for place in (1..=PROBES)
            .map(|probe| f64::from(probe) / f64::from(PROBES))
            .filter(|_| end != start)
        {
            if changes(place)? {
                changed = Some(place);
                break;
            }
            held = place;
        }
        let Some(mut changed) = changed else {
            return Ok(None);
        };
        for _ in 0..HALVINGS {
            let middle = (held + changed) / 2.0;
            *if changes(middle)? {
                &mut changed
            } else {
                &mut held
            } = middle;
        }
        let tipped = world(changed)?;
        let other = tipped.choose();
        let moved = |set| {
            let (before, after) = (origin.rows(set).max(1e-9), tipped.rows(set).max(1e-9));
            (before / after).max(after / before)
        };
        let factor = present
            .nodes()
            .into_iter()
            .chain(other.nodes())
            .map(|node| moved(node.set))
            .fold(1.0, f64::max);
        let factor = if by_ratios {
            (at(changed) / start).max(start / at(changed))
        } else {
            factor
        };
        Ok(Some(Tipping {
            value: at(changed),
            factor,
            tree: self.rivals(&[other]).remove(0).tree,
        }))
    }
}

/// Shows `progress` the ranking so far after each statistic.
pub fn sensitivity(run: &Run, progress: &mut dyn FnMut(&Sensitivity)) -> Result<Sensitivity> {
    let lab = Lab::new(run)?;
    let (mover, catalog) = (lab.mover(Target::Belief)?, run.database().catalog());
    let mut knobs = Vec::new();
    for knob in views::statistics::knobs(run) {
        let parameter = Parameter::parse(&knob.parameter, catalog)?;
        let wanted = match &parameter {
            Parameter::Correlation([a, b]) => knob.stated || a.table == b.table,
            _ => {
                knob.kind != KnobKind::Cardinality
                    && (knob.stated || matches!(knob.kind, KnobKind::Rows | KnobKind::Selectivity))
            }
        };
        // A correlation that would close a cycle cannot be stated at all.
        if wanted && mover.world(&[(&parameter, knob.value)]).is_ok() {
            knobs.push((parameter, knob));
        }
    }
    let (count, mut result) = (
        knobs.len(),
        Sensitivity {
            margins: Vec::new(),
            done: 1.0,
        },
    );
    for (parameter, knob) in knobs {
        let [least, most] = match knob.kind {
            _ if !knob.log || knob.value == 0.0 => [knob.limits[0], knob.range[1]],
            KnobKind::Selectivity => [knob.value / FARTHEST, knob.value * FARTHEST],
            _ => [(knob.value / FARTHEST).max(1.0), knob.value * FARTHEST],
        };
        let below = lab.tipping(&mover, &parameter, &knob, least.min(knob.value))?;
        let above = lab.tipping(
            &mover,
            &parameter,
            &knob,
            most.min(knob.limits[1]).max(knob.value),
        )?;
        result.margins.push(Margin { knob, below, above });
        result
            .margins
            .sort_by(|a, b| a.nearest().total_cmp(&b.nearest()));
        result.done = result.margins.len() as f64 / count as f64;
        progress(&result);
    }
    Ok(result)
}

impl Tabular for Sensitivity {
    fn sheet(&self) -> Sheet {
        let row = |margin: &Margin| {
            let value =
                |tipping: &Option<Tipping>| json!(tipping.as_ref().map(|tipping| tipping.value));
            vec![
                json!(margin.knob.parameter),
                json!(margin.knob.value),
                value(&margin.below),
                value(&margin.above),
                json!(margin.nearest()),
            ]
        };
        Sheet::new(
            &["statistic", "value", "flips below", "flips above", "factor"],
            self.margins.iter().map(row),
        )
    }
}
