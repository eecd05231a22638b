//! Where a row stands in its partition, and which rows its frame holds.

use std::ops::Range;

use plan::ScalarFunction::{Add, Subtract};
use plan::{DataType, Error, Expr, FrameBound, FrameUnit, Result, Value, Vector, WindowCall};
use vector::{Batch, eval, kernel};

use crate::run::sort::Sorter;

/// One partition of the sorted rows. Positions count from the first row of all partitions.
#[derive(Default)]
pub(super) struct Partition {
    /// Where each group of peers starts, and where the last ends.
    pub peers: Vec<usize>,
}

impl Partition {
    /// The partition that starts at `start`. The first `keys` of the sort are the partition's.
    pub fn find(sorter: &Sorter, keys: usize, all_keys: usize, start: usize) -> Partition {
        let differs = |keys, at: usize| {
            let (previous, row) = (sorter.rows[at - 1], sorter.rows[at]);
            sorter.order.compare_by(keys, previous, row).is_ne()
        };
        let end = (start + 1..sorter.rows.len())
            .find(|&at| differs(0..keys, at))
            .unwrap_or(sorter.rows.len());
        let changes = (start + 1..end).filter(|&at| differs(keys..all_keys, at));
        Partition {
            peers: [start].into_iter().chain(changes).chain([end]).collect(),
        }
    }

    pub fn rows(&self) -> Range<usize> {
        self.peers
            .first()
            .map_or(0..0, |&start| start..self.peers[self.peers.len() - 1])
    }

    pub fn group_of(&self, position: usize) -> usize {
        self.peers.partition_point(|&start| start <= position) - 1
    }
}

pub(super) struct Frames {
    frame: plan::Frame,
    /// For RANGE with an offset: the sorted ORDER BY key, and whether it descends.
    key: Option<(Vector, bool)>,
}

impl Frames {
    pub fn new(call: &WindowCall, sorted: &Batch) -> Result<Frames> {
        let has_offset = |bound: &FrameBound| {
            matches!(bound, FrameBound::Preceding(_) | FrameBound::Following(_))
        };
        let measured = call.frame.unit == FrameUnit::Range
            && (has_offset(&call.frame.start) || has_offset(&call.frame.end));
        let key = match call.order.as_slice() {
            _ if !measured => None,
            [key] => Some((eval::evaluate(&key.expr, sorted)?, key.descending)),
            _ => {
                return Err(Error::input(
                    "a RANGE frame with an offset needs exactly one ORDER BY key",
                ));
            }
        };
        Ok(Frames {
            frame: call.frame.clone(),
            key,
        })
    }

    pub fn of(&self, position: usize, partition: &Partition) -> Result<Range<usize>> {
        let start = self.edge(&self.frame.start, false, position, partition)?;
        let end = self.edge(&self.frame.end, true, position, partition)?;
        Ok(start..end.max(start))
    }

    /// The frame's first position or, with `end`, the one past its last.
    fn edge(
        &self,
        bound: &FrameBound,
        end: bool,
        position: usize,
        partition: &Partition,
    ) -> Result<usize> {
        let rows = partition.rows();
        let (offset, forward) = match bound {
            FrameBound::Unbounded => return Ok(if end { rows.end } else { rows.start }),
            FrameBound::CurrentRow => (Value::Int(0), true),
            FrameBound::Preceding(offset) => (offset_of(offset)?, false),
            FrameBound::Following(offset) => (offset_of(offset)?, true),
        };
        if let Some((key, descending)) = &self.key
            && *bound != FrameBound::CurrentRow
            && !key.is_null(position)
        {
            let goal = shifted(&key.get(position), &offset, forward != *descending);
            let nulls_first = key.is_null(rows.start);
            let groups = &partition.peers[..partition.peers.len() - 1];
            let before = groups.partition_point(|&at| match &goal {
                _ if key.is_null(at) => nulls_first,
                None => forward,
                Some(goal) => match key.get(at).cmp(goal) {
                    std::cmp::Ordering::Equal => end,
                    order => order.is_lt() != *descending,
                },
            });
            return Ok(partition.peers[before]);
        }
        let steps = match self.frame.unit {
            FrameUnit::Range => 0,
            _ => offset.as_f64().unwrap_or(0.0) as usize,
        };
        let moved = |from: usize| {
            let from = from + usize::from(end);
            if forward {
                from.saturating_add(steps)
            } else {
                from.saturating_sub(steps)
            }
        };
        Ok(match self.frame.unit {
            FrameUnit::Rows => moved(position).clamp(rows.start, rows.end),
            _ => {
                partition.peers[moved(partition.group_of(position)).min(partition.peers.len() - 1)]
            }
        })
    }
}

fn offset_of(expr: &Expr) -> Result<Value> {
    let offset = eval::constant(expr)?;
    if offset.as_f64().is_some_and(|n| n >= 0.0) {
        return Ok(offset);
    }
    let message = format!("a frame's offset cannot be {}", offset.to_sql());
    Err(Error::execution(message))
}

/// The key plus or minus the offset. `None` if that lies beyond every value.
fn shifted(key: &Value, offset: &Value, up: bool) -> Option<Value> {
    // A time must not wrap round midnight.
    if let (&Value::Time(time), Value::Interval(offset)) = (key, offset) {
        return time
            .checked_add(if up { offset.micros } else { -offset.micros })
            .map(Value::Time);
    }
    let function = if up { Add } else { Subtract };
    let widest = |value: &Value| match value {
        Value::Int(_) => DataType::BigInt,
        _ => value.data_type(),
    };
    let signature = function.signature(&[widest(key), widest(offset)])?;
    let key = kernel::cast_value(key, signature.arguments[0]).ok()?;
    let offset = kernel::cast_value(offset, signature.arguments[1]).ok()?;
    kernel::binary(function, &key, &offset, signature.result).ok()
}
