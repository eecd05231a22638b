//! What each kind of join lets through, and what the bag does to the join.

use plan::{Join, JoinKind, Plan, Predicate, Side};

use super::bag::{Bag, Item};
use super::operators::COULD_FAIL;
use super::site::{Below, Site};
use super::*;
use crate::properties::dependencies::at_most_one_match;
use crate::properties::nulls::rejects_null;
use crate::rewrite::build::with_kind;
use crate::rewrite::inspect::is_kind;

impl Site<'_> {
    pub fn operator(&mut self) -> &mut Join {
        self.join.as_mut().expect("the site is a join")
    }
}

impl Pushdown<'_, '_> {
    pub(super) fn join(&mut self, mut site: Site, parent: Parent) -> Plan {
        let plan = site.plan;
        let before = site.operator().kind;
        if let JoinKind::Mark(mark) = before
            && let Some(converted) = self.resolve_mark(&mut site, mark)
        {
            return self.push(&converted, site.above, Parent::Other);
        }
        if before == JoinKind::Single && at_most_one_match(plan, Side::Right, self.cx) {
            site.operator().kind = JoinKind::Left;
            let sentence = "The subquery cannot give two rows for one outer row, so {} need not check: it is a LEFT JOIN.";
            site.applied(&SINGLE_TO_LEFT, sentence, &[plan], self.cx);
        }
        outer_to_inner(&mut site, self.cx);
        if site.operator().kind != JoinKind::Inner {
            cross_non_inner(&mut site, self.cx);
            return self.descend(site, Parent::Other);
        }
        if parent != Parent::InnerJoin || before != JoinKind::Inner {
            derive::transitive(&mut site, self.cx);
        }
        cross_inner(&mut site, self.cx);
        self.descend(site, Parent::InnerJoin)
    }
}

#[inline(never)]
fn outer_to_inner(site: &mut Site, cx: &mut Context) {
    let padded = match site.operator().kind {
        JoinKind::Left => site.plan.inputs[1].output(),
        JoinKind::Right => site.plan.inputs[0].output(),
        _ => return,
    };
    let rejects = |item: &&Item| rejects_null(&item.predicate.expr, padded);
    if let Some(item) = site.above.items.iter().find(rejects).cloned() {
        let outer = site.show(cx).unwrap_or_else(|| site.plan.clone());
        site.join = Some(with_kind(site.operator(), JoinKind::Inner));
        let sentence = "{} is never true of a row padded with NULLs, so {} need pad none: it becomes an inner join.";
        site.applied(&OUTER_TO_INNER, sentence, &[&item, &outer], cx);
    }
}

#[inline(never)]
fn cross_inner(site: &mut Site, cx: &mut Context) {
    let plan = site.plan;
    let mut spans = |item: &Item| !plan.inputs.iter().any(|input| item.reads_only(input));
    // Conditions that do not belong here leave with the bag, ahead of the filters that they guard.
    let mut leaving = Bag {
        id: site.above.id,
        items: Vec::new(),
    };
    site.operator().conditions.retain(|condition| {
        let item = Item::new(condition.clone(), cx);
        let stays = spans(&item) && (!item.may_fail || is_key(plan, &item));
        if !stays {
            leaving.add(item.predicate, cx);
        }
        stays
    });
    if !leaving.items.is_empty() {
        leaving.items.append(&mut site.above.items);
        site.above = leaving;
    }

    // A hash join computes its keys for every row, whatever they might raise: the alternative is a cross product.
    for item in &mut site.above.items {
        item.may_fail = item.may_fail && !is_key(plan, item);
    }
    let joining = site.take(Below::MoreValues, &mut spans);
    if !joining.is_empty() {
        let conditions = &mut site.operator().conditions;
        let sentence = if conditions.is_empty() {
            "Pushdown can take {} no further than {}, whose two sides it needs. With that condition, it is now a join."
        } else {
            "Pushdown can take {} no further than {}, whose two sides it needs, and adds it to the condition."
        };
        for Item { predicate, .. } in &joining {
            if conditions.iter().all(|known| known.expr != predicate.expr) {
                conditions.push(predicate.clone());
            }
        }
        site.applied(&INTO_CONDITION, sentence, &[&joining, plan], cx);
    }
    derive::implied_by_or(site, cx);
    for (index, input) in plan.inputs.iter().enumerate().rev() {
        let items = site.take(Below::MoreValues, &mut |item| item.reads_only(input));
        let sentence = "Pushdown carries {} below {}, to the side with {}.";
        site.sink(index, items, &INTO_SIDE, sentence, cx);
    }
    site.refuse(&INTO_SIDE, COULD_FAIL, &|_| true, cx);
}

/// Every join but the inner has a preserved side, whose rows come out as they went in.
#[inline(never)]
fn cross_non_inner(site: &mut Site, cx: &mut Context) {
    let (plan, kind) = (site.plan, site.operator().kind);
    let (preserved, other) = match kind {
        JoinKind::Full => {
            let reason = "on either side, a row that it removed would come back as padding";
            return site.refuse(&INTO_SIDE, reason, &|_| true, cx);
        }
        JoinKind::Right => (1, 0),
        _ => (0, 1),
    };
    for side in [other, preserved] {
        let columns = plan.inputs[side].output();
        let one_sided = |p: &Predicate| p.expr.reads_only(columns) && !cx.may_fail(&p.expr);
        let conditions = &mut site.operator().conditions;
        if side == other || kind == JoinKind::Semi {
            let sinking = conditions.extract_if(.., |condition| one_sided(condition));
            let items = sinking.map(|condition| Item::new(condition, cx)).collect();
            let sentence =
                "The condition {} sinks below {}, to {}: a row that fails it could match nothing.";
            site.sink(side, items, &CONDITION_INTO_SIDE, sentence, cx);
        } else if let Some(condition) = conditions.iter().find(|condition| one_sided(condition)) {
            let sentence = "The condition {} stays in {}: a row that fails it has no match, but is not removed.";
            cx.declined(&CONDITION_INTO_SIDE, plan, sentence, &[condition, plan]);
        }
    }
    let below = match kind {
        JoinKind::Semi | JoinKind::Anti | JoinKind::NullAwareAnti => Below::MoreValues,
        _ => Below::SameValues,
    };
    let mut reads_preserved = |item: &Item| item.reads_only(&plan.inputs[preserved]);
    let items = site.take(below, &mut reads_preserved);
    let sentence =
        "Pushdown carries {} below {}, to the side with {}, whose rows come out as they went in.";
    site.sink(preserved, items, &INTO_SIDE, sentence, cx);
    derive::across(site, preserved, cx);

    site.refuse(&INTO_SIDE, COULD_FAIL, &reads_preserved, cx);
    let (rule, reason) = match kind {
        JoinKind::Mark(_) => (
            &MARK_TO_SEMI,
            "it may keep a row with a match or without, so every row needs its mark",
        ),
        JoinKind::Single => (
            &SINGLE_TO_LEFT,
            "the join must still see every match, to raise an error on a second one",
        ),
        _ => (
            &OUTER_TO_INNER,
            "it accepts the rows that are padded with NULLs",
        ),
    };
    site.refuse(rule, reason, &|item| !reads_preserved(item), cx);
}

/// Whether the filter would be a key of `join`, or of an inner join below it.
fn is_key(join: &Plan, item: &Item) -> bool {
    match join.inputs.iter().find(|input| item.reads_only(input)) {
        Some(input) => is_kind(input, JoinKind::Inner) && is_key(input, item),
        None => join.join_key(&item.predicate.expr).is_some(),
    }
}
