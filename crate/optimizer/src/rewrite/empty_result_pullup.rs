//! Removes the operators that an empty input leaves with nothing to do.
//!
//! Not every operator is empty when an input is: an aggregate with no groups still gives a row, an outer
//! join pads the other side, and an anti join keeps all of it.

use plan::{Expr, Join, JoinKind, Op, Plan, Result, SetKind, SetOperation};

use super::build::{group_by, in_place_of};
use super::inspect::{has_total, is_empty};
use crate::Context;
use crate::pipeline::rules;

rules! {
    EMPTY = "empty_input": "A ⋈ ∅ → ∅",
    ONE_SIDED = "empty_side": "A LEFT JOIN ∅ → A with NULLs;  A ∪ ∅ → A",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| pull_up(&plan, cx).unwrap_or(plan)))
}

fn pull_up(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    if !plan.inputs.iter().any(is_empty) && !matches!(plan.op, Op::Limit { limit: Some(0), .. }) {
        return None;
    }
    // PostgreSQL still sorts, groups and limits no rows.
    if cx.rewrites_as_postgres() && !matches!(plan.op, Op::Join(_) | Op::Filter(_) | Op::Project(_))
    {
        return None;
    }
    if gives_nothing(plan) {
        let empty = cx.empty(plan);
        let sentence = "No row can come out of {}, so nothing in it need run.";
        return Some(cx.applied(&EMPTY, plan, empty, sentence, &[plan]));
    }
    let rest = match &plan.op {
        Op::Join(join) => other_side(plan, join, cx)?,
        Op::SetOperation(set) if set.recursive.is_none() => other_inputs(plan, set, cx),
        Op::Aggregate(_) => {
            let sentence = "Its input is empty, but {} stays: a total of no rows is still a row.";
            cx.declined(&EMPTY, plan, sentence, &[plan]);
            return None;
        }
        _ => return None,
    };
    let sentence = "An input of {} is empty, so its rows are simply the other's.";
    Some(cx.applied(&ONE_SIDED, plan, rest, sentence, &[plan]))
}

fn gives_nothing(plan: &Plan) -> bool {
    let empty = |index: usize| is_empty(&plan.inputs[index]);
    match &plan.op {
        Op::Aggregate(aggregate) => !has_total(aggregate),
        Op::Join(join) => match join.kind {
            JoinKind::Inner | JoinKind::Semi => true,
            JoinKind::Right => empty(1),
            JoinKind::Full => empty(0) && empty(1),
            _ => empty(0),
        },
        Op::SetOperation(set) => match set.kind {
            SetKind::Union => plan.inputs.iter().all(is_empty),
            SetKind::Intersect => true,
            SetKind::Except => empty(0),
        },
        Op::With(_) => empty(1),
        _ => true,
    }
}

fn other_side(plan: &Plan, join: &Join, cx: &mut Context) -> Option<Plan> {
    let rest = match &plan.inputs[..] {
        [left, right] if is_empty(right) => left.clone(),
        [_, right] if join.domain.is_none() => right.clone(),
        _ => return None,
    };
    Some(match join.kind {
        JoinKind::Anti | JoinKind::NullAwareAnti => rest,
        JoinKind::Mark(mark) => cx.project(plan.output(), rest, &[(mark, Expr::boolean(false))]),
        _ => cx.pad(plan.output(), rest),
    })
}

fn other_inputs(plan: &Plan, set: &SetOperation, cx: &mut Context) -> Plan {
    let (mut inputs, mut sources) = (Vec::new(), Vec::new());
    for (input, source) in plan.inputs.iter().zip(&set.sources) {
        if !is_empty(input) {
            inputs.push(input.clone());
            sources.push(source.clone());
        }
    }
    let [source] = &sources[..] else {
        let set = SetOperation {
            sources,
            ..set.clone()
        };
        return in_place_of(plan, Op::SetOperation(set), inputs);
    };
    let pairs = set.columns.iter().zip(source);
    let items = pairs.map(|(to, from)| cx.assign(*to, *from)).collect();
    if set.all {
        in_place_of(plan, Op::Project(items), inputs)
    } else {
        in_place_of(plan, group_by(items, Vec::new()), inputs)
    }
}
