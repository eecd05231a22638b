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

use self::pricing::{Candidate, Pricing, promising};
use self::splits::splits;
use super::build::inline_all;
use super::projection_pullup::tidy;
use super::reasoning::show_chain;
use super::split_aggregate::merger;
use crate::Context;
use crate::decisions::{Decisions, EarlyGrouping};
use crate::pipeline::{AboutRows, Mention, Rows, Tables, rules};
use crate::properties::columns::reads;
use crate::properties::nulls::column_never_null;

rules! {
    EAGER = "eager_aggregation": "γg; sum(x) (A ⋈k B) → γg; sum(s) (γk; s := sum(x) (A) ⋈k B)",
    FINAL = "final_grouping": "γg; sum(s) (A) → πg,s(A), if g is a key of A",
}

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    // An order that was forced, never searched, or chosen with its groupings is not this pass's to change.
    if !cx.env.settings.passes.eager_aggregation
        || cx.findings.searches().all().is_empty()
        || cx.env.settings.search.tree.is_some()
        || cx.findings.whole_plan().is_some()
    {
        return Ok(root.clone());
    }
    let rewritten = root.transform_up(&mut |plan| consider(&plan, root, cx).unwrap_or(plan));
    Ok(tidy(root, rewritten, cx))
}

fn consider(plan: &Plan, root: &Plan, cx: &mut Context) -> Option<Plan> {
    let plain = over_joins(plan)?;
    let (Op::Aggregate(aggregate), joins) = (&plain.op, plain.input()) else {
        return None;
    };
    if let Some(earlier) = cx.repeats {
        return repeat(earlier, plan, (aggregate, joins), root, cx);
    }
    let splits = splits(joins, aggregate, cx);
    if splits.is_empty() {
        return None;
    }
    for call in &aggregate.aggregates {
        if let Some(reason) = objection(call, cx) {
            let sentence = "The grouping stays above the joins, because {} {}.";
            cx.declined(&EAGER, plan, sentence, &[&call.column, &reason]);
            return None;
        }
    }
    let estimator = cx.estimator(root);
    let tried = promising(&splits, aggregate, joins, &estimator, cx);
    let groups = if tried.is_empty() {
        0.0
    } else {
        estimator.rows(plan)
    };
    let mut pricing = Pricing {
        root,
        groups,
        repeats: None,
        cx,
    };
    let candidates = tried
        .into_iter()
        .filter_map(|split| Some((split, pricing.candidate(&splits[split], aggregate)?)));
    let Some((split, best)) = candidates.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost)) else {
        let sentence = "The grouping stays above the joins: no earlier one would remove many rows.";
        cx.declined(&EAGER, plan, sentence, &[]);
        return None;
    };

    let usual = pricing.ungrouped(aggregate, joins, estimator.rows(joins))?;
    let tables = Tables(&best.grouped);
    let figures: [&dyn Mention; 6] = [
        &tables,
        &best.keys,
        &AboutRows(best.rows),
        &Rows(best.groups),
        &best.cost,
        &usual,
    ];
    if best.cost >= usual {
        let sentence = "Grouping {} by {} first would turn {} into {}. That plan costs {}, against {}, so the grouping stays on top.";
        cx.declined(&EAGER, plan, sentence, &figures);
        return None;
    }
    let merged = adopt(plan, joins, split, &best, cx);
    let sentence = "Grouping {} by {} first turns {} into {}. With the joins searched again, the plan costs {} instead of {}.";
    let merged = cx.applied(&EAGER, plan, merged, sentence, &figures);

    let Some(proof) = &best.proof else {
        let sentence = "The last grouping stays: no key proves that two early groups cannot share a final one.";
        cx.declined(&FINAL, &merged, sentence, &[]);
        return Some(merged);
    };
    let direct = without_final_grouping(plan, &best, cx);
    show_chain(&proof.dependencies, &proof.keys, &reads(&direct), cx);
    let sentence = "{} determines one early group and one row of each other table, so nothing is left to merge and the last grouping goes.";
    Some(cx.applied(&FINAL, &merged, direct, sentence, &[&proof.keys]))
}

/// Groups `joins` as an earlier run did, and notes what that costs now.
fn repeat(
    earlier: &Decisions,
    plan: &Plan,
    (aggregate, joins): (&Aggregate, &Plan),
    root: &Plan,
    cx: &mut Context,
) -> Option<Plan> {
    let decision = earlier
        .blocks
        .get(cx.findings.searches.maker_of(joins.id)?)?;
    let (grouping, estimator) = (decision.grouping.as_ref(), cx.estimator(root));
    let mut pricing = Pricing {
        root,
        groups: estimator.rows(plan),
        repeats: grouping.map(|grouping| &*grouping.above),
        cx,
    };
    let Some(&EarlyGrouping { split, .. }) = grouping else {
        let cost = pricing.ungrouped(aggregate, joins, estimator.rows(joins))?;
        cx.findings.searches.note_verdict(joins, None, cost);
        return None;
    };
    let splits = splits(joins, aggregate, pricing.cx);
    let candidate = pricing.candidate(splits.get(split)?, aggregate)?;
    let merged = adopt(plan, joins, split, &candidate, cx);
    Some(match candidate.proof {
        Some(_) => without_final_grouping(plan, &candidate, cx),
        None => merged,
    })
}

/// Puts a candidate in the place of `joins`, under a grouping that merges its partial results.
fn adopt(plan: &Plan, joins: &Plan, split: usize, best: &Candidate, cx: &mut Context) -> Plan {
    let (searches, above) = (&mut cx.findings.searches, best.searched.clone());
    searches.adopt(&above, joins, &best.joined);
    searches.note_verdict(joins, Some(EarlyGrouping { split, above }), best.cost);
    cx.merge_partials(
        plan,
        best.merging.clone(),
        &best.partials,
        best.joined.clone(),
    )
}

/// Why an aggregate cannot be computed before the joins.
fn objection(call: &AggregateCall, cx: &Context) -> Option<&'static str> {
    if call
        .args
        .iter()
        .chain(&call.filter)
        .any(|arg| cx.may_fail(arg))
    {
        Some("could raise an error on a row that the joins remove")
    } else if merger(call).is_none() {
        Some("cannot be merged from parts")
    } else {
        None
    }
}

/// A grouping with keys and aggregates, restated to read directly from the join below it.
fn over_joins(plan: &Plan) -> Option<Plan> {
    let Op::Aggregate(aggregate) = &plan.op else {
        return None;
    };
    if aggregate.groups.is_empty()
        || aggregate.aggregates.is_empty()
        || aggregate.grouping_sets.is_some()
    {
        return None;
    }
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
