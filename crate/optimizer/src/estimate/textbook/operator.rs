//! The rows of each kind of operator.

use plan::caption::number;
use plan::{Aggregate, Expr, Op, Plan, SetKind, SetOperation};

use super::filter::conjunction;
use crate::estimate::condition::constant;
use crate::estimate::figure::{filled, joined, values};
use crate::estimate::join::join_rows;
use crate::estimate::{Figure, PlanEstimator, Scope};

/// PostgreSQL's guess at how often a recursive CTE repeats.
const RECURSIONS: f64 = 10.0;

pub fn rows(cx: &PlanEstimator, plan: &Plan) -> Figure {
    let input = || cx.input_rows(plan.input());
    let rows = match &plan.op {
        Op::Join(_) => return join_rows(cx, plan),
        Op::With(_) => return cx.input_rows(&plan.inputs[1]),
        Op::Values { rows, .. } => cx.figure(rows.len() as f64, "the rows written", &[]),
        Op::Series {
            start,
            stop,
            step,
            inclusive,
            ..
        } => match steps(start, stop, step) {
            Some(steps) if *inclusive => {
                cx.figure(steps.floor() + 1.0, "the steps to its end", &[])
            }
            Some(steps) => cx.figure(steps.ceil(), "the steps to its end", &[]),
            None => default_rows(cx),
        },
        Op::Filter(predicates) => {
            let conjuncts = predicates.iter().map(|predicate| &predicate.expr);
            let selectivity = conjunction(cx, Scope::Inputs(&[plan.input()]), conjuncts);
            return filter(cx, plan, selectivity);
        }
        Op::Aggregate(aggregate) => aggregated(cx, plan.input(), aggregate),
        Op::Limit { limit, offset } => limited(cx, input(), *limit, *offset),
        Op::TopN {
            keys,
            limit,
            offset,
            partition,
            ..
        } => match &keys[..*partition] {
            [] => limited(cx, input(), Some(*limit), *offset),
            keys => {
                let groups = cx.groups(plan.input(), keys.iter().map(|key| &key.expr));
                limited_in_each(cx, input(), groups.named(|| "groups"), *limit)
            }
        },
        Op::SetOperation(set) if set.all => return keeping_duplicates(cx, plan, set),
        Op::SetOperation(set) => {
            let inputs = plan.inputs.iter().zip(&set.sources);
            let distinct = inputs.map(|(input, columns)| cx.distinct_rows(input, columns));
            let inputs: Vec<Figure> = distinct.map(|it| it.named(|| "distinct rows")).collect();
            set_operation(cx, set, &inputs)
        }
        Op::BufferScan(scan) => match cx.buffer(scan.buffer) {
            Some(buffer) if buffer.distinct => cx.distinct_rows(buffer.plan, buffer.columns),
            Some(buffer) => return cx.input_rows(buffer.plan),
            None => default_rows(cx),
        },
        _ => return input(),
    };
    rows.named(|| plan.title())
}

fn default_rows(cx: &PlanEstimator) -> Figure {
    cx.figure(cx.settings.default_rows, "default", &[])
}

/// How many steps a series takes from its start to its end.
fn steps(start: &Expr, stop: &Expr, step: &Expr) -> Option<f64> {
    match [start, stop, step].map(|bound| constant(bound)?.as_f64()) {
        [Some(start), Some(stop), Some(step)] if step != 0.0 => Some((stop - start) / step),
        _ => None,
    }
}

/// A filter above something other than a table.
pub fn filter(cx: &PlanEstimator, plan: &Plan, selectivity: Figure) -> Figure {
    let rows = cx.product(&[cx.input_rows(plan.input()), selectivity]);
    cx.rounded(rows).named(|| plan.title())
}

fn limited(cx: &PlanEstimator, input: Figure, limit: Option<u64>, offset: u64) -> Figure {
    let after_offset = (input.value - offset as f64).max(0.0);
    let rows = limit.map_or(after_offset, |limit| after_offset.min(limit as f64));
    let arithmetic = || {
        let mut text = number(input.value);
        if offset > 0 {
            text = format!("{text} − {offset}");
        }
        if let Some(limit) = limit {
            text = format!("min({text}, {limit})");
        }
        text
    };
    cx.figure_with(rows, arithmetic).from([&input])
}

fn limited_in_each(cx: &PlanEstimator, input: Figure, groups: Figure, limit: u64) -> Figure {
    let arithmetic = || {
        filled(
            &format!("min({{}}, {{}} × {limit})"),
            &[input.value, groups.value],
        )
    };
    cx.figure_with(input.value.min(groups.value * limit as f64), arithmetic)
        .from([&input, &groups])
}

fn aggregated(cx: &PlanEstimator, input: &Plan, aggregate: &Aggregate) -> Figure {
    let Some(grouping) = &aggregate.grouping_sets else {
        return cx.groups(input, aggregate.groups.iter().map(|key| &key.expr));
    };
    let mut parts = Vec::new();
    for set in &grouping.sets {
        let keys = set.iter().map(|&at| &aggregate.groups[at].expr);
        parts.push(cx.groups(input, keys).named(|| "a grouping set"));
    }
    cx.sum(&parts)
}

/// A set operation as if it said ALL.
pub fn keeping_duplicates(cx: &PlanEstimator, plan: &Plan, set: &SetOperation) -> Figure {
    let inputs: Vec<Figure> = plan.inputs.iter().map(|it| cx.input_rows(it)).collect();
    set_operation(cx, set, &inputs).named(|| plan.title())
}

fn set_operation(cx: &PlanEstimator, set: &SetOperation, inputs: &[Figure]) -> Figure {
    let rows = match set.kind {
        SetKind::Union if set.recursive.is_none() => return cx.sum(inputs),
        SetKind::Union => {
            let rows = inputs[0].value + RECURSIONS * values(&inputs[1..]).sum::<f64>();
            cx.figure_with(rows, || joined(inputs, " + 10 × "))
                .assuming("It repeats ten times.")
        }
        SetKind::Intersect => {
            let least = values(inputs).fold(f64::MAX, f64::min);
            cx.figure_with(least, || format!("min({})", joined(inputs, ", ")))
                .assuming("The smaller input lies within the larger.")
        }
        SetKind::Except => cx
            .figure(inputs[0].value, "the left input", &[])
            .assuming("Nothing is taken away."),
    };
    rows.from(inputs)
}
