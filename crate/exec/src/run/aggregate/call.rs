//! One aggregate call: its FILTER, NULL arguments, DISTINCT and ORDER BY, ahead of its accumulator.

use std::borrow::Cow;

use plan::vector::Vector;
use plan::{AggregateCall, AggregateFunction, DataType, Result, Value};
use vector::kernel::mask;
use vector::{Batch, eval};

use super::accumulator::{Accumulator, accumulator};
use crate::key::Groups;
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
        Call {
            accumulator: accumulator(
                spec.function,
                spec.args.first().map_or(DataType::Null, |arg| arg.ty),
                ty,
            ),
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
        let valid = rows.args[..strict]
            .iter()
            .filter_map(|arg| arg.valid.clone())
            .reduce(|a, b| mask::and(&a, &b));
        if let Some(valid) = valid {
            rows.keep(&mask::positions(&valid));
        }
        if let Some(seen) = &mut self.seen {
            let groups = Vector::from_ints(
                DataType::BigInt,
                rows.groups.iter().map(|&group| group.into()).collect(),
            );
            let (_, fresh) = seen.add(&[&rows.args[..], &[groups]].concat(), rows.groups.len());
            rows.keep(&fresh);
        }
        if rows.groups.is_empty() {
            Ok(())
        } else {
            self.accumulator.update(&rows.groups, &rows.args)
        }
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
            let sorted: Vec<u32> = sorter
                .rows
                .iter()
                .map(|&row| waiting[row as usize])
                .collect();
            self.accumulate(&sorted, &batch.pick(&sorter.rows))?;
        }
        self.accumulator.finish(groups, self.ty)
    }

    pub fn bytes(&self) -> usize {
        let waiting = self
            .waiting
            .as_ref()
            .map_or(0, |(_, groups)| 4 * groups.len());
        self.accumulator.bytes() + self.seen.as_ref().map_or(0, Groups::bytes) + waiting
    }
}

struct Rows<'a> {
    groups: Cow<'a, [u32]>,
    args: Vec<Vector>,
}

impl Rows<'_> {
    fn keep(&mut self, positions: &[u32]) {
        if positions.len() < self.groups.len() {
            self.groups = positions
                .iter()
                .map(|&at| self.groups[at as usize])
                .collect();
            self.args
                .iter_mut()
                .for_each(|arg| *arg = arg.gather(positions));
        }
    }
}
