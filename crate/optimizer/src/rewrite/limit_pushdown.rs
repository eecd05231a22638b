//! Moves a small LIMIT below a projection, which then computes only the rows that are output.
//!
//! It would be wrong below anything that removes, adds or reorders rows: a filter, a join, an aggregate, a
//! window or a sort.

use plan::{Op, Plan, Result};

use crate::Context;
use crate::pipeline::{Rows, rules};

rules! { BELOW_PROJECTION = "limit_below_projection": "LIMIT n (π(A)) → π(LIMIT n (A))" }

/// A limit this large saves too small a part of the projection's work to matter.
const LARGE_LIMIT: u64 = 8192;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| sink(plan, cx)))
}

fn sink(plan: Plan, cx: &mut Context) -> Plan {
    let Op::Limit {
        limit: Some(limit @ ..LARGE_LIMIT),
        ..
    } = plan.op
    else {
        return plan;
    };
    let input = plan.input();
    match input.op {
        Op::Project(_) => {
            let exchanged = input.with_inputs([plan.with_inputs([input.input().clone()])]);
            let sentence =
                "The query wants only {}, so {} moves below {}, which then computes no more.";
            cx.applied(
                &BELOW_PROJECTION,
                &plan,
                exchanged,
                sentence,
                &[&Rows(limit as f64), &plan, input],
            )
            .map_inputs(&mut |limit| sink(limit.clone(), cx))
        }
        Op::Filter(_) | Op::Join(_) | Op::Aggregate(_) | Op::Window(_) => {
            cx.declined(
                &BELOW_PROJECTION,
                &plan,
                "Taking {} below {} need not leave as many above it, so {} stays.",
                &[&Rows(limit as f64), input, &plan],
            );
            plan
        }
        _ => plan,
    }
}
