//! One operator while the bag is at it: the filters above it, and those already handed to its inputs.
//! Every state of a site is a valid plan, and steps show it as one.

use plan::{Join, NodeId, Op, Plan, Rule};
use smallvec::SmallVec;

use super::bag::{Bag, Item};
use crate::Context;
use crate::pipeline::Mention;

pub struct Site<'p> {
    pub plan: &'p Plan,
    /// The operator as it is now, if it is a join.
    pub join: Option<Join>,
    pub above: Bag,
    pub below: SmallVec<[Bag; 2]>,
    /// The root of the site in the plan that steps show.
    pub top: NodeId,
}

impl<'p> Site<'p> {
    pub fn new(plan: &'p Plan, above: Bag) -> Site<'p> {
        let top = above
            .id
            .filter(|_| !above.items.is_empty())
            .unwrap_or(plan.id);
        Site {
            plan,
            join: plan.as_join().cloned(),
            above,
            below: plan.inputs.iter().map(|_| Bag::default()).collect(),
            top,
        }
    }

    /// Takes out of the bag the filters that `passes`. One that can fail needs `same_rows`, meaning that
    /// it will see no value below that it does not see here, and must not overtake a guard.
    pub fn take(&mut self, same_rows: bool, passes: &mut dyn FnMut(&Item) -> bool) -> Vec<Item> {
        let mut unguarded = same_rows;
        let moves = |item: &mut Item| {
            let moves = (unguarded || !item.may_fail) && passes(item);
            unguarded &= moves;
            moves
        };
        self.above.items.extract_if(.., moves).collect()
    }

    /// The bag of one input. When the last filters leave, their operator goes with them.
    pub fn bag_of(&mut self, input: usize, cx: &mut Context) -> &mut Bag {
        if self.below[input].id.is_none() {
            let inherited = self.above.id.take_if(|_| self.above.items.is_empty());
            self.below[input].id = Some(inherited.unwrap_or_else(|| cx.ids.node()));
        }
        &mut self.below[input]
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
        let mentions: [&dyn Mention; 3] = [
            &items,
            shown.as_ref().unwrap_or(self.plan),
            &Tables(&self.plan.inputs[input]),
        ];
        cx.report(rule, true, self.plan.id, sentence, &mentions);
    }

    /// Brings the plan that steps show up to date, and returns the operator as it is shown.
    pub fn show(&mut self, cx: &mut Context) -> Option<Plan> {
        cx.journal.whole()?;
        let op = self
            .join
            .clone()
            .map_or_else(|| self.plan.op.clone(), Op::Join);
        let inputs = self
            .plan
            .inputs
            .iter()
            .zip(&self.below)
            .map(|(input, bag)| bag.over(input.clone()));
        let node = Plan::new(self.plan.id, self.plan.span, op, inputs);
        let shown = self.above.over(node.clone());
        cx.graft(std::mem::replace(&mut self.top, shown.id), &shown);
        cx.journal.bag = self
            .below
            .iter()
            .chain([&self.above])
            .flat_map(Bag::predicates)
            .collect();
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
        cx.report(rule, true, self.plan.id, sentence, mentions);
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
            let items: Vec<_> = self
                .above
                .items
                .iter()
                .filter(|item| concerned(item))
                .collect();
            cx.declined(
                rule,
                self.plan,
                "The bag leaves {} above {}: {}.",
                &[&items, shown.as_ref().unwrap_or(self.plan), &reason],
            );
        }
    }
}

/// Names a subtree by its tables.
pub struct Tables<'a>(pub &'a Plan);

impl Mention for Tables<'_> {
    fn mention(&self, sentence: &mut crate::pipeline::Sentence) {
        let mut leaves = Vec::new();
        self.0
            .walk(&mut |node| leaves.extend(node.inputs.is_empty().then_some(node)));
        sentence.aside(&leaves);
    }
}
