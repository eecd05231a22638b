//! Removes the domains that decorrelation did not need.
//!
//! Where a subquery equates each column of the domain with a value of its own, that value can stand in for it.
//! The subquery then runs for every such value, not only for those of the outer rows, and the join back discards
//! the rest. It would be wrong if one of those extra rows could raise an error or start an endless recursion, and
//! slow if the domain was what kept an aggregate small.

use plan::{ColumnId, Comparison, Domain, Expr, ExprKind, JoinKind, Op, Plan, Predicate, Result};

use super::build::replace_node;
use super::filter_pushdown::push_down;
use super::inspect::{has_domain, has_node, is_equality, is_kind, is_recursion, readers};
use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::union;
use crate::properties::nulls::{column_never_null, never_null};

rules! {
    SUBSTITUTE = "substitute_domain": "D ⋈ d = b B → π d := b (B)",
    UNREAD = "unread_domain": "A ⋈ B with a domain that nothing reads → A ⋈ B",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let after = plan.transform_up(&mut |node| remove(&node, cx).unwrap_or(node));
    if after.same(plan) {
        return Ok(after);
    }
    Ok(push_down(&after, &after, cx))
}

fn remove(owner: &Plan, cx: &mut Context) -> Option<Plan> {
    let join = owner.as_join()?;
    let domain = join.domain.as_ref()?;
    let mut plan = owner.clone();
    for scan in readers(&owner.inputs[1], domain.buffer) {
        plan = substitute(&plan, scan, domain, cx).unwrap_or(plan);
    }
    if !readers(&plan.inputs[1], domain.buffer).is_empty() {
        return Some(plan);
    }
    let mut join = join.clone();
    join.domain = None;
    for condition in &mut join.conditions {
        // `IS NOT DISTINCT FROM` is `=` when one side is never NULL.
        let has_value = |side| never_null(side, &plan.inputs, cx.env.facts);
        if let Some((Comparison::NotDistinct, a, b)) = condition.expr.as_comparison()
            && (has_value(a) || has_value(b))
        {
            condition.expr = Expr::compare(Comparison::Equal, a.clone(), b.clone());
        }
    }
    let after = plan.with_op(Op::Join(join));
    let sentence = "Nothing reads the distinct values of {} any more, so {} need not collect them, and can be reordered like any other.";
    Some(cx.applied(&UNREAD, &plan, after, sentence, &[&domain.columns, &plan]))
}

/// The inner join of a domain's scan with something else, and the filters directly below and above it.
struct DomainJoin<'p> {
    /// The scan under its filters.
    side: &'p Plan,
    other: &'p Plan,
    join: &'p Plan,
    /// The join under its filters.
    top: &'p Plan,
    /// Those of the join and of the filters.
    predicates: Vec<Predicate>,
    /// The subquery's operators above `top`, the nearest last.
    above: Vec<&'p Plan>,
}

impl<'p> DomainJoin<'p> {
    fn find(scan: &'p Plan, mut above: Vec<&'p Plan>) -> Option<DomainJoin<'p>> {
        let is_filter = |node: &mut &Plan| matches!(node.op, Op::Filter(_));
        let (mut side, mut predicates) = (scan, Vec::new());
        while let Some(filter) = above.pop_if(is_filter) {
            predicates.extend_from_slice(filter.op.predicates());
            side = filter;
        }
        let join = above.pop_if(|node| is_kind(node, JoinKind::Inner) && !has_domain(node))?;
        let other = join.inputs.iter().find(|input| input.id != side.id)?;
        predicates.splice(..0, join.op.predicates().iter().cloned());
        let mut top = join;
        while let Some(filter) = above.pop_if(is_filter) {
            predicates.extend_from_slice(filter.op.predicates());
            top = filter;
        }
        Some(DomainJoin {
            side,
            other,
            join,
            top,
            predicates,
            above,
        })
    }

    /// An operator that would see more rows without the domain, and must not. With it, the sentence
    /// that says why.
    fn obstacle(&self, owner: &'p Plan, cx: &Context) -> Option<(&'p Plan, &'static str)> {
        let mut raises = |node: &Plan| is_recursion(node) || cx.can_raise(node);
        let mut above = self.above.iter().copied();
        // A CTE's rows go on to its scans, so there every operator counts.
        let stores = |node: &Plan| matches!(node.op, Op::With(_)) || has_domain(node);
        let risky = if above.clone().any(stores) {
            owner.inputs[1].find(&mut raises)
        } else {
            let mut affected = above.clone().chain([self.top, self.join, self.side]);
            affected.find(|node| raises(node))
        };
        if let Some(risky) = risky {
            let sentence = "{} stays: without it, {} would see rows for which it might fail.";
            return Some((risky, sentence));
        }
        let costly = above.find(|node| matches!(node.op, Op::Aggregate(_) | Op::Window(_)))?;
        if !has_node(owner.input(), &is_selective) {
            return None;
        }
        let sentence = "The outer rows are filtered, so {} stays: it spares {} the values that no outer row asks for.";
        Some((costly, sentence))
    }
}

/// Whether this is a filter that removes more than NULLs.
fn is_selective(plan: &Plan) -> bool {
    matches!(&plan.op, Op::Filter(all) if all.iter().any(|p| p.expr.kind != ExprKind::IsNotNull))
}

/// `owner` without this scan of its domain, if it can do without.
fn substitute(owner: &Plan, scan: &Plan, domain: &Domain, cx: &mut Context) -> Option<Plan> {
    let mut found = match DomainJoin::find(scan, path_to(&owner.inputs[1], scan)?) {
        Some(found) if scan.output().len() == domain.columns.len() => found,
        _ => {
            let sentence = "The subquery needs {}: it is not simply joined to a table that could stand in for it.";
            cx.declined(&SUBSTITUTE, scan, sentence, &[scan]);
            return None;
        }
    };
    let (other, top) = (found.other, found.top);
    let (mut values, mut equalities, mut not_null) = (Vec::new(), Vec::new(), Vec::new());
    for key in scan.output().iter() {
        let mut candidates = found.predicates.iter().enumerate();
        let stands_in = |(at, p): (usize, &Predicate)| Some((at, stand_in(&p.expr, key, other)?));
        let Some((at, value)) = candidates.find_map(stands_in) else {
            let sentence = "The subquery needs {}: nothing in it is equal to {}, and so could stand in for that.";
            cx.declined(&SUBSTITUTE, scan, sentence, &[scan, &key]);
            return None;
        };
        let equality = found.predicates.remove(at);
        let has_value = |column| column_never_null(other, column, cx.env.facts);
        if equality.expr.kind == ExprKind::Compare(Comparison::Equal)
            && !value.as_column().is_some_and(has_value)
        {
            not_null.push(equality.with_expr(value.clone().test_not_null()));
        }
        values.push((key, value));
        equalities.push(equality);
    }
    if let Some((obstacle, sentence)) = found.obstacle(owner, cx) {
        cx.declined(&SUBSTITUTE, scan, sentence, &[scan, obstacle]);
        return None;
    }
    let input = cx.filter(not_null, other.clone());
    let projected = cx.project(&union(other.output(), scan.output()), input, &values);
    let after = cx.filter(found.predicates, projected);
    let sentence =
        "Given {}, the subquery's own values can stand in for {}, which need not be joined.";
    let after = cx.applied(&SUBSTITUTE, top, after, sentence, &[&equalities, scan]);
    Some(replace_node(owner, top.id, &after))
}

/// The value of `source` that `predicate` equates with `key`.
fn stand_in(predicate: &Expr, key: ColumnId, source: &Plan) -> Option<Expr> {
    let (_, a, b) = predicate.as_comparison()?;
    let (key, value) = if a.as_column() == Some(key) {
        (a, b)
    } else if b.as_column() == Some(key) {
        (b, a)
    } else {
        return None;
    };
    if !is_equality(predicate) || !value.reads_only(source.output()) || !value.ty.widens_to(key.ty)
    {
        return None;
    }
    Some(value.clone().cast(key.ty))
}

/// The operators above `target`, from `plan` down.
fn path_to<'p>(plan: &'p Plan, target: &Plan) -> Option<Vec<&'p Plan>> {
    if plan.id == target.id {
        return Some(Vec::new());
    }
    let mut path = plan.inputs.iter().find_map(|i| path_to(i, target))?;
    path.insert(0, plan);
    Some(path)
}
