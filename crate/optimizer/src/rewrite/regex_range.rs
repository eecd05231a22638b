//! Puts a range test before a regular expression that starts with fixed text, so that most strings are
//! turned away without running it.
//!
//! It would be wrong for a pattern that is not anchored, has alternatives or ignores case, and the last
//! letter is not fixed if `?`, `*` or `{` follows it.

use plan::{Comparison, Expr, ExprKind, Op, Plan, Predicate, Result, ScalarFunction};

use super::expression_rewriter::text::is_regex_operator;
use crate::pipeline::rules;
use crate::{Context, Derived};

rules! { RANGE = "prefix_range": "x ~ '^ab…' ⇒ 'ab' ≤ x < 'ac'" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |mut plan| {
        if let Op::Filter(predicates) = &plan.clone().op {
            for predicate in predicates {
                plan = add_range(&plan, predicate, cx).unwrap_or(plan);
            }
        }
        plan
    }))
}

fn add_range(filter: &Plan, regex: &Predicate, cx: &mut Context) -> Option<Plan> {
    let (ExprKind::Call(ScalarFunction::RegexpMatches), [text, pattern]) = regex.expr.parts()
    else {
        return None;
    };
    let pattern = pattern.as_literal()?.as_str()?;
    // A pattern sees padding, and a comparison does not.
    if text.as_column().is_none() || text.ty.is_padded() {
        return None;
    }
    let Some((low, high)) = range(pattern) else {
        let sentence = "{} implies no range: its matches need not start alike.";
        cx.declined(&RANGE, filter, sentence, &[regex]);
        return None;
    };
    let mut bounds = Vec::new();
    for (comparison, bound) in [(Comparison::GreaterOrEqual, low), (Comparison::Less, &high)] {
        let bound = Expr::literal(bound.into(), text.ty.unlimited());
        let test = Expr::compare(comparison, text.clone(), bound);
        bounds.push(cx.derive(test, regex, Derived::Implied));
    }
    let after = filter.with_op(Op::Filter([&bounds, filter.op.predicates()].concat()));
    let sentence = "Whatever matches {} starts alike, so {} are tested first.";
    Some(cx.applied(&RANGE, filter, after, sentence, &[regex, &bounds]))
}

/// Every match is at least the first string, and less than the second.
fn range(pattern: &str) -> Option<(&str, String)> {
    let rest = pattern.strip_prefix('^')?;
    if rest.contains('|') {
        return None;
    }
    let (mut prefix, after) = rest.split_at(rest.find(is_regex_operator).unwrap_or(rest.len()));
    if after.starts_with(['?', '*', '{', '(']) {
        prefix = &prefix[..prefix.char_indices().last()?.0];
    }
    let (at, last) = prefix.char_indices().last()?;
    let next = char::from_u32(last as u32 + 1)?;
    Some((prefix, format!("{}{next}", &prefix[..at])))
}
