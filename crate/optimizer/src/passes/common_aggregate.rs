//! Computes identical aggregates once.
//!
//! It would be wrong unless they also agree in DISTINCT, FILTER and ORDER BY.

use plan::{Aggregate, AggregateCall, Op, Plan, Result};

use crate::Context;
use crate::pipeline::rules;

rules! { MERGE = "identical_aggregates": "γ a := f(x), b := f(x) (A) → π a, b := a (γ a := f(x) (A))" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| {
        let Op::Aggregate(aggregate) = &plan.op else { return plan };
        let calls = &aggregate.aggregates;
        let repeat = |(index, call): (usize, &AggregateCall)| {
            let first = calls[..index].iter().find(|earlier| computes_the_same(earlier, call))?;
            Some((call.column, cx.ids.reference(first.column)))
        };
        let repeats: Vec<_> = calls.iter().enumerate().filter_map(repeat).collect();
        let Some((_, example)) = repeats.first() else { return plan };
        let aggregates = calls
            .iter()
            .filter(|call| repeats.iter().all(|repeat| repeat.0 != call.column))
            .cloned()
            .collect();
        let after = cx.restore(
            &plan,
            plan.with_op(Op::Aggregate(Aggregate { aggregates, ..aggregate.clone() })),
            &repeats,
        );
        let sentence =
            "{} is asked for more than once. With each repeat computed once, {} aggregates become {}.";
        cx.applied(&MERGE, &plan, after, sentence, &[example, &calls.len(), &(calls.len() - repeats.len())])
    }))
}

fn computes_the_same(a: &AggregateCall, b: &AggregateCall) -> bool {
    (a.function, &a.args, a.distinct, &a.filter, &a.order)
        == (b.function, &b.args, b.distinct, &b.filter, &b.order)
}
