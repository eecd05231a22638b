//! Ranges of values: those that comparisons allow, and those that loaded rows are known to lie in.

use std::cmp::Ordering;

use plan::statistics::TableColumn;
use plan::{Aggregate, ColumnId, Comparison, Facts, Op, Plan, Value};

use super::columns::{definition, passed_from, position_in};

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
    let mut result = None;
    for order in [Ordering::Less, Ordering::Equal, Ordering::Greater] {
        let holds = comparison.holds(order);
        if possible.contains(&order) && *result.get_or_insert(holds) != holds {
            return None;
        }
    }
    result
}

/// The bounds of the loaded rows that `column` is read from.
pub fn of_column<'a>(plan: &Plan, column: ColumnId, facts: &'a Facts) -> Option<Bounds<'a>> {
    match &plan.op {
        Op::Scan(scan) => {
            let (table, position) = (scan.table.id, position_in(scan, column)?);
            let stored = facts.column(TableColumn { table, position })?;
            let (low, high) = stored.bounds.as_ref()?;
            Some((low, high))
        }
        Op::Project(items) | Op::Aggregate(Aggregate { groups: items, .. }) => {
            of_column(plan.input(), definition(items, column)?.as_column()?, facts)
        }
        _ => of_column(passed_from(plan, column)?, column, facts),
    }
}
