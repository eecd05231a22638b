//! Builds the plan for one early grouping, and prices it with the join search.

use std::rc::Rc;

use plan::{
    Aggregate, AggregateCall, Assignment, ColumnId, ColumnSet, Expr, Join, JoinKind, Name, Op, Plan,
};
use search::RelSet;
use search::enumerate::WRITTEN;

use super::splits::Split;
use crate::Context;
use crate::cost::{Methods, Operation};
use crate::estimate::PlanEstimator;
use crate::fork::{JoinBlock, fork, is_block};
use crate::join_order::{GROUPED, Purpose, Request, SearchedBlock, search_block};
use crate::physical::Level;
use crate::properties::dependencies::Dependencies;
use crate::properties::order::RequiredOrder;

/// A grouping that is expected to keep more of its rows than this is not worth a second search.
const GREATEST_RETENTION: f64 = 0.9;

/// The positions of the splits whose grouping would remove many rows, judging from each table's keys alone.
pub fn promising(
    splits: &[Split],
    aggregate: &Aggregate,
    joins: &Plan,
    estimator: &PlanEstimator,
    cx: &mut Context,
) -> Vec<usize> {
    if !is_block(joins, &cx.env.settings.search) {
        return Vec::new();
    }
    let Ok(block) = fork(joins, cx) else {
        return Vec::new();
    };
    let estimates = estimator.block(&block);
    let is_promising = |&position: &usize| {
        let split = &splits[position];
        let (mut set, mut groups) = (RelSet::EMPTY, 1.0);
        for plan in &split.below.relations {
            set |= relations_in(plan, &block);
            groups *= estimator.distinct(plan, &keys_in(plan, split, aggregate, cx));
        }
        !set.is_empty() && groups <= GREATEST_RETENTION * estimates.rows(set)
    };
    (0..splits.len()).filter(is_promising).collect()
}

fn relations_in(plan: &Plan, block: &JoinBlock) -> RelSet {
    let is_inside = |&relation: &usize| {
        let id = block.relations[relation].plan.id;
        plan.find(&mut |node| node.id == id).is_some()
    };
    block.all().iter().filter(is_inside).collect()
}

/// What the last grouping and the joins above a split read of one relation below it.
fn keys_in(relation: &Plan, split: &Split, aggregate: &Aggregate, cx: &Context) -> Vec<Expr> {
    let groups = aggregate.groups.iter().map(|group| &group.expr);
    let operands = split
        .above
        .conditions
        .iter()
        .flat_map(|condition| &condition.expr.args);
    let mut keys = Vec::new();
    for expr in groups.chain(operands) {
        if expr.reads_only(relation.output()) {
            keys.push(expr.clone());
            continue;
        }
        for column in expr.columns().iter() {
            if relation.output().contains(column) {
                keys.push(cx.ids.reference(column));
            }
        }
    }
    keys
}

/// A plan with an early grouping.
pub struct Candidate {
    pub grouped: Plan,
    pub keys: ColumnSet,
    /// The rows that go into the early grouping, and those that come out.
    pub rows: f64,
    pub groups: f64,
    pub partials: Vec<AggregateCall>,
    /// The joins above it, and the search that ordered them.
    pub joined: Plan,
    pub searched: Rc<SearchedBlock>,
    /// The last grouping, which merges the partial results.
    pub merging: Aggregate,
    pub proof: Option<Proof>,
    pub cost: f64,
}

/// Shows that the last grouping has nothing to merge: `keys` determine a whole row.
pub struct Proof {
    pub keys: ColumnSet,
    pub dependencies: Dependencies,
}

pub struct Pricing<'a, 'c> {
    pub root: &'a Plan,
    /// The groups of the result, however it is computed.
    pub groups: f64,
    /// The search above an early grouping that is to be repeated.
    pub repeats: Option<&'a SearchedBlock>,
    pub cx: &'a mut Context<'c>,
}

impl Pricing<'_, '_> {
    /// The cost of `joins`, which give `rows`, with the grouping left on top.
    pub fn ungrouped(&mut self, aggregate: &Aggregate, joins: &Plan, rows: f64) -> Option<f64> {
        let block = fork(joins, self.cx).ok()?;
        let (_, searched) = self.search(
            block,
            Purpose::Ungrouped,
            RequiredOrder::of_grouping(aggregate),
        );
        let cost = searched.solution.tree.cost + self.grouping(rows, self.groups);
        Some(*searched.whole_cost.get_or_init(|| cost))
    }

    pub fn candidate(&mut self, split: &Split, aggregate: &Aggregate) -> Option<Candidate> {
        let unordered = split.below.unordered(None, self.cx)?;
        let required = early_order(split, aggregate, &unordered);
        let block = self.fork_anew(&unordered)?;
        let (below, searched_below) = self.search(block, Purpose::BelowGrouping, required);

        let mut merging = aggregate.clone();
        let early_keys = self.early_keys(split, &mut merging, &below);
        if early_keys.is_empty() {
            return None;
        }
        let keys = early_keys.iter().map(|key| key.column).collect();
        let partials = self.cx.partial_calls(&aggregate.aggregates);
        let early = Aggregate {
            groups: early_keys,
            aggregates: partials.clone(),
            grouping_sets: None,
            is_distinct: false,
        };
        let grouped = self.cx.node(Op::Aggregate(early), [below]);
        let estimator = self.cx.estimator(self.root);
        let (groups, rows) = (estimator.rows(&grouped), estimator.rows(grouped.input()));

        let mut cost = searched_below.solution.tree.cost + self.grouping(rows, groups);
        let (joined, searched) = self.join_above(split, &grouped, searched_below, &merging)?;
        cost += searched.solution.tree.cost;
        let proof = self.proof(&merging, &joined);
        if proof.is_none() {
            cost += self.grouping(self.cx.estimator(self.root).rows(&joined), self.groups);
        }
        searched.whole_cost.get_or_init(|| cost);
        Some(Candidate {
            grouped,
            keys,
            rows,
            groups,
            partials,
            joined,
            searched,
            merging,
            proof,
            cost,
        })
    }

    /// Whatever is read above stays a key. A key that is computed from these tables alone is computed
    /// below, and `merging` is made to read it.
    fn early_keys(
        &mut self,
        split: &Split,
        merging: &mut Aggregate,
        below: &Plan,
    ) -> Vec<Assignment> {
        let cx = &mut *self.cx;
        let mut keys = Vec::new();
        let mut read = ColumnSet::default();
        for group in &mut merging.groups {
            let is_computed_below =
                !group.expr.args.is_empty() && group.expr.reads_only(below.output());
            if is_computed_below && !split.is_outer && !cx.may_fail(&group.expr) {
                let column = cx.ids.column_like(group.column);
                let expr = std::mem::replace(&mut group.expr, cx.ids.reference(column));
                keys.push(Assignment { column, expr });
            }
            read.add_all(&group.expr.columns());
        }
        for condition in &split.above.conditions {
            read.add_all(&condition.expr.columns());
        }
        for column in read.iter() {
            if below.output().contains(column) {
                keys.push(cx.pass_through(column));
            }
        }
        keys
    }

    /// Joins the early grouping to the other tables, in the best order.
    fn join_above(
        &mut self,
        split: &Split,
        grouped: &Plan,
        below: Rc<SearchedBlock>,
        merging: &Aggregate,
    ) -> Option<(Plan, Rc<SearchedBlock>)> {
        let unordered = if split.is_outer {
            let join = Join::new(JoinKind::Left, split.above.conditions.clone());
            self.cx.node(
                Op::Join(join),
                [split.above.relations[0].clone(), grouped.clone()],
            )
        } else {
            split.above.unordered(Some(grouped), self.cx)?
        };
        let mut required = RequiredOrder::Any;
        let follows_orders =
            self.cx.env.settings.search.cost_model.methods() == Methods::ChosenInSearch;
        if follows_orders && self.proof(merging, &unordered).is_none() {
            required = RequiredOrder::of_grouping(merging);
        }
        let mut block = self.fork_anew(&unordered)?;
        let holds_grouping = |plan: &Plan| plan.find(&mut |node| node.id == grouped.id).is_some();
        let relation = block
            .relations
            .iter()
            .position(|relation| holds_grouping(&relation.plan))?;
        // It must not pass for the table, whose rows the user may have stated.
        block.relations[relation].alias = grouped_alias(&below.block);
        Some(self.search(block, Purpose::AboveGrouping { relation, below }, required))
    }

    fn proof(&self, merging: &Aggregate, joined: &Plan) -> Option<Proof> {
        let dependencies = Dependencies::of(joined, self.cx);
        let keys: Vec<ColumnId> = merging
            .groups
            .iter()
            .filter_map(|group| group.expr.as_column())
            .collect();
        if !dependencies.is_unique(&keys.iter().copied().collect()) {
            return None;
        }
        Some(Proof {
            keys: dependencies.fewest(&keys, &self.cx.ids),
            dependencies,
        })
    }

    fn grouping(&self, rows: f64, groups: f64) -> f64 {
        Operation::Aggregate { rows, groups }.cost(&self.cx.env.settings.search)
    }

    fn fork_anew(&mut self, plan: &Plan) -> Option<JoinBlock> {
        fork(&renumbered(plan, self.cx), self.cx).ok()
    }

    fn search(
        &mut self,
        block: JoinBlock,
        purpose: Purpose,
        required: RequiredOrder,
    ) -> (Plan, Rc<SearchedBlock>) {
        let mut options = self.cx.env.settings.search_options();
        let repeats = match (&purpose, self.repeats.map(|above| &above.purpose)) {
            (Purpose::BelowGrouping, Some(Purpose::AboveGrouping { below, .. })) => Some(&**below),
            _ => self.repeats,
        };
        // The query's own joins have been repeated already, and are only to be priced.
        if matches!(purpose, Purpose::Ungrouped) && self.cx.repeats.is_some() {
            options.algorithm = WRITTEN;
        }
        search_block(
            block,
            Request {
                level: Level::default(),
                purpose,
                context: self.root,
                required,
                options,
                repeats: repeats.map(|searched| &searched.solution.tree),
            },
            self.cx,
        )
    }
}

/// Such as `grouped_customer_orders`.
fn grouped_alias(below: &JoinBlock) -> Name {
    const MOST_NAMED: usize = 3;
    let named = below.relations.iter().take(MOST_NAMED);
    let mut parts: Vec<String> = named.map(|relation| relation.alias.to_string()).collect();
    if below.relations.len() > MOST_NAMED {
        parts.push(format!("and_{}_more", below.relations.len() - MOST_NAMED));
    }
    format!("{GROUPED}{}", parts.join("_")).into()
}

/// The order that an early grouping of `below` needs.
fn early_order(split: &Split, aggregate: &Aggregate, below: &Plan) -> RequiredOrder {
    let groups = aggregate.groups.iter().map(|group| &group.expr);
    let conditions = split
        .above
        .conditions
        .iter()
        .map(|condition| &condition.expr);
    let mut keys = ColumnSet::default();
    for expr in groups.clone().chain(conditions) {
        keys.extend(
            expr.columns()
                .iter()
                .filter(|&column| below.output().contains(column)),
        );
    }
    let is_computed = |expr: &Expr| !expr.args.is_empty() && expr.reads_only(below.output());
    match keys.iter().next() {
        Some(column) if keys.len() == 1 && !groups.into_iter().any(is_computed) => {
            RequiredOrder::Ascending(column)
        }
        _ => RequiredOrder::NeedsSort,
    }
}

/// The block with joins of its own, so that the rows noted for a candidate never describe another plan's.
fn renumbered(plan: &Plan, cx: &mut Context) -> Plan {
    if !is_block(plan, &cx.env.settings.search) {
        return plan.clone();
    }
    let inputs: Vec<_> = plan
        .inputs
        .iter()
        .map(|input| renumbered(input, cx))
        .collect();
    Plan::new(cx.ids.node(), plan.span, plan.op.clone(), inputs)
}
