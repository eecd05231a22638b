//! `planscope explain` and `planscope trace`.

use std::io::Write;

use engine::Error;
use io::explain::RealPlan;

use crate::inputs::{Format, Inputs};
use crate::report::Failure;
use crate::workspace::Workspace;

pub fn explain(inputs: &Inputs, analyze: bool, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    if let Some(real) = &workspace.real_plan {
        return explain_real(real, &workspace, inputs.format, out);
    }
    let job = workspace.last_job()?;
    let run = workspace.plan(job)?;
    let mut executed = None;
    if analyze {
        executed = Some(run.execute().map_err(|error| job.place(error))?);
    }
    let explanation = run.explain_with(executed.as_ref().map(|executed| &executed.metrics));
    match inputs.format.unwrap_or(Format::Text) {
        Format::Text => {
            if let Ok(whole) = run.whole_plan() {
                let planned = io::export::explain::text(&whole.root, run.ids(), &[]);
                writeln!(out, "{planned}\nAs Planscope's executor runs it:")?;
            }
            write!(out, "{explanation}")?;
            if let Some(executed) = &executed {
                let report = views::execution::report(&run, executed);
                let kilobytes = report.peak_bytes.div_ceil(1000);
                writeln!(out, "Peak memory: {kilobytes} kB\n{}", report.caption)?;
            }
        }
        Format::Json => writeln!(out, "{}", serde_json::to_string_pretty(&explanation)?)?,
        Format::Csv => return Err(Error::input("explain prints text or json, not csv").into()),
    }
    Ok(())
}

/// Another engine's plan, and, if its query was given too, how it compares with ours.
fn explain_real(
    real: &RealPlan,
    workspace: &Workspace,
    format: Option<Format>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let comparison = workspace
        .jobs
        .last()
        .map(|job| experiments::real_plan::compare_with_real(&workspace.plan(job)?, real))
        .transpose()?;
    match (format, comparison) {
        (Some(Format::Json), comparison) => writeln!(
            out,
            "{:#}",
            serde_json::json!({ "real": real, "comparison": comparison })
        )?,
        (_, Some(comparison)) => write!(out, "{real}\n{comparison}")?,
        (_, None) => write!(out, "{real}")?,
    }
    Ok(())
}

pub fn trace(inputs: &Inputs, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    let job = workspace.last_job()?;
    let (timeline, start) = (views::Timeline::of(&workspace.plan(job)?)?, job.start());
    for index in 0..timeline.step_count {
        let mut step = timeline.step(index)?;
        for range in &mut step.ranges {
            (range.from, range.to) = (range.from + start, range.to + start);
        }
        match inputs.format.unwrap_or(Format::Json) {
            Format::Text => {
                let kind = timeline.step_kind(index)?;
                writeln!(out, "{index:>6}  {kind:<6} {}", step.caption)?;
            }
            Format::Json => writeln!(out, "{}", serde_json::to_string(&step)?)?,
            Format::Csv => return Err(Error::input("trace prints json or text, not csv").into()),
        }
    }
    Ok(())
}
