//! Lifts a comparison with a constant above the join that equates its column with another, so that
//! pushdown finds it there and sends a copy down the other side.
//!
//! It would be wrong to lift one out of the padded side of an outer join, where it removes matches and
//! not rows, or past anything that it guards against an error.

use plan::{Assignment, ColumnId, ColumnSet, Op, Plan, Predicate, Result, Side};

use super::build::{in_place_of, rename, with_input, with_predicates};
use super::inspect::has_domain;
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
    let below = linked_below(plan, linked);
    let mut plan = plan.map_inputs(&mut |input| lift(input, &below, cx));
    let is_wanted = |predicate: &Predicate| match predicate.expr.as_column_comparison() {
        Some((column, ..)) => below.contains(column),
        None => false,
    };
    let mut lifted = Vec::new();
    let mut shown = plan.clone();
    for (index, input) in plan.inputs.clone().iter().enumerate() {
        let Op::Filter(predicates) = &input.op else {
            continue;
        };
        let (wanted, rest): (Vec<_>, Vec<_>) = predicates.iter().cloned().partition(is_wanted);
        if wanted.is_empty() {
            continue;
        }
        let rule = match &plan.op {
            Op::Filter(above) => {
                let both = Op::Filter([&predicates[..], above].concat());
                let merged = in_place_of(&plan, both, [input.input().clone()]);
                cx.graft(plan.id, &merged);
                return merged;
            }
            Op::Join(_) => &ABOVE_JOIN,
            _ => &ABOVE_PROJECTION,
        };
        if let Some(reason) = obstacle(&plan, index, cx) {
            let sentence = "{} cannot rise above {}: {}.";
            cx.declined(rule, &plan, sentence, &[&wanted, &plan, &reason]);
            continue;
        }
        lifted.extend(wanted.iter().map(|p| as_output(p, &plan, linked)));
        plan = with_input(&plan, index, with_predicates(input, rest));
        let after = cx.filter(lifted.clone(), plan.clone());
        let sentence = "{} rises above {}, to where pushdown can copy it to another table.";
        shown = cx.applied(rule, &shown, after, sentence, &[&wanted, &plan]);
    }
    shown
}

/// The columns of the inputs that `plan`, or something above it, equates with others.
fn linked_below(plan: &Plan, linked: &ColumnSet) -> ColumnSet {
    match &plan.op {
        Op::Project(items) => copies(items, linked).map(|(source, _)| source).collect(),
        Op::Filter(_) | Op::Join(_) => {
            let predicates = plan.op.predicates();
            let mut below = linked.clone();
            below.extend(predicates.iter().filter_map(|p| equated(&p.expr)).flatten());
            below
        }
        _ => ColumnSet::default(),
    }
}

/// Each of `columns` that a projection copies, as its source and itself.
fn copies(items: &[Assignment], columns: &ColumnSet) -> impl Iterator<Item = (ColumnId, ColumnId)> {
    let items = items.iter().filter(|item| columns.contains(item.column));
    items.filter_map(|item| Some((item.expr.as_column()?, item.column)))
}

fn obstacle(plan: &Plan, input: usize, cx: &Context) -> Option<&'static str> {
    let side = [Side::Left, Side::Right][input];
    if let Some(join) = plan.as_join()
        && (join.kind.pads(side) || !plan.op.passed_inputs().contains(&input))
    {
        return Some("on that side it removes matches, not rows");
    }
    if has_domain(plan) || cx.can_raise(plan) || cx.can_raise(&plan.inputs[input]) {
        return Some("the rows that it removes could raise an error there");
    }
    None
}

/// The predicate in terms of the output of `plan`, which may rename its column.
fn as_output(predicate: &Predicate, plan: &Plan, linked: &ColumnSet) -> Predicate {
    let Op::Project(items) = &plan.op else {
        return predicate.clone();
    };
    let (from, to): (Vec<_>, Vec<_>) = copies(items, linked).unzip();
    predicate.with_expr(rename(&predicate.expr, &from, &to))
}
