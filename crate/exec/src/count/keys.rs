//! Join keys as small numbers: equal values get the same id in every relation.

use std::rc::Rc;

use petgraph::unionfind::UnionFind;
use plan::vector::{Bounds, Data, Vector};
use rustc_hash::FxHashMap;

use crate::key::{Groups, fill_nulls};

/// The id of a key with a NULL in it, which matches nothing.
pub const NO_KEY: u32 = u32::MAX;

/// The groups of two or more attributes that equalities tie together.
pub struct Classes(pub Vec<Vec<usize>>);

impl Classes {
    pub fn of(attributes: usize, equalities: impl Iterator<Item = (usize, usize)>) -> Classes {
        let mut equal = UnionFind::new(attributes);
        for (a, b) in equalities {
            equal.union(a, b);
        }
        let mut classes = vec![Vec::new(); attributes];
        for (attribute, label) in equal.into_labeling().into_iter().enumerate() {
            classes[label].push(attribute);
        }
        classes.retain(|class| class.len() > 1);
        classes.sort_unstable();
        Classes(classes)
    }
}

#[derive(Default)]
pub struct Keys {
    /// For a list of attributes, each row's id, and a number above every id.
    ids: FxHashMap<Vec<usize>, (Rc<[u32]>, usize)>,
    /// Numbers pairs of ids. A key of several attributes is folded into one, two at a time.
    pairs: FxHashMap<(u32, u32), u32>,
}

impl Keys {
    pub fn new(attributes: &[Vector], classes: &Classes) -> Keys {
        let mut keys = Keys::default();
        for class in &classes.0 {
            let columns: Vec<&Vector> = class.iter().map(|&at| &attributes[at]).collect();
            let (numbered, domain) = by_offset(&columns).unwrap_or_else(|| by_hashing(&columns));
            for ((&attribute, column), mut ids) in class.iter().zip(columns).zip(numbered) {
                fill_nulls(&mut ids, column, NO_KEY);
                keys.ids.insert(vec![attribute], (ids.into(), domain));
            }
        }
        keys
    }

    pub fn ids(&mut self, attributes: &[usize]) -> (Rc<[u32]>, usize) {
        if let Some(known) = self.ids.get(attributes) {
            return known.clone();
        }
        let (first, rest) = (self.ids(&attributes[..1]).0, self.ids(&attributes[1..]).0);
        let number = |(&a, &b): (&u32, &u32)| {
            let next = self.pairs.len() as u32;
            if a == NO_KEY || b == NO_KEY {
                NO_KEY
            } else {
                *self.pairs.entry((a, b)).or_insert(next)
            }
        };
        let ids: Rc<[u32]> = first.iter().zip(rest.iter()).map(number).collect();
        let numbered = (ids, self.pairs.len());
        self.ids.insert(attributes.to_vec(), numbered.clone());
        numbered
    }
}

/// Integers that lie close together are their own ids.
fn by_offset(columns: &[&Vector]) -> Option<(Vec<Vec<u32>>, usize)> {
    let (mut bounds, mut rows) = (Bounds::EMPTY, 0);
    for column in columns {
        bounds = bounds.union(column.bounds()?);
        rows += column.len() as u64;
    }
    if bounds.span() > 4 * rows + 65_536 {
        return None;
    }
    let offset = |n: i64| n.wrapping_sub(bounds.low) as u32;
    let mut ids = Vec::new();
    for column in columns {
        ids.push(match &column.data {
            Data::I32(items, _) => items.iter().map(|&n| offset(n.into())).collect(),
            Data::I64(items, _) => items.iter().map(|&n| offset(n)).collect(),
            _ => return None,
        });
    }
    Some((ids, bounds.span() as usize))
}

fn by_hashing(columns: &[&Vector]) -> (Vec<Vec<u32>>, usize) {
    let mut groups = Groups::new(1);
    let number = |&column| groups.assign(std::slice::from_ref(column));
    (columns.iter().map(number).collect(), groups.len())
}
