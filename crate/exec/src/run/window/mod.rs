//! Window functions. Each call sorts the rows by its partition and order, then walks them.

mod frame;

use std::ops::Range;

use frame::{Frames, Partition};
use plan::vector::{Vector, VectorBuilder};
use plan::{
    AggregateCall, AggregateFunction, Error, FrameBound, Result, SortKey, Value, WindowCall,
    WindowFunction,
};
use vector::Batch;

use super::aggregate::Call;
use super::sort::Sorter;
use super::{BATCH_ROWS, Context, Node, Operator, Pieces, Reservation, evaluate_all, pending};

pub(super) struct Window {
    input: Node,
    /// The calls still to compute, last first.
    calls: Vec<WindowCall>,
    rows: Option<Batch>,
    sorter: Option<Sorter>,
    walk: Option<Walk>,
    output: Option<Pieces>,
    memory: Reservation,
}

impl Window {
    pub fn new(input: Node, calls: &[WindowCall], cx: &Context) -> Window {
        let calls = calls.iter().rev().cloned().collect();
        Window {
            input,
            calls,
            rows: None,
            sorter: None,
            walk: None,
            output: None,
            memory: cx.memory.reserve(),
        }
    }
}

impl Operator for Window {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some(pieces) = &mut self.output {
            return Ok(pieces.next());
        }
        let Some(rows) = &mut self.rows else {
            self.rows = self.input.materialize(cx)?;
            return pending();
        };
        let Some(call) = self.calls.last() else {
            self.output = Some(Pieces::new(std::mem::take(rows)));
            return pending();
        };
        match (&mut self.sorter, &mut self.walk) {
            (None, _) => {
                let partition = call.partition.iter().cloned().map(SortKey::ascending);
                let keys: Vec<_> = partition.chain(call.order.clone()).collect();
                cx.counters().built += rows.len() as u64;
                self.sorter = Some(Sorter::new(&keys, rows, cx)?);
            }
            (Some(sorter), None) => {
                if sorter.step() {
                    self.walk = Some(Walk::new(call, rows.pick(&sorter.rows), cx)?);
                }
            }
            (Some(sorter), Some(walk)) if walk.visited.len() < rows.len() => {
                walk.step(call, sorter, cx)?
            }
            (Some(sorter), walk) => {
                if let Some(walk) = walk.take() {
                    let mut places = vec![0; rows.len()];
                    for (place, at) in (0..).zip(walk.visited) {
                        places[sorter.rows[at as usize] as usize] = place;
                    }
                    let values = walk.values.finish().gather(&places);
                    self.memory.grow(values.bytes())?;
                    rows.push(call.column, values);
                }
                self.calls.pop();
                self.sorter = None;
            }
        }
        pending()
    }
}

/// Computes one call for each of the sorted rows.
struct Walk {
    sorted: Batch,
    args: Vec<Vector>,
    frames: Frames,
    partition: Partition,
    /// An aggregate and the rows that it holds, kept for as long as each frame contains the last.
    running: Option<(Call, Range<usize>)>,
    /// Whether partitions are walked from their end, which makes frames that reach that end grow.
    backward: bool,
    /// The positions done so far, and the value at each.
    visited: Vec<u32>,
    values: VectorBuilder,
    /// Rows touched since the last pause.
    effort: usize,
    memory: Reservation,
}

impl Walk {
    fn new(call: &WindowCall, sorted: Batch, cx: &Context) -> Result<Walk> {
        use AggregateFunction::{AnyValue, First, StringAgg};
        let (args, ordered) = match call.function {
            WindowFunction::Aggregate(AnyValue | First | StringAgg) => (Vec::new(), true),
            WindowFunction::Aggregate(_) => (Vec::new(), false),
            _ => (evaluate_all(&call.args, &sorted)?, false),
        };
        Ok(Walk {
            args,
            frames: Frames::new(call, &sorted)?,
            sorted,
            partition: Partition::default(),
            running: None,
            backward: call.frame.end == FrameBound::Unbounded && !ordered,
            visited: Vec::new(),
            values: VectorBuilder::new(cx.ids[call.column].ty),
            effort: 0,
            memory: cx.memory.reserve(),
        })
    }

    fn step(&mut self, call: &WindowCall, sorter: &Sorter, cx: &Context) -> Result<()> {
        self.effort = 0;
        while self.effort < BATCH_ROWS && self.visited.len() < self.sorted.len() {
            let done = self.visited.len();
            if done == self.partition.rows().end {
                let keys = call.partition.len();
                self.partition = Partition::find(sorter, keys, keys + call.order.len(), done);
                self.running = None;
            }
            let rows = self.partition.rows();
            let position = if self.backward {
                rows.end - 1 - (done - rows.start)
            } else {
                done
            };
            let value = self.value(call, position, cx)?;
            self.values.push(&value);
            self.visited.push(position as u32);
            self.effort += 1;
            self.memory.resize(self.values.bytes() + 4 * done)?;
        }
        Ok(())
    }

    fn value(&mut self, call: &WindowCall, position: usize, cx: &Context) -> Result<Value> {
        use WindowFunction::*;
        let rows = self.partition.rows();
        let group = self.partition.group_of(position);
        let rank = self.partition.peers[group] - rows.start;
        let counted = |count: usize| Value::Int(count as i64 + 1);
        let at = |found: Option<usize>| found.map_or(Value::Null, |found| self.args[0].get(found));
        let number = self.args.get(usize::from(call.function != Ntile));
        let number = match number.map(|arg| arg.get(position)) {
            Some(Value::Int(number)) => number,
            Some(_) => return Ok(Value::Null),
            None => 1,
        };
        if number <= 0 && matches!(call.function, Ntile | NthValue) {
            let message = format!("{} needs a number above zero", call.function.name());
            return Err(Error::execution(message));
        }
        let count = usize::try_from(number).unwrap_or(usize::MAX);
        Ok(match call.function {
            RowNumber => counted(position - rows.start),
            Rank => counted(rank),
            DenseRank => counted(group),
            PercentRank => Value::Double(rank as f64 / (rows.len() - 1).max(1) as f64),
            CumeDist => Value::Double(
                (self.partition.peers[group + 1] - rows.start) as f64 / rows.len() as f64,
            ),
            Ntile => counted(tile(position - rows.start, rows.len(), count)),
            Lag | Lead => {
                let offset = match call.function {
                    Lag => number.saturating_neg(),
                    _ => number,
                };
                let target = usize::try_from(offset.saturating_add(position as i64));
                match (target, self.args.get(2)) {
                    (Ok(target), _) if rows.contains(&target) => self.args[0].get(target),
                    (_, Some(default)) => default.get(position),
                    (_, None) => Value::Null,
                }
            }
            FirstValue | NthValue => at(self.frames.of(position, &self.partition)?.nth(count - 1)),
            LastValue => at(self.frames.of(position, &self.partition)?.next_back()),
            Aggregate(function) => self.aggregate(call, function, position, cx)?,
        })
    }

    fn aggregate(
        &mut self,
        call: &WindowCall,
        function: AggregateFunction,
        position: usize,
        cx: &Context,
    ) -> Result<Value> {
        let frame = self.frames.of(position, &self.partition)?;
        let grows = |held: &Range<usize>| frame.start <= held.start && held.end <= frame.end;
        let (mut running, held) = match self.running.take() {
            Some((running, held)) if grows(&held) => (running, held),
            _ => {
                let mut spec = AggregateCall::new(call.column, function, call.args.clone());
                (spec.distinct, spec.filter) = (call.distinct, call.filter.clone());
                (Call::new(&spec, cx), frame.start..frame.start)
            }
        };
        running.resize(1);
        for added in [frame.start..held.start, held.end..frame.end] {
            if !added.is_empty() {
                self.effort += added.len() / 16 + 8;
                running.update(&vec![0; added.len()], &self.sorted.slice(added))?;
            }
        }
        self.running.insert((running, frame)).0.get(0)
    }
}

/// Which of `tiles` nearly equal parts holds a row. The first parts take the rows left over.
fn tile(row: usize, rows: usize, tiles: usize) -> usize {
    let (size, larger) = (rows / tiles, rows % tiles);
    if row < larger * (size + 1) {
        row / (size + 1)
    } else {
        (row - larger) / size
    }
}
