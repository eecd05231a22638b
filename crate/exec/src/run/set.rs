//! UNION, INTERSECT and EXCEPT, with and without ALL, and the recursive union.

use plan::{Plan, Result, SetKind};
use vector::Batch;

use super::{Context, Kept, Node, Operator, Reservation, columns_of, pending};
use crate::key::Groups;

pub(super) struct SetOperation {
    plan: Plan,
    spec: plan::SetOperation,
    /// The inputs still to read, last first, each with its position.
    inputs: Vec<(usize, Node)>,
    seen: Groups,
    /// For INTERSECT and EXCEPT: how many of the second input's rows each group has left.
    counts: Vec<u64>,
    /// For a recursive union: the rows that this round has added, and those that it reads.
    rounds: Option<[Kept; 2]>,
    memory: Reservation,
}

impl SetOperation {
    pub fn new(plan: &Plan, spec: &plan::SetOperation, cx: &mut Context) -> Result<SetOperation> {
        let columns = spec.columns.iter().copied().collect();
        let mut set = SetOperation {
            plan: plan.clone(),
            spec: spec.clone(),
            inputs: Vec::new(),
            seen: Groups::new(spec.columns.len()),
            counts: Vec::new(),
            rounds: spec
                .recursive
                .map(|_| [cx.keep(&columns), cx.keep(&columns)]),
            memory: cx.memory.reserve(),
        };
        // A recursive input is opened anew for each round.
        for index in 0..plan.inputs.len() - usize::from(spec.recursive.is_some()) {
            set.open(index, cx)?;
        }
        if spec.kind == SetKind::Union {
            set.inputs.reverse();
        }
        Ok(set)
    }

    fn open(&mut self, index: usize, cx: &mut Context) -> Result<()> {
        let wanted = self.spec.sources[index].iter().copied().collect();
        self.inputs
            .push((index, Node::new(&self.plan.inputs[index], &wanted, cx)?));
        Ok(())
    }

    /// Starts the recursive input again on the last round's rows, if there are any.
    fn next_round(&mut self, cx: &mut Context) -> Result<()> {
        if let (Some(buffer), Some([added, read])) = (self.spec.recursive, &mut self.rounds)
            && added.rows() > 0
        {
            std::mem::swap(added, read);
            added.clear()?;
            cx.buffers
                .insert(buffer, (read.take(), self.spec.columns.clone()));
            self.open(1, cx)?;
        }
        Ok(())
    }

    /// Which of an input's rows are output.
    fn passing(&mut self, input: usize, batch: &Batch, cx: &mut Context) -> Result<Vec<u32>> {
        let (groups, started) = self
            .seen
            .add(&columns_of(batch, &self.spec.columns)?, batch.len());
        cx.counters().probed += batch.len() as u64;
        cx.counters().built += started.len() as u64;
        self.memory
            .resize(self.seen.bytes() + 8 * self.counts.len())?;
        if self.spec.kind == SetKind::Union
            || (self.spec.kind, self.spec.all, input) == (SetKind::Except, false, 0)
        {
            return Ok(started);
        }
        self.counts.resize(self.seen.len(), 0);
        let mut passing = Vec::new();
        for (row, group) in (0..).zip(groups) {
            let count = &mut self.counts[group as usize];
            if input == 1 {
                *count = if self.spec.all { *count + 1 } else { 1 };
                continue;
            }
            if (*count > 0) == (self.spec.kind == SetKind::Intersect) {
                passing.push(row);
            }
            *count = count.saturating_sub(1);
        }
        Ok(passing)
    }
}

impl Operator for SetOperation {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let Some((index, input)) = self.inputs.last_mut() else {
            return Ok(None);
        };
        let (index, batch) = (*index, input.next(cx)?);
        let Some(batch) = batch else {
            self.inputs.pop();
            self.next_round(cx)?;
            return pending();
        };
        if batch.is_empty() {
            return pending();
        }
        let mut output = Batch::new(batch.len(), []);
        for (&id, &from) in self.spec.columns.iter().zip(&self.spec.sources[index]) {
            output.adopt(id, &batch, from)?;
        }
        if !(self.spec.kind == SetKind::Union && self.spec.all) {
            let passing = self.passing(index, &output, cx)?;
            output = output.filter(&passing);
        }
        if let Some([added, _]) = &mut self.rounds {
            added.push(output.clone())?;
        }
        Ok(Some(output))
    }
}
