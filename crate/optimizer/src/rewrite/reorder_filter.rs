//! Tests a filter's cheap conditions first, so that the dear ones see fewer rows.
//!
//! It would be wrong to move a condition that can raise an error ahead of any other, which may be what
//! guards it: `x <> 0 AND 10 / x > 1`.

use plan::{Expr, ExprKind, Op, Plan, Result, ScalarFunction};

use crate::Context;
use crate::pipeline::rules;

rules! { CHEAP_FIRST = "cheap_conditions_first": "σp∧q(A) → σq∧p(A), if q costs less" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| reorder(&plan, cx).unwrap_or(plan)))
}

fn reorder(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Filter(predicates) = &plan.op else {
        return None;
    };
    if predicates.is_sorted_by_key(|predicate| cost(&predicate.expr)) {
        return None;
    }
    // One that can fail counts as the dearest so far, and so keeps behind all that came before it.
    let mut dearest = 0;
    let mut ranked = Vec::with_capacity(predicates.len());
    for predicate in predicates {
        let mut rank = cost(&predicate.expr);
        dearest = dearest.max(rank);
        if rank < dearest && cx.may_fail(&predicate.expr) {
            let sentence = "{} is cheap, but waits its turn: it can raise an error that an earlier test prevents.";
            cx.declined(&CHEAP_FIRST, plan, sentence, &[predicate]);
            rank = dearest;
        }
        ranked.push((rank, predicate));
    }
    if ranked.is_sorted_by_key(|(rank, _)| *rank) {
        return None;
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let (cheap, dear) = (ranked[0].1, ranked[ranked.len() - 1].1);
    let sorted = ranked.into_iter().map(|(_, predicate)| predicate.clone());
    let after = plan.with_op(Op::Filter(sorted.collect()));
    let sentence = "The filter now goes from its cheapest test, {}, to its dearest, {}.";
    Some(cx.applied(&CHEAP_FIRST, plan, after, sentence, &[cheap, dear]))
}

/// Roughly in comparisons of two integers.
fn cost(expr: &Expr) -> usize {
    use ScalarFunction::*;
    let on_text = expr.args.first().is_some_and(|arg| arg.ty.is_text());
    let own = match expr.kind {
        ExprKind::Column(_) | ExprKind::Literal(_) | ExprKind::Parameter(_) => 0,
        ExprKind::Not | ExprKind::And | ExprKind::Or => 0,
        ExprKind::Call(RegexpMatches | RegexpReplace | RegexpExtract)
        | ExprKind::Opaque(_)
        | ExprKind::SubPlan(_) => 200,
        ExprKind::Call(Like | ILike) => 50,
        ExprKind::Call(Add | Subtract | Multiply | Negate) => 1,
        ExprKind::Call(_) => 20,
        ExprKind::InList => 3 * (1 + usize::from(on_text)),
        _ if on_text => 3,
        _ => 1,
    };
    own + expr.args.iter().map(cost).sum::<usize>()
}
