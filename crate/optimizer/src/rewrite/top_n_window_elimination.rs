//! Turns a filter on `row_number()` into a top-N for each partition, which never holds all the rows.
//!
//! It would be wrong for `rank()`, which gives tied rows one number, and beside any other window function,
//! which needs the rows that are cut off.

use plan::{
    ColumnId, ColumnSet, Comparison, Op, Plan, Predicate, Result, SortKey, Value, WindowFunction,
};

use super::build::{needed_below, with_predicates};
use crate::Context;
use crate::pipeline::{Rows, rules};

rules! { GROUPED_TOP_N = "grouped_top_n": "σ row_number ≤ n (ωk,o(A)) → TOP n BY o FOR EACH k (A)" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(visit(plan, &cx.result_columns(), cx))
}

fn visit(plan: &Plan, needed: &ColumnSet, cx: &mut Context) -> Plan {
    let wanted = needed_below(plan, needed);
    let plan = plan.map_inputs(&mut |input| visit(input, &wanted, cx));
    eliminate(&plan, needed, cx).unwrap_or(plan)
}

fn eliminate(filter: &Plan, needed: &ColumnSet, cx: &mut Context) -> Option<Plan> {
    let Op::Filter(predicates) = &filter.op else {
        return None;
    };
    let window = filter.input();
    let Op::Window(calls) = &window.op else {
        return None;
    };
    let (call, bound, limit) = calls.iter().find_map(|call| {
        predicates
            .iter()
            .find_map(|p| Some((call, p, greatest(p, call.column)?)))
    })?;
    if call.function != WindowFunction::RowNumber || calls.len() > 1 {
        let reason = if calls.len() > 1 {
            "another window function needs every row"
        } else {
            "only row_number gives each row a number of its own"
        };
        cx.declined(
            &GROUPED_TOP_N,
            window,
            "{} makes no top-N: {}.",
            &[bound, &reason],
        );
        return None;
    }
    let groups = call.partition.iter().map(|expr| SortKey {
        expr: expr.clone(),
        descending: false,
        nulls_first: false,
    });
    let top = Op::TopN {
        keys: groups.chain(call.order.iter().cloned()).collect(),
        partition: call.partition.len(),
        limit,
        offset: 0,
    };
    let top = Plan::new(cx.ids.node(), window.span, top, [window.input().clone()]);
    let is_implied = |predicate: &Predicate| {
        predicate.id == bound.id
            && (limit == 1 || predicate.expr.kind != plan::ExprKind::Compare(Comparison::Equal))
    };
    let rest: Vec<_> = predicates
        .iter()
        .filter(|predicate| !is_implied(predicate))
        .cloned()
        .collect();
    let is_read = needed.contains(call.column)
        || rest
            .iter()
            .any(|predicate| predicate.expr.columns().contains(call.column));
    let numbered = if is_read {
        window.with_inputs([top])
    } else {
        top
    };
    let after = with_predicates(&filter.with_inputs([numbered]), rest);
    Some(cx.applied(
        &GROUPED_TOP_N,
        filter,
        after,
        "{} keeps at most {} of each partition, so a top-N need hold no more.",
        &[bound, &Rows(limit as f64)],
    ))
}

/// The greatest value of `number` that the predicate accepts.
fn greatest(predicate: &Predicate, number: ColumnId) -> Option<u64> {
    let limit = match predicate
        .expr
        .as_column_comparison()
        .filter(|(column, ..)| *column == number)?
    {
        (_, Comparison::LessOrEqual | Comparison::Equal, &Value::Int(n)) => n,
        (_, Comparison::Less, &Value::Int(n)) => n.checked_sub(1)?,
        _ => return None,
    };
    limit.try_into().ok().filter(|limit| *limit > 0)
}
