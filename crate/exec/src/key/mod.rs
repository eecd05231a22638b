//! The one hash table: it numbers distinct keys. Joins, groups, DISTINCT and indexes are built on it.

mod encode;

use encode::{Encoder, NULL};
use plan::vector::{Bounds, Data, NO_ROW, Vector};

/// A table of this many slots is cheap enough to clear, however few keys it will hold.
const SMALL_TABLE: u64 = 1 << 16;
/// A table of this many slots is worth clearing for one key in every `SPARSENESS`.
const LARGE_TABLE: u64 = 1 << 22;
const SPARSENESS: u64 = 256;
/// Keys that outgrow their ranges this often are hashed from then on.
const MOST_LAYOUTS: usize = 16;

/// Gives each distinct key a number, from 0 in order of arrival. NULL is a value like any other.
///
/// Keys that lie in narrow ranges address the slots directly; others are hashed.
#[derive(Debug, Default)]
pub struct Groups {
    encoders: Vec<Encoder>,
    /// For each column, each group's word.
    keys: Vec<Vec<i64>>,
    /// For each column, the range of its words, while that is known.
    seen: Option<Vec<Bounds>>,
    /// The ranges that `slots` is laid out for, if it is addressed directly.
    direct: Option<Vec<Bounds>>,
    /// A group's number plus one, or 0 where free.
    slots: Vec<u32>,
    len: usize,
    layouts: usize,
}

/// Rows whose key was found, with the group of each.
#[derive(Default)]
pub(crate) struct Found {
    pub positions: Vec<u32>,
    pub groups: Vec<u32>,
}

impl Found {
    /// The rows whose group passes `test`.
    #[inline]
    pub fn among(all: &[u32], test: impl Fn(u32) -> bool) -> Found {
        let positions = positions_where(all, test);
        let groups = gather(all, &positions);
        Found { positions, groups }
    }
}

impl Groups {
    pub fn new(columns: usize) -> Groups {
        Groups {
            encoders: (0..columns).map(|_| Encoder::default()).collect(),
            keys: vec![Vec::new(); columns],
            seen: Some(vec![Bounds::EMPTY; columns]),
            ..Groups::default()
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// With the room that laying the slots out again takes for a moment.
    pub fn bytes(&self) -> usize {
        let words: usize = self.keys.iter().map(Vec::capacity).sum();
        let encoders: usize = self.encoders.iter().map(Encoder::bytes).sum();
        4 * self.slots.len() + 12 * self.len + 8 * words + encoders
    }

    /// Each row's group. There is at least one key column.
    pub fn assign(&mut self, keys: &[Vector]) -> Vec<u32> {
        self.add(keys, keys[0].len()).0
    }

    /// Each row's group, and the positions of the rows that started one.
    pub fn add(&mut self, keys: &[Vector], rows: usize) -> (Vec<u32>, Vec<u32>) {
        if keys.is_empty() {
            let started = if self.len == 0 && rows > 0 {
                vec![0]
            } else {
                Vec::new()
            };
            self.len += started.len();
            return (vec![0; rows], started);
        }
        let words = self.encode(keys, true);
        self.make_room(keys, rows);
        let mut started = Vec::new();
        let mut groups = self.home_slots(&words);
        let (before, slots) = (self.len as u32, self.slots.as_mut_slice());
        for (row, group) in groups.iter_mut().enumerate() {
            let mut slot = *group as usize;
            while self.direct.is_none() && slots[slot] != 0 {
                // A group of this batch has its key in the batch, since keys are copied only at the end.
                let same = match (slots[slot] - 1).checked_sub(before) {
                    Some(new) => same_key(&words, started[new as usize] as usize, &words, row),
                    None => same_key(&self.keys, slots[slot] as usize - 1, &words, row),
                };
                if same {
                    break;
                }
                slot = (slot + 1) & (slots.len() - 1);
            }
            if slots[slot] == 0 {
                started.push(row as u32);
                slots[slot] = before + started.len() as u32;
            }
            *group = slots[slot] - 1;
        }
        self.len += started.len();
        for (stored, words) in self.keys.iter_mut().zip(&words) {
            stored.extend(started.iter().map(|&row| words[row as usize]));
        }
        (groups, started)
    }

    /// Each row's group, or `NO_ROW` if its key was never added.
    pub fn find(&mut self, keys: &[Vector], rows: usize) -> Vec<u32> {
        if keys.is_empty() || self.len == 0 {
            return vec![if self.len == 0 { NO_ROW } else { 0 }; rows];
        }
        let words = self.encode(keys, false);
        let mut groups = self.home_slots(&words);
        let slots = self.slots.as_slice();
        for (row, group) in groups.iter_mut().enumerate() {
            let mut slot = *group as usize;
            while self.direct.is_none()
                && slots[slot] != 0
                && !same_key(&self.keys, slots[slot] as usize - 1, &words, row)
            {
                slot = (slot + 1) & (slots.len() - 1);
            }
            *group = slots.get(slot).copied().unwrap_or(0).wrapping_sub(1);
        }
        groups
    }

    /// Like `find`, keeping only the rows that were found.
    pub(crate) fn matches(&mut self, keys: &[Vector], rows: usize) -> Found {
        // Nearly every join has one integer key with a dense range, so that case has its own loop.
        if let ([key], Some(&[range])) = (keys, self.direct.as_deref())
            && let (Data::I32(items, _), None) = (&key.data, &key.valid)
            && let (Ok(low), Ok(_)) = (i32::try_from(range.low), i32::try_from(range.high))
        {
            let slots = &self.slots[1..];
            let group = |key: i32| {
                let offset = key.wrapping_sub(low) as u32;
                slots.get(offset as usize).copied().unwrap_or(0)
            };
            let items: &[i32] = items;
            let positions = positions_where(items, |key| group(key) != 0);
            let groups = positions
                .iter()
                .map(|&at| group(items[at as usize]) - 1)
                .collect();
            return Found { positions, groups };
        }
        Found::among(&self.find(keys, rows), |group| group != NO_ROW)
    }

    fn encode(&mut self, keys: &[Vector], learn: bool) -> Vec<Vec<i64>> {
        self.encoders
            .iter_mut()
            .zip(keys)
            .map(|(encoder, key)| encoder.encode(key, learn))
            .collect()
    }

    /// Where each key belongs, or its search starts. A key outside the direct ranges gets `NO_ROW`.
    fn home_slots(&self, words: &[Vec<i64>]) -> Vec<u32> {
        let Some(ranges) = &self.direct else {
            let mut hashes = vec![0u64; words[0].len()];
            for words in words {
                for (hash, &word) in hashes.iter_mut().zip(words) {
                    *hash = (hash.rotate_left(29) ^ (word ^ (word >> 32)) as u64)
                        .wrapping_mul(0x9E37_79B9_7F4A_7C15);
                }
            }
            let shift = 64 - self.slots.len().ilog2();
            return hashes.iter().map(|hash| (hash >> shift) as u32).collect();
        };
        let mut slots = vec![0u32; words[0].len()];
        for (words, range) in words.iter().zip(ranges) {
            let (low, span) = (range.low, range.span());
            for (slot, &word) in slots.iter_mut().zip(words) {
                let offset = word.wrapping_sub(low) as u64;
                let digit = if word == NULL {
                    0
                } else {
                    (offset as u32).wrapping_add(1)
                };
                let inside = ((offset < span) | (word == NULL)) & (*slot != NO_ROW);
                *slot = if inside {
                    slot.wrapping_mul(span as u32 + 1).wrapping_add(digit)
                } else {
                    NO_ROW
                };
            }
        }
        slots
    }

    /// Lays the slots out again, unless they can already take these rows.
    fn make_room(&mut self, keys: &[Vector], rows: usize) {
        self.seen = self.seen.take().and_then(|seen| {
            let columns = seen.iter().zip(&self.encoders).zip(keys);
            columns
                .map(|((seen, encoder), key)| Some(seen.union(encoder.bounds(key)?)))
                .collect()
        });
        let most = self.len + rows;
        let fits = match (&self.direct, &self.seen) {
            (Some(ranges), Some(seen)) => ranges
                .iter()
                .zip(seen)
                .all(|(range, seen)| range.union(*seen) == *range),
            (Some(_), None) => false,
            (None, _) => most * 2 < self.slots.len(),
        };
        if fits {
            return;
        }
        // Ranges that have moved once will move again, so they get room to grow.
        let moved = self.direct.is_some();
        let room = if moved { LARGE_TABLE } else { 0 };
        let roomy = |seen: &Bounds| Bounds {
            low: seen.low,
            high: seen.high.saturating_add_unsigned(seen.span().min(room)),
        };
        let size = |ranges: &[Bounds]| {
            ranges.iter().fold(1u64, |size, range| {
                size.saturating_mul(range.span().saturating_add(1))
            })
        };
        let affordable = (most as u64 * SPARSENESS)
            .clamp(SMALL_TABLE, LARGE_TABLE)
            .max(most as u64 * 4);
        self.layouts += usize::from(moved);
        let ranges: Option<Vec<_>> = self
            .seen
            .as_ref()
            .map(|seen| seen.iter().map(roomy).collect());
        self.direct =
            ranges.filter(|ranges| size(ranges) <= affordable && self.layouts < MOST_LAYOUTS);
        let hashed_size = (most * if most < 1 << 16 { 4 } else { 2 } + 2).next_power_of_two();
        self.slots = match &self.direct {
            Some(ranges) => vec![0; size(ranges) as usize],
            None => vec![0; hashed_size],
        };
        for (group, slot) in (1..).zip(self.home_slots(&self.keys)) {
            let mut slot = slot as usize;
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = group;
        }
    }
}

#[inline]
fn same_key(a: &[Vec<i64>], a_row: usize, b: &[Vec<i64>], b_row: usize) -> bool {
    a.iter().zip(b).all(|(a, b)| a[a_row] == b[b_row])
}

/// The positions of the items that pass, found without a branch that depends on the test.
#[inline]
pub(crate) fn positions_where<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Vec<u32> {
    vector::kernel::mask::positions(&items.iter().map(|&item| test(item)).collect::<Vec<bool>>())
}

/// Puts `null` in place of the items whose rows of `vector` are NULL.
pub(crate) fn fill_nulls<T: Copy>(items: &mut [T], vector: &Vector, null: T) {
    if let Some(valid) = &vector.valid {
        for (item, &valid) in items.iter_mut().zip(valid.iter()) {
            *item = if valid { *item } else { null };
        }
    }
}

/// The items at these positions.
pub(crate) fn gather(items: &[u32], positions: &[u32]) -> Vec<u32> {
    positions.iter().map(|&at| items[at as usize]).collect()
}
