//! Sort order: the one that an operator delivers, and the one that it requires of its input.
//!
//! Only an ascending order on one column, with NULLs last, is followed through a plan. That is the
//! order which an index scan or a merge join can deliver without a sort.

use plan::{Aggregate, ColumnId, Expr, JoinKind, JoinMethod, Op, Plan, SortKey};

use super::columns::definition;
use super::equalities::{EqualityClasses, equated_across};

/// The order in which an operator needs its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RequiredOrder {
    #[default]
    Any,
    Ascending(ColumnId),
    /// One that only a sort can deliver: descending, on several keys, or on an expression.
    NeedsSort,
}

impl RequiredOrder {
    pub fn of_keys(keys: &[SortKey]) -> RequiredOrder {
        match keys {
            [key] => RequiredOrder::by(ascending_column(key)),
            _ => RequiredOrder::NeedsSort,
        }
    }

    /// A grouping is taken to sort, as it does in System R.
    pub fn of_grouping(aggregate: &Aggregate) -> RequiredOrder {
        match &aggregate.groups[..] {
            [] => RequiredOrder::Any,
            [group] if aggregate.grouping_sets.is_none() => {
                RequiredOrder::by(group.expr.as_column())
            }
            _ => RequiredOrder::NeedsSort,
        }
    }

    /// What `plan` requires of its input, when its own reader requires `self`.
    pub fn below(self, plan: &Plan) -> RequiredOrder {
        match (&plan.op, self) {
            (Op::Sort(keys), _) => RequiredOrder::of_keys(keys),
            (Op::Aggregate(aggregate), _) => RequiredOrder::of_grouping(aggregate),
            (Op::Project(items), RequiredOrder::Ascending(column)) => {
                RequiredOrder::by(definition(items, column).and_then(Expr::as_column))
            }
            (Op::Project(_) | Op::Filter(_), _) => self,
            _ => RequiredOrder::Any,
        }
    }

    /// Whether the rows of `plan` already arrive in this order.
    pub fn is_met_by(self, plan: &Plan) -> bool {
        match (self, delivered(plan)) {
            (RequiredOrder::Any, _) => true,
            (RequiredOrder::Ascending(wanted), Some(column)) => {
                let mut classes = EqualityClasses::default();
                collect_equalities(plan, &mut classes);
                classes.are_equal(&wanted, &column)
            }
            _ => false,
        }
    }

    fn by(column: Option<ColumnId>) -> RequiredOrder {
        column.map_or(RequiredOrder::NeedsSort, RequiredOrder::Ascending)
    }
}

/// The column by which the rows of `plan` ascend. It may have been dropped since.
pub fn delivered(plan: &Plan) -> Option<ColumnId> {
    match &plan.op {
        Op::Scan(scan) => scan.columns_at(&scan.index.as_ref()?.columns).next(),
        Op::Sort(keys) => ascending_column(keys.first()?),
        Op::Filter(_) | Op::Project(_) => delivered(plan.input()),
        Op::Join(join) => match (join.kind, join.method) {
            (JoinKind::Inner, JoinMethod::Merge | JoinMethod::Index) => delivered(plan.input()),
            _ => None,
        },
        _ => None,
    }
}

fn ascending_column(key: &SortKey) -> Option<ColumnId> {
    if key.descending || key.nulls_first {
        return None;
    }
    key.expr.as_column()
}

/// Equates the columns that are equal in every row of `plan`, or both NULL.
fn collect_equalities(plan: &Plan, classes: &mut EqualityClasses) {
    let inputs = match &plan.op {
        Op::Project(items) => {
            for item in items {
                if let Some(source) = item.expr.as_column() {
                    classes.equate(item.column, source);
                }
            }
            0..1
        }
        Op::Join(join) if join.kind == JoinKind::Inner => {
            for condition in &join.conditions {
                if let Some([left, right]) = equated_across(plan, &condition.expr) {
                    classes.equate(left, right);
                }
            }
            0..2
        }
        Op::Join(_) | Op::Filter(_) | Op::Sort(_) => plan.op.passed_inputs(),
        _ => 0..0,
    };
    for input in &plan.inputs[inputs] {
        collect_equalities(input, classes);
    }
}
