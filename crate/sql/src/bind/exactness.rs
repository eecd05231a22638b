//! Finds what a query would get wrong if it ran. Such a query can still be planned.
//!
//! A value of a type that we do not model is only the text that it was loaded from. That text need not be
//! canonical, nor sort as the value does, so the value can be carried to the result and nothing more.

use plan::AggregateFunction::{Max, Min};
use plan::{
    ColumnId, DataType, Error, Expr, ExprKind, Identities, Name, Op, Plan, ScalarFunction, SetKind,
    WindowFunction,
};

use super::{Binder, collation, settings};

/// What the rows of a plan are for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Purpose {
    /// They go into a table, where any text may stand for an opaque value.
    #[default]
    Storing,
    Answering,
}

impl Binder<'_> {
    /// Why the plan may not be run, if it may not.
    pub(super) fn refusal(&self, plan: &Plan, output: &[(Name, ColumnId)]) -> Option<Error> {
        let (ids, purpose) = (&self.shared.ids, self.shared.purpose);
        let shown: Vec<DataType> = match purpose {
            Purpose::Answering => output.iter().map(|(_, column)| ids[*column].ty).collect(),
            Purpose::Storing => Vec::new(),
        };
        opaque_refusal(plan, ids, purpose)
            .or_else(|| collation::refusal(plan, ids))
            .or_else(|| settings::refusal(self.catalog.configuration(), plan, &shown))
    }
}

fn opaque_refusal(plan: &Plan, ids: &Identities, purpose: Purpose) -> Option<Error> {
    let mut construct = None;
    let node = plan.find(&mut |node| {
        let compared = comparisons(&node.op, ids);
        construct = compares_foreign(compared.iter().map(|(_, operand)| operand));
        node.op.for_each_expr(&mut |expr| {
            expr.walk(&mut |part| construct = construct.take().or_else(|| inexact(part, purpose)));
        });
        construct.is_some()
    })?;
    let hint = "the query can be planned, and such a column can be selected as it is";
    Some(Error::unsupported(construct?).with_hint(hint).at(node.span))
}

/// An unknown function refuses to run by itself, under its own name.
fn is_foreign(ty: &DataType) -> bool {
    ty.is_opaque() && *ty != DataType::UNKNOWN
}

fn compares_foreign<'e>(operands: impl IntoIterator<Item = &'e Expr>) -> Option<String> {
    let ty = operands.into_iter().map(|own| own.ty).find(is_foreign)?;
    Some(format!(
        "comparing, sorting or grouping values of type {ty}"
    ))
}

/// What is asked of two values.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Equality,
    Order,
}

/// The values that an operator sorts, groups or tells apart.
pub(super) fn comparisons(op: &Op, ids: &Identities) -> Vec<(Question, Expr)> {
    use Question::*;
    let mut found = Vec::new();
    let mut ask = |question, operand: &Expr| found.push((question, operand.clone()));
    match op {
        Op::Sort(keys) | Op::TopN { keys, .. } => keys.iter().for_each(|key| ask(Order, &key.expr)),
        Op::Aggregate(aggregate) => {
            aggregate
                .groups
                .iter()
                .for_each(|key| ask(Equality, &key.expr));
            for call in &aggregate.aggregates {
                call.order.iter().for_each(|key| ask(Order, &key.expr));
                if matches!(call.function, Min | Max) {
                    call.args.iter().for_each(|arg| ask(Order, arg));
                } else if call.distinct {
                    call.args.iter().for_each(|arg| ask(Equality, arg));
                }
            }
        }
        Op::Window(calls) => {
            for call in calls {
                call.partition.iter().for_each(|key| ask(Equality, key));
                call.order.iter().for_each(|key| ask(Order, &key.expr));
                if matches!(call.function, WindowFunction::Aggregate(Min | Max)) {
                    call.args.iter().for_each(|arg| ask(Order, arg));
                } else if call.distinct {
                    call.args.iter().for_each(|arg| ask(Equality, arg));
                }
            }
        }
        Op::SetOperation(set) if set.kind != SetKind::Union || !set.all => {
            for &column in &set.columns {
                ask(Equality, &ids.reference(column));
            }
        }
        _ => {}
    }
    found
}

/// These keep the text that they were given.
fn is_verbatim(ty: DataType) -> bool {
    matches!(ty, DataType::Opaque("json" | "xml" | "citext"))
}

fn inexact(expr: &Expr, purpose: Purpose) -> Option<String> {
    use ScalarFunction::{Greatest, Least, NullIf};
    let is_made = is_foreign(&expr.ty) && purpose == Purpose::Answering;
    match expr.parts() {
        (ExprKind::Compare(_) | ExprKind::InList, args) => compares_foreign(args),
        (ExprKind::Call(NullIf | Greatest | Least), args) => compares_foreign(args),
        (ExprKind::Cast, [from]) if is_verbatim(from.ty) && expr.ty.is_text() => None,
        (ExprKind::Cast, [from]) if is_verbatim(expr.ty) && from.as_literal().is_some() => None,
        (ExprKind::Cast, [from]) if is_made || (is_foreign(&from.ty) && !expr.ty.is_opaque()) => {
            Some(format!("running a cast from {} to {}", from.ty, expr.ty))
        }
        (ExprKind::Literal(value), _) if is_made && !value.is_null() => Some(format!(
            "reading {} as a value of type {}",
            value.to_sql(),
            expr.ty
        )),
        _ => None,
    }
}
