//! Filters a materialized CTE by the OR of its readers' filters, which themselves stay.
//!
//! It would be wrong if any reader had no filter, or with AND in place of OR: each reader must still find
//! every row that it wants.

use plan::{Cte, Expr, Op, Plan, Result};

use super::build::{readers, rename};
use super::expression_rewriter::simplify;
use super::filter_pushdown::{push_down, restriction};
use crate::pipeline::rules;
use crate::{Context, Derived};

rules! { UNITE = "union_of_filters": "WITH w AS A: σp(w), σq(w) → WITH w AS σp∨q(A): σp(w), σq(w)" }

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(root.transform_up(&mut |plan| {
        let Op::With(cte) = &plan.op else { return plan };
        let mut filters = Vec::new();
        plan.inputs[1].walk(&mut |node| {
            filters.extend(wanted_by(node, cte, cx).map(|wanted| (wanted, node)))
        });
        let Some(source) = filters.first().map(|(_, node)| &node.op.predicates()[0]) else {
            return plan;
        };
        if filters.len() < readers(&plan.inputs[1], cte.buffer).len() {
            cx.declined(
                &UNITE,
                &plan,
                "{} cannot be filtered, because one of its readers wants every row.",
                &[&plan],
            );
            return plan;
        }
        let wanted = simplify(
            &Expr::or(filters.iter().map(|(wanted, _)| wanted.clone())),
            cx,
        );
        let predicates: Vec<_> = wanted
            .conjuncts()
            .iter()
            .map(|expr| cx.derive(expr.clone(), source, Derived::Implied))
            .collect();
        let filtered = cx.filter(predicates, plan.input().clone());
        let filtered = cx.applied(
            &UNITE,
            plan.input(),
            filtered,
            "Every reader of {} has a filter, so it need keep only the rows with {}.",
            &[&plan, &wanted],
        );
        plan.with_inputs([push_down(&filtered, root, cx), plan.inputs[1].clone()])
    }))
}

/// If `node` filters a scan of the CTE: what it wants, in terms of the definition's columns.
fn wanted_by(node: &Plan, cte: &Cte, cx: &Context) -> Option<Expr> {
    let Op::Filter(predicates) = &node.op else {
        return None;
    };
    let Op::BufferScan(scan) = &node.input().op else {
        return None;
    };
    (scan.buffer == cte.buffer).then_some(())?;
    let wanted = restriction(
        &Expr::and(predicates.iter().map(|predicate| predicate.expr.clone())),
        node.output(),
        cx,
    )?;
    let (from, to): (Vec<_>, Vec<_>) = scan
        .columns
        .iter()
        .map(|&(column, position)| (column, cte.columns[position]))
        .unzip();
    Some(rename(&wanted, &from, &to))
}
