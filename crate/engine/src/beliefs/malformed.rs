//! Refuses the values that would be wrong with any schema and any query.

use optimizer::Settings;
use optimizer::join_order::Proposal;
use plan::{Error, Result};
use serde_json::Value as Json;

use super::apply::{MAX_ROWS, within};
use super::{CardinalityEdit, ColumnEdit, Content, Entry, MAX_HEIGHT, MAX_SKEW, TableEdit};
use crate::Scenario;
use crate::dataset::{Dataset, Recipe};

/// From 0 to `most`, if it is stated.
fn up_to(what: &str, value: Option<f64>, most: f64) -> Result<()> {
    value.map_or(Ok(()), |value| within(what, value, 0.0..=most).map(drop))
}

impl TableEdit {
    pub(super) fn check_values(&self, table: &str) -> Result<()> {
        self.check_own_values()
            .map_err(|error| error.within(table))?;
        for (name, column) in &self.columns {
            let checked = column.check_values();
            checked.map_err(|error| error.within(format_args!("{table}.{name}")))?;
        }
        Ok(())
    }

    fn check_own_values(&self) -> Result<()> {
        up_to("rows", self.rows, MAX_ROWS)?;
        up_to("pages", self.pages, MAX_ROWS)?;
        for (name, index) in &self.indexes {
            up_to(&format!("the height of {name}"), index.height, MAX_HEIGHT)?;
            up_to(&format!("the leaves of {name}"), index.leaves, MAX_ROWS)?;
        }
        for one in &self.correlations {
            within("a correlation's strength", one.strength, -1.0..=1.0)?;
        }
        for one in &self.filters {
            up_to("a selectivity", Some(one.selectivity), 1.0)?;
        }
        for one in &self.extended {
            up_to("distinct combinations", one.distinct, MAX_ROWS)?;
            up_to("a dependency's degree", one.dependency, 1.0)?;
        }
        Ok(())
    }
}

impl ColumnEdit {
    fn check_values(&self) -> Result<()> {
        up_to("the null fraction", self.null_fraction, 1.0)?;
        up_to("distinct values", self.distinct, MAX_ROWS)?;
        up_to("the skew", self.skew, MAX_SKEW)?;
        up_to("commonOutOf", self.common_out_of, 1.0)?;
        for common in self.common.iter().flatten() {
            up_to("a common value's fraction", Some(common.fraction), 1.0)?;
        }
        for &share in self.bucket_shares.iter().flatten() {
            up_to("a bucket's share", Some(share), MAX_ROWS)?;
        }
        Ok(())
    }
}

impl CardinalityEdit {
    pub fn check_values(&self) -> Result<()> {
        let checked = match self.relations.len() {
            0 => Err(Error::input("it needs at least one relation")),
            _ => up_to("rows", Some(self.rows), 1e300),
        };
        checked.map_err(|error| {
            let relations = self.relations.join(", ");
            error.within(format_args!("cardinality of {{{relations}}}"))
        })
    }
}

impl Scenario {
    /// Refuses one of this scenario's entries if it is malformed.
    pub fn check_entry(&self, entry: &Entry) -> Result<()> {
        match &entry.content {
            Content::Statistic(_, table, edit) => edit.check_values(table),
            Content::Cardinality(edit) => edit.check_values(),
            Content::Setting(key, value) => self.check_setting(key, value),
        }
    }

    /// Refuses a value that this scenario could not be planned with, whatever its query.
    pub fn check_setting(&self, key: &str, value: &Json) -> Result<()> {
        let mut settings = Settings::default();
        settings.set(key, value)?;
        optimizer::pipeline::schedule(&settings.passes)?;
        if let Some(tree) = &settings.search.tree {
            Proposal::parse(tree).map_err(|error| error.within("setting search.tree"))?;
        }
        if let Some(Ok(dataset)) = self.dataset.as_deref().map(Dataset::named) {
            Recipe::new(dataset, settings.dataset.scale)?;
        }
        Ok(())
    }
}
