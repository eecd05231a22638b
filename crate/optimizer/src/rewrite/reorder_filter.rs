//! Tests a filter's cheap conditions first, so that the dear ones see fewer rows.
//!
//! It would be wrong to move a condition that can raise an error ahead of any other, which may be what
//! guards it: `x <> 0 AND 10 / x > 1`.

use plan::{Expr, ExprKind, Op, Plan, Result, ScalarFunction};

use crate::Context;
use crate::pipeline::rules;

rules! { CHEAP_FIRST = "cheap_conditions_first": "σp∧q(A) → σq∧p(A), if q costs less" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| {
        let Op::Filter(predicates) = &plan.op else { return plan };
        if predicates.is_sorted_by_key(|predicate| cost(&predicate.expr)) {
            return plan;
        }
        // One that can fail counts as the dearest so far, and so keeps behind all that came before it.
        let mut dearest = 0;
        let mut ranked = Vec::with_capacity(predicates.len());
        for predicate in predicates {
            let own = cost(&predicate.expr);
            dearest = dearest.max(own);
            let is_held = own < dearest && cx.may_fail(&predicate.expr);
            if is_held {
                cx.declined(
                    &CHEAP_FIRST,
                    &plan,
                    "{} is cheap, but waits its turn: it can raise an error that an earlier test prevents.",
                    &[predicate],
                );
            }
            ranked.push((if is_held { dearest } else { own }, predicate));
        }
        if ranked.is_sorted_by_key(|(rank, _)| *rank) {
            return plan;
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        let (cheap, dear) = (ranked[0].1, ranked[ranked.len() - 1].1);
        let after =
            plan.with_op(Op::Filter(ranked.iter().map(|(_, predicate)| (*predicate).clone()).collect()));
        cx.applied(
            &CHEAP_FIRST,
            &plan,
            after,
            "The filter now goes from its cheapest test, {}, to its dearest, {}.",
            &[cheap, dear],
        )
    }))
}

/// Roughly in comparisons of two integers.
fn cost(expr: &Expr) -> usize {
    use ScalarFunction::*;
    let on_text = expr.args.first().is_some_and(|arg| arg.ty.is_text());
    let own = match expr.kind {
        ExprKind::Column(_) | ExprKind::Literal(_) | ExprKind::Parameter(_) => 0,
        ExprKind::Not | ExprKind::And | ExprKind::Or => 0,
        ExprKind::Call(RegexpMatches | RegexpReplace | RegexpExtract) | ExprKind::Opaque(_) => 200,
        ExprKind::Call(Like | ILike) => 50,
        ExprKind::Call(Add | Subtract | Multiply | Negate) => 1,
        ExprKind::Call(_) => 20,
        ExprKind::InList => 3 * (1 + usize::from(on_text)),
        _ if on_text => 3,
        _ => 1,
    };
    own + expr.args.iter().map(cost).sum::<usize>()
}
