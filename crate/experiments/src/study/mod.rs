//! Studies run queries under several configurations, and compare their results, work and time.

mod digest;
mod robustness;
mod sheet;
mod techniques;

use indexmap::IndexMap;
use plan::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;

use self::digest::Digest;
pub use self::robustness::{OrderSpread, RobustnessReport};
use engine::execution::{Phase, Progress, Running, Sliced};
use engine::{Database, Run, Scenario};

/// Changes to a scenario.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct Configuration {
    pub name: String,
    /// In place of the scenario's profile and settings.
    pub profile: Option<String>,
    pub settings: Option<IndexMap<String, Json>>,
}

impl Configuration {
    pub fn new<'a>(
        name: &str,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Configuration {
        let settings = settings
            .into_iter()
            .map(|(key, value)| (key.into(), value.into()))
            .collect();
        Configuration {
            name: name.into(),
            profile: None,
            settings: Some(settings),
        }
    }

    fn applied(&self, scenario: &Scenario) -> Scenario {
        let own = scenario.settings.clone().filter(|_| self.profile.is_none());
        let changes = Scenario {
            profile: self.profile.clone(),
            settings: self.settings.clone(),
            ..Scenario::default()
        };
        Scenario {
            settings: own,
            ..scenario.clone()
        }
        .overlaid(changes)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct NamedQuery {
    pub name: String,
    pub sql: String,
}

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", deny_unknown_fields)]
pub enum StudyRequest {
    /// Each query under each configuration. A time is the least of `repeats` runs.
    Workload {
        queries: Vec<NamedQuery>,
        configurations: Vec<Configuration>,
        repeats: u32,
    },
    /// The scenario's query with no technique beyond join order, and then with each.
    Techniques,
    /// The scenario's query in random join orders, with and without predicate transfer.
    Robustness { orders: u32 },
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
    digest: Digest,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueryTrials {
    pub name: String,
    /// By configuration.
    pub trials: Vec<Trial>,
    /// Whether all that finished gave the same rows, in any order.
    pub equal: bool,
}

/// A configuration's geometric means, over the queries that finished under every configuration.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Means {
    pub name: String,
    pub settings: IndexMap<String, Json>,
    pub work: f64,
    pub milliseconds: f64,
    /// The first configuration's mean over this one's.
    pub work_gain: f64,
    pub time_gain: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StudyReport {
    /// Those that have been started.
    pub queries: Vec<QueryTrials>,
    pub means: Vec<Means>,
    /// How many queries the means are over.
    pub compared: usize,
    pub robustness: Option<RobustnessReport>,
}

pub struct Study {
    database: Database,
    scenario: Scenario,
    queries: Vec<NamedQuery>,
    configurations: Vec<Configuration>,
    repeats: usize,
    is_robustness: bool,
    /// Query by query, each repeat taking every configuration in turn.
    done: Vec<Trial>,
    running: Option<(Running, f64)>,
}

/// A study on this run's database and beliefs.
pub fn study(run: &Run, request: StudyRequest) -> Result<Study> {
    // The statements before the query have been applied to the database already.
    let statements = sql::parse(run.text())?;
    let last = statements.iter().rfind(|statement| statement.is_query());
    let query = last.map(|statement| run.text()[statement.span.range()].into());
    Study::new(
        run.database().clone(),
        Scenario {
            query,
            ..run.scenario().clone()
        },
        request,
    )
}

impl Study {
    pub fn new(database: Database, scenario: Scenario, request: StudyRequest) -> Result<Study> {
        let own = vec![NamedQuery {
            name: "query".into(),
            sql: scenario.query.clone().unwrap_or_default(),
        }];
        let is_robustness = matches!(request, StudyRequest::Robustness { .. });
        let (queries, configurations, repeats) = match request {
            StudyRequest::Workload {
                queries,
                configurations,
                repeats,
            } => (queries, configurations, repeats),
            StudyRequest::Techniques => (
                own,
                techniques::configurations(&scenario.resolve_settings()?),
                2,
            ),
            StudyRequest::Robustness { orders } => (
                own,
                robustness::configurations(orders, &scenario.resolve_settings()?)?,
                1,
            ),
        };
        if queries.is_empty() || configurations.is_empty() || repeats == 0 {
            return Err(Error::input(
                "a study needs at least one query, one configuration and one repeat",
            ));
        }
        for configuration in &configurations {
            configuration
                .applied(&scenario)
                .resolve_settings()
                .map_err(|error| error.within(&configuration.name))?;
        }
        let repeats = repeats as usize;
        Ok(Study {
            database,
            scenario,
            queries,
            configurations,
            repeats,
            is_robustness,
            done: Vec::new(),
            running: None,
        })
    }

    fn per_query(&self) -> usize {
        self.configurations.len().saturating_mul(self.repeats)
    }

    fn start_next(&self) -> Result<(Running, f64)> {
        let configuration = &self.configurations[self.done.len() % self.configurations.len()];
        let query = Some(self.queries[self.done.len() / self.per_query()].sql.clone());
        let run = Run::new(
            self.database.clone(),
            Scenario {
                query,
                ..configuration.applied(&self.scenario)
            },
        )?
        .counted_if_wanted()?;
        Ok((run.start()?, run.milliseconds()))
    }

    /// Takes the present trial a slice further. `None` once it has ended.
    fn advance_trial(&mut self) -> Result<Option<Progress>> {
        let (mut running, planning_milliseconds) =
            self.running.take().map_or_else(|| self.start_next(), Ok)?;
        let progress = running.advance();
        let budget = self
            .done
            .first()
            .filter(|_| self.is_robustness)
            .map(robustness::budget);
        let stopped = match &progress {
            Err(error) => error.to_string(),
            Ok(progress) if progress.phase == Phase::Done => {
                let executed = running.finish()?;
                let (work, scan_work) = (
                    executed.metrics.work(),
                    executed.metrics.total(|operator| operator.scanned),
                );
                let filter_work = executed.metrics.filter_work;
                self.done.push(Trial {
                    work,
                    scan_work,
                    filter_work,
                    table_work: work - scan_work - filter_work,
                    milliseconds: executed.milliseconds,
                    planning_milliseconds,
                    rows: executed.rows.table.rows(),
                    stopped: None,
                    digest: Digest::of(&executed.rows.table),
                });
                return Ok(None);
            }
            Ok(_) if budget.is_some_and(|budget| running.work() > budget) => "too much work".into(),
            Ok(progress) => {
                self.running = Some((running, planning_milliseconds));
                return Ok(Some(*progress));
            }
        };
        self.done.push(Trial {
            work: running.work(),
            stopped: Some(stopped),
            ..Trial::default()
        });
        Ok(None)
    }

    /// What has been found so far.
    pub fn report(&self) -> StudyReport {
        let width = self.configurations.len();
        let of_query = |(query, done): (&NamedQuery, &[Trial])| {
            let quickest = |first: usize| {
                done[first..]
                    .iter()
                    .step_by(width)
                    .min_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds))
            };
            let mut results = done
                .iter()
                .filter(|trial| trial.stopped.is_none())
                .map(|trial| &trial.digest);
            let equal = results
                .next()
                .is_none_or(|first| results.all(|other| first.matches(other)));
            QueryTrials {
                name: query.name.clone(),
                trials: (0..width.min(done.len()))
                    .filter_map(quickest)
                    .cloned()
                    .collect(),
                equal,
            }
        };
        let queries: Vec<_> = self
            .queries
            .iter()
            .zip(self.done.chunks(self.per_query()))
            .map(of_query)
            .collect();
        let finished = |query: &&QueryTrials| {
            query
                .trials
                .iter()
                .filter(|trial| trial.stopped.is_none())
                .count()
                == width
        };
        let compared: Vec<_> = queries.iter().filter(finished).collect();
        let mean = |index: usize, measure: fn(&Trial) -> f64| {
            let logarithms = compared
                .iter()
                .map(|query| measure(&query.trials[index]).ln());
            (logarithms.sum::<f64>() / compared.len().max(1) as f64).exp()
        };
        // A browser's clock ticks too slowly to tell the shortest runs from none.
        let both = |index| {
            (
                mean(index, |trial| trial.work.max(1) as f64),
                mean(index, |trial| trial.milliseconds.max(0.01)),
            )
        };
        let means = self
            .configurations
            .iter()
            .enumerate()
            .map(|(index, configuration)| {
                let ((work, milliseconds), first) = (both(index), both(0));
                Means {
                    name: configuration.name.clone(),
                    settings: configuration.settings.clone().unwrap_or_default(),
                    work,
                    milliseconds,
                    work_gain: first.0 / work,
                    time_gain: first.1 / milliseconds,
                }
            });
        let robustness = self.is_robustness.then(|| RobustnessReport::of(&self.done));
        StudyReport {
            means: means.collect(),
            compared: compared.len(),
            robustness,
            queries,
        }
    }
}

impl Sliced for Study {
    fn advance(&mut self) -> Result<Progress> {
        let total = self.queries.len().saturating_mul(self.per_query());
        if self.done.len() == total {
            return Ok(Progress::DONE);
        }
        match self.advance_trial() {
            Ok(Some(progress)) if progress.phase == Phase::Generating => return Ok(progress),
            Ok(_) => {}
            Err(error) => self.done.push(Trial {
                stopped: Some(error.to_string()),
                ..Trial::default()
            }),
        }
        Ok(Progress {
            phase: Phase::Running,
            fraction: self.done.len() as f64 / total as f64,
        })
    }
}
