//! The operators that keep no rows: filter, project and limit.

use plan::{Assignment, ColumnSet, Expr, Predicate, Result};
use vector::{Batch, eval};

use super::{Context, Node, Operator, pending};

pub(super) struct Filter {
    input: Node,
    predicates: Vec<Expr>,
    wanted: ColumnSet,
}

impl Filter {
    pub fn new(input: Node, predicates: &[Predicate], wanted: &ColumnSet) -> Filter {
        Filter {
            input,
            predicates: predicates.iter().map(|own| own.expr.clone()).collect(),
            wanted: wanted.clone(),
        }
    }
}

impl Operator for Filter {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let Some(batch) = self.input.next(cx)? else {
            return Ok(None);
        };
        let passing = eval::select_all(&self.predicates, &batch)?;
        Ok(Some(batch.keeping(&self.wanted).filter(&passing)))
    }
}

pub(super) struct Project {
    pub input: Node,
    pub items: Vec<Assignment>,
}

impl Operator for Project {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        match self.input.next(cx)? {
            Some(batch) if !batch.is_empty() => project(&self.items, &batch).map(Some),
            other => Ok(other),
        }
    }
}

pub(super) fn project(items: &[Assignment], batch: &Batch) -> Result<Batch> {
    let mut output = Batch::new(batch.len(), []);
    for item in items {
        match item.expr.as_column() {
            Some(from) => output.adopt(item.column, batch, from)?,
            None => output.push(item.column, eval::evaluate(&item.expr, batch)?),
        }
    }
    Ok(output)
}

pub(super) struct Limit {
    pub input: Node,
    /// The rows still to output.
    pub limit: Option<u64>,
    /// The rows still to skip.
    pub offset: u64,
}

impl Operator for Limit {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if self.limit == Some(0) {
            return Ok(None);
        }
        let Some(batch) = self.input.next(cx)? else {
            return Ok(None);
        };
        let skipped = self.offset.min(batch.len() as u64);
        let taken = (batch.len() as u64 - skipped).min(self.limit.unwrap_or(u64::MAX));
        self.offset -= skipped;
        self.limit = self.limit.map(|limit| limit - taken);
        if taken == 0 {
            return pending();
        }
        let rows = skipped as usize..(skipped + taken) as usize;
        Ok(Some(batch.slice(rows)))
    }
}
