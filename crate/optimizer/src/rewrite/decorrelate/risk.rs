//! How a subquery can raise an error, and how to keep it from doing so.

use plan::{ColumnSet, Expr, ExprKind, JoinKind, Plan, Side};

use crate::Context;
use crate::properties::columns::{any_expr, union};
use crate::properties::dependencies::Dependencies;
use crate::properties::failure::Errors;
use crate::rewrite::inspect::{has_node, is_kind, is_recursion};

/// Whether the operator can raise an error, or in a branch run for ever. `fixed` columns have one value.
pub(super) fn can_fail(plan: &Plan, errors: Errors, fixed: &ColumnSet, cx: &Context) -> bool {
    if may_return_several(plan, fixed, cx) || (errors == Errors::All && is_recursion(plan)) {
        return true;
    }
    // A leaf holds only constants, and cannot read a guard.
    !plan.inputs.is_empty() && any_expr(&plan.op, &mut |expr| cx.may_fail_once_folded(expr, errors))
}

/// Whether a subquery's join, or any operator of the subquery, `can_fail`.
pub(super) fn subquery_can_fail(
    join: &Plan,
    errors: Errors,
    fixed: &ColumnSet,
    cx: &Context,
) -> bool {
    let fails = |node: &Plan| can_fail(node, errors, fixed, cx);
    fails(join) || has_node(&join.inputs[1], &fails)
}

/// Whether this is a scalar subquery that might give one outer row several.
pub(super) fn may_return_several(plan: &Plan, fixed: &ColumnSet, cx: &Context) -> bool {
    if !is_kind(plan, JoinKind::Single) {
        return false;
    }
    let known = union(fixed, plan.input().output());
    !Dependencies::of_matches(plan, Side::Right, cx).is_unique(&known)
}

/// `expr`, with NULL in place of each part that can fail unless `condition` holds. Comparisons stay on
/// top, so that an equality can still be a join's key.
pub(super) fn only_if(condition: &Expr, expr: &Expr, errors: Errors, cx: &Context) -> Expr {
    match expr.kind {
        _ if !cx.may_fail_once_folded(expr, errors) => expr.clone(),
        ExprKind::Compare(_) | ExprKind::And | ExprKind::Or | ExprKind::Not => {
            expr.map_args(&mut |arg| only_if(condition, arg, errors, cx))
        }
        _ => {
            let arms = [condition.clone(), expr.clone(), Expr::null(expr.ty)];
            Expr::new(ExprKind::Case, arms, expr.ty)
        }
    }
}
