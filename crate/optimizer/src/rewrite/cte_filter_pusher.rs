//! Filters a materialized CTE by the OR of its readers' filters, which themselves stay.
//!
//! It would be wrong if any reader had no filter, or with AND in place of OR: each reader must still find
//! every row that it wants.

use plan::{ColumnId, Cte, Expr, Op, Plan, Result};

use super::build::{rename, with_input};
use super::expression_rewriter::simplify;
use super::filter_pushdown::{push_down, restriction};
use super::inspect::readers;
use crate::pipeline::rules;
use crate::{Context, Derived};

rules! { UNITE = "union_of_filters": "WITH w AS A: σp(w), σq(w) → WITH w AS σp∨q(A): σp(w), σq(w)" }

pub fn run(root: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(root.transform_up(&mut |plan| filter_cte(&plan, root, cx).unwrap_or(plan)))
}

fn filter_cte(plan: &Plan, root: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::With(cte) = &plan.op else { return None };
    let (rows, body) = (plan.input(), &plan.inputs[1]);
    let (mut tests, mut source) = (Vec::new(), None);
    body.walk(&mut |node| {
        if let Some(test) = wanted_by(node, cte, cx) {
            tests.push(test);
            source.get_or_insert(&node.op.predicates()[0]);
        }
    });
    let source = source?;
    if tests.len() < readers(body, cte.buffer).len() {
        let sentence = "{} cannot be filtered, because one of its readers wants every row.";
        cx.declined(&UNITE, plan, sentence, &[plan]);
        return None;
    }
    let wanted = simplify(&Expr::or(tests), cx);
    let derive = |expr: &Expr| cx.derive(expr.clone(), source, Derived::Implied);
    let predicates = wanted.conjuncts().iter().map(derive).collect();
    let filtered = cx.filter(predicates, rows.clone());
    let sentence = "Every reader of {} has a filter, so it need keep only the rows with {}.";
    let filtered = cx.applied(&UNITE, rows, filtered, sentence, &[plan, &wanted]);
    Some(with_input(plan, 0, push_down(&filtered, root, cx)))
}

/// If `node` filters a scan of the CTE: what it wants, in terms of the definition's columns.
fn wanted_by(node: &Plan, cte: &Cte, cx: &Context) -> Option<Expr> {
    let Op::Filter(predicates) = &node.op else {
        return None;
    };
    let Op::BufferScan(scan) = &node.input().op else {
        return None;
    };
    if scan.buffer != cte.buffer {
        return None;
    }
    let all = Expr::and(predicates.iter().map(|predicate| predicate.expr.clone()));
    let wanted = restriction(&all, node.output(), cx)?;
    let stored = |&(column, position): &(ColumnId, usize)| (column, cte.columns[position]);
    let (from, to): (Vec<_>, Vec<_>) = scan.columns.iter().map(stored).unzip();
    Some(rename(&wanted, &from, &to))
}
