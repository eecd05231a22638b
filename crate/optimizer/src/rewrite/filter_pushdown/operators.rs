//! What each operator other than a join lets through.

use plan::{Assignment, ColumnSet, Op, Rule, SetKind, SetOperation};

use super::bag::Item;
use super::site::Site;
use super::*;
use crate::rewrite::build::{inline, rename};
use crate::rewrite::expression_rewriter::simplify;

pub const COULD_FAIL: &str = "further down it would meet rows that never reach it here, and one of them could raise an error";

#[inline(never)]
pub fn cross(site: &mut Site, cx: &mut Context) {
    match &site.plan.op {
        Op::Project(items) => {
            let sentence = "The bag carries {} through {}, in terms of its input.";
            substitute(
                site,
                items,
                site.plan.output(),
                &THROUGH_PROJECTION,
                sentence,
                cx,
            );
        }
        Op::Aggregate(aggregate) => {
            let sets = aggregate
                .grouping_sets
                .iter()
                .flat_map(|grouping| &grouping.sets);
            if aggregate.groups.is_empty() || sets.clone().any(Vec::is_empty) {
                let reason = "a total over everything is a row even when no row is left to add up";
                return site.refuse(&THROUGH_AGGREGATE, reason, &|_| true, cx);
            }
            let everywhere = (0..aggregate.groups.len())
                .filter(|group| sets.clone().all(|set| set.contains(group)));
            let keys: ColumnSet = everywhere
                .map(|group| aggregate.groups[group].column)
                .collect();
            let sentence = "The bag carries {} below {}: a test of the group keys keeps or drops whole groups.";
            substitute(
                site,
                &aggregate.groups,
                &keys,
                &THROUGH_AGGREGATE,
                sentence,
                cx,
            );
            let reason = "it reads something that exists only once the rows are grouped";
            site.refuse(
                &THROUGH_AGGREGATE,
                reason,
                &|item| !item.columns.is_subset(&keys),
                cx,
            );
        }
        Op::Window(calls) => {
            let shared = calls
                .iter()
                .flat_map(|call| &call.partition)
                .filter(|key| calls.iter().all(|call| call.partition.contains(key)));
            let keys: ColumnSet = shared.filter_map(|key| key.as_column()).collect();
            let items = site.take(true, &mut |item| item.columns.is_subset(&keys));
            site.sink(
                0,
                items,
                &THROUGH_WINDOW,
                "The bag carries {} below {}, towards {}: it keeps or drops whole partitions.",
                cx,
            );
            let reason =
                "removing some rows of a partition would change the window's values in the others";
            site.refuse(
                &THROUGH_WINDOW,
                reason,
                &|item| !item.columns.is_subset(&keys),
                cx,
            );
        }
        Op::Sort(_) => {
            let items = site.take(true, &mut |_| true);
            site.sink(
                0,
                items,
                &THROUGH_ORDER,
                "The bag carries {} below {}, towards {}, so that fewer rows are sorted.",
                cx,
            );
        }
        Op::Limit { .. } | Op::TopN { .. } => {
            site.refuse(
                &THROUGH_ORDER,
                "filtering first would let other rows take the places of those removed",
                &|_| true,
                cx,
            );
        }
        Op::With(_) => {
            let items = site.take(true, &mut |_| true);
            site.sink(
                1,
                items,
                &THROUGH_WITH,
                "The bag carries {} past the definition of {}, towards {}.",
                cx,
            );
        }
        Op::SetOperation(set) if set.recursive.is_some() => {
            site.refuse(
                &THROUGH_SET,
                "a row that it removes could have led to others that it keeps",
                &|_| true,
                cx,
            );
        }
        Op::SetOperation(set) => copy_to_inputs(site, set, cx),
        _ => {}
    }
}

/// Sinks the filters that read only `passable`, with each column replaced by its definition.
fn substitute(
    site: &mut Site,
    definitions: &[Assignment],
    passable: &ColumnSet,
    rule: &'static Rule,
    sentence: &str,
    cx: &mut Context,
) {
    let mut inlined = Vec::new();
    let items = site.take(true, &mut |item| {
        let expr = item
            .columns
            .is_subset(passable)
            .then(|| inline(&item.predicate.expr, definitions));
        expr.flatten().map(|expr| inlined.push(expr)).is_some()
    });
    if items.is_empty() {
        return;
    }
    let bag = site.bag_of(0, cx);
    for (Item { predicate, .. }, expr) in items.iter().zip(inlined) {
        let expr = if expr.same(&predicate.expr) {
            expr
        } else {
            simplify(&expr, cx)
        };
        bag.add(predicate.with_expr(expr), cx);
    }
    site.applied(rule, sentence, &[&items, site.plan], cx);
}

fn copy_to_inputs(site: &mut Site, set: &SetOperation, cx: &mut Context) {
    let items = site.take(set.kind == SetKind::Union, &mut |_| true);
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
        site.applied(
            &THROUGH_SET,
            "Each input of {} gets its own copy of {}.",
            &[site.plan, &items],
            cx,
        );
    }
    site.refuse(&THROUGH_SET, COULD_FAIL, &|_| true, cx);
}
