//! The sources of rows: tables, literal rows and series.

use plan::eval::{self, Batch};
use plan::vector::VectorBuilder;
use plan::{ColumnId, ColumnSet, DataType, Error, Expr, Result, ScalarFunction, Value, kernel};

use super::{BATCH_ROWS, Context, Operator, Pieces};

pub(super) struct TableScan(Pieces);

impl TableScan {
    pub fn new(scan: &plan::Scan, wanted: &ColumnSet, cx: &Context) -> Result<TableScan> {
        let Some(table) = cx.storage.get(scan.table.id) else {
            let error = Error::input(format!("the table {} has no rows loaded", scan.table.name));
            return Err(
                error.with_hint("a query can be planned on statistics alone, but running it needs data")
            );
        };
        let columns = scan.columns.iter().filter(|(id, _)| wanted.contains(*id));
        let columns = columns.map(|&(id, position)| (id, table.columns[position].clone()));
        Ok(TableScan(Pieces::new(Batch::borrowing(table.rows(), columns))))
    }
}

impl Operator for TableScan {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        Ok(self.0.next().inspect(|batch| cx.counters().scanned += batch.len() as u64))
    }
}

pub(super) struct Values {
    columns: Vec<ColumnId>,
    rows: std::vec::IntoIter<Vec<Expr>>,
}

impl Values {
    pub fn new(columns: &[ColumnId], rows: &[Vec<Expr>]) -> Values {
        Values { columns: columns.to_vec(), rows: Vec::from(rows).into_iter() }
    }
}

impl Operator for Values {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let len = self.rows.len().min(BATCH_ROWS);
        let mut builders: Vec<_> = self.columns.iter().map(|&id| VectorBuilder::new(cx.ids[id].ty)).collect();
        for row in self.rows.by_ref().take(len) {
            for (builder, expr) in builders.iter_mut().zip(&row) {
                builder.push(&eval::constant(expr)?);
            }
        }
        let vectors = builders.into_iter().map(VectorBuilder::finish);
        Ok((len > 0).then(|| Batch::new(len, self.columns.iter().copied().zip(vectors))))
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
        let [start, stop, step] =
            [eval::constant(bounds[0])?, eval::constant(bounds[1])?, eval::constant(bounds[2])?];
        if step.as_f64() == Some(0.0) {
            return Err(Error::execution("the step of a series cannot be zero"));
        }
        let next = if stop.is_null() || step.is_null() { Value::Null } else { start };
        Ok(Series { column, ty: bounds[0].ty, next, stop, step, inclusive })
    }
}

impl Operator for Series {
    fn next(&mut self, cx: &mut Context) -> Result<Option<Batch>> {
        let ascending = self.step.as_f64() > Some(0.0);
        let mut values = VectorBuilder::new(self.ty);
        while values.len() < BATCH_ROWS && !self.next.is_null() {
            let order = self.next.cmp(&self.stop);
            if if order.is_eq() { !self.inclusive } else { order.is_gt() == ascending } {
                break;
            }
            values.push(&self.next);
            // What overflows its type has passed the stop as well.
            self.next =
                kernel::binary(ScalarFunction::Add, &self.next, &self.step, self.ty).unwrap_or(Value::Null);
        }
        cx.counters().scanned += values.len() as u64;
        let values = kernel::cast(&values.finish(), cx.ids[self.column].ty)?;
        Ok((!values.is_empty()).then(|| Batch::new(values.len(), [(self.column, values)])))
    }
}
