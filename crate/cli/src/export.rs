//! `planscope export`.

use std::io::Write;

use engine::export::ExportFormat;

use crate::inputs::Inputs;
use crate::report::Failure;

pub fn format(name: &str) -> serde_json::Result<ExportFormat> {
    serde_json::from_value(name.into())
}

pub fn export(inputs: &Inputs, format: ExportFormat, out: &mut dyn Write) -> Result<(), Failure> {
    let workspace = inputs.load()?;
    let job = workspace.last_job()?;
    let run = workspace.plan(job)?;
    if format == ExportFormat::Statistics && run.truth_is_data() {
        let counts = run.true_counts().map_err(|error| job.place(error))?;
        run.receive_counts(counts.to_vec())?;
    }
    let exported = run.export(format).map_err(|error| job.place(error))?;
    Ok(write!(out, "{exported}")?)
}
