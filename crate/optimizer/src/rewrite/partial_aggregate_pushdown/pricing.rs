//! Builds the plan for one early grouping, and prices it with the join search.

use plan::{Aggregate, AggregateCall, ColumnSet, Join, JoinKind, Op, Plan};
use search::RelSet;

use super::splits::Split;
use crate::Context;
use crate::estimate::PlanEstimator;
use crate::fork::{fork, is_block};
use crate::join_order::rebuild;
use crate::properties::dependencies::Dependencies;

/// A grouping that is expected to keep more of its rows than this is not worth a second search.
const GREATEST_RETENTION: f64 = 0.9;

/// Drops the splits whose grouping would remove few rows, judging from each table's keys alone.
pub fn keep_promising(
    splits: &mut Vec<Split>,
    aggregate: &Aggregate,
    joins: &Plan,
    estimator: &PlanEstimator,
    cx: &mut Context,
) {
    let block = is_block(joins, &cx.env.settings.search)
        .then(|| fork(joins, cx).ok())
        .flatten();
    let Some(block) = block else {
        return splits.clear();
    };
    let estimates = estimator.block(&block);
    splits.retain(|Split { below, above, .. }| {
        let (mut set, mut groups) = (RelSet::EMPTY, 1.0);
        for relation in &below.relations {
            let within = |index: &usize| {
                relation
                    .find(&mut |node| node.id == block.relations[*index].plan.id)
                    .is_some()
            };
            set |= (0..block.relations.len()).filter(within).collect();
            let mut keys = Vec::new();
            let read = aggregate.groups.iter().map(|group| &group.expr);
            for expr in read.chain(
                above
                    .conditions
                    .iter()
                    .flat_map(|condition| &condition.expr.args),
            ) {
                if expr.reads_only(relation.output()) {
                    keys.push(expr.clone());
                } else {
                    keys.extend(
                        expr.columns()
                            .iter()
                            .filter(|id| relation.output().contains(*id))
                            .map(|id| cx.ids.reference(id)),
                    );
                }
            }
            groups *= estimator.distinct(relation, &keys);
        }
        !set.is_empty() && groups <= GREATEST_RETENTION * estimates.rows(set)
    });
}

pub struct Candidate {
    /// The early grouping: its keys, its input's rows and its own.
    pub grouped: Plan,
    pub keys: ColumnSet,
    pub rows: f64,
    pub groups: f64,
    pub partials: Vec<AggregateCall>,
    pub joined: Plan,
    pub merging: Aggregate,
    /// What shows that the last grouping has nothing to merge, and the keys that it starts from.
    pub proof: Option<(Dependencies, ColumnSet)>,
    pub cost: f64,
}

pub struct Pricing<'a, 'c> {
    pub root: &'a Plan,
    /// The groups of the result, however it is computed.
    pub groups: f64,
    pub cx: &'a mut Context<'c>,
}

impl Pricing<'_, '_> {
    /// Each row is looked up, and each group is stored and output.
    pub fn grouping(&self, rows: f64, groups: f64) -> f64 {
        let model = self.cx.env.settings.search.options().cost;
        model.probe.max(model.output) * rows + model.build.max(model.output) * groups
    }

    /// The cost of the best order of `plan`'s joins and, if it is `wanted`, that order.
    pub fn joins(&mut self, plan: &Plan, wanted: bool) -> Option<(Plan, f64)> {
        let cx = &mut *self.cx;
        if !is_block(plan, &cx.env.settings.search) {
            return Some((plan.clone(), 0.0));
        }
        let block = fork(
            &if wanted {
                renumbered(plan, cx)
            } else {
                plan.clone()
            },
            cx,
        )
        .ok()?;
        let mut options = cx.env.settings.search.options();
        options.cost.final_join = true;
        let estimator = cx.estimator(self.root);
        let estimates = estimator.block(&block);
        let tree = search::search(&block.graph, &mut |set| estimates.rows(set), &options).tree;
        let ordered = if wanted {
            rebuild(&block, &tree, options.cost.chooses_sides(), cx).0
        } else {
            plan.clone()
        };
        Some((ordered, tree.cost))
    }

    pub fn candidate(&mut self, split: &Split, aggregate: &Aggregate) -> Option<Candidate> {
        let below = split.below.unordered(None, self.cx)?;
        let (below, cost_below) = self.joins(&below, true)?;
        let cx = &mut *self.cx;

        // Whatever is read above stays a key. A computed key of these tables alone is computed here.
        let mut merging = aggregate.clone();
        let mut groups = Vec::new();
        let mut read = ColumnSet::default();
        for group in &mut merging.groups {
            if !group.expr.args.is_empty()
                && group.expr.reads_only(below.output())
                && !split.is_outer
                && !cx.may_fail(&group.expr)
            {
                let column = cx.ids.column_like(group.column);
                groups.push(plan::Assignment {
                    column,
                    expr: std::mem::replace(&mut group.expr, cx.ids.reference(column)),
                });
            }
            read.add_all(&group.expr.columns());
        }
        split
            .above
            .conditions
            .iter()
            .for_each(|condition| read.add_all(&condition.expr.columns()));
        groups.extend(
            read.iter()
                .filter(|column| below.output().contains(*column))
                .map(|column| cx.pass_through(column)),
        );
        (!groups.is_empty()).then_some(())?;
        let keys = groups.iter().map(|group| group.column).collect();
        let partials = cx.partial_calls(&aggregate.aggregates);
        let grouped = cx.node(
            Op::Aggregate(Aggregate {
                groups,
                aggregates: partials.clone(),
                grouping_sets: None,
            }),
            [below],
        );
        let estimator = cx.estimator(self.root);
        let (groups, rows) = (estimator.rows(&grouped), estimator.rows(grouped.input()));

        let above = match split.is_outer {
            true => {
                let join = Join::new(JoinKind::Left, split.above.conditions.clone());
                cx.node(
                    Op::Join(join),
                    [split.above.relations[0].clone(), grouped.clone()],
                )
            }
            false => split.above.unordered(Some(&grouped), cx)?,
        };
        let (joined, cost_above) = self.joins(&above, true)?;
        let dependencies = Dependencies::of(&joined, self.cx);
        let final_keys: Vec<_> = merging
            .groups
            .iter()
            .filter_map(|group| group.expr.as_column())
            .collect();
        let is_final = dependencies.is_unique(&final_keys.iter().copied().collect());
        let cost_final = if is_final {
            0.0
        } else {
            self.grouping(self.cx.estimator(self.root).rows(&joined), self.groups)
        };
        let proof = is_final
            .then(|| (dependencies.fewest(&final_keys, &self.cx.ids), dependencies))
            .map(|(keys, all)| (all, keys));
        let cost = cost_below + self.grouping(rows, groups) + cost_above + cost_final;
        Some(Candidate {
            grouped,
            keys,
            rows,
            groups,
            partials,
            joined,
            merging,
            proof,
            cost,
        })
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
