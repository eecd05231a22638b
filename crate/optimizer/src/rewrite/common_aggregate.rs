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
    let rewritten = plan.transform_up(&mut |plan| {
        let Op::Aggregate(aggregate) = &plan.op else { return plan };
        let calls = &aggregate.aggregates;
        let mut first = FxHashMap::default();
        let (mut aggregates, mut repeats) = (Vec::new(), Vec::new());
        for call in calls {
            let computation = (call.function, &call.args, call.distinct, &call.filter, &call.order);
            match *first.entry(computation).or_insert(call.column) {
                column if column == call.column => aggregates.push(call),
                column => repeats.push((call.column, cx.ids.reference(column))),
            }
        }
        let Some((_, example)) = repeats.first() else { return plan };
        let aggregates = aggregates.into_iter().cloned().collect();
        let after = cx.restore(
            &plan,
            plan.with_op(Op::Aggregate(Aggregate { aggregates, ..aggregate.clone() })),
            &repeats,
        );
        let sentence =
            "{} is asked for more than once. With each repeat computed once, {} aggregates become {}.";
        cx.applied(&MERGE, &plan, after, sentence, &[example, &calls.len(), &(calls.len() - repeats.len())])
    });
    Ok(tidy(plan, rewritten, cx))
}
