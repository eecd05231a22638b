//! Beliefs about pages and indexes, which only the `page-io` cost model reads.

use optimizer::physical::usable_indexes;

use optimizer::settings::{Indexes, Settings};
use plan::statistics::IndexStatistics;
use plan::{Error, Index, Name, Result, Table, same_name};

use super::{IndexEdit, TableEdit};

pub const MAX_HEIGHT: f64 = 64.0;

/// A table's pages, or a measure of the index with this name. Clustering is 0 or 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Stored {
    Pages,
    Height(Name),
    Leaves(Name),
    Clustered(Name),
}

/// Any index that a setting could make usable.
pub fn find_index(table: &Table, name: &str) -> Result<Index> {
    let mut settings = Settings::default();
    settings.search.indexes = Indexes::Foreign;
    let indexes = usable_indexes(table, &settings);
    let found = indexes.iter().find(|index| same_name(&index.name, name));
    found
        .cloned()
        .ok_or_else(|| Error::unknown("index", name, indexes.iter().map(|index| &index.name)))
}

pub(super) fn index_statistics(
    table: &Table,
    name: &str,
    edit: &IndexEdit,
) -> Result<IndexStatistics> {
    let name = find_index(table, name)?.name.to_string();
    Ok(IndexStatistics {
        name,
        height: edit.height,
        leaves: edit.leaves,
        clustered: edit.clustered,
    })
}

impl Stored {
    pub fn of_index(name: &Name) -> [Stored; 3] {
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

    pub fn index(&self) -> Option<&Name> {
        match self {
            Stored::Pages => None,
            Stored::Height(index) | Stored::Leaves(index) | Stored::Clustered(index) => Some(index),
        }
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
}
