//! Lifts a comparison with a constant above the join that equates its column with another, so that
//! pushdown finds it there and sends a copy down the other side.
//!
//! It would be wrong to lift one out of the padded side of an outer join, where it removes matches and
//! not rows, or past anything that it guards against an error.

use plan::{ColumnSet, Op, Plan, Predicate, Result, Side};

use super::build::{rename, with_predicates};
use crate::Context;
use crate::pipeline::rules;
use crate::properties::equalities::equated;

rules! {
    ABOVE_JOIN = "above_join": "σp(A) ⋈ B → σp(A ⋈ B)",
    ABOVE_PROJECTION = "above_projection": "π(σp(A)) → σp(π(A))",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    if !cx.env.settings.passes.derive_filters {
        return Ok(plan.clone());
    }
    Ok(lift(plan, &ColumnSet::default(), cx))
}

/// `linked` holds the columns that something above equates with others.
fn lift(plan: &Plan, linked: &ColumnSet, cx: &mut Context) -> Plan {
    let mut below = ColumnSet::default();
    match &plan.op {
        Op::Project(items) => below.extend(
            items
                .iter()
                .filter(|item| linked.contains(item.column))
                .filter_map(|item| item.expr.as_column()),
        ),
        Op::Filter(_) | Op::Join(_) => {
            below.add_all(linked);
            below.extend(
                plan.op
                    .predicates()
                    .iter()
                    .filter_map(|predicate| equated(&predicate.expr))
                    .flatten(),
            );
        }
        _ => {}
    }
    let mut plan = plan.map_inputs(&mut |input| lift(input, &below, cx));
    let mut lifted = Vec::new();
    let mut shown = plan.clone();
    for index in 0..plan.inputs.len() {
        let input = plan.inputs[index].clone();
        let Op::Filter(predicates) = &input.op else {
            continue;
        };
        let is_wanted = |predicate: &Predicate| {
            predicate
                .expr
                .as_column_comparison()
                .is_some_and(|(column, ..)| below.contains(column))
        };
        let (wanted, rest): (Vec<_>, Vec<_>) = predicates.iter().cloned().partition(is_wanted);
        if wanted.is_empty() {
            continue;
        }
        if let Op::Filter(above) = &plan.op {
            let merged = with_predicates(
                &plan.with_inputs([input.input().clone()]),
                [&predicates[..], above].concat(),
            );
            cx.graft(plan.id, &merged);
            return merged;
        }
        let rule = if plan.as_join().is_some() {
            &ABOVE_JOIN
        } else {
            &ABOVE_PROJECTION
        };
        if let Some(reason) = obstacle(&plan, index, cx) {
            cx.declined(
                rule,
                &plan,
                "{} cannot rise above {}: {}.",
                &[&wanted, &plan, &reason],
            );
            continue;
        }
        lifted.extend(
            wanted
                .iter()
                .map(|predicate| as_output(predicate, &plan, linked)),
        );
        let mut inputs = plan.inputs.clone();
        inputs[index] = with_predicates(&input, rest);
        plan = plan.with_inputs(inputs);
        let after = cx.filter(lifted.clone(), plan.clone());
        shown = cx.applied(
            rule,
            &shown,
            after,
            "{} rises above {}, to where pushdown can copy it to another table.",
            &[&wanted, &plan],
        );
    }
    shown
}

fn obstacle(plan: &Plan, input: usize, cx: &Context) -> Option<&'static str> {
    let kind = plan.as_join().map(|join| join.kind);
    if kind.is_some_and(|kind| {
        kind.pads([Side::Left, Side::Right][input]) || !plan.op.passed_inputs().contains(&input)
    }) {
        return Some("on that side it removes matches, not rows");
    }
    let has_domain = plan.as_join().is_some_and(|join| join.domain.is_some());
    (has_domain || cx.can_raise(plan) || cx.can_raise(&plan.inputs[input]))
        .then_some("the rows that it removes could raise an error there")
}

/// The predicate in terms of the output of `plan`, which may rename its column.
fn as_output(predicate: &Predicate, plan: &Plan, linked: &ColumnSet) -> Predicate {
    let Op::Project(items) = &plan.op else {
        return predicate.clone();
    };
    let copies = items
        .iter()
        .filter(|item| linked.contains(item.column))
        .filter_map(|item| Some((item.expr.as_column()?, item.column)));
    let (from, to): (Vec<_>, Vec<_>) = copies.unzip();
    predicate.with_expr(rename(&predicate.expr, &from, &to))
}
