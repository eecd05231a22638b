//! What-if analysis: a query's largest join block under other statistics.
//!
//! It is the block that the query has, and never one round an early grouping. That one comes and goes with the
//! estimates, so its costs before and after an edit would not be of the same joins.

use std::rc::Rc;
use std::sync::Arc;

use engine::beliefs::{
    CardinalityEdit, Measure, Parameter, Target, cardinalities, too_many_aliases,
};
use engine::{Run, Scenario};
use optimizer::Settings;
use optimizer::join_order::SearchedBlock;
use optimizer::settings::Rounding;
use plan::{Error, Name, Result, Statistics};
use search::{JoinTree, RelSet};

use crate::join_problem::{Counted, JoinProblem};

/// The belief or the truth, as the start for changes to a few numbers.
pub(crate) struct Numbers {
    pub run: Run,
    target: Target,
    statistics: Statistics,
    /// `None` for the run's own.
    settings: Option<Settings>,
}

impl Numbers {
    pub fn new(run: &Run, target: Target) -> Result<Numbers> {
        let (statistics, settings) = match target {
            Target::Belief => (run.statistics().clone(), None),
            Target::Truth => (
                run.scenario().statistics_of(target, run.database())?,
                Some(true_settings(run)),
            ),
        };
        Ok(Numbers {
            run: run.clone(),
            target,
            statistics,
            settings,
        })
    }

    /// It goes through the scenario's edits, so that it gives just what editing the scenario would.
    pub fn with(&self, changes: &[(&Parameter, f64)]) -> Result<(Statistics, Option<Settings>)> {
        if changes.is_empty() {
            return Ok((self.statistics.clone(), self.settings.clone()));
        }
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
                    .set(key, &Settings::fitting(key, value).into())?,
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
        Ok((statistics, settings))
    }
}

/// Makes join problems that differ from the belief, or from the truth, in a few numbers.
/// Everything up to the fork is kept.
pub struct WhatIf {
    numbers: Numbers,
    pub searched: Rc<SearchedBlock>,
    counted: Option<Rc<Counted>>,
}

pub(crate) fn no_joins() -> Error {
    Error::input("the query has no joins whose order could change")
}

impl WhatIf {
    /// If the data has been counted, the truth starts from those counts.
    pub fn new(run: &Run, target: Target) -> Result<WhatIf> {
        let mut what_if = WhatIf::uncounted(run, target)?;
        if target == Target::Truth && run.truth_rests_on_data() && run.has_counts()? {
            what_if.counted = Some(Rc::new(what_if.count()?));
        }
        Ok(what_if)
    }

    fn uncounted(run: &Run, target: Target) -> Result<WhatIf> {
        Ok(WhatIf {
            searched: run.largest_query_block().ok_or_else(no_joins)?.clone(),
            numbers: Numbers::new(run, target)?,
            counted: None,
        })
    }

    fn count(&self) -> Result<Counted> {
        let run = &self.numbers.run;
        let unmoved = Scenario {
            truth: None,
            ..run.scenario().clone()
        };
        let statistics = unmoved.statistics_of(Target::Truth, run.database())?;
        let blocks = run.true_counts()?;
        let own = blocks
            .iter()
            .filter(|counts| Some(counts.block) == run.searches().largest_of_query());
        let subsets = own.flat_map(|counts| &counts.subsets);
        Ok(Counted {
            rows: subsets.map(|subset| (subset.set(), subset.rows)).collect(),
            estimates: self.problem(&statistics, self.numbers.settings.as_ref()),
        })
    }

    /// The truth is `counts` where there are any, and the scenario's true statistics elsewhere.
    pub fn truth(run: &Run, counts: &[CardinalityEdit]) -> Result<JoinProblem> {
        if counts.is_empty() {
            return Ok(WhatIf::new(run, Target::Truth)?.unchanged());
        }
        let mut truth = WhatIf::uncounted(run, Target::Truth)?;
        truth.numbers.statistics.cardinalities = cardinalities(counts)?.into();
        Ok(truth.unchanged())
    }

    pub fn unchanged(&self) -> JoinProblem {
        self.problem(&self.numbers.statistics, self.numbers.settings.as_ref())
    }

    fn problem(&self, statistics: &Statistics, settings: Option<&Settings>) -> JoinProblem {
        let mut problem =
            JoinProblem::under(&self.numbers.run, &self.searched, statistics, settings);
        problem.counted = self.counted.clone();
        if self.counted.is_some() && self.searched.plans_whole_level() {
            // Such a model prices scans from the statistics, so those must give the counted rows too.
            let mut stated = statistics.clone();
            for (number, relation) in self.searched.block.relations.iter().enumerate() {
                let (alias, rows) = (
                    relation.alias.to_string(),
                    problem.rows(RelSet::single(number)),
                );
                Arc::make_mut(&mut stated.cardinalities).state(&[alias], rows, false);
            }
            let run = &self.numbers.run;
            problem.coster = JoinProblem::under(run, &self.searched, &stated, settings).coster;
        }
        problem
    }

    /// The problem with some numbers changed.
    pub fn with(&self, changes: &[(&Parameter, f64)]) -> Result<JoinProblem> {
        let (statistics, settings) = self.numbers.with(changes)?;
        Ok(self.problem(&statistics, settings.as_ref()))
    }

    /// The plan that the run chose.
    pub fn chosen(&self) -> &JoinTree {
        &self.searched.solution.tree
    }

    pub fn aliases(&self, set: RelSet) -> Vec<Name> {
        self.searched.block.aliases(set).cloned().collect()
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
