//! Sort orders as lists of classes, and which of them are worth keeping.

use std::rc::Rc;

use plan::{Expr, SortKey};
use search::{Order, OrderKey, RelSet, SortClass};

use crate::fork::{Clauses, JoinBlock, unpadded};
use crate::properties::casts::{is_same, uncast};

pub struct Orders {
    clauses: Rc<Clauses>,
    /// The keys that are in no class of the joins. They are numbered after those.
    others: Vec<(Expr, RelSet)>,
    /// For each class, the relations that a merge join on it may still have to meet.
    partners: Vec<RelSet>,
    /// The relations that no outer join pads.
    unpadded: RelSet,
    /// The order that the operator above the joins would like its input in.
    pub wanted: Order,
    /// The keys of GROUP BY and of DISTINCT, which can use any order of them.
    pub in_any_order: [Order; 2],
}

impl Orders {
    pub fn new(block: &JoinBlock, clauses: &Rc<Clauses>) -> Orders {
        let classes = clauses.classes.iter();
        let joined = classes.map(|it| {
            if it.makes_joins() {
                it.relations
            } else {
                RelSet::EMPTY
            }
        });
        let mut partners: Vec<RelSet> = joined.collect();
        for (_, clause) in clauses.loose() {
            for side in clause.sides.iter().flatten() {
                partners[usize::from(side.class)] |= clause.needs;
            }
        }
        Orders {
            clauses: clauses.clone(),
            others: Vec::new(),
            partners,
            unpadded: unpadded(block, block.all()),
            wanted: Order::NONE,
            in_any_order: [Order::NONE; 2],
        }
    }

    pub fn count(&self) -> usize {
        self.clauses.classes.len() + self.others.len()
    }

    pub fn class_of(&self, expr: &Expr) -> Option<SortClass> {
        self.clauses.class_of(expr).or_else(|| {
            let position = self
                .others
                .iter()
                .position(|(other, _)| is_same(other, expr))?;
            Some((self.clauses.classes.len() + position) as SortClass)
        })
    }

    #[inline]
    pub fn is_constant(&self, class: SortClass) -> bool {
        let class = self.clauses.classes.get(usize::from(class));
        class.is_some_and(|class| class.is_constant)
    }

    /// The key for an expression above the joins. It has none if it has one value in every row.
    pub fn key(&mut self, block: &JoinBlock, key: &SortKey) -> Option<OrderKey> {
        if !key.expr.reads_columns() {
            return None;
        }
        // An aggregate's value belongs to no relation, and no set of them can be sorted by it.
        let is_of_block = |column| block.relation_of(column).is_some();
        let mut relations = block.read_by(&key.expr);
        if !key.expr.columns().iter().all(is_of_block) {
            relations = RelSet(u64::MAX);
        }
        let class = match self.class_of(&key.expr) {
            Some(class) if self.is_constant(class) && relations.is_subset(self.unpadded) => {
                return None;
            }
            Some(class) => class,
            None => {
                self.others.push((uncast(&key.expr).clone(), relations));
                self.count() as SortClass - 1
            }
        };
        Some(OrderKey {
            class,
            descending: key.descending,
            nulls_first: key.nulls_first,
        })
    }

    pub fn order_of(&mut self, block: &JoinBlock, keys: &[SortKey]) -> Order {
        self.deciding(block, keys).1
    }

    /// The keys that are neither constant nor equal to an earlier one, and their order.
    pub fn deciding(&mut self, block: &JoinBlock, keys: &[SortKey]) -> (Vec<Expr>, Order) {
        let (mut exprs, mut found) = (Vec::new(), Vec::<OrderKey>::new());
        for key in keys {
            if let Some(own) = self
                .key(block, key)
                .filter(|own| found.iter().all(|it| it.class != own.class))
            {
                exprs.push(key.expr.clone());
                found.push(own);
            }
        }
        (exprs, found.into_iter().collect())
    }

    /// A class's expressions, each with the relations that it reads.
    pub fn members(&self, class: SortClass) -> impl Iterator<Item = (&Expr, RelSet)> {
        let (class, joined) = (usize::from(class), &self.clauses.classes);
        let members = joined
            .get(class)
            .into_iter()
            .flat_map(|class| &class.members);
        let other = class.checked_sub(joined.len()).map(|at| &self.others[at]);
        let members = members.map(|member| (&member.expr, member.relations));
        members.chain(other.map(|(expr, relations)| (expr, *relations)))
    }

    /// The part of the wanted order by which a set's own rows can be sorted.
    pub fn wanted_of(&self, set: RelSet) -> Order {
        let is_known = |key: &OrderKey| self.members(key.class).any(|(_, it)| it.is_subset(set));
        self.wanted.keys().take_while(is_known).collect()
    }

    /// The key by which a merge join sorts on a class: in the query's direction, if it has one.
    #[inline]
    pub fn merge_key(&self, class: SortClass) -> OrderKey {
        let wanted = self.wanted.keys().find(|key| key.class == class);
        wanted.unwrap_or(OrderKey::ascending(class))
    }

    /// As much of an order of a set's rows as a later merge join, or an operator above the joins, can use.
    #[inline]
    pub fn useful(&self, order: Order, set: RelSet) -> Order {
        if order.is_empty() {
            return order;
        }
        let can_merge = |key: &OrderKey| {
            let partners = self.partners.get(usize::from(key.class));
            partners.is_some_and(|partners| !partners.is_subset(set))
                && key.descending == self.merge_key(key.class).descending
        };
        let mut keys = order.keys().take_while(can_merge).count();
        keys = keys.max(order.shared(self.wanted));
        for unordered in self.in_any_order.iter().filter(|it| !it.is_empty()) {
            keys = keys.max(
                order
                    .keys()
                    .take_while(|&key| unordered.keys().any(|it| it == key))
                    .count(),
            );
        }
        order.prefix(keys)
    }
}
