//! The arguments that every command takes.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use engine::import::WorkloadFolder;
use engine::{Result, Run, Scenario};

use crate::files::{self, CsvFlags, Flow, Reader, has_extension, is_real_plan, read_text};
use crate::workspace::{Loading, Workspace};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Args, Clone)]
pub struct Inputs {
    /// Scenarios (.json), scripts (.sql, or - for standard input), EXPLAIN output (.json, .txt), data files and workload folders, applied in order
    #[arg(value_name = "INPUT")]
    files: Vec<PathBuf>,
    /// SQL to apply after the inputs
    #[arg(short = 'c', value_name = "SQL", allow_hyphen_values = true)]
    commands: Vec<String>,
    /// A built-in dataset: shop, tpch or movies
    #[arg(long, value_name = "NAME")]
    dataset: Option<String>,
    /// A named set of settings, such as default or textbook
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Changes one setting
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub settings: Vec<(String, String)>,
    #[arg(long)]
    pub format: Option<Format>,
    #[command(flatten)]
    csv: CsvFlags,
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.into()))
}

impl Inputs {
    pub fn load(&self) -> Result<Workspace> {
        let mut reader = Reader::default();
        let mut applied = self.apply(&mut reader);
        while let Ok(None) = applied {
            applied = self.apply(&mut reader);
        }
        reader.print_notes();
        Ok(applied?.expect("the loop ends on a workspace"))
    }

    /// Plans the last query.
    pub fn plan_last(&self) -> Result<Run> {
        let workspace = self.load()?;
        workspace.plan(workspace.last_job()?)
    }

    /// `None` if a data file asks for a fresh start.
    fn apply(&self, reader: &mut Reader) -> Result<Option<Workspace>> {
        let (mut inputs, mut scenario) = (Vec::new(), Scenario::default());
        for path in &self.files {
            let folder = self.scenario_in(path)?;
            if let Some(folder) = &folder {
                scenario = scenario.overlaid(folder.scenario.clone());
            }
            inputs.push((path, folder));
        }
        // A scenario that names its files comes after them, wherever they are named.
        inputs.sort_by_key(|(_, folder)| folder.iter().any(|one| one.scenario.files.is_some()));

        let mut loading = Loading::new(scenario.overlaid(self.options()), &self.csv, reader)?;
        for (path, folder) in inputs {
            let flow = match folder {
                Some(folder) => loading.add_folder(path, folder)?,
                None => loading.add_file(path)?,
            };
            if flow == Flow::StartOver {
                return Ok(None);
            }
        }
        for sql in &self.commands {
            loading.add_typed("-c".into(), sql.clone())?;
        }
        loading.finish().map(Some)
    }

    /// What a scenario file or a workload folder states, and the folder's queries.
    fn scenario_in(&self, path: &Path) -> Result<Option<WorkloadFolder>> {
        if has_extension(path, &["json"]) && !is_real_plan(path) {
            let file = read_text(path)?;
            let scenario = Scenario::from_json(&file.name, &file.text)?;
            return Ok(Some(WorkloadFolder {
                scenario: scenario.expanded()?.into_owned(),
                ..WorkloadFolder::default()
            }));
        }
        if !path.is_dir() {
            return Ok(None);
        }
        let mut folder = files::read_workload(path)?;
        // A dataset takes the place of the database that the folder describes.
        if self.dataset.is_some() {
            folder = WorkloadFolder {
                queries: folder.queries,
                ..WorkloadFolder::default()
            };
            for query in &mut folder.queries {
                query.counts.clear();
            }
        }
        Ok(Some(folder))
    }

    /// The same inputs with other files, if there are any, and with further settings.
    pub fn varied(
        &self,
        files: Vec<PathBuf>,
        profile: Option<String>,
        settings: Vec<(String, String)>,
    ) -> Inputs {
        let mut varied = self.clone();
        if !files.is_empty() {
            varied.files = files;
        }
        varied.profile = profile.or(varied.profile);
        varied.settings.extend(settings);
        varied
    }

    fn options(&self) -> Scenario {
        let mut scenario = Scenario {
            dataset: self.dataset.clone(),
            profile: self.profile.clone(),
            ..Scenario::default()
        };
        for (key, value) in &self.settings {
            scenario = scenario.with_setting(key, value.as_str());
        }
        scenario
    }
}
