//! One query under every pairing of estimator and algorithm, as in Leis et al. (VLDB 2015).

use engine::beliefs::{CardinalityEdit, set_of};
use optimizer::estimate::Estimator;
use optimizer::settings::SettingValue;
use search::{Algorithm, RelSet};

use crate::prelude::*;

const ESTIMATORS: [&str; 5] = ["combined", "postgres", "duckdb", "textbook", "sampling"];
const ALGORITHMS: [&str; 3] = ["dphyp", "left-deep", "greedy"];

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Pairings {
    /// Values of `estimate.model`.
    pub estimators: Option<Vec<String>>,
    /// Values of `search.algorithm`.
    pub algorithms: Option<Vec<String>>,
}

/// How one query fared.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Assessment {
    pub name: String,
    pub estimators: Vec<String>,
    pub algorithms: Vec<String>,
    /// The number of joins in each set that was judged.
    pub joins: Vec<u32>,
    /// By estimator, then by set: the estimate over the truth.
    pub ratios: Vec<Vec<f64>>,
    /// By estimator, then by algorithm.
    pub regrets: Vec<Vec<f64>>,
}

impl Pairings {
    pub(super) fn estimators(&self) -> Result<Vec<(String, &'static dyn Estimator)>> {
        choices(&self.estimators, &ESTIMATORS).map_err(|error| error.within("estimators"))
    }

    pub(super) fn algorithms(&self) -> Result<Vec<(String, Algorithm)>> {
        choices(&self.algorithms, &ALGORITHMS).map_err(|error| error.within("algorithms"))
    }
}

/// The given names, or else the usual ones, each with what it stands for.
fn choices<T: SettingValue>(
    given: &Option<Vec<String>>,
    usual: &[&str],
) -> Result<Vec<(String, T)>> {
    let read = |name: &str| Ok((name.into(), T::read(&name.into())?));
    match given {
        Some(given) if !given.is_empty() => given.iter().map(|name| read(name)).collect(),
        _ => usual.iter().map(|name| read(name)).collect(),
    }
}

/// A query being assessed, one estimator at a time.
pub struct Assessor {
    run: Run,
    estimators: Vec<(String, &'static dyn Estimator)>,
    algorithms: Vec<(String, Algorithm)>,
    truth: JoinProblem,
    least_cost: f64,
    sets: Vec<RelSet>,
    assessment: Assessment,
}

impl Assessor {
    /// It judges the estimates of every set in `counts` or, with none, of every set that a search reaches.
    pub fn new(
        run: &Run,
        name: &str,
        pairings: &Pairings,
        counts: &[CardinalityEdit],
    ) -> Result<Assessor> {
        let (estimators, algorithms) = (pairings.estimators()?, pairings.algorithms()?);
        let truth = WhatIf::truth(run, counts)?;
        let mut sets = Vec::new();
        for count in counts {
            sets.extend(set_of(&truth.searched.block, &count.relations));
        }
        if counts.is_empty() {
            sets = truth.reached_sets();
        }
        sets.sort_unstable();
        sets.dedup();
        let assessment = Assessment {
            name: name.into(),
            estimators: estimators.iter().map(|(name, _)| name.clone()).collect(),
            algorithms: algorithms.iter().map(|(name, _)| name.clone()).collect(),
            joins: sets.iter().map(|set| set.len() as u32 - 1).collect(),
            ratios: Vec::new(),
            regrets: Vec::new(),
        };
        Ok(Assessor {
            run: run.clone(),
            estimators,
            algorithms,
            least_cost: truth.optimum().tree.cost,
            truth,
            sets,
            assessment,
        })
    }

    pub(super) fn is_done(&self) -> bool {
        self.assessment.ratios.len() == self.estimators.len()
    }

    pub(super) fn judge_next_estimator(&mut self) {
        let (run, truth) = (&self.run, &self.truth);
        let (_, model) = self.estimators[self.assessment.ratios.len()];
        let mut settings = run.settings().clone();
        settings.estimate.model = model;
        let believed = JoinProblem::under(run, &truth.searched, run.statistics(), Some(&settings));
        let belief = if model.needs_true_counts() {
            truth
        } else {
            &believed
        };

        // Both are raised to at least 1, so that nothing is infinitely worse than nothing.
        let ratio = |&set: &RelSet| belief.rows(set).max(1.0) / truth.rows(set).max(1.0);
        self.assessment
            .ratios
            .push(self.sets.iter().map(ratio).collect());
        let mut regrets = Vec::new();
        for &(_, algorithm) in &self.algorithms {
            let chosen = belief.choose_with(algorithm);
            regrets.push(cost_ratio(truth.cost(&chosen), self.least_cost));
        }
        self.assessment.regrets.push(regrets);
    }

    pub fn finish(mut self) -> Assessment {
        while !self.is_done() {
            self.judge_next_estimator();
        }
        self.assessment
    }
}
