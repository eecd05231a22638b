//! Rules that drop a DISTINCT or an ORDER BY that cannot change an aggregate.

use plan::{AggregateCall, AggregateFunction, Op, Plan, WindowCall, WindowFunction};

use super::*;

const NO_ORDER: &str = "{} needs no ORDER BY: it is the same in any order.";
const NO_DISTINCT: &str = "{} needs no DISTINCT: a repeated value cannot change it.";

pub(super) fn simplify(mut plan: Plan, cx: &mut Context) -> Plan {
    let can_simplify = |call: &AggregateCall| {
        has_needless_order(call) || (call.distinct && call.function.ignores_duplicates())
    };
    while let Op::Aggregate(aggregate) = &plan.op
        && let Some(index) = aggregate.aggregates.iter().position(can_simplify)
    {
        let mut aggregate = aggregate.clone();
        let call = &mut aggregate.aggregates[index];
        let column = call.column;
        let (rule, sentence) = if has_needless_order(call) {
            call.order.clear();
            (&ORDERED_AGGREGATE, NO_ORDER)
        } else {
            call.distinct = false;
            (&DISTINCT_AGGREGATE, NO_DISTINCT)
        };
        let after = plan.with_op(Op::Aggregate(aggregate));
        plan = cx.applied(rule, &plan, after, sentence, &[&column]);
    }
    while let Op::Window(calls) = &plan.op
        && let Some(index) = calls.iter().position(has_needless_distinct)
    {
        let mut calls = calls.clone();
        calls[index].distinct = false;
        let column = calls[index].column;
        let after = plan.with_op(Op::Window(calls));
        plan = cx.applied(&DISTINCT_WINDOW, &plan, after, NO_DISTINCT, &[&column]);
    }
    plan
}

fn has_needless_order(call: &AggregateCall) -> bool {
    use AggregateFunction::{AnyValue, First, StringAgg};
    // Floats round at every addition, so their order shows.
    let rounds =
        call.args.iter().any(|arg| arg.ty.is_float()) && !call.function.ignores_duplicates();
    !call.order.is_empty() && !rounds && !matches!(call.function, StringAgg | AnyValue | First)
}

fn has_needless_distinct(call: &WindowCall) -> bool {
    call.distinct && matches!(call.function, WindowFunction::Aggregate(f) if f.ignores_duplicates())
}
