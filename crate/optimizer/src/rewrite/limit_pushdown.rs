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
    let rows = match plan.op {
        Op::Limit { limit: Some(n), .. } if n < LARGE_LIMIT => Rows(n as f64),
        _ => return plan,
    };
    let (rule, input) = (&BELOW_PROJECTION, plan.input());
    match input.op {
        Op::Project(_) => {
            let after = input.with_inputs([plan.with_inputs([input.input().clone()])]);
            let sentence =
                "The query wants only {}, so {} moves below {}, which then computes no more.";
            let after = cx.applied(rule, &plan, after, sentence, &[&rows, &plan, input]);
            after.map_inputs(&mut |limit| sink(limit.clone(), cx))
        }
        Op::Filter(_) | Op::Join(_) | Op::Aggregate(_) | Op::Window(_) => {
            let sentence = "Taking {} below {} need not leave as many above it, so {} stays.";
            cx.declined(rule, &plan, sentence, &[&rows, input, &plan]);
            plan
        }
        _ => plan,
    }
}
