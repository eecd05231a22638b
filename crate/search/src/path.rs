//! A *path* is one way to produce a set of relations: a scan, a join of two earlier paths, or an operator
//! such as a sort over one.

use plan::JoinMethod;
use plan::physical::{Cost, Node, Operator};

use crate::{Order, RelSet, SortClass};

/// The id of a path that the memo has not stored.
const UNSTORED: usize = usize::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Path {
    /// Its number among the paths of a search. The memo gives it.
    pub id: usize,
    pub set: RelSet,
    pub inputs: Inputs,
    pub operator: Operator,
    /// The index that a scan reads, or that a join looks rows up in, by its number in that relation.
    pub index: Option<u16>,
    /// What else its cost model chose and needs to price it again, such as the keys that it merges on.
    pub choice: u64,
    /// 0 for the joins. The operators above them, such as a grouping, are planned in later stages.
    pub stage: u8,
    /// The class by which a join needs each input in order. It sorts an input that is not.
    pub required: [Option<SortClass>; 2],
    /// The order of its rows, as far as a later operator can use it.
    pub order: Order,
    /// The relations whose rows it takes its keys from. It can run only inside a loop over them.
    pub parameters: RelSet,
    /// If it is *partial*, how many parallel workers each give a part of its rows.
    pub workers: u8,
    /// Those workers share this operator's work.
    pub is_parallel: bool,
    /// It cannot run in a parallel worker.
    pub needs_leader: bool,
    /// It is a hash join in several batches.
    pub spills: bool,
    /// It had lost when half its cost was known. The rest was worked out only to be shown.
    pub lost_early: bool,
    /// For one run in one process, if the cost model tells paths apart by that.
    pub rows: f64,
    /// The bytes of one row, likewise.
    pub width: f64,
    pub cost: Cost,
}

/// By their ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inputs {
    #[default]
    None,
    One(usize),
    /// A join's outer and inner input.
    Two(usize, usize),
}

impl Path {
    #[inline]
    pub fn scan(set: RelSet) -> Path {
        Path {
            id: UNSTORED,
            set,
            ..Path::default()
        }
    }

    /// Stands for a set's cheapest plan, where only its cost is known.
    #[inline]
    pub fn costing(set: RelSet, total: f64) -> Path {
        Path {
            set,
            cost: Cost {
                total,
                ..Cost::default()
            },
            ..Path::default()
        }
    }

    #[inline]
    pub fn join(outer: &Path, inner: &Path) -> Path {
        Path {
            inputs: Inputs::Two(outer.id, inner.id),
            parameters: outer.parameters | (inner.parameters - outer.set),
            workers: outer.workers,
            needs_leader: outer.needs_leader || inner.needs_leader,
            ..Path::scan(outer.set | inner.set)
        }
    }

    /// `operator` over this path, not yet priced. Its rows are the same, and in the same order.
    #[inline]
    pub fn under(&self, operator: Operator) -> Path {
        Path {
            id: UNSTORED,
            inputs: Inputs::One(self.id),
            operator,
            index: None,
            choice: 0,
            is_parallel: false,
            spills: false,
            lost_early: false,
            ..*self
        }
    }

    #[inline]
    pub fn method(&self) -> Option<JoinMethod> {
        self.operator.method()
    }

    /// EXPLAIN's name for its operator, such as `Parallel Hash Join`.
    pub fn name(&self) -> String {
        let node = Node {
            operator: self.operator,
            is_parallel: self.is_parallel,
            ..Node::default()
        };
        node.name()
    }

    #[inline]
    pub fn is_partial(&self) -> bool {
        self.workers > 0
    }

    /// Whether this join must sort its `input`, which is on `side` 0 or 1.
    #[inline]
    pub fn sorts(&self, side: usize, input: &Path) -> bool {
        !input.order.satisfies(Order::by(self.required[side]))
    }

    /// Whether it is cheaper in all, or else starts sooner.
    #[inline]
    pub fn is_cheaper_than(&self, other: &Path) -> bool {
        let key = |cost: Cost| (cost.disabled, cost.total, cost.startup);
        key(self.cost) < key(other.cost)
    }

    /// Whether it starts sooner, or else is cheaper in all.
    #[inline]
    pub fn is_sooner_than(&self, other: &Path) -> bool {
        let key = |cost: Cost| (cost.disabled, cost.startup, cost.total);
        key(self.cost) < key(other.cost)
    }

    /// Whether the two are the same operator, whatever their inputs and prices.
    pub fn is_like(&self, other: &Path) -> bool {
        let what = |it: &Path| (it.operator, it.index, it.choice, it.required);
        let how = |it: &Path| (it.parameters, it.workers, it.is_parallel);
        what(self) == what(other) && how(self) == how(other)
    }
}
