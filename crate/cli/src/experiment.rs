//! A command for each experiment of the registry. Its options make the request, and it prints text, JSON or CSV.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use engine::execution::Phase;
use engine::{Error, Result};
use experiments::compare::Comparison;
use experiments::regret::Regret;
use experiments::trials::{Configuration, NamedQuery, Queries};
use experiments::workload::{WorkloadExperiment, WorkloadRequest};
use experiments::{CommandOption, EXPERIMENTS, Entry, Experiment, Job, Takes};
use serde_json::{Value as Json, json};

use crate::inputs::{Format, Inputs, key_and_value};
use crate::report::Failure;

/// `workload`, always with two configurations.
const MEASURE: &str = "measure";

#[derive(Args)]
#[group(required = true)]
struct SecondPlan {
    /// The second scenario, in place of the inputs
    #[arg(long, value_name = "INPUT")]
    with: Vec<PathBuf>,
    /// The second plan's profile
    #[arg(long, value_name = "NAME")]
    with_profile: Option<String>,
    /// Changes one setting for the second plan
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    with_set: Vec<(String, String)>,
}

#[derive(Args)]
struct Configurations {
    /// Changes one setting, or the profile, for the first configuration
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    before: Vec<(String, String)>,
    /// The same for the second
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    after: Vec<(String, String)>,
}

pub fn commands() -> Vec<Command> {
    let mut commands = Vec::new();
    for entry in EXPERIMENTS {
        commands.push(command(entry));
        if entry.name == WorkloadExperiment::NAME {
            let about = "The same as workload with --before and --after";
            commands.push(command(entry).name(MEASURE).about(about));
        }
    }
    commands
}

fn command(entry: &Entry) -> Command {
    let command = Command::new(entry.name).args(entry.options.iter().map(argument));
    let command = match entry.name {
        Comparison::NAME => SecondPlan::augment_args(command),
        WorkloadExperiment::NAME => Configurations::augment_args(command),
        _ => command,
    };
    Inputs::augment_args(command).about(entry.description)
}

/// Its values are parsed into JSON.
fn argument(option: &CommandOption) -> Arg {
    let arg = Arg::new(option.name).help(option.help);
    let arg = match option.name.parse::<char>() {
        Ok(letter) => arg.short(letter),
        Err(_) => arg.long(option.name),
    };
    let text = |text: &str| Ok::<_, String>(json!(text));
    match option.takes {
        Takes::Count => arg
            .value_name("N")
            .value_parser(|text: &str| text.parse::<u32>().map(Json::from))
            .default_value(option.default),
        Takes::Names => arg
            .value_name("NAMES")
            .value_parser(text)
            .value_delimiter(',')
            .action(ArgAction::Append),
        Takes::Text => arg.value_name("TEXT").value_parser(text).required(true),
        Takes::Axis => arg.value_name("NUMBER").value_parser(axis).required(true),
        Takes::Nothing { .. } => arg.action(ArgAction::SetTrue),
    }
}

/// `NAME` or `NAME=FROM..TO`. A name may hold `=` within its brackets.
fn axis(text: &str) -> Result<Json, String> {
    let (name, range) = match text.rsplit_once('=') {
        Some((name, range)) if !range.contains(')') => (name, range),
        _ => return Ok(json!({ "parameter": text })),
    };
    let Some((from, to)) = range.split_once("..") else {
        return Err("write the range as FROM..TO".into());
    };
    let number = |end: &str| match end.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(format!("\"{end}\" is not a number")),
    };
    Ok(json!({ "parameter": name, "from": number(from)?, "to": number(to)? }))
}

fn request(entry: &Entry, matches: &ArgMatches) -> Json {
    let mut request = json!({});
    for &CommandOption {
        name, ref takes, ..
    } in entry.options
    {
        match *takes {
            Takes::Nothing { key } if matches.get_flag(name) => request[key] = json!(name),
            Takes::Nothing { .. } => {}
            _ if !matches.contains_id(name) => {}
            Takes::Names => {
                request[name] = matches
                    .get_many::<Json>(name)
                    .into_iter()
                    .flatten()
                    .cloned()
                    .collect()
            }
            _ => request[name] = json!(matches.get_one::<Json>(name)),
        }
    }
    request
}

fn parsed<T: FromArgMatches>(matches: &ArgMatches) -> T {
    T::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}

pub fn run(name: &str, matches: &ArgMatches, out: &mut dyn Write) -> Result<(), Failure> {
    let entry = match name {
        MEASURE => Entry::named(WorkloadExperiment::NAME)?,
        _ => Entry::named(name)?,
    };
    let inputs: Inputs = parsed(matches);
    let request = request(entry, matches);
    // Three experiments read more of the inputs than the last query.
    let job = match entry.name {
        Regret::NAME => regret(&inputs)?.into_job(),
        Comparison::NAME => compare(&inputs, parsed(matches))?.into_job(),
        WorkloadExperiment::NAME => workload(name, &inputs, request, parsed(matches))?.into_job(),
        _ => (entry.start)(&inputs.plan_last()?, request)?,
    };
    finish_and_print(job, inputs.format, out)
}

fn finish_and_print(
    mut job: Box<dyn Job>,
    format: Option<Format>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let show = |text: &str| {
        if std::io::stderr().is_terminal() {
            eprint!("\r{text:<24}\r");
        }
    };
    loop {
        let progress = job.advance_for(100.0).inspect_err(|_| show(""))?;
        if progress.phase == Phase::Done {
            break;
        }
        show(&format!(
            "{:?} {:.0}%",
            progress.phase,
            100.0 * progress.fraction
        ));
    }
    show("");
    let table = job.table();
    match format.unwrap_or(Format::Text) {
        Format::Text => write!(out, "{}", table.text())?,
        Format::Json => writeln!(out, "{:#}", serde_json::from_str::<Json>(&job.json()?)?)?,
        Format::Csv => write!(out, "{}", table.sheet().to_csv())?,
    }
    out.flush()?;
    match table.faults().as_slice() {
        [] => Ok(()),
        faults => Err(Error::execution(faults.join("\n")).into()),
    }
}

/// The truth is the counts that came with the query, or else the data's.
fn regret(inputs: &Inputs) -> Result<Regret> {
    let workspace = inputs.load()?;
    let job = workspace.last_job()?;
    let run = workspace.plan(job)?;
    match &job.counts[..] {
        [] => Regret::under(&run, &run.known_counts()?),
        counts => Regret::under(&run, counts),
    }
}

fn compare(inputs: &Inputs, second: SecondPlan) -> Result<Comparison> {
    let second = inputs.varied(second.with, second.with_profile, second.with_set);
    Comparison::between(&inputs.plan_last()?, &second.plan_last()?)
}

fn workload(
    command: &str,
    inputs: &Inputs,
    request: Json,
    Configurations { before, after }: Configurations,
) -> Result<WorkloadExperiment> {
    let mut request: WorkloadRequest = io::json::from_value("request", request)?;
    let mut workspace = inputs.load()?;
    workspace.add_examples_if_idle();
    if command == MEASURE || !before.is_empty() || !after.is_empty() {
        workspace.last_job()?;
        let sides = [("before", before), ("after", after)];
        request.configurations = Some(
            sides
                .map(|(name, changes)| configuration(name, inputs, changes))
                .into(),
        );
    }
    let mut list = Vec::new();
    for job in &workspace.jobs {
        let mut query = NamedQuery {
            name: job.name(),
            sql: job.query.clone(),
            counts: Some(job.counts.clone()),
            database: None,
        };
        // Queries are run on the data as it ends up, but judged where they stand in their script.
        if request.configurations.is_none() {
            // Only here can an error be pointed into its file.
            query.database = Some(workspace.plan(job)?.database().clone());
        }
        list.push(query);
    }
    let queries = Queries {
        database: workspace.database,
        scenario: workspace.scenario,
        list,
    };
    WorkloadExperiment::on(queries, request)
}

/// A profile takes the place of the scenario's settings, but not of those given with `--set`.
fn configuration(name: &str, inputs: &Inputs, changes: Vec<(String, String)>) -> Configuration {
    let mut configuration = Configuration::new(name, &[]);
    for (key, value) in [inputs.settings.clone(), changes].concat() {
        if key == "profile" {
            configuration.profile = Some(value);
        } else {
            let settings = configuration.settings.get_or_insert_default();
            settings.insert(key, value.into());
        }
    }
    configuration
}

#[cfg(test)]
#[path = "../../experiments/tests/new_experiment/doubling.rs"]
mod doubling;

#[test]
fn a_new_experiment_is_a_command_in_every_format() {
    let entry = Entry::of::<doubling::Doubling>();
    let sql = "CREATE TABLE a AS SELECT i AS x FROM range(10) r(i); SELECT * FROM a, a b";
    let printed = |format: &str| {
        let line = [
            "doubling", "-c", sql, "--number", "rows(a)", "--times", "2", "--format", format,
        ];
        let matches = command(&entry).get_matches_from(line);
        let inputs: Inputs = parsed(&matches);
        let job = (entry.start)(&inputs.plan_last().unwrap(), request(&entry, &matches));
        let mut out = Vec::new();
        assert!(finish_and_print(job.unwrap(), inputs.format, &mut out).is_ok());
        String::from_utf8(out).unwrap()
    };
    // A table's cross product with itself has the square of its rows.
    assert_eq!(printed("csv"), "value,cost\n20.0,400.0\n40.0,1600.0\n");
    assert_eq!(
        printed("text"),
        "value   cost\n   20    400\n   40  1,600\n"
    );
    let json: Json = serde_json::from_str(&printed("json")).unwrap();
    assert_eq!(json, json!([[20.0, 400.0], [40.0, 1600.0]]));
}
