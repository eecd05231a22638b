//! One aggregate call: its FILTER, NULL arguments, DISTINCT and ORDER BY, ahead of its accumulator.

use std::borrow::Cow;

use plan::vector::Vector;
use plan::{AggregateCall, AggregateFunction, DataType, Result, Value};
use vector::kernel::mask;
use vector::{Batch, eval};

use super::accumulator::{Accumulator, accumulator};
use crate::key::{Groups, gather};
use crate::run::sort::Sorter;
use crate::run::{Context, Kept, evaluate_all};

pub(in crate::run) struct Call {
    spec: AggregateCall,
    ty: DataType,
    accumulator: Box<dyn Accumulator>,
    /// For DISTINCT: the groups and arguments seen.
    seen: Option<Groups>,
    /// For ORDER BY: the rows, which wait to be sorted, and their groups.
    waiting: Option<(Kept, Vec<u32>)>,
}

impl Call {
    pub fn new(spec: &AggregateCall, cx: &Context) -> Call {
        let ty = cx.ids[spec.column].ty;
        let input = spec.args.first().map_or(DataType::Null, |arg| arg.ty);
        Call {
            accumulator: accumulator(spec.function, input, ty),
            seen: spec.distinct.then(|| Groups::new(spec.args.len() + 1)),
            waiting: (!spec.order.is_empty()).then(|| (cx.keep(&Default::default()), Vec::new())),
            spec: spec.clone(),
            ty,
        }
    }

    pub fn resize(&mut self, groups: usize) {
        self.accumulator.resize(groups);
    }

    /// Adds each row to its group.
    pub fn update(&mut self, groups: &[u32], batch: &Batch) -> Result<()> {
        let Some((rows, waiting)) = &mut self.waiting else {
            return self.accumulate(groups, batch);
        };
        waiting.extend_from_slice(groups);
        rows.push(batch.clone())
    }

    fn accumulate(&mut self, groups: &[u32], batch: &Batch) -> Result<()> {
        let mut rows = Rows {
            groups: Cow::Borrowed(groups),
            args: Vec::new(),
        };
        let mut batch = Cow::Borrowed(batch);
        if let Some(filter) = &self.spec.filter {
            let passing = eval::select(filter, &batch)?;
            rows.keep(&passing);
            batch = Cow::Owned(batch.pick(&passing));
        }
        rows.args = evaluate_all(&self.spec.args, &batch)?;
        let strict = match self.spec.function {
            AggregateFunction::First => 0,
            AggregateFunction::StringAgg => 1,
            _ => rows.args.len(),
        };
        if let Some(valid) = mask::valid_in_all(&rows.args[..strict]) {
            rows.keep(&mask::positions(&valid));
        }
        if let Some(seen) = &mut self.seen {
            let groups = rows.groups.iter().map(|&group| group.into());
            let groups = Vector::from_ints(DataType::BigInt, groups.collect());
            let (_, fresh) = seen.add(&[&rows.args[..], &[groups]].concat(), rows.groups.len());
            rows.keep(&fresh);
        }
        if rows.groups.is_empty() {
            return Ok(());
        }
        self.accumulator.update(&rows.groups, &rows.args)
    }

    /// A group's value so far. The call has no ORDER BY.
    pub fn get(&mut self, group: usize) -> Result<Value> {
        self.accumulator.get(group)
    }

    pub fn finish(&mut self, groups: usize, cx: &mut Context) -> Result<Vector> {
        if let Some((mut rows, waiting)) = self.waiting.take().filter(|(rows, _)| rows.rows() > 0) {
            let batch = rows.take();
            let mut sorter = Sorter::new(&self.spec.order, &batch, cx)?;
            while !sorter.step() {}
            let sorted = gather(&waiting, &sorter.rows);
            self.accumulate(&sorted, &batch.pick(&sorter.rows))?;
        }
        self.accumulator.finish(groups, self.ty)
    }

    pub fn bytes(&self) -> usize {
        let waiting: usize = self.waiting.iter().map(|(_, groups)| groups.len()).sum();
        self.accumulator.bytes() + self.seen.as_ref().map_or(0, Groups::bytes) + 4 * waiting
    }
}

struct Rows<'a> {
    groups: Cow<'a, [u32]>,
    args: Vec<Vector>,
}

impl Rows<'_> {
    fn keep(&mut self, positions: &[u32]) {
        if positions.len() < self.groups.len() {
            self.groups = gather(&self.groups, positions).into();
            for arg in &mut self.args {
                *arg = arg.gather(positions);
            }
        }
    }
}
