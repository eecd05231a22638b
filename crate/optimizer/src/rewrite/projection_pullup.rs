//! Lifts a projection from between two joins, where it would split one search for a join order into two.
//! It also merges stacked projections, and removes those that compute nothing.
//!
//! Above an outer join a lifted expression also sees the padded rows, so from the padded side it would be
//! wrong for any that does not give NULL for them, such as a constant or a COALESCE.

use plan::{Assignment, ColumnSet, Expr, JoinKind, Op, Plan, Result, Side};

use super::build::inline_all;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::nulls::propagates_null;

rules! {
    LIFT = "projection_above_join": "πf(A ⋈ B) ⋈p C → πf(A ⋈ B ⋈p∘f C)",
    MERGE = "merge_projections": "πf(πg(A)) → πf∘g(A)",
    REMOVE = "idle_projection": "πa,b(A) → A, below another operator",
}

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(root.transform_up(&mut |plan| match &plan.op {
        Op::Project(_) => {
            let plan = merge(plan, cx);
            match &plan.op {
                Op::Project(items)
                    if plan.id != root.id && items.iter().all(Assignment::is_pass_through) =>
                {
                    cx.applied(
                        &REMOVE,
                        &plan,
                        plan.input().clone(),
                        "Since {} computes nothing, it is removed.",
                        &[&plan],
                    )
                }
                _ => plan,
            }
        }
        Op::Join(join)
            if join.domain.is_none()
                && join.test.is_none()
                && !matches!(join.kind, JoinKind::Mark(_) | JoinKind::Single) =>
        {
            let lifted = lift(&plan, Side::Left, cx).unwrap_or_else(|| plan.clone());
            if lifted.id == plan.id {
                return lift(&lifted, Side::Right, cx).unwrap_or(lifted);
            }
            let join = lift(lifted.input(), Side::Right, cx);
            join.map_or_else(
                || lifted.clone(),
                |join| merge(lifted.with_inputs([join]), cx),
            )
        }
        _ => plan,
    }))
}

/// For a later pass that has turned `before` into `after`, leaving projections of its own: merges them
/// into those above.
pub(super) fn tidy(before: &Plan, after: Plan, cx: &mut Context) -> Plan {
    if after.same(before) {
        return after;
    }
    after.transform_up(&mut |plan| {
        if matches!(plan.op, Op::Project(_)) {
            merge(plan, cx)
        } else {
            plan
        }
    })
}

fn merge(plan: Plan, cx: &mut Context) -> Plan {
    let Op::Project(lower) = &plan.input().op else {
        return plan;
    };
    let (mut read, mut read_twice) = (ColumnSet::default(), ColumnSet::default());
    plan.op.for_each_read_column(&mut |column| {
        if read.contains(column) {
            read_twice.insert(column)
        } else {
            read.insert(column)
        }
    });
    if let Some(item) = lower
        .iter()
        .find(|item| read_twice.contains(item.column) && !item.expr.args.is_empty())
    {
        cx.declined(
            &MERGE,
            &plan,
            "Two projections stay apart: merged, they would compute {} twice.",
            &[&item.expr],
        );
        return plan;
    }
    match below(&plan, 0, lower, plan.input().input().clone()) {
        Some(merged) => cx.applied(
            &MERGE,
            &plan,
            merged,
            "One projection directly follows another, so they become one.",
            &[],
        ),
        None => plan,
    }
}

/// `plan` reading `source` as its input number `index`, in place of the projection `items` of it.
fn below(plan: &Plan, index: usize, items: &[Assignment], source: Plan) -> Option<Plan> {
    let mut inputs = plan.inputs.clone();
    inputs[index] = source;
    inline_all(&plan.with_inputs(inputs), items)
}

fn is_join(plan: &Plan) -> bool {
    if let Op::Filter(_) = plan.op {
        is_join(plan.input())
    } else {
        plan.as_join().is_some()
    }
}

fn lift(join: &Plan, side: Side, cx: &mut Context) -> Option<Plan> {
    let input = &join.inputs[side.index()];
    let projection = if let Op::Filter(_) = input.op {
        input.input()
    } else {
        input
    };
    let Op::Project(items) = &projection.op else {
        return None;
    };
    let source = Some(projection.input()).filter(|source| is_join(source))?;
    let kind = join.as_join()?.kind;
    let lost_padding =
        |item: &&Assignment| kind.pads(side) && !propagates_null(&item.expr, source.output());
    if let Some(item) = items.iter().find(lost_padding) {
        cx.declined(
            &LIFT,
            projection,
            "{} must be computed below {}: above it, a padded row would get a value instead of NULL.",
            &[&item.expr, join],
        );
        return None;
    }
    let source = if input.same(projection) {
        source.clone()
    } else {
        below(input, 0, items, source.clone())?
    };
    let widened = below(join, side.index(), items, source)?;
    let fails = |plan: &Plan| {
        plan.op
            .predicates()
            .iter()
            .filter(|condition| cx.may_fail(&condition.expr))
            .count()
    };
    if fails(&widened) > fails(join) {
        return None;
    }
    let defined = |column| {
        items
            .iter()
            .find(|item| item.column == column)
            .map(|item| item.expr.clone())
    };
    let item = |column| Assignment {
        column,
        expr: defined(column).unwrap_or_else(|| Expr::column(column, cx.ids[column].ty)),
    };
    let after = match join.op.passed_inputs().contains(&side.index()) {
        true => Plan::new(
            projection.id,
            projection.span,
            Op::Project(join.output().iter().map(item).collect()),
            [widened],
        ),
        false => widened,
    };
    Some(cx.applied(
        &LIFT,
        join,
        after,
        "With {} out from under {}, the joins on both sides of it can be ordered together.",
        &[projection, join],
    ))
}
