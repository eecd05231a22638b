//! Runs the plan as it stood after each pass: the rows stay the same, and the work falls.

use engine::execution::{Running, Sliced};
use plan::PassOutcome;

use crate::digest::Digest;
use crate::prelude::*;

/// An early plan may be a cross product of every table, so each may do only this many times the final
/// plan's work, or this much if that is more.
const WORK_FACTOR: u64 = 20;
const LEAST_WORK_LIMIT: u64 = 5_000_000;

#[derive(Clone, Debug, Default, Serialize, TS)]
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

/// In the order of the passes.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PassWork(pub Vec<PassExecution>);

/// It goes from the final plan back to the first that can be run.
pub struct PassWorkExperiment {
    waiting: Vec<(PassExecution, Running)>,
    /// The latest pass first.
    finished: Vec<PassExecution>,
    final_result: Option<Digest>,
}

impl Experiment for PassWorkExperiment {
    const NAME: &str = "pass-work";
    const DESCRIPTION: &str = "Run the plan as it stood after each pass, and compare work and rows";

    type Request = NoRequest;
    type Report = PassWork;

    fn start(run: &Run, _: NoRequest) -> Result<Self> {
        let (last, mut waiting) = (run.start()?, Vec::new());
        for (position, pass) in run.findings().passes().iter().enumerate() {
            let name = match pass.outcome {
                PassOutcome::Changed => pass.slot.name,
                _ if position == 0 => "as written",
                _ => continue,
            };
            let execution = PassExecution {
                position,
                pass: name,
                ..PassExecution::default()
            };
            waiting.push((execution, last.with_plan(run, &pass.plan)));
        }
        // The final plan runs first, and generates the dataset for all.
        if let Some((_, running)) = waiting.last_mut() {
            *running = last;
        }
        Ok(PassWorkExperiment {
            waiting,
            finished: Vec::new(),
            final_result: None,
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        let total = self.finished.len() + self.waiting.len();
        let Some((mut execution, mut running)) = self.waiting.pop() else {
            return Ok(Progress::DONE);
        };
        let limit = match self.finished.first() {
            Some(last) => LEAST_WORK_LIMIT.max(WORK_FACTOR * last.work),
            None => u64::MAX,
        };
        let progress = running.advance();
        execution.work = running.work();
        match progress {
            Err(error) if self.finished.is_empty() => return Err(error),
            Err(error) => {
                execution.stopped = Some(error.message.clone());
                self.finished.push(execution);
            }
            Ok(progress) if progress.phase == Phase::Done => {
                let table = running.finish()?.rows.table;
                let result = Digest::of(&table);
                execution.rows = Some(table.rows());
                execution.same_rows = self
                    .final_result
                    .get_or_insert(result.clone())
                    .matches(&result);
                self.finished.push(execution);
            }
            Ok(_) if execution.work > limit => {
                execution.stopped = Some("it passed its limit of work".into());
                self.finished.push(execution);
            }
            Ok(progress) => {
                self.waiting.push((execution, running));
                if progress.phase == Phase::Generating {
                    return Ok(progress);
                }
            }
        }
        Ok(Progress {
            phase: Phase::Running,
            fraction: self.finished.len() as f64 / total as f64,
        })
    }

    fn report(&self) -> PassWork {
        PassWork(self.finished.iter().rev().cloned().collect())
    }
}

impl Tabular for PassWork {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&["after", "work", "rows", "same rows", "stopped"]);
        for each in &self.0 {
            let row = row![
                each.pass,
                each.work,
                each.rows,
                each.same_rows,
                each.stopped
            ];
            sheet.rows.push(row);
        }
        sheet
    }
}
