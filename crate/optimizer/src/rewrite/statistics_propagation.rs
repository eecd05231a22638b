//! Decides predicates from the bounds of the loaded rows and from NOT NULL, and narrows one side of a join
//! to the range of the other's keys.
//!
//! It would be wrong to use a statistic, which may be stale or edited, so despite its name this pass reads
//! only facts. A comparison that holds for every value is still not true of NULL.

use plan::{Comparison, Expr, ExprKind, JoinKind, Op, Plan, Predicate, Result, Side, Value};
use rustc_hash::FxHashSet;

use super::build::{with_input, with_predicates};
use super::empty_result_pullup;
use super::expression_rewriter::simplify;
use super::inspect::{has_node, is_empty, truth};
use crate::pipeline::rules;
use crate::properties::bounds::{self, Bounds};
use crate::properties::columns::provider;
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
    let has_bounds = has_node(root, &is_loaded);
    let mut has_emptied = false;
    let plan = root.transform_up(&mut |mut plan| {
        let id = plan.id;
        for evidence in [Evidence::NotNull, Evidence::Bounds] {
            if evidence == Evidence::Bounds && !has_bounds {
                return plan;
            }
            plan = decide_all(&plan, evidence, cx).unwrap_or(plan);
            if plan.id != id {
                has_emptied |= is_empty(&plan);
                return plan;
            }
        }
        narrow_keys(&plan, cx)
    });
    if has_emptied {
        return empty_result_pullup::run(&plan, cx);
    }
    Ok(plan)
}

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    NotNull,
    Bounds,
}

fn decide_all(plan: &Plan, evidence: Evidence, cx: &mut Context) -> Option<Plan> {
    let written = plan.op.predicates();
    let is_open = |p: &Predicate| decide(&p.expr, plan, evidence, cx).same(&p.expr);
    if written.iter().all(is_open) {
        return None;
    }
    let (mut kept, mut changed, mut results) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for predicate in written {
        let mut expr = decide(&predicate.expr, plan, evidence, cx);
        if !expr.same(&predicate.expr) {
            expr = simplify(&expr, cx);
            changed.push(predicate);
            results.push(expr.clone());
        }
        if truth(&expr) != Some(true) && seen.insert(expr.clone()) {
            kept.push(predicate.with_expr(expr));
        }
    }
    let (rule, sentence) = match evidence {
        Evidence::NotNull => (&BY_NOT_NULL, "Knowing what is never NULL turns {} into {}."),
        Evidence::Bounds => (
            &BY_BOUNDS,
            "Knowing the data's least and greatest values turns {} into {}.",
        ),
    };
    let is_false = |predicate: &Predicate| truth(&predicate.expr) == Some(false);
    let after = if must_match(plan) && kept.iter().any(is_false) {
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
            let (Some(left), Some(right)) = (bounds_of(a, plan, cx), bounds_of(b, plan, cx)) else {
                return expr.clone();
            };
            match bounds::decide(comparison, left, right) {
                Some(false) => Expr::boolean(false),
                // A join whose keys are all equal keeps its condition, or it would look like a cross product.
                Some(true) if plan.as_join().is_none() => {
                    let may_be_null = |operand: &&Expr| !never_null(operand, &plan.inputs, facts);
                    let nullable = [a, b].into_iter().filter(may_be_null);
                    Expr::and(nullable.map(|operand| operand.clone().test_not_null()))
                }
                _ => expr.clone(),
            }
        }
        _ => expr.clone(),
    }
}

fn bounds_of<'a>(expr: &'a Expr, plan: &Plan, cx: &'a Context) -> Option<Bounds<'a>> {
    match &expr.kind {
        ExprKind::Literal(value) if !value.is_null() => Some((value, value)),
        &ExprKind::Column(column) => {
            bounds::of_column(provider(&plan.inputs, column)?, column, cx.env.facts)
        }
        _ => None,
    }
}

fn narrow_keys(plan: &Plan, cx: &mut Context) -> Plan {
    let mut narrowed = plan.clone();
    if !cx.env.settings.passes.derive_filters || plan.as_join().is_none() || !must_match(plan) {
        return narrowed;
    }
    for condition in plan.op.predicates() {
        if condition.expr.kind != ExprKind::Compare(Comparison::Equal) {
            continue;
        }
        let Some((left, right)) = plan.join_key(&condition.expr) else {
            continue;
        };
        for (side, key, other) in [(0, left, right), (1, right, left)] {
            let Some(tests) = range_tests(key, other, plan, cx) else {
                continue;
            };
            let derive = |test| cx.derive(test, condition, Derived::Implied);
            let range: Vec<_> = tests.into_iter().map(derive).collect();
            let input = filter_at_source(&narrowed.inputs[side], &range, cx);
            let after = with_input(&narrowed, side, input);
            let sentence = "The data's values of {} span only part of those of {}, so only the rows with {} can match.";
            narrowed = cx.applied(&KEY_RANGE, plan, after, sentence, &[other, key, &range]);
        }
    }
    narrowed
}

/// Puts tests of one column on its table. The joins on the way have been ordered, so nothing else moves.
fn filter_at_source(plan: &Plan, tests: &[Predicate], cx: &mut Context) -> Plan {
    match &plan.op {
        Op::Join(join) => {
            for (input, side) in plan.inputs.iter().zip([Side::Left, Side::Right]) {
                if !join.kind.pads(side) && tests[0].expr.reads_only(input.output()) {
                    return with_input(plan, side.index(), filter_at_source(input, tests, cx));
                }
            }
        }
        Op::Filter(_) if plan.input().as_join().is_some() => {
            return with_input(plan, 0, filter_at_source(plan.input(), tests, cx));
        }
        Op::Filter(others) => {
            let is_new = |test: &&Predicate| others.iter().all(|other| other.expr != test.expr);
            let all = others.iter().chain(tests.iter().filter(is_new));
            return with_predicates(plan, all.cloned().collect());
        }
        _ => {}
    }
    cx.filter(tests.to_vec(), plan.clone())
}

/// The tests that keep `key` within the bounds of `other`, if they cut off enough.
fn range_tests(key: &Expr, other: &Expr, plan: &Plan, cx: &Context) -> Option<Vec<Expr>> {
    let (low, high) = bounds_of(key, plan, cx)?;
    let (least, greatest) = bounds_of(other, plan, cx)?;
    let width = |low: &Value, high: &Value| Some(high.as_f64()? - low.as_f64()?);
    let remaining = width(low.max(least), high.min(greatest))?;
    let is_worthwhile = remaining < (1.0 - WORTHWHILE_CUT) * width(low, high)?;
    if !is_worthwhile || (least <= low && greatest >= high) {
        return None;
    }
    let test = |comparison, bound: &Value| {
        let bound = Expr::literal(bound.clone(), other.ty);
        Expr::compare(comparison, key.clone(), bound)
    };
    let mut tests = Vec::new();
    if least > low {
        tests.push(test(Comparison::GreaterOrEqual, least));
    }
    if greatest < high {
        tests.push(test(Comparison::LessOrEqual, greatest));
    }
    Some(tests)
}
