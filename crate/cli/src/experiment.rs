//! The what-if commands. Each prints text, JSON or CSV.

use std::fmt::Display;
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, Subcommand};
use engine::beliefs::{CardinalityEdit, Target};
use engine::{Error, Result, Run};
use experiments::{AxisRequest, DiagramRequest, Pairings, Sheet, SweepRequest, Tabular, Workload};
use serde::Serialize;

use crate::inputs::{Format, Inputs, Job};
use crate::report::Failure;

#[derive(Subcommand)]
pub enum Experiment {
    /// Show the arithmetic behind an estimate
    Why {
        #[command(flatten)]
        inputs: Inputs,
        /// The set of relations, by alias. Without it, the whole query
        #[arg(long, value_name = "ALIASES", value_delimiter = ',')]
        of: Vec<String>,
    },
    /// List the numbers that sweep and diagram can move
    Numbers(Inputs),
    /// Move one number, and find where the plan flips
    Sweep {
        #[command(flatten)]
        inputs: Inputs,
        /// The number, with an optional range: 'rows(users)' or 'rows(users)=1e3..1e6'
        #[arg(short, value_name = "NUMBER", value_parser = axis)]
        x: AxisRequest,
        #[arg(long)]
        steps: Option<u32>,
        /// Move the truth, which the optimizer does not know
        #[arg(long)]
        truth: bool,
    },
    /// Map the winning plan over two numbers
    Diagram {
        #[command(flatten)]
        inputs: Inputs,
        /// A number, as for sweep
        #[arg(short, value_name = "NUMBER", value_parser = axis)]
        x: AxisRequest,
        #[arg(short, value_name = "NUMBER", value_parser = axis)]
        y: AxisRequest,
        /// Cells along each side
        #[arg(long, default_value_t = 40)]
        size: u32,
    },
    /// Rank the statistics by how little they must move to change the plan
    Sensitivity(Inputs),
    /// Cost the chosen plan under the truth, beside the best plan
    Regret(Inputs),
    /// Compare the plan with the one that a change would give
    Compare {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        other: Other,
    },
    /// Judge estimators and algorithms on every query, or on a dataset's own
    Workload {
        #[command(flatten)]
        inputs: Inputs,
        /// Values of estimate.model
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        estimators: Vec<String>,
        /// Values of search.algorithm
        #[arg(long, value_name = "NAMES", value_delimiter = ',')]
        algorithms: Vec<String>,
    },
}

#[derive(Args)]
#[group(required = true)]
pub struct Other {
    /// The second scenario, in place of the inputs
    #[arg(long, value_name = "INPUT")]
    with: Vec<PathBuf>,
    /// The second plan's profile
    #[arg(long, value_name = "NAME")]
    with_profile: Option<String>,
    /// Changes one setting for the second plan
    #[arg(long, value_name = "KEY=VALUE", value_parser = crate::inputs::key_and_value)]
    with_set: Vec<(String, String)>,
}

fn axis(text: &str) -> Result<AxisRequest, String> {
    let Some((name, range)) = text
        .rsplit_once('=')
        .filter(|(_, range)| !range.contains(')'))
    else {
        return Ok(text.into());
    };
    let (from, to) = range
        .split_once("..")
        .ok_or("write the range as FROM..TO")?;
    let end = |end: &str| {
        end.trim()
            .parse()
            .map(Some)
            .map_err(|_| format!("\"{end}\" is not a number"))
    };
    Ok(AxisRequest {
        from: end(from)?,
        to: end(to)?,
        ..name.into()
    })
}

fn plan(inputs: &Inputs) -> Result<Run> {
    let workspace = inputs.load()?;
    workspace.plan(workspace.last_job()?)
}

/// The true counts that came with the query, or else those of the data.
fn truth(run: &Run, job: &Job) -> Result<Vec<CardinalityEdit>> {
    if job.counts.is_empty() {
        run.known_counts()
    } else {
        Ok(job.counts.clone())
    }
}

pub struct Printer<'o>(pub &'o Inputs, pub &'o mut dyn Write);

impl Printer<'_> {
    fn drawn(self, result: &(impl Serialize + Tabular), text: &dyn Display) -> Result<(), Failure> {
        match self.0.format.unwrap_or(Format::Text) {
            Format::Text => write!(self.1, "{text}")?,
            Format::Json => writeln!(self.1, "{}", serde_json::to_string_pretty(result)?)?,
            Format::Csv => write!(self.1, "{}", result.sheet().to_csv())?,
        }
        Ok(())
    }

    pub fn table(self, result: &(impl Serialize + Tabular)) -> Result<(), Failure> {
        let sheet: Sheet = result.sheet();
        self.drawn(result, &sheet)
    }
}

pub fn run(experiment: Experiment, out: &mut dyn Write) -> Result<(), Failure> {
    match experiment {
        Experiment::Why { inputs, of } => {
            let run = plan(&inputs)?;
            let why = if of.is_empty() {
                views::statistics::why_node(&run, run.plan().id)?
            } else {
                views::statistics::why_set(&run, &of)?
            };
            Printer(&inputs, out).drawn(&why.reason, &why.reason)
        }
        Experiment::Numbers(inputs) => {
            Printer(&inputs, out).table(&views::statistics::knobs(&plan(&inputs)?))
        }
        Experiment::Sweep {
            inputs,
            x,
            steps,
            truth,
        } => {
            let request = SweepRequest {
                x,
                steps,
                target: truth.then_some(Target::Truth),
            };
            Printer(&inputs, out).table(&experiments::sweep(&plan(&inputs)?, &request)?)
        }
        Experiment::Diagram { inputs, x, y, size } => {
            let diagram = experiments::diagram(
                &plan(&inputs)?,
                &DiagramRequest {
                    x,
                    y,
                    size: Some(size),
                },
                &mut |_| {},
            )?;
            Printer(&inputs, out).drawn(&diagram, &diagram)
        }
        Experiment::Sensitivity(inputs) => {
            Printer(&inputs, out).table(&experiments::sensitivity(&plan(&inputs)?, &mut |_| {})?)
        }
        Experiment::Regret(inputs) => {
            let workspace = inputs.load()?;
            let job = workspace.last_job()?;
            let run = workspace.plan(job)?;
            Printer(&inputs, out).table(&experiments::regret(&run, &truth(&run, job)?)?)
        }
        Experiment::Compare { inputs, other } => {
            let second = inputs.varied(other.with, other.with_profile, other.with_set);
            Printer(&inputs, out).table(&experiments::compare(&plan(&inputs)?, &plan(&second)?)?)
        }
        Experiment::Workload {
            inputs,
            estimators,
            algorithms,
        } => {
            let workload = workload(
                &inputs,
                &Pairings {
                    estimators: Some(estimators),
                    algorithms: Some(algorithms),
                },
            )?;
            Printer(&inputs, out).drawn(&workload, &workload)
        }
    }
}

fn workload(inputs: &Inputs, pairings: &Pairings) -> Result<Workload, Error> {
    let mut workspace = inputs.load()?;
    workspace.add_examples_if_idle();
    let mut assessments = Vec::new();
    for job in &workspace.jobs {
        let run = workspace.plan(job)?;
        if run.largest_block().is_some() {
            let name = job.name();
            let counts = truth(&run, job).map_err(|error| error.within(&name))?;
            assessments.push(experiments::assess(&run, &name, pairings, &counts)?);
        }
    }
    Workload::of(&assessments)
}
