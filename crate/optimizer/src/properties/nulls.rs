//! Reasoning about NULL: which predicates reject it, and which expressions never are.

use plan::{
    AggregateCall, ColumnId, ColumnSet, Expr, ExprKind, Facts, JoinKind, Op, Plan, Predicate,
    ScalarFunction, Scan, Side, Value,
};

use super::columns::{definition, position_in, provider};

/// Whether `expr` is NULL whenever all of `padded` are.
pub fn propagates_null(expr: &Expr, padded: &ColumnSet) -> bool {
    let any = |args: &[Expr]| args.iter().any(|arg| propagates_null(arg, padded));
    let all = |args: &[Expr]| args.iter().all(|arg| propagates_null(arg, padded));
    match expr.parts() {
        (ExprKind::Column(column), _) => padded.contains(*column),
        (ExprKind::Literal(value), _) => value.is_null(),
        (ExprKind::Compare(comparison), args) => !comparison.is_null_safe() && any(args),
        (ExprKind::Call(function), args) if function.is_strict() => any(args),
        (ExprKind::Not | ExprKind::Cast | ExprKind::InList, args) => any(&args[..1]),
        (ExprKind::Call(ScalarFunction::NullIf), args) => any(&args[..1]),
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
    predicates.iter().any(|p| rejects_null(&p.expr, &padded))
}

/// Whether `expr` has a value in every row of `inputs`.
pub fn never_null(expr: &Expr, inputs: &[Plan], facts: &Facts) -> bool {
    use ExprKind::*;
    use ScalarFunction::{Add, Multiply, Subtract};
    let known = |expr: &Expr| never_null(expr, inputs, facts);
    match expr.parts() {
        (&Column(column), _) => {
            provider(inputs, column).is_some_and(|input| column_never_null(input, column, facts))
        }
        (Literal(value), _) => !value.is_null(),
        (IsNull | IsNotNull, _) => true,
        (Compare(comparison), args) => comparison.is_null_safe() || args.iter().all(known),
        (Coalesce, args) => args.iter().any(known),
        (Case, args) => args.chunks(2).all(|arm| known(&arm[arm.len() - 1])),
        (And | Or | Not | Cast | InList | Call(Add | Subtract | Multiply), args) => {
            args.iter().all(known)
        }
        _ => false,
    }
}

pub fn column_never_null(plan: &Plan, column: ColumnId, facts: &Facts) -> bool {
    let from = |index: usize| {
        let input = &plan.inputs[index];
        input.output().contains(column) && column_never_null(input, column, facts)
    };
    // Only a plain copy is followed, so that nested projections cost no more than their depth.
    let assigned = |items| match definition(items, column) {
        Some(expr) => expr.args.is_empty() && never_null(expr, &plan.inputs, facts),
        None => false,
    };
    match &plan.op {
        Op::Scan(scan) => position_in(scan, column).is_some_and(|at| is_null_free(scan, at, facts)),
        Op::Series { .. } => true,
        Op::Filter(predicates) => from(0) || rejects_null_in(predicates, column),
        Op::Project(items) => assigned(items),
        Op::Aggregate(aggregate) => {
            let is_count = |call: &AggregateCall| call.column == column && call.function.is_count();
            aggregate.aggregates.iter().any(is_count)
                || (aggregate.grouping_sets.is_none() && assigned(&aggregate.groups))
        }
        Op::Join(join) => {
            let unpadded = |side: Side| !join.kind.pads(side) && from(side.index());
            let all_match = matches!(join.kind, JoinKind::Inner | JoinKind::Semi);
            unpadded(Side::Left)
                || unpadded(Side::Right)
                || (all_match && rejects_null_in(&join.conditions, column))
        }
        _ => plan.op.passed_inputs().any(from),
    }
}

fn is_null_free(scan: &Scan, position: usize, facts: &Facts) -> bool {
    if !scan.table.columns[position].nullable {
        return true;
    }
    // That a table with no rows yet has no NULLs says nothing about it.
    match facts.table(scan.table.id) {
        Some(table) if table.rows > 0 => table.columns.get(position).is_some_and(|c| c.null_free),
        _ => false,
    }
}
