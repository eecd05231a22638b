//! The tables that a query can use.

use engine::{Engine, Scenario};
use plan::{Catalog, Name, Result};
use serde::Serialize;
use ts_rs::TS;

/// A table or view, for completion and for browsing the schema.
#[derive(Clone, Debug, Serialize, TS)]
pub struct TableView {
    pub name: Name,
    pub columns: Vec<ColumnView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ColumnView {
    pub name: Name,
    /// Empty for a view's column.
    #[serde(rename = "type")]
    pub ty: String,
}

impl TableView {
    /// The tables that the query reads, and those without which they do not load.
    pub fn needed(engine: &mut Engine, scenario: &Scenario) -> Result<Vec<TableView>> {
        let needed = engine.tables_needed(scenario)?;
        let mut tables = TableView::list(engine.database(scenario)?.catalog());
        tables.retain(|table| needed.contains(&table.name));
        Ok(tables)
    }

    pub fn list(catalog: &Catalog) -> Vec<TableView> {
        let tables = catalog.tables().iter().map(|table| {
            let columns = table.columns.iter().map(|c| ColumnView {
                name: c.name.clone(),
                ty: c.ty.to_string(),
            });
            TableView {
                name: table.name.clone(),
                columns: columns.collect(),
            }
        });
        let views = catalog.views().map(|view| {
            let columns = view.columns.iter().map(|name| ColumnView {
                name: name.clone(),
                ty: String::new(),
            });
            TableView {
                name: view.name.clone(),
                columns: columns.collect(),
            }
        });
        tables.chain(views).collect()
    }
}
