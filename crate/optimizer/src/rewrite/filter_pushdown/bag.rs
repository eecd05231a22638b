//! The filters that are being carried.

use plan::{ColumnSet, NodeId, Op, Plan, Predicate};

use crate::Context;
use crate::pipeline::{Mention, Sentence};
use crate::rewrite::build::span_of;
use crate::rewrite::inspect::truth;

#[derive(Clone)]
pub struct Item {
    pub predicate: Predicate,
    pub columns: ColumnSet,
    pub may_fail: bool,
}

impl Item {
    pub fn new(predicate: Predicate, cx: &Context) -> Item {
        Item {
            columns: predicate.expr.columns(),
            may_fail: cx.may_fail(&predicate.expr),
            predicate,
        }
    }

    pub fn reads_only(&self, plan: &Plan) -> bool {
        self.columns.is_subset(plan.output())
    }
}

impl Mention for Item {
    fn mention(&self, sentence: &mut Sentence) {
        self.predicate.mention(sentence);
    }
}

#[derive(Default)]
pub struct Bag {
    /// The filter operator that steps show the bag as, and that it ends as. It has one if it has items.
    pub id: Option<NodeId>,
    /// In the order in which they are tested: an earlier one may guard a later one against an error.
    pub items: Vec<Item>,
}

impl Bag {
    #[inline(never)]
    pub fn add(&mut self, predicate: Predicate, cx: &mut Context) {
        self.id.get_or_insert_with(|| cx.ids.node());
        if predicate.expr.conjuncts().len() == 1 && truth(&predicate.expr) != Some(true) {
            self.items.push(Item::new(predicate, cx));
        } else {
            for part in cx.split(&predicate) {
                self.items.push(Item::new(part, cx));
            }
        }
    }

    /// The id of the bag's filter operator. An empty bag is no operator.
    pub fn node(&self) -> Option<NodeId> {
        if self.items.is_empty() { None } else { self.id }
    }

    pub fn always_false(&self) -> Option<&Item> {
        let mut items = self.items.iter();
        items.find(|item| truth(&item.predicate.expr) == Some(false))
    }

    #[inline(never)]
    pub fn predicates(&self) -> Vec<Predicate> {
        let items = self.items.iter();
        items.map(|item| item.predicate.clone()).collect()
    }

    /// The bag as a filter on `input`.
    #[inline(never)]
    pub fn over(&self, input: Plan) -> Plan {
        let Some(id) = self.node() else {
            return input;
        };
        let predicates = self.predicates();
        Plan::new(id, span_of(&predicates), Op::Filter(predicates), [input])
    }
}
