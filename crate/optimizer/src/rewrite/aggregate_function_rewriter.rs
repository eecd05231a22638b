//! Restates aggregates as plain sums and counts, which can be shared and computed in stages.
//!
//! The count must be of the argument and not of the rows, or a NULL would be averaged as a zero. With
//! DISTINCT, the sum of `x + k` is over other values than the sum of `x`.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, DataType, Expr, ExprKind, Op, Plan, Result,
    ScalarFunction, Value,
};

use super::build::call;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::nulls::never_null;

rules! {
    AVERAGE = "average_to_sum": "avg(x) → sum(x) / count(x)",
    SHIFTED_SUM = "shifted_sum": "sum(x + k) → sum(x) + k · count(x)",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let restate_all =
        |plan: Plan, rule| plan.transform_up(&mut |plan| restate(&plan, rule, cx).unwrap_or(plan));
    Ok([&AVERAGE, &SHIFTED_SUM]
        .into_iter()
        .fold(plan.clone(), restate_all))
}

/// What is summed, and the constant that is added to it if this is no average.
fn operands(call: &AggregateCall) -> Option<(&Expr, Option<&Expr>)> {
    match (call.function, call.args.first()?.parts()) {
        (AggregateFunction::Avg, _) if call.args[0].ty.is_numeric() => Some((&call.args[0], None)),
        (AggregateFunction::Sum, (ExprKind::Call(ScalarFunction::Add), [x, k])) => {
            (matches!(x.ty, DataType::SmallInt | DataType::Integer) && k.as_literal().is_some())
                .then_some((x, Some(k)))
        }
        _ => None,
    }
}

fn restate(plan: &Plan, rule: &'static plan::Rule, cx: &mut Context) -> Option<Plan> {
    let Op::Aggregate(aggregate) = &plan.op else {
        return None;
    };
    let concerned =
        |call| operands(call).filter(|(_, shift)| shift.is_some() == (rule == &SHIFTED_SUM));
    aggregate.aggregates.iter().find_map(concerned)?;
    let (mut calls, mut results) = (Vec::new(), Vec::new());
    for original in &aggregate.aggregates {
        if original.distinct && concerned(original).is_some() {
            cx.declined(
                rule,
                plan,
                "{} stays: with DISTINCT, its parts would each remove duplicates again.",
                &[&original.column],
            );
        }
        let Some((operand, shift)) = concerned(original).filter(|_| !original.distinct) else {
            calls.push(original.clone());
            continue;
        };
        let counts_rows = never_null(operand, &plan.inputs, cx.env.facts);
        let mut part = |function, args: &[Expr]| {
            let (call, result) = cx.aggregate_call(function, args.to_vec());
            calls.push(AggregateCall {
                filter: original.filter.clone(),
                ..call
            });
            result
        };
        let operands = std::slice::from_ref(operand);
        let sum = part(AggregateFunction::Sum, operands);
        let count = if counts_rows {
            part(AggregateFunction::CountStar, &[])
        } else {
            part(AggregateFunction::Count, operands)
        };
        let result = match shift {
            Some(shift) => call(
                ScalarFunction::Add,
                &[sum, call(ScalarFunction::Multiply, &[count, shift.clone()])],
            ),
            None => {
                let count = call(
                    ScalarFunction::NullIf,
                    &[count, Expr::literal(Value::Int(0), DataType::BigInt)],
                );
                // An average of integers is no integer.
                let sum = if sum.ty.is_integer() {
                    sum.cast(DataType::scaled(0))
                } else {
                    sum
                };
                call(ScalarFunction::Divide, &[sum, count])
            }
        };
        results.push((original.column, result));
    }
    let columns: Vec<_> = results.iter().map(|(column, _)| *column).collect();
    let (first, example) = results.first()?;
    let parts = plan.with_op(Op::Aggregate(Aggregate {
        aggregates: calls,
        ..aggregate.clone()
    }));
    let after = cx.restore(plan, parts, &results);
    let sentence = "Plain sums and counts, which can be shared, replace {}: {} is now {}.";
    Some(cx.applied(rule, plan, after, sentence, &[&columns, first, example]))
}
