//! Drops each column after its last use, so that hash tables and sorts do not carry it.
//!
//! It would be wrong to drop one that any operator further up still reads, a later join's key above all.

use plan::{ColumnSet, Join, Op, Plan, Result};

use super::build::needed_below;
use crate::Context;
use crate::pipeline::rules;

rules! {
    AFTER_JOIN = "drop_after_join": "πa(A ⋈k B): the join outputs only a",
    BEFORE_SORT = "drop_before_sort": "πa(τk(A)) → πa(τk(πa,k(A)))",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(visit(plan, &cx.result_columns(), cx))
}

fn visit(plan: &Plan, needed: &ColumnSet, cx: &mut Context) -> Plan {
    if plan.inputs.is_empty() {
        return plan.clone();
    }
    let wanted = needed_below(plan, needed);
    let inputs: smallvec::SmallVec<[Plan; 2]> = plan
        .inputs
        .iter()
        .map(|input| visit(input, &wanted, cx))
        .collect();
    let mut dead = ColumnSet::default();
    inputs[plan.op.passed_inputs()]
        .iter()
        .for_each(|input| dead.add_all(input.output()));
    dead.remove_all(if plan.as_join().is_some() {
        needed
    } else {
        &wanted
    });
    match &plan.op {
        Op::Join(join) if !dead.is_subset(&join.dropped) => {
            let after = Plan::new(
                plan.id,
                plan.span,
                Op::Join(Join {
                    dropped: dead.clone(),
                    ..join.clone()
                }),
                inputs,
            );
            cx.applied(
                &AFTER_JOIN,
                plan,
                after,
                "Nothing above {} reads {}, so that is not passed on.",
                &[plan, &dead],
            )
        }
        Op::Sort(_) | Op::TopN { .. } | Op::Window(_) if !dead.is_empty() => {
            let mut live = inputs[0].output().clone();
            live.remove_all(&dead);
            let after = plan.with_inputs([cx.project(&live, inputs[0].clone(), &|_| None)]);
            cx.applied(
                &BEFORE_SORT,
                plan,
                after,
                "Nothing more reads {}, so that is dropped before {} stores the rows.",
                &[&dead, plan],
            )
        }
        _ => plan.with_inputs(inputs),
    }
}

/// Undoes what this pass did to joins, for a pass that moves a column's last use further up.
pub(crate) fn keep_all(plan: &Plan) -> Plan {
    plan.transform_up(&mut |plan| match plan.as_join() {
        Some(join) if !join.dropped.is_empty() => plan.with_op(Op::Join(Join {
            dropped: ColumnSet::default(),
            ..join.clone()
        })),
        _ => plan,
    })
}
