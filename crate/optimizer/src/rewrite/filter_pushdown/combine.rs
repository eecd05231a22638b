//! Puts the bag down as a filter, without what is redundant, or as no rows if it contradicts itself.

use plan::{ExprKind, Plan};

use super::bag::{Bag, Item};
use super::*;
use crate::properties::bounds::implies;
use crate::rewrite::build::truth;

/// Filters are compared in pairs, so only this many are.
const MOST_COMPARED: usize = 64;

#[inline(never)]
pub fn put_down(mut bag: Bag, input: Plan, cx: &mut Context) -> Plan {
    let Some(id) = bag.id.filter(|_| !bag.items.is_empty()) else {
        return input;
    };
    if let Some(hopeless) = bag
        .items
        .iter()
        .find(|item| truth(&item.predicate.expr) == Some(false))
    {
        let empty = cx.empty(&input);
        return cx.applied(
            &CONTRADICTION,
            &bag.over(input),
            empty,
            "No row can pass {}, so nothing below it need be read.",
            &[hopeless],
        );
    }
    let pair = |bag: &Bag, related: fn(&Item, &Item) -> bool| {
        let items = || bag.items.iter().take(MOST_COMPARED).enumerate();
        items().find_map(|(i, a)| {
            items()
                .position(|(j, b)| i != j && a.columns == b.columns && related(a, b))
                .map(|j| (i, j))
        })
    };
    if let Some((a, b)) = pair(&bag, excludes) {
        let empty = cx.empty(&input);
        let sentence = "No row can pass both {} and {}, so nothing below them need be read.";
        return cx.applied(
            &CONTRADICTION,
            &bag.over(input),
            empty,
            sentence,
            &[&bag.items[a], &bag.items[b]],
        );
    }
    while let Some((strong, weak)) = pair(&bag, includes) {
        // The stronger filter takes the earlier place, where the weaker may have been a guard.
        let kept = strong.min(weak);
        bag.items.swap(strong, kept);
        let dropped = bag.items.remove(strong.max(weak));
        cx.graft(id, &bag.over(input.clone()));
        cx.report(
            &REDUNDANT,
            true,
            id,
            "{} is dropped: {} already implies it.",
            &[&dropped, &bag.items[kept]],
        );
    }
    bag.over(input)
}

fn includes(strong: &Item, weak: &Item) -> bool {
    strong.predicate.expr == weak.predicate.expr || compare(strong, weak, false)
}

fn excludes(a: &Item, b: &Item) -> bool {
    let wants_null = matches!(b.predicate.expr.parts(), (ExprKind::IsNull, [operand]) if operand.as_column().is_some());
    compare(a, b, true)
        || (wants_null && crate::properties::nulls::rejects_null(&a.predicate.expr, &b.columns))
}

/// Whether, of two comparisons of one column with constants, the first implies the second or its negation.
fn compare(first: &Item, second: &Item, negated: bool) -> bool {
    let [first, second] = [first, second].map(|item| {
        item.predicate
            .expr
            .as_column_comparison()
            .filter(|(_, comparison, value)| !comparison.is_null_safe() && !value.is_null())
    });
    first
        .zip(second)
        .is_some_and(|((_, given, a), (_, wanted, b))| {
            implies(
                (given, a),
                (if negated { wanted.negated() } else { wanted }, b),
            )
        })
}
