//! Computes identical aggregates once.
//!
//! It would be wrong unless they also agree in DISTINCT, FILTER and ORDER BY.

use plan::{Aggregate, Op, Plan, Result};
use rustc_hash::FxHashMap;

use super::projection_pullup::tidy;
use crate::Context;
use crate::pipeline::rules;

rules! { MERGE = "identical_aggregates": "γ a := f(x), b := f(x) (A) → π a, b := a (γ a := f(x) (A))" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let rewritten = plan.transform_up(&mut |plan| merge(&plan, cx).unwrap_or(plan));
    Ok(tidy(plan, rewritten, cx))
}

fn merge(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Aggregate(aggregate) = &plan.op else {
        return None;
    };
    let mut first = FxHashMap::default();
    let (mut kept, mut repeats) = (Vec::new(), Vec::new());
    for call in &aggregate.aggregates {
        let options = (call.distinct, &call.filter, &call.order);
        let computation = (call.function, &call.args, options);
        let column = *first.entry(computation).or_insert(call.column);
        if column == call.column {
            kept.push(call);
        } else {
            repeats.push((call.column, cx.ids.reference(column)));
        }
    }
    let (_, example) = repeats.first()?;
    let (all, distinct) = (aggregate.aggregates.len(), kept.len());
    let fewer = Op::Aggregate(Aggregate {
        aggregates: kept.into_iter().cloned().collect(),
        ..aggregate.clone()
    });
    let after = cx.restore(plan, plan.with_op(fewer), &repeats);
    let sentence =
        "{} is asked for more than once. With each repeat computed once, {} aggregates become {}.";
    Some(cx.applied(&MERGE, plan, after, sentence, &[example, &all, &distinct]))
}
