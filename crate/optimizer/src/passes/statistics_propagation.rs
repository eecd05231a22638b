//! Decides predicates from the bounds of the loaded rows and from NOT NULL, and narrows one side of a join
//! to the range of the other's keys.
//!
//! It would be wrong to use a statistic, which may be stale or edited, so despite its name this pass reads
//! only facts. A comparison that holds for every value is still not true of NULL.

use plan::{Comparison, Expr, ExprKind, JoinKind, Op, Plan, Predicate, Result};
use rustc_hash::FxHashSet;

use super::build::{truth, with_predicates};
use super::expression_rewriter::simplify;
use super::{empty_result_pullup, filter_pushdown};
use crate::analysis::bounds::{self, Bounds};
use crate::analysis::nulls::never_null;
use crate::pipeline::rules;
use crate::{Context, Derived};

rules! {
    BY_BOUNDS = "decided_by_bounds": "x < c → FALSE, if min(x) ≥ c",
    BY_NOT_NULL = "decided_by_not_null": "x IS NULL → FALSE, if x is never NULL",
    KEY_RANGE = "join_key_range": "A ⋈ a = b B → σ min(b) ≤ a ≤ max(b) (A) ⋈ B",
}

/// A range test pays for itself only if it cuts off this much of a key's range.
const WORTHWHILE_CUT: f64 = 0.5;

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    let mut has_new_filters = false;
    let is_loaded =
        |node: &Plan| matches!(&node.op, Op::Scan(scan) if cx.env.facts.table(scan.table.id).is_some());
    let has_bounds = root.find(&mut |node| is_loaded(node)).is_some();
    let plan = root.transform_up(&mut |plan| {
        let id = plan.id;
        let mut plan = plan;
        for evidence in [Evidence::NotNull, Evidence::Bounds].into_iter().take(1 + usize::from(has_bounds)) {
            if let Some(decided) = (plan.id == id).then(|| decide_all(&plan, evidence, cx)).flatten() {
                let is_hopeless = decided.op.predicates().iter().any(|p| truth(&p.expr) == Some(false));
                has_new_filters |= is_hopeless || plan.as_join().is_some();
                plan = decided;
            }
        }
        if plan.id != id || !has_bounds {
            return plan;
        }
        let narrowed = narrow_keys(&plan, cx);
        has_new_filters |= !narrowed.same(&plan);
        narrowed
    });
    if has_new_filters {
        empty_result_pullup::run(&filter_pushdown::push_down(&plan, &plan, cx), cx)
    } else {
        Ok(plan)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    NotNull,
    Bounds,
}

fn decide_all(plan: &Plan, evidence: Evidence, cx: &mut Context) -> Option<Plan> {
    let written = plan.op.predicates();
    written.iter().find(|predicate| !decide(&predicate.expr, plan, evidence, cx).same(&predicate.expr))?;
    let (mut kept, mut changed, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for predicate in written {
        let mut expr = decide(&predicate.expr, plan, evidence, cx);
        if !expr.same(&predicate.expr) {
            expr = simplify(&expr, cx);
            changed.push(predicate);
            results.push(expr.clone());
        }
        kept.extend(
            (truth(&expr) != Some(true) && seen.insert(expr.clone())).then(|| predicate.with_expr(expr)),
        );
    }
    let (rule, sentence) = match evidence {
        Evidence::NotNull => (&BY_NOT_NULL, "Knowing what is never NULL turns {} into {}."),
        Evidence::Bounds => (&BY_BOUNDS, "Knowing the data's least and greatest values turns {} into {}."),
    };
    Some(cx.applied(rule, plan, with_predicates(plan, kept), sentence, &[&changed, &results]))
}

/// A predicate that keeps the same rows. Only AND and OR are entered: under them NULL is as good as FALSE.
fn decide(expr: &Expr, plan: &Plan, evidence: Evidence, cx: &Context) -> Expr {
    let facts = cx.env.facts;
    match expr.parts() {
        (ExprKind::And | ExprKind::Or, _) => expr.map_args(&mut |arg| decide(arg, plan, evidence, cx)),
        (kind @ (ExprKind::IsNull | ExprKind::IsNotNull), [operand])
            if evidence == Evidence::NotNull && never_null(operand, &plan.inputs, facts) =>
        {
            Expr::boolean(*kind == ExprKind::IsNotNull)
        }
        (&ExprKind::Compare(comparison), [a, b])
            if evidence == Evidence::Bounds && !comparison.is_null_safe() =>
        {
            let verdict = bounds_of(a, plan, cx)
                .and_then(|left| bounds::decide(comparison, left, bounds_of(b, plan, cx)?));
            // A join whose keys are all equal keeps its condition, or it would look like a cross product.
            let Some(verdict) = verdict.filter(|verdict| !verdict || plan.as_join().is_none()) else {
                return expr.clone();
            };
            let nullable = [a, b].into_iter().filter(|operand| !never_null(operand, &plan.inputs, facts));
            if verdict {
                Expr::and(nullable.map(|operand| operand.clone().test_not_null()))
            } else {
                Expr::boolean(false)
            }
        }
        _ => expr.clone(),
    }
}

fn bounds_of<'a>(expr: &'a Expr, plan: &Plan, cx: &'a Context) -> Option<Bounds<'a>> {
    match &expr.kind {
        ExprKind::Literal(value) if !value.is_null() => Some((value, value)),
        &ExprKind::Column(column) => bounds::of_column(
            plan.inputs.iter().find(|input| input.output().contains(column))?,
            column,
            cx.env.facts,
        ),
        _ => None,
    }
}

fn narrow_keys(plan: &Plan, cx: &mut Context) -> Plan {
    let mut narrowed = plan.clone();
    if !cx.env.settings.passes.derive_filters
        || !matches!(&plan.op, Op::Join(join) if matches!(join.kind, JoinKind::Inner | JoinKind::Semi))
    {
        return narrowed;
    }
    for condition in plan.op.predicates() {
        let Some((left, right)) = plan
            .join_key(&condition.expr)
            .filter(|_| condition.expr.kind == ExprKind::Compare(Comparison::Equal))
        else {
            continue;
        };
        for (side, key, other) in [(0, left, right), (1, right, left)] {
            let range: Vec<Predicate> = range_tests(key, other, plan, cx)
                .into_iter()
                .flatten()
                .map(|test| cx.derive(test, condition, Derived::Implied))
                .collect();
            if !range.is_empty() {
                let mut inputs = narrowed.inputs.clone();
                inputs[side] = cx.filter(range.clone(), inputs[side].clone());
                let sentence = "The data's values of {} span only part of those of {}, so only the rows with {} can match.";
                narrowed = cx.applied(
                    &KEY_RANGE,
                    plan,
                    narrowed.with_inputs(inputs),
                    sentence,
                    &[other, key, &range],
                );
            }
        }
    }
    narrowed
}

/// The tests that keep `key` within the bounds of `other`, if they cut off enough.
fn range_tests(key: &Expr, other: &Expr, plan: &Plan, cx: &Context) -> Option<Vec<Expr>> {
    let (own, allowed) = (bounds_of(key, plan, cx)?, bounds_of(other, plan, cx)?);
    let width = |low: &plan::Value, high: &plan::Value| Some(high.as_f64()? - low.as_f64()?);
    (width(own.0.max(allowed.0), own.1.min(allowed.1))? < (1.0 - WORTHWHILE_CUT) * width(own.0, own.1)?).then(
        || {
            let tests = [
                (allowed.0 > own.0, Comparison::GreaterOrEqual, allowed.0),
                (allowed.1 < own.1, Comparison::LessOrEqual, allowed.1),
            ];
            let test = |(_, comparison, bound): (bool, Comparison, &plan::Value)| {
                Expr::compare(comparison, key.clone(), Expr::literal(bound.clone(), other.ty))
            };
            tests.into_iter().filter(|test| test.0).map(test).collect()
        },
    )
}
