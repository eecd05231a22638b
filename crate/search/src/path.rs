//! A *path* is one way to produce a set of relations: a scan, or a join of two earlier paths.

use plan::JoinMethod;

use crate::{Cost, RelSet};

/// Names a column, or a class of equal columns, by which rows can be sorted.
pub type Order = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Path {
    /// Its number among the paths of a search. The memo gives it.
    pub id: usize,
    pub set: RelSet,
    /// The ids of a join's outer and inner input.
    pub inputs: Option<[usize; 2]>,
    /// `None` for a scan, and under a cost model that leaves methods open.
    pub method: Option<JoinMethod>,
    /// The index that a scan reads, or that a join looks rows up in, by its number in that relation.
    pub index: Option<usize>,
    /// The order that a join needs of each input. It sorts an input that lacks it.
    pub required: [Option<Order>; 2],
    /// The order of its rows, if a later operator can use it.
    pub order: Option<Order>,
    /// The relations whose rows it takes its keys from. It can run only inside a loop over them.
    pub parameters: RelSet,
    pub cost: Cost,
}

impl Path {
    pub fn scan(set: RelSet) -> Path {
        Path {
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
                startup: 0.0,
                total,
            },
            ..Path::default()
        }
    }

    #[inline]
    pub fn join(outer: &Path, inner: &Path) -> Path {
        let set = outer.set | inner.set;
        Path {
            set,
            inputs: Some([outer.id, inner.id]),
            parameters: outer.parameters | (inner.parameters - outer.set),
            ..Path::default()
        }
    }

    /// Whether this join must sort its `input`, which is on `side` 0 or 1.
    #[inline]
    pub fn sorts(&self, side: usize, input: &Path) -> bool {
        self.required[side].is_some() && self.required[side] != input.order
    }
}
