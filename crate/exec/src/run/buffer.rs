//! Rows that are computed once and read many times.

use plan::{Cte, Error, Result};
use vector::Batch;

use super::{Context, Node, Operator, Pieces, pending};

pub(super) struct With {
    cte: Cte,
    definition: Node,
    defined: bool,
    body: Node,
}

impl With {
    pub fn new(cte: &Cte, definition: Node, body: Node) -> With {
        With {
            cte: cte.clone(),
            definition,
            defined: false,
            body,
        }
    }
}

impl Operator for With {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if !self.defined {
            let Some(rows) = self.definition.materialize(cx)? else {
                return pending();
            };
            cx.counters().built += rows.len() as u64;
            cx.buffers
                .insert(self.cte.buffer, (rows, self.cte.columns.clone()));
            self.defined = true;
        }
        let batch = self.body.next(cx)?;
        if batch.is_none() {
            cx.buffers.remove(&self.cte.buffer);
        }
        Ok(batch)
    }
}

pub(super) struct BufferScan {
    scan: plan::BufferScan,
    pieces: Option<Pieces>,
}

impl BufferScan {
    pub fn new(scan: &plan::BufferScan) -> BufferScan {
        BufferScan {
            scan: scan.clone(),
            pieces: None,
        }
    }

    fn open(&self, cx: &Context) -> Result<Pieces> {
        let unfilled =
            || Error::internal(format!("{} is read before it is computed", self.scan.alias));
        let (rows, columns) = cx.buffers.get(&self.scan.buffer).ok_or_else(unfilled)?;
        let mut renamed = Batch::new(rows.len(), []);
        for &(id, position) in &self.scan.columns {
            renamed.adopt(id, rows, columns[position])?;
        }
        Ok(Pieces::new(renamed))
    }
}

impl Operator for BufferScan {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        if self.pieces.is_none() {
            self.pieces = Some(self.open(cx)?);
        }
        let batch = self.pieces.as_mut().and_then(Pieces::next);
        Ok(batch.inspect(|batch| cx.counters().scanned += batch.len() as u64))
    }
}
