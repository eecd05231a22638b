//! Where a generator writes its rows.

use std::fmt::{Display, Write};
use std::sync::Arc;

use plan::Catalog;

use crate::{Table, TableBuilder};

/// Decimals are written without their point, and dates as days.
#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Null,
    Int(i64),
    Text(&'a str),
    Shown(&'a dyn Display),
}

macro_rules! row {
    ($($cell:expr),* $(,)?) => { &[$($crate::dataset::rows::Cell::from($cell)),*] };
}
pub(crate) use row;

impl From<i64> for Cell<'_> {
    fn from(number: i64) -> Self {
        Cell::Int(number)
    }
}

impl From<i32> for Cell<'_> {
    fn from(number: i32) -> Self {
        Cell::Int(number.into())
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Cell::Text(text)
    }
}

impl<'a> From<&'a String> for Cell<'a> {
    fn from(text: &'a String) -> Self {
        Cell::Text(text)
    }
}

impl<'a> From<&'a Option<String>> for Cell<'a> {
    fn from(text: &'a Option<String>) -> Self {
        text.as_deref().into()
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(cell: Option<T>) -> Self {
        cell.map_or(Cell::Null, T::into)
    }
}

/// Tables are named by their position in the schema.
pub struct Rows {
    tables: Vec<TableBuilder>,
    written: usize,
    scratch: String,
}

impl Rows {
    pub fn new(catalog: &Catalog) -> Rows {
        let builder =
            |table: &Arc<plan::Table>| TableBuilder::new(table.columns.iter().map(|own| own.ty));
        Rows {
            tables: catalog.tables().iter().map(builder).collect(),
            written: 0,
            scratch: String::new(),
        }
    }

    pub fn written(&self) -> usize {
        self.written
    }

    pub fn push(&mut self, table: usize, cells: &[Cell]) {
        self.fill(table, 0, cells);
    }

    /// Puts the row's number, from 1, before the cells, and returns it.
    pub fn push_numbered(&mut self, table: usize, cells: &[Cell]) -> i64 {
        let id = self.tables[table].rows() as i64 + 1;
        self.tables[table].columns[0].push_int(id);
        self.fill(table, 1, cells);
        id
    }

    pub fn finish(self) -> Vec<Table> {
        self.tables.into_iter().map(TableBuilder::finish).collect()
    }

    fn fill(&mut self, table: usize, first_column: usize, cells: &[Cell]) {
        self.written += 1;
        let columns = &mut self.tables[table].columns[first_column..];
        for (column, cell) in columns.iter_mut().zip(cells) {
            match *cell {
                Cell::Null => column.push_null(),
                Cell::Int(number) => column.push_int(number),
                Cell::Text(text) => column.push_str(text),
                Cell::Shown(shown) => {
                    self.scratch.clear();
                    write!(self.scratch, "{shown}").expect("writing to a string cannot fail");
                    column.push_str(&self.scratch);
                }
            }
        }
    }
}
