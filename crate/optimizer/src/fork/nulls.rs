//! Which conditions reject a row of NULLs: what lets two outer joins change places.

use plan::{ColumnSet, Expr, ExprKind};

/// Whether `condition` cannot be true when all of `columns` are NULL.
pub fn rejects(condition: &Expr, columns: &ColumnSet) -> bool {
    match condition.parts() {
        (ExprKind::And, args) => args.iter().any(|arg| rejects(arg, columns)),
        (ExprKind::Or, args) => args.iter().all(|arg| rejects(arg, columns)),
        (ExprKind::IsNotNull, [arg]) => is_null(arg, columns),
        _ => is_null(condition, columns),
    }
}

fn is_null(expr: &Expr, columns: &ColumnSet) -> bool {
    let any = |args: &[Expr]| args.iter().any(|arg| is_null(arg, columns));
    match expr.parts() {
        (ExprKind::Column(column), _) => columns.contains(*column),
        (ExprKind::Compare(comparison), args) => !comparison.is_null_safe() && any(args),
        (ExprKind::Call(function), args) => function.is_strict() && any(args),
        (ExprKind::Not | ExprKind::Cast | ExprKind::InList, args) => any(&args[..1]),
        _ => false,
    }
}
