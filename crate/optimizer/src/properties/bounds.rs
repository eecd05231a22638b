//! Ranges of values: those that comparisons allow, and those that loaded rows are known to lie in.

use std::cmp::Ordering;

use plan::statistics::TableColumn;
use plan::{ColumnId, Comparison, Facts, Op, Plan, Value};

/// Whether `x first.0 first.1` makes `x second.0 second.1` true. Neither value is NULL.
pub fn implies(first: (Comparison, &Value), second: (Comparison, &Value)) -> bool {
    use Comparison::*;
    let order = first.1.cmp(second.1);
    match (first.0, second.0) {
        (Equal, wanted) => wanted.holds(order),
        (NotEqual, NotEqual) => order.is_eq(),
        (Less, Less | LessOrEqual | NotEqual) | (LessOrEqual, LessOrEqual) => order.is_le(),
        (LessOrEqual, Less | NotEqual) => order.is_lt(),
        (Greater, Greater | GreaterOrEqual | NotEqual) | (GreaterOrEqual, GreaterOrEqual) => {
            order.is_ge()
        }
        (GreaterOrEqual, Greater | NotEqual) => order.is_gt(),
        _ => false,
    }
}

/// The least and greatest value that something can have, if it is not NULL.
pub type Bounds<'a> = (&'a Value, &'a Value);

/// What a comparison gives for any two values within these bounds, if that is always the same.
pub fn decide(comparison: Comparison, left: Bounds, right: Bounds) -> Option<bool> {
    let possible = left.0.cmp(right.1)..=left.1.cmp(right.0);
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
    let mut verdicts = orders
        .filter(|order| possible.contains(order))
        .map(|order| comparison.holds(order));
    let first = verdicts.next()?;
    verdicts.all(|verdict| verdict == first).then_some(first)
}

/// The bounds of the loaded rows that `column` is read from.
pub fn of_column<'a>(plan: &Plan, column: ColumnId, facts: &'a Facts) -> Option<Bounds<'a>> {
    let copied = |items: &[plan::Assignment]| {
        of_column(
            plan.input(),
            items
                .iter()
                .find(|item| item.column == column)?
                .expr
                .as_column()?,
            facts,
        )
    };
    match &plan.op {
        Op::Scan(scan) => {
            let &(_, position) = scan.columns.iter().find(|(id, _)| *id == column)?;
            let (low, high) = facts
                .column(TableColumn {
                    table: scan.table.id,
                    position,
                })?
                .bounds
                .as_ref()?;
            Some((low, high))
        }
        Op::Project(items) => copied(items),
        Op::Aggregate(aggregate) => copied(&aggregate.groups),
        op => of_column(
            plan.inputs[op.passed_inputs()]
                .iter()
                .find(|input| input.output().contains(column))?,
            column,
            facts,
        ),
    }
}
