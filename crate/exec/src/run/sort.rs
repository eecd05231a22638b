//! Sort and top-n.

use std::cmp::Ordering;
use std::ops::Range;

use plan::vector::Vector;
use plan::{Result, SortKey};
use vector::Batch;

use super::{
    BATCH_ROWS, Context, Kept, Node, Operator, Pieces, Reservation, evaluate_all, pending,
};
use crate::index::compare;

/// Compares the rows of a batch by some keys.
pub(super) struct RowOrder {
    keys: Vec<(Vector, SortKey)>,
}

impl RowOrder {
    pub fn new(keys: &[SortKey], batch: &Batch) -> Result<RowOrder> {
        let vectors = evaluate_all(keys.iter().map(|key| &key.expr), batch)?;
        Ok(RowOrder {
            keys: vectors.into_iter().zip(keys.iter().cloned()).collect(),
        })
    }

    pub fn compare(&self, a: u32, b: u32) -> Ordering {
        self.compare_by(0..self.keys.len(), a, b)
    }

    /// Compares by only some of the keys.
    pub fn compare_by(&self, keys: Range<usize>, a: u32, b: u32) -> Ordering {
        let (a, b) = (a as usize, b as usize);
        for (vector, key) in &self.keys[keys] {
            let (order, reversed) = match (vector.is_null(a), vector.is_null(b)) {
                (false, false) => (compare(vector, a, vector, b), key.descending),
                (a, b) => (a.cmp(&b), key.nulls_first),
            };
            if order.is_ne() {
                return if reversed { order.reverse() } else { order };
            }
        }
        Ordering::Equal
    }

    /// The sorted `rows` that lie in `range` among those that agree on the first `keys`.
    fn of_each_partition(&self, rows: &[u32], keys: usize, range: Range<usize>) -> Vec<u32> {
        let partitions = rows.chunk_by(|&a, &b| self.compare_by(0..keys, a, b).is_eq());
        partitions
            .flat_map(|rows| rows.iter().take(range.end).skip(range.start))
            .copied()
            .collect()
    }

    fn bytes(&self) -> usize {
        let vectors = self.keys.iter().map(|(vector, _)| vector);
        vectors.map(|vector| vector.len() * vector.width()).sum()
    }
}

/// A stable merge sort that can pause: it sorts runs of a batch each, then merges them in rounds.
pub(super) struct Sorter {
    pub order: RowOrder,
    /// The rows, sorted within each run. The sort is done when there is one run.
    pub rows: Vec<u32>,
    /// The length of the runs; 0 before they are sorted.
    run: usize,
    /// What this round has produced.
    merged: Vec<u32>,
    /// What is left of the two runs being merged.
    sides: [Range<usize>; 2],
    _memory: Reservation,
}

impl Sorter {
    pub fn new(keys: &[SortKey], batch: &Batch, cx: &mut Context) -> Result<Sorter> {
        let mut memory = cx.memory.reserve();
        // Claimed before the keys are computed, with room for what computing them takes.
        memory.resize(batch.len().saturating_mul(12 + 24 * keys.len()))?;
        let order = RowOrder::new(keys, batch)?;
        memory.resize(12 * batch.len() + order.bytes())?;
        let rows = (0..batch.len() as u32).collect();
        Ok(Sorter {
            order,
            rows,
            run: 0,
            merged: Vec::new(),
            sides: [0..0, 0..0],
            _memory: memory,
        })
    }

    /// Places one batch of rows. True once all are in order.
    pub fn step(&mut self) -> bool {
        let (len, start) = (self.rows.len(), self.merged.len());
        if self.run >= len {
            return true;
        }
        let end = len.min(start + BATCH_ROWS);
        if self.run == 0 {
            self.merged.extend_from_slice(&self.rows[start..end]);
            self.merged[start..].sort_by(|&a, &b| self.order.compare(a, b));
        } else {
            if self.sides.iter().all(Range::is_empty) {
                let middle = len.min(start + self.run);
                self.sides = [start..middle, middle..len.min(middle + self.run)];
            }
            for _ in start..end {
                let [left, right] = &self.sides;
                let first = |side: &Range<usize>| self.rows[side.start];
                let overtakes = || self.order.compare(first(right), first(left)).is_lt();
                let side = usize::from(left.is_empty() || (!right.is_empty() && overtakes()));
                self.merged
                    .extend(self.sides[side].next().map(|at| self.rows[at]));
            }
        }
        if end == len {
            std::mem::swap(&mut self.rows, &mut self.merged);
            self.merged.clear();
            self.run = BATCH_ROWS.max(self.run * 2);
        }
        self.run >= len
    }
}

/// Outputs a range of the sorted rows, or of each partition's. It keeps no more rows than can still fall in the range.
pub(super) struct Sort {
    input: Node,
    keys: Vec<SortKey>,
    /// How many of the first keys form partitions.
    partition: usize,
    range: Range<usize>,
    /// The rows that the last pruning left, or that the first would.
    needed: usize,
    kept: Kept,
    sorting: Option<(Batch, Sorter)>,
    sorted: Option<Pieces>,
}

impl Sort {
    pub fn new(
        input: Node,
        keys: &[SortKey],
        partition: usize,
        range: Range<usize>,
        cx: &Context,
    ) -> Sort {
        let (kept, needed) = (cx.keep(&input.columns), range.end);
        Sort {
            kept,
            input,
            keys: keys.to_vec(),
            partition,
            range,
            needed,
            sorting: None,
            sorted: None,
        }
    }

    /// Drops all but the first rows, which stay in their order of arrival so that ties do.
    fn prune(&mut self) -> Result<()> {
        let batch = self.kept.take();
        let order = RowOrder::new(&self.keys, &batch)?;
        let mut rows: Vec<u32> = (0..batch.len() as u32).collect();
        if self.partition == 0 {
            rows.select_nth_unstable_by(self.range.end, |&a, &b| {
                order.compare(a, b).then(a.cmp(&b))
            });
            rows.truncate(self.range.end);
        } else {
            rows.sort_by(|&a, &b| order.compare(a, b));
            rows = order.of_each_partition(&rows, self.partition, 0..self.range.end);
        }
        self.needed = rows.len();
        rows.sort_unstable();
        self.kept.clear()?;
        self.kept.push(batch.pick(&rows))
    }
}

impl Operator for Sort {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(pieces) = &mut self.sorted {
            return Ok(pieces.next());
        }
        if let Some((batch, sorter)) = &mut self.sorting {
            if sorter.step() {
                let (order, range) = (&sorter.order, self.range.clone());
                let rows = order.of_each_partition(&sorter.rows, self.partition, range);
                self.sorted = Some(Pieces::new(batch.pick(&rows)));
            }
            return pending();
        }
        let batch = self.input.next(cx)?;
        let slack = if batch.is_some() { BATCH_ROWS } else { 0 };
        let ended = batch.is_none();
        if let Some(batch) = batch {
            cx.counters().built += batch.len() as u64;
            self.kept.push(batch)?;
        }
        if self.kept.rows() > self.needed.saturating_mul(2).saturating_add(slack) {
            self.prune()?;
        }
        if ended {
            let batch = self.kept.take();
            self.sorting = Some((batch.clone(), Sorter::new(&self.keys, &batch, cx)?));
        }
        pending()
    }
}
