//! Carries a bag of filters down the plan. Each operator lets through those that it can, and the rest
//! are put down above it.
//!
//! It would be wrong to sink a filter below an operator whose other rows depend on the rows that it
//! removes (a LIMIT, a window, an aggregate with no groups), or into the padded side of an outer join,
//! where a removed row comes back as NULLs. A filter that can raise an error also stays wherever
//! sinking would show it more rows.

mod bag;
mod combine;
mod constants;
mod derive;
mod joins;
mod marks;
mod operators;
mod site;

use plan::{ColumnSet, Op, Plan, Result};

use self::bag::Bag;
pub(crate) use self::derive::restriction;
use self::site::Site;
use super::build::in_place_of;
use crate::Context;
use crate::pipeline::{Features, rules};

rules! {
    MERGE = "merge_filters": "σp(σq(A)) → σq∧p(A)",
    THROUGH_PROJECTION = "through_projection": "σp(πf(A)) → πf(σp∘f(A))",
    THROUGH_AGGREGATE = "through_aggregate": "σp(γg(A)) → γg(σp(A)), if p reads only g",
    THROUGH_WINDOW = "through_window": "σp(ωk(A)) → ωk(σp(A)), if p reads only the partition k",
    THROUGH_ORDER = "through_order": "σp(τ(A)) → τ(σp(A)), but never below a LIMIT",
    THROUGH_SET = "through_set_operation": "σp(A ∪ B) → σp(A) ∪ σp(B)",
    THROUGH_WITH = "through_with": "σp(WITH w: A) → WITH w: σp(A)",
    INTO_SIDE = "into_join_side": "σp(A ⋈ B) → σp(A) ⋈ B, if p reads only A",
    INTO_CONDITION = "into_join_condition": "σp(A × B) → A ⋈p B",
    CONDITION_INTO_SIDE = "condition_into_side": "A LEFT JOIN B ON p ∧ q → A LEFT JOIN σq(B) ON p",
    OUTER_TO_INNER = "outer_to_inner": "σp(A LEFT JOIN B) → σp(A ⋈ B), if p rejects B's NULLs",
    SINGLE_TO_LEFT = "single_to_left": "A SINGLE JOIN B → A LEFT JOIN B, if no row can match twice",
    MARK_TO_SEMI = "mark_to_semi": "σm(A MARKm JOIN B) → A SEMI JOIN B",
    MARK_TO_ANTI = "mark_to_anti": "σ¬m(A MARKm JOIN B) → A ANTI JOIN B",
    TRANSITIVE = "transitive_filter": "x = y ∧ x < c ⇒ y < c",
    IMPLIED_BY_OR = "join_dependent_filter": "(pA ∧ qB) ∨ (rA ∧ sB) ⇒ pA ∨ rA",
    REDUNDANT = "redundant_filter": "x > 5 ∧ x > 1 → x > 5",
    CONTRADICTION = "contradiction": "σx=1∧x=2(A) → ∅",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(push_down(plan, plan, cx))
}

/// Sinks the filters within `subtree`, which is part of `root`. Other passes call this for the filters
/// that they have made or freed.
pub(crate) fn push_down(subtree: &Plan, root: &Plan, cx: &mut Context) -> Plan {
    // A condition that moves may read a column where a join used to drop it.
    let mut subtree = subtree.clone();
    if cx.plan_has(Features::DROPPED_COLUMNS) {
        subtree = super::column_lifetime::keep_all(&subtree);
    }
    let mut pushdown = Pushdown {
        cx,
        root,
        marks_in_use: None,
    };
    let pushed = pushdown.push(&subtree, Bag::default(), Parent::Other);
    let cx = &mut *pushdown.cx;
    if !cx.rewrites_as_postgres() || !cx.env.settings.passes.derive_filters || cx.has_searched() {
        return pushed;
    }
    let fixed = constants::propagate(&pushed, cx);
    if fixed.same(&pushed) {
        fixed
    } else {
        pushdown.push(&fixed, Bag::default(), Parent::Other)
    }
}

/// What the bag comes down from.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    /// It has already derived the filters that follow from the inner joins directly below it.
    InnerJoin,
    Other,
}

struct Pushdown<'a, 'c> {
    cx: &'a mut Context<'c>,
    root: &'a Plan,
    /// Found when the first mark join is converted.
    marks_in_use: Option<ColumnSet>,
}

impl Pushdown<'_, '_> {
    /// `plan` with the bag's filters and its own sunk into it.
    ///
    /// This recurses once for each operator on a browser's small stack, so its helpers are never inlined.
    fn push(&mut self, plan: &Plan, bag: Bag, parent: Parent) -> Plan {
        if bag.items.is_empty() && plan.inputs.is_empty() {
            return plan.clone();
        }
        let mut site = Site::new(plan, bag);
        match &plan.op {
            Op::Filter(_) => return self.absorb(plan, site.above),
            _ if site.above.always_false().is_some() => {
                return combine::put_down(site.above, plan.clone(), self.cx);
            }
            Op::Join(_) => return self.join(site, parent),
            _ if site.above.items.is_empty() => {}
            _ => operators::cross(&mut site, self.cx),
        }
        self.descend(site, Parent::Other)
    }

    /// Puts a filter operator's predicates into the bag, ahead of those from above.
    fn absorb(&mut self, filter: &Plan, above: Bag) -> Plan {
        let mut bag = Bag {
            id: Some(filter.id),
            items: Vec::with_capacity(filter.op.predicates().len() + above.items.len()),
        };
        for predicate in filter.op.predicates() {
            bag.add(predicate.clone(), self.cx);
        }
        let alone = above.items.is_empty();
        if let Some(top) = above.node() {
            let count = above.items.len();
            bag.items.extend(above.items);
            if self.cx.is_recording() {
                self.cx.graft(top, &bag.over(filter.input().clone()));
                self.cx.journal.bag = bag.predicates();
            }
            let (found, carried) = bag.items.split_at(bag.items.len() - count);
            let sentence = "Pushdown, carrying {}, meets another filter and picks up {}.";
            self.cx
                .report_applied(&MERGE, filter.id, sentence, &[&carried, &found]);
        }
        let pushed = self.push(filter.input(), bag, Parent::Other);
        let unmoved = alone
            && pushed.id == filter.id
            && pushed.input().same(filter.input())
            && pushed.op == filter.op;
        if unmoved { filter.clone() } else { pushed }
    }

    /// Carries each input's bag on down, and puts down what stayed.
    fn descend(&mut self, site: Site, parent: Parent) -> Plan {
        let plan = site.plan;
        let bags = plan.inputs.iter().zip(site.below);
        let inputs = bags.map(|(input, bag)| self.push(input, bag, parent));
        let node = match site.join {
            Some(join) if plan.as_join() != Some(&join) => {
                in_place_of(plan, Op::Join(join), inputs)
            }
            _ => plan.with_inputs(inputs),
        };
        combine::put_down(site.above, node, self.cx)
    }
}
