//! Removes the operators that an empty input leaves with nothing to do.
//!
//! Not every operator is empty when an input is: an aggregate with no groups still gives a row, an outer
//! join pads the other side, and an anti join keeps all of it.

use plan::{Aggregate, Assignment, Expr, JoinKind, Op, Plan, Result, SetKind, SetOperation, Side};

use super::build::is_empty;
use crate::Context;
use crate::pipeline::rules;

rules! {
    EMPTY = "empty_input": "A ⋈ ∅ → ∅",
    ONE_SIDED = "empty_side": "A LEFT JOIN ∅ → A with NULLs;  A ∪ ∅ → A",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| {
        if !plan.inputs.iter().any(is_empty) && !matches!(plan.op, Op::Limit { limit: Some(0), .. })
        {
            return plan;
        }
        if gives_nothing(&plan) {
            let empty = cx.empty(&plan);
            return cx.applied(
                &EMPTY,
                &plan,
                empty,
                "No row can come out of {}, so nothing in it need run.",
                &[&plan],
            );
        }
        let rest = match &plan.op {
            Op::Join(join) => other_side(&plan, join, cx),
            Op::SetOperation(set) if set.recursive.is_none() => Some(other_inputs(&plan, set, cx)),
            Op::Aggregate(_) => {
                cx.declined(
                    &EMPTY,
                    &plan,
                    "Its input is empty, but {} stays: a total of no rows is still a row.",
                    &[&plan],
                );
                None
            }
            _ => None,
        };
        match rest {
            Some(rest) => cx.applied(
                &ONE_SIDED,
                &plan,
                rest,
                "An input of {} is empty, so its rows are simply the other's.",
                &[&plan],
            ),
            None => plan,
        }
    }))
}

fn gives_nothing(plan: &Plan) -> bool {
    let empty = |index: usize| is_empty(&plan.inputs[index]);
    match &plan.op {
        Op::Aggregate(Aggregate {
            groups,
            grouping_sets,
            ..
        }) => {
            !groups.is_empty()
                && !grouping_sets
                    .iter()
                    .flat_map(|grouping| &grouping.sets)
                    .any(Vec::is_empty)
        }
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

fn other_side(plan: &Plan, join: &plan::Join, cx: &mut Context) -> Option<Plan> {
    let side = if is_empty(&plan.inputs[1]) {
        Side::Left
    } else {
        Side::Right
    };
    let rest = plan.inputs[side.index()].clone();
    Some(match join.kind {
        _ if side == Side::Right && join.domain.is_some() => return None,
        JoinKind::Anti | JoinKind::NullAwareAnti => rest,
        JoinKind::Mark(mark) => cx.project(plan.output(), rest, &|column| {
            (column == mark).then(|| Expr::boolean(false))
        }),
        _ => cx.pad(plan.output(), rest),
    })
}

fn other_inputs(plan: &Plan, set: &SetOperation, cx: &mut Context) -> Plan {
    let kept = plan
        .inputs
        .iter()
        .zip(&set.sources)
        .filter(|(input, _)| !is_empty(input));
    let (inputs, sources): (Vec<_>, Vec<_>) = kept
        .map(|(input, source)| (input.clone(), source.clone()))
        .unzip();
    let op = if let [source] = &sources[..] {
        let item = |(&column, &source)| Assignment {
            column,
            expr: cx.ids.reference(source),
        };
        let items = set.columns.iter().zip(source).map(item).collect();
        if set.all {
            Op::Project(items)
        } else {
            Op::Aggregate(Aggregate {
                groups: items,
                aggregates: Vec::new(),
                grouping_sets: None,
            })
        }
    } else {
        Op::SetOperation(SetOperation {
            sources,
            ..set.clone()
        })
    };
    Plan::new(plan.id, plan.span, op, inputs)
}
