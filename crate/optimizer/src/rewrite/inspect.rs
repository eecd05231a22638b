//! Questions about the shape of a plan that several passes ask.

use plan::{Aggregate, BufferId, Comparison, Expr, ExprKind, JoinKind, Op, Plan, Value};

/// Whether a literal predicate keeps its row. NULL does not.
pub fn truth(expr: &Expr) -> Option<bool> {
    Some(matches!(expr.as_literal()?, Value::Boolean(true)))
}

/// `=` or `IS NOT DISTINCT FROM`, either of which can be a join's key.
pub fn is_equality(expr: &Expr) -> bool {
    use Comparison::{Equal, NotDistinct};
    matches!(expr.kind, ExprKind::Compare(Equal | NotDistinct))
}

pub fn is_empty(plan: &Plan) -> bool {
    matches!(&plan.op, Op::Values { rows, .. } if rows.is_empty())
}

pub fn is_recursion(plan: &Plan) -> bool {
    matches!(&plan.op, Op::SetOperation(set) if set.recursive.is_some())
}

/// Whether `plan` is a join of this kind.
pub fn is_kind(plan: &Plan, kind: JoinKind) -> bool {
    plan.as_join().is_some_and(|join| join.kind == kind)
}

/// Whether `plan` is a duplicate-eliminating join.
pub fn has_domain(plan: &Plan) -> bool {
    plan.as_join().is_some_and(|join| join.domain.is_some())
}

pub fn has_node(plan: &Plan, test: &dyn Fn(&Plan) -> bool) -> bool {
    plan.find(&mut |node| test(node)).is_some()
}

/// The nodes that satisfy `test`, parents first.
pub fn find_all<'p>(plan: &'p Plan, test: &dyn Fn(&Plan) -> bool) -> Vec<&'p Plan> {
    let mut found = Vec::new();
    plan.walk(&mut |node| {
        if test(node) {
            found.push(node);
        }
    });
    found
}

/// The scans of `buffer` in `plan`.
pub fn readers(plan: &Plan, buffer: BufferId) -> Vec<&Plan> {
    let is_reader = |node: &Plan| matches!(&node.op, Op::BufferScan(scan) if scan.buffer == buffer);
    find_all(plan, &is_reader)
}

/// Whether some grouping has no keys, and so gives a row even for an empty input.
pub fn has_total(aggregate: &Aggregate) -> bool {
    let mut sets = aggregate.grouping_sets.iter().flat_map(|all| &all.sets);
    aggregate.groups.is_empty() || sets.any(Vec::is_empty)
}
