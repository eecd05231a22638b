//! Runs queries under several configurations, and notes their results, work and time.

use engine::beliefs::CardinalityEdit;
use engine::execution::{Executed, Phase, Progress, Running, Sliced};
use engine::{Database, Run, Scenario};
use indexmap::{IndexMap, IndexSet};
use plan::{Error, Name, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use crate::digest::Digest;

/// Changes to a scenario.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Configuration {
    pub name: String,
    /// In place of the scenario's profile and settings.
    pub profile: Option<String>,
    pub settings: Option<IndexMap<String, Json>>,
}

impl Configuration {
    pub fn new(name: &str, settings: &[(&str, &str)]) -> Configuration {
        let settings = settings
            .iter()
            .map(|&(key, value)| (key.into(), value.into()));
        Configuration {
            name: name.into(),
            profile: None,
            settings: Some(settings.collect()),
        }
    }

    fn applied_to(&self, scenario: &Scenario) -> Scenario {
        let mut scenario = scenario.clone();
        if self.profile.is_some() {
            scenario.settings = None;
        }
        scenario.overlaid(Scenario {
            profile: self.profile.clone(),
            settings: self.settings.clone(),
            ..Scenario::default()
        })
    }
}

#[derive(Clone, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NamedQuery {
    pub name: String,
    pub sql: String,
    /// Its true cardinalities, if they are known.
    pub counts: Option<Vec<CardinalityEdit>>,
    /// In place of the others' database, where a script has changed that between its queries.
    #[serde(skip)]
    pub database: Option<Database>,
}

/// Queries that share a database, beliefs and settings.
pub struct Queries {
    pub database: Database,
    pub scenario: Scenario,
    pub list: Vec<NamedQuery>,
}

impl Queries {
    /// A run's own query alone.
    pub fn of(run: &Run) -> Result<Queries> {
        // The statements before the query have been applied to the database already.
        let statements = sql::parse(run.text())?;
        let last = statements.iter().rfind(|statement| statement.is_query());
        let query = NamedQuery {
            name: "query".into(),
            sql: last
                .map_or("", |last| &run.text()[last.span.range()])
                .into(),
            ..NamedQuery::default()
        };
        Ok(Queries {
            database: run.database().clone(),
            scenario: run.scenario().clone(),
            list: vec![query],
        })
    }

    pub fn plan(&self, index: usize, configuration: &Configuration) -> Result<Run> {
        let query = &self.list[index];
        let mut scenario = configuration.applied_to(&self.scenario);
        scenario.query = Some(query.sql.clone());
        let database = query.database.as_ref().unwrap_or(&self.database);
        Run::new(database.clone(), scenario)?.counted_if_wanted()
    }
}

/// One query under one configuration.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Trial {
    /// Rows scanned, built and probed. If the trial was stopped, as far as it got.
    pub work: u64,
    /// The work's parts: scans, filters on join keys, and hash tables, indexes and sorts.
    pub scan_work: u64,
    pub filter_work: u64,
    pub table_work: u64,
    /// Running alone.
    pub milliseconds: f64,
    pub planning_milliseconds: f64,
    pub rows: usize,
    /// Why it has no result: an error, or too much work.
    pub stopped: Option<String>,
    #[serde(skip)]
    pub(crate) digest: Digest,
}

impl Trial {
    fn finished(executed: &Executed, planning_milliseconds: f64) -> Trial {
        let metrics = &executed.metrics;
        let scan_work = metrics.total(|operator| operator.scanned);
        Trial {
            work: metrics.work(),
            scan_work,
            filter_work: metrics.filter_work,
            table_work: metrics.work() - scan_work - metrics.filter_work,
            milliseconds: executed.milliseconds,
            planning_milliseconds,
            rows: executed.rows.table.rows(),
            stopped: None,
            digest: Digest::of(&executed.rows.table),
        }
    }

    fn stopped(work: u64, why: impl ToString) -> Trial {
        Trial {
            work,
            stopped: Some(why.to_string()),
            ..Trial::default()
        }
    }

    pub fn has_result(&self) -> bool {
        self.stopped.is_none()
    }
}

/// Each query under each configuration, some number of times.
pub struct Trials {
    pub queries: Queries,
    pub configurations: Vec<Configuration>,
    repeats: usize,
    /// A trial that does more work than this is stopped.
    pub budget: u64,
    /// Query by query, each repeat taking every configuration in turn.
    pub done: Vec<Trial>,
    /// The tables that were read, although no rows were loaded into them.
    pub unfilled: IndexSet<Name>,
    /// With the milliseconds that planning it took.
    running: Option<(Running, f64)>,
}

impl Trials {
    pub fn new(
        queries: Queries,
        configurations: Vec<Configuration>,
        repeats: u32,
    ) -> Result<Trials> {
        if queries.list.is_empty() || configurations.is_empty() || repeats == 0 {
            return Err(Error::input(
                "a study needs at least one query, one configuration and one repeat",
            ));
        }
        for configuration in &configurations {
            let settings = configuration
                .applied_to(&queries.scenario)
                .resolve_settings();
            settings.map_err(|error| error.within(&configuration.name))?;
        }
        Ok(Trials {
            queries,
            configurations,
            repeats: repeats as usize,
            budget: u64::MAX,
            done: Vec::new(),
            unfilled: IndexSet::new(),
            running: None,
        })
    }

    pub fn per_query(&self) -> usize {
        self.configurations.len().saturating_mul(self.repeats)
    }

    fn start_next(&mut self) -> Result<(Running, f64)> {
        let configuration = &self.configurations[self.done.len() % self.configurations.len()];
        let run = self
            .queries
            .plan(self.done.len() / self.per_query(), configuration)?;
        self.unfilled.extend(run.unfilled_tables());
        Ok((run.start()?, run.milliseconds()))
    }

    /// Takes the present trial a slice further, and gives its own progress.
    fn advance_trial(&mut self) -> Result<Progress> {
        let (mut running, planning) = match self.running.take() {
            Some(running) => running,
            None => self.start_next()?,
        };
        let trial = match running.advance() {
            Err(error) => Trial::stopped(running.work(), error),
            Ok(progress) if progress.phase == Phase::Done => {
                Trial::finished(&running.finish()?, planning)
            }
            Ok(_) if running.work() > self.budget => {
                Trial::stopped(running.work(), "too much work")
            }
            Ok(progress) => {
                self.running = Some((running, planning));
                return Ok(progress);
            }
        };
        self.done.push(trial);
        Ok(Progress::DONE)
    }

    pub fn advance(&mut self) -> Progress {
        let total = self.queries.list.len().saturating_mul(self.per_query());
        if self.done.len() == total {
            return Progress::DONE;
        }
        match self.advance_trial() {
            Ok(progress) if progress.phase == Phase::Generating => return progress,
            Ok(_) => {}
            Err(error) => self.done.push(Trial::stopped(0, error)),
        }
        Progress {
            phase: Phase::Running,
            fraction: self.done.len() as f64 / total as f64,
        }
    }
}
