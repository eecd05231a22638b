//! The sources of rows: tables, literal rows and series.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use plan::vector::VectorBuilder;
use plan::{ColumnId, ColumnSet, DataType, Error, Expr, Predicate, Result, ScalarFunction, Value};
use vector::{Batch, eval, kernel};

use super::{BATCH_ROWS, Context, Operator};
use crate::Table;
use crate::index::SortedIndex;

/// A table, and its wanted columns as one batch.
pub(super) fn stored<'a>(
    scan: &plan::Scan,
    wanted: &ColumnSet,
    cx: &'a Context,
) -> Result<(&'a Table, Batch)> {
    let Some(table) = cx.storage.get(scan.table.id) else {
        let error = Error::input(format!("the table {} has no rows loaded", scan.table.name));
        return Err(error
            .with_hint("a query can be planned on statistics alone, but running it needs data"));
    };
    let columns = scan.columns.iter().filter(|(id, _)| wanted.contains(*id));
    scan.table
        .refuse_unknown(columns.clone().map(|&(_, position)| position))?;
    let columns = columns.map(|&(id, position)| (id, table.columns[position].clone()));
    Ok((table, Batch::borrowing(table.rows(), columns)))
}

pub(super) struct TableScan {
    table: Table,
    rows: Batch,
    scan: plan::Scan,
    /// The predicates of the filter right above.
    predicates: Vec<Predicate>,
    /// `None` until the first rows are asked for.
    cursor: Option<Cursor>,
}

struct Cursor {
    index: Option<Arc<SortedIndex>>,
    /// The index's entries, or else the table's rows, that are left to read.
    left: Range<usize>,
}

impl TableScan {
    pub fn new(
        scan: &plan::Scan,
        wanted: &ColumnSet,
        predicates: &[Predicate],
        cx: &Context,
    ) -> Result<TableScan> {
        let (table, rows) = stored(scan, wanted, cx)?;
        Ok(TableScan {
            table: table.clone(),
            rows,
            scan: scan.clone(),
            predicates: predicates.to_vec(),
            cursor: None,
        })
    }

    fn open(&self) -> Cursor {
        let mut left = 0..self.rows.len();
        let Some(definition) = &self.scan.index else {
            return Cursor { index: None, left };
        };
        let index = self.table.index(&definition.columns);
        for (depth, predicate) in self.scan.bounds(definition, &self.predicates) {
            if let Some((_, comparison, value)) = predicate.expr.as_column_comparison() {
                left = index.narrow(left, depth, comparison, value);
            }
        }
        let index = Some(index);
        Cursor { index, left }
    }
}

impl Operator for TableScan {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let Cursor { index, mut left } = self.cursor.take().unwrap_or_else(|| self.open());
        let piece = left.start..left.end.min(left.start + BATCH_ROWS);
        if piece.is_empty() {
            return Ok(None);
        }
        cx.counters().scanned += piece.len() as u64;
        let batch = match &index {
            Some(index) => self.rows.pick(&index.rows[piece.clone()]),
            None => self.rows.slice(piece.clone()),
        };
        left.start = piece.end;
        self.cursor = Some(Cursor { index, left });
        Ok(Some(batch))
    }
}

pub(super) struct Values {
    columns: Vec<ColumnId>,
    rows: std::vec::IntoIter<Vec<Expr>>,
}

impl Values {
    pub fn new(columns: &[ColumnId], rows: &[Vec<Expr>]) -> Values {
        Values {
            columns: columns.to_vec(),
            rows: Vec::from(rows).into_iter(),
        }
    }
}

impl Operator for Values {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let len = self.rows.len().min(BATCH_ROWS);
        if len == 0 {
            return Ok(None);
        }
        let builder = |&id| VectorBuilder::new(cx.ids[id].ty);
        let mut builders: Vec<_> = self.columns.iter().map(builder).collect();
        for row in self.rows.by_ref().take(len) {
            for (builder, expr) in builders.iter_mut().zip(&row) {
                builder.push(&eval::constant(expr)?);
            }
        }
        let vectors = builders.into_iter().map(VectorBuilder::finish);
        let columns = self.columns.iter().copied().zip(vectors);
        Ok(Some(Batch::new(len, columns)))
    }
}

pub(super) struct Series {
    column: ColumnId,
    ty: DataType,
    /// NULL once the series has ended.
    next: Value,
    stop: Value,
    step: Value,
    inclusive: bool,
}

impl Series {
    pub fn new(column: ColumnId, bounds: [&Expr; 3], inclusive: bool) -> Result<Series> {
        let [start, stop, step] = bounds.map(eval::constant);
        let (mut next, stop, step) = (start?, stop?, step?);
        if step.as_f64() == Some(0.0) {
            return Err(Error::execution("the step of a series cannot be zero"));
        }
        if stop.is_null() || step.is_null() {
            next = Value::Null;
        }
        Ok(Series {
            column,
            ty: bounds[0].ty,
            next,
            stop,
            step,
            inclusive,
        })
    }
}

impl Operator for Series {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let ascending = self.step.as_f64() > Some(0.0);
        let mut values = VectorBuilder::new(self.ty);
        while values.len() < BATCH_ROWS && !self.next.is_null() {
            let is_past = match self.next.cmp(&self.stop) {
                Ordering::Equal => !self.inclusive,
                order => order.is_gt() == ascending,
            };
            if is_past {
                break;
            }
            values.push(&self.next);
            // What overflows its type has passed the stop as well.
            self.next = kernel::binary(ScalarFunction::Add, &self.next, &self.step, self.ty)
                .unwrap_or(Value::Null);
        }
        cx.counters().scanned += values.len() as u64;
        let values = kernel::cast(&values.finish(), cx.ids[self.column].ty)?;
        if values.is_empty() {
            return Ok(None);
        }
        Ok(Some(Batch::new(values.len(), [(self.column, values)])))
    }
}
