//! Drops each column after its last use, so that hash tables and sorts do not carry it.
//!
//! It would be wrong to drop one that any operator further up still reads, a later join's key above all.

use plan::{ColumnSet, Join, Op, Plan, Result};

use super::build::in_place_of;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::{difference, needed_below};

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
    let mut inputs = plan.inputs.clone();
    for input in &mut inputs {
        *input = visit(input, &wanted, cx);
    }
    let mut dead = ColumnSet::default();
    for input in &inputs[plan.op.passed_inputs()] {
        dead.add_all(input.output());
    }
    // A join drops columns after it has read them, and a sort before.
    let is_join = plan.as_join().is_some();
    dead.remove_all(if is_join { needed } else { &wanted });
    match &plan.op {
        Op::Join(join) if !dead.is_subset(&join.dropped) => {
            let mut join = join.clone();
            join.dropped = dead.clone();
            let after = in_place_of(plan, Op::Join(join), inputs);
            let sentence = "Nothing above {} reads {}, so that is not passed on.";
            cx.applied(&AFTER_JOIN, plan, after, sentence, &[plan, &dead])
        }
        Op::Sort(_) | Op::TopN { .. } | Op::Window(_) if !dead.is_empty() => {
            let live = difference(inputs[0].output(), &dead);
            let after = plan.with_inputs([cx.project(&live, inputs[0].clone(), &[])]);
            let sentence = "Nothing more reads {}, so that is dropped before {} stores the rows.";
            cx.applied(&BEFORE_SORT, plan, after, sentence, &[&dead, plan])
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
