//! Moves one number, and follows the cost of every plan that wins somewhere along the way.

use engine::beliefs::Target;
use optimizer::decisions::Decisions;

use crate::axis::{checked_steps, rounded_up};
use crate::plans::{costs, counts_groupings, is_same_plan, is_tie, named, position_in};
use crate::prelude::*;
use crate::{Ignored, Situation};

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
#[serde(rename_all = "camelCase")]
pub struct Sweep {
    pub x: Axis,
    /// Those that win somewhere and the present one, or else the winner and its nearest rival.
    pub plans: Vec<NamedPlan>,
    pub points: Vec<SweepPoint>,
    /// Whether the costs are of the groupings as well as the joins, as they are if a plan groups early.
    pub counts_groupings: bool,
    pub flips: Vec<Flip>,
    /// The range, cut at the flips.
    pub stretches: Vec<Stretch>,
    /// Present if the number moves no cost at all.
    pub ignored: Option<Ignored>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Stretch {
    pub from: f64,
    pub to: f64,
    /// The plan that wins all along it.
    pub plan: usize,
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
    /// Rounded up to three digits, so that whoever types it is past the flip.
    pub rounded: f64,
    /// The winners just below and just above.
    pub from: usize,
    pub to: usize,
}

/// The plan that wins a fraction of the way along the axis.
#[derive(Clone, Copy)]
struct Winner {
    fraction: f64,
    plan: usize,
}

pub struct SweepExperiment {
    run: Run,
    planner: Planner,
    x: Axis,
    target: Target,
    steps: usize,
    slices_done: usize,
    plans: Vec<Decisions>,
    /// Plans that cost what one of `plans` does all along, each with that one's position.
    twins: Vec<(Decisions, usize)>,
    /// The plan that an optimizer which does not know keeps.
    kept: Option<usize>,
    /// One for each step, and then one for each flip.
    winners: Vec<Winner>,
    flips: Vec<Flip>,
    points: Vec<SweepPoint>,
    ignored: Option<Ignored>,
}

impl Experiment for SweepExperiment {
    const NAME: &str = "sweep";
    const DESCRIPTION: &str = "Move one number, and find where the plan flips";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new(
            "x",
            Takes::Axis,
            "The number, with an optional range: 'rows(users)' or 'rows(users)=1e3..1e6'",
        ),
        CommandOption::new("steps", Takes::Count, "How many values to try"),
        CommandOption::new(
            "truth",
            Takes::Nothing { key: "target" },
            "Move the truth, which the optimizer does not know",
        ),
    ];

    type Request = SweepRequest;
    type Report = Sweep;

    fn start(run: &Run, request: SweepRequest) -> Result<Self> {
        let target = request.target.unwrap_or_default();
        let x = Axis::new(run, &request.x, target)?;
        Ok(SweepExperiment {
            run: run.clone(),
            planner: Planner::new(run, target, &[&x.parameter])?,
            x,
            target,
            steps: checked_steps("steps", request.steps.unwrap_or(41), 10_000)?,
            slices_done: 0,
            plans: Vec::new(),
            twins: Vec::new(),
            kept: None,
            winners: Vec::new(),
            flips: Vec::new(),
            points: Vec::new(),
            ignored: None,
        })
    }

    /// It searches at each step, then bisects between each two, and then costs every plan at each point.
    fn advance(&mut self) -> Result<Progress> {
        let (slice, gaps) = (self.slices_done, self.steps - 1);
        if slice < self.steps {
            let winner = self.winner_at(slice as f64 / gaps as f64)?;
            self.winners.push(winner);
        } else if slice < self.steps + gaps {
            let gap = slice - self.steps;
            self.bisect(self.winners[gap], self.winners[gap + 1])?;
        } else if slice == self.steps + gaps {
            self.add_losers()?;
            self.winners
                .sort_by(|a, b| a.fraction.total_cmp(&b.fraction));
        } else if let Some(&winner) = self.winners.get(self.points.len()) {
            self.points.push(self.point(winner)?);
        } else {
            self.ignored = self
                .is_flat()
                .then(|| Ignored::explain(&self.run, &self.x, self.target));
            return Ok(Progress::DONE);
        }
        self.slices_done += 1;
        Ok(planning(
            self.slices_done,
            3 * self.steps + self.flips.len(),
        ))
    }

    fn report(&self) -> Sweep {
        Sweep {
            x: self.x.clone(),
            plans: named(&self.plans),
            points: self.points.clone(),
            counts_groupings: counts_groupings(&self.plans),
            flips: self.flips.clone(),
            stretches: self.stretches(),
            ignored: self.ignored.clone(),
        }
    }
}

impl SweepExperiment {
    fn situation_at(&self, fraction: f64) -> Result<Situation<'_>> {
        self.planner
            .with(&[(&self.x.parameter, self.x.at(fraction))])
    }

    fn winner_at(&mut self, fraction: f64) -> Result<Winner> {
        let winner = self.situation_at(fraction)?.winner()?;
        let is_winner = |plan: &Decisions| is_same_plan(plan, &winner);
        let twin = self.twins.iter().find(|(twin, _)| is_winner(twin));
        let known = self.plans.iter().position(is_winner);
        let plan = if let Some(plan) = known.or(twin.map(|twin| twin.1)) {
            plan
        } else if let Some(plan) = self.twin_of(&winner, fraction)? {
            self.twins.push((winner, plan));
            plan
        } else {
            position_in(&mut self.plans, winner)
        };
        Ok(Winner { fraction, plan })
    }

    /// Between plans that always tie, such as those that swap two copies of a table, rounding decides. That is no flip.
    fn twin_of(&self, plan: &Decisions, found_at: f64) -> Result<Option<usize>> {
        let ties_at = |known, fraction| -> Result<bool> {
            let situation = self.situation_at(fraction)?;
            let costs = costs(&[situation.priced(known)?, situation.priced(plan)?]);
            Ok(is_tie(costs[0], costs[1]))
        };
        'plans: for (position, known) in self.plans.iter().enumerate() {
            for fraction in [found_at, 0.0, 0.5, 1.0] {
                if !ties_at(known, fraction)? {
                    continue 'plans;
                }
            }
            return Ok(Some(position));
        }
        Ok(None)
    }

    /// Halves the gap between two winners, and so also finds any plan that wins in between.
    fn bisect(&mut self, low: Winner, high: Winner) -> Result<()> {
        if low.plan == high.plan || self.flips.len() == MOST_FLIPS {
            return Ok(());
        }
        let fraction = (low.fraction + high.fraction) / 2.0;
        if high.fraction - low.fraction < PRECISION {
            self.winners.push(high);
            self.flips.push(Flip {
                value: self.x.at(high.fraction),
                rounded: rounded_up(self.x.at(low.fraction)),
                from: low.plan,
                to: high.plan,
            });
            return Ok(());
        }
        let middle = self.winner_at(fraction)?;
        self.bisect(low, middle)?;
        self.bisect(middle, high)
    }

    /// Adds the plans that are shown although they may win nowhere.
    fn add_losers(&mut self) -> Result<()> {
        if self.target == Target::Truth {
            self.kept = Some(position_in(&mut self.plans, self.planner.present()));
        }
        if let [only] = &self.plans[..] {
            let runner_up = self.situation_at(0.5)?.runner_up(only);
            self.plans.extend(runner_up);
        }
        Ok(())
    }

    fn point(&self, Winner { fraction, plan }: Winner) -> Result<SweepPoint> {
        let situation = self.situation_at(fraction)?;
        let priced = self.plans.iter().map(|plan| situation.priced(plan));
        let costs = costs(&priced.collect::<Result<Vec<_>>>()?);
        let chosen = self.kept.unwrap_or(plan);
        Ok(SweepPoint {
            value: self.x.at(fraction),
            best: plan,
            chosen,
            regret: cost_ratio(costs[chosen], costs[plan]),
            costs,
        })
    }

    fn stretches(&self) -> Vec<Stretch> {
        let Some(first) = self.winners.first() else {
            return Vec::new();
        };
        let mut stretches = Vec::new();
        let (mut from, mut plan) = (self.x.from, first.plan);
        for flip in &self.flips {
            stretches.push(Stretch {
                from,
                to: flip.value,
                plan,
            });
            (from, plan) = (flip.value, flip.to);
        }
        stretches.push(Stretch {
            from,
            to: self.x.to,
            plan,
        });
        stretches
    }

    fn is_flat(&self) -> bool {
        let mut neighbours = self.points.windows(2);
        self.flips.is_empty() && neighbours.all(|pair| pair[0].costs == pair[1].costs)
    }
}

impl Tabular for Sweep {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&[&self.x.knob.parameter]);
        for NamedPlan {
            label, description, ..
        } in &self.plans
        {
            sheet.header.push(label.clone());
            sheet.notes.push(format!("{label}: {description}"));
        }
        sheet.header.extend(["chosen".into(), "regret".into()]);
        for point in &self.points {
            let mut row = row![point.value];
            row.extend(point.costs.iter().map(|&cost| cost.into()));
            row.extend(row![self.plans[point.chosen].label, point.regret]);
            sheet.rows.push(row);
        }
        for flip in &self.flips {
            let (from, to) = (&self.plans[flip.from].label, &self.plans[flip.to].label);
            let value = number(flip.rounded);
            let note = format!("At {value}, \"{from}\" gives way to \"{to}\".");
            sheet.notes.push(note);
        }
        if self.flips.is_empty() {
            sheet.notes.push("The plan never changes.".into());
        }
        sheet
            .notes
            .extend(self.ignored.iter().map(|ignored| ignored.reason.clone()));
        sheet
    }
}
