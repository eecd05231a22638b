//! Decides predicates from the bounds of the loaded rows and from NOT NULL, and narrows one side of a join
//! to the range of the other's keys.
//!
//! It would be wrong to use a statistic, which may be stale or edited, so despite its name this pass reads
//! only facts. A comparison that holds for every value is still not true of NULL.

use plan::{Comparison, Expr, ExprKind, JoinKind, Op, Plan, Predicate, Result, Side};
use rustc_hash::FxHashSet;

use super::build::{is_empty, truth, with_predicates};
use super::empty_result_pullup;
use super::expression_rewriter::simplify;
use crate::pipeline::rules;
use crate::properties::bounds::{self, Bounds};
use crate::properties::nulls::never_null;
use crate::{Context, Derived};

rules! {
    BY_BOUNDS = "decided_by_bounds": "x < c → FALSE, if min(x) ≥ c",
    BY_NOT_NULL = "decided_by_not_null": "x IS NULL → FALSE, if x is never NULL",
    KEY_RANGE = "join_key_range": "A ⋈ a = b B → σ min(b) ≤ a ≤ max(b) (A) ⋈ B",
}

/// A range test pays for itself only if it cuts off this much of a key's range.
const WORTHWHILE_CUT: f64 = 0.5;

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    let is_loaded = |node: &Plan| matches!(&node.op, Op::Scan(scan) if cx.env.facts.table(scan.table.id).is_some());
    let has_bounds = root.find(&mut |node| is_loaded(node)).is_some();
    let mut has_emptied = false;
    let plan = root.transform_up(&mut |mut plan| {
        let id = plan.id;
        for evidence in [Evidence::NotNull, Evidence::Bounds]
            .into_iter()
            .take(1 + usize::from(has_bounds))
        {
            plan = decide_all(&plan, evidence, cx).unwrap_or(plan);
            if plan.id != id {
                has_emptied |= is_empty(&plan);
                return plan;
            }
        }
        if has_bounds {
            narrow_keys(&plan, cx)
        } else {
            plan
        }
    });
    if has_emptied {
        empty_result_pullup::run(&plan, cx)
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
    written
        .iter()
        .find(|predicate| !decide(&predicate.expr, plan, evidence, cx).same(&predicate.expr))?;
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
            (truth(&expr) != Some(true) && seen.insert(expr.clone()))
                .then(|| predicate.with_expr(expr)),
        );
    }
    let (rule, sentence) = match evidence {
        Evidence::NotNull => (&BY_NOT_NULL, "Knowing what is never NULL turns {} into {}."),
        Evidence::Bounds => (
            &BY_BOUNDS,
            "Knowing the data's least and greatest values turns {} into {}.",
        ),
    };
    let is_hopeless = must_match(plan)
        && kept
            .iter()
            .any(|predicate| truth(&predicate.expr) == Some(false));
    let after = if is_hopeless {
        cx.empty(plan)
    } else {
        with_predicates(plan, kept)
    };
    Some(cx.applied(rule, plan, after, sentence, &[&changed, &results]))
}

/// Whether the operator outputs only rows that its predicates are true of.
fn must_match(plan: &Plan) -> bool {
    plan.as_join()
        .is_none_or(|join| matches!(join.kind, JoinKind::Inner | JoinKind::Semi))
}

/// A predicate that keeps the same rows. Only AND and OR are entered: under them NULL is as good as FALSE.
fn decide(expr: &Expr, plan: &Plan, evidence: Evidence, cx: &Context) -> Expr {
    let facts = cx.env.facts;
    match expr.parts() {
        (ExprKind::And | ExprKind::Or, _) => {
            expr.map_args(&mut |arg| decide(arg, plan, evidence, cx))
        }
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
            let Some(verdict) = verdict.filter(|verdict| !verdict || plan.as_join().is_none())
            else {
                return expr.clone();
            };
            let nullable = [a, b]
                .into_iter()
                .filter(|operand| !never_null(operand, &plan.inputs, facts));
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
            plan.inputs
                .iter()
                .find(|input| input.output().contains(column))?,
            column,
            cx.env.facts,
        ),
        _ => None,
    }
}

fn narrow_keys(plan: &Plan, cx: &mut Context) -> Plan {
    let mut narrowed = plan.clone();
    if !cx.env.settings.passes.derive_filters || plan.as_join().is_none() || !must_match(plan) {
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
                inputs[side] = filter_at_source(&inputs[side], &range, cx);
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

/// Puts tests of one column on its table. The joins on the way have been ordered, so nothing else moves.
fn filter_at_source(plan: &Plan, tests: &[Predicate], cx: &mut Context) -> Plan {
    let passes = |side: &Side| match &plan.op {
        Op::Join(join) => {
            !join.kind.pads(*side) && tests[0].expr.reads_only(plan.inputs[side.index()].output())
        }
        Op::Filter(_) => *side == Side::Left && plan.input().as_join().is_some(),
        _ => false,
    };
    match ([Side::Left, Side::Right].into_iter().find(passes), &plan.op) {
        (Some(side), _) => {
            let mut inputs = plan.inputs.clone();
            inputs[side.index()] = filter_at_source(&inputs[side.index()], tests, cx);
            plan.with_inputs(inputs)
        }
        (None, Op::Filter(others)) => {
            let is_new = |test: &&Predicate| others.iter().all(|other| other.expr != test.expr);
            with_predicates(
                plan,
                others
                    .iter()
                    .chain(tests.iter().filter(is_new))
                    .cloned()
                    .collect(),
            )
        }
        (None, _) => cx.filter(tests.to_vec(), plan.clone()),
    }
}

/// The tests that keep `key` within the bounds of `other`, if they cut off enough.
fn range_tests(key: &Expr, other: &Expr, plan: &Plan, cx: &Context) -> Option<Vec<Expr>> {
    let (own, allowed) = (bounds_of(key, plan, cx)?, bounds_of(other, plan, cx)?);
    let width = |low: &plan::Value, high: &plan::Value| Some(high.as_f64()? - low.as_f64()?);
    (width(own.0.max(allowed.0), own.1.min(allowed.1))?
        < (1.0 - WORTHWHILE_CUT) * width(own.0, own.1)?)
    .then(|| {
        let tests = [
            (allowed.0 > own.0, Comparison::GreaterOrEqual, allowed.0),
            (allowed.1 < own.1, Comparison::LessOrEqual, allowed.1),
        ];
        let test = |(_, comparison, bound): (bool, Comparison, &plan::Value)| {
            Expr::compare(
                comparison,
                key.clone(),
                Expr::literal(bound.clone(), other.ty),
            )
        };
        tests.into_iter().filter(|test| test.0).map(test).collect()
    })
}
