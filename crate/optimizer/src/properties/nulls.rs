//! Reasoning about NULL: which predicates reject it, and which expressions never are.

use plan::{
    ColumnId, ColumnSet, Expr, ExprKind, Facts, JoinKind, Op, Plan, Predicate, ScalarFunction,
    Side, Value,
};

/// Whether `expr` is NULL whenever all of `padded` are.
pub fn propagates_null(expr: &Expr, padded: &ColumnSet) -> bool {
    let any = |args: &[Expr]| args.iter().any(|arg| propagates_null(arg, padded));
    let all = |args: &[Expr]| args.iter().all(|arg| propagates_null(arg, padded));
    match expr.parts() {
        (ExprKind::Column(column), _) => padded.contains(*column),
        (ExprKind::Literal(value), _) => value.is_null(),
        (ExprKind::Compare(comparison), args) => !comparison.is_null_safe() && any(args),
        (ExprKind::Call(function), args) if function.is_strict() => any(args),
        (
            ExprKind::Not
            | ExprKind::Cast
            | ExprKind::InList
            | ExprKind::Call(ScalarFunction::NullIf),
            args,
        ) => any(&args[..1]),
        (ExprKind::And | ExprKind::Or | ExprKind::Coalesce, args) => all(args),
        (ExprKind::Case, args) => args.chunks(2).all(|arm| any(&arm[arm.len() - 1..])),
        _ => false,
    }
}

/// Whether `predicate` cannot be true of a row in which all of `padded` are NULL.
pub fn rejects_null(predicate: &Expr, padded: &ColumnSet) -> bool {
    match predicate.parts() {
        (ExprKind::And, args) => args.iter().any(|arg| rejects_null(arg, padded)),
        (ExprKind::Or, args) => args.iter().all(|arg| rejects_null(arg, padded)),
        (ExprKind::IsNotNull, [operand]) => propagates_null(operand, padded),
        (ExprKind::Not, [operand]) if operand.kind == ExprKind::IsNull => {
            propagates_null(&operand.args[0], padded)
        }
        (ExprKind::Literal(value), _) => *value != Value::Boolean(true),
        _ => propagates_null(predicate, padded),
    }
}

pub fn rejects_null_in(predicates: &[Predicate], column: ColumnId) -> bool {
    let padded = ColumnSet::from_iter([column]);
    predicates
        .iter()
        .any(|predicate| rejects_null(&predicate.expr, &padded))
}

/// Whether `expr` has a value in every row of `inputs`.
pub fn never_null(expr: &Expr, inputs: &[Plan], facts: &Facts) -> bool {
    let known = |expr: &Expr| never_null(expr, inputs, facts);
    match expr.parts() {
        (&ExprKind::Column(column), _) => inputs.iter().any(|input| {
            input.output().contains(column) && column_never_null(input, column, facts)
        }),
        (ExprKind::Literal(value), _) => !value.is_null(),
        (ExprKind::IsNull | ExprKind::IsNotNull, _) => true,
        (ExprKind::Compare(comparison), args) => {
            comparison.is_null_safe() || args.iter().all(known)
        }
        (ExprKind::Coalesce, args) => args.iter().any(known),
        (ExprKind::Case, args) => args.chunks(2).all(|arm| known(&arm[arm.len() - 1])),
        (
            ExprKind::And | ExprKind::Or | ExprKind::Not | ExprKind::Cast | ExprKind::InList,
            args,
        )
        | (
            ExprKind::Call(
                ScalarFunction::Add | ScalarFunction::Subtract | ScalarFunction::Multiply,
            ),
            args,
        ) => args.iter().all(known),
        _ => false,
    }
}

pub fn column_never_null(plan: &Plan, column: ColumnId, facts: &Facts) -> bool {
    let from = |index: usize| {
        plan.inputs[index].output().contains(column)
            && column_never_null(&plan.inputs[index], column, facts)
    };
    // Only a plain copy is followed, so that nested projections cost no more than their depth.
    let assigned = |items: &[plan::Assignment]| {
        let expr = items
            .iter()
            .find(|item| item.column == column)
            .map(|item| &item.expr);
        expr.is_some_and(|expr| expr.args.is_empty() && never_null(expr, &plan.inputs, facts))
    };
    match &plan.op {
        Op::Scan(scan) => scan.columns.iter().any(|&(id, position)| {
            // That a table with no rows yet has no NULLs says nothing about it.
            let loaded = facts.table(scan.table.id).filter(|table| table.rows > 0);
            let proven = || {
                loaded
                    .and_then(|table| table.columns.get(position))
                    .is_some_and(|facts| facts.null_free)
            };
            id == column && (!scan.table.columns[position].nullable || proven())
        }),
        Op::Series { .. } => true,
        Op::Filter(predicates) => from(0) || rejects_null_in(predicates, column),
        Op::Project(items) => assigned(items),
        Op::Aggregate(aggregate) => {
            aggregate
                .aggregates
                .iter()
                .any(|call| call.column == column && call.function.is_count())
                || (aggregate.grouping_sets.is_none() && assigned(&aggregate.groups))
        }
        Op::Join(join) => {
            let all_match = matches!(join.kind, JoinKind::Inner | JoinKind::Semi);
            [Side::Left, Side::Right]
                .into_iter()
                .any(|side| !join.kind.pads(side) && from(side.index()))
                || (all_match && rejects_null_in(&join.conditions, column))
        }
        _ => plan.op.passed_inputs().any(from),
    }
}
