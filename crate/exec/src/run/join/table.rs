//! Finds a key's rows on the build side: in a hash table, in an index, or by merging.

use std::ops::Range;
use std::sync::Arc;

use plan::vector::Vector;
use plan::{Error, Result};
use vector::kernel::mask;

use crate::index::{SortedIndex, compare, run_end};
use crate::key::{Found, Groups};
use crate::run::OperatorMetrics;

/// Rows, listed group by group.
#[derive(Debug)]
pub(super) struct RowLists {
    /// Where each group's rows lie. `None` if each group has one.
    ranges: Option<Vec<Range<u32>>>,
    rows: Arc<Vec<u32>>,
}

impl RowLists {
    /// A counting sort, which keeps each group's rows in order. Groups are numbered as they appear.
    fn new(rows: Vec<u32>, groups: &[u32], count: usize) -> RowLists {
        if count == rows.len() {
            return RowLists {
                ranges: None,
                rows: Arc::new(rows),
            };
        }
        let mut ranges = vec![0..0; count];
        for &group in groups {
            ranges[group as usize].end += 1;
        }
        let mut start = 0;
        for range in &mut ranges {
            start += std::mem::replace(range, start..start).end;
        }
        let mut sorted = vec![0; rows.len()];
        for (&row, &group) in rows.iter().zip(groups) {
            let range = &mut ranges[group as usize];
            sorted[range.end as usize] = row;
            range.end += 1;
        }
        RowLists {
            ranges: Some(ranges),
            rows: Arc::new(sorted),
        }
    }

    #[inline]
    pub fn of(&self, group: u32) -> &[u32] {
        let range = match &self.ranges {
            Some(ranges) => ranges[group as usize].clone(),
            None => group..group + 1,
        };
        &self.rows[range.start as usize..range.end as usize]
    }

    /// Each group's row, if every group has exactly one.
    pub fn unique(&self) -> Option<&[u32]> {
        match self.ranges {
            None => Some(&self.rows),
            Some(_) => None,
        }
    }
}

#[derive(Debug)]
enum Search {
    Hash(Groups),
    /// The groups are the keys that have been looked up: a cache in front of the index.
    Index(Arc<SortedIndex>, Groups),
    /// Each group's key, ascending, and the group that the last probe row reached.
    Merge(Vector, usize),
}

#[derive(Debug)]
pub(super) struct JoinTable {
    search: Search,
    pub lists: RowLists,
    visited: Vec<bool>,
}

/// The cache of an index's keys starts afresh at this size.
const CACHED_KEYS: usize = 1 << 18;

impl JoinTable {
    fn new(search: Search, lists: RowLists) -> JoinTable {
        JoinTable {
            search,
            lists,
            visited: Vec::new(),
        }
    }

    /// Holds the rows that `included` marks. With no keys they make one group, which every probe finds.
    pub fn hashed(keys: &[Vector], included: &[bool]) -> JoinTable {
        let rows = mask::positions(included);
        let narrow = |key: &Vector| {
            if rows.len() == included.len() {
                key.clone()
            } else {
                key.gather(&rows)
            }
        };
        let mut groups = Groups::new(keys.len());
        let (assigned, _) = groups.add(&keys.iter().map(narrow).collect::<Vec<_>>(), rows.len());
        let lists = RowLists::new(rows, &assigned, groups.len());
        JoinTable::new(Search::Hash(groups), lists)
    }

    /// Searches by the index's first `keys` columns.
    pub fn indexed(index: Arc<SortedIndex>, keys: usize) -> JoinTable {
        let lists = RowLists {
            ranges: Some(Vec::new()),
            rows: index.rows.clone(),
        };
        JoinTable::new(Search::Index(index, Groups::new(keys)), lists)
    }

    /// The included rows ascend by the key, and so will the probes.
    pub fn merged(key: &Vector, included: &[bool]) -> Result<JoinTable> {
        let rows = mask::positions(included);
        let (mut firsts, mut groups) = (Vec::<u32>::new(), Vec::new());
        for &row in &rows {
            let order = |&first: &u32| compare(key, first as usize, key, row as usize);
            match firsts.last().map(order) {
                Some(order) if order.is_gt() => return Err(unsorted()),
                Some(order) if order.is_eq() => {}
                _ => firsts.push(row),
            }
            groups.push(firsts.len() as u32 - 1);
        }
        let lists = RowLists::new(rows, &groups, firsts.len());
        Ok(JoinTable::new(Search::Merge(key.gather(&firsts), 0), lists))
    }

    /// An index or a merge takes only keys that NULL does not match.
    pub fn probe(
        &mut self,
        keys: &[Vector],
        rows: usize,
        counters: &mut OperatorMetrics,
    ) -> Result<Found> {
        match &mut self.search {
            Search::Hash(groups) => Ok(groups.matches(keys, rows)),
            Search::Index(index, cache) => {
                let ranges = self.lists.ranges.get_or_insert_default();
                if cache.len() > CACHED_KEYS {
                    (*cache, *ranges) = (Groups::new(keys.len()), Vec::new());
                }
                let (groups, fresh) = cache.add(keys, rows);
                counters.lookups += fresh.len() as u64;
                counters.saved_lookups += (rows - fresh.len()) as u64;
                ranges.extend(fresh.iter().map(|&row| row as usize).map(|row| {
                    let found = if keys.iter().any(|key| key.is_null(row)) {
                        0..0
                    } else {
                        index.equal(keys, row)
                    };
                    found.start as u32..found.end as u32
                }));
                let has_rows = |group| !ranges[group as usize].is_empty();
                Ok(Found::among(&groups, has_rows))
            }
            Search::Merge(sorted, reached) => {
                let (key, mut found) = (&keys[0], Found::default());
                for row in (0..rows).filter(|&row| !key.is_null(row)) {
                    if *reached > 0 && compare(sorted, *reached - 1, key, row).is_ge() {
                        return Err(unsorted());
                    }
                    *reached = run_end(*reached..sorted.len(), |at| {
                        compare(sorted, at, key, row).is_lt()
                    });
                    if *reached < sorted.len() && compare(sorted, *reached, key, row).is_eq() {
                        found.positions.push(row as u32);
                        found.groups.push(*reached as u32);
                    }
                }
                Ok(found)
            }
        }
    }

    /// Whether this is the first call for the group.
    pub fn first_visit(&mut self, group: u32) -> bool {
        self.visited
            .resize(self.visited.len().max(group as usize + 1), false);
        !std::mem::replace(&mut self.visited[group as usize], true)
    }

    /// An index belongs to its table, and its cache has a fixed limit.
    pub fn bytes(&self) -> usize {
        let lists = 4 * self.lists.rows.len() + 8 * self.lists.ranges.as_ref().map_or(0, Vec::len);
        match &self.search {
            Search::Hash(groups) => lists + groups.bytes(),
            Search::Index(..) => 0,
            Search::Merge(keys, _) => lists + keys.bytes(),
        }
    }
}

fn unsorted() -> Error {
    Error::internal("an input of a merge join is not sorted by its key")
}
