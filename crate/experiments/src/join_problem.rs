//! One join block with its estimates and costs. Every call that an experiment makes into the search is here.

use std::collections::HashMap;
use std::rc::Rc;

use engine::Run;
use optimizer::decisions::{BlockDecision, Decisions};
use optimizer::estimate::{BlockEstimator, PlanEstimator};
use optimizer::join_order::{SearchedBlock, tree_text};
use optimizer::{Environment, Settings};
use plan::caption::number;
use plan::{Error, Result, Statistics};
use search::enumerate::{DPHYP, WRITTEN};
use search::{Algorithm, Coster, JoinTree, Options, PlanSpace, RelSet, Sample, Solution};

/// A join ordering problem: a graph, the rows of its sets, and a cost model.
pub struct JoinProblem {
    pub searched: Rc<SearchedBlock>,
    estimates: BlockEstimator,
    pub(crate) coster: Rc<dyn Coster>,
    options: Options,
    pub(crate) counted: Option<Rc<Counted>>,
}

/// True rows, and the estimates that they stand in for. When an estimate moves, its count moves in proportion.
pub(crate) struct Counted {
    pub rows: HashMap<RelSet, f64>,
    pub estimates: JoinProblem,
}

/// The plans that a graph allows.
pub struct AllPlans {
    pub count: f64,
    pub exact_count: Option<u128>,
    pub sample: Sample,
    pub best: JoinTree,
    /// The run's own, costed as the others are.
    pub chosen: JoinTree,
}

impl JoinProblem {
    /// The problem that the run solved for the block with this number, or for the largest.
    pub fn of_block(run: &Run, block: Option<usize>) -> Result<JoinProblem> {
        let (number, searched) = run.numbered_block(block)?;
        Ok(JoinProblem {
            searched: run.searches().all()[number].clone(),
            estimates: run.block_estimates(searched),
            coster: searched.coster.clone(),
            options: searched.options.clone(),
            counted: None,
        })
    }

    /// A block of the run under other statistics and, if there are any, other settings.
    pub(crate) fn under(
        run: &Run,
        searched: &Rc<SearchedBlock>,
        statistics: &Statistics,
        settings: Option<&Settings>,
    ) -> JoinProblem {
        let env = Environment {
            statistics,
            settings: settings.unwrap_or(run.settings()),
            ..run.environment()
        };
        let options = match settings {
            None => searched.options.clone(),
            Some(settings) => Options {
                algorithm: searched.options.algorithm,
                tree: searched.options.tree.clone(),
                groups: searched.options.groups.clone(),
                group_gate: searched.options.group_gate,
                links: searched.options.links.clone(),
                ..settings.search_options()
            },
        };
        let estimator = PlanEstimator::afresh(env, run.findings(), &searched.context);
        JoinProblem {
            searched: searched.clone(),
            estimates: estimator.block(&searched.block),
            coster: searched.coster_under(env, &estimator),
            options,
            counted: None,
        }
    }

    pub fn rows(&self, set: RelSet) -> f64 {
        let estimate = self.estimates.rows(set);
        let Some(counted) = &self.counted else {
            return estimate;
        };
        match (counted.rows.get(&set), counted.estimates.rows(set)) {
            (Some(count), unmoved) if unmoved > 0.0 => count * (estimate / unmoved),
            (Some(count), _) => count + estimate,
            (None, _) => estimate,
        }
    }

    /// A query's decisions, if they are only to take this tree.
    pub fn decisions(&self, tree: JoinTree) -> Decisions {
        let block = BlockDecision {
            searched: self.searched.clone(),
            tree,
            coster: self.coster.clone(),
            grouping: None,
            whole_cost: None,
        };
        Decisions {
            blocks: vec![block],
            lookups: Vec::new(),
            whole_plan: None,
        }
    }

    /// A tree as `search.tree` reads it.
    pub fn text(&self, tree: &JoinTree) -> String {
        tree_text(&self.searched.block, tree)
    }

    fn search_on(&self, mut rows: &mut dyn FnMut(RelSet) -> f64, options: &Options) -> Solution {
        let graph = &self.searched.block.graph;
        search::search(graph, &mut rows, &*self.coster, options)
    }

    fn search(&self, options: &Options) -> Solution {
        self.search_on(&mut |set| self.rows(set), options)
    }

    /// What the scenario's own algorithm picks.
    pub fn choose(&self) -> JoinTree {
        self.search(&self.options).tree
    }

    /// What another algorithm picks, under the scenario's gate and budget.
    pub fn choose_with(&self, algorithm: Algorithm) -> JoinTree {
        let options = Options {
            algorithm,
            tree: None,
            ..self.searched.options.clone()
        };
        self.search(&options).tree
    }

    /// A search with no gate or budget.
    pub fn solve(&self, algorithm: Algorithm) -> Solution {
        self.search(&Options {
            algorithm,
            relation_gate: None,
            group_gate: None,
            pair_budget: None,
            count_first: true,
            tree: None,
            ..self.options.clone()
        })
    }

    /// The best plan, unless the graph is too large for an exact search.
    pub fn optimum(&self) -> Solution {
        self.solve(DPHYP)
    }

    /// The cheapest plan that differs from `tree` in at least one joined set.
    pub fn runner_up(&self, tree: &JoinTree) -> Option<JoinTree> {
        // An order that is not searched for has no rivals but those that a search would find.
        let mut options = self.options.clone();
        if options.algorithm == WRITTEN {
            (options.algorithm, options.tree) = (DPHYP, None);
        }
        let mut others = Vec::new();
        for avoided in tree.shape() {
            if avoided == tree.set {
                continue;
            }
            let mut rows = |set| {
                if set == avoided {
                    f64::MAX
                } else {
                    self.rows(set)
                }
            };
            let other = self.search_on(&mut rows, &options).tree;
            if !other.shape().contains(&avoided) {
                others.push(other);
            }
        }
        others.into_iter().min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// The sets whose rows the scenario's own search asks for.
    pub fn reached_sets(&self) -> Vec<RelSet> {
        let mut sets = Vec::new();
        let mut rows = |set| {
            sets.push(set);
            self.rows(set)
        };
        self.search_on(&mut rows, &self.searched.options);
        sets
    }

    fn costed_under(&self, joins: Vec<(RelSet, RelSet)>, options: &Options) -> JoinTree {
        let (graph, mut rows) = (&self.searched.block.graph, |set| self.rows(set));
        search::cost_tree(graph, &mut rows, &*self.coster, options, joins)
    }

    /// The tree that makes these joins, inputs first.
    pub fn costed(&self, joins: Vec<(RelSet, RelSet)>) -> JoinTree {
        self.costed_under(joins, &self.options)
    }

    /// A plan that was found under other estimates, with its rows and costs under these.
    pub fn repriced(&self, tree: &JoinTree) -> JoinTree {
        let (graph, mut rows) = (&self.searched.block.graph, |set| self.rows(set));
        search::reprice(graph, &mut rows, &*self.coster, &self.options, tree)
    }

    pub fn cost(&self, tree: &JoinTree) -> f64 {
        self.repriced(tree).cost
    }

    /// Counts the plans. All are costed if there are at most `samples`, and otherwise that many drawn uniformly.
    pub fn all_plans(&self, samples: usize) -> Result<AllPlans> {
        let options = Options {
            seed: self.options.seed,
            interesting_orders: self.options.interesting_orders,
            ..Options::default()
        };
        let best = self.search(&options);
        if !best.exact {
            let limit = number(search::PAIR_LIMIT as f64);
            return Err(Error::limit(format!(
                "counting these plans needs an exact search of over {limit} pairs, which is the limit"
            )));
        }
        let (graph, mut rows) = (&self.searched.block.graph, |set| self.rows(set));
        let (_, log) = search::record(graph, &mut rows, &*self.coster, &options, best.pairs);
        let space = PlanSpace::new(graph, &log, &*self.coster, &options);
        Ok(AllPlans {
            count: space.count(),
            exact_count: space.exact_count(),
            sample: space.sample(samples),
            best: best.tree,
            chosen: self.costed_under(self.searched.solution.tree.joins(), &options),
        })
    }
}
