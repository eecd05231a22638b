//! Beliefs about pages and indexes.

use indexmap::IndexSet;
use optimizer::physical::usable_indexes;
use optimizer::settings::{Indexes, Settings};
use plan::statistics::TableStatistics;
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

/// Any index that a setting could make usable, by its name in plans or in PostgreSQL.
pub fn find_index(table: &Table, name: &str) -> Result<Index> {
    let mut settings = Settings::default();
    settings.search.indexes = Indexes::Foreign;
    let indexes = usable_indexes(table, &settings);
    if let Some(found) = indexes.iter().find(|index| same_name(&index.name, name)) {
        return Ok(found.clone());
    }
    if let Some(declared) = table.indexes.iter().find(|index| index.is_named(name)) {
        let plain = table.plain_forms(declared).into_iter().next();
        return Ok(plain.unwrap_or_else(|| Index {
            name: declared.name.clone(),
            columns: declared.columns().unwrap_or_default(),
        }));
    }
    let declared = table.indexes.iter().map(|index| &index.name);
    let names: IndexSet<_> = indexes.iter().map(|it| &it.name).chain(declared).collect();
    Err(Error::unknown("index", name, names))
}

/// What was measured of the index stays.
pub(super) fn edit_index(
    table: &Table,
    statistics: &mut TableStatistics,
    name: &str,
    edit: &IndexEdit,
) -> Result<()> {
    let index = statistics.index_entry(&find_index(table, name)?.name);
    (index.height, index.leaves, index.clustered) = (edit.height, edit.leaves, edit.clustered);
    Ok(())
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
