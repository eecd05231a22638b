//! Turns a short IN list into ORs, and a long one into a mark join with its values. A list that filters a
//! table or a join stays, since estimates and the join search read it as it is.
//!
//! A semi join would be wrong in general: a miss is NULL, not FALSE, if the list holds a NULL.

use plan::{Comparison, DataType, Expr, ExprKind, Join, JoinKind, Op, Plan, Result};

use super::filter_pushdown::push_down;
use crate::Context;
use crate::pipeline::rules;

rules! {
    TO_OR = "in_to_or": "x IN (a, b) → x = a ∨ x = b",
    TO_JOIN = "in_to_mark_join": "f(x IN (c₁, …, cₙ))(A) → f(m)(A MARKm JOIN VALUES c₁, …, cₙ)",
}

/// From this many constants on, one hash lookup beats comparing with each.
const LONG_LIST: usize = 5;
/// Each join deepens the plan, so one operator gets only this many.
const MOST_JOINS: usize = 8;

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(root.transform_up(&mut |mut plan| {
        let is_filter = matches!(plan.op, Op::Filter(_));
        if !is_filter && !matches!(plan.op, Op::Project(_)) {
            return plan;
        }
        let mut lists = Vec::new();
        plan.op.for_each_expr(&mut |expr| {
            expr.any(&mut |part| {
                if part.kind == ExprKind::InList
                    && part.args[0].as_column().is_some()
                    && !lists.contains(part)
                {
                    lists.push(part.clone());
                }
                false
            });
        });
        if is_filter
            && matches!(
                plan.input().op,
                Op::Scan(_) | Op::BufferScan(_) | Op::Join(_)
            )
        {
            if !lists.is_empty() {
                cx.declined(
                    &TO_JOIN,
                    &plan,
                    "{} stays a list: it filters {} directly, and is estimated as it is.",
                    &[&lists, plan.input()],
                );
            }
            return plan;
        }
        let mut joins = 0;
        for list in &lists {
            let (needle, items) = (&list.args[0], &list.args[1..]);
            if items.len() < LONG_LIST {
                let or =
                    Expr::or(items.iter().map(|item| {
                        Expr::compare(Comparison::Equal, needle.clone(), item.clone())
                    }));
                plan = cx.applied(
                    &TO_OR,
                    &plan,
                    replace(&plan, list, &or),
                    "{} is short, so it becomes {}.",
                    &[list, &or],
                );
            } else if joins < MOST_JOINS
                && items
                    .iter()
                    .all(|item| item.as_literal().is_some() && item.ty == needle.ty)
            {
                joins += 1;
                let after = look_up(&plan, list, cx);
                plan = cx.applied(
                    &TO_JOIN,
                    &plan,
                    after,
                    "{} has {} values, so each row looks them up in a hash table.",
                    &[list, &items.len()],
                );
            }
        }
        if is_filter && joins > 0 {
            push_down(&plan, root, cx)
        } else {
            plan
        }
    }))
}

fn replace(plan: &Plan, list: &Expr, replacement: &Expr) -> Plan {
    plan.map_exprs(&mut |expr| {
        expr.replace(&mut |part| (part == list).then(|| replacement.clone()))
    })
}

fn look_up(plan: &Plan, list: &Expr, cx: &mut Context) -> Plan {
    let needle = &list.args[0];
    let (value, mark) = (
        cx.new_column("value", needle.ty),
        cx.new_column("in_list", DataType::Boolean),
    );
    let values = cx.node(
        Op::Values {
            columns: vec![value],
            rows: list.args[1..]
                .iter()
                .map(|item| vec![item.clone()])
                .collect(),
        },
        [],
    );
    let test = cx.ids.predicate(
        Expr::compare(Comparison::Equal, needle.clone(), cx.ids.reference(value)),
        plan.span,
    );
    let join = Join {
        test: Some(test),
        ..Join::new(JoinKind::Mark(mark), Vec::new())
    };
    let marked = cx.node(Op::Join(join), [plan.input().clone(), values]);
    replace(&plan.with_inputs([marked]), list, &cx.ids.reference(mark))
}
