//! Grouping and aggregation. Each grouping set has a table of its own, and all are filled as the input is read once.

mod accumulator;
mod call;
mod statistical;
mod sums;

pub(super) use call::Call;
use plan::{ColumnId, DataType, Result, Value, Vector};
use vector::Batch;

use super::stream::project;
use super::{Context, Kept, Node, Operator, Pieces, Reservation, columns_of, pending};
use crate::key::Groups;

pub(super) struct Aggregate {
    input: Node,
    spec: plan::Aggregate,
    sets: Vec<Set>,
    /// Once the input has ended: how many sets have been output, and the rest of the last.
    output: Option<(usize, Pieces)>,
    memory: Reservation,
}

struct Set {
    columns: Vec<ColumnId>,
    groups: Groups,
    /// Each group's first row.
    keys: Kept,
    calls: Vec<Call>,
}

impl Set {
    /// With no keys there is one group, even if there are no rows.
    fn len(&self) -> usize {
        if self.columns.is_empty() {
            1
        } else {
            self.groups.len()
        }
    }

    fn add(&mut self, keys: &Batch, batch: &Batch, cx: &mut Context) -> Result<()> {
        let columns = columns_of(keys, &self.columns)?;
        let (groups, started) = self.groups.add(&columns, batch.len());
        cx.counters().probed += batch.len() as u64;
        cx.counters().built += started.len() as u64;
        if !started.is_empty() {
            self.keys.push(keys.pick(&started))?;
        }
        let len = self.len();
        for call in &mut self.calls {
            call.resize(len);
            call.update(&groups, batch)?;
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.groups.bytes() + self.calls.iter().map(Call::bytes).sum::<usize>()
    }
}

impl Aggregate {
    pub fn new(input: Node, spec: &plan::Aggregate, cx: &Context) -> Aggregate {
        let set = |positions: &Vec<usize>| {
            let columns: Vec<ColumnId> =
                positions.iter().map(|&at| spec.groups[at].column).collect();
            let calls = spec.aggregates.iter().map(|call| Call::new(call, cx));
            Set {
                groups: Groups::new(columns.len()),
                keys: cx.keep(&columns.iter().copied().collect()),
                calls: calls.collect(),
                columns,
            }
        };
        let sets = match &spec.grouping_sets {
            Some(grouping) => grouping.sets.iter().map(set).collect(),
            None => vec![set(&(0..spec.groups.len()).collect())],
        };
        Aggregate {
            input,
            spec: spec.clone(),
            sets,
            output: None,
            memory: cx.memory.reserve(),
        }
    }

    fn rows_of(&mut self, index: usize, cx: &mut Context) -> Result<Batch> {
        let set = &mut self.sets[index];
        let (len, keys) = (set.len(), set.keys.take());
        let mut rows = Batch::new(len, []);
        for id in self.spec.groups.iter().map(|group| group.column) {
            if set.columns.contains(&id) {
                rows.adopt(id, &keys, id)?;
            } else {
                rows.push(id, Vector::nulls(cx.ids[id].ty, len));
            }
        }
        for (call, spec) in set.calls.iter_mut().zip(&self.spec.aggregates) {
            call.resize(len);
            rows.push(spec.column, call.finish(len, cx)?);
        }
        if let Some(grouping) = &self.spec.grouping_sets {
            let number = Vector::from_values(DataType::Integer, [&Value::Int(index as i64)]);
            rows.push(grouping.id, number.repeat(len));
        }
        Ok(rows)
    }
}

impl Operator for Aggregate {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if let Some((done, pieces)) = &mut self.output {
            let (done, piece) = (*done, pieces.next());
            if piece.is_some() || done == self.sets.len() {
                return Ok(piece);
            }
            self.output = Some((done + 1, Pieces::new(self.rows_of(done, cx)?)));
            return pending();
        }
        match self.input.next(cx)? {
            None => self.output = Some((0, Pieces::default())),
            Some(batch) if batch.is_empty() => {}
            Some(batch) => {
                let keys = project(&self.spec.groups, &batch)?;
                for set in &mut self.sets {
                    set.add(&keys, &batch, cx)?;
                }
                self.memory.resize(self.sets.iter().map(Set::bytes).sum())?;
            }
        }
        pending()
    }
}
