//! The `planscope` command.

mod estimates;
mod experiment;
mod explain;
mod export;
mod files;
mod inputs;
mod parquet;
mod passes;
mod report;
mod run;
mod settings;
mod workspace;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::inputs::Inputs;
use crate::report::Failure;

/// Holds the deepest nesting that the limits allow, on every platform and in every build.
const STACK_BYTES: usize = 256 << 20;

/// A SQL optimizer that you can pause.
#[derive(Parser)]
#[command(name = "planscope", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the plan of the last query
    Explain {
        #[command(flatten)]
        inputs: Inputs,
        /// Run the plan too, and print the actual rows beside each estimate
        #[arg(long)]
        analyze: bool,
    },
    /// Print the last query's plan after each pass that changed it, with the pass's steps
    Passes {
        #[command(flatten)]
        inputs: Inputs,
        /// Run each of those plans too, and print its work
        #[arg(long)]
        analyze: bool,
    },
    /// Print the last query's plan in a form that another tool reads
    Export {
        #[command(flatten)]
        inputs: Inputs,
        /// sql (with explicit joins), hints (for pg_hint_plan), statistics, text, json, dot or scenario. Under the
        /// postgres profile, also explain-text, explain-json and advice (for pg_plan_advice)
        #[arg(long = "as", value_name = "FORM", default_value = "sql", value_parser = export::format)]
        form: engine::export::ExportFormat,
    },
    /// Print the result of every query
    Run(Inputs),
    /// Print the true rows of every connected subset of the last query's relations
    Count(Inputs),
    /// Print every step that planning the last query takes, as JSON Lines
    Trace(Inputs),
    /// List every setting, with its value and meaning
    Settings(Inputs),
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
}

fn dispatch(matches: &ArgMatches) -> Result<(), Failure> {
    let out = &mut BufWriter::new(io::stdout().lock());
    if let Some((name, matches)) = matches.subcommand()
        && !Command::has_subcommand(name)
    {
        return experiment::run(name, matches, out);
    }
    match Command::from_arg_matches(matches).unwrap_or_else(|error| error.exit()) {
        Command::Explain { inputs, analyze } => explain::explain(&inputs, analyze, out)?,
        Command::Passes { inputs, analyze } => passes::passes(&inputs, analyze, out)?,
        Command::Export { inputs, form } => export::export(&inputs, form, out)?,
        Command::Run(inputs) => run::run(&inputs, out)?,
        Command::Count(inputs) => run::count(&inputs, out)?,
        Command::Why { inputs, of } => estimates::why(&inputs, &of, out)?,
        Command::Numbers(inputs) => estimates::numbers(&inputs, out)?,
        Command::Settings(inputs) => settings::settings(&inputs, out)?,
        Command::Trace(inputs) => explain::trace(&inputs, out)?,
    }
    Ok(out.flush()?)
}

fn main() -> io::Result<ExitCode> {
    let command = Arguments::command().subcommands(experiment::commands());
    let matches = command.get_matches();
    let work = move || dispatch(&matches).map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    let thread = std::thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(work)?;
    Ok(thread
        .join()
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
