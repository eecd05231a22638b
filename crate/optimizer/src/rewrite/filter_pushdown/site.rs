//! One operator while the bag is at it: the filters above it, and those already handed to its inputs.
//! Every state of a site is a valid plan, and steps show it as one.

use plan::{Join, NodeId, Op, Plan, Rule};
use smallvec::SmallVec;

use super::bag::{Bag, Item};
use crate::Context;
use crate::pipeline::{Mention, Tables};
use crate::rewrite::build::in_place_of;

pub struct Site<'p> {
    pub plan: &'p Plan,
    /// The operator as it is now, if it is a join.
    pub join: Option<Join>,
    pub above: Bag,
    pub below: SmallVec<[Bag; 2]>,
    /// The root of the site in the plan that steps show.
    pub top: NodeId,
}

/// The values that a filter would see below the operator, against those that it sees above.
#[derive(PartialEq)]
pub enum Below {
    SameValues,
    MoreValues,
}

impl<'p> Site<'p> {
    pub fn new(plan: &'p Plan, above: Bag) -> Site<'p> {
        let top = above.node().unwrap_or(plan.id);
        Site {
            plan,
            join: plan.as_join().cloned(),
            above,
            below: plan.inputs.iter().map(|_| Bag::default()).collect(),
            top,
        }
    }

    /// Takes out of the bag the filters that `can_cross`. One that can fail must see no new value below,
    /// and must not overtake a filter that stays, which may guard it.
    pub fn take(&mut self, below: Below, can_cross: &mut dyn FnMut(&Item) -> bool) -> Vec<Item> {
        let mut is_safe = below == Below::SameValues;
        let moves = |item: &mut Item| {
            let moves = (is_safe || !item.may_fail) && can_cross(item);
            is_safe &= moves;
            moves
        };
        self.above.items.extract_if(.., moves).collect()
    }

    /// The bag of one input. When the last filters leave, their operator goes with them.
    pub fn bag_of(&mut self, input: usize, cx: &mut Context) -> &mut Bag {
        let bag = &mut self.below[input];
        if bag.id.is_none() && self.above.items.is_empty() {
            bag.id = self.above.id.take();
        }
        bag.id.get_or_insert_with(|| cx.ids.node());
        bag
    }

    /// Hands `items` to an input as they are. The sentence names them, this operator and that input.
    pub fn sink(
        &mut self,
        input: usize,
        mut items: Vec<Item>,
        rule: &'static Rule,
        sentence: &str,
        cx: &mut Context,
    ) {
        if items.is_empty() {
            return;
        }
        let bag = &mut self.bag_of(input, cx).items;
        let start = bag.len();
        if start == 0 {
            *bag = items
        } else {
            bag.append(&mut items)
        }
        let shown = self.show(cx);
        let items = &self.below[input].items[start..];
        let operator = shown.as_ref().unwrap_or(self.plan);
        let tables = Tables(&self.plan.inputs[input]);
        cx.report_applied(rule, self.plan.id, sentence, &[&items, operator, &tables]);
    }

    /// Brings the plan that steps show up to date, and returns the operator as it is shown.
    pub fn show(&mut self, cx: &mut Context) -> Option<Plan> {
        cx.journal.whole()?;
        let op = match &self.join {
            Some(join) => Op::Join(join.clone()),
            None => self.plan.op.clone(),
        };
        let bags = self.below.iter().zip(&self.plan.inputs);
        let inputs = bags.map(|(bag, input)| bag.over(input.clone()));
        let node = in_place_of(self.plan, op, inputs);
        let shown = self.above.over(node.clone());
        cx.graft(std::mem::replace(&mut self.top, shown.id), &shown);
        let bags = self.below.iter().chain([&self.above]);
        cx.journal.bag = bags.flat_map(Bag::predicates).collect();
        Some(node)
    }

    pub fn applied(
        &mut self,
        rule: &'static Rule,
        sentence: &str,
        mentions: &[&dyn Mention],
        cx: &mut Context,
    ) {
        self.show(cx);
        cx.report_applied(rule, self.plan.id, sentence, mentions);
    }

    /// Says why the filters that are `concerned` stay above the operator.
    pub fn refuse(
        &mut self,
        rule: &'static Rule,
        reason: &str,
        concerned: &dyn Fn(&Item) -> bool,
        cx: &mut Context,
    ) {
        if cx.is_recording() && self.above.items.iter().any(concerned) {
            let shown = self.show(cx);
            let operator = shown.as_ref().unwrap_or(self.plan);
            let items: Vec<_> = self.above.items.iter().filter(|i| concerned(i)).collect();
            let sentence = "Pushdown leaves {} above {}: {}.";
            cx.declined(rule, self.plan, sentence, &[&items, operator, &reason]);
        }
    }
}
