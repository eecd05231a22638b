//! What the optimizer would decide if some numbers were different, and what any plan would then cost.

use engine::Run;
use engine::beliefs::{Parameter, Target};
use optimizer::Settings;
use optimizer::cost::Methods;
use optimizer::decisions::{BlockDecision, Decisions};
use optimizer::physical::usable_indexes;
use plan::{Op, Plan, Result, Statistics};
use search::JoinTree;

use crate::plans::{costs, is_same_plan};
use crate::what_if::{Numbers, no_joins};
use crate::{JoinProblem, WhatIf, cost_ratio};

pub struct Planner(Scope);

/// How much has to be done again when a number moves.
enum Scope {
    /// The estimates and the search of one join block, which is tens of times quicker than the passes.
    Block(Target, WhatIf),
    /// Every pass that decides by cost.
    Query(Numbers),
}

/// The query under one set of numbers.
pub struct Situation<'a>(State<'a>);

#[allow(
    clippy::large_enum_variant,
    reason = "one is made for each cell of a diagram, and none is stored"
)]
enum State<'a> {
    Block(Target, JoinProblem),
    Query(&'a Run, Statistics, Option<Settings>),
}

impl Planner {
    /// `moved` are the numbers that will be changed. Under the truth nothing is planned again: the best plan is
    /// the cheapest order of the largest block, as it is for regret.
    pub fn new(run: &Run, target: Target, moved: &[&Parameter]) -> Result<Planner> {
        if target == Target::Truth || one_search_decides(run, moved) {
            return Ok(Planner(Scope::Block(target, WhatIf::new(run, target)?)));
        }
        if !has_choice(run) {
            return Err(no_joins());
        }
        Ok(Planner(Scope::Query(Numbers::new(run, target)?)))
    }

    pub fn with(&self, changes: &[(&Parameter, f64)]) -> Result<Situation<'_>> {
        Ok(Situation(match &self.0 {
            Scope::Block(target, what_if) => State::Block(*target, what_if.with(changes)?),
            Scope::Query(numbers) => {
                let (statistics, settings) = numbers.with(changes)?;
                State::Query(&numbers.run, statistics, settings)
            }
        }))
    }

    /// What the run decided.
    pub fn present(&self) -> Decisions {
        match &self.0 {
            Scope::Block(_, what_if) => what_if.unchanged().decisions(what_if.chosen().clone()),
            Scope::Query(numbers) => Decisions::of(numbers.run.findings()),
        }
    }

    /// Whether a plan is no more than the order of one block's joins.
    pub(crate) fn decides_only_order(&self) -> bool {
        matches!(&self.0, Scope::Block(_, what_if) if !what_if.searched.coster.chooses_methods())
    }
}

impl Situation<'_> {
    /// The plan that the optimizer picks or, under the truth, the best one.
    pub fn winner(&self) -> Result<Decisions> {
        match &self.0 {
            State::Block(Target::Belief, problem) => Ok(problem.decisions(problem.choose())),
            State::Block(Target::Truth, problem) => Ok(problem.decisions(problem.optimum().tree)),
            State::Query(run, statistics, settings) => {
                run.decisions_under(statistics, settings.as_ref(), None)
            }
        }
    }

    /// The winner, with the cost of a grouping that was left on top of it. Only a repeat prices that.
    pub fn priced_winner(&self) -> Result<Decisions> {
        let winner = self.winner()?;
        let lacks_cost = |block: &BlockDecision| {
            block.whole_cost.is_none()
                && !block.searched.plans_whole_level()
                && block.searched.context.find(&mut groups_joins).is_some()
        };
        if matches!(self.0, State::Query(..)) && winner.blocks.iter().any(lacks_cost) {
            return self.priced(&winner);
        }
        Ok(winner)
    }

    /// A plan from elsewhere, with the rows and costs that it has here.
    pub fn priced(&self, plan: &Decisions) -> Result<Decisions> {
        match &self.0 {
            State::Block(_, problem) => {
                Ok(problem.decisions(problem.repriced(&plan.blocks[0].tree)))
            }
            State::Query(run, statistics, settings) => {
                run.decisions_under(statistics, settings.as_ref(), Some(plan))
            }
        }
    }

    /// What keeping a plan costs here, over the cost of this situation's `priced_winner`.
    pub fn regret(&self, kept: &Decisions, winner: &Decisions) -> Result<f64> {
        if is_same_plan(kept, winner) {
            return Ok(1.0);
        }
        let costs = costs(&[self.priced(kept)?, winner.clone()]);
        Ok(cost_ratio(costs[0], costs[1]))
    }

    /// `plan` with its largest block in the order that `order` finds, and with no early grouping there.
    pub(crate) fn reordered(
        &self,
        plan: &Decisions,
        order: impl FnOnce(&JoinProblem) -> Option<JoinTree>,
    ) -> Option<Decisions> {
        let mut other = plan.clone();
        let block = &mut other.blocks[plan.largest()?];
        block.grouping = None;
        let problem = match &self.0 {
            State::Block(_, problem) => problem,
            State::Query(run, statistics, settings) => {
                &JoinProblem::under(run, &block.searched, statistics, settings.as_ref())
            }
        };
        (block.tree, block.coster) = (order(problem)?, problem.coster.clone());
        other.whole_plan = None;
        Some(other)
    }

    /// What a plan has to beat: itself without its early grouping, or else the next cheapest order.
    pub fn runner_up(&self, plan: &Decisions) -> Option<Decisions> {
        let block = &plan.blocks[plan.largest()?];
        self.reordered(plan, |problem| match block.grouping {
            Some(_) => Some(block.tree.clone()),
            None => problem.runner_up(&block.tree),
        })
    }
}

/// Whether any cost could make the query's plan another.
pub(crate) fn has_choice(run: &Run) -> bool {
    run.largest_block().is_some() || !Decisions::of(run.findings()).lookups.is_empty()
}

/// Whether an operator is a grouping that eager aggregation could move.
fn groups_joins(plan: &Plan) -> bool {
    matches!(&plan.op, Op::Aggregate(aggregate) if !aggregate.groups.is_empty())
        && plan.find(&mut |node| node.as_join().is_some()).is_some()
}

/// Whether the query has one join block, and no pass round its search could come to another decision.
fn one_search_decides(run: &Run, moved: &[&Parameter]) -> bool {
    let (settings, [searched]) = (run.settings(), run.searches().all()) else {
        return false;
    };
    let may_group = settings.passes.eager_aggregation
        && settings.search.tree.is_none()
        && !searched.plans_whole_level();
    let may_look_up = settings.search.cost_model.methods() == Methods::ChosenAfterSearch;
    let is_decided_later = &mut |plan: &Plan| match &plan.op {
        Op::Scan(scan) => may_look_up && !usable_indexes(&scan.table, settings).is_empty(),
        _ => may_group && groups_joins(plan),
    };
    let reaches_passes = |parameter: &&Parameter| match parameter {
        Parameter::Setting(key) => {
            !key.starts_with("cost.") && !settings.search.cost_model.parameters().contains(&&**key)
        }
        _ => false,
    };
    settings.passes.order.is_empty()
        && !moved.iter().any(reaches_passes)
        && searched.context.find(is_decided_later).is_none()
}
