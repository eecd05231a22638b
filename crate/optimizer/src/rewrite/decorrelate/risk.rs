//! How a subquery can raise an error, and how to keep it from doing so.

use plan::{ColumnSet, Expr, ExprKind, JoinKind, Op, Plan, ScalarFunction, Side};

use crate::Context;
use crate::properties::dependencies::Dependencies;

/// Which errors are worth a guard.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Errors {
    All,
    /// Arithmetic on a computed value has no known bounds, so it always might overflow. Guarding against that
    /// would spoil the plans of ordinary filters.
    Likely,
}

impl Errors {
    pub fn in_expr(self, expr: &Expr, cx: &Context) -> bool {
        cx.may_fail(expr) && cx.may_fail(&self.without_harmless(expr, cx))
    }

    /// For analysis only: constants are folded, and what is overlooked becomes an unknown function.
    fn without_harmless(self, expr: &Expr, cx: &Context) -> Expr {
        use ScalarFunction::{Abs, Add, Multiply, Negate, Subtract};
        let expr = expr.map_args(&mut |arg| self.without_harmless(arg, cx));
        if !expr.args.is_empty()
            && expr.args.iter().all(|arg| arg.as_literal().is_some())
            && let Ok(value) = vector::eval::constant(&expr)
        {
            return Expr::literal(value, expr.ty);
        }
        let overflows = match expr.parts() {
            (ExprKind::Call(Add | Subtract | Multiply | Negate | Abs), _) => true,
            (ExprKind::Cast, [operand]) => {
                plan::DataType::common(operand.ty, expr.ty) == Some(expr.ty)
            }
            _ => false,
        };
        let has_bounds = || {
            expr.ty.is_integer()
                && expr
                    .columns()
                    .iter()
                    .all(|column| cx.ids[column].origin.is_some())
        };
        if overflows && self == Errors::Likely && !has_bounds() {
            return Expr::new(
                ExprKind::Opaque("arithmetic".into()),
                expr.args.iter().cloned(),
                expr.ty,
            );
        }
        expr
    }

    /// Whether the operator can raise an error, or in a branch run for ever. `fixed` columns have one value.
    pub fn in_operator(self, plan: &Plan, fixed: &ColumnSet, cx: &Context) -> bool {
        let mut fails =
            may_return_several(plan, fixed, cx) || self == Errors::All && is_recursion(plan);
        // A leaf holds only constants, and cannot read a guard.
        if !plan.inputs.is_empty() {
            plan.op
                .for_each_expr(&mut |expr| fails |= self.in_expr(expr, cx));
        }
        fails
    }

    /// `expr`, with NULL in place of each part that can fail unless `condition` holds. Comparisons stay on
    /// top, so that an equality can still be a join's key.
    pub fn only_if(self, condition: &Expr, expr: &Expr, cx: &Context) -> Expr {
        match expr.kind {
            _ if !self.in_expr(expr, cx) => expr.clone(),
            ExprKind::Compare(_) | ExprKind::And | ExprKind::Or | ExprKind::Not => {
                expr.map_args(&mut |arg| self.only_if(condition, arg, cx))
            }
            _ => Expr::new(
                ExprKind::Case,
                [condition.clone(), expr.clone(), Expr::null(expr.ty)],
                expr.ty,
            ),
        }
    }
}

pub(super) fn is_recursion(plan: &Plan) -> bool {
    matches!(&plan.op, Op::SetOperation(set) if set.recursive.is_some())
}

/// Whether this is a scalar subquery that might give one outer row several.
pub(super) fn may_return_several(plan: &Plan, fixed: &ColumnSet, cx: &Context) -> bool {
    if plan
        .as_join()
        .is_none_or(|join| join.kind != JoinKind::Single)
    {
        return false;
    }
    let mut known = fixed.clone();
    known.add_all(plan.input().output());
    !Dependencies::of_matches(plan, Side::Right, cx).is_unique(&known)
}
