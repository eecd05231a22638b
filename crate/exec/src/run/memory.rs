//! Accounts for the memory that operators hold, and stops a query at the limit.

use std::cell::Cell;
use std::rc::Rc;

use plan::{Error, Result};
use vector::Batch;

#[derive(Debug, Default)]
pub(super) struct Memory {
    used: Cell<usize>,
    pub peak: Cell<usize>,
    pub limit: Cell<usize>,
}

impl Memory {
    pub fn new(limit: usize) -> Rc<Memory> {
        Rc::new(Memory {
            limit: Cell::new(limit),
            ..Memory::default()
        })
    }

    pub fn reserve(self: &Rc<Memory>) -> Reservation {
        Reservation {
            memory: self.clone(),
            bytes: 0,
        }
    }
}

pub(super) fn refuse_past(bytes: usize, limit: usize) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    let limit = if limit >= 1 << 30 {
        format!("{} GB", limit >> 30)
    } else {
        format!("{} MB", limit >> 20)
    };
    let error = Error::limit(format!(
        "the query's intermediate results passed the memory limit of {limit}"
    ));
    Err(error.with_hint("a join may lack its condition; or add a filter or a LIMIT"))
}

/// One holder's share, which is given back when it is dropped.
#[derive(Debug)]
pub(super) struct Reservation {
    memory: Rc<Memory>,
    bytes: usize,
}

impl Reservation {
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        let memory = &self.memory;
        let used = (memory.used.get() - self.bytes).saturating_add(bytes);
        refuse_past(used, memory.limit.get())?;
        memory.used.set(used);
        memory.peak.set(memory.peak.get().max(used));
        self.bytes = bytes;
        Ok(())
    }

    pub fn grow(&mut self, bytes: usize) -> Result<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.memory.used.set(self.memory.used.get() - self.bytes);
    }
}

/// Rows that an operator keeps, with the memory that they take.
#[derive(Debug)]
pub(super) struct Kept {
    /// No rows, but the right columns.
    shape: Batch,
    parts: Vec<Batch>,
    rows: usize,
    memory: Reservation,
}

impl Kept {
    pub fn new(shape: Batch, memory: Reservation) -> Kept {
        Kept {
            shape,
            parts: Vec::new(),
            rows: 0,
            memory,
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn push(&mut self, batch: Batch) -> Result<()> {
        if !batch.is_empty() {
            let batch = batch.compact();
            // Rows without columns take no room, but they are numbered in 32 bits all the same.
            self.memory.grow(batch.bytes().max(batch.len()))?;
            self.rows += batch.len();
            self.parts.push(batch);
        }
        Ok(())
    }

    /// All the rows as one batch. Their memory stays reserved until this is dropped or cleared.
    pub fn take(&mut self) -> Batch {
        if self.parts.is_empty() {
            return self.shape.clone();
        }
        Batch::concat(std::mem::take(&mut self.parts))
    }

    pub fn clear(&mut self) -> Result<()> {
        self.parts.clear();
        self.rows = 0;
        self.memory.resize(0)
    }
}
