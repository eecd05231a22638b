//! Stops grouping by a key that the other keys determine. Its value is computed from them afterwards, or
//! taken from the group's first row.
//!
//! It would be wrong to trust a UNIQUE column that can be NULL, or to drop the last key: with no keys, an
//! empty input gives one row instead of none.

use plan::{Aggregate, AggregateCall, AggregateFunction, ColumnSet, Op, Plan, Result};

use super::build::rename;
use super::projection_pullup::tidy;
use super::reasoning::show_chain;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::dependencies::Dependencies;

rules! {
    DETERMINED = "determined_group_key": "γ a, b (A) → γ a; first(b) (A), if a → b",
    ALREADY_DISTINCT = "already_distinct": "DISTINCT k (A) → πk(A), if k is a key of A",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let rewritten = plan.transform_up(&mut |plan| match &plan.op {
        Op::Aggregate(aggregate)
            if aggregate.grouping_sets.is_none() && !aggregate.groups.is_empty() =>
        {
            without_distinct(&plan, aggregate, cx)
                .or_else(|| with_fewer_keys(&plan, aggregate, cx))
                .unwrap_or(plan)
        }
        _ => plan,
    });
    Ok(tidy(plan, rewritten, cx))
}

fn without_distinct(plan: &Plan, aggregate: &Aggregate, cx: &mut Context) -> Option<Plan> {
    let keys: ColumnSet = aggregate
        .groups
        .iter()
        .filter_map(|group| group.expr.as_column())
        .collect();
    let dependencies = aggregate
        .aggregates
        .is_empty()
        .then(|| Dependencies::of(plan.input(), cx))?;
    dependencies.is_unique(&keys).then(|| {
        let after = plan.with_op(Op::Project(aggregate.groups.clone()));
        cx.applied(
            &ALREADY_DISTINCT,
            plan,
            after,
            "No two rows agree on {}, so there are no duplicates to remove.",
            &[&keys],
        )
    })
}

fn with_fewer_keys(plan: &Plan, aggregate: &Aggregate, cx: &mut Context) -> Option<Plan> {
    let dependencies = (aggregate.groups.len() > 1).then(|| Dependencies::of(plan, cx))?;
    let all: Vec<_> = aggregate.groups.iter().map(|group| group.column).collect();
    let kept = dependencies.fewest(&all, &cx.ids);
    if kept.len() == all.len() {
        return None;
    }
    let (groups, dropped): (Vec<_>, Vec<_>) = aggregate
        .groups
        .iter()
        .cloned()
        .partition(|group| kept.contains(group.column));
    let (sources, outputs): (Vec<_>, Vec<_>) = groups
        .iter()
        .filter_map(|group| Some((group.expr.as_column()?, group.column)))
        .unzip();
    let (mut aggregates, mut results) = (aggregate.aggregates.clone(), Vec::new());
    for group in &dropped {
        if group.expr.reads_only(&sources.iter().copied().collect()) {
            results.push((group.column, rename(&group.expr, &sources, &outputs)));
        } else {
            aggregates.push(AggregateCall::new(
                group.column,
                AggregateFunction::First,
                vec![group.expr.clone()],
            ));
        }
    }
    let after = cx.restore(
        plan,
        plan.with_op(Op::Aggregate(Aggregate {
            groups,
            aggregates,
            grouping_sets: None,
        })),
        &results,
    );
    let dropped: ColumnSet = dropped.iter().map(|group| group.column).collect();
    show_chain(&dependencies, &kept, &dropped, cx);
    Some(cx.applied(
        &DETERMINED,
        plan,
        after,
        "Rows that agree on {} also agree on {}, so fewer keys make the same groups.",
        &[&kept, &dropped],
    ))
}
