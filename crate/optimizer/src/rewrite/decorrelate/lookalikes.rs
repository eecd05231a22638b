//! A domain keeps one of each set of equal values. But 1.0 and 1.00 are equal and print differently, and a month
//! and 30 days are equal and lead to different dates. A subquery that could tell them apart gets their text.

use plan::{ColumnId, DataType, Expr, ExprKind, Plan, ScalarFunction};

use super::{DOMAIN, Decorrelator};
use crate::properties::columns::any_expr;
use crate::rewrite::inspect::has_node;

impl Decorrelator<'_, '_> {
    /// `None` if the subquery only compares such values, which is the usual case.
    pub(super) fn spell_out_lookalike(&mut self, plan: &Plan, outer: &[ColumnId]) -> Option<Plan> {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let has_lookalikes = |ty| {
            matches!(
                ty,
                DataType::Numeric | DataType::Interval | DataType::Char(None)
            )
        };
        let cx = &mut *self.cx;
        let is_at_risk = |id: &ColumnId| has_lookalikes(cx.ids[*id].ty) && is_inspected(*id, right);
        let column = outer.iter().copied().find(is_at_risk)?;
        let value = cx.ids.reference(column);
        let text = cx.numbered_column("text", DataType::Text);
        let concat = ExprKind::Call(ScalarFunction::ConcatAll);
        let spelled = Expr::new(concat, [value.clone()], DataType::Text);
        let arms = [
            value.clone().test_not_null(),
            spelled,
            Expr::null(DataType::Text),
        ];
        let left = cx.append(left, text, Expr::new(ExprKind::Case, arms, DataType::Text));

        let read_back = cx.ids.reference(text).cast(value.ty);
        let right = right.transform_up(&mut |node| {
            node.map_exprs(&mut |expr| replace_uses(expr, column, &read_back))
        });
        let after = cx.project(plan.output(), plan.with_inputs([left, right]), &[]);
        let sentence = "Equal values of {} may be written differently, and the subquery could tell. So the domain will hold their text.";
        Some(cx.applied(&DOMAIN, plan, after, sentence, &[&column]))
    }
}

/// Whether `plan` does more with the column than compare it.
fn is_inspected(column: ColumnId, plan: &Plan) -> bool {
    let other = Expr::null(DataType::Null);
    let inspects = |expr: &Expr| !replace_uses(expr, column, &other).same(expr);
    has_node(plan, &|node| any_expr(&node.op, &mut |expr| inspects(expr)))
}

/// Replaces the column wherever it is not itself an operand of a comparison.
fn replace_uses(expr: &Expr, column: ColumnId, replacement: &Expr) -> Expr {
    if expr.as_column() == Some(column) {
        return replacement.clone();
    }
    let compares = matches!(expr.kind, ExprKind::Compare(_));
    expr.map_args(&mut |arg| match arg.kind {
        ExprKind::Column(_) if compares => arg.clone(),
        _ => replace_uses(arg, column, replacement),
    })
}
