//! Moves one number, and follows the cost of every plan that wins somewhere along the way.

use plan::Result;
use plan::caption::number;
use search::JoinTree;
use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use super::axis::steps;
use super::lab::{Lab, Mover};
use super::{Axis, AxisRequest, Rival, Sheet, Tabular, cost_ratio};
use engine::Run;
use engine::beliefs::Target;

/// Flips are placed to within this fraction of the range.
const PRECISION: f64 = 1e-7;
/// Ties can make a plan flicker without end, so the search for flips stops here.
const MOST_FLIPS: usize = 64;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct SweepRequest {
    pub x: AxisRequest,
    pub steps: Option<u32>,
    /// With `truth`, the optimizer does not know: it keeps its plan, and costs are the true ones.
    pub target: Option<Target>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Sweep {
    pub x: Axis,
    /// Those that win somewhere and the present one, or else the winner and its nearest rival.
    pub plans: Vec<Rival>,
    pub points: Vec<SweepPoint>,
    pub flips: Vec<Flip>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SweepPoint {
    pub value: f64,
    /// By plan.
    pub costs: Vec<f64>,
    /// The plan that wins here.
    pub best: usize,
    /// The plan that the optimizer picks: the same, if it knows.
    pub chosen: usize,
    pub regret: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Flip {
    pub value: f64,
    /// The winners just below and just above.
    pub from: usize,
    pub to: usize,
}

struct Sweeper<'s, 'r> {
    lab: &'s Lab<'r>,
    mover: Mover<'s, 'r>,
    x: &'s Axis,
    target: Target,
    plans: Vec<JoinTree>,
    /// With places as fractions of the range.
    flips: Vec<Flip>,
}

impl Sweeper<'_, '_> {
    fn winner(&mut self, place: f64) -> Result<(f64, usize)> {
        let world = self.mover.world(&[(&self.x.parameter, self.x.at(place))])?;
        let tree = if self.target == Target::Truth {
            world.best()
        } else {
            world.choose()
        };
        Ok((place, self.lab.number(&mut self.plans, tree)))
    }

    /// Halves the gap between two winners, and so also finds any plan that wins in between.
    fn refine(&mut self, low: (f64, usize), high: (f64, usize)) -> Result<()> {
        let middle = (low.0 + high.0) / 2.0;
        if low.1 == high.1 || self.flips.len() == MOST_FLIPS {
            return Ok(());
        }
        if high.0 - low.0 < PRECISION {
            self.flips.push(Flip {
                value: middle,
                from: low.1,
                to: high.1,
            });
            return Ok(());
        }
        let middle = self.winner(middle)?;
        self.refine(low, middle)?;
        self.refine(middle, high)
    }
}

pub fn sweep(run: &Run, request: &SweepRequest) -> Result<Sweep> {
    let (lab, target) = (Lab::new(run)?, request.target.unwrap_or_default());
    let (x, count) = (
        Axis::new(run, &request.x, target)?,
        steps("steps", request.steps, 41, 10_000)?,
    );
    let mut sweeper = Sweeper {
        lab: &lab,
        mover: lab.mover(target)?,
        x: &x,
        target,
        plans: Vec::new(),
        flips: Vec::new(),
    };
    let mut places = (0..count)
        .map(|step| sweeper.winner(step as f64 / (count - 1) as f64))
        .collect::<Result<Vec<_>>>()?;
    places
        .windows(2)
        .try_for_each(|pair| sweeper.refine(pair[0], pair[1]))?;
    let Sweeper {
        mover,
        mut plans,
        mut flips,
        ..
    } = sweeper;
    places.extend(flips.iter().map(|flip| (flip.value, flip.to)));
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    flips
        .iter_mut()
        .for_each(|flip| flip.value = x.at(flip.value));

    let kept = (target == Target::Truth).then(|| lab.number(&mut plans, lab.chosen().clone()));
    if let [only] = &plans[..] {
        plans.extend(mover.world(&[(&x.parameter, x.at(0.5))])?.runner_up(only));
    }
    let point = |(place, best): (f64, usize)| {
        let (value, chosen) = (x.at(place), kept.unwrap_or(best));
        let world = mover.world(&[(&x.parameter, value)])?;
        let costs: Vec<f64> = plans.iter().map(|plan| world.cost(plan)).collect();
        Ok(SweepPoint {
            value,
            best,
            chosen,
            regret: cost_ratio(costs[chosen], costs[best]),
            costs,
        })
    };
    let points = places.into_iter().map(point).collect::<Result<_>>()?;
    Ok(Sweep {
        plans: lab.rivals(&plans),
        points,
        flips,
        x,
    })
}

impl Tabular for Sweep {
    fn sheet(&self) -> Sheet {
        let label = |plan: usize| &*self.plans[plan].label;
        let header: Vec<&str> = [&*self.x.knob.parameter]
            .into_iter()
            .chain((0..self.plans.len()).map(label))
            .chain(["chosen", "regret"])
            .collect();
        let row = |point: &SweepPoint| {
            let numbers = [point.value]
                .into_iter()
                .chain(point.costs.iter().copied())
                .map(|number| json!(number));
            numbers
                .chain([json!(label(point.chosen)), json!(point.regret)])
                .collect()
        };
        let mut sheet = Sheet::new(&header, self.points.iter().map(row));
        sheet.notes.extend(
            self.plans
                .iter()
                .map(|plan| format!("{}: {}", plan.label, plan.tree)),
        );
        let flip = |flip: &Flip| {
            format!(
                "At {}, \"{}\" gives way to \"{}\".",
                number(flip.value),
                label(flip.from),
                label(flip.to)
            )
        };
        sheet.notes.extend(self.flips.iter().map(flip));
        sheet.notes.extend(
            self.flips
                .is_empty()
                .then(|| "The plan never changes.".into()),
        );
        sheet
    }
}
