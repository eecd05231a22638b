//! Restates aggregates as plain sums and counts, which can be shared and computed in stages.
//!
//! The count must be of the argument and not of the rows, or a NULL would be averaged as a zero. With
//! DISTINCT, the sum of `x + k` is over other values than the sum of `x`.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, DataType, Expr, ExprKind, Op, Plan, Result, Rule,
    ScalarFunction,
};

use super::build::{call, integer};
use crate::Context;
use crate::pipeline::rules;
use crate::properties::nulls::never_null;

rules! {
    AVERAGE = "average_to_sum": "avg(x) → sum(x) / count(x)",
    SHIFTED_SUM = "shifted_sum": "sum(x + k) → sum(x) + k · count(x)",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    // Averages go first, since `avg(x + k)` leaves a shifted sum.
    let plan = plan.transform_up(&mut |plan| restate(&plan, &AVERAGE, cx).unwrap_or(plan));
    Ok(plan.transform_up(&mut |plan| restate(&plan, &SHIFTED_SUM, cx).unwrap_or(plan)))
}

/// If `rule` concerns the call: what is summed, and the constant that a shifted sum adds to it.
fn operands<'a>(call: &'a AggregateCall, rule: &Rule) -> Option<(&'a Expr, Option<&'a Expr>)> {
    let arg = call.args.first()?;
    match (call.function, arg.parts()) {
        (AggregateFunction::Avg, _) if rule == &AVERAGE && arg.ty.is_numeric() => Some((arg, None)),
        (AggregateFunction::Sum, (ExprKind::Call(ScalarFunction::Add), [x, k])) => {
            let is_small = matches!(x.ty, DataType::SmallInt | DataType::Integer);
            if rule != &SHIFTED_SUM || !is_small || k.as_literal().is_none() {
                return None;
            }
            Some((x, Some(k)))
        }
        _ => None,
    }
}

fn restate(plan: &Plan, rule: &'static Rule, cx: &mut Context) -> Option<Plan> {
    let Op::Aggregate(aggregate) = &plan.op else {
        return None;
    };
    let originals = &aggregate.aggregates;
    if originals.iter().all(|call| operands(call, rule).is_none()) {
        return None;
    }
    let (mut aggregates, mut results) = (Vec::new(), Vec::new());
    for original in originals {
        let Some((operand, shift)) = operands(original, rule) else {
            aggregates.push(original.clone());
            continue;
        };
        if original.distinct {
            let sentence = "{} stays: with DISTINCT, its parts would each remove duplicates again.";
            cx.declined(rule, plan, sentence, &[&original.column]);
            aggregates.push(original.clone());
            continue;
        }
        let counts_rows = never_null(operand, &plan.inputs, cx.env.facts);
        let mut part = |function, args| {
            let (mut call, result) = cx.aggregate_call(function, args);
            call.filter = original.filter.clone();
            aggregates.push(call);
            result
        };
        let sum = part(AggregateFunction::Sum, vec![operand.clone()]);
        let count = if counts_rows {
            part(AggregateFunction::CountStar, Vec::new())
        } else {
            part(AggregateFunction::Count, vec![operand.clone()])
        };
        results.push((original.column, combine(sum, count, shift)));
    }
    let (first, example) = results.first()?;
    let parts = plan.with_op(Op::Aggregate(Aggregate {
        aggregates,
        ..aggregate.clone()
    }));
    let after = cx.restore(plan, parts, &results);
    let columns: Vec<_> = results.iter().map(|(column, _)| *column).collect();
    let sentence = "Plain sums and counts, which can be shared, replace {}: {} is now {}.";
    Some(cx.applied(rule, plan, after, sentence, &[&columns, first, example]))
}

/// `sum + count * shift`, or with no shift the average.
fn combine(mut sum: Expr, count: Expr, shift: Option<&Expr>) -> Expr {
    use ScalarFunction::{Add, Divide, Multiply, NullIf};
    if let Some(shift) = shift {
        return call(Add, &[sum, call(Multiply, &[count, shift.clone()])]);
    }
    // An average of integers is no integer.
    if sum.ty.is_integer() {
        sum = sum.cast(DataType::scaled(0));
    }
    let count = call(NullIf, &[count, integer(0, DataType::BigInt)]);
    call(Divide, &[sum, count])
}
