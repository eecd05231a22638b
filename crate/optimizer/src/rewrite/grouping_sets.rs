//! Groups the rows once, by every key, and makes each grouping set from those groups instead of from the
//! rows.
//!
//! It would be wrong for an aggregate that cannot be merged from parts, such as a median or a count of
//! distinct values.

use plan::{Aggregate, Assignment, Op, Plan, Result};

use super::split_aggregate::merger;
use crate::Context;
use crate::pipeline::rules;

rules! { FROM_FINEST = "from_finest_grouping": "γ{ab, a, ∅}(A) → γ{ab, a, ∅}(γab(A))" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| {
        let Op::Aggregate(aggregate) = &plan.op else { return plan };
        let Some(sets) = aggregate.grouping_sets.as_ref().map(|grouping| &grouping.sets) else { return plan };
        if sets.len() < 2 || aggregate.groups.is_empty() {
            return plan;
        }
        if let Some(call) = aggregate.aggregates.iter().find(|call| merger(call).is_none()) {
            cx.declined(
                &FROM_FINEST,
                &plan,
                "Each grouping must read the rows, because {} cannot be merged from parts.",
                &[&call.column],
            );
            return plan;
        }
        if !sets.iter().any(|set| (0..aggregate.groups.len()).all(|group| set.contains(&group))) {
            cx.declined(
                &FROM_FINEST,
                &plan,
                "No grouping of {} holds every key, so none can serve the others.",
                &[&plan],
            );
            return plan;
        }
        let mut merging = aggregate.clone();
        let finest_key = |group: &mut Assignment| {
            let column = group.expr.as_column().unwrap_or_else(|| cx.ids.column_like(group.column));
            Assignment { column, expr: std::mem::replace(&mut group.expr, cx.ids.reference(column)) }
        };
        let mut groups: Vec<_> = merging.groups.iter_mut().map(finest_key).collect();
        let mut seen = std::collections::BTreeSet::new();
        groups.retain(|group| seen.insert(group.column));
        let partials = cx.partial_calls(&aggregate.aggregates);
        let finest = Aggregate { groups, aggregates: partials.clone(), grouping_sets: None };
        let finest = cx.node(Op::Aggregate(finest), [plan.input().clone()]);
        let merged = cx.merge_partials(&plan, merging, &partials, finest);
        cx.applied(
            &FROM_FINEST,
            &plan,
            merged,
            "The rows are grouped once, by every key, and all {} groupings are made from those groups.",
            &[&sets.len()],
        )
    }))
}
