//! Runs the plan as it stood after each pass: the rows stay the same, and the work falls.

use std::hash::{DefaultHasher, Hash, Hasher};

use plan::{PassOutcome, Result, Value};
use serde::Serialize;
use ts_rs::TS;

use engine::Run;
use engine::execution::{Phase, Progress, Running, Sliced};

/// An early plan may be a cross product of every table, so each may do only this many times the final
/// plan's work, or this much if that is more.
const WORK_FACTOR: u64 = 20;
const LEAST_WORK_LIMIT: u64 = 5_000_000;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PassExecution {
    /// The pass's position in the pipeline.
    pub position: usize,
    pub pass: &'static str,
    /// Rows scanned, built and probed, until it ended or was stopped.
    pub work: u64,
    /// `None` if it was stopped.
    pub rows: Option<usize>,
    /// Whether they are the final plan's rows, in any order.
    pub same_rows: bool,
    /// Why it was stopped.
    pub stopped: Option<String>,
}

/// It goes from the final plan back to the first that can be run.
pub struct PassExecutions {
    waiting: Vec<(usize, &'static str, Running)>,
    /// The latest pass first.
    pub finished: Vec<PassExecution>,
    final_digest: u64,
}

pub fn start_pass_executions(run: &Run) -> Result<PassExecutions> {
    let passes = run.findings().passes().iter().enumerate();
    let changes =
        passes.filter(|(position, pass)| *position == 0 || pass.outcome == PassOutcome::Changed);
    let last = run.start()?;
    let waiting = changes.map(|(position, pass)| {
        let name = if pass.outcome == PassOutcome::Changed {
            pass.slot.name
        } else {
            "as written"
        };
        Ok((position, name, last.with_plan(pass.plan.clone())))
    });
    let mut waiting = waiting.collect::<Result<Vec<_>>>()?;
    // The final plan runs first, and generates the dataset for all.
    if let Some((.., running)) = waiting.last_mut() {
        *running = last;
    }
    Ok(PassExecutions {
        waiting,
        finished: Vec::new(),
        final_digest: 0,
    })
}

/// In the order of the passes.
pub fn execute_after_each_pass(run: &Run) -> Result<Vec<PassExecution>> {
    let mut executions = start_pass_executions(run)?;
    executions.advance_for(f64::INFINITY)?;
    Ok(executions.finished.into_iter().rev().collect())
}

impl Sliced for PassExecutions {
    fn advance(&mut self) -> Result<Progress> {
        let fraction =
            self.finished.len() as f64 / (self.finished.len() + self.waiting.len()) as f64;
        let Some((position, pass, mut running)) = self.waiting.pop() else {
            return Ok(Progress::DONE);
        };
        let limit = self.finished.first().map_or(u64::MAX, |last| {
            LEAST_WORK_LIMIT.max(WORK_FACTOR * last.work)
        });
        let progress = running.advance();
        let work = running.work();
        let mut outcome = PassExecution {
            position,
            pass,
            work,
            rows: None,
            same_rows: false,
            stopped: None,
        };
        match progress {
            Err(error) if self.finished.is_empty() => return Err(error),
            Err(error) => outcome.stopped = Some(error.message.clone()),
            Ok(progress) if progress.phase == Phase::Done => {
                let rows = running.finish()?.rows;
                let digest = digest(&rows.table);
                if self.finished.is_empty() {
                    self.final_digest = digest;
                }
                (outcome.rows, outcome.same_rows) =
                    (Some(rows.table.rows()), digest == self.final_digest);
            }
            Ok(_) if work > limit => outcome.stopped = Some("it passed its limit of work".into()),
            Ok(progress) => {
                self.waiting.push((position, pass, running));
                return Ok(if progress.phase == Phase::Generating {
                    progress
                } else {
                    Progress {
                        fraction,
                        ..progress
                    }
                });
            }
        }
        self.finished.push(outcome);
        Ok(Progress {
            phase: Phase::Running,
            fraction,
        })
    }
}

/// The same for the same rows in any order. Doubles count to seven digits, since sums of them depend on order.
fn digest(table: &exec::Table) -> u64 {
    let hash_row = |row: usize| {
        let mut hasher = DefaultHasher::new();
        for column in table.columns() {
            match column.get(row) {
                Value::Double(number) => Value::Double(f64::from(number as f32)).hash(&mut hasher),
                value => value.to_sql().hash(&mut hasher),
            }
        }
        hasher.finish()
    };
    (0..table.rows()).map(hash_row).fold(0, u64::wrapping_add)
}
