//! What each operator other than a join lets through.

use plan::{Aggregate, Assignment, ColumnSet, Expr, Op, SetKind, SetOperation, WindowCall};

use super::bag::Item;
use super::site::{Below, Site};
use super::*;
use crate::rewrite::build::{inline, rename};
use crate::rewrite::expression_rewriter::simplify;
use crate::rewrite::inspect::has_total;

pub const COULD_FAIL: &str = "further down it would meet rows that never reach it here, and one of them could raise an error";

#[inline(never)]
pub fn cross(site: &mut Site, cx: &mut Context) {
    match &site.plan.op {
        Op::Project(items) => {
            let moved = substitute(site, items, site.plan.output(), cx);
            if !moved.is_empty() {
                let sentence = "Pushdown carries {} through {}, in terms of its input.";
                site.applied(&THROUGH_PROJECTION, sentence, &[&moved, site.plan], cx);
            }
        }
        Op::Aggregate(aggregate) => cross_aggregate(site, aggregate, cx),
        Op::Window(calls) => cross_window(site, calls, cx),
        Op::Sort(_) => {
            let items = site.take(Below::SameValues, &mut |_| true);
            let sentence =
                "Pushdown carries {} below {}, towards {}, so that fewer rows are sorted.";
            site.sink(0, items, &THROUGH_ORDER, sentence, cx);
        }
        Op::Limit { .. } | Op::TopN { .. } => {
            let reason = "filtering first would let other rows take the places of those removed";
            site.refuse(&THROUGH_ORDER, reason, &|_| true, cx);
        }
        Op::With(_) => {
            let items = site.take(Below::SameValues, &mut |_| true);
            let sentence = "Pushdown carries {} past the definition of {}, towards {}.";
            site.sink(1, items, &THROUGH_WITH, sentence, cx);
        }
        Op::SetOperation(set) if set.recursive.is_some() => {
            let reason = "a row that it removes could have led to others that it keeps";
            site.refuse(&THROUGH_SET, reason, &|_| true, cx);
        }
        Op::SetOperation(set) => copy_to_inputs(site, set, cx),
        _ => {}
    }
}

fn cross_aggregate(site: &mut Site, aggregate: &Aggregate, cx: &mut Context) {
    if has_total(aggregate) {
        let reason = "a total over everything is a row even when no row is left to add up";
        return site.refuse(&THROUGH_AGGREGATE, reason, &|_| true, cx);
    }
    // A key that some grouping set lacks is NULL in that set's rows.
    let mut keys = ColumnSet::default();
    for (position, group) in aggregate.groups.iter().enumerate() {
        let mut sets = aggregate.grouping_sets.iter().flat_map(|all| &all.sets);
        if sets.all(|set| set.contains(&position)) {
            keys.insert(group.column);
        }
    }
    let moved = substitute(site, &aggregate.groups, &keys, cx);
    if !moved.is_empty() {
        let sentence =
            "Pushdown carries {} below {}: a test of the group keys keeps or drops whole groups.";
        site.applied(&THROUGH_AGGREGATE, sentence, &[&moved, site.plan], cx);
    }
    let reason = "it reads something that exists only once the rows are grouped";
    let reads_more = |item: &Item| !item.columns.is_subset(&keys);
    site.refuse(&THROUGH_AGGREGATE, reason, &reads_more, cx);
}

fn cross_window(site: &mut Site, calls: &[WindowCall], cx: &mut Context) {
    let all = calls.iter().flat_map(|call| &call.partition);
    let shared = all.filter(|key| calls.iter().all(|call| call.partition.contains(key)));
    let keys: ColumnSet = shared.filter_map(Expr::as_column).collect();
    let reads_keys = |item: &Item| item.columns.is_subset(&keys);
    let items = site.take(Below::SameValues, &mut |item| reads_keys(item));
    let sentence = "Pushdown carries {} below {}, towards {}: it keeps or drops whole partitions.";
    site.sink(0, items, &THROUGH_WINDOW, sentence, cx);
    let reason = "removing some rows of a partition would change the window's values in the others";
    site.refuse(&THROUGH_WINDOW, reason, &|item| !reads_keys(item), cx);
}

/// Sinks the filters that read only `columns`, each replaced by its definition. Returns them as they were.
fn substitute(
    site: &mut Site,
    definitions: &[Assignment],
    columns: &ColumnSet,
    cx: &mut Context,
) -> Vec<Item> {
    let mut inlined = Vec::new();
    let items = site.take(Below::SameValues, &mut |item| {
        if item.columns.is_subset(columns)
            && let Some(expr) = inline(&item.predicate.expr, definitions)
        {
            inlined.push(expr);
            return true;
        }
        false
    });
    for (Item { predicate, .. }, mut expr) in items.iter().zip(inlined) {
        let bag = site.bag_of(0, cx);
        if !expr.same(&predicate.expr) {
            expr = simplify(&expr, cx);
        }
        bag.add(predicate.with_expr(expr), cx);
    }
    items
}

fn copy_to_inputs(site: &mut Site, set: &SetOperation, cx: &mut Context) {
    let below = match set.kind {
        SetKind::Union => Below::SameValues,
        SetKind::Intersect | SetKind::Except => Below::MoreValues,
    };
    let items = site.take(below, &mut |_| true);
    if !items.is_empty() {
        for (input, sources) in set.sources.iter().enumerate() {
            for Item { predicate, .. } in &items {
                let expr = rename(&predicate.expr, &set.columns, sources);
                let copy = if input == 0 {
                    predicate.with_expr(expr)
                } else {
                    cx.ids.predicate(expr, predicate.span)
                };
                site.bag_of(input, cx).add(copy, cx);
            }
        }
        let sentence = "Each input of {} gets its own copy of {}.";
        site.applied(&THROUGH_SET, sentence, &[site.plan, &items], cx);
    }
    site.refuse(&THROUGH_SET, COULD_FAIL, &|_| true, cx);
}
