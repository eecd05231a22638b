//! Pages and indexes, which only the `page-io` cost model reads.

use engine::Run;
use engine::beliefs::{Parameter, Stored};
use optimizer::physical::usable_indexes;
use plan::{Name, Result, Table};
use serde::Serialize;
use ts_rs::TS;

use super::knobs::{BUFFER_PAGES, Knob, knob_in};
use super::usage::table_uses;

/// The storage of the tables that a query reads, each number ready to edit.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StorageView {
    pub buffer_pages: Knob,
    pub tables: Vec<StoredTable>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StoredTable {
    pub name: Name,
    pub pages: Knob,
    pub indexes: Vec<StoredIndex>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StoredIndex {
    pub name: Name,
    pub columns: Vec<Name>,
    pub height: Knob,
    pub leaves: Knob,
    pub clustered: Knob,
}

/// The buffer, and the pages and indexes of each table that the query reads.
pub fn storage(run: &Run) -> Result<StorageView> {
    let mut tables: Vec<StoredTable> = Vec::new();
    for usage in table_uses(run) {
        if tables
            .iter()
            .all(|known| known.name != usage.scan.table.name)
        {
            tables.push(stored_table(run, &usage.scan.table)?);
        }
    }
    let buffer_pages = Parameter::Setting(BUFFER_PAGES.into());
    Ok(StorageView {
        buffer_pages: knob_in(run, &buffer_pages, &[])?,
        tables,
    })
}

fn stored_table(run: &Run, table: &Table) -> Result<StoredTable> {
    let knob = |measure| knob_in(run, &Parameter::Storage(table.id, measure), &[]);
    let mut indexes = Vec::new();
    for index in usable_indexes(table, run.settings()) {
        let [height, leaves, clustered] = Stored::of_index(&index.name).map(knob);
        let columns = index.columns.iter().map(|&at| &table.columns[at].name);
        indexes.push(StoredIndex {
            name: index.name,
            columns: columns.cloned().collect(),
            height: height?,
            leaves: leaves?,
            clustered: clustered?,
        });
    }
    Ok(StoredTable {
        name: table.name.clone(),
        pages: knob(Stored::Pages)?,
        indexes,
    })
}
