//! Where a column comes from, and which columns an operator reads.

use plan::{Assignment, ColumnId, ColumnSet, Expr, Op, Plan, Predicate, Scan};

/// The expression that a projection or a grouping assigns to `column`.
pub fn definition(items: &[Assignment], column: ColumnId) -> Option<&Expr> {
    let item = items.iter().find(|item| item.column == column)?;
    Some(&item.expr)
}

/// The one of `inputs` that outputs `column`.
pub fn provider(inputs: &[Plan], column: ColumnId) -> Option<&Plan> {
    inputs.iter().find(|input| input.output().contains(column))
}

/// The input from which `plan` passes `column` on.
pub fn passed_from(plan: &Plan, column: ColumnId) -> Option<&Plan> {
    provider(&plan.inputs[plan.op.passed_inputs()], column)
}

/// The position in the table of a column that `scan` outputs.
pub fn position_in(scan: &Scan, column: ColumnId) -> Option<usize> {
    let (_, position) = scan.columns.iter().find(|(id, _)| *id == column)?;
    Some(*position)
}

/// The columns that the operator itself reads.
pub fn reads(plan: &Plan) -> ColumnSet {
    let mut columns = ColumnSet::default();
    plan.op.for_each_read_column(&mut |id| columns.insert(id));
    columns
}

pub fn read_by(predicates: &[Predicate]) -> ColumnSet {
    let mut columns = ColumnSet::default();
    for predicate in predicates {
        predicate.expr.for_each_column(&mut |id| columns.insert(id));
    }
    columns
}

/// The columns that `plan`'s inputs must give, if `needed` are wanted of it. Both sets may hold more.
pub fn needed_below(plan: &Plan, needed: &ColumnSet) -> ColumnSet {
    let mut wanted = reads(plan);
    if !plan.op.passed_inputs().is_empty() {
        wanted.add_all(needed);
    }
    wanted
}

/// Whether one of the operator's own expressions satisfies `test`.
pub fn any_expr(op: &Op, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
    let mut found = false;
    op.for_each_expr(&mut |expr| found = found || test(expr));
    found
}

pub fn union(a: &ColumnSet, b: &ColumnSet) -> ColumnSet {
    let mut both = a.clone();
    both.add_all(b);
    both
}

pub fn difference(a: &ColumnSet, b: &ColumnSet) -> ColumnSet {
    let mut rest = a.clone();
    rest.remove_all(b);
    rest
}
