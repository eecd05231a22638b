//! Rules for AND, OR, NOT, CASE and COALESCE, all in three-valued logic.

use plan::{Comparison, Expr, ExprKind, Value};
use rustc_hash::FxHashSet;

use super::*;

pub(super) fn connective(expr: &Expr, cx: &Context) -> Option<Verdict> {
    let is_and = expr.kind == ExprKind::And;
    let is = |arg: &Expr, value: bool| arg.as_literal() == Some(&Value::Boolean(value));
    if expr.args.iter().any(|arg| is(arg, !is_and)) {
        return Some(Becomes(
            &CONJUNCTION,
            Expr::boolean(!is_and),
            "one operand decides it",
        ));
    }
    let mut seen = FxHashSet::default();
    let kept: Vec<_> = expr
        .args
        .iter()
        .filter(|arg| !is(arg, is_and) && seen.insert(*arg))
        .collect();
    if kept.len() < expr.args.len() {
        return Some(Becomes(
            &CONJUNCTION,
            expr.with_args(kept.into_iter().cloned()),
            "the other operands add nothing",
        ));
    }
    if expr
        .args
        .iter()
        .any(|arg| arg.kind == ExprKind::Not && seen.contains(&arg.args[0]))
    {
        return Some(Stays(
            &CONJUNCTION,
            "something and its negation are both NULL when either is",
        ));
    }
    factor(expr, cx)
}

/// Takes out what every branch has in common.
fn factor(expr: &Expr, cx: &Context) -> Option<Verdict> {
    let is_or = expr.kind == ExprKind::Or;
    let (rule, terms): (_, fn(&Expr) -> &[Expr]) = if is_or {
        (&DISTRIBUTIVITY, Expr::conjuncts)
    } else {
        (&FACTORING, Expr::disjuncts)
    };
    let inner = |terms: Vec<Expr>| {
        if is_or {
            Expr::and(terms)
        } else {
            Expr::or(terms)
        }
    };
    let shared = |term: &&Expr| {
        expr.args[1..]
            .iter()
            .all(|branch| terms(branch).contains(term))
    };
    let (guarded, mut common): (Vec<_>, Vec<_>) = terms(&expr.args[0])
        .iter()
        .filter(shared)
        .cloned()
        .partition(|term| cx.may_fail(term));
    if common.is_empty() {
        return (!guarded.is_empty()).then_some(Stays(
            rule,
            "what its branches share can fail, and each guards it in its own way",
        ));
    }
    let rest = |branch: &Expr| {
        inner(
            terms(branch)
                .iter()
                .filter(|term| !common.contains(term))
                .cloned()
                .collect(),
        )
    };
    let rest = expr.with_args(expr.args.iter().map(rest));
    common.push(rest);
    Some(Becomes(
        rule,
        inner(common),
        "what every branch repeats is tested once, and can then move on its own",
    ))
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
    let (ExprKind::Or, [first, second]) = expr.parts() else {
        return None;
    };
    [(first, second), (second, first)]
        .into_iter()
        .find_map(|(equality, nulls)| {
            let (Comparison::Equal, a, b) = equality.as_comparison()? else {
                return None;
            };
            let tests = |operand: &Expr| {
                nulls
                    .args
                    .iter()
                    .any(|test| test.kind == ExprKind::IsNull && test.args[0] == *operand)
            };
            (nulls.kind == ExprKind::And && nulls.args.len() == 2 && a != b && tests(a) && tests(b))
                .then(|| {
                    let after = Expr::compare(Comparison::NotDistinct, a.clone(), b.clone());
                    Becomes(
                        &EQUAL_OR_NULL,
                        after,
                        "one comparison says the same, and a hash join can use it",
                    )
                })
        })
}

pub(super) fn case(expr: &Expr) -> Option<Verdict> {
    let (arms, otherwise) = expr.args.split_at(expr.args.len() - 1);
    if arms.chunks(2).all(|arm| truth(&arm[0]).is_none()) {
        return None;
    }
    let taken = arms.chunks(2).position(|arm| truth(&arm[0]) == Some(true));
    let otherwise = taken
        .map_or(&otherwise[0], |arm| &arms[2 * arm + 1])
        .clone();
    let open = arms
        .chunks(2)
        .take(taken.unwrap_or(arms.len()))
        .filter(|arm| truth(&arm[0]).is_none());
    let args: Vec<_> = open.flatten().cloned().chain([otherwise]).collect();
    Some(Becomes(
        &CASE,
        choice(expr, args),
        "a constant condition is always or never taken",
    ))
}

pub(super) fn coalesce(expr: &Expr) -> Option<Verdict> {
    let is_null = |arg: &&Expr| arg.as_literal().is_some_and(Value::is_null);
    let last = expr
        .args
        .iter()
        .position(|arg| arg.as_literal().is_some() && !is_null(&arg));
    let reachable = &expr.args[..last.map_or(expr.args.len(), |last| last + 1)];
    let args: Vec<_> = reachable
        .iter()
        .filter(|arg| !is_null(arg))
        .cloned()
        .collect();
    (args.len() < expr.args.len()).then(|| {
        Becomes(
            &CASE,
            choice(expr, args),
            "NULL is never chosen, nor is anything after a constant",
        )
    })
}

/// A CASE or COALESCE of these operands, or the only one.
fn choice(expr: &Expr, args: Vec<Expr>) -> Expr {
    if let [only] = &args[..] {
        only.clone().cast(expr.ty)
    } else {
        expr.with_args(args)
    }
}
