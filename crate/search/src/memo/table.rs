//! Where the memo finds a set's entry.

use rustc_hash::FxHashMap;

use crate::RelSet;

/// A set's rows, and its cheapest plan.
#[derive(Clone, Copy)]
pub struct Entry {
    pub cost: f64,
    pub rows: f64,
    /// The plan's left input, or the whole set for a single relation. Empty while there is no plan.
    pub left: RelSet,
}

impl Entry {
    /// No plan: any candidate is cheaper.
    const BLANK: Entry = Entry {
        cost: f64::INFINITY,
        rows: 0.0,
        left: RelSet::EMPTY,
    };

    #[inline]
    pub fn has_plan(&self) -> bool {
        !self.left.is_empty()
    }
}

/// An array indexed by the set is fastest when a fair share of all sets is connected. Otherwise the
/// array stays empty, and the sets are hashed.
#[derive(Default)]
pub struct Table {
    array: Vec<Entry>,
    hashed: FxHashMap<RelSet, Entry>,
}

impl Table {
    /// 2²¹ entries take 48 MB.
    const MOST_RELATIONS_IN_ARRAY: usize = 21;

    /// Clearing a slot is about this much cheaper than hashing all the visits to a set.
    const SLOTS_PER_SET: f64 = 256.0;

    /// For a search that will fill at least `sets` entries.
    pub fn new(relations: usize, sets: f64) -> Table {
        let mut table = Table::default();
        if relations <= Table::MOST_RELATIONS_IN_ARRAY {
            let slots = 1usize << relations;
            if slots as f64 <= sets * Table::SLOTS_PER_SET {
                table.array = vec![Entry::BLANK; slots];
            }
        }
        table
    }

    #[inline(always)]
    pub fn get(&self, set: RelSet) -> Entry {
        match self.array.get(set.0 as usize) {
            Some(entry) => *entry,
            None => self.get_from::<false>(set),
        }
    }

    pub fn is_array(&self) -> bool {
        !self.array.is_empty()
    }

    /// For a caller that has asked [`is_array`](Self::is_array) already.
    #[inline(always)]
    pub fn get_from<const ARRAY: bool>(&self, set: RelSet) -> Entry {
        if ARRAY {
            self.array[set.0 as usize]
        } else {
            *self.hashed.get(&set).unwrap_or(&Entry::BLANK)
        }
    }

    #[inline]
    pub fn insert(&mut self, set: RelSet, entry: Entry) {
        match self.array.get_mut(set.0 as usize) {
            Some(slot) => *slot = entry,
            None => drop(self.hashed.insert(set, entry)),
        }
    }
}
