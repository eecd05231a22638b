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
    Ok(root.transform_up(&mut |plan| visit(plan, root, cx)))
}

fn visit(mut plan: Plan, root: &Plan, cx: &mut Context) -> Plan {
    let is_filter = matches!(plan.op, Op::Filter(_));
    let mut lists = Vec::new();
    if is_filter || matches!(plan.op, Op::Project(_)) {
        plan.op.for_each_expr(&mut |e| find_lists(e, &mut lists));
    }
    if lists.is_empty() {
        return plan;
    }
    let input = plan.input();
    if is_filter && matches!(input.op, Op::Scan(_) | Op::BufferScan(_) | Op::Join(_)) {
        let sentence = "{} stays a list: it filters {} directly, and is estimated as it is.";
        cx.declined(&TO_JOIN, &plan, sentence, &[&lists, input]);
        return plan;
    }
    let mut joins = 0;
    for list in &lists {
        let (needle, items) = (&list.args[0], &list.args[1..]);
        let is_constant = |item: &Expr| item.as_literal().is_some() && item.ty == needle.ty;
        if items.len() < LONG_LIST {
            let equals = |item| Expr::compare(Comparison::Equal, needle.clone(), item);
            let or = Expr::or(items.iter().cloned().map(equals));
            let after = replace(&plan, list, &or);
            let sentence = "{} is short, so it becomes {}.";
            plan = cx.applied(&TO_OR, &plan, after, sentence, &[list, &or]);
        } else if joins < MOST_JOINS && items.iter().all(is_constant) {
            joins += 1;
            let after = look_up(&plan, list, cx);
            let sentence = "{} has {} values, so each row looks them up in a hash table.";
            plan = cx.applied(&TO_JOIN, &plan, after, sentence, &[list, &items.len()]);
        }
    }
    if is_filter && joins > 0 {
        return push_down(&plan, root, cx);
    }
    plan
}

/// Adds the IN lists of `expr` that test a plain column.
fn find_lists(expr: &Expr, lists: &mut Vec<Expr>) {
    if expr.kind == ExprKind::InList && expr.args[0].as_column().is_some() && !lists.contains(expr)
    {
        lists.push(expr.clone());
    }
    for arg in &expr.args {
        find_lists(arg, lists);
    }
}

fn replace(plan: &Plan, list: &Expr, replacement: &Expr) -> Plan {
    plan.map_exprs(&mut |expr| {
        expr.replace(&mut |part| (part == list).then(|| replacement.clone()))
    })
}

fn look_up(plan: &Plan, list: &Expr, cx: &mut Context) -> Plan {
    let (needle, items) = (&list.args[0], &list.args[1..]);
    let value = cx.new_column("value", needle.ty);
    let mark = cx.new_column("in_list", DataType::Boolean);
    let columns = vec![value];
    let rows = items.iter().map(|item| vec![item.clone()]).collect();
    let values = cx.node(Op::Values { columns, rows }, []);
    let test = Expr::compare(Comparison::Equal, needle.clone(), cx.ids.reference(value));
    let mut join = Join::new(JoinKind::Mark(mark), Vec::new());
    join.test = Some(cx.ids.predicate(test, plan.span));
    let marked = cx.node(Op::Join(join), [plan.input().clone(), values]);
    replace(&plan.with_inputs([marked]), list, &cx.ids.reference(mark))
}
