//! Finds a key's rows: the build side of a hash join.

use plan::kernel::mask;
use plan::vector::Vector;

use crate::key::{Found, Groups};

/// Rows, listed group by group.
#[derive(Debug, Default)]
pub(crate) struct RowLists {
    /// Where each group's rows start, and the last one's end. Empty if each group has one row.
    starts: Vec<u32>,
    rows: Vec<u32>,
}

impl RowLists {
    /// A counting sort, which keeps each group's rows in order. Groups are numbered as they appear.
    pub fn new(rows: Vec<u32>, groups: &[u32], count: usize) -> RowLists {
        if count == rows.len() {
            return RowLists { starts: Vec::new(), rows };
        }
        let mut starts = vec![0u32; count + 1];
        groups.iter().for_each(|&group| starts[group as usize] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut sorted = vec![0; rows.len()];
        for (&row, &group) in rows.iter().zip(groups).rev() {
            starts[group as usize] -= 1;
            sorted[starts[group as usize] as usize] = row;
        }
        RowLists { starts, rows: sorted }
    }

    #[inline]
    pub fn of(&self, group: u32) -> &[u32] {
        let group = group as usize;
        if self.starts.is_empty() {
            return std::slice::from_ref(&self.rows[group]);
        }
        &self.rows[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    /// Each group's row, if no group has two.
    pub fn unique(&self) -> Option<&[u32]> {
        self.starts.is_empty().then_some(&self.rows)
    }

    pub fn bytes(&self) -> usize {
        4 * (self.starts.len() + self.rows.len())
    }
}

#[derive(Debug)]
pub(crate) struct JoinTable {
    groups: Groups,
    pub lists: RowLists,
}

impl JoinTable {
    /// Holds the rows that `included` marks. With no keys they make one group, which every probe finds.
    pub fn new(keys: &[Vector], included: &[bool]) -> JoinTable {
        let rows = mask::positions(included);
        let narrow =
            |key: &Vector| if rows.len() == included.len() { key.clone() } else { key.gather(&rows) };
        let mut groups = Groups::new(keys.len());
        let (assigned, _) = groups.add(&keys.iter().map(narrow).collect::<Vec<_>>(), rows.len());
        JoinTable { lists: RowLists::new(rows, &assigned, groups.len()), groups }
    }

    pub fn probe(&mut self, keys: &[Vector], rows: usize) -> Found {
        self.groups.matches(keys, rows)
    }

    pub fn bytes(&self) -> usize {
        self.groups.bytes() + self.lists.bytes()
    }
}
