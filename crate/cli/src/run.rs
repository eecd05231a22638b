//! `planscope run` and `planscope count`.

use std::io::Write;

use engine::counting::CountedSubset;
use engine::execution::ResultRows;
use serde_json::json;

use crate::inputs::{Format, Inputs};
use crate::report::Failure;

pub fn run(inputs: &Inputs, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    for (index, job) in workspace.jobs.iter().enumerate() {
        let run = workspace.plan(job)?;
        let executed = run.execute().map_err(|error| job.place(error))?;
        if index > 0 && inputs.format.is_none_or(|format| format == Format::Text) {
            writeln!(out)?;
        }
        print(&executed.rows, inputs, out)?;
    }
    Ok(())
}

pub fn count(inputs: &Inputs, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    let job = workspace.last_job()?;
    let run = workspace.plan(job)?;
    let subsets = run.counted_subsets().map_err(|error| job.place(error))?;
    print(&CountedSubset::tabulate(&subsets), inputs, out)
}

fn print(rows: &ResultRows, inputs: &Inputs, out: &mut dyn Write) -> Result<(), Failure> {
    match inputs.format.unwrap_or(Format::Text) {
        Format::Text => write!(out, "{rows}")?,
        Format::Json => {
            let table = json!({ "columns": rows.columns, "rows": rows.json(0..usize::MAX) });
            writeln!(out, "{table}")?;
        }
        Format::Csv => rows.write_csv(out)?,
    }
    Ok(out.flush()?)
}
