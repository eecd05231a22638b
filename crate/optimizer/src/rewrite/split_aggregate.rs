//! Computing an aggregate in two stages: over parts of a group, and then over the parts' results.

use plan::{
    Aggregate, AggregateCall, AggregateFunction, DataType, Expr, ExprKind, Op, Plan, Value,
};

use crate::Context;

/// The function that merges partial results, if there is one.
pub fn merger(call: &AggregateCall) -> Option<AggregateFunction> {
    use AggregateFunction::*;
    match call.function {
        _ if !call.order.is_empty() || (call.distinct && !call.function.ignores_duplicates()) => {
            None
        }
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
        (
            AggregateCall::new(column, function, args),
            Expr::column(column, ty),
        )
    }

    /// The first stage of `calls`, each under a new column.
    pub(crate) fn partial_calls(&mut self, calls: &[AggregateCall]) -> Vec<AggregateCall> {
        let partial = |call: &AggregateCall| {
            // The search names a relation by its columns' qualifier, and this is none of the tables in it.
            let info = plan::ColumnInfo {
                qualifier: Some("partial".into()),
                ..self.ids[call.column].clone()
            };
            let column = self.ids.column(info);
            AggregateCall {
                column,
                ..call.clone()
            }
        };
        calls.iter().map(partial).collect()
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
                result = Expr::new(
                    ExprKind::Coalesce,
                    [result, Expr::literal(Value::Int(0), DataType::BigInt)],
                    ty,
                );
            }
            *call = sum;
            results.push((column, result));
        }
        let merged = Plan::new(plan.id, plan.span, Op::Aggregate(merging), [input]);
        self.restore(plan, merged, &results)
    }

    /// `replacement`, under a projection that computes the columns of `plan` that it lacks.
    pub(crate) fn restore(
        &mut self,
        plan: &Plan,
        replacement: Plan,
        results: &[(plan::ColumnId, Expr)],
    ) -> Plan {
        if results.is_empty() {
            return replacement;
        }
        let results: rustc_hash::FxHashMap<_, _> = results.iter().cloned().collect();
        self.project(plan.output(), replacement, &|column| {
            results.get(&column).cloned()
        })
    }
}
