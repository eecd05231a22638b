//! The user's files that a scenario is on. It cannot carry them, so it names them.

use indexmap::IndexMap;
use plan::{Catalog, Error, ErrorKind, Name, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::import::CsvOptions;

use crate::{Engine, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct NeededFile {
    pub name: String,
    pub bytes: u64,
    /// The author's chosen types, and their answers to the questions about the file.
    #[serde(default)]
    #[ts(as = "CsvOptions")]
    pub options: IndexMap<String, Json>,
    /// The types of the columns, for each of its tables that the query needs.
    #[serde(default)]
    #[ts(type = "Record<string, Record<string, string>>")]
    pub tables: IndexMap<String, IndexMap<String, String>>,
}

impl NeededFile {
    pub fn options(&self) -> Result<CsvOptions> {
        let options = Json::Object(self.options.clone().into_iter().collect());
        io::json::from_value(&format!("the options of {}", self.name), options)
    }
}

impl Scenario {
    /// Names the needed files whose tables are not in `catalog`, if there are any.
    pub fn missing_files(&self, catalog: &Catalog) -> Option<Error> {
        let mut names = Vec::new();
        for file in self.files.iter().flatten() {
            if file.tables.keys().any(|t| catalog.find_table(t).is_none()) {
                names.push(&*file.name);
            }
        }
        let verb = match names.len() {
            0 => return None,
            1 => "is",
            _ => "are",
        };
        Some(Error::input(format!(
            "this scenario needs {}, which {verb} not loaded",
            names.join(", ")
        )))
    }

    /// An unknown table is better explained by the file that would have brought it.
    pub fn blame_missing_files(&self, error: Error, catalog: &Catalog) -> Error {
        if error.kind == ErrorKind::Input && error.message.starts_with("unknown table") {
            return self.missing_files(catalog).unwrap_or(error);
        }
        error
    }
}

impl Engine {
    /// The tables that the query reads, and those to which their foreign keys lead, without which they do not load.
    pub fn tables_needed(&mut self, scenario: &Scenario) -> Result<Vec<Name>> {
        let text = scenario.query.as_deref().unwrap_or_default();
        let database = self.database(scenario)?;
        let (extended, query, _) = crate::run::bind(database.clone(), text)?;
        let mut pending = crate::database::scanned(&query);
        // The scenario's own statements may have read any table.
        if scenario.schema.is_some() || extended.catalog() != database.catalog() {
            pending.extend(database.catalog().tables().iter().map(|table| table.id));
        }
        let mut names = Vec::new();
        while let Some(id) = pending.pop() {
            let Some(table) = database.catalog().table_by_id(id) else {
                continue;
            };
            if !names.contains(&table.name) {
                names.push(table.name.clone());
                pending.extend(table.foreign_keys.iter().map(|key| key.table));
                pending.extend(&table.parents);
            }
        }
        Ok(names)
    }
}
