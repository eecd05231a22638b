//! Completes new rows: defaults, numbers and generated columns.
//!
//! A value that we cannot compute is stored as NULL, and its column is marked as unknown. Only a query that
//! reads that column is then refused.

use std::sync::Arc;

use plan::{
    ColumnId, Error, ErrorKind, Expr, ExprKind, FullName, NumberingKind, Result, Table, TableId,
    Value, Vector,
};
use sql::{Cell, Insert, Rows, Source};
use vector::Batch;

use super::{Draft, Place};

const LOST_COUNT: &str = "a sequence after a query has called nextval or setval";

/// What new rows bring for one column.
#[derive(Clone)]
pub(crate) enum Given {
    Nothing,
    All(Vector),
    /// `None` stands for DEFAULT.
    Some(Vec<Option<Value>>),
}

impl Given {
    fn into_cells(self, rows: usize) -> Vec<Option<Value>> {
        match self {
            Given::Nothing => vec![None; rows],
            Given::All(vector) => vector.values().map(Some).collect(),
            Given::Some(cells) => cells,
        }
    }
}

impl Draft {
    pub(super) fn run_insert(&mut self, insert: Insert, place: &Place) -> Result<()> {
        let (id, columns) = (insert.table, insert.columns);
        let mut given = vec![Given::Nothing; self.table(id)?.columns.len()];
        let count = match insert.rows {
            Rows::Query(query) => {
                let rows = self.evaluate(&query)?;
                for (&at, vector) in columns.iter().zip(rows.columns()) {
                    given[at] = Given::All(vector.clone());
                }
                rows.rows()
            }
            Rows::Values(rows) => {
                let count = rows.len();
                for (&at, cells) in columns.iter().zip(self.by_column(id, &columns, rows)?) {
                    given[at] = Given::Some(cells);
                }
                count
            }
        };
        let rows = self.complete(id, given, count)?;
        self.fire_triggers(id, &rows, insert.is_copy)?;
        self.insert(id, rows, place.clone())
    }

    fn by_column(
        &mut self,
        id: TableId,
        columns: &[usize],
        rows: Vec<Vec<Cell>>,
    ) -> Result<Vec<Vec<Option<Value>>>> {
        let mut turned = vec![Vec::with_capacity(rows.len()); columns.len()];
        for row in rows {
            for ((cell, column), &at) in row.into_iter().zip(&mut turned).zip(columns) {
                column.push(match cell {
                    Cell::Value(value) => Some(value),
                    Cell::Default => None,
                    Cell::Next(sequence) => {
                        let number = Value::Int(self.next_number(&sequence)?);
                        let ty = self.table(id)?.columns[at].ty;
                        Some(vector::kernel::cast_value(&number, ty)?)
                    }
                });
            }
        }
        Ok(turned)
    }

    /// Rows with every column of the table.
    pub(crate) fn complete(
        &mut self,
        id: TableId,
        given: Vec<Given>,
        rows: usize,
    ) -> Result<exec::Table> {
        let mut table = self.contents.table(id)?.clone();
        let completed = self.complete_for(&mut table, given, rows, Numbers::AfterStoredRows)?;
        if !Arc::ptr_eq(&table, self.contents.table(id)?) {
            self.learn_unknown(&table)?;
        }
        Ok(completed)
    }

    /// Gives the rows that a table has its new columns. The definition is not yet in the catalog.
    pub(super) fn reshape(
        &mut self,
        table: Table,
        sources: &[Source],
        old: &exec::Table,
    ) -> Result<(Table, exec::Table)> {
        let mut table = Arc::new(table);
        let old_table = self.contents.table(table.id)?.clone();
        let mut given = Vec::new();
        for (at, source) in sources.iter().enumerate() {
            given.push(match source {
                Source::Kept(origin) => Given::All(old.column(*origin).clone()),
                Source::Converted(_, value) => {
                    let values =
                        compute(value, &old_table, &by_position(old.rows(), old.columns()));
                    Given::All(or_unknown(values, &mut table, at, old.rows())?)
                }
                Source::New => Given::Nothing,
            });
        }
        let rows = self.complete_for(&mut table, given, old.rows(), Numbers::Afresh)?;
        Ok((Arc::unwrap_or_clone(table), rows))
    }

    fn complete_for(
        &mut self,
        table: &mut Arc<Table>,
        given: Vec<Given>,
        rows: usize,
        numbers: Numbers,
    ) -> Result<exec::Table> {
        let definition = table.clone();
        let (mut vectors, mut generated) = (Vec::new(), Vec::new());
        for ((at, column), given) in definition.columns.iter().enumerate().zip(given) {
            let numbering = column.numbering.as_ref().map(|numbering| numbering.kind);
            let asks_by_null = numbering == Some(NumberingKind::AutoIncrement);
            let mut cells = match given {
                Given::All(vector) if !asks_by_null || vector.valid.is_none() => {
                    vectors.push(vector);
                    continue;
                }
                other => other.into_cells(rows),
            };
            if asks_by_null {
                for cell in &mut cells {
                    cell.take_if(|value| value.is_null());
                }
            }
            if cells.iter().any(Option::is_none) {
                match (&column.generated, &column.default) {
                    (Some(formula), _) => generated.push((at, formula)),
                    (_, Some(default)) if column.numbering.is_none() => {
                        let values = or_unknown(self.defaults(default, rows), table, at, rows)?;
                        for (cell, value) in cells.iter_mut().zip(values.values()) {
                            cell.get_or_insert(value);
                        }
                    }
                    _ if self.has_lost_count(column) => {
                        or_unknown(Err(Error::unsupported(LOST_COUNT)), table, at, rows)?;
                    }
                    _ => self.number(&definition, at, &mut cells, numbers)?,
                }
            }
            let values = cells
                .iter()
                .map(|cell| cell.as_ref().unwrap_or(&Value::Null));
            vectors.push(Vector::from_values(column.ty, values));
        }
        // SQLite lets a formula read a later one.
        while !generated.is_empty() {
            let is_missing =
                |read: ColumnId| generated.iter().any(|(at, _)| *at == read.0 as usize);
            let is_ready =
                |(_, formula): &(usize, &Expr)| !formula.columns().iter().any(is_missing);
            let Some(ready) = generated.iter().position(is_ready) else {
                return Err(Error::input("two columns are generated from each other"));
            };
            let (at, formula) = generated.remove(ready);
            let values = compute(formula, table, &by_position(rows, vectors.iter()));
            vectors[at] = or_unknown(values, table, at, rows)?;
        }
        Ok(exec::Table::new(vectors))
    }

    /// A value for each row, since a default may draw random numbers.
    fn defaults(&mut self, default: &Expr, rows: usize) -> Result<Vector> {
        if let Some(value) = default.as_literal() {
            return Ok(Vector::from_values(default.ty, [value]).repeat(rows));
        }
        self.catalog_mut().session.statements += 1;
        let numbers = Vector::from_ints(plan::DataType::BigInt, (1..=rows as i64).collect());
        vector::eval::evaluate(
            &sql::for_numbered_rows(default, self.catalog())?,
            &by_position(rows, [&numbers].into_iter()),
        )
    }

    fn has_lost_count(&self, column: &plan::ColumnDefinition) -> bool {
        let Some(numbering) = &column.numbering else {
            return false;
        };
        let sequence = self.catalog().sequences.get(&numbering.sequence);
        sequence.is_some_and(|sequence| !sequence.is_known)
    }

    /// Numbers the cells that are missing, if the column is one that is numbered.
    fn number(
        &mut self,
        table: &Table,
        at: usize,
        cells: &mut [Option<Value>],
        numbers: Numbers,
    ) -> Result<()> {
        let column = &table.columns[at];
        let (mut sequence, follows_rows) = match &column.numbering {
            Some(numbering) => {
                let sequence = self.catalog().sequences.get(&numbering.sequence).copied();
                (sequence.unwrap_or_default(), numbering.kind.follows_rows())
            }
            // As in SQLite, a lone integer primary key numbers itself.
            None if column.ty.is_integer() && table.primary_key.as_deref() == Some(&[at]) => {
                (Default::default(), true)
            }
            None => return Ok(()),
        };
        if follows_rows
            && sequence.increment > 0
            && numbers == Numbers::AfterStoredRows
            && let Some(greatest) = self.greatest(table, at)?
        {
            sequence.pass(greatest);
        }
        for cell in cells {
            match cell {
                Some(Value::Int(number)) if follows_rows => sequence.pass(*number),
                Some(_) => {}
                None => {
                    let number = sequence.advance().ok_or_else(|| run_out(&column.name))?;
                    *cell = Some(vector::kernel::cast_value(&Value::Int(number), column.ty)?);
                }
            }
        }
        if let Some(numbering) = &column.numbering {
            self.catalog_mut()
                .sequences
                .insert(numbering.sequence.clone(), sequence);
        }
        Ok(())
    }

    fn next_number(&mut self, name: &FullName) -> Result<i64> {
        let sequences = &mut self.catalog_mut().sequences;
        let Some(sequence) = sequences.get_mut(name) else {
            let known = sequences.keys().map(|known| &known.name);
            return Err(Error::unknown("sequence", &name.name, known));
        };
        if !sequence.is_known {
            return Err(Error::unsupported(LOST_COUNT));
        }
        sequence.advance().ok_or_else(|| run_out(&name.name))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Numbers {
    AfterStoredRows,
    /// The rows take the place of the stored ones.
    Afresh,
}

fn run_out(name: &str) -> Error {
    Error::input(format!("the numbers for {name} have run out"))
}

/// A batch whose ids are the columns' positions.
pub(super) fn by_position<'a>(rows: usize, columns: impl Iterator<Item = &'a Vector>) -> Batch {
    Batch::new(rows, (0..).map(ColumnId).zip(columns.cloned()))
}

/// A formula's values for rows of the table.
pub(super) fn compute(formula: &Expr, table: &Table, rows: &Batch) -> Result<Vector> {
    for read in formula.columns().iter() {
        let column = &table.columns[read.0 as usize];
        if column.unknown.is_some() {
            return Err(Error::unsupported(format!("reading {}", column.name)));
        }
    }
    // An unknown function need not be NULL where its arguments are.
    let mut unknown = None;
    formula.any(&mut |part| {
        if let ExprKind::Opaque(name) = &part.kind {
            unknown = Some(Error::unsupported(format!("running {name}")));
        }
        unknown.is_some()
    });
    unknown.map_or_else(|| vector::eval::evaluate(formula, rows), Err)
}

fn or_unknown(
    values: Result<Vector>,
    table: &mut Arc<Table>,
    at: usize,
    rows: usize,
) -> Result<Vector> {
    match values {
        Err(error) if error.kind == ErrorKind::Unsupported => {
            if table.columns[at].unknown.is_none() && rows > 0 {
                let cause = error
                    .message
                    .trim_start_matches("running ")
                    .trim_end_matches(" is not supported");
                Arc::make_mut(table).columns[at].unknown =
                    Some(format!("whose values need {cause}").into());
            }
            Ok(Vector::nulls(table.columns[at].ty, rows))
        }
        values => values.map_err(|error| error.within(&table.columns[at].name)),
    }
}
