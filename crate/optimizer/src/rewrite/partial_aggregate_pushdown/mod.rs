//! Eager aggregation: groups some of the tables before they are joined to the rest. For each set of tables
//! that could be grouped, the joins are searched again with that set as one relation, and the cheapest
//! whole plan is kept.
//!
//! It would be wrong for an aggregate that cannot be merged from parts, or unless the early grouping keeps
//! apart the rows that later joins tell apart. The last grouping may go only if keys prove that each
//! early group stays a group of its own.

mod pricing;
mod splits;

use plan::{Aggregate, AggregateCall, Expr, ExprKind, Op, Plan, Result, Value};

use self::pricing::{Candidate, Pricing, keep_promising};
use self::splits::splits;
use super::build::{inline_all, reads};
use super::filter_pushdown::Tables;
use super::projection_pullup::tidy;
use super::reasoning::show_chain;
use super::split_aggregate::merger;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::nulls::column_never_null;

rules! {
    EAGER = "eager_aggregation": "γg; sum(x) (A ⋈k B) → γg; sum(s) (γk; s := sum(x) (A) ⋈k B)",
    FINAL = "final_grouping": "γg; sum(s) (A) → πg,s(A), if g is a key of A",
}

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    // An order that was forced, or never searched, is not this pass's to change.
    if !cx.env.settings.passes.eager_aggregation
        || cx.findings.blocks.is_empty()
        || cx.env.settings.search.tree.is_some()
    {
        return Ok(root.clone());
    }
    let rewritten = root.transform_up(&mut |plan| consider(&plan, root, cx).unwrap_or(plan));
    Ok(tidy(root, rewritten, cx))
}

fn consider(plan: &Plan, root: &Plan, cx: &mut Context) -> Option<Plan> {
    let plain = over_joins(plan)?;
    let Op::Aggregate(aggregate) = &plain.op else {
        return None;
    };
    let mut splits = splits(plain.input(), aggregate, cx).filter(|splits| !splits.is_empty())?;
    let fails = |call: &AggregateCall| {
        call.args
            .iter()
            .chain(&call.filter)
            .any(|arg| cx.may_fail(arg))
    };
    if let Some(call) = aggregate
        .aggregates
        .iter()
        .find(|call| merger(call).is_none() || fails(call))
    {
        let reason = if fails(call) {
            "could raise an error on a row that the joins remove"
        } else {
            "cannot be merged from parts"
        };
        cx.declined(
            &EAGER,
            plan,
            "The grouping stays above the joins, because {} {}.",
            &[&call.column, &reason],
        );
        return None;
    }
    let estimator = cx.estimator(root);
    keep_promising(&mut splits, aggregate, plain.input(), &estimator, cx);
    let groups = if splits.is_empty() {
        0.0
    } else {
        estimator.rows(plan)
    };
    let mut pricing = Pricing { root, groups, cx };
    let candidates = splits
        .iter()
        .filter_map(|split| pricing.candidate(split, aggregate));
    let Some(best) =
        candidates.reduce(|best, next| if next.cost < best.cost { next } else { best })
    else {
        cx.declined(
            &EAGER,
            plan,
            "The grouping stays above the joins: no earlier one would remove many rows.",
            &[],
        );
        return None;
    };
    let usual = pricing.joins(plain.input(), false)?.1
        + pricing.grouping(estimator.rows(plain.input()), groups);
    let (tables, keys) = (Tables(&best.grouped), &best.keys);
    if best.cost >= usual {
        let sentence = "Grouping {} by {} first would turn about {} rows into {}. That plan costs {}, against {}, so the grouping stays on top.";
        cx.declined(
            &EAGER,
            plan,
            sentence,
            &[&tables, keys, &best.rows, &best.groups, &best.cost, &usual],
        );
        return None;
    }
    let merged = cx.merge_partials(
        plan,
        best.merging.clone(),
        &best.partials,
        best.joined.clone(),
    );
    let sentence = "Grouping {} by {} first turns about {} rows into {}. With the joins searched again, the plan costs {} instead of {}.";
    let merged = cx.applied(
        &EAGER,
        plan,
        merged,
        sentence,
        &[&tables, keys, &best.rows, &best.groups, &best.cost, &usual],
    );
    let Some((dependencies, final_keys)) = &best.proof else {
        cx.declined(
            &FINAL,
            &merged,
            "The last grouping stays: no key proves that two early groups cannot share a final one.",
            &[],
        );
        return Some(merged);
    };
    let direct = without_final_grouping(plan, &best, cx);
    show_chain(dependencies, final_keys, &reads(&direct), cx);
    let sentence = "{} determines one early group and one row of each other table, so nothing is left to merge and the last grouping goes.";
    Some(cx.applied(&FINAL, &merged, direct, sentence, &[final_keys]))
}

/// A grouping with keys and aggregates, restated to read directly from the join below it.
fn over_joins(plan: &Plan) -> Option<Plan> {
    let Op::Aggregate(Aggregate {
        groups,
        aggregates,
        grouping_sets: None,
    }) = &plan.op
    else {
        return None;
    };
    (!groups.is_empty() && !aggregates.is_empty()).then_some(())?;
    let Op::Project(items) = &plan.input().op else {
        return Some(plan.clone());
    };
    inline_all(&plan.with_inputs([plan.input().input().clone()]), items)
}

/// The result read straight off the early groups.
fn without_final_grouping(plan: &Plan, best: &Candidate, cx: &mut Context) -> Plan {
    let results = best
        .merging
        .aggregates
        .iter()
        .zip(&best.partials)
        .map(|(call, partial)| {
            let mut expr = cx.ids.reference(partial.column);
            if call.function.is_count()
                && !column_never_null(&best.joined, partial.column, cx.env.facts)
            {
                expr = Expr::new(
                    ExprKind::Coalesce,
                    [expr.clone(), Expr::literal(Value::Int(0), expr.ty)],
                    expr.ty,
                );
            }
            plan::Assignment {
                column: call.column,
                expr,
            }
        });
    let items = best.merging.groups.iter().cloned().chain(results).collect();
    Plan::new(
        plan.id,
        plan.span,
        Op::Project(items),
        [best.joined.clone()],
    )
}
