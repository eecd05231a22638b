//! Rows in flight between operators.
//!
//! A batch's column is a source vector and the numbers of the rows wanted from it. Filters and joins
//! rewrite only those numbers, once for all the columns that share them, so a value is copied only
//! when an expression reads it.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use plan::vector::{NO_ROW, Vector};
use plan::{ColumnId, ColumnSet, Error, Result};

#[derive(Clone, Debug)]
enum Rows {
    /// Consecutive rows, from this one.
    From(u32),
    Picked(Rc<Picked>),
}

#[derive(Debug)]
struct Picked {
    rows: Vec<u32>,
    /// Whether any may be `NO_ROW`.
    padded: bool,
}

impl Rows {
    fn picked(rows: Vec<u32>, padded: bool) -> Rows {
        Rows::Picked(Rc::new(Picked { rows, padded }))
    }

    fn same(&self, other: &Rows) -> bool {
        match (self, other) {
            (Rows::From(a), Rows::From(b)) => a == b,
            (Rows::Picked(a), Rows::Picked(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    fn is_padded(&self) -> bool {
        matches!(self, Rows::Picked(picked) if picked.padded)
    }

    fn pick(&self, positions: &[u32], padded: bool) -> Rows {
        let rows = match self {
            Rows::From(start) => positions
                .iter()
                .map(|&at| at.saturating_add(*start))
                .collect(),
            Rows::Picked(picked) => {
                let rows = picked.rows.as_slice();
                positions
                    .iter()
                    .map(|&at| rows.get(at as usize).copied().unwrap_or(NO_ROW))
                    .collect()
            }
        };
        Rows::picked(rows, padded || self.is_padded())
    }
}

#[derive(Clone, Debug)]
struct Column {
    id: ColumnId,
    source: Arc<Vector>,
    rows: Rows,
    /// Someone else keeps the source and accounts for its memory.
    borrowed: bool,
    gathered: OnceCell<Vector>,
}

impl Column {
    fn whole(id: ColumnId, source: Arc<Vector>) -> Column {
        Column {
            id,
            source,
            rows: Rows::From(0),
            borrowed: false,
            gathered: OnceCell::new(),
        }
    }

    fn with_rows(&self, rows: Rows) -> Column {
        Column {
            rows,
            source: self.source.clone(),
            gathered: OnceCell::new(),
            ..*self
        }
    }

    fn vector(&self, len: usize) -> &Vector {
        self.gathered.get_or_init(|| match &self.rows {
            Rows::From(start) => self.source.slice(*start as usize..*start as usize + len),
            Rows::Picked(picked) if picked.padded => self.source.gather_padded(&picked.rows),
            Rows::Picked(picked) => self.source.gather(&picked.rows),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Batch {
    len: usize,
    columns: Vec<Column>,
}

impl Batch {
    /// Each vector is `len` long.
    pub fn new(len: usize, columns: impl IntoIterator<Item = (ColumnId, Vector)>) -> Batch {
        let column = |(id, vector)| Column::whole(id, Arc::new(vector));
        let columns = columns.into_iter().map(column).collect();
        Batch { len, columns }
    }

    /// Reads vectors that outlive the batch, such as a table's.
    pub fn borrowing(
        len: usize,
        columns: impl IntoIterator<Item = (ColumnId, Arc<Vector>)>,
    ) -> Batch {
        let column = |(id, source)| Column {
            borrowed: true,
            ..Column::whole(id, source)
        };
        let columns = columns.into_iter().map(column).collect();
        Batch { len, columns }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn column(&self, id: ColumnId) -> Result<&Vector> {
        Ok(self.find(id)?.vector(self.len))
    }

    pub fn push(&mut self, id: ColumnId, vector: Vector) {
        self.columns.push(Column::whole(id, Arc::new(vector)));
    }

    /// Adds `other`'s column `from` under the name `id`, without gathering it.
    pub fn adopt(&mut self, id: ColumnId, other: &Batch, from: ColumnId) -> Result<()> {
        self.columns.push(Column {
            id,
            ..other.find(from)?.clone()
        });
        Ok(())
    }

    /// Sets two equally long batches side by side.
    pub fn beside(mut self, other: Batch) -> Batch {
        self.columns.extend(other.columns);
        self
    }

    pub fn keeping(mut self, wanted: &ColumnSet) -> Batch {
        self.columns.retain(|column| wanted.contains(column.id));
        self
    }

    /// The rows at these positions, in that order.
    pub fn pick(&self, positions: &[u32]) -> Batch {
        self.map_rows(positions.len(), &|rows| rows.pick(positions, false))
    }

    /// Like `pick`, where [`NO_ROW`] gives a row of NULLs.
    pub fn pick_padded(&self, positions: &[u32]) -> Batch {
        self.map_rows(positions.len(), &|rows| rows.pick(positions, true))
    }

    /// Like `pick`, for ascending positions without repeats. Keeping every row costs nothing.
    pub fn filter(self, positions: &[u32]) -> Batch {
        if positions.len() == self.len {
            self
        } else {
            self.pick(positions)
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Batch {
        self.map_rows(range.len(), &|rows| match rows {
            Rows::From(start) => Rows::From(start + range.start as u32),
            Rows::Picked(picked) => {
                Rows::picked(picked.rows[range.clone()].to_vec(), picked.padded)
            }
        })
    }

    /// Lets go of whatever these rows do not need, before they are kept for long.
    pub fn compact(mut self) -> Batch {
        for column in &mut self.columns {
            if !column.borrowed && column.source.len() > self.len {
                column.source = Arc::new(column.vector(self.len).clone());
                column.rows = Rows::From(0);
            }
            column.gathered = OnceCell::new();
        }
        self
    }

    /// The memory that the batch keeps alive.
    pub fn bytes(&self) -> usize {
        let mut bytes = size_of_val(self.columns.as_slice());
        for (index, column) in self.columns.iter().enumerate() {
            if matches!(column.rows, Rows::Picked(_)) && self.sharer_of(index).is_none() {
                bytes += 4 * self.len;
            }
            if !column.borrowed {
                bytes += column.source.bytes();
            }
        }
        bytes
    }

    /// Joins batches that have the same columns. The caller keeps the result and
    /// accounts for it, so batches picked from it count as borrowing.
    pub fn concat(mut parts: Vec<Batch>) -> Batch {
        for part in &mut parts {
            part.columns.sort_by_key(|column| column.id);
        }
        let Some(first) = parts.first() else {
            return Batch::default();
        };
        let mut columns: Vec<Column> = Vec::new();
        // Columns whose row numbers have been joined, which others from the same table can share.
        let mut joined: Vec<usize> = Vec::new();
        for (index, column) in first.columns.iter().enumerate() {
            let has_its_source =
                |part: &Batch| Arc::ptr_eq(&part.columns[index].source, &column.source);
            let has_its_rows = |other: usize| {
                let same = |part: &Batch| part.columns[other].rows.same(&part.columns[index].rows);
                parts.iter().all(same)
            };
            let mut whole = if !parts.iter().all(has_its_source) {
                let gather = |part: &Batch| part.columns[index].clone().vector(part.len).clone();
                let vectors: Vec<Vector> = parts.iter().map(gather).collect();
                Column::whole(column.id, Vector::concat(column.source.ty, &vectors).into())
            } else if let Some(&other) = joined.iter().find(|&&other| has_its_rows(other)) {
                column.with_rows(columns[other].rows.clone())
            } else {
                joined.push(index);
                column.with_rows(concat_rows(&parts, index))
            };
            whole.borrowed = true;
            columns.push(whole);
        }
        let len = parts.iter().map(Batch::len).sum();
        Batch { len, columns }
    }

    /// An earlier column that has the same row numbers.
    fn sharer_of(&self, index: usize) -> Option<usize> {
        let (mut earlier, rows) = (self.columns[..index].iter(), &self.columns[index].rows);
        earlier.rposition(|column| column.rows.same(rows))
    }

    fn find(&self, id: ColumnId) -> Result<&Column> {
        let found = self.columns.iter().find(|column| column.id == id);
        found.ok_or_else(|| Error::internal(format!("column #{} is read but never produced", id.0)))
    }

    fn map_rows(&self, len: usize, map: &dyn Fn(&Rows) -> Rows) -> Batch {
        let mut columns: Vec<Column> = Vec::with_capacity(self.columns.len());
        for (index, column) in self.columns.iter().enumerate() {
            let rows = match self.sharer_of(index) {
                Some(earlier) => columns[earlier].rows.clone(),
                None => map(&column.rows),
            };
            columns.push(column.with_rows(rows));
        }
        Batch { len, columns }
    }
}

fn concat_rows(parts: &[Batch], index: usize) -> Rows {
    let pieces = || {
        parts
            .iter()
            .map(|part| (&part.columns[index].rows, part.len as u32))
    };
    if let Rows::From(start) = parts[0].columns[index].rows {
        let mut next = start;
        let follows = |(rows, len): (&Rows, u32)| {
            next += len;
            rows.same(&Rows::From(next - len))
        };
        if pieces().all(follows) {
            return Rows::From(start);
        }
    }
    let mut rows = Vec::with_capacity(parts.iter().map(Batch::len).sum());
    for (piece, len) in pieces() {
        match piece {
            Rows::From(start) => rows.extend(*start..start + len),
            Rows::Picked(picked) => rows.extend_from_slice(&picked.rows),
        }
    }
    Rows::picked(rows, pieces().any(|(piece, _)| piece.is_padded()))
}
