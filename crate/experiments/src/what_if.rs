//! What-if analysis: a query's largest join block under other statistics, and the plans that then compete.

use std::rc::Rc;
use std::sync::Arc;

use engine::beliefs::{
    CardinalityEdit, Measure, Parameter, Target, cardinalities, too_many_aliases,
};
use engine::{Run, Scenario};
use optimizer::Settings;
use optimizer::join_order::{SearchedBlock, tree_text};
use optimizer::settings::Rounding;
use plan::{Error, Name, Result, Statistics};
use search::{JoinTree, RelSet};
use serde::Serialize;
use ts_rs::TS;

use crate::JoinProblem;

/// Makes join problems that differ from the belief, or from the truth, in a few numbers.
/// Everything up to the fork is kept.
pub struct WhatIf {
    run: Run,
    pub searched: Rc<SearchedBlock>,
    target: Target,
    statistics: Statistics,
    /// `None` for the run's own.
    settings: Option<Settings>,
}

/// One of the plans that compete in an experiment.
#[derive(Clone, Debug, Serialize, TS)]
pub struct NamedPlan {
    /// What sets it apart from the others, such as `users ⋈ orders first`.
    pub label: String,
    /// The whole join tree, as `search.tree` reads it.
    pub tree: String,
}

impl WhatIf {
    pub fn new(run: &Run, target: Target) -> Result<WhatIf> {
        let Some(searched) = run.largest_block() else {
            let message = "the query has no joins whose order could change";
            return Err(Error::input(message));
        };
        let (statistics, settings) = match target {
            Target::Belief => (run.statistics().clone(), None),
            Target::Truth => (
                run.scenario().statistics_of(target, run.database())?,
                Some(true_settings(run)),
            ),
        };
        Ok(WhatIf {
            run: run.clone(),
            searched: searched.clone(),
            target,
            statistics,
            settings,
        })
    }

    /// The truth is `counts` where there are any, and the scenario's true statistics elsewhere.
    pub fn truth(run: &Run, counts: &[CardinalityEdit]) -> Result<JoinProblem> {
        let mut truth = WhatIf::new(run, Target::Truth)?;
        truth.statistics.cardinalities = cardinalities(counts)?.into();
        Ok(truth.unchanged())
    }

    pub fn unchanged(&self) -> JoinProblem {
        self.problem(&self.statistics, self.settings.as_ref())
    }

    fn problem(&self, statistics: &Statistics, settings: Option<&Settings>) -> JoinProblem {
        JoinProblem::under(&self.run, &self.searched, statistics, settings)
    }

    /// The problem with some numbers changed. It goes through the scenario's edits, so that it gives just
    /// what editing the scenario would.
    pub fn with(&self, changes: &[(&Parameter, f64)]) -> Result<JoinProblem> {
        let (scenario, database) = (self.run.scenario(), self.run.database());
        let mut edited = Scenario {
            statistics: scenario.statistics.clone(),
            truth: scenario.truth.clone(),
            ..Scenario::default()
        };
        let mut settings = self.settings.clone();
        let mut stated = self.statistics.cardinalities.clone();
        for &(parameter, value) in changes {
            match parameter {
                Parameter::Setting(key) => settings
                    .get_or_insert_with(|| self.run.settings().clone())
                    .set(key, &value.into())?,
                Parameter::Cardinality { relations, alone } => Arc::make_mut(&mut stated)
                    .state(relations, value, !alone)
                    .ok_or_else(too_many_aliases)?,
                _ => {
                    let value = Some(capped(parameter, value, changes));
                    let edits = self.target.edits_mut(&mut edited);
                    edits.write(database.catalog(), &self.statistics, parameter, value)?;
                }
            }
        }
        let mut statistics = edited.statistics_of(self.target, database)?;
        statistics.cardinalities = stated;
        Ok(self.problem(&statistics, settings.as_ref()))
    }

    /// The plan that the run chose.
    pub fn chosen(&self) -> &JoinTree {
        &self.searched.solution.tree
    }

    pub fn aliases(&self, set: RelSet) -> Vec<Name> {
        self.searched.block.aliases(set).cloned().collect()
    }

    /// Build sides count only where the cost model chooses them.
    pub fn is_same_plan(&self, a: &JoinTree, b: &JoinTree) -> bool {
        a.is_same_plan(b, self.searched.coster.chooses_sides())
    }

    /// The position of a plan among `plans`, to which it is added if it is new.
    pub fn position_in(&self, plans: &mut Vec<JoinTree>, tree: JoinTree) -> usize {
        if let Some(position) = plans.iter().position(|plan| self.is_same_plan(plan, &tree)) {
            return position;
        }
        plans.push(tree);
        plans.len() - 1
    }

    /// Names each plan for a small set that no other joins, if it has one.
    pub fn named(&self, plans: &[JoinTree]) -> Vec<NamedPlan> {
        let shapes: Vec<Vec<RelSet>> = plans.iter().map(JoinTree::shape).collect();
        let is_unique =
            |set: &&RelSet| shapes.iter().filter(|shape| shape.contains(set)).count() == 1;
        let mut named = Vec::new();
        for (tree, shape) in plans.iter().zip(&shapes) {
            let label = match shape.iter().filter(is_unique).min_by_key(|set| set.len()) {
                Some(&set) if set.len() <= 3 && set != tree.set => {
                    format!("{} first", self.aliases(set).join(" ⋈ "))
                }
                _ => format!("plan {}", named.len() + 1),
            };
            let tree = tree_text(&self.searched.block, tree);
            named.push(NamedPlan { label, tree });
        }
        named
    }
}

/// Statistics become rows by our best formulas, unless the scenario is to be checked by hand.
fn true_settings(run: &Run) -> Settings {
    let mut settings = run.settings().clone();
    if !settings.estimate.model.is_checked_by_hand() {
        settings.estimate = Default::default();
    }
    settings.estimate.rounding = Rounding::None;
    settings.estimate.equality_classes = true;
    settings
}

/// Distinct values cannot outnumber rows that another change has lowered.
fn capped(parameter: &Parameter, value: f64, changes: &[(&Parameter, f64)]) -> f64 {
    let Parameter::Column(column, Measure::Distinct) = parameter else {
        return value;
    };
    for &(other, rows) in changes {
        if *other == Parameter::Rows(column.table) {
            return value.min(rows);
        }
    }
    value
}
