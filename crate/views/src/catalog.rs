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

/// A table that a scenario's dataset brings.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DatasetTable {
    #[serde(flatten)]
    pub table: TableView,
    pub rows: Option<f64>,
    /// The scenario has dropped it, or has a table of its own in its place.
    pub is_replaced: bool,
}

impl DatasetTable {
    pub fn list(engine: &mut Engine, scenario: &Scenario) -> Result<Vec<DatasetTable>> {
        let dataset = engine.database(&Scenario {
            schema: None,
            ..scenario.clone()
        })?;
        // The schema may be half typed.
        let seen = engine
            .database_of_query(scenario)
            .unwrap_or(dataset.clone());
        let tables = TableView::list(dataset.catalog()).into_iter();
        let described = tables
            .zip(dataset.catalog().tables())
            .map(|(view, table)| DatasetTable {
                table: view,
                rows: dataset.statistics().rows(table.id),
                is_replaced: seen.catalog().table_by_id(table.id).is_none(),
            });
        Ok(described.collect())
    }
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
