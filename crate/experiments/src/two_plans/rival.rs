//! Which of a sweep's plans to set beside the chosen one, and on which side.

use engine::beliefs::{Parameter, Target};
use optimizer::decisions::Decisions;
use optimizer::join_order::{Proposal, objection};

use crate::Situation;
use crate::axis::interpolate;
use crate::plans::{description, is_tie};
use crate::prelude::*;
use crate::sweep::Stretch;

/// What a sweep of the number found.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Rivals {
    pub plans: Vec<NamedPlan>,
    pub stretches: Vec<Stretch>,
    pub log: bool,
}

pub struct Rival {
    pub plan: Decisions,
    pub is_left: bool,
}

impl Rival {
    pub fn on_right(plan: Decisions) -> Rival {
        Rival {
            plan,
            is_left: false,
        }
    }
}

pub struct RivalSearch<'a> {
    pub planner: &'a Planner,
    pub here: &'a Situation<'a>,
    pub chosen: &'a Decisions,
    pub parameter: &'a Parameter,
    pub target: Target,
}

impl RivalSearch<'_> {
    /// Under the truth, the best plan if the chosen one is not that.
    pub fn better(&self) -> Result<Option<Rival>> {
        if self.target == Target::Belief {
            return Ok(None);
        }
        let best = self.here.priced_winner()?;
        let regret = self.here.regret(self.chosen, &best)?;
        Ok((regret > 1.0 && !is_tie(regret, 1.0)).then(|| Rival::on_right(best)))
    }

    /// The winner of the nearest stretch that another plan wins. Stretches take turns at the left.
    pub fn nearest(&self, rivals: &Rivals, value: f64) -> Result<Option<Rival>> {
        let own = description(self.chosen);
        let other = |plan: usize| {
            rivals
                .plans
                .get(plan)
                .filter(|plan| plan.description != own)
        };
        let scaled = |value: f64| {
            if rivals.log {
                libm::log(value.max(f64::MIN_POSITIVE))
            } else {
                value
            }
        };
        let distance = |stretch: &Stretch| {
            let gap =
                (scaled(stretch.from) - scaled(value)).max(scaled(value) - scaled(stretch.to));
            // Where the optimizer knows, another plan that wins right here only ties with its own.
            let is_here = (stretch.from..=stretch.to).contains(&value);
            if is_here && self.target == Target::Belief {
                f64::INFINITY
            } else {
                gap
            }
        };
        let stretches = rivals.stretches.iter().enumerate();
        let nearest = stretches
            .filter_map(|(position, stretch)| Some((position, stretch, other(stretch.plan)?)))
            .min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let Some((position, stretch, named)) = nearest else {
            let loser = (0..rivals.plans.len()).find_map(other);
            return Ok(loser
                .and_then(|named| self.ordered_as(named))
                .map(Rival::on_right));
        };
        let plan = if self.planner.decides_only_order() {
            self.ordered_as(named)
        } else {
            Some(self.winner_in(stretch, rivals.log)?)
        };
        Ok(plan.map(|plan| Rival {
            plan,
            is_left: position.is_multiple_of(2),
        }))
    }

    fn winner_in(&self, stretch: &Stretch, log: bool) -> Result<Decisions> {
        let middle = interpolate(stretch.from, stretch.to, 0.5, log);
        self.planner.with(&[(self.parameter, middle)])?.winner()
    }

    /// `None` if the sweep was of another query.
    fn ordered_as(&self, named: &NamedPlan) -> Option<Decisions> {
        self.here.reordered(self.chosen, |problem| {
            let block = &problem.searched.block;
            let joins = Proposal::parse(&named.tree).ok()?.joins(block).ok()?;
            objection(block, &joins)
                .is_none()
                .then(|| problem.costed(joins))
        })
    }
}
