//! `planscope passes`.

use std::io::Write;

use engine::Error;
use experiments::pass_work::PassWorkExperiment;
use experiments::{Experiment, NoRequest};

use crate::inputs::{Format, Inputs};
use crate::report::Failure;

pub fn passes(inputs: &Inputs, analyze: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    let job = workspace.last_job()?;
    let run = workspace.plan(job)?;
    let mut executions = None;
    if analyze {
        let work = PassWorkExperiment::start(&run, NoRequest {}).and_then(Experiment::finish);
        executions = Some(work.map_err(|error| job.place(error))?.0);
    }
    let timeline = views::Timeline::of(&run)?;
    match inputs.format.unwrap_or(Format::Text) {
        Format::Text => {
            write!(out, "{}", timeline.passes_text()?)?;
            if let Some(loss) = views::passes::pass_loss(&run)? {
                writeln!(out, "\n{}", loss.caption)?;
            }
            if let Some(executions) = executions {
                writeln!(out, "\n{:<28}{:>14}  Rows", "After", "Work")?;
                for execution in executions {
                    let rows = match (execution.rows, execution.same_rows) {
                        (Some(rows), true) => rows.to_string(),
                        (Some(rows), false) => format!("{rows}, not the final plan's"),
                        (None, _) => format!("stopped: {}", execution.stopped.unwrap_or_default()),
                    };
                    writeln!(out, "{:<28}{:>14}  {rows}", execution.pass, execution.work)?;
                }
            }
        }
        Format::Json => {
            let report =
                serde_json::json!({ "passes": timeline.passes(), "executions": executions });
            writeln!(out, "{}", serde_json::to_string_pretty(&report)?)?;
        }
        Format::Csv => return Err(Error::input("passes prints text or json, not csv").into()),
    }
    Ok(())
}
