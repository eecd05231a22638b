//! Beliefs about pages and indexes, which only the `page-io` cost model reads.

use optimizer::indexes::usable;
use optimizer::page_io;
use optimizer::settings::{Indexes, Settings};
use plan::statistics::IndexStatistics;
use plan::{Catalog, Error, Index, Name, Result, Statistics, Table, TableId, same_name};
use serde::Serialize;
use ts_rs::TS;

use super::apply::{MAX_ROWS, within};
use super::{IndexEdit, Knob, Parameter, TableEdit};
use crate::Run;

pub(super) const BUFFER_PAGES: &str = "cost.bufferPages";

const MAX_HEIGHT: f64 = 64.0;

/// A table's pages, or a measure of the index with this name. Clustering is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Stored {
    Pages,
    Height(Name),
    Leaves(Name),
    Clustered(Name),
}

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

/// Any index that a setting could make usable.
pub(super) fn find_index(table: &Table, name: &str) -> Result<Index> {
    let mut settings = Settings::default();
    settings.search.indexes = Indexes::Foreign;
    let indexes = usable(table, &settings);
    let found = indexes
        .iter()
        .find(|index| same_name(&index.name, name))
        .cloned();
    found.ok_or_else(|| Error::unknown("index", name, indexes.iter().map(|index| &index.name)))
}

pub(super) fn index_statistics(
    table: &Table,
    name: &str,
    edit: &IndexEdit,
) -> Result<IndexStatistics> {
    let name = find_index(table, name)?.name.to_string();
    let checked = |what: &str, value: Option<f64>, most: f64| {
        value
            .map(|value| within(&format!("the {what} of {name}"), value, 0.0..=most))
            .transpose()
    };
    let (height, leaves) = (
        checked("height", edit.height, MAX_HEIGHT)?,
        checked("leaves", edit.leaves, MAX_ROWS)?,
    );
    Ok(IndexStatistics {
        name,
        height,
        leaves,
        clustered: edit.clustered,
    })
}

impl Stored {
    fn of_index(name: &Name) -> [Stored; 3] {
        [Stored::Height, Stored::Leaves, Stored::Clustered].map(|measure| measure(name.clone()))
    }

    pub(super) fn form(&self) -> &'static str {
        match self {
            Stored::Pages => "pages",
            Stored::Height(_) => "height",
            Stored::Leaves(_) => "leaves",
            Stored::Clustered(_) => "clustered",
        }
    }

    pub(super) fn index(&self) -> Option<&Name> {
        match self {
            Stored::Pages => None,
            Stored::Height(index) | Stored::Leaves(index) | Stored::Clustered(index) => Some(index),
        }
    }

    pub(super) fn limits(&self) -> [f64; 2] {
        match self {
            Stored::Pages | Stored::Leaves(_) => [0.0, 1e15],
            Stored::Height(_) => [0.0, MAX_HEIGHT],
            Stored::Clustered(_) => [0.0, 1.0],
        }
    }

    /// The value that is stated, if one is, and the value that is used.
    pub(super) fn value(
        &self,
        catalog: &Catalog,
        id: TableId,
        rows: f64,
        statistics: &Statistics,
    ) -> Result<(Option<f64>, f64)> {
        let table = catalog
            .table_by_id(id)
            .ok_or_else(|| Error::internal("a parameter's table is gone"))?;
        let known = statistics.table(id);
        let Some(name) = self.index() else {
            return Ok((
                known.and_then(|table| table.pages),
                page_io::table_pages(table, rows, statistics),
            ));
        };
        let stated = known
            .and_then(|table| table.index(name))
            .cloned()
            .unwrap_or_default();
        let (height, leaves, clustered) =
            page_io::index_statistics(table, &find_index(table, name)?, rows, statistics);
        Ok(match self {
            Stored::Height(_) => (stated.height, height),
            Stored::Leaves(_) => (stated.leaves, leaves),
            _ => (stated.clustered.map(f64::from), clustered.into()),
        })
    }

    /// Sets it in a table's edits, or with `None` forgets its edit.
    pub(super) fn write(&self, table: &mut TableEdit, value: Option<f64>) {
        let Some(name) = self.index() else {
            table.pages = value;
            return;
        };
        let index = super::write::entry(&mut table.indexes, name);
        match self {
            Stored::Height(_) => index.height = value,
            Stored::Leaves(_) => index.leaves = value,
            _ => index.clustered = value.map(|value| value >= 0.5),
        }
        table
            .indexes
            .retain(|_, index| *index != IndexEdit::default());
    }

    /// Each measure, with what a table's edits state of it.
    pub(super) fn stated(table: &Table, edit: &TableEdit) -> Vec<(Stored, Option<f64>)> {
        let mut all = vec![(Stored::Pages, edit.pages)];
        for (name, edit) in &edit.indexes {
            let measures = find_index(table, name)
                .into_iter()
                .flat_map(|index| Stored::of_index(&index.name));
            all.extend(measures.zip([edit.height, edit.leaves, edit.clustered.map(f64::from)]));
        }
        all
    }
}

impl Run {
    pub(super) fn storage_parameters(&self, table: &Table) -> Vec<Parameter> {
        let measures = usable(table, self.settings())
            .into_iter()
            .flat_map(|index| Stored::of_index(&index.name));
        [Stored::Pages]
            .into_iter()
            .chain(measures)
            .map(|stored| Parameter::Storage(table.id, stored))
            .collect()
    }

    /// The buffer, and the pages and indexes of each table that the query reads.
    pub fn storage(&self) -> Result<StorageView> {
        let knob = |parameter| self.knob_in(&parameter, self.statistics(), &[]);
        let mut tables: Vec<StoredTable> = Vec::new();
        for reading in self.readings() {
            let table = &reading.scan.table;
            let stored = |measure| knob(Parameter::Storage(table.id, measure));
            let index = |index: Index| {
                let [height, leaves, clustered] = Stored::of_index(&index.name).map(stored);
                let columns = index
                    .columns
                    .iter()
                    .map(|&at| table.columns[at].name.clone())
                    .collect();
                Ok(StoredIndex {
                    name: index.name,
                    columns,
                    height: height?,
                    leaves: leaves?,
                    clustered: clustered?,
                })
            };
            if tables.iter().all(|known| known.name != table.name) {
                let indexes = usable(table, self.settings())
                    .into_iter()
                    .map(index)
                    .collect::<Result<_>>()?;
                tables.push(StoredTable {
                    name: table.name.clone(),
                    pages: stored(Stored::Pages)?,
                    indexes,
                });
            }
        }
        Ok(StorageView {
            buffer_pages: knob(Parameter::Setting(BUFFER_PAGES.into()))?,
            tables,
        })
    }
}
