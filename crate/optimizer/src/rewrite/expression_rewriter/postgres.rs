//! The rules that PostgreSQL has too. It never moves a function or a real cast off a column, which is why those
//! keep it from using an index.

use plan::{Comparison, Expr, ExprKind, Rule, Value};

use super::*;
use crate::properties::casts::uncast;

/// What PostgreSQL makes of an expression of which our rules say `verdict`.
pub(super) fn as_postgres(expr: &Expr, verdict: Option<Verdict>) -> Option<Verdict> {
    verdict
        .filter(|verdict| is_shared(expr, verdict))
        .or_else(|| compared_with_truth(expr))
}

fn is_shared(expr: &Expr, verdict: &Verdict) -> bool {
    let (Becomes(rule, ..) | Stays(rule, _)) = verdict;
    let has_real_cast = || {
        expr.args
            .first()
            .is_some_and(|first| uncast(first).kind == ExprKind::Cast)
    };
    let is = |rules: &[&Rule]| rules.iter().any(|it| it.name == rule.name);
    is(&[
        &CONSTANT_ORDER,
        &CONSTANT_FOLDING,
        &DISTRIBUTIVITY,
        &CASE,
        &CONJUNCTION,
        &DATE_PART,
    ]) || is(&[&NOT_COMPARISON, &NOT_CONJUNCTION])
        || (is(&[&COMPARISON, &IN_CLAUSE]) && !has_real_cast())
}

fn compared_with_truth(expr: &Expr) -> Option<Verdict> {
    let (comparison @ (Comparison::Equal | Comparison::NotEqual), operand, constant) =
        expr.as_comparison()?
    else {
        return None;
    };
    let &Value::Boolean(truth) = constant.as_literal()? else {
        return None;
    };
    let after = if truth == (comparison == Comparison::Equal) {
        operand.clone()
    } else {
        operand.clone().negate()
    };
    Some(Becomes(
        &COMPARISON,
        after,
        "a boolean is a condition by itself",
    ))
}
