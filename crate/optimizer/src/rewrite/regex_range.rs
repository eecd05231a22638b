//! Puts a range test before a regular expression that starts with fixed text, so that most strings are
//! turned away without running it.
//!
//! It would be wrong for a pattern that is not anchored, has alternatives or ignores case, and the last
//! letter is not fixed if `?`, `*` or `{` follows it.

use plan::{Comparison, Expr, ExprKind, Op, Plan, Result, ScalarFunction};

use super::expression_rewriter::text::is_regex_operator;
use crate::pipeline::rules;
use crate::{Context, Derived};

rules! { RANGE = "prefix_range": "x ~ '^ab…' ⇒ 'ab' ≤ x < 'ac'" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |mut plan| {
        let Op::Filter(predicates) = plan.op.clone() else {
            return plan;
        };
        for predicate in &predicates {
            let (ExprKind::Call(ScalarFunction::RegexpMatches), [text, pattern]) =
                predicate.expr.parts()
            else {
                continue;
            };
            let Some(pattern) = pattern.as_literal().and_then(|value| value.as_str()) else {
                continue;
            };
            // A pattern sees padding, and a comparison does not.
            if text.as_column().is_none() || text.ty.is_padded() {
                continue;
            }
            let Some((low, high)) = range(pattern) else {
                cx.declined(
                    &RANGE,
                    &plan,
                    "{} implies no range: its matches need not start alike.",
                    &[predicate],
                );
                continue;
            };
            let bounds = [(Comparison::GreaterOrEqual, low), (Comparison::Less, &high)].map(
                |(comparison, bound)| {
                    let expr = Expr::compare(
                        comparison,
                        text.clone(),
                        Expr::literal(bound.into(), text.ty.unlimited()),
                    );
                    cx.derive(expr, predicate, Derived::Implied)
                },
            );
            let after = plan.with_op(Op::Filter([&bounds, plan.op.predicates()].concat()));
            plan = cx.applied(
                &RANGE,
                &plan,
                after,
                "Whatever matches {} starts alike, so {} are tested first.",
                &[predicate, &&bounds[..]],
            );
        }
        plan
    }))
}

/// Every match is at least the first string, and less than the second.
fn range(pattern: &str) -> Option<(&str, String)> {
    let rest = pattern
        .strip_prefix('^')
        .filter(|rest| !rest.contains('|'))?;
    let (mut prefix, after) = rest.split_at(rest.find(is_regex_operator).unwrap_or(rest.len()));
    if after.starts_with(['?', '*', '{', '(']) {
        prefix = &prefix[..prefix.char_indices().last()?.0];
    }
    let (at, last) = prefix.char_indices().last()?;
    Some((
        prefix,
        format!("{}{}", &prefix[..at], char::from_u32(last as u32 + 1)?),
    ))
}
