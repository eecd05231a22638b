//! Lifts a projection from between two joins, where it would split one search for a join order into two.
//! It also merges stacked projections, and removes those that compute nothing.
//!
//! Above an outer join a lifted expression also sees the padded rows, so from the padded side it would be
//! wrong for any that does not give NULL for them, such as a constant or a COALESCE.

use plan::{Assignment, ColumnSet, Join, JoinKind, Op, Plan, Result, Side};

use super::build::{in_place_of, inline_all, with_input};
use crate::Context;
use crate::estimate::filtered_scan;
use crate::pipeline::rules;
use crate::properties::columns::definition;
use crate::properties::nulls::propagates_null;

rules! {
    LIFT = "projection_above_join": "πf(A ⋈ B) ⋈p C → πf(A ⋈ B ⋈p∘f C)",
    MERGE = "merge_projections": "πf(πg(A)) → πf∘g(A)",
    REMOVE = "idle_projection": "πa,b(A) → A, below another operator",
}

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(root.transform_up(&mut |plan| {
        let plan = merge(plan, cx);
        match &plan.op {
            Op::Project(items)
                if plan.id != root.id && items.iter().all(Assignment::is_pass_through) =>
            {
                let sentence = "Since {} computes nothing, it is removed.";
                cx.applied(&REMOVE, &plan, plan.input().clone(), sentence, &[&plan])
            }
            Op::Join(join) if is_reorderable(join) => lift_both(plan, cx),
            _ => plan,
        }
    }))
}

fn is_reorderable(join: &Join) -> bool {
    let is_subquery = matches!(join.kind, JoinKind::Mark(_) | JoinKind::Single);
    !is_subquery && join.domain.is_none() && join.test.is_none()
}

fn lift_both(join: Plan, cx: &mut Context) -> Plan {
    let Some(projection) = lift(&join, Side::Left, cx) else {
        return lift(&join, Side::Right, cx).unwrap_or(join);
    };
    match lift(projection.input(), Side::Right, cx) {
        Some(second) => merge(projection.with_inputs([second]), cx),
        None => projection,
    }
}

/// For a later pass that has turned `before` into `after`, leaving projections of its own: merges them
/// into those above.
pub(super) fn tidy(before: &Plan, after: Plan, cx: &mut Context) -> Plan {
    if after.same(before) {
        return after;
    }
    after.transform_up(&mut |plan| merge(plan, cx))
}

fn merge(plan: Plan, cx: &mut Context) -> Plan {
    let (Op::Project(_), [input]) = (&plan.op, &plan.inputs[..]) else {
        return plan;
    };
    let Op::Project(lower) = &input.op else {
        return plan;
    };
    let (mut read, mut twice) = (ColumnSet::default(), ColumnSet::default());
    plan.op.for_each_read_column(&mut |column| {
        if read.contains(column) {
            twice.insert(column);
        }
        read.insert(column);
    });
    let is_repeated =
        |item: &&Assignment| twice.contains(item.column) && !item.expr.args.is_empty();
    if let Some(item) = lower.iter().find(is_repeated) {
        let sentence = "Two projections stay apart: merged, they would compute {} twice.";
        cx.declined(&MERGE, &plan, sentence, &[&item.expr]);
        return plan;
    }
    let Some(merged) = inline_all(&with_input(&plan, 0, input.input().clone()), lower) else {
        return plan;
    };
    let sentence = "One projection directly follows another, so they become one.";
    cx.applied(&MERGE, &plan, merged, sentence, &[])
}

fn is_join(plan: &Plan) -> bool {
    match plan.op {
        Op::Filter(_) => is_join(plan.input()),
        _ => plan.as_join().is_some(),
    }
}

fn lift(join: &Plan, side: Side, cx: &mut Context) -> Option<Plan> {
    let input = &join.inputs[side.index()];
    let is_filtered = matches!(input.op, Op::Filter(_));
    let projection = if is_filtered { input.input() } else { input };
    let Op::Project(items) = &projection.op else {
        return None;
    };
    // PostgreSQL also looks rows up in the indexes of a table that is under one.
    let is_table = cx.rewrites_as_postgres() && filtered_scan(projection.input()).is_some();
    if !is_join(projection.input()) && !is_table {
        return None;
    }
    let mut source = projection.input().clone();
    let loses_null = |item: &&Assignment| !propagates_null(&item.expr, source.output());
    if join.as_join()?.kind.pads(side)
        && let Some(item) = items.iter().find(loses_null)
    {
        let sentence = "{} must be computed below {}: above it, a padded row would get a value instead of NULL.";
        cx.declined(&LIFT, projection, sentence, &[&item.expr, join]);
        return None;
    }
    if is_filtered {
        source = inline_all(&input.with_inputs([source]), items)?;
    }
    let mut after = inline_all(&with_input(join, side.index(), source), items)?;
    let failing = |plan: &Plan| {
        let conditions = plan.op.predicates().iter();
        conditions.filter(|p| cx.may_fail(&p.expr)).count()
    };
    if failing(&after) > failing(join) {
        return None;
    }
    if join.op.passed_inputs().contains(&side.index()) {
        let mut lifted = cx.pass_all(join.output());
        for item in &mut lifted {
            if let Some(expr) = definition(items, item.column) {
                item.expr = expr.clone();
            }
        }
        after = in_place_of(projection, Op::Project(lifted), [after]);
    }
    let sentence =
        "With {} out from under {}, the joins on both sides of it can be ordered together.";
    Some(cx.applied(&LIFT, join, after, sentence, &[projection, join]))
}
