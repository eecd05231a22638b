//! Stops grouping by a key that the other keys determine. Its value is computed from them afterwards, or
//! taken from the group's first row.
//!
//! It would be wrong to trust a UNIQUE column that can be NULL, or to drop the last key: with no keys, an
//! empty input gives one row instead of none.

use plan::{Aggregate, AggregateCall, AggregateFunction, Assignment, ColumnSet, Op, Plan, Result};

use super::build::{group_by, rename};
use super::projection_pullup::tidy;
use super::reasoning::show_chain;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::difference;
use crate::properties::dependencies::Dependencies;

rules! {
    DETERMINED = "determined_group_key": "γ a, b (A) → γ a; first(b) (A), if a → b",
    ALREADY_DISTINCT = "already_distinct": "DISTINCT k (A) → πk(A), if k is a key of A",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let rewritten = plan.transform_up(&mut |plan| visit(&plan, cx).unwrap_or(plan));
    Ok(tidy(plan, rewritten, cx))
}

fn visit(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Aggregate(aggregate) = &plan.op else {
        return None;
    };
    if aggregate.grouping_sets.is_some() || aggregate.groups.is_empty() {
        return None;
    }
    without_distinct(plan, aggregate, cx).or_else(|| with_fewer_keys(plan, aggregate, cx))
}

fn without_distinct(plan: &Plan, aggregate: &Aggregate, cx: &mut Context) -> Option<Plan> {
    let groups = &aggregate.groups;
    let keys: ColumnSet = groups.iter().filter_map(|g| g.expr.as_column()).collect();
    if !aggregate.aggregates.is_empty() || !Dependencies::of(plan.input(), cx).is_unique(&keys) {
        return None;
    }
    let after = plan.with_op(Op::Project(groups.clone()));
    let sentence = "No two rows agree on {}, so there are no duplicates to remove.";
    Some(cx.applied(&ALREADY_DISTINCT, plan, after, sentence, &[&keys]))
}

fn with_fewer_keys(plan: &Plan, aggregate: &Aggregate, cx: &mut Context) -> Option<Plan> {
    if aggregate.groups.len() < 2 {
        return None;
    }
    let dependencies = Dependencies::of(plan, cx);
    let all: Vec<_> = aggregate.groups.iter().map(|group| group.column).collect();
    let kept = dependencies.fewest(&all, &cx.ids);
    if kept.len() == all.len() {
        return None;
    }
    let is_kept = |group: &Assignment| kept.contains(group.column);
    let (groups, dropped): (Vec<_>, Vec<_>) = aggregate.groups.iter().cloned().partition(is_kept);
    let as_copy = |group: &Assignment| Some((group.expr.as_column()?, group.column));
    let (sources, outputs): (Vec<_>, Vec<_>) = groups.iter().filter_map(as_copy).unzip();
    let (mut aggregates, mut results) = (aggregate.aggregates.clone(), Vec::new());
    for Assignment { column, expr } in dropped {
        if expr.reads_only(&sources.iter().copied().collect()) {
            results.push((column, rename(&expr, &sources, &outputs)));
        } else {
            let first = AggregateCall::new(column, AggregateFunction::First, vec![expr]);
            aggregates.push(first);
        }
    }
    let after = cx.restore(plan, plan.with_op(group_by(groups, aggregates)), &results);
    let dropped = difference(&all.into_iter().collect(), &kept);
    show_chain(&dependencies, &kept, &dropped, cx);
    let sentence = "Rows that agree on {} also agree on {}, so fewer keys make the same groups.";
    Some(cx.applied(&DETERMINED, plan, after, sentence, &[&kept, &dropped]))
}
