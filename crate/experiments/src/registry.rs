//! The list of experiments, from which the command line, JavaScript and the page start them by name.

use engine::Run;
use plan::{Error, Result};
use serde::Serialize;
use serde_json::Value as Json;
#[cfg(not(target_family = "wasm"))]
use ts_rs::{Config, ExportError, TS};

use crate::*;

pub const EXPERIMENTS: &[Entry] = &[
    Entry::of::<sweep::SweepExperiment>(),
    Entry::of::<diagram::DiagramExperiment>(),
    Entry::of::<sensitivity::SensitivityExperiment>(),
    Entry::of::<regret::Regret>(),
    Entry::of::<compare::Comparison>(),
    Entry::of::<race::RaceExperiment>(),
    Entry::of::<why_not::Judgement>(),
    Entry::of::<why_not_index::IndexExperiment>(),
    Entry::of::<plan_space::PlanSpaceView>(),
    Entry::of::<workload::WorkloadExperiment>(),
    Entry::of::<techniques::TechniquesExperiment>(),
    Entry::of::<robustness::RobustnessExperiment>(),
    Entry::of::<pass_work::PassWorkExperiment>(),
];

#[derive(Serialize)]
pub struct Entry {
    pub name: &'static str,
    pub description: &'static str,
    #[serde(skip)]
    pub options: &'static [CommandOption],
    /// Starts it on a run, with a request in JSON.
    #[serde(skip)]
    pub start: fn(&Run, Json) -> Result<Box<dyn Job>>,
    /// Writes the TypeScript types of its request and its report, and gives their names.
    #[cfg(not(target_family = "wasm"))]
    #[serde(skip)]
    pub export_types: fn(&Config) -> Result<[String; 2], ExportError>,
}

impl Entry {
    pub const fn of<E: Experiment>() -> Entry {
        Entry {
            name: E::NAME,
            description: E::DESCRIPTION,
            options: E::OPTIONS,
            start: |run, request| {
                let request = io::json::from_value("request", request)?;
                Ok(E::start(run, request)?.into_job())
            },
            #[cfg(not(target_family = "wasm"))]
            export_types: |config| {
                E::Request::export_all(config)?;
                E::Report::export_all(config)?;
                Ok([E::Request::name(config), E::Report::name(config)])
            },
        }
    }

    pub fn named(name: &str) -> Result<&'static Entry> {
        let names = EXPERIMENTS.iter().map(|entry| entry.name);
        let found = EXPERIMENTS.iter().find(|entry| entry.name == name);
        found.ok_or_else(|| Error::unknown("experiment", name, names))
    }
}
