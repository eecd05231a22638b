//! Which columns a list of predicates makes equal.

use plan::{ColumnId, Comparison, Expr, Predicate};

/// The two sides of `a = b`.
pub fn equated(expr: &Expr) -> Option<[ColumnId; 2]> {
    let (Comparison::Equal, a, b) = expr.as_comparison()? else {
        return None;
    };
    Some([a.as_column()?, b.as_column()?])
}

/// Each equated column, with its class: the position of the last predicate that added to it.
pub fn classes<'a>(predicates: impl IntoIterator<Item = &'a Predicate>) -> Vec<(ColumnId, usize)> {
    let mut members: Vec<(ColumnId, usize)> = Vec::new();
    for (position, predicate) in predicates.into_iter().enumerate() {
        for column in equated(&predicate.expr).into_iter().flatten() {
            match members.iter().find(|member| member.0 == column) {
                Some(&(_, class)) => members
                    .iter_mut()
                    .filter(|member| member.1 == class)
                    .for_each(|member| member.1 = position),
                None => members.push((column, position)),
            }
        }
    }
    members
}
