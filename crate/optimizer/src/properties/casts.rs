//! The casts that PostgreSQL does not write, because its operators take both types as they are.

use plan::{DataType, Expr, ExprKind};

pub fn is_free_cast(from: DataType, to: DataType) -> bool {
    let are_both = |test: fn(DataType) -> bool| test(from) && test(to);
    from.is_like(to)
        || (from.widens_to(to) && (are_both(DataType::is_decimal) || are_both(DataType::is_float)))
        || (from.widens_to(to) && are_both(DataType::is_temporal))
        || are_both(DataType::is_padded)
}

/// The operand as PostgreSQL's comparison has it.
pub fn uncast(expr: &Expr) -> &Expr {
    match expr.parts() {
        (ExprKind::Cast, [operand]) if is_free_cast(operand.ty, expr.ty) => uncast(operand),
        _ => expr,
    }
}

/// Whether two expressions differ only by such casts.
pub fn is_same(a: &Expr, b: &Expr) -> bool {
    let (a, b) = (uncast(a), uncast(b));
    a.kind == b.kind
        && a.args.len() == b.args.len()
        && (a.kind != ExprKind::Cast || a.ty.is_like(b.ty))
        && a.args.iter().zip(&b.args).all(|(a, b)| is_same(a, b))
}
