//! An index: a table's rows in the order of some columns, searched by halving.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use plan::value::double_key;
use plan::vector::{Data, Vector};
use plan::{Comparison, Value};

#[derive(Debug)]
pub(crate) struct SortedIndex {
    /// The columns' positions in the table.
    pub columns: Vec<usize>,
    pub rows: Arc<Vec<u32>>,
    /// Each column's values in that order, NULLs last.
    keys: Vec<Vector>,
}

impl SortedIndex {
    pub fn new(table: &crate::Table, columns: &[usize]) -> SortedIndex {
        let mut rows: Vec<u32> = (0..table.rows() as u32).collect();
        // Stable sorts, from the last column to the first.
        for key in columns.iter().rev().map(|&position| table.column(position)) {
            match &key.data {
                Data::I32(items, _) => {
                    let word = |row: u32| {
                        if key.is_null(row as usize) {
                            i64::MAX
                        } else {
                            items[row as usize].into()
                        }
                    };
                    rows.sort_by_cached_key(|&row| word(row));
                }
                _ => rows.sort_by(|&a, &b| compare(key, a as usize, key, b as usize)),
            }
        }
        let keys = columns
            .iter()
            .map(|&position| table.column(position).gather(&rows))
            .collect();
        SortedIndex {
            columns: columns.to_vec(),
            rows: Arc::new(rows),
            keys,
        }
    }

    /// The entries whose first columns equal those of `keys` at `row`, of which none is NULL.
    pub fn equal(&self, keys: &[Vector], row: usize) -> Range<usize> {
        let mut range = 0..self.rows.len();
        for (stored, key) in self.keys.iter().zip(keys) {
            if let (Data::I32(items, _), Data::I32(wanted, _), None) =
                (&stored.data, &key.data, &stored.valid)
            {
                let (items, wanted): (&[i32], i32) = (items, wanted[row]);
                let start = range.start + items[range.clone()].partition_point(|&n| n < wanted);
                range = start..run_end(start..range.end, |at| items[at] == wanted);
                continue;
            }
            let start = first_where(range.clone(), |at| compare(stored, at, key, row).is_ge());
            range = start..run_end(start..range.end, |at| compare(stored, at, key, row).is_eq());
        }
        range
    }

    /// Narrows a range, in which all earlier columns are fixed, to where `column comparison value` can hold.
    pub fn narrow(
        &self,
        range: Range<usize>,
        column: usize,
        comparison: Comparison,
        value: &Value,
    ) -> Range<usize> {
        let edge = |past: fn(Ordering) -> bool| {
            first_where(range.clone(), |at| {
                past(self.keys[column].get(at).cmp(value))
            })
        };
        let nulls = first_where(range.clone(), |at| self.keys[column].is_null(at));
        match comparison {
            Comparison::Equal | Comparison::NotDistinct => {
                edge(Ordering::is_ge)..edge(Ordering::is_gt)
            }
            Comparison::Less => range.start..edge(Ordering::is_ge),
            Comparison::LessOrEqual => range.start..edge(Ordering::is_gt),
            Comparison::Greater => edge(Ordering::is_gt).min(nulls)..nulls,
            Comparison::GreaterOrEqual => edge(Ordering::is_ge)..nulls,
            Comparison::NotEqual | Comparison::Distinct => range,
        }
    }
}

/// The first position at which `test` holds, given that it holds at all later ones.
#[inline]
fn first_where(Range { mut start, mut end }: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    while start < end {
        let middle = start.midpoint(end);
        if test(middle) {
            end = middle
        } else {
            start = middle + 1
        }
    }
    start
}

/// The end of the run at the range's start in which `test` holds. Short runs are found quickly.
#[inline]
pub(crate) fn run_end(range: Range<usize>, test: impl Fn(usize) -> bool) -> usize {
    let (mut start, mut step) = (range.start, 1);
    while start + step <= range.end && test(start + step - 1) {
        (start, step) = (start + step, step * 2);
    }
    first_where(start..range.end.min(start + step - 1), |at| !test(at))
}

/// Compares two rows of vectors of one type, NULL last.
#[inline]
pub(crate) fn compare(a: &Vector, a_row: usize, b: &Vector, b_row: usize) -> Ordering {
    match (&a.data, &b.data) {
        _ if a.is_null(a_row) || b.is_null(b_row) => a.is_null(a_row).cmp(&b.is_null(b_row)),
        (Data::I32(a, _), Data::I32(b, _)) => a[a_row].cmp(&b[b_row]),
        (Data::I64(a, _), Data::I64(b, _)) => a[a_row].cmp(&b[b_row]),
        (Data::F64(a), Data::F64(b)) => double_key(a[a_row]).cmp(&double_key(b[b_row])),
        (Data::Numeric(a), Data::Numeric(b)) => a[a_row].cmp(&b[b_row]),
        (Data::Text(..), Data::Text(..)) if a.ty.is_padded() => {
            let [a, b] = [a.text(a_row), b.text(b_row)]
                .map(|text| text.map(|text| text.trim_end_matches(' ')));
            a.cmp(&b)
        }
        (Data::Text(a, left), Data::Text(b, right)) => {
            left.get_bytes(a[a_row]).cmp(right.get_bytes(b[b_row]))
        }
        _ => a.get(a_row).cmp(&b.get(b_row)),
    }
}
