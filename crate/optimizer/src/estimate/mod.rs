//! How many rows an operator, or a set of joined relations, is believed to give.
//!
//! Every model shares one skeleton: a table's filters give its rows (`filter`), and a set's rows are
//! the product of its relations' rows and of a factor for each fact that links them (`join`). Models
//! differ in the statistics that they may read (`rules`); DuckDB's has formulas of its own (`duckdb`).
//!
//! Numbers travel as a [`Figure`], which carries its derivation only when someone has asked why.

mod column;
mod condition;
mod duckdb;
mod filter;
mod groups;
mod join;
mod node;
mod rules;
mod why;

use std::cell::RefCell;
use std::rc::Rc;

use plan::{Expr, Identities, NodeId, Plan, Predicate};
use rustc_hash::FxHashMap;

pub use self::filter::{Samples, filtered_scan, histogram_share};
pub use self::join::BlockEstimator;
use self::node::Estimate;
use self::rules::Rules;
use self::why::Figure;
pub use self::why::{Derivation, Shade};
use crate::fork::JoinBlock;
use crate::properties::Notes;
use crate::{Context, Environment, Findings};

/// Estimates the operators of one plan. It remembers each, so keep it while the plan is the same.
pub struct PlanEstimator<'a> {
    env: Environment<'a>,
    rules: Rules,
    /// The whole plan, in which the definitions of CTEs and domains are found.
    root: Plan,
    notes: Notes,
    samples: Samples,
    /// Present when derivations are wanted.
    names: Option<&'a Identities>,
    known: RefCell<FxHashMap<NodeId, (Plan, Rc<Estimate<'a>>)>>,
}

impl<'a> Context<'a> {
    /// An estimator for `root` and its parts, or for rewritten forms of them.
    pub fn estimator(&self, root: &Plan) -> PlanEstimator<'a> {
        PlanEstimator::new(self.env, &self.findings, root)
    }
}

impl<'a> PlanEstimator<'a> {
    pub fn new(env: Environment<'a>, findings: &Findings, root: &Plan) -> PlanEstimator<'a> {
        PlanEstimator {
            notes: findings.notes.clone(),
            ..PlanEstimator::afresh(env, findings, root)
        }
    }

    /// Ignores the rows that the join search settled on: for other beliefs than it had.
    pub fn afresh(env: Environment<'a>, findings: &Findings, root: &Plan) -> PlanEstimator<'a> {
        PlanEstimator {
            env,
            rules: Rules::new(&env.settings.estimate),
            root: root.clone(),
            notes: findings.notes.without_rows(),
            samples: findings.samples(),
            names: None,
            known: RefCell::default(),
        }
    }

    /// Makes every estimate keep its derivation.
    pub fn explaining(self, names: &'a Identities) -> PlanEstimator<'a> {
        PlanEstimator {
            names: Some(names),
            known: RefCell::default(),
            ..self
        }
    }

    /// Finite and never negative.
    pub fn rows(&self, plan: &Plan) -> f64 {
        self.notes
            .rows(plan.id)
            .unwrap_or_else(|| self.estimate(plan).rows.value)
    }

    /// The rows of a block's filtered tables, and of the scans below, for later passes to reuse.
    pub fn filtered_rows(&self, block: &JoinBlock) -> impl Iterator<Item = (NodeId, f64)> {
        let plans = block.relations.iter().map(|relation| &relation.plan);
        let filtered =
            plans.filter(|plan| !plan.inputs.is_empty() && filtered_scan(plan).is_some());
        filtered
            .flat_map(|plan| [plan, plan.input()])
            .map(|plan| (plan.id, self.estimate(plan).rows.value))
    }

    /// Whether the operator's rows are those of a set in a join search.
    pub fn was_searched(&self, plan: &Plan) -> bool {
        self.notes.rows(plan.id).is_some()
    }

    /// `None` unless the estimator is [`explaining`](Self::explaining).
    pub fn derivation(&self, plan: &Plan) -> Option<Derivation> {
        self.estimate(plan).rows.clone().into_derivation()
    }

    /// The distinct combinations of `keys` among the rows of `input`.
    pub fn distinct(&self, input: &Plan, keys: &[Expr]) -> f64 {
        self.groups(input, &keys.iter().collect::<Vec<_>>()).value
    }

    /// The fraction of the rows of `input` that `condition` keeps.
    pub fn selectivity(&self, input: &Plan, condition: &Expr) -> f64 {
        self.keeps(&[input], condition).value
    }

    /// For a scan under filters: the positions that each group of conjuncts reads, the conjuncts, and
    /// the fraction of rows that they keep.
    pub fn filters(&self, plan: &Plan) -> Vec<(Vec<usize>, Vec<Predicate>, f64)> {
        let estimate = self.estimate(plan);
        let Some(table) = &estimate.table else {
            return Vec::new();
        };
        let keeps = |group: &filter::Group| {
            if self.rules.duckdb() && !group.stated_outright {
                self.duckdb_share(table, group)
            } else {
                group.selectivity.value
            }
        };
        let groups = table.groups.iter();
        groups
            .map(|group| {
                (
                    group.positions.to_vec(),
                    group.predicates.to_vec(),
                    keeps(group),
                )
            })
            .collect()
    }

    fn figure(
        &self,
        value: f64,
        assumption: &'static str,
        arithmetic: impl FnOnce() -> String,
    ) -> Figure {
        Figure::new(value, self.names.map(|_| (assumption, arithmetic())))
    }

    /// An expression as SQL, for derivations.
    fn sql(&self, expr: &Expr) -> String {
        self.names
            .map_or_else(String::new, |names| names.qualified().expr(expr))
    }
}
