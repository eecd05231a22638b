//! Repeats one join block's estimates and search under other beliefs.

use std::borrow::Cow;

use optimizer::estimate::{BlockEstimator, PlanEstimator};
use optimizer::join_order::{SearchedBlock, tree_text};
use optimizer::settings::Rounding;
use optimizer::{Environment, Settings};
use plan::{Error, Name, Result, Statistics};
use search::{JoinTree, Options, RelSet};
use serde::Serialize;
use ts_rs::TS;

use engine::beliefs::{CardinalityEdit, Parameter, Target, cardinalities};
use engine::{Run, Scenario};

/// One of the plans that compete in an experiment.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Rival {
    /// What sets it apart from the others, such as `users ⋈ orders first`.
    pub label: String,
    /// The whole join tree, as `search.tree` reads it.
    pub tree: String,
}

/// A set of beliefs, ready to estimate and to search.
pub struct World<'r> {
    searched: &'r SearchedBlock,
    estimates: BlockEstimator,
    coster: std::rc::Rc<dyn search::Coster>,
    options: Cow<'r, Options>,
}

impl World<'_> {
    pub fn rows(&self, set: RelSet) -> f64 {
        self.estimates.rows(set)
    }

    pub fn search_with(&self, options: &Options) -> JoinTree {
        search::search(
            &self.searched.block.graph,
            &mut |set| self.rows(set),
            &*self.coster,
            options,
        )
        .tree
    }

    /// What the scenario's own algorithm picks.
    pub fn choose(&self) -> JoinTree {
        self.search_with(&self.options)
    }

    pub fn best(&self) -> JoinTree {
        let options = Options::clone(&self.options);
        let exact = Options {
            algorithm: search::enumerate::DPHYP,
            relation_gate: None,
            pair_budget: None,
            tree: None,
            ..options
        };
        self.search_with(&Options {
            count_first: true,
            ..exact
        })
    }

    /// The cheapest plan that differs from `tree` in at least one joined set.
    pub fn runner_up(&self, tree: &JoinTree) -> Option<JoinTree> {
        let avoiding = |avoided: RelSet| {
            let mut rows = |set| {
                if set == avoided {
                    f64::MAX
                } else {
                    self.rows(set)
                }
            };
            let other = search::search(
                &self.searched.block.graph,
                &mut rows,
                &*self.coster,
                &self.options,
            )
            .tree;
            (!other.shape().contains(&avoided)).then_some(other)
        };
        tree.shape()
            .into_iter()
            .filter(|&set| set != tree.set)
            .filter_map(avoiding)
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    pub fn cost(&self, tree: &JoinTree) -> f64 {
        search::cost_tree(
            &self.searched.block.graph,
            &mut |set| self.rows(set),
            &*self.coster,
            &self.options,
            tree.joins(),
        )
        .cost
    }
}

pub struct Lab<'r> {
    pub run: &'r Run,
    pub searched: &'r SearchedBlock,
}

impl<'r> Lab<'r> {
    pub fn new(run: &'r Run) -> Result<Lab<'r>> {
        let searched = run
            .largest_block()
            .ok_or_else(|| Error::input("the query has no joins whose order could change"))?;
        Ok(Lab { run, searched })
    }

    pub fn chosen(&self) -> &'r JoinTree {
        &self.searched.solution.tree
    }

    pub fn world(&self, statistics: &Statistics, settings: &Settings) -> World<'r> {
        let env = Environment {
            statistics,
            settings,
            ..self.run.environment()
        };
        let estimator = PlanEstimator::afresh(env, self.run.findings(), &self.searched.context);
        let estimates = estimator.block(&self.searched.block);
        let own = &self.searched.options;
        let options = match std::ptr::eq(settings, self.run.settings()) {
            true => Cow::Borrowed(own),
            false => Cow::Owned(Options {
                algorithm: own.algorithm,
                tree: own.tree.clone(),
                ..settings.search_options()
            }),
        };
        World {
            searched: self.searched,
            estimates,
            coster: self.searched.coster_under(env, &estimator),
            options,
        }
    }

    pub fn believed(&self) -> World<'r> {
        self.world(self.run.statistics(), self.run.settings())
    }

    /// The truth is `counts` where there are any, and the scenario's true statistics elsewhere.
    pub fn truth(&self, counts: &[CardinalityEdit]) -> Result<World<'r>> {
        let mut statistics = self
            .run
            .scenario()
            .statistics_of(Target::Truth, self.run.database())?;
        statistics.cardinalities = cardinalities(counts)?.into();
        Ok(self.world(&statistics, &self.true_settings()))
    }

    /// Statistics become rows by our best formulas, unless the scenario is to be checked by hand.
    fn true_settings(&self) -> Settings {
        let mut settings = self.run.settings().clone();
        if !settings.estimate.model.is_checked_by_hand() {
            settings.estimate = Default::default();
        }
        (
            settings.estimate.rounding,
            settings.estimate.equality_classes,
        ) = (Rounding::None, true);
        settings
    }

    /// Makes worlds that differ from the belief, or from the truth, in a few numbers.
    pub fn mover(&self, target: Target) -> Result<Mover<'_, 'r>> {
        let scenario = self.run.scenario();
        let (current, settings) = match target {
            Target::Belief => (
                self.run.statistics().clone(),
                Cow::Borrowed(self.run.settings()),
            ),
            Target::Truth => (
                scenario.statistics_of(target, self.run.database())?,
                Cow::Owned(self.true_settings()),
            ),
        };
        let edits = Scenario {
            statistics: scenario.statistics.clone(),
            truth: scenario.truth.clone(),
            ..Scenario::default()
        };
        Ok(Mover {
            lab: self,
            target,
            edits,
            current,
            settings,
        })
    }

    pub fn aliases(&self, set: RelSet) -> Vec<Name> {
        self.searched.block.aliases(set).cloned().collect()
    }

    pub fn name(&self, set: RelSet) -> String {
        self.aliases(set).join(" ⋈ ")
    }

    /// Whether two trees are one plan. Build sides count only where the cost model chooses them.
    pub fn same(&self, a: &JoinTree, b: &JoinTree) -> bool {
        a.is_same_plan(b, self.searched.coster.chooses_sides())
    }

    /// The position of a plan among `plans`, to which it is added if it is new.
    pub fn number(&self, plans: &mut Vec<JoinTree>, tree: JoinTree) -> usize {
        plans
            .iter()
            .position(|known| self.same(known, &tree))
            .unwrap_or_else(|| {
                plans.push(tree);
                plans.len() - 1
            })
    }

    pub fn rivals(&self, plans: &[JoinTree]) -> Vec<Rival> {
        let shapes: Vec<Vec<RelSet>> = plans.iter().map(JoinTree::shape).collect();
        let rival = |(index, tree): (usize, &JoinTree)| {
            let sharing = |set: &RelSet| shapes.iter().filter(|shape| shape.contains(set)).count();
            let rarest = shapes[index]
                .iter()
                .copied()
                .min_by_key(|set| (sharing(set), set.len()));
            let label = match rarest
                .filter(|set| sharing(set) == 1 && set.len() <= 3 && *set != tree.set)
            {
                Some(set) => format!("{} first", self.name(set)),
                None => format!("plan {}", index + 1),
            };
            Rival {
                label,
                tree: tree_text(&self.searched.block, tree),
            }
        };
        plans.iter().enumerate().map(rival).collect()
    }
}

pub struct Mover<'l, 'r> {
    lab: &'l Lab<'r>,
    target: Target,
    /// Only the scenario's edits of statistics, which are cheap to copy.
    edits: Scenario,
    current: Statistics,
    settings: Cow<'r, Settings>,
}

impl<'r> Mover<'_, 'r> {
    /// Goes through the scenario's edits, so that it gives just what editing the scenario would.
    pub fn world(&self, moves: &[(&Parameter, f64)]) -> Result<World<'r>> {
        let database = self.lab.run.database();
        let (mut edits, mut settings) = (self.edits.clone(), Cow::Borrowed(&*self.settings));
        let mut stated = self.current.cardinalities.clone();
        for &(parameter, value) in moves {
            match parameter {
                Parameter::Setting(key) => settings.to_mut().set(key, &value.into())?,
                Parameter::Cardinality { relations, alone } => {
                    std::sync::Arc::make_mut(&mut stated)
                        .state(relations, value, !alone)
                        .ok_or_else(engine::beliefs::too_many_aliases)?
                }
                _ => {
                    // Distinct values cannot outnumber rows that the other move has lowered.
                    let rows = moves
                        .iter()
                        .find_map(|&(other, rows)| match (parameter, other) {
                            (
                                Parameter::Column(column, engine::beliefs::Measure::Distinct),
                                Parameter::Rows(table),
                            ) if column.table == *table => Some(rows),
                            _ => None,
                        });
                    let value = rows.map_or(value, |rows| value.min(rows));
                    self.target.edits_mut(&mut edits).write(
                        database.catalog(),
                        &self.current,
                        parameter,
                        Some(value),
                    )?
                }
            }
        }
        let mut statistics = edits.statistics_of(self.target, database)?;
        statistics.cardinalities = stated;
        Ok(self.lab.world(&statistics, &settings))
    }
}
