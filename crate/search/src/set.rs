//! Sets of relations as bitsets.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The most relations that one join block may hold: a set is one machine word.
pub const MAX_RELATIONS: usize = 64;

/// A set of the relations of one join block. Relation `i` is bit `i`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelSet(pub u64);

impl RelSet {
    pub const EMPTY: RelSet = RelSet(0);

    #[inline]
    pub fn single(relation: usize) -> RelSet {
        RelSet(1 << relation)
    }

    /// Relations `0..count`.
    #[inline]
    pub fn first(count: usize) -> RelSet {
        RelSet(if count >= MAX_RELATIONS {
            u64::MAX
        } else {
            (1 << count) - 1
        })
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn contains(self, relation: usize) -> bool {
        self.0 >> relation & 1 == 1
    }

    #[inline]
    pub fn is_subset(self, of: RelSet) -> bool {
        self.0 & !of.0 == 0
    }

    #[inline]
    pub fn intersects(self, other: RelSet) -> bool {
        self.0 & other.0 != 0
    }

    /// The lowest-numbered member of a set that is not empty.
    #[inline]
    pub fn lowest(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// The highest-numbered member of a set that is not empty.
    #[inline]
    pub fn highest(self) -> usize {
        63 - self.0.leading_zeros() as usize
    }

    /// The set that holds only the lowest-numbered member.
    #[inline]
    pub fn only_lowest(self) -> RelSet {
        RelSet(self.0 & self.0.wrapping_neg())
    }

    /// The members, in ascending order.
    #[inline]
    pub fn iter(self) -> Members {
        Members(self.0)
    }

    /// Every subset but the empty one, in numeric order, so subsets precede their supersets.
    pub fn subsets(self) -> impl Iterator<Item = RelSet> {
        let mut subset = 0u64;
        std::iter::from_fn(move || {
            subset = subset.wrapping_sub(self.0) & self.0;
            if subset == 0 {
                None
            } else {
                Some(RelSet(subset))
            }
        })
    }
}

/// The members of a [`RelSet`].
#[derive(Clone)]
pub struct Members(u64);

impl Iterator for Members {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let member = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(member)
    }
}

impl DoubleEndedIterator for Members {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let member = RelSet(self.0).highest();
        self.0 ^= 1 << member;
        Some(member)
    }
}

impl FromIterator<usize> for RelSet {
    fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> RelSet {
        members
            .into_iter()
            .fold(RelSet::EMPTY, |set, member| set | RelSet::single(member))
    }
}

impl BitOr for RelSet {
    type Output = RelSet;
    #[inline]
    fn bitor(self, other: RelSet) -> RelSet {
        RelSet(self.0 | other.0)
    }
}

impl BitOrAssign for RelSet {
    #[inline]
    fn bitor_assign(&mut self, other: RelSet) {
        self.0 |= other.0;
    }
}

impl BitAnd for RelSet {
    type Output = RelSet;
    #[inline]
    fn bitand(self, other: RelSet) -> RelSet {
        RelSet(self.0 & other.0)
    }
}

impl Sub for RelSet {
    type Output = RelSet;
    #[inline]
    fn sub(self, other: RelSet) -> RelSet {
        RelSet(self.0 & !other.0)
    }
}

impl fmt::Debug for RelSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
