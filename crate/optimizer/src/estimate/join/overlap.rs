//! Joins of keys that are not equally common.

use std::cell::Cell;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::members;

/// How the rows that pass a relation's filters are spread over one join column.
pub struct Frequencies {
    /// Keys, or their hashes, with each one's share of those rows.
    pub listed: Vec<(u64, f64)>,
    /// The share that holds any other key, spread evenly over `unlisted` of them.
    pub rest: f64,
    pub unlisted: f64,
}

/// Each side's share of every key that any side lists.
pub struct Overlap {
    /// A row for each side.
    shares: Vec<f64>,
    rests: SmallVec<[Rest; 8]>,
    /// The selectivity of each subset of the sides. It is NaN until it has been asked for.
    known: Vec<Cell<f64>>,
}

/// A side's keys that no side lists.
struct Rest {
    keys: f64,
    share_of_each: f64,
}

impl Overlap {
    pub fn new(sides: &[Frequencies]) -> Overlap {
        let most = sides.iter().map(|side| side.listed.len()).sum();
        let mut place_of_key = FxHashMap::with_capacity_and_hasher(most, FxBuildHasher);
        let mut places = Vec::with_capacity(most);
        for &(key, _) in sides.iter().flat_map(|side| &side.listed) {
            let next = place_of_key.len();
            places.push(*place_of_key.entry(key).or_insert(next));
        }
        let (width, mut places) = (place_of_key.len(), places.into_iter());
        let mut overlap = Overlap {
            shares: vec![f64::NAN; width * sides.len()],
            rests: SmallVec::new(),
            known: vec![Cell::new(f64::NAN); 1 << sides.len()],
        };
        for (index, side) in sides.iter().enumerate() {
            let shares = &mut overlap.shares[index * width..][..width];
            for (&(_, share), place) in side.listed.iter().zip(&mut places) {
                let known = shares[place];
                shares[place] = if known > 0.0 { known + share } else { share };
            }
            // Keys that only others list are taken to be among this side's rest, as far as it has room.
            let foreign = shares.iter().filter(|share| share.is_nan()).count() as f64;
            let unlisted = side.unlisted.max(1.0);
            let share_of_each = side.rest / unlisted;
            let expected = share_of_each * (unlisted / foreign).min(1.0);
            for share in shares.iter_mut().filter(|share| share.is_nan()) {
                *share = expected;
            }
            let keys = (unlisted - foreign).max(0.0);
            overlap.rests.push(Rest {
                keys,
                share_of_each,
            });
        }
        overlap
    }

    pub(super) fn listed_keys(&self) -> usize {
        self.shares.len() / self.rests.len()
    }

    /// The chance that one row from each of these sides all hold the same key.
    #[inline]
    pub(super) fn selectivity(&self, sides: u64) -> f64 {
        let known = &self.known[sides as usize];
        if known.get().is_nan() {
            let (listed, rest) = self.parts(sides);
            known.set(listed + rest);
        }
        known.get()
    }

    /// The chance that it is a listed key, and that it is another.
    pub(super) fn parts(&self, sides: u64) -> (f64, f64) {
        let width = self.listed_keys();
        let row = |side: usize| &self.shares[side * width..][..width];
        let first = sides.trailing_zeros() as usize;
        let mut together = SmallVec::<[f64; 512]>::new();
        together.extend_from_slice(row(first));
        for side in members(sides & (sides - 1)) {
            for (together, share) in together.iter_mut().zip(row(side)) {
                *together *= share;
            }
        }
        let listed = together.iter().fold(0.0, |sum, share| sum + share);
        let rests = || members(sides).map(|side| &self.rests[side]);
        let keys = rests().map(|rest| rest.keys).fold(f64::MAX, f64::min);
        let rest = rests().fold(keys, |product, rest| product * rest.share_of_each);
        (listed, rest)
    }
}
