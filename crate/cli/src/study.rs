//! The commands that run queries under several configurations.

use std::io::{IsTerminal, Write};

use clap::Subcommand;
use engine::Error;
use engine::execution::{Phase, Sliced};
use experiments::{Configuration, NamedQuery, Study, StudyRequest};

use crate::experiment::Printer;
use crate::inputs::{Inputs, key_and_value};
use crate::report::Failure;

#[derive(Subcommand)]
pub enum StudyCommand {
    /// Run every query, or a dataset's own, under two configurations, and compare results, work and time
    Measure {
        #[command(flatten)]
        inputs: Inputs,
        /// Changes one setting, or the profile, for the first configuration
        #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
        before: Vec<(String, String)>,
        /// The same for the second
        #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
        after: Vec<(String, String)>,
        /// A time is the least of this many runs
        #[arg(long, default_value_t = 3)]
        repeats: u32,
    },
    /// Measure the last query with each technique: eager aggregation, filters on join keys, indexes
    Techniques(Inputs),
    /// Measure the last query in random join orders, with and without predicate transfer
    Robustness {
        #[command(flatten)]
        inputs: Inputs,
        #[arg(long, default_value_t = 30)]
        orders: u32,
    },
}

/// A profile takes the place of the scenario's settings, but not of those given with `--set`.
fn configuration(name: &str, inputs: &Inputs, changes: &[(String, String)]) -> Configuration {
    let profile = changes
        .iter()
        .rfind(|(key, _)| key == "profile")
        .map(|(_, name)| name.clone());
    let settings = inputs
        .settings
        .iter()
        .chain(changes)
        .filter(|(key, _)| key != "profile");
    Configuration {
        profile,
        ..Configuration::new(
            name,
            settings.map(|(key, value)| (key.as_str(), value.as_str())),
        )
    }
}

pub fn run(command: StudyCommand, out: &mut dyn Write) -> Result<(), Failure> {
    let of_last = |inputs: &Inputs, request| {
        let workspace = inputs.load()?;
        experiments::study(&workspace.plan(workspace.last_job()?)?, request)
    };
    let (inputs, mut study) = match &command {
        StudyCommand::Techniques(inputs) => (inputs, of_last(inputs, StudyRequest::Techniques)?),
        &StudyCommand::Robustness { ref inputs, orders } => (
            inputs,
            of_last(inputs, StudyRequest::Robustness { orders })?,
        ),
        StudyCommand::Measure {
            inputs,
            before,
            after,
            repeats,
        } => {
            let mut workspace = inputs.load()?;
            workspace.add_examples_if_idle();
            workspace.last_job()?;
            let queries = workspace
                .jobs
                .iter()
                .map(|job| NamedQuery {
                    name: job.name(),
                    sql: job.query.clone(),
                })
                .collect();
            let configurations = vec![
                configuration("before", inputs, before),
                configuration("after", inputs, after),
            ];
            let request = StudyRequest::Workload {
                queries,
                configurations,
                repeats: *repeats,
            };
            (
                inputs,
                Study::new(workspace.database, workspace.scenario, request)?,
            )
        }
    };
    finish(&mut study)?;
    let report = study.report();
    Printer(inputs, out).table(&report)?;
    out.flush()?;
    match report.faults().as_slice() {
        [] => Ok(()),
        faults => Err(Error::execution(faults.join("\n")).into()),
    }
}

/// Shows progress on a terminal.
fn finish(study: &mut Study) -> Result<(), Failure> {
    let show = |text: &str| {
        std::io::stderr()
            .is_terminal()
            .then(|| eprint!("\r{text:<24}\r"))
    };
    loop {
        let progress = study.advance_for(100.0)?;
        match progress.phase {
            Phase::Done => break,
            phase => show(&format!("{phase:?} {:.0}%", 100.0 * progress.fraction)),
        };
    }
    show("");
    Ok(())
}
