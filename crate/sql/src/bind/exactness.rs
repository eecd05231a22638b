//! Finds what a query would get wrong if it ran. Such a query can still be planned.
//!
//! A value of a type that we do not model is only the text that it was loaded from. That text need not be
//! canonical, nor sort as the value does, so the value can be carried to the result and nothing more.

use plan::{
    AggregateFunction, DataType, Error, Expr, ExprKind, Identities, Op, Plan, ScalarFunction,
    SetKind,
};
use plan::{ColumnId, Name, SortKey, WindowFunction};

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
    let mut first = None;
    plan.walk(&mut |node| {
        let mut construct = compared_types(&node.op, ids)
            .into_iter()
            .find(is_foreign)
            .map(comparing);
        node.op.for_each_expr(&mut |expr| {
            expr.any(&mut |part| {
                construct = construct.take().or_else(|| inexact(part, purpose));
                construct.is_some()
            });
        });
        if let (None, Some(construct)) = (&first, construct) {
            let hint = "the query can be planned, and such a column can be selected as it is";
            first = Some(Error::unsupported(construct).with_hint(hint).at(node.span));
        }
    });
    first
}

/// An unknown function refuses to run by itself, under its own name.
fn is_foreign(ty: &DataType) -> bool {
    ty.is_opaque() && *ty != DataType::UNKNOWN
}

fn comparing(ty: DataType) -> String {
    format!("comparing, sorting or grouping values of type {ty}")
}

/// The types of the values that an operator sorts, groups or tells apart.
fn compared_types(op: &Op, ids: &Identities) -> Vec<DataType> {
    let is_extreme = |function| matches!(function, AggregateFunction::Min | AggregateFunction::Max);
    let of_keys = |keys: &[SortKey]| keys.iter().map(|key| key.expr.ty).collect::<Vec<_>>();
    let mut types = Vec::new();
    match op {
        Op::Sort(keys) | Op::TopN { keys, .. } => types = of_keys(keys),
        Op::Aggregate(aggregate) => {
            types.extend(aggregate.groups.iter().map(|group| group.expr.ty));
            for call in &aggregate.aggregates {
                types.extend(of_keys(&call.order));
                if call.distinct || is_extreme(call.function) {
                    types.extend(call.args.iter().map(|arg| arg.ty));
                }
            }
        }
        Op::Window(calls) => {
            for call in calls {
                types.extend(
                    call.partition
                        .iter()
                        .map(|key| key.ty)
                        .chain(of_keys(&call.order)),
                );
                if call.distinct
                    || matches!(call.function, WindowFunction::Aggregate(f) if is_extreme(f))
                {
                    types.extend(call.args.iter().map(|arg| arg.ty));
                }
            }
        }
        Op::SetOperation(set) if set.kind != SetKind::Union || !set.all => {
            types.extend(set.columns.iter().map(|&column| ids[column].ty));
        }
        _ => {}
    }
    types
}

/// These keep the text that they were given.
fn is_verbatim(ty: DataType) -> bool {
    matches!(ty, DataType::Opaque("json" | "xml" | "citext"))
}

fn inexact(expr: &Expr, purpose: Purpose) -> Option<String> {
    use ScalarFunction::{Greatest, Least, NullIf};
    let is_made = is_foreign(&expr.ty) && purpose == Purpose::Answering;
    match expr.parts() {
        (
            ExprKind::Compare(_) | ExprKind::InList | ExprKind::Call(NullIf | Greatest | Least),
            args,
        ) => args
            .iter()
            .map(|arg| arg.ty)
            .find(is_foreign)
            .map(comparing),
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
