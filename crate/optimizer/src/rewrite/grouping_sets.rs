//! Groups the rows once, by every key, and makes each grouping set from those groups instead of from the
//! rows.
//!
//! It would be wrong for an aggregate that cannot be merged from parts, such as a median or a count of
//! distinct values.

use plan::{Assignment, Op, Plan, Result};

use super::build::group_by;
use super::split_aggregate::merger;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::definition;

rules! { FROM_FINEST = "from_finest_grouping": "γ{ab, a, ∅}(A) → γ{ab, a, ∅}(γab(A))" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| from_finest(&plan, cx).unwrap_or(plan)))
}

fn from_finest(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Aggregate(aggregate) = &plan.op else {
        return None;
    };
    let (calls, keys) = (&aggregate.aggregates, aggregate.groups.len());
    let sets = &aggregate.grouping_sets.as_ref()?.sets;
    if sets.len() < 2 || keys == 0 {
        return None;
    }
    if let Some(call) = calls.iter().find(|call| merger(call).is_none()) {
        let sentence = "Each grouping must read the rows, because {} cannot be merged from parts.";
        cx.declined(&FROM_FINEST, plan, sentence, &[&call.column]);
        return None;
    }
    let has_every_key = |set: &Vec<usize>| (0..keys).all(|key| set.contains(&key));
    if !sets.iter().any(has_every_key) {
        let sentence = "No grouping of {} holds every key, so none can serve the others.";
        cx.declined(&FROM_FINEST, plan, sentence, &[plan]);
        return None;
    }
    let mut merging = aggregate.clone();
    let mut groups: Vec<Assignment> = Vec::new();
    for group in &mut merging.groups {
        let plain = group.expr.as_column();
        let column = plain.unwrap_or_else(|| cx.ids.column_like(group.column));
        let expr = std::mem::replace(&mut group.expr, cx.ids.reference(column));
        if definition(&groups, column).is_none() {
            groups.push(Assignment { column, expr });
        }
    }
    let partials = cx.partial_calls(calls);
    let finest = cx.node(group_by(groups, partials.clone()), [plan.input().clone()]);
    let merged = cx.merge_partials(plan, merging, &partials, finest);
    let sentence =
        "The rows are grouped once, by every key, and all {} groupings are made from those groups.";
    Some(cx.applied(&FROM_FINEST, plan, merged, sentence, &[&sets.len()]))
}
