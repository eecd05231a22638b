//! What each kind of join lets through, and what the bag does to the join.

use plan::{ColumnId, ColumnSet, Expr, ExprKind, Join, JoinKind, Op, Plan, Predicate, Side};

use super::bag::{Bag, Item};
use super::operators::COULD_FAIL;
use super::site::Site;
use super::*;
use crate::properties::dependencies::at_most_one_match;
use crate::properties::nulls::{never_null, rejects_null};

const SIDES: [Side; 2] = [Side::Right, Side::Left];

impl Site<'_> {
    pub fn operator(&mut self) -> &mut Join {
        self.join.as_mut().expect("the site is a join")
    }
}

impl Pushdown<'_, '_> {
    pub(super) fn join(&mut self, mut site: Site, mut pooled: bool) -> Plan {
        let plan = site.plan;
        let before = site.operator().kind;
        if let JoinKind::Mark(mark) = before
            && let Some(converted) = self.resolve_mark(&mut site, mark)
        {
            return self.push(&converted, site.above, false);
        }
        if before == JoinKind::Single && at_most_one_match(plan, Side::Right, self.cx) {
            site.operator().kind = JoinKind::Left;
            let sentence = "The subquery cannot give two rows for one outer row, so {} need not check: it is a LEFT JOIN.";
            site.applied(&SINGLE_TO_LEFT, sentence, &[plan], self.cx);
        }
        self.reject_padding(&mut site);
        let kind = site.operator().kind;
        pooled &= before == JoinKind::Inner;
        if kind == JoinKind::Inner {
            self.inner(&mut site, pooled)
        } else {
            self.preserving(&mut site, kind)
        }
        self.descend(site, kind == JoinKind::Inner)
    }

    #[inline(never)]
    fn reject_padding(&mut self, site: &mut Site) {
        let padded = match site.operator().kind {
            JoinKind::Left => &site.plan.inputs[1],
            JoinKind::Right => &site.plan.inputs[0],
            _ => return,
        };
        if let Some(item) = site
            .above
            .items
            .iter()
            .find(|item| rejects_null(&item.predicate.expr, padded.output()))
            .cloned()
        {
            let outer = site.show(self.cx).unwrap_or_else(|| site.plan.clone());
            *site.operator() = Join {
                kind: JoinKind::Inner,
                build: Side::Right,
                ..site.operator().clone()
            };
            let sentence = "{} is never true of a row padded with NULLs, so {} need pad none: it becomes an inner join.";
            site.applied(&OUTER_TO_INNER, sentence, &[&item, &outer], self.cx);
        }
    }

    #[inline(never)]
    fn inner(&mut self, site: &mut Site, pooled: bool) {
        let (plan, cx) = (site.plan, &mut *self.cx);
        if !pooled {
            derive::transitive(site, cx);
        }
        let spans =
            |item: &Item| !item.reads_only(&plan.inputs[0]) && !item.reads_only(&plan.inputs[1]);
        // Conditions that do not belong here leave with the bag, ahead of the filters that they guard.
        let mut strays = Bag {
            id: site.above.id,
            items: Vec::new(),
        };
        site.operator().conditions.retain(|condition| {
            let item = Item::new(condition.clone(), cx);
            let stays = spans(&item) && (!item.may_fail || is_key(plan, &item));
            if !stays {
                strays.add(item.predicate, cx);
            }
            stays
        });
        if !strays.items.is_empty() {
            strays.items.append(&mut site.above.items);
            site.above = strays;
        }

        // A hash join computes its keys for every row, whatever they might raise: the alternative is a cross product.
        site.above
            .items
            .iter_mut()
            .filter(|item| item.may_fail && is_key(plan, item))
            .for_each(|item| item.may_fail = false);
        let joining = site.take(false, &mut |item| spans(item));
        if !joining.is_empty() {
            let conditions = &mut site.operator().conditions;
            let sentence = match conditions.is_empty() {
                true => {
                    "The bag can take {} no further than {}, whose two sides it needs. With that condition, it is now a join."
                }
                false => {
                    "The bag can take {} no further than {}, whose two sides it needs, and adds it to the condition."
                }
            };
            for Item { predicate, .. } in &joining {
                if !conditions
                    .iter()
                    .any(|condition| condition.expr == predicate.expr)
                {
                    conditions.push(predicate.clone());
                }
            }
            site.applied(&INTO_CONDITION, sentence, &[&joining, plan], cx);
        }
        derive::implied_by_or(site, cx);
        for side in SIDES {
            let items = site.take(false, &mut |item| {
                item.reads_only(&plan.inputs[side.index()])
            });
            site.sink(
                side.index(),
                items,
                &INTO_SIDE,
                "The bag carries {} below {}, to the side with {}.",
                cx,
            );
        }
        site.refuse(&INTO_SIDE, COULD_FAIL, &|_| true, cx);
    }

    /// Every join but the inner: some side's rows do not depend on having a match.
    #[inline(never)]
    fn preserving(&mut self, site: &mut Site, kind: JoinKind) {
        let (plan, cx) = (site.plan, &mut *self.cx);
        if kind == JoinKind::Full {
            return site.refuse(
                &INTO_SIDE,
                "on either side, a row that it removed would come back as padding",
                &|_| true,
                cx,
            );
        }
        let (kept, other) = if kind == JoinKind::Right {
            (1, 0)
        } else {
            (0, 1)
        };
        for side in [other, kept] {
            let one_sided = |condition: &Predicate| {
                condition.expr.reads_only(plan.inputs[side].output())
                    && !cx.may_fail(&condition.expr)
            };
            if side == other || kind == JoinKind::Semi {
                let conditions = site
                    .operator()
                    .conditions
                    .extract_if(.., |condition| one_sided(condition));
                let items = conditions
                    .map(|condition| Item::new(condition, cx))
                    .collect();
                let sentence = "The condition {} sinks below {}, to {}: a row that fails it could match nothing.";
                site.sink(side, items, &CONDITION_INTO_SIDE, sentence, cx);
            } else if let Some(condition) = site
                .operator()
                .conditions
                .iter()
                .find(|condition| one_sided(condition))
            {
                let sentence = "The condition {} stays in {}: a row that fails it has no match, but is not removed.";
                cx.declined(&CONDITION_INTO_SIDE, plan, sentence, &[condition, plan]);
            }
        }
        let keeps_every_row = !matches!(
            kind,
            JoinKind::Semi | JoinKind::Anti | JoinKind::NullAwareAnti
        );
        let items = site.take(keeps_every_row, &mut |item| {
            item.reads_only(&plan.inputs[kept])
        });
        site.sink(
            kept,
            items,
            &INTO_SIDE,
            "The bag carries {} below {}, to the side with {}, whose rows come out as they went in.",
            cx,
        );
        derive::across(site, kept, cx);

        site.refuse(
            &INTO_SIDE,
            COULD_FAIL,
            &|item| item.reads_only(&plan.inputs[kept]),
            cx,
        );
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
        site.refuse(
            rule,
            reason,
            &|item| !item.reads_only(&plan.inputs[kept]),
            cx,
        );
    }

    /// If a filter keeps only the marked rows, or only the unmarked: the join that does the same.
    #[inline(never)]
    fn resolve_mark(&mut self, site: &mut Site, mark: ColumnId) -> Option<Plan> {
        let (position, wanted) =
            site.above
                .items
                .iter()
                .enumerate()
                .find_map(|(position, item)| {
                    mark_test(&item.predicate.expr)
                        .filter(|(column, _)| *column == mark)
                        .map(|(_, wanted)| (position, wanted))
                })?;
        let plan = site.plan;
        site.above.items.remove(position);
        let join = site.operator();
        let two_valued = || {
            join.test
                .iter()
                .all(|test| never_null(&test.expr, &plan.inputs, self.cx.env.facts))
        };
        let (kind, rule, sentence) = match wanted {
            true => (
                JoinKind::Semi,
                &MARK_TO_SEMI,
                "Only the rows that {} marks are wanted, so it becomes a semi join, which stops at the first match.",
            ),
            false if two_valued() => (
                JoinKind::Anti,
                &MARK_TO_ANTI,
                "Only the rows that {} finds no match for are wanted, so it becomes an anti join.",
            ),
            false => (
                JoinKind::NullAwareAnti,
                &MARK_TO_ANTI,
                "Only unmarked rows are wanted, so {} becomes an anti join. It must be null-aware: a NULL on either side makes NOT IN unknown.",
            ),
        };
        join.kind = kind;
        join.conditions
            .extend(join.test.take_if(|_| kind != JoinKind::NullAwareAnti));
        let mut converted = plan.with_op(Op::Join(join.clone()));
        if self.is_in_use(mark) {
            // The new projection reads the marks of the joins below, so those must stay too.
            self.marks_in_use
                .get_or_insert_default()
                .add_all(plan.output());
            converted = self.cx.project(plan.output(), converted, &|column| {
                (column == mark).then(|| Expr::boolean(wanted))
            });
        }
        if self.cx.is_recording() {
            self.cx.graft(site.top, &site.above.over(converted.clone()));
        }
        self.cx.report(rule, true, plan.id, sentence, &[plan]);
        Some(converted)
    }

    /// Whether anything reads the mark besides one filter that tests it.
    fn is_in_use(&mut self, mark: ColumnId) -> bool {
        let in_use = self.marks_in_use.get_or_insert_with(|| {
            let (mut tested, mut in_use) = (ColumnSet::default(), self.root.output().clone());
            self.root.walk(&mut |node| {
                let Op::Filter(predicates) = &node.op else {
                    return node
                        .op
                        .for_each_read_column(&mut |column| in_use.insert(column));
                };
                for predicate in predicates {
                    match mark_test(&predicate.expr) {
                        Some((column, _)) if !tested.contains(column) => tested.insert(column),
                        _ => predicate
                            .expr
                            .for_each_column(&mut |column| in_use.insert(column)),
                    }
                }
            });
            in_use
        });
        in_use.contains(mark)
    }
}

/// `m` or `NOT m`.
fn mark_test(expr: &Expr) -> Option<(ColumnId, bool)> {
    match expr.parts() {
        (ExprKind::Not, [operand]) => Some((operand.as_column()?, false)),
        _ => Some((expr.as_column()?, true)),
    }
}

/// Whether the filter would be a key of `join`, or of an inner join below it.
fn is_key(join: &Plan, item: &Item) -> bool {
    match join.inputs.iter().find(|input| item.reads_only(input)) {
        Some(input) => {
            input
                .as_join()
                .is_some_and(|join| join.kind == JoinKind::Inner)
                && is_key(input, item)
        }
        None => join.join_key(&item.predicate.expr).is_some(),
    }
}
