//! What expressions cost to evaluate, and how wide their values are.

use plan::{ColumnId, DataType, Expr, ExprKind};
use rustc_hash::FxHashMap;

use super::prices::Work;
use super::storage::type_width;
use crate::estimate::postgres::DEFAULT_ITEMS;
use crate::physical::PlannedSubplans;
use crate::properties::casts::is_free_cast;

/// From this many constants on, an IN list is a hash table.
const HASHED_LIST: usize = 9;

pub struct Expressions<'a> {
    pub subplans: &'a PlannedSubplans,
    pub operator_cost: f64,
    /// Of the columns that have statistics.
    pub widths: FxHashMap<ColumnId, f64>,
}

/// Most casts to or from text call one type's output function, and the other's input function.
fn cast_calls(from: DataType, to: DataType) -> f64 {
    if is_free_cast(from, to) || to == DataType::UNKNOWN {
        0.0
    } else if from.is_text() != to.is_text() && from != DataType::Boolean {
        2.0
    } else {
        1.0
    }
}

impl Expressions<'_> {
    pub fn work(&self, expr: &Expr) -> Work {
        let own = match expr.parts() {
            (ExprKind::SubPlan(name), _) => self
                .subplans
                .find(name)
                .map_or(Work::default(), |it| it.work),
            _ if expr.as_unknown_list().is_some() => Work::operators(DEFAULT_ITEMS as f64 / 2.0),
            (ExprKind::Compare(_) | ExprKind::Call(_) | ExprKind::Opaque(_), _) => {
                Work::operators(1.0)
            }
            (ExprKind::Cast, [operand]) => Work::operators(cast_calls(operand.ty, expr.ty)),
            (ExprKind::InList, [needle, items @ ..]) => self.list_work(needle, items),
            _ => Work::default(),
        };
        own + self.work_of_all(&expr.args)
    }

    pub fn work_of_all<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Work {
        exprs.into_iter().map(|expr| self.work(expr)).sum()
    }

    fn list_work(&self, needle: &Expr, items: &[Expr]) -> Work {
        let count = items.len() as f64;
        // Items that read columns are compared one by one, as in an OR.
        if items.iter().any(Expr::reads_columns) {
            return Work::operators(count);
        }
        // A smallint hashes otherwise than the integers that it is compared with.
        if items.len() < HASHED_LIST
            || needle.ty == DataType::SmallInt
            || items.iter().any(|item| item.as_literal().is_none())
        {
            // On average the search stops halfway.
            return Work::operators(count / 2.0);
        }
        Work {
            setup: count * self.operator_cost,
            ..Work::operators(2.0)
        }
    }

    pub fn width(&self, expr: &Expr) -> f64 {
        let measured = expr.as_column().and_then(|column| self.widths.get(&column));
        measured.copied().unwrap_or_else(|| type_width(expr.ty))
    }

    pub fn width_of_all<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> f64 {
        exprs.into_iter().map(|expr| self.width(expr)).sum()
    }

    /// Whether only the leader can evaluate it: a worker has no access to the outer query's row.
    pub fn needs_leader(&self, expr: &Expr) -> bool {
        expr.any(&mut |part| match &part.kind {
            ExprKind::SubPlan(name) => self.subplans.find(name).is_some_and(|it| it.needs_leader),
            ExprKind::Parameter(name) => self.subplans.outer_values.contains(name),
            ExprKind::Call(function) => function.is_volatile(),
            _ => false,
        })
    }
}
