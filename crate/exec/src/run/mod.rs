//! Runs a plan, a batch of rows at a time.
//!
//! Each operator pulls from its inputs and does a bounded amount of work for each call, returning an
//! empty batch when it has nothing to show for it yet. So a run can stop after any call, to report
//! progress or to be dropped.

mod aggregate;
mod buffer;
mod join;
mod memory;
mod metrics;
mod node;
mod scan;
mod set;
mod sort;
mod stream;
mod transfer;
mod window;

use std::cell::RefCell;
use std::rc::Rc;

use memory::{Kept, Memory, Reservation};
pub use metrics::{FilterForm, FilterMetrics, Metrics, OperatorMetrics};
use node::Node;
use plan::{BufferId, ColumnId, ColumnSet, Identities, NodeId, Plan, Result, Vector, limits};
use rustc_hash::FxHashMap;
use vector::Batch;

use crate::{Storage, Table};

/// Enough rows to drown the cost of a call, and few enough that a batch's columns stay in cache.
const BATCH_ROWS: usize = 8192;

trait Operator {
    /// The next rows, which may be none; `None` at the end, after which it is not called again.
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>>;
}

/// What the operators of one run share.
struct Context {
    storage: Storage,
    ids: Identities,
    memory: Rc<Memory>,
    metrics: Metrics,
    /// The operator that is running.
    node: NodeId,
    /// The rows of CTEs and of joins' domains, with their columns in order.
    buffers: FxHashMap<BufferId, (Batch, Vec<ColumnId>)>,
    /// Where each key filter comes from.
    filters: FxHashMap<BufferId, Rc<RefCell<transfer::Source>>>,
}

impl Context {
    fn counters(&mut self) -> &mut OperatorMetrics {
        self.metrics.operator_mut(self.node)
    }

    fn nulls(&self, columns: impl IntoIterator<Item = ColumnId>, rows: usize) -> Batch {
        let nulls = |id| (id, Vector::nulls(self.ids[id].ty, rows));
        Batch::new(rows, columns.into_iter().map(nulls))
    }

    /// A place to keep rows with these columns.
    fn keep(&self, columns: &ColumnSet) -> Kept {
        Kept::new(self.nulls(columns.iter(), 0), self.memory.reserve())
    }
}

/// A finished run.
#[derive(Clone, Debug)]
pub struct Finished {
    pub table: Table,
    pub metrics: Metrics,
}

/// A run in progress. Dropping it cancels it.
pub struct Execution {
    root: Node,
    cx: Context,
    output: Vec<(ColumnId, Vec<Vector>)>,
    result_memory: Reservation,
    /// The rows of all the tables that the plan scans.
    table_rows: u64,
}

impl Execution {
    /// `output` lists the result's columns.
    pub fn new(
        plan: &Plan,
        output: &[ColumnId],
        ids: &Identities,
        storage: &Storage,
    ) -> Result<Execution> {
        let mut cx = Context {
            storage: storage.clone(),
            ids: ids.clone(),
            memory: Memory::new(limits::INTERMEDIATE_BYTES),
            metrics: Metrics::default(),
            node: plan.id,
            buffers: FxHashMap::default(),
            filters: FxHashMap::default(),
        };
        let root = Node::new(plan, &output.iter().copied().collect(), &mut cx)?;
        let mut table_rows = 0;
        plan.walk(&mut |node| {
            if let plan::Op::Scan(scan) = &node.op {
                table_rows += storage.get(scan.table.id).map_or(0, Table::rows) as u64;
            }
        });
        let output = output.iter().map(|&id| (id, Vec::new())).collect();
        Ok(Execution {
            root,
            result_memory: cx.memory.reserve(),
            cx,
            output,
            table_rows,
        })
    }

    pub fn with_memory_limit(self, bytes: usize) -> Execution {
        self.cx.memory.limit.set(bytes);
        self
    }

    /// Moves up to this many batches, each well under a millisecond as a rule. True once the run is done.
    pub fn advance(&mut self, batches: usize) -> Result<bool> {
        for _ in 0..batches {
            let Some(batch) = self.root.next(&mut self.cx)? else {
                return Ok(true);
            };
            if batch.is_empty() {
                continue;
            }
            for (id, parts) in &mut self.output {
                let vector = batch.column(*id)?;
                // The parts are copied once more when they are joined.
                let copy = vector.len() * vector.width() + size_of::<Vector>();
                self.result_memory.grow(vector.bytes() + copy)?;
                parts.push(vector.clone());
            }
        }
        Ok(false)
    }

    /// The share of the plan's tables that has been scanned, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.cx.metrics.total(|operator| operator.scanned) as f64 / self.table_rows.max(1) as f64)
            .min(1.0)
    }

    /// What has been done so far. After an error, it shows where the rows came from.
    pub fn metrics(&self) -> Metrics {
        Metrics {
            peak_bytes: self.cx.memory.peak.get(),
            ..self.cx.metrics.clone()
        }
    }

    /// Runs whatever is left.
    pub fn finish(mut self) -> Result<Finished> {
        while !self.advance(usize::MAX)? {}
        let metrics = self.metrics();
        let concat = |(id, parts): (_, Vec<_>)| Vector::concat(self.cx.ids[id].ty, &parts);
        let table = Table::new(self.output.into_iter().map(concat).collect());
        Ok(Finished { table, metrics })
    }
}

/// Runs a plan to its end.
pub fn execute(
    plan: &Plan,
    output: &[ColumnId],
    ids: &Identities,
    storage: &Storage,
) -> Result<Finished> {
    Execution::new(plan, output, ids, storage)?.finish()
}

/// What an operator returns when it has worked but has no rows yet.
fn pending() -> Result<Option<Batch>> {
    Ok(Some(Batch::default()))
}

fn evaluate_all<'a>(
    exprs: impl IntoIterator<Item = &'a plan::Expr>,
    batch: &Batch,
) -> Result<Vec<Vector>> {
    let evaluate = |expr| vector::eval::evaluate(expr, batch);
    exprs.into_iter().map(evaluate).collect()
}

fn columns_of(batch: &Batch, columns: &[ColumnId]) -> Result<Vec<Vector>> {
    let column = |&id| batch.column(id).cloned();
    columns.iter().map(column).collect()
}

/// Hands out a large batch in pieces.
#[derive(Default)]
struct Pieces {
    whole: Batch,
    next: usize,
}

impl Pieces {
    fn new(whole: Batch) -> Pieces {
        Pieces { whole, next: 0 }
    }
}

impl Iterator for Pieces {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let piece = self.next..self.whole.len().min(self.next + BATCH_ROWS);
        self.next = piece.end;
        if piece.is_empty() {
            return None;
        }
        Some(self.whole.slice(piece))
    }
}
