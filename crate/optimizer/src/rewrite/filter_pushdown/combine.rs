//! Puts the bag down as a filter, without what is redundant, or as no rows if it contradicts itself.

use plan::{Comparison, Expr, ExprKind, Plan, Value};

use super::bag::Bag;
use super::*;
use crate::properties::bounds::implies;
use crate::properties::nulls::rejects_null;

/// Filters are compared in pairs, so only this many are.
const MOST_COMPARED: usize = 64;

#[inline(never)]
pub fn put_down(mut bag: Bag, input: Plan, cx: &mut Context) -> Plan {
    let Some(id) = bag.node() else { return input };
    if let Some(item) = bag.always_false() {
        let empty = cx.empty(&input);
        let sentence = "No row can pass {}, so nothing below it need be read.";
        return cx.applied(&CONTRADICTION, &bag.over(input), empty, sentence, &[item]);
    }
    // PostgreSQL compares only equalities.
    let as_postgres = cx.rewrites_as_postgres();
    if let Some((a, b)) = find_pair(&bag, as_postgres, excludes) {
        let (a, b, empty) = (&bag.items[a], &bag.items[b], cx.empty(&input));
        let sentence = "No row can pass both {} and {}, so nothing below them need be read.";
        return cx.applied(&CONTRADICTION, &bag.over(input), empty, sentence, &[a, b]);
    }
    while let Some((strong, weak)) = find_pair(&bag, as_postgres, subsumes) {
        // The stronger filter takes the earlier place, where the weaker may have been a guard.
        let kept = strong.min(weak);
        bag.items.swap(strong, kept);
        let dropped = bag.items.remove(strong.max(weak));
        cx.graft(id, &bag.over(input.clone()));
        let sentence = "{} is dropped: {} already implies it.";
        cx.report_applied(&REDUNDANT, id, sentence, &[&dropped, &bag.items[kept]]);
    }
    bag.over(input)
}

/// The positions of two filters on the same columns that are `related`.
fn find_pair(
    bag: &Bag,
    equalities_only: bool,
    related: fn(&Expr, &Expr) -> bool,
) -> Option<(usize, usize)> {
    let items = &bag.items[..bag.items.len().min(MOST_COMPARED)];
    for (i, a) in items.iter().enumerate() {
        for (j, b) in items.iter().enumerate() {
            let exprs = [&a.predicate.expr, &b.predicate.expr];
            let are_compared = || {
                !equalities_only
                    || exprs
                        .iter()
                        .all(|it| it.kind == ExprKind::Compare(Comparison::Equal))
            };
            if i != j && a.columns == b.columns && are_compared() && related(exprs[0], exprs[1]) {
                return Some((i, j));
            }
        }
    }
    None
}

fn subsumes(strong: &Expr, weak: &Expr) -> bool {
    match (as_bound(strong), as_bound(weak)) {
        (Some(given), Some(wanted)) if implies(given, wanted) => true,
        _ => strong == weak,
    }
}

fn excludes(a: &Expr, b: &Expr) -> bool {
    if let (ExprKind::IsNull, [operand]) = b.parts()
        && operand.as_column().is_some()
    {
        return rejects_null(a, &b.columns());
    }
    match (as_bound(a), as_bound(b)) {
        (Some(given), Some((comparison, value))) => implies(given, (comparison.negated(), value)),
        _ => false,
    }
}

/// The comparison and the constant of `column < constant` and the like, unless NULL plays a part.
fn as_bound(expr: &Expr) -> Option<(Comparison, &Value)> {
    let (_, comparison, value) = expr.as_column_comparison()?;
    if comparison.is_null_safe() || value.is_null() {
        return None;
    }
    Some((comparison, value))
}
