//! Computes aggregates over whole partitions with a GROUP BY, and joins them back to the rows. Nothing
//! need be sorted.
//!
//! It would be wrong for a window with ORDER BY, whose default frame ends at the current row, and with `=`
//! in the join, since the rows with a NULL key are a partition too.

use plan::{
    Aggregate, AggregateCall, Assignment, ColumnId, Comparison, Expr, FrameBound, FrameUnit, Join,
    JoinKind, Op, Plan, Result, WindowCall, WindowFunction,
};

use super::build::rename;
use super::share::Shared;
use crate::Context;
use crate::pipeline::rules;

rules! { SELF_JOIN = "window_to_join": "ω f OVER (PARTITION BY k) (A) → A ⋈k γk; f(A)" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| {
        let Op::Window(calls) = &plan.op else { return plan };
        if !calls.iter().any(|call| matches!(call.function, WindowFunction::Aggregate(_))) {
            return plan;
        }
        let aggregates: Option<Vec<_>> = calls.iter().map(|call| as_aggregate(call).filter(|_| call.partition == calls[0].partition)).collect();
        let Some(aggregates) = aggregates else {
            cx.declined(&SELF_JOIN, &plan, "No GROUP BY can replace {}: its values differ between the rows of a partition.", &[&plan]);
            return plan;
        };
        let joined = join_back(&plan, &calls[0].partition, aggregates, cx);
        cx.applied(&SELF_JOIN, &plan, joined, "Every row of a partition gets the same value, so {} becomes a GROUP BY, joined back to the rows.", &[&plan])
    }))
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
    (call.order.is_empty() && reaches_end(&call.frame.start) && reaches_end(&call.frame.end)).then(
        || AggregateCall {
            distinct: call.distinct,
            filter: call.filter.clone(),
            ..AggregateCall::new(call.column, function, call.args.clone())
        },
    )
}

fn join_back(
    plan: &Plan,
    partition: &[Expr],
    aggregates: Vec<AggregateCall>,
    cx: &mut Context,
) -> Plan {
    let shared = Shared::new(plan.input(), "rows", cx);
    let columns: Vec<ColumnId> = plan.input().output().iter().collect();
    let copies: Vec<ColumnId> = columns
        .iter()
        .map(|column| cx.ids.column_like(*column))
        .collect();
    let (mut groups, mut conditions) = (Vec::new(), Vec::new());
    for key in partition {
        let column = cx.new_column("partition", key.ty);
        groups.push(Assignment {
            column,
            expr: key.clone(),
        });
        conditions.push(cx.ids.predicate(
            Expr::compare(
                Comparison::NotDistinct,
                key.clone(),
                cx.ids.reference(column),
            ),
            plan.span,
        ));
    }
    let grouping = Op::Aggregate(Aggregate {
        groups,
        aggregates,
        grouping_sets: None,
    });
    let totals = Plan::new(plan.id, plan.span, grouping, [shared.scan(&copies, cx)])
        .map_exprs(&mut |expr| rename(expr, &columns, &copies));
    let rows = shared.scan(&columns, cx);
    let join = cx.node(
        Op::Join(Join::new(JoinKind::Inner, conditions)),
        [rows, totals],
    );
    shared.around(join, cx)
}
