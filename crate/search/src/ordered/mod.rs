//! Selinger's optimizer: costs in page reads and writes, and *interesting orders*.
//!
//! A plan that is not the cheapest for its set can still be part of the best plan, if its rows arrive in
//! an order that saves a later sort. So the memo keeps, for each set, the cheapest plan and the cheapest
//! in each order that a later join, GROUP BY or ORDER BY can use. Any enumerator can drive it.

mod formulas;
mod memo;

pub use self::formulas::{Stream, Term};
pub use self::memo::{Candidate, Fate, OrderedMemo};
use crate::{Hypergraph, Joint, Origin, RelSet};

/// Names a column, or a class of equal columns, by which rows can be sorted.
pub type Order = u32;

/// A join block's storage and join keys, and the conventions by which they are costed.
#[derive(Clone, Debug)]
pub struct PageModel {
    pub relations: Vec<Storage>,
    pub keys: Vec<JoinKey>,
    /// The order that GROUP BY or ORDER BY needs. A plan without it pays for a sort.
    pub goal: Option<Order>,
    /// At least 3.
    pub buffer_pages: f64,
    pub methods: Methods,
    pub interesting_orders: bool,
    /// Each use of an index first pays its height.
    pub descend_index: bool,
    /// A nested loop writes out its filtered inner table, and rereads that and not the table.
    pub materialize_inner: bool,
    /// A merge join reads the sorts' last runs, where its buffers allow, and so saves a pass.
    pub merge_last_pass: bool,
}

/// The join methods that may be used. Where none applies, a block nested loop is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Methods {
    pub page_loop: bool,
    pub block_loop: bool,
    pub index_loop: bool,
    pub merge: bool,
    pub hash: bool,
}

/// A table before its filters.
#[derive(Clone, Debug)]
pub struct Storage {
    pub rows: f64,
    pub pages: f64,
    pub indexes: Vec<IndexShape>,
}

#[derive(Clone, Debug)]
pub struct IndexShape {
    /// The levels above the leaves.
    pub height: f64,
    pub leaves: f64,
    pub clustered: bool,
    /// The order of its first column, if anything can use it.
    pub order: Option<Order>,
    /// The share of its entries that the table's filters leave to be read.
    pub range: f64,
    /// The share that one value of its first column has.
    pub one_value: f64,
}

/// An equality that a join can hash or merge on.
#[derive(Clone, Debug)]
pub enum JoinKey {
    /// A class with one column in each of these relations. It joins any two sets that each hold one.
    Class { relations: RelSet, order: Order },
    /// One equality, applied once all it needs are joined. A side that is not a plain column has no order.
    Equality {
        needs: RelSet,
        sides: [(RelSet, Option<Order>); 2],
        /// The outer, semi or anti join whose condition it is.
        operator: Option<usize>,
    },
}

impl JoinKey {
    /// If the key joins the two sets, the order that each would have to be in.
    pub fn between(&self, outer: RelSet, inner: RelSet) -> Option<[Option<Order>; 2]> {
        match *self {
            JoinKey::Class { relations, order } => (relations.intersects(outer)
                && relations.intersects(inner))
            .then_some([Some(order); 2]),
            JoinKey::Equality {
                needs,
                sides: [a, b],
                ..
            } => {
                let fits = |(from, to): &((RelSet, _), (RelSet, _))| {
                    from.0.is_subset(outer) && to.0.is_subset(inner)
                };
                let (from, to) = [(a, b), (b, a)].into_iter().find(fits)?;
                crate::completes(needs, outer, inner).then_some([from.1, to.1])
            }
        }
    }

    /// An inner join's equality that falls due at an outer join is only a filter above it.
    fn is_of(&self, joint: Joint, graph: &Hypergraph) -> bool {
        let operator = if let JoinKey::Equality { operator, .. } = *self {
            operator
        } else {
            None
        };
        joint.edge.map(|edge| graph.edges()[edge].origin) == operator.map(Origin::Operator)
    }

    /// Its orders, and the relations that must all be joined before it has no more use for them.
    fn uses(&self) -> ([Option<Order>; 2], RelSet) {
        match *self {
            JoinKey::Class { relations, order } => ([Some(order), None], relations),
            JoinKey::Equality { needs, sides, .. } => (sides.map(|side| side.1), needs),
        }
    }
}

/// How a relation is read, or two inputs are joined. The left input is the outer one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Scan,
    /// By position in [`Storage::indexes`].
    IndexScan(u32),
    PageLoop,
    BlockLoop,
    /// Looks up each outer row in this index of the inner relation.
    IndexLoop(u32),
    /// On these orders of its inputs, after sorting those that are marked.
    Merge {
        orders: [Order; 2],
        sorts: [bool; 2],
    },
    Hash,
}

/// Which orders are still of use above which sets.
#[derive(Clone, Debug)]
struct Interest {
    goal: Option<Order>,
    /// For each order, the relations of the keys that can merge on it.
    until: Vec<RelSet>,
}

impl Interest {
    fn new(model: &PageModel) -> Interest {
        let mut until = Vec::new();
        for (orders, relations) in model.keys.iter().map(JoinKey::uses) {
            for order in orders.into_iter().flatten().map(|order| order as usize) {
                until.resize(until.len().max(order + 1), RelSet::EMPTY);
                until[order] |= relations;
            }
        }
        Interest {
            goal: model.goal,
            until,
        }
    }

    fn holds(&self, order: Order, set: RelSet) -> bool {
        self.goal == Some(order)
            || self
                .until
                .get(order as usize)
                .is_some_and(|until| !until.is_subset(set))
    }
}
