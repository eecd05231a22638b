//! What is at hand while a block's paths are prepared, and is gone once its search begins.

use std::rc::Rc;

use plan::{Expr, Op, Plan, Predicate, Scan};
use search::{EdgeKind, RelSet};

use super::expressions::Expressions;
use super::orders::Orders;
use super::prices::{Prices, whole_rows};
use super::{storage, widths};
use crate::Environment;
use crate::cost::Subject;
use crate::estimate::{PairEstimator, PlanEstimator, filtered_scan};
use crate::fork::{BlockOperator, Clauses, JoinBlock, unpadded};
use crate::physical::Level;
use crate::properties::partitions::surviving_partitions;

pub struct Setup<'a, 'env> {
    pub env: Environment<'env>,
    pub block: &'a JoinBlock,
    pub level: &'a Level,
    pub estimator: &'a PlanEstimator<'env>,
    pub clauses: &'a Clauses,
    pub pairs: Rc<PairEstimator>,
    pub orders: Orders,
    pub expressions: Expressions<'a>,
    pub prices: &'a Prices,
    /// The relations that no outer join pads.
    pub unpadded: RelSet,
    /// The pages of all the block's tables, which compete for the cache.
    pub query_pages: f64,
}

impl<'a, 'env> Setup<'a, 'env> {
    pub fn new(subject: &Subject<'a, 'env>, prices: &'a Prices) -> Self {
        let &Subject {
            block,
            env,
            estimator,
            layout,
            ..
        } = subject;
        let level = &layout.level;
        let pages = |relation: &crate::fork::Relation| pages_of(env, &relation.plan);
        Setup {
            env,
            block,
            level,
            estimator,
            clauses: block.clauses(),
            pairs: estimator.pairs(block),
            orders: Orders::new(block, block.clauses()),
            expressions: Expressions {
                subplans: &level.subplans,
                operator_cost: prices.operator.value,
                widths: widths::of_columns(env, block, level),
            },
            prices,
            unpadded: unpadded(block, block.all()),
            query_pages: block.relations.iter().map(pages).sum(),
        }
    }

    /// The share of a table's rows that pass conditions which the query does not have as its filters.
    pub fn share_of(&self, scan: &Scan, conditions: &[Expr]) -> f64 {
        let conditions: Vec<Predicate> = conditions
            .iter()
            .cloned()
            .map(Predicate::unwritten)
            .collect();
        self.estimator
            .share_passing(scan, &conditions.iter().collect::<Vec<_>>())
    }

    /// How often a scan of `set` is expected to run inside a loop over `outer`: once for each row of the
    /// smallest of those relations. A semi join's right side drives a loop only with its distinct keys.
    pub fn loop_count(&self, set: RelSet, outer: RelSet) -> f64 {
        let rows = |relation: usize| {
            let is_around = |it: &&BlockOperator| {
                it.kind == EdgeKind::Semi && it.left.intersects(set) && it.right.contains(relation)
            };
            let semi_joins = self.block.operators.iter().filter(is_around);
            let own = self.pairs.rows(RelSet::single(relation));
            semi_joins
                .map(|it| self.distinct_keys(it))
                .fold(own, f64::min)
        };
        outer
            .iter()
            .map(rows)
            .reduce(f64::min)
            .unwrap_or(1.0)
            .max(1.0)
    }

    /// The distinct keys of a semi join's right side, if it had rows enough for them all.
    pub fn distinct_keys(&self, semi_join: &BlockOperator) -> f64 {
        let rows = semi_join
            .right
            .iter()
            .map(|it| self.pairs.rows(RelSet::single(it)));
        whole_rows(
            self.combinations(&semi_join.distinct_keys)
                .min(rows.product()),
        )
    }

    /// The groups that some expressions of the block's columns make, if there are rows enough.
    pub fn combinations(&self, keys: &[Expr]) -> f64 {
        let keys: Vec<Expr> = keys
            .iter()
            .flat_map(|key| self.level.sources_of(key))
            .collect();
        // A semi join hides its right side's columns.
        let has_all = &mut |plan: &Plan| keys.iter().all(|key| key.reads_only(plan.output()));
        self.estimator.combinations(
            self.block.root.find(has_all).unwrap_or(&self.block.root),
            &keys,
        )
    }
}

fn pages_of(env: Environment, relation: &Plan) -> f64 {
    let Some(scan) = filtered_scan(relation) else {
        return 0.0;
    };
    let pages = |scan: &Scan| storage::heap(env, &scan.table).pages;
    if scan.table.partitioning.is_none() {
        return pages(scan);
    }
    let filters = match &relation.op {
        Op::Filter(filters) => filters.iter().collect(),
        _ => Vec::new(),
    };
    surviving_partitions(env, scan, &filters)
        .iter()
        .map(pages)
        .sum()
}
