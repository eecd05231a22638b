//! The memo: the best plan found so far for each set.

use rustc_hash::FxHashMap;

use crate::RelSet;

#[derive(Clone, Copy)]
pub struct Entry {
    pub cost: f64,
    pub rows: f64,
    /// The plan's left input, or the whole set for a single relation. Empty while there is no plan.
    pub left: RelSet,
}

impl Default for Entry {
    /// No plan: any candidate is cheaper.
    fn default() -> Entry {
        Entry {
            cost: f64::INFINITY,
            rows: 0.0,
            left: RelSet::EMPTY,
        }
    }
}

impl Entry {
    #[inline]
    pub fn has_plan(&self) -> bool {
        !self.left.is_empty()
    }
}

pub trait Memo {
    /// The set's entry, which is blank if it has no plan.
    fn get(&self, set: RelSet) -> Entry;

    fn slot(&mut self, set: RelSet) -> &mut Entry;
}

/// An array indexed by the set: fastest, when a fair share of all sets is connected.
pub struct Dense(Vec<Entry>);

impl Dense {
    /// 2²¹ entries take 48 MB.
    const MAX_RELATIONS: usize = 21;

    /// Clearing a slot is about this much cheaper than hashing all the visits to a set.
    const SLOTS_PER_SET: f64 = 256.0;

    /// The array, if it suits a search that will fill at least `sets` entries.
    pub fn suited_to(relations: usize, sets: f64) -> Option<Dense> {
        let slots = (relations <= Dense::MAX_RELATIONS).then(|| 1usize << relations)?;
        (slots as f64 <= sets * Dense::SLOTS_PER_SET).then(|| Dense(vec![Entry::default(); slots]))
    }
}

impl Memo for Dense {
    #[inline]
    fn get(&self, set: RelSet) -> Entry {
        self.0[set.0 as usize]
    }

    #[inline]
    fn slot(&mut self, set: RelSet) -> &mut Entry {
        &mut self.0[set.0 as usize]
    }
}

#[derive(Default)]
pub struct Hashed(FxHashMap<RelSet, Entry>);

impl Memo for Hashed {
    #[inline]
    fn get(&self, set: RelSet) -> Entry {
        self.0.get(&set).copied().unwrap_or_default()
    }

    #[inline]
    fn slot(&mut self, set: RelSet) -> &mut Entry {
        self.0.entry(set).or_default()
    }
}
