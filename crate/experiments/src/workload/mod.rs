//! A workload: many queries on one database. They are planned, to judge estimators and algorithms against the
//! truth, or run, to compare configurations by their work and time.

mod assessment;
mod summary;

use engine::counting::Counting;
use engine::execution::Sliced;

pub use self::assessment::*;
pub use self::summary::*;
use crate::measurements::Measurements;
use crate::prelude::*;
use crate::trials::{Configuration, NamedQuery, Queries, Trials};

#[derive(Clone, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct WorkloadRequest {
    /// Without them, the run's own.
    pub queries: Option<Vec<NamedQuery>>,
    /// Values of `estimate.model`.
    pub estimators: Option<Vec<String>>,
    /// Values of `search.algorithm`.
    pub algorithms: Option<Vec<String>>,
    /// With these, in place of estimators and algorithms, the queries are run.
    pub configurations: Option<Vec<Configuration>>,
    /// A time is the least of this many runs.
    pub repeats: Option<u32>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(untagged)]
pub enum WorkloadReport {
    Planned(Workload),
    Run(Measurements),
}

pub enum WorkloadExperiment {
    Planned(Box<Assessments>),
    Run(Box<Trials>),
}

impl WorkloadExperiment {
    /// For queries that come with no run. Those of the request take their place.
    pub fn on(mut queries: Queries, request: WorkloadRequest) -> Result<Self> {
        if let Some(list) = request.queries {
            queries.list = list;
        }
        let pairings = Pairings {
            estimators: request.estimators,
            algorithms: request.algorithms,
        };
        let Some(configurations) = request.configurations else {
            return Ok(Self::Planned(Assessments::new(queries, pairings)?.into()));
        };
        if pairings.estimators.is_some() || pairings.algorithms.is_some() {
            let message = "a workload compares either configurations, or estimators and algorithms";
            return Err(Error::input(message));
        }
        let trials = Trials::new(queries, configurations, request.repeats.unwrap_or(3))?;
        Ok(Self::Run(trials.into()))
    }
}

impl Experiment for WorkloadExperiment {
    const NAME: &str = "workload";
    const DESCRIPTION: &str = "Judge estimators and algorithms on many queries, or run the queries under two configurations";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new("estimators", Takes::Names, "Values of estimate.model"),
        CommandOption::new("algorithms", Takes::Names, "Values of search.algorithm"),
        CommandOption::new(
            "repeats",
            Takes::Count,
            "A time is the least of this many runs",
        )
        .or("3"),
    ];

    type Request = WorkloadRequest;
    type Report = WorkloadReport;

    fn start(run: &Run, request: WorkloadRequest) -> Result<Self> {
        Self::on(Queries::of(run)?, request)
    }

    fn advance(&mut self) -> Result<Progress> {
        match self {
            Self::Planned(assessments) => assessments.advance(),
            Self::Run(trials) => Ok(trials.advance()),
        }
    }

    fn report(&self) -> WorkloadReport {
        match self {
            Self::Planned(assessments) => WorkloadReport::Planned(Workload {
                failures: assessments.failures.clone(),
                ..Workload::of(&assessments.done).unwrap_or_default()
            }),
            Self::Run(trials) => WorkloadReport::Run(Measurements::of(trials)),
        }
    }
}

impl Tabular for WorkloadReport {
    fn sheet(&self) -> Sheet {
        match self {
            Self::Planned(workload) => workload.sheet(),
            Self::Run(measurements) => measurements.sheet(),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Planned(workload) => workload.to_string(),
            Self::Run(measurements) => measurements.text(),
        }
    }

    fn faults(&self) -> Vec<String> {
        match self {
            Self::Planned(workload) => workload.failures.clone(),
            Self::Run(measurements) => measurements.faults(),
        }
    }
}

/// Assesses query after query. One with no join is passed over.
pub struct Assessments {
    queries: Queries,
    pairings: Pairings,
    /// The query at hand, and how far it has got.
    index: usize,
    stage: Stage,
    done: Vec<Assessment>,
    failures: Vec<String>,
}

#[derive(Default)]
enum Stage {
    #[default]
    Unplanned,
    Counting(Box<Run>, Box<Counting>),
    Assessing(Box<Assessor>),
}

impl Assessments {
    fn new(queries: Queries, pairings: Pairings) -> Result<Assessments> {
        // A misspelled name is no one query's fault.
        pairings.estimators()?;
        pairings.algorithms()?;
        Ok(Assessments {
            queries,
            pairings,
            index: 0,
            stage: Stage::Unplanned,
            done: Vec::new(),
            failures: Vec::new(),
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        let total = self.queries.list.len();
        if self.index == total {
            if self.done.is_empty() && self.failures.is_empty() {
                return Err(Error::input("a workload needs a query that joins tables"));
            }
            return Ok(Progress::DONE);
        }
        let stage = std::mem::take(&mut self.stage);
        match self.stage_after(stage) {
            Ok(None) => self.index += 1,
            Ok(Some(stage)) => self.stage = stage,
            Err(error) => {
                let name = &self.queries.list[self.index].name;
                self.failures.push(format!("{name}: {error}"));
                self.index += 1;
            }
        }
        Ok(planning(self.index, total))
    }

    /// `None` once the query is dealt with.
    fn stage_after(&mut self, stage: Stage) -> Result<Option<Stage>> {
        let query = &self.queries.list[self.index];
        let assessing = |run: &Run, counts: &[_]| {
            let assessor = Assessor::new(run, &query.name, &self.pairings, counts)?;
            Ok(Some(Stage::Assessing(assessor.into())))
        };
        match stage {
            Stage::Unplanned => {
                let run = self.queries.plan(self.index, &Configuration::default())?;
                let counts = query.counts.as_deref().unwrap_or_default();
                if run.largest_block().is_none() {
                    Ok(None)
                } else if !counts.is_empty() {
                    assessing(&run, counts)
                } else if !run.truth_is_data() || run.has_counts()? {
                    assessing(&run, &run.known_counts()?)
                } else {
                    let counting = run.start_counting()?;
                    Ok(Some(Stage::Counting(run.into(), counting.into())))
                }
            }
            Stage::Counting(run, mut counting) => {
                if counting.advance()?.phase != Phase::Done {
                    return Ok(Some(Stage::Counting(run, counting)));
                }
                assessing(&run, &run.largest_counts(&counting.finish()?))
            }
            Stage::Assessing(mut assessor) if !assessor.is_done() => {
                assessor.judge_next_estimator();
                Ok(Some(Stage::Assessing(assessor)))
            }
            Stage::Assessing(assessor) => {
                self.done.push(assessor.finish());
                Ok(None)
            }
        }
    }
}
