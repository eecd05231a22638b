//! A domain keeps one of each set of equal values. But 1.0 and 1.00 are equal and print differently, and a month
//! and 30 days are equal and lead to different dates. A subquery that could tell them apart gets their text.

use plan::{ColumnId, ColumnSet, DataType, Expr, ExprKind, Plan, ScalarFunction};

use super::{DOMAIN, Decorrelator};

impl Decorrelator<'_, '_> {
    /// `None` if the subquery only compares such values, which is the usual case.
    pub(super) fn spell_out_lookalike(&mut self, plan: &Plan, outer: &[ColumnId]) -> Option<Plan> {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let column = outer.iter().copied().find(|&column| {
            let has_lookalikes = matches!(
                self.cx.ids[column].ty,
                DataType::Numeric | DataType::Interval | DataType::Char(None)
            );
            has_lookalikes && is_more_than_compared(column, right)
        })?;
        let value = self.cx.ids.reference(column);
        let text = self.cx.numbered_column("text", DataType::Text);
        let spelled = Expr::new(
            ExprKind::Call(ScalarFunction::ConcatAll),
            [value.clone()],
            DataType::Text,
        );
        let unless_null = [
            value.clone().test_not_null(),
            spelled,
            Expr::null(DataType::Text),
        ];
        let spelled = Expr::new(ExprKind::Case, unless_null, DataType::Text);
        let columns: ColumnSet = left.output().iter().chain([text]).collect();
        let left = self.cx.project(&columns, left.clone(), &|id| {
            (id == text).then(|| spelled.clone())
        });

        let read_back = self.cx.ids.reference(text).cast(value.ty);
        let right = right.transform_up(&mut |node| {
            node.map_exprs(&mut |expr| replace_uses(expr, column, &read_back))
        });
        let after = self
            .cx
            .project(plan.output(), plan.with_inputs([left, right]), &|_| None);
        let sentence = "Equal values of {} may be written differently, and the subquery could tell. So the domain will hold their text.";
        Some(self.cx.applied(&DOMAIN, plan, after, sentence, &[&column]))
    }
}

fn is_more_than_compared(column: ColumnId, plan: &Plan) -> bool {
    let mut found = false;
    let other = Expr::null(DataType::Null);
    plan.walk(&mut |node| {
        node.op
            .for_each_expr(&mut |expr| found |= !replace_uses(expr, column, &other).same(expr))
    });
    found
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
