//! Rules that drop a DISTINCT or an ORDER BY that cannot change an aggregate.

use plan::{AggregateCall, AggregateFunction, Op, Plan, WindowCall, WindowFunction};

use super::*;

const REPEATS: &str = "{} needs no DISTINCT: a repeated value cannot change it.";

pub(super) fn simplify(mut plan: Plan, cx: &mut Context) -> Plan {
    let needless_distinct =
        |call: &AggregateCall| call.distinct && call.function.ignores_duplicates();
    let needless_order = |call: &AggregateCall| {
        use AggregateFunction::{AnyValue, First, StringAgg};
        // Floats round at every addition, so their order shows.
        let rounds =
            call.args.iter().any(|arg| arg.ty.is_float()) && !call.function.ignores_duplicates();
        !call.order.is_empty() && !rounds && !matches!(call.function, StringAgg | AnyValue | First)
    };
    let needless_in_window = |call: &WindowCall| {
        call.distinct
            && matches!(call.function, WindowFunction::Aggregate(function) if function.ignores_duplicates())
    };
    while let Op::Aggregate(aggregate) = &plan.op
        && let Some(index) = aggregate
            .aggregates
            .iter()
            .position(|call| needless_distinct(call) || needless_order(call))
    {
        let mut aggregate = aggregate.clone();
        let call = &mut aggregate.aggregates[index];
        let column = call.column;
        let (rule, sentence) = if needless_order(call) {
            call.order.clear();
            (
                &ORDERED_AGGREGATE,
                "{} needs no ORDER BY: it is the same in any order.",
            )
        } else {
            call.distinct = false;
            (&DISTINCT_AGGREGATE, REPEATS)
        };
        plan = cx.applied(
            rule,
            &plan,
            plan.with_op(Op::Aggregate(aggregate)),
            sentence,
            &[&column],
        );
    }
    while let Op::Window(calls) = &plan.op
        && let Some(index) = calls.iter().position(needless_in_window)
    {
        let mut calls = calls.clone();
        calls[index].distinct = false;
        let column = calls[index].column;
        plan = cx.applied(
            &DISTINCT_WINDOW,
            &plan,
            plan.with_op(Op::Window(calls)),
            REPEATS,
            &[&column],
        );
    }
    plan
}
