//! Bound statements, and what they do to a catalog.

use plan::{Catalog, Name, Query, Result, Table, TableId, Value, View};

#[derive(Debug)]
pub enum Statement {
    Query(Query),
    /// `table.id` is the id that the table will get. `rows` is the query of CREATE TABLE AS.
    CreateTable {
        table: Table,
        replaces: Option<TableId>,
        rows: Option<Rows>,
    },
    /// It replaces any view of that name.
    CreateView(View),
    /// The table's new definition, after ALTER TABLE or CREATE INDEX. Columns are only ever appended.
    AlterTable(Table),
    Insert {
        table: TableId,
        rows: Rows,
    },
    Drop {
        tables: Vec<TableId>,
        views: Vec<Name>,
    },
    /// A statement that holds no rows and cannot affect a plan. This is its kind, such as `CREATE TRIGGER`.
    Skipped(String),
}

/// Rows for a table: every column, in the table's order and of its type.
#[derive(Debug)]
pub enum Rows {
    Values(Vec<Vec<Value>>),
    /// Values in which these columns are left NULL, to be numbered on from their greatest stored value.
    Numbered(Vec<Vec<Value>>, Vec<usize>),
    Query(Query),
}

impl Statement {
    /// Makes the statement's change to the schema, if it has one. Storing rows is the caller's work.
    pub fn apply_to(&self, catalog: &mut Catalog) -> Result<()> {
        match self {
            Statement::CreateTable { table, replaces, .. } => {
                replaces.iter().for_each(|&old| catalog.drop_table(old));
                catalog.add_table(table.clone())?;
            }
            Statement::CreateView(view) => {
                catalog.drop_view(&view.name);
                catalog.add_view(view.clone())?;
            }
            Statement::AlterTable(table) => {
                if let Some(stored) = catalog.table_mut(table.id) {
                    stored.clone_from(table);
                }
            }
            Statement::Drop { tables, views } => {
                tables.iter().for_each(|&table| catalog.drop_table(table));
                views.iter().for_each(|view| catalog.drop_view(view));
            }
            Statement::Query(_) | Statement::Insert { .. } | Statement::Skipped(_) => {}
        }
        Ok(())
    }
}
