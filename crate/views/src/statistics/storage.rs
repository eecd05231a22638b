//! Pages and indexes, which only the `page-io` and `postgres` cost models read.

use engine::Run;
use engine::beliefs::{Parameter, Stored};
use optimizer::physical::usable_indexes;
use plan::{Index, IndexDefinition, IndexKind, Name, Result, Table};
use serde::Serialize;
use ts_rs::TS;

use super::knobs::{BUFFER_PAGES, Knob, knob_in};
use super::usage::table_uses;

/// The storage of the tables that a query reads, each number ready to edit.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StorageView {
    pub buffer_pages: Knob,
    /// Those of the cost model that are numbers.
    pub settings: Vec<Knob>,
    pub tables: Vec<StoredTable>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StoredTable {
    pub name: Name,
    pub rows: Knob,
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
    let setting = |key: &&str| knob_in(run, &Parameter::Setting(key.to_string()), &[]);
    let keys = run.settings().search.cost_model.parameters();
    Ok(StorageView {
        buffer_pages: setting(&BUFFER_PAGES)?,
        settings: keys.iter().map(setting).collect::<Result<_>>()?,
        tables,
    })
}

/// PostgreSQL's costs are of every B-tree. One that is partial or on an expression is given no columns.
fn priced_indexes(run: &Run, table: &Table) -> Vec<Index> {
    if !super::sizes::is_postgres(run.environment()) {
        return usable_indexes(table, run.settings());
    }
    let named = |index: IndexDefinition| Index {
        columns: index
            .columns()
            .filter(|_| index.predicate.is_none())
            .unwrap_or_default(),
        name: index.name,
    };
    let all = table.all_indexes().into_iter();
    all.filter(|index| index.kind == IndexKind::BTree)
        .map(named)
        .collect()
}

fn stored_table(run: &Run, table: &Table) -> Result<StoredTable> {
    let knob = |measure| knob_in(run, &Parameter::Storage(table.id, measure), &[]);
    let mut indexes = Vec::new();
    for index in priced_indexes(run, table) {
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
        rows: knob_in(run, &Parameter::Rows(table.id), &[])?,
        pages: knob(Stored::Pages)?,
        indexes,
    })
}
