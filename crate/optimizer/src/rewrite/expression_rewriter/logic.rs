//! Rules for AND, OR, NOT, CASE and COALESCE, all in three-valued logic.

use plan::{Comparison, Expr, ExprKind, Rule, Value};
use rustc_hash::FxHashSet;

use super::*;
use crate::rewrite::inspect::truth;

pub(super) fn connective(expr: &Expr, may_fail: MayFail) -> Option<Verdict> {
    // TRUE changes no AND and decides an OR, and FALSE the other way round.
    let neutral = expr.kind == ExprKind::And;
    let is = |arg: &Expr, value: bool| arg.as_literal() == Some(&Value::Boolean(value));
    if expr.args.iter().any(|arg| is(arg, !neutral)) {
        let after = Expr::boolean(!neutral);
        return Some(Becomes(&CONJUNCTION, after, "one operand decides it"));
    }
    let mut seen = FxHashSet::default();
    let mut kept: Vec<_> = expr.args.iter().collect();
    kept.retain(|arg| !is(arg, neutral) && seen.insert(*arg));
    if kept.len() < expr.args.len() {
        let after = expr.with_args(kept.into_iter().cloned());
        return Some(Becomes(
            &CONJUNCTION,
            after,
            "the other operands add nothing",
        ));
    }
    let negates_another = |arg: &Expr| arg.kind == ExprKind::Not && seen.contains(&arg.args[0]);
    if expr.args.iter().any(negates_another) {
        let reason = "something and its negation are both NULL when either is";
        return Some(Stays(&CONJUNCTION, reason));
    }
    match expr.kind {
        ExprKind::Or => factor(expr, &DISTRIBUTIVITY, Expr::conjuncts, Expr::and, may_fail),
        _ => factor(expr, &FACTORING, Expr::disjuncts, Expr::or, may_fail),
    }
}

/// Takes out what every branch has in common. `terms` takes a branch apart, and `combine` is its inverse.
fn factor(
    expr: &Expr,
    rule: &'static Rule,
    terms: fn(&Expr) -> &[Expr],
    combine: fn(Vec<Expr>) -> Expr,
    may_fail: MayFail,
) -> Option<Verdict> {
    let is_shared = |term: &&Expr| expr.args[1..].iter().all(|arg| terms(arg).contains(term));
    let shared = terms(&expr.args[0]).iter().filter(is_shared);
    let mut common: Vec<_> = shared.cloned().collect();
    if common.is_empty() {
        return None;
    }
    common.retain(|term| !may_fail(term));
    if common.is_empty() {
        let reason = "what its branches share can fail, and each guards it in its own way";
        return Some(Stays(rule, reason));
    }
    let mut branches = Vec::new();
    for branch in &expr.args {
        let own = terms(branch).iter().filter(|term| !common.contains(term));
        branches.push(combine(own.cloned().collect()));
    }
    common.push(expr.with_args(branches));
    let reason = "what every branch repeats is tested once, and can then move on its own";
    Some(Becomes(rule, combine(common), reason))
}

pub(super) fn negation(operand: &Expr) -> Option<Verdict> {
    let negated = || operand.args.iter().cloned().map(Expr::negate);
    let opposite = |expr| Becomes(&NOT_COMPARISON, expr, "the opposite test needs no NOT");
    let de_morgan = |expr| Becomes(&NOT_CONJUNCTION, expr, "De Morgan's laws hold for NULL too");
    Some(match operand.parts() {
        (ExprKind::Compare(comparison), [a, b]) => {
            opposite(Expr::compare(comparison.negated(), a.clone(), b.clone()))
        }
        (ExprKind::IsNull, [inner]) => opposite(inner.clone().test_not_null()),
        (ExprKind::IsNotNull, [inner]) => opposite(inner.clone().test_null()),
        (ExprKind::Not, [inner]) => opposite(inner.clone()),
        (ExprKind::And, _) => de_morgan(Expr::or(negated())),
        (ExprKind::Or, _) => de_morgan(Expr::and(negated())),
        _ => return None,
    })
}

/// Only for a predicate: with one side NULL, the OR is NULL and its replacement is FALSE.
pub(super) fn equal_or_null(expr: &Expr) -> Option<Verdict> {
    let (equality, nulls) = match expr.parts() {
        (ExprKind::Or, [first, second]) if first.kind == ExprKind::And => (second, first),
        (ExprKind::Or, [first, second]) if second.kind == ExprKind::And => (first, second),
        _ => return None,
    };
    let (Comparison::Equal, a, b) = equality.as_comparison()? else {
        return None;
    };
    let is_tested = |operand: &Expr| nulls.args.contains(&operand.clone().test_null());
    if nulls.args.len() != 2 || a == b || !is_tested(a) || !is_tested(b) {
        return None;
    }
    let after = Expr::compare(Comparison::NotDistinct, a.clone(), b.clone());
    let reason = "one comparison says the same, and a hash join can use it";
    Some(Becomes(&EQUAL_OR_NULL, after, reason))
}

pub(super) fn case(expr: &Expr) -> Option<Verdict> {
    let (mut otherwise, arms) = expr.args.split_last()?;
    if arms.chunks(2).all(|arm| truth(&arm[0]).is_none()) {
        return None;
    }
    let mut args = Vec::new();
    for arm in arms.chunks(2) {
        match truth(&arm[0]) {
            None => args.extend_from_slice(arm),
            Some(false) => {}
            Some(true) => {
                otherwise = &arm[1];
                break;
            }
        }
    }
    args.push(otherwise.clone());
    let reason = "a constant condition is always or never taken";
    Some(Becomes(&CASE, choice(expr, args), reason))
}

pub(super) fn coalesce(expr: &Expr) -> Option<Verdict> {
    let mut args = Vec::new();
    for arg in &expr.args {
        match arg.as_literal() {
            None => args.push(arg.clone()),
            Some(Value::Null) => {}
            Some(_) => {
                args.push(arg.clone());
                break;
            }
        }
    }
    if args.len() == expr.args.len() {
        return None;
    }
    let reason = "NULL is never chosen, nor is anything after a constant";
    Some(Becomes(&CASE, choice(expr, args), reason))
}

/// A CASE or COALESCE of these operands, or the only one.
fn choice(expr: &Expr, args: Vec<Expr>) -> Expr {
    if let [only] = &args[..] {
        only.clone().cast(expr.ty)
    } else {
        expr.with_args(args)
    }
}
