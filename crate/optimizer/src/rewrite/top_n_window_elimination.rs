//! Turns a filter on `row_number()` into a top-N for each partition, which never holds all the rows.
//!
//! It would be wrong for `rank()`, which gives tied rows one number, and beside any other window function,
//! which needs the rows that are cut off.

use plan::{
    ColumnId, ColumnSet, Comparison, ExprKind, Op, Plan, Predicate, Result, SortKey, Value,
    WindowFunction,
};

use super::build::with_predicates;
use crate::Context;
use crate::pipeline::{Rows, rules};
use crate::properties::columns::{needed_below, read_by};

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
        let sentence = "{} makes no top-N: {}.";
        cx.declined(&GROUPED_TOP_N, window, sentence, &[bound, &reason]);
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
    let mut top = Plan::new(cx.ids.node(), window.span, top, [window.input().clone()]);
    let mut rest = predicates.clone();
    // `n = 3` must still drop the two rows before the third.
    if limit == 1 || bound.expr.kind != ExprKind::Compare(Comparison::Equal) {
        rest.retain(|predicate| predicate.id != bound.id);
    }
    if needed.contains(call.column) || read_by(&rest).contains(call.column) {
        top = window.with_inputs([top]);
    }
    let after = with_predicates(&filter.with_inputs([top]), rest);
    let sentence = "{} keeps at most {} of each partition, so a top-N need hold no more.";
    let rows = Rows(limit as f64);
    Some(cx.applied(&GROUPED_TOP_N, filter, after, sentence, &[bound, &rows]))
}

/// The greatest value of `number` that the predicate accepts, if it accepts any.
fn greatest(predicate: &Predicate, number: ColumnId) -> Option<u64> {
    match predicate.expr.as_column_comparison()? {
        (column, ..) if column != number => None,
        (_, Comparison::LessOrEqual | Comparison::Equal, &Value::Int(n @ 1..)) => Some(n as u64),
        (_, Comparison::Less, &Value::Int(n @ 2..)) => Some(n as u64 - 1),
        _ => None,
    }
}
