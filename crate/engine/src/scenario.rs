//! The scenario: the whole input of a run.

use indexmap::IndexMap;
use optimizer::Settings;
use plan::{Configuration, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::NeededFile;
use crate::beliefs::{CardinalityEdit, StatisticsEdits};
use crate::query_graph::GraphProblem;

pub const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, expecting = "a scenario: a JSON object")]
#[ts(optional_fields)]
pub struct Scenario {
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// A built-in dataset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dataset: Option<String>,
    /// For the dataset `files`: those that the query needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<NeededFile>>,
    /// A script that creates tables, and may fill them. It runs after the dataset is opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// What the optimizer is told, over the database's own statistics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub statistics: Option<StatisticsEdits>,
    /// What is really so, where there is no data to say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub truth: Option<StatisticsEdits>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cardinalities: Option<Vec<CardinalityEdit>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<String>,
    /// In place of a schema, statistics and a query: rows and edge selectivities.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphProblem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<IndexMap<String, Json>>,
    /// Edits that do not fit the schema or the query are set aside rather than refused. No file can ask for that.
    #[serde(skip)]
    #[ts(skip)]
    pub sets_aside: bool,
}

impl Default for Scenario {
    fn default() -> Scenario {
        Scenario {
            version: VERSION,
            title: None,
            dataset: None,
            files: None,
            schema: None,
            statistics: None,
            truth: None,
            cardinalities: None,
            query: None,
            graph: None,
            profile: None,
            settings: None,
            sets_aside: false,
        }
    }
}

impl Scenario {
    /// `name` is what an error calls the text, such as a file's name.
    pub fn from_json(name: &str, text: &str) -> Result<Scenario> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        // A later version's keys are unknown here, so its version is the better thing to report.
        let scenario = io::json::read::<Scenario>(name, text);
        let version = match &scenario {
            Ok(scenario) => scenario.version,
            Err(_) => io::json::read(name, text).map_or(VERSION, |file: Versioned| file.version),
        };
        if version != VERSION {
            let message =
                format!("{name} has version {version}, and this Planscope reads version {VERSION}");
            return Err(Error::input(message));
        }
        scenario
    }

    /// A query over the tables that `schema` creates.
    pub fn new(schema: impl Into<String>, query: impl Into<String>) -> Scenario {
        Scenario {
            schema: Some(schema.into()),
            query: Some(query.into()),
            ..Scenario::default()
        }
    }

    pub fn with_profile(self, profile: &str) -> Scenario {
        Scenario {
            profile: Some(profile.into()),
            ..self
        }
    }

    pub fn with_setting(mut self, key: &str, value: impl Into<Json>) -> Scenario {
        self.settings
            .get_or_insert_default()
            .insert(key.into(), value.into());
        self
    }

    /// This scenario, with whatever `later` states in place of its own. Settings merge key by key.
    pub fn overlaid(self, later: Scenario) -> Scenario {
        let mut settings = self.settings;
        if let Some(changed) = later.settings {
            settings.get_or_insert_default().extend(changed);
        }
        Scenario {
            version: self.version,
            title: later.title.or(self.title),
            dataset: later.dataset.or(self.dataset),
            files: later.files.or(self.files),
            schema: later.schema.or(self.schema),
            statistics: later.statistics.or(self.statistics),
            truth: later.truth.or(self.truth),
            cardinalities: later.cardinalities.or(self.cardinalities),
            query: later.query.or(self.query),
            graph: later.graph.or(self.graph),
            profile: later.profile.or(self.profile),
            settings,
            sets_aside: self.sets_aside,
        }
    }

    /// The profile's settings, with the scenario's own over them.
    pub fn resolve_settings(&self) -> Result<Settings> {
        self.settings_under(&Configuration::default())
    }

    /// The same, with what `SET` has said between the two. So a setting that is dragged or swept always moves.
    pub fn settings_under(&self, configuration: &Configuration) -> Result<Settings> {
        let mut settings = Settings::profile(self.profile.as_deref().unwrap_or("default"))?;
        settings.postgres.configure(configuration)?;
        for (key, value) in self.settings.iter().flatten() {
            settings.set(key, value)?;
        }
        Ok(settings)
    }
}
