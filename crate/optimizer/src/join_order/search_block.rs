//! The one way into the join search. Every search comes through here, so every search is recorded.

use std::cell::OnceCell;
use std::rc::Rc;

use plan::{NodeId, Plan};
use search::enumerate::WRITTEN;
use search::{Coster, JoinTree, Options, RelSet, Solution, StopReason};

use super::rebuild;
use crate::cost::{Methods, Subject};
use crate::estimate::PlanEstimator;
use crate::fork::JoinBlock;
use crate::physical::{Layout, Level, LevelName};
use crate::pipeline::{RecordedSearch, Step};
use crate::properties::order::RequiredOrder;
use crate::{Context, Environment};

/// Starts the alias of a relation that is an early grouping.
pub const GROUPED: &str = "grouped_";

/// Why a block is searched. All but the first are eager aggregation's.
pub enum Purpose {
    /// The query has these joins.
    Query,
    /// To learn what they cost with the grouping left on top.
    Ungrouped,
    BelowGrouping,
    /// One of its relations is an early grouping of the joins that `below` ordered.
    AboveGrouping {
        relation: usize,
        below: Rc<SearchedBlock>,
    },
}

pub struct Request<'a> {
    pub purpose: Purpose,
    /// The whole plan, where an estimator finds the CTEs that the block reads.
    pub context: &'a Plan,
    /// The order in which the block's reader needs its rows.
    pub required: RequiredOrder,
    /// The operators above it, under a cost model that plans those too.
    pub level: Level,
    pub options: Options,
    /// A plan to price in place of the search.
    pub repeats: Option<&'a JoinTree>,
}

/// A join block, and what the search made of it.
pub struct SearchedBlock {
    pub block: JoinBlock,
    pub purpose: Purpose,
    pub context: Plan,
    /// What the numbers of orders and indexes in the search's paths stand for.
    pub layout: Rc<Layout>,
    pub coster: Rc<dyn Coster>,
    /// How much of the plan its cost model chooses.
    pub methods: Methods,
    pub options: Options,
    pub solution: Solution,
    /// The operator that each join of the tree became.
    pub nodes: Vec<(RelSet, NodeId)>,
    /// What eager aggregation then reckoned the whole plan to cost, with its groupings.
    pub whole_cost: OnceCell<f64>,
}

/// Returns the block's relations joined in the best order, and the search that found it.
pub fn search_block(
    block: JoinBlock,
    request: Request,
    cx: &mut Context,
) -> (Plan, Rc<SearchedBlock>) {
    let Request {
        purpose,
        context,
        required,
        level,
        options,
        repeats,
    } = request;
    let methods = cx.env.settings.search.cost_model.methods();
    let layout = Rc::new(match methods {
        Methods::Fixed => Layout::default(),
        Methods::WholePlan => Layout::of_level(level),
        _ => Layout::new(&block, required, cx.env.settings),
    });
    let estimator = cx.estimator(context);
    let coster = coster_for(&block, &purpose, &layout, cx.env, &estimator);
    let estimates = estimator.block(&block);
    if matches!(purpose, Purpose::Query) {
        for (node, rows) in estimator.filtered_rows(&block) {
            cx.findings.notes.set_rows(node, rows);
        }
    }

    let has_choice = block.relations.len() > 1 || methods.are_searched();
    let mut rows = |set| estimates.rows(set);
    let (solution, log) = if let Some(tree) = repeats.filter(|tree| tree.set == block.all()) {
        let tree = search::reprice(&block.graph, &mut rows, &*coster, &options, tree);
        (unsearched(tree), None)
    } else if has_choice && cx.is_recording() {
        let pairs = cx.findings.searches.expected_pairs();
        let (solution, log) = search::record(&block.graph, &mut rows, &*coster, &options, pairs);
        (solution, Some(log))
    } else {
        (
            search::search(&block.graph, &mut rows, &*coster, &options),
            None,
        )
    };

    let (ordered, nodes) = match purpose {
        Purpose::Ungrouped => (block.root.clone(), Vec::new()),
        _ => rebuild(&block, &solution.tree, fixes_sides(&*coster, &options), cx),
    };
    let context = context.clone();
    let searched = Rc::new(SearchedBlock {
        block,
        purpose,
        context,
        layout,
        coster,
        methods,
        options,
        solution,
        nodes,
        whole_cost: OnceCell::new(),
    });
    if has_choice {
        cx.findings.searches.add(searched.clone());
    }
    if let Some(log) = log {
        let plan = cx.journal.whole().unwrap_or(&searched.context).clone();
        cx.record(|| {
            Step::Search(Rc::new(RecordedSearch {
                plan,
                searched: searched.clone(),
                log,
            }))
        });
    }
    (ordered, searched)
}

fn unsearched(tree: JoinTree) -> Solution {
    Solution {
        tree,
        algorithm: WRITTEN,
        stop: StopReason::Finished,
        pairs: 0,
        candidates: 0,
        exact: false,
    }
}

fn coster_for<'e>(
    block: &JoinBlock,
    purpose: &Purpose,
    layout: &Rc<Layout>,
    env: Environment<'e>,
    estimator: &PlanEstimator<'e>,
) -> Rc<dyn Coster> {
    let settings = &env.settings.search;
    // Eager aggregation compares plans whose last joins differ.
    let counts_final_join = settings.final_join || !matches!(purpose, Purpose::Query);
    settings.cost_model.coster(&Subject {
        block,
        layout,
        env,
        estimator,
        counts_final_join,
    })
}

fn fixes_sides(coster: &dyn Coster, options: &Options) -> bool {
    coster.chooses_sides() || options.tree.is_some()
}

impl SearchedBlock {
    /// Whether the query has these joins, as opposed to eager aggregation trying them.
    pub fn is_of_query(&self) -> bool {
        matches!(self.purpose, Purpose::Query)
    }

    /// Whether its paths are of every operator, as EXPLAIN shows them.
    pub fn plans_whole_level(&self) -> bool {
        self.methods == Methods::WholePlan
    }

    /// The block's costs under other statistics or weights, which `estimator` must share.
    pub fn coster_under<'e>(
        &self,
        env: Environment<'e>,
        estimator: &PlanEstimator<'e>,
    ) -> Rc<dyn Coster> {
        coster_for(&self.block, &self.purpose, &self.layout, env, estimator)
    }

    /// Whether the search has chosen which side of each join builds, or the user has.
    pub fn fixes_sides(&self) -> bool {
        fixes_sides(&*self.coster, &self.options)
    }

    /// The operator that joins a set of the chosen tree.
    pub fn join_of(&self, set: RelSet) -> Option<NodeId> {
        let (_, node) = self.nodes.iter().find(|(joined, _)| *joined == set)?;
        Some(*node)
    }

    pub fn made(&self, join: NodeId) -> bool {
        self.nodes.iter().any(|(_, node)| *node == join)
    }

    /// The cost of the chosen tree, and of the joins inside an early grouping in it.
    pub fn cost(&self) -> f64 {
        match &self.purpose {
            Purpose::AboveGrouping { below, .. } => self.solution.tree.cost + below.cost(),
            _ => self.solution.tree.cost,
        }
    }

    /// Larger blocks matter more. So does the query itself, though its subplans are searched before it.
    pub fn rank(&self) -> (usize, bool) {
        (self.size(), self.layout.level.name == LevelName::Main)
    }

    /// The relations of the query that it joins, those inside an early grouping included.
    pub fn size(&self) -> usize {
        match &self.purpose {
            Purpose::AboveGrouping { below, .. } => self.block.relations.len() - 1 + below.size(),
            _ => self.block.relations.len(),
        }
    }
}
