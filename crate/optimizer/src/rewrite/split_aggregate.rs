//! Computing an aggregate in two stages: over parts of a group, and then over the parts' results.

use plan::{Aggregate, AggregateCall, AggregateFunction, ColumnId, DataType, Expr, Op, Plan};

use super::build::{coalesce, in_place_of, integer};
use crate::Context;

/// The function that merges partial results, if there is one.
pub fn merger(call: &AggregateCall) -> Option<AggregateFunction> {
    use AggregateFunction::*;
    if !call.order.is_empty() || (call.distinct && !call.function.ignores_duplicates()) {
        return None;
    }
    match call.function {
        Sum | Count | CountStar => Some(Sum),
        Min | Max | BoolAnd | BoolOr => Some(call.function),
        _ => None,
    }
}

impl Context<'_> {
    /// A new call, and the expression that reads it.
    pub(crate) fn aggregate_call(
        &mut self,
        function: AggregateFunction,
        args: Vec<Expr>,
    ) -> (AggregateCall, Expr) {
        let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
        let ty = function
            .signature(&types)
            .expect("a call that a pass makes is well typed")
            .result;
        let column = self.numbered_column(function.name(), ty);
        let call = AggregateCall::new(column, function, args);
        (call, Expr::column(column, ty))
    }

    /// The first stage of `calls`, each under a new column.
    pub(crate) fn partial_calls(&mut self, calls: &[AggregateCall]) -> Vec<AggregateCall> {
        let mut partials = calls.to_vec();
        for call in &mut partials {
            call.column = self.ids.column_like(call.column);
            // The search names a relation by its columns' qualifier, and this is none of the tables in it.
            self.ids[call.column].qualifier = Some("partial".into());
        }
        partials
    }

    /// The second stage: `plan`'s output, from `merging`'s groups of the `partials` that `input` gives.
    pub(crate) fn merge_partials(
        &mut self,
        plan: &Plan,
        mut merging: Aggregate,
        partials: &[AggregateCall],
        input: Plan,
    ) -> Plan {
        let mut results = Vec::new();
        for (call, partial) in merging.aggregates.iter_mut().zip(partials) {
            let (column, ty) = (call.column, self.ids[call.column].ty);
            let function = merger(partial).expect("only aggregates that can be merged are split");
            let args = vec![self.ids.reference(partial.column)];
            if function != AggregateFunction::Sum || !ty.is_integer() {
                *call = AggregateCall::new(column, function, args);
                continue;
            }
            // A sum of integers has a wider type than they have, and a sum of no counts is NULL.
            let (sum, mut result) = self.aggregate_call(function, args);
            result = result.cast(ty);
            if partial.function.is_count() {
                result = coalesce(result, integer(0, DataType::BigInt));
            }
            *call = sum;
            results.push((column, result));
        }
        let merged = in_place_of(plan, Op::Aggregate(merging), [input]);
        self.restore(plan, merged, &results)
    }

    /// `after`, under a projection that computes the columns of `plan` that it lacks.
    pub(crate) fn restore(&mut self, plan: &Plan, after: Plan, lost: &[(ColumnId, Expr)]) -> Plan {
        if lost.is_empty() {
            return after;
        }
        self.project(plan.output(), after, lost)
    }
}
