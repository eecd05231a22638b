//! Removes the domains that decorrelation did not need.
//!
//! Where a subquery equates each column of the domain with a value of its own, that value can stand in for it.
//! The subquery then runs for every such value, not only for those of the outer rows, and the join back discards
//! the rest. It would be wrong if one of those extra rows could raise an error or start an endless recursion, and
//! slow if the domain was what kept an aggregate small.

use plan::{
    ColumnSet, Comparison, Domain, Expr, Join, JoinKind, Op, Plan, Predicate, Result, Side,
};

use super::build::{readers, replace_node};
use super::filter_pushdown::push_down;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::nulls::{column_never_null, never_null};

rules! {
    SUBSTITUTE = "substitute_domain": "D ⋈ d = b B → π d := b (B)",
    UNREAD = "unread_domain": "A ⋈ B with a domain that nothing reads → A ⋈ B",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let after = plan.transform_up(&mut |node| match node
        .as_join()
        .and_then(|join| join.domain.clone())
    {
        Some(domain) => remove(node, &domain, cx),
        None => node,
    });
    Ok(if after.same(plan) {
        after
    } else {
        push_down(&after, &after, cx)
    })
}

fn remove(mut plan: Plan, domain: &Domain, cx: &mut Context) -> Plan {
    let scans: Vec<_> = readers(&plan.inputs[1], domain.buffer)
        .into_iter()
        .cloned()
        .collect();
    for scan in &scans {
        if let Some(after) = substitute(&plan, scan, domain, cx) {
            plan = after;
        }
    }
    let Some(join) = plan
        .as_join()
        .filter(|_| readers(&plan.inputs[1], domain.buffer).is_empty())
    else {
        return plan;
    };
    let conditions = join
        .conditions
        .iter()
        .map(|condition| plain_equality(condition, &plan, cx))
        .collect();
    let after = plan.with_op(Op::Join(Join {
        domain: None,
        conditions,
        ..join.clone()
    }));
    let sentence = "Nothing reads the distinct values of {} any more, so {} need not collect them, and can be reordered like any other.";
    cx.applied(&UNREAD, &plan, after, sentence, &[&domain.columns, &plan])
}

/// `IS NOT DISTINCT FROM` is `=` when one side is never NULL.
fn plain_equality(condition: &Predicate, join: &Plan, cx: &Context) -> Predicate {
    match condition.expr.as_comparison() {
        Some((Comparison::NotDistinct, a, b))
            if [a, b]
                .iter()
                .any(|side| never_null(side, &join.inputs, cx.env.facts)) =>
        {
            condition.with_expr(Expr::compare(Comparison::Equal, a.clone(), b.clone()))
        }
        _ => condition.clone(),
    }
}

/// `owner` without this scan of its domain, if it can do without.
fn substitute(owner: &Plan, scan: &Plan, domain: &Domain, cx: &mut Context) -> Option<Plan> {
    let mut above = path_to(&owner.inputs[1], scan)?;
    // The join with the domain, and the filters on either side of it.
    let mut predicates = Vec::new();
    let mut side = scan;
    while let Some(filter) = above.pop_if(|node| matches!(node.op, Op::Filter(_))) {
        predicates.extend(filter.op.predicates().iter().cloned());
        side = filter;
    }
    let join = above.pop().filter(|node| {
        node.as_join()
            .is_some_and(|join| join.kind == JoinKind::Inner && join.domain.is_none())
    });
    let Some(join) = join.filter(|_| scan.output().len() == domain.columns.len()) else {
        cx.declined(
            &SUBSTITUTE,
            scan,
            "The subquery needs {}: it is not simply joined to a table that could stand in for it.",
            &[scan],
        );
        return None;
    };
    let other = if join.inputs[0].id == side.id {
        Side::Right
    } else {
        Side::Left
    };
    let (other, mut top) = (&join.inputs[other.index()], join);
    predicates.splice(..0, join.op.predicates().iter().cloned());
    while let Some(filter) = above.pop_if(|node| matches!(node.op, Op::Filter(_))) {
        predicates.extend(filter.op.predicates().iter().cloned());
        top = filter;
    }

    let (mut items, mut equalities, mut not_null) = (Vec::new(), Vec::new(), Vec::new());
    for key in scan.output().iter() {
        let found = predicates.iter().enumerate().find_map(|(at, predicate)| {
            Some((
                at,
                stand_in(&predicate.expr, &cx.ids.reference(key), other.output())?,
            ))
        });
        let Some((at, (value, rejects_null))) = found else {
            cx.declined(
                &SUBSTITUTE,
                scan,
                "The subquery needs {}: nothing in it is equal to {}, and so could stand in for that.",
                &[scan, &key],
            );
            return None;
        };
        let equality = predicates.remove(at);
        if rejects_null
            && !value
                .as_column()
                .is_some_and(|column| column_never_null(other, column, cx.env.facts))
        {
            not_null.push(equality.with_expr(value.clone().test_not_null()));
        }
        items.push((key, value));
        equalities.push(equality);
    }
    let recurs = |node: &Plan| matches!(&node.op, Op::SetOperation(set) if set.recursive.is_some());
    // A CTE's rows go on to its scans, so there every operator counts.
    let stored = above.iter().any(|node| {
        matches!(node.op, Op::With(_)) || node.as_join().is_some_and(|join| join.domain.is_some())
    });
    let raises = |node: &Plan| recurs(node) || cx.can_raise(node);
    let risky = match stored {
        true => owner.inputs[1].find(&mut |node| raises(node)),
        false => above
            .iter()
            .copied()
            .chain([top, join, side])
            .find(|node| raises(node)),
    };
    if let Some(risky) = risky {
        cx.declined(
            &SUBSTITUTE,
            scan,
            "{} stays: without it, {} would see rows for which it might fail.",
            &[scan, risky],
        );
        return None;
    }
    let selects = |node: &Plan| matches!(&node.op, Op::Filter(all) if all.iter().any(|p| p.expr.kind != plan::ExprKind::IsNotNull));
    if let Some(costly) = above
        .iter()
        .find(|node| matches!(node.op, Op::Aggregate(_) | Op::Window(_)))
        && owner.input().find(&mut |node| selects(node)).is_some()
    {
        let sentence = "The outer rows are filtered, so {} stays: it spares {} the values that no outer row asks for.";
        cx.declined(&SUBSTITUTE, scan, sentence, &[scan, costly]);
        return None;
    }

    let input = cx.filter(not_null, other.clone());
    let mut columns = other.output().clone();
    columns.add_all(scan.output());
    let projected = cx.project(&columns, input, &|column| {
        Some(items.iter().find(|item| item.0 == column)?.1.clone())
    });
    let after = cx.filter(predicates, projected);
    let sentence =
        "Given {}, the subquery's own values can stand in for {}, which need not be joined.";
    let after = cx.applied(&SUBSTITUTE, top, after, sentence, &[&equalities, scan]);
    Some(replace_node(owner, top.id, &after))
}

/// If `predicate` equates `key` with a value of `available`: that value, and whether it must not be NULL.
fn stand_in(predicate: &Expr, key: &Expr, available: &ColumnSet) -> Option<(Expr, bool)> {
    let (comparison @ (Comparison::Equal | Comparison::NotDistinct), a, b) =
        predicate.as_comparison()?
    else {
        return None;
    };
    let (_, value) = [(a, b), (b, a)]
        .into_iter()
        .find(|(side, value)| *side == key && value.reads_only(available))?;
    let fits = value.ty.widens_to(key.ty);
    fits.then(|| (value.clone().cast(key.ty), comparison == Comparison::Equal))
}

/// The operators above `target`, from `plan` down.
fn path_to<'p>(plan: &'p Plan, target: &Plan) -> Option<Vec<&'p Plan>> {
    if plan.id == target.id {
        return Some(Vec::new());
    }
    let mut path = plan
        .inputs
        .iter()
        .find_map(|input| path_to(input, target))?;
    path.insert(0, plan);
    Some(path)
}
