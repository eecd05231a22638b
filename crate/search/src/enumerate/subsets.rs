//! A set together with each subset of its neighbours: by size, and then lexicographically.
//!
//! That order has no quick successor, and a loop that finds one mispredicts on every other subset. So
//! for the usual handful of neighbours it is read from a table, which halves DPhyp's time on a clique.

use std::ops::Range;

use crate::RelSet;

const TABULATED: usize = 10;

/// From position 2ᵏ on: the subsets of k things in order, as bit patterns, the empty one first.
static ORDERS: [u16; 2 << TABULATED] = {
    let mut table = [0u16; 2 << TABULATED];
    let mut things = 0;
    while things <= TABULATED {
        let (mut parent, mut end) = (1 << things, (1 << things) + 1);
        while parent < end {
            let mut next = 16 - table[parent].leading_zeros() as usize;
            while next < things {
                table[end] = table[parent] | 1 << next;
                (next, end) = (next + 1, end + 1);
            }
            parent += 1;
        }
        things += 1;
    }
    table
};

pub struct Subsets {
    set: RelSet,
    neighbours: RelSet,
    /// How many have been listed, and how many of those have been extended.
    listed: usize,
    extended: usize,
}

impl Subsets {
    /// About as many as are listed at a time.
    pub const BATCH: usize = 1 << TABULATED;

    #[inline]
    pub fn new(set: RelSet, neighbours: RelSet) -> Subsets {
        Subsets {
            set,
            neighbours,
            listed: 0,
            extended: 0,
        }
    }

    /// Appends the next batch to `list`, which must end with the earlier ones, and says where it lies.
    #[inline]
    pub fn append_to(&mut self, list: &mut Vec<RelSet>) -> Option<Range<usize>> {
        let start = list.len();
        match self.neighbours.len() {
            0 => return None,
            1 => list.push(self.set | std::mem::take(&mut self.neighbours)),
            2..=TABULATED => self.look_up(list),
            _ => self.extend(list),
        }
        Some(start..list.len())
    }

    /// Each half of a pattern becomes relations by a small table of its own.
    fn look_up(&mut self, list: &mut Vec<RelSet>) {
        const HALF: usize = TABULATED / 2;
        let neighbours = std::mem::take(&mut self.neighbours);
        let mut halves = [[RelSet::EMPTY; 1 << HALF]; 2];
        for (position, relation) in neighbours.iter().enumerate() {
            let (half, known) = (&mut halves[position / HALF], 1 << (position % HALF));
            for pattern in 0..known {
                half[known + pattern] = half[pattern] | RelSet::single(relation);
            }
        }
        let (count, [low, high]) = (1 << neighbours.len(), &halves);
        let relations =
            |pattern: usize| low[pattern % (1 << HALF)] | high[(pattern >> HALF) % (1 << HALF)];
        list.extend(
            ORDERS[count + 1..2 * count]
                .iter()
                .map(|&pattern| self.set | relations(pattern.into())),
        );
    }

    /// Extends each listed subset in turn by each neighbour above its highest, as the table was made.
    #[inline(never)]
    fn extend(&mut self, list: &mut Vec<RelSet>) {
        let (first, end) = (list.len() - self.listed, list.len() + Subsets::BATCH);
        if self.listed == 0 {
            list.extend(
                self.neighbours
                    .iter()
                    .map(|relation| self.set | RelSet::single(relation)),
            );
        }
        while list.len() < end {
            let Some(&parent) = list.get(first + self.extended) else {
                self.neighbours = RelSet::EMPTY;
                break;
            };
            let above = self.neighbours - RelSet::first((parent & self.neighbours).highest() + 1);
            above
                .iter()
                .for_each(|relation| list.push(parent | RelSet::single(relation)));
            self.extended += 1;
        }
        self.listed = list.len() - first;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subsets_come_by_size_and_then_lexicographically() {
        for count in 0..=TABULATED + 3 {
            let (set, neighbours) = (
                RelSet::single(1),
                (0..count).map(|index| 3 * index).collect::<RelSet>(),
            );
            let (mut subsets, mut list) = (Subsets::new(set, neighbours), vec![RelSet::EMPTY]);
            while subsets.append_to(&mut list).is_some() {}
            let mut expected: Vec<RelSet> = neighbours.subsets().collect();
            expected.sort_by_key(|subset| (subset.len(), subset.iter().collect::<Vec<_>>()));
            assert_eq!(
                list[1..],
                expected
                    .into_iter()
                    .map(|subset| set | subset)
                    .collect::<Vec<_>>()
            );
        }
    }
}
