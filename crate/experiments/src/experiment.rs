//! What every experiment is.

use engine::Run;
use engine::execution::{Phase, Progress, Sliced};
use plan::{Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Tabular;

/// A request, work that is done in slices, and a report that can be read between any two of them.
/// Dropping an experiment cancels it.
///
/// One that cannot be divided does its work in `start`, and can be its own report.
pub trait Experiment: Sized + 'static {
    /// Its command, and what JavaScript calls it.
    const NAME: &str;
    const DESCRIPTION: &str;
    /// The keys of the request that the command line can set.
    const OPTIONS: &[CommandOption] = &[];

    type Request: DeserializeOwned + TS;
    type Report: Serialize + Tabular + TS + 'static;

    fn start(run: &Run, request: Self::Request) -> Result<Self>;

    /// Does a slice of the work. The fraction grows whenever the report has something new to show.
    fn advance(&mut self) -> Result<Progress> {
        Ok(Progress::DONE)
    }

    /// What has been found so far.
    fn report(&self) -> Self::Report;

    /// Does whatever work is left.
    fn finish(mut self) -> Result<Self::Report> {
        while self.advance()?.phase != Phase::Done {}
        Ok(self.report())
    }

    fn into_job(self) -> Box<dyn Job> {
        Box::new(Started(self))
    }
}

/// The request of an experiment that takes none.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct NoRequest {}

/// The progress of planning when `done` of `total` things are.
pub fn planning(done: usize, total: usize) -> Progress {
    Progress {
        phase: Phase::Planning,
        fraction: done as f64 / total as f64,
    }
}

/// An experiment under way, for those who know it only by its name.
pub trait Job: Sliced {
    fn json(&self) -> Result<String>;
    fn table(&self) -> Box<dyn Tabular>;
}

struct Started<E>(E);

impl<E: Experiment> Sliced for Started<E> {
    fn advance(&mut self) -> Result<Progress> {
        self.0.advance()
    }
}

impl<E: Experiment> Job for Started<E> {
    fn json(&self) -> Result<String> {
        serde_json::to_string(&self.0.report()).map_err(|error| Error::internal(error.to_string()))
    }

    fn table(&self) -> Box<dyn Tabular> {
        Box::new(self.0.report())
    }
}

/// An option of an experiment's command. Its value goes into the request under the option's name.
pub struct CommandOption {
    /// `--name`, or `-n` if it is one letter.
    pub name: &'static str,
    pub takes: Takes,
    pub help: &'static str,
    pub default: Option<&'static str>,
}

pub enum Takes {
    /// A whole number.
    Count,
    /// Words with commas between them.
    Names,
    /// Any text. It must be given.
    Text,
    /// A number's name and an optional range, for an [`crate::AxisRequest`]. It must be given.
    Axis,
    /// The option's own name becomes the value of `key`.
    Nothing { key: &'static str },
}

impl CommandOption {
    /// For an experiment on one join block.
    pub const BLOCK: CommandOption = CommandOption::new(
        "block",
        Takes::Count,
        "The join block, counted from 0. Without it, the largest",
    );

    pub const fn new(name: &'static str, takes: Takes, help: &'static str) -> CommandOption {
        CommandOption {
            name,
            takes,
            help,
            default: None,
        }
    }

    pub const fn or(mut self, default: &'static str) -> CommandOption {
        self.default = Some(default);
        self
    }
}
