//! Computes aggregates over whole partitions with a GROUP BY, and joins them back to the rows. Nothing
//! need be sorted.
//!
//! It would be wrong for a window with ORDER BY, whose default frame ends at the current row, and with `=`
//! in the join, since the rows with a NULL key are a partition too.

use plan::{
    AggregateCall, Assignment, Comparison, Expr, FrameBound, FrameUnit, Join, JoinKind, Op, Plan,
    Result, WindowCall, WindowFunction,
};

use super::build::{group_by, in_place_of, rename};
use super::share::Shared;
use crate::Context;
use crate::pipeline::rules;

rules! { SELF_JOIN = "window_to_join": "ω f OVER (PARTITION BY k) (A) → A ⋈k γk; f(A)" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| self_join(&plan, cx).unwrap_or(plan)))
}

fn self_join(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Window(calls) = &plan.op else {
        return None;
    };
    let is_aggregate = |call: &WindowCall| matches!(call.function, WindowFunction::Aggregate(_));
    if !calls.iter().any(is_aggregate) {
        return None;
    }
    let partition = &calls[0].partition;
    let aggregates: Vec<_> = calls.iter().filter_map(as_aggregate).collect();
    if aggregates.len() < calls.len() || calls.iter().any(|call| call.partition != *partition) {
        let sentence =
            "No GROUP BY can replace {}: its values differ between the rows of a partition.";
        cx.declined(&SELF_JOIN, plan, sentence, &[plan]);
        return None;
    }
    let joined = join_back(plan, partition, aggregates, cx);
    let sentence = "Every row of a partition gets the same value, so {} becomes a GROUP BY, joined back to the rows.";
    Some(cx.applied(&SELF_JOIN, plan, joined, sentence, &[plan]))
}

fn as_aggregate(call: &WindowCall) -> Option<AggregateCall> {
    let WindowFunction::Aggregate(function) = call.function else {
        return None;
    };
    let reaches_end = |bound: &FrameBound| match bound {
        FrameBound::Unbounded => true,
        FrameBound::CurrentRow => call.frame.unit != FrameUnit::Rows,
        _ => false,
    };
    if !call.order.is_empty() || !reaches_end(&call.frame.start) || !reaches_end(&call.frame.end) {
        return None;
    }
    Some(AggregateCall {
        distinct: call.distinct,
        filter: call.filter.clone(),
        ..AggregateCall::new(call.column, function, call.args.clone())
    })
}

fn join_back(plan: &Plan, keys: &[Expr], calls: Vec<AggregateCall>, cx: &mut Context) -> Plan {
    let shared = Shared::new(plan.input(), "rows", cx);
    let columns: Vec<_> = plan.input().output().iter().collect();
    let copies: Vec<_> = columns.iter().map(|id| cx.ids.column_like(*id)).collect();
    let (mut groups, mut conditions) = (Vec::new(), Vec::new());
    for expr in keys.iter().cloned() {
        let column = cx.new_column("partition", expr.ty);
        let group = cx.ids.reference(column);
        let same = Expr::compare(Comparison::NotDistinct, expr.clone(), group);
        conditions.push(cx.ids.predicate(same, plan.span));
        groups.push(Assignment { column, expr });
    }
    let totals = in_place_of(plan, group_by(groups, calls), [shared.scan(&copies, cx)]);
    let totals = totals.map_exprs(&mut |expr| rename(expr, &columns, &copies));
    let rows = shared.scan(&columns, cx);
    let join = Op::Join(Join::new(JoinKind::Inner, conditions));
    let join = cx.node(join, [rows, totals]);
    shared.around(join, cx)
}
