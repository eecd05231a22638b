//! A join block's indexes, join keys and sort orders, numbered for the search.

use plan::{ColumnId, Comparison, Expr, Index, Predicate};
use search::{Join, Origin, RelSet, SortClass, completes};
use smallvec::SmallVec;

use super::{Level, scan_under, usable_indexes};
use crate::Settings;
use crate::fork::JoinBlock;
use crate::properties::order::RequiredOrder;

#[derive(Default)]
pub struct Layout {
    /// For each relation, the indexes that can narrow its scan, deliver an order, or serve a join.
    pub indexes: Vec<Vec<Index>>,
    pub orders: Vec<SortOrder>,
    /// The order that the block's reader needs.
    pub goal: Option<SortClass>,
    keys: Vec<JoinKey>,
    /// What lies above the block, under a cost model that plans that too. It then needs none of the rest.
    pub level: Level,
}

pub struct SortOrder {
    /// They are equal in any set that holds more than one of them.
    pub columns: Vec<ColumnId>,
    /// Until all these relations are joined, a join can still merge on it.
    useful_until: RelSet,
}

/// An equality that a join can hash or merge on.
enum JoinKey {
    /// A class with one column in each of these relations. It joins any two sets that each hold one.
    Class { relations: RelSet, order: SortClass },
    /// One equality, applied once all that it needs are joined.
    Equality {
        needs: RelSet,
        sides: [KeySide; 2],
        /// The edge of the outer, semi or anti join whose condition it is.
        edge: Option<usize>,
    },
}

struct KeySide {
    reads: RelSet,
    /// Only a plain column has one.
    order: Option<SortClass>,
}

impl Layout {
    pub fn of_level(level: Level) -> Layout {
        Layout {
            level,
            ..Layout::default()
        }
    }

    pub fn new(block: &JoinBlock, required: RequiredOrder, settings: &Settings) -> Layout {
        let mut layout = Layout::default();
        // Two columns of one relation are not equal until they have been joined, so they cannot share an order.
        let shares_order = |class: usize| {
            block.classes[class].members.len() == block.classes[class].relations.len()
        };
        for (number, class) in block.classes.iter().enumerate() {
            if shares_order(number) {
                let order =
                    layout.add_order(class.members.iter().map(|member| member.column).collect());
                layout.orders[order as usize].useful_until = class.relations;
                layout.keys.push(JoinKey::Class {
                    relations: class.relations,
                    order,
                });
            }
        }
        for conjunct in &block.predicates {
            if !conjunct.held && !conjunct.class.is_some_and(shares_order) {
                layout.add_equality(block, &conjunct.predicate, conjunct.needs, None);
            }
        }
        for (number, operator) in block.operators.iter().enumerate() {
            let edge = block
                .graph
                .edges()
                .iter()
                .position(|edge| edge.origin == Origin::Operator(number));
            for condition in operator.node.op.predicates() {
                layout.add_equality(block, condition, operator.needs, edge);
            }
        }
        layout.goal = match required {
            RequiredOrder::Any => None,
            RequiredOrder::Ascending(column) => Some(layout.find_or_add_order(column)),
            RequiredOrder::NeedsSort => Some(layout.add_order(Vec::new())),
        };
        for relation in &block.relations {
            let mut indexes = Vec::new();
            if let Some((_, scan)) = scan_under(&relation.plan) {
                indexes = usable_indexes(&scan.table, settings);
                indexes.retain(|index| scan.columns_at(&index.columns).next().is_some());
            }
            layout.indexes.push(indexes);
        }
        layout
    }

    pub fn order_by(&self, column: ColumnId) -> Option<SortClass> {
        let position = self
            .orders
            .iter()
            .position(|order| order.columns.contains(&column))?;
        Some(position as SortClass)
    }

    /// `order`, if a later join or the block's reader can use it above `set`.
    #[inline]
    pub fn if_interesting(&self, order: Option<SortClass>, set: RelSet) -> Option<SortClass> {
        let is_useful = !self.orders[order? as usize].useful_until.is_subset(set);
        if is_useful || order == self.goal {
            order
        } else {
            None
        }
    }

    /// For each distinct key of a join, the order that its outer and its inner input would have to be in.
    pub fn keys_of(&self, join: &Join) -> SmallVec<[[Option<SortClass>; 2]; 4]> {
        let mut keys = SmallVec::new();
        for key in &self.keys {
            if let Some(orders) = key.orders_for(join)
                && !keys.contains(&orders)
            {
                keys.push(orders);
            }
        }
        keys
    }

    fn add_order(&mut self, columns: Vec<ColumnId>) -> SortClass {
        self.orders.push(SortOrder {
            columns,
            useful_until: RelSet::EMPTY,
        });
        self.orders.len() as SortClass - 1
    }

    fn find_or_add_order(&mut self, column: ColumnId) -> SortClass {
        self.order_by(column)
            .unwrap_or_else(|| self.add_order(vec![column]))
    }

    fn add_equality(
        &mut self,
        block: &JoinBlock,
        predicate: &Predicate,
        needs: RelSet,
        edge: Option<usize>,
    ) {
        let Some((Comparison::Equal, left, right)) = predicate.expr.as_comparison() else {
            return;
        };
        let reads = |expr: &Expr| -> RelSet {
            expr.columns()
                .iter()
                .filter_map(|column| block.relation_of(column))
                .collect()
        };
        let (a, b) = (reads(left), reads(right));
        if a.is_empty() || b.is_empty() || a.intersects(b) {
            return;
        }
        let mut side = |reads, expr: &Expr| {
            let order = expr
                .as_column()
                .map(|column| self.find_or_add_order(column));
            if let Some(order) = order {
                self.orders[order as usize].useful_until |= needs;
            }
            KeySide { reads, order }
        };
        let sides = [side(a, left), side(b, right)];
        self.keys.push(JoinKey::Equality { needs, sides, edge });
    }
}

impl JoinKey {
    /// An inner join's equality that falls due at an outer join is no key, but a filter above it.
    #[inline]
    fn orders_for(&self, join: &Join) -> Option<[Option<SortClass>; 2]> {
        let (outer, inner) = (join.outer.set, join.inner.set);
        match self {
            JoinKey::Class { relations, order }
                if relations.intersects(outer)
                    && relations.intersects(inner)
                    && join.joint.edge.is_none() =>
            {
                Some([Some(*order); 2])
            }
            JoinKey::Equality {
                needs,
                sides: [a, b],
                edge,
            } if *edge == join.joint.edge && completes(*needs, outer, inner) => {
                let fits = |(from, to): &(&KeySide, &KeySide)| {
                    from.reads.is_subset(outer) && to.reads.is_subset(inner)
                };
                let (from, to) = [(a, b), (b, a)].into_iter().find(fits)?;
                Some([from.order, to.order])
            }
            _ => None,
        }
    }
}
