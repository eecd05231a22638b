//! Running a run's plan, and setting the actual rows beside the estimates.

mod rows;

use exec::{Execution, Metrics};
use plan::clock;
use plan::statistics::TableColumn;
use plan::{Result, Statistics};
use serde::Serialize;
use ts_rs::TS;

use crate::database::Generation;
use crate::{Database, Run, beliefs};
pub use plan::statistics::q_error;

pub use rows::{ResultColumn, ResultRows};

/// Each is about a millisecond of work.
const GENERATED_ROWS_PER_SLICE: usize = 2_000;
const BATCHES_PER_SLICE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    Planning,
    Generating,
    Running,
    Counting,
    Done,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Progress {
    pub phase: Phase,
    /// Of the phase, from 0 to 1.
    pub fraction: f64,
}

impl Progress {
    pub const DONE: Progress = Progress {
        phase: Phase::Done,
        fraction: 1.0,
    };
}

/// Work that is done in slices, so that a worker can answer between them. Dropping it cancels it.
pub trait Sliced {
    /// Does about a millisecond of the work.
    fn advance(&mut self) -> Result<Progress>;

    /// Works until done, or until the time is up.
    fn advance_for(&mut self, milliseconds: f64) -> Result<Progress> {
        let start = clock::now();
        loop {
            let progress = self.advance()?;
            if progress.phase == Phase::Done || clock::now() - start >= milliseconds {
                return Ok(progress);
            }
        }
    }
}

/// Generates a slice of the rows that are still missing. `None` when there are none.
pub(crate) fn generate(generation: &mut Option<Generation>) -> Option<Progress> {
    let fraction = generation.as_ref()?.progress();
    if let Some(finished) =
        generation.take_if(|generation| generation.advance(GENERATED_ROWS_PER_SLICE))
    {
        finished.finish();
    }
    Some(Progress {
        phase: Phase::Generating,
        fraction,
    })
}

/// A plan that has run to its end.
pub struct Executed {
    pub rows: ResultRows,
    pub metrics: Metrics,
    /// Without the time that generating a dataset took.
    pub milliseconds: f64,
}

/// A plan being run.
pub struct Running {
    database: Database,
    generation: Option<Generation>,
    query: plan::Query,
    text: String,
    execution: Option<Execution>,
    is_done: bool,
    milliseconds: f64,
}

impl Running {
    /// Runs whatever is left.
    pub fn finish(mut self) -> Result<Executed> {
        self.advance_for(f64::INFINITY)?;
        let finished = self.execution.expect("a finished run has begun").finish()?;
        let rows = ResultRows::new(
            self.query.output.iter().map(|(name, _)| name.clone()),
            finished.table,
        );
        Ok(Executed {
            rows,
            metrics: finished.metrics,
            milliseconds: self.milliseconds,
        })
    }

    /// Prepares to run `plan`, an earlier form of `run`'s, on the rows that this one generates.
    pub fn with_plan(&self, run: &Run, plan: &plan::Plan) -> Running {
        let mut query = self.query.clone();
        query.plan = run.runnable(plan, &mut query.identities);
        Running {
            database: self.database.clone(),
            generation: None,
            query,
            text: self.text.clone(),
            execution: None,
            is_done: false,
            milliseconds: 0.0,
        }
    }

    /// The rows scanned, built and probed so far.
    pub fn work(&self) -> u64 {
        self.execution
            .as_ref()
            .map_or(0, |execution| execution.metrics().work())
    }

    fn run_slice(&mut self) -> Result<f64> {
        let execution = match &mut self.execution {
            Some(execution) => execution,
            None => {
                let (query, storage) = (&self.query, self.database.storage()?);
                let output: Vec<_> = query.output.iter().map(|&(_, column)| column).collect();
                let execution = Execution::new(&query.plan, &output, &query.identities, &storage)?;
                self.execution.insert(execution)
            }
        };
        self.is_done = self.is_done || execution.advance(BATCHES_PER_SLICE)?;
        Ok(execution.progress())
    }
}

impl Sliced for Running {
    fn advance(&mut self) -> Result<Progress> {
        if let Some(progress) = generate(&mut self.generation) {
            return Ok(progress);
        }
        let start = clock::now();
        let fraction = self
            .run_slice()
            .map_err(|error| error.in_source("query", &self.text))?;
        self.milliseconds += clock::now() - start;
        if self.is_done {
            return Ok(Progress::DONE);
        }
        let phase = Phase::Running;
        Ok(Progress { phase, fraction })
    }
}

impl Run {
    /// Runs the chosen plan.
    pub fn execute(&self) -> Result<Executed> {
        self.start()?.finish()
    }

    /// Prepares to run the chosen plan in slices.
    pub fn start(&self) -> Result<Running> {
        let database = self.true_database()?;
        self.require_exact()?;
        let query = plan::Query {
            plan: self.plan().clone(),
            output: self.query().output.clone(),
            identities: self.ids().clone(),
            refusal: None,
        };
        let generation = database.generation()?;
        Ok(Running {
            database,
            generation,
            query,
            text: self.text().into(),
            execution: None,
            is_done: false,
            milliseconds: 0.0,
        })
    }

    /// Fails if the query can be planned, but running it could give a wrong result.
    pub(crate) fn require_exact(&self) -> Result<()> {
        match &self.query().refusal {
            Some(refusal) => Err(refusal.clone().in_source("query", self.text())),
            None => Ok(()),
        }
    }

    /// The database whose rows are the truth. The shop's follow the true correlation of city and
    /// age, which is the believed one unless the scenario states a truth.
    pub(crate) fn true_database(&self) -> Result<Database> {
        let database = self.database();
        let Some(users) = database.catalog().find_table("users") else {
            return Ok(database.clone());
        };
        let mut stated = Statistics::default();
        let truth = match &self.scenario().truth {
            Some(edits) => {
                beliefs::apply(database.catalog(), &mut stated, edits)?;
                &stated
            }
            None => self.statistics(),
        };
        let pair = ["city", "age"].map(|name| users.find_column(name));
        let is_of_pair =
            |of: &TableColumn| of.table == users.id && pair.contains(&Some(of.position));
        let mut correlations = truth.correlations.iter();
        let correlation = correlations.find(|one| one.columns.iter().all(is_of_pair));
        Ok(database.with_correlation(correlation.map_or(0.0, |correlation| correlation.strength)))
    }
}
