//! The arguments that every command takes, and the queries that they add up to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::{Args, ValueEnum};
use engine::beliefs::CardinalityEdit;
use engine::database::{Draft, OnQuery};
use engine::import::{WorkloadFolder, WorkloadQuery};
use engine::{Database, Engine, Error, Result, Run, Scenario, Source};
use io::explain::RealPlan;
use io::text;

use crate::files::{self, CsvFlags, Outcome, Reader};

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

/// A query, with the database as it stood there.
pub struct Job {
    database: Database,
    pub query: String,
    /// The script that the query is in, and where it starts.
    script: Rc<Source>,
    offset: u32,
    /// The true cardinalities that a workload folder has for it.
    pub counts: Vec<CardinalityEdit>,
}

/// Where a script came from.
enum Origin {
    /// It may repeat an earlier file.
    File { replace: Option<bool> },
    /// From `-c` or a scenario, so its statements mean just what they say.
    Typed,
}

/// The inputs, applied.
pub struct Workspace {
    /// The beliefs and settings, which hold for every query.
    pub scenario: Scenario,
    pub database: Database,
    pub jobs: Vec<Job>,
    /// Another engine's plan, if one was given.
    pub real_plan: Option<RealPlan>,
}

impl Inputs {
    pub fn load(&self) -> Result<Workspace> {
        let mut reader = Reader::default();
        loop {
            if let Some(result) = self.apply(&mut reader).transpose() {
                reader.print_notes();
                return result;
            }
        }
    }

    /// Plans the last query.
    pub fn plan_last(&self) -> Result<Run> {
        let workspace = self.load()?;
        workspace.plan(workspace.last_job()?)
    }

    /// `None` if a data file asks for a fresh start.
    fn apply(&self, reader: &mut Reader) -> Result<Option<Workspace>> {
        let scenarios: Vec<_> = self
            .files
            .iter()
            .map(|path| self.scenario_in(path))
            .collect::<Result<_>>()?;
        let stated = scenarios
            .iter()
            .flatten()
            .map(|folder| folder.scenario.clone());
        let scenario = stated.fold(Scenario::default(), Scenario::overlaid);
        let scenario = scenario.overlaid(self.options());
        scenario.resolve_settings()?;

        // The dataset lies under everything else, and each scenario's schema waits for its turn.
        let mut engine = Engine::default();
        engine.set_files(Database::default());
        let database = engine.database(&Scenario {
            schema: None,
            ..scenario.clone()
        })?;
        // Keys are checked only at a query and at the end, so tables may be filled in any order.
        let draft = &mut database.draft();
        let mut workspace = Workspace {
            scenario,
            database,
            jobs: Vec::new(),
            real_plan: None,
        };
        let mut inputs: Vec<_> = self.files.iter().zip(scenarios).collect();
        // A scenario that names its files comes after them, wherever they are named.
        inputs.sort_by_key(|(_, folder)| {
            folder
                .as_ref()
                .is_some_and(|folder| folder.scenario.files.is_some())
        });
        for (path, scenario) in inputs {
            match scenario {
                Some(WorkloadFolder {
                    scenario,
                    queries,
                    data,
                    left_out,
                }) => {
                    workspace.add_scenario(draft, reader, path, scenario)?;
                    for path in data.iter().map(Path::new) {
                        let options = self.csv.options_for(path, &workspace.scenario)?;
                        if reader.load(draft, path, options)? == Outcome::StartOver {
                            return Ok(None);
                        }
                    }
                    for path in left_out {
                        reader.note(
                            &path,
                            &["Left out, as the schema has no table of its name.".into()],
                        );
                    }
                    queries
                        .into_iter()
                        .try_for_each(|query| workspace.add_query(draft, query))?;
                }
                None if is_real_plan(path) => {
                    let file = read(path)?;
                    workspace.real_plan = Some(RealPlan::read(&file.name, &file.text)?);
                }
                None if files::is_data(path) => {
                    let options = self.csv.options_for(path, &workspace.scenario)?;
                    if reader.load(draft, path, options)? == Outcome::StartOver {
                        return Ok(None);
                    }
                }
                None => {
                    let replace = self.csv.options_for(path, &workspace.scenario)?.replace;
                    let script = reader.read_script(path)?;
                    workspace.add_script(draft, reader, script, Origin::File { replace })?;
                }
            }
        }
        for sql in &self.commands {
            workspace.add_script(
                draft,
                reader,
                Source {
                    name: "-c".into(),
                    text: sql.clone(),
                },
                Origin::Typed,
            )?;
        }
        workspace.database = draft.snapshot()?;
        Ok(Some(workspace))
    }

    /// What a scenario file or a workload folder states, and the folder's queries.
    fn scenario_in(&self, path: &Path) -> Result<Option<WorkloadFolder>> {
        if is_scenario(path) && !is_real_plan(path) {
            let file = read(path)?;
            let scenario = Scenario::from_json(&file.name, &file.text)?
                .expanded()?
                .into_owned();
            return Ok(Some(WorkloadFolder {
                scenario,
                ..WorkloadFolder::default()
            }));
        }
        let Some(mut folder) = path
            .is_dir()
            .then(|| files::read_workload(path))
            .transpose()?
        else {
            return Ok(None);
        };
        // A dataset takes the place of the database that the folder describes.
        if self.dataset.is_some() {
            folder = WorkloadFolder {
                queries: folder.queries,
                ..WorkloadFolder::default()
            };
            folder
                .queries
                .iter_mut()
                .for_each(|query| query.counts.clear());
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
        Inputs {
            files: if files.is_empty() {
                self.files.clone()
            } else {
                files
            },
            profile: profile.or_else(|| self.profile.clone()),
            settings: [self.settings.clone(), settings].concat(),
            ..self.clone()
        }
    }

    fn options(&self) -> Scenario {
        let scenario = Scenario {
            dataset: self.dataset.clone(),
            profile: self.profile.clone(),
            ..Scenario::default()
        };
        self.settings
            .iter()
            .fold(scenario, |scenario, (key, value)| {
                scenario.with_setting(key, value.as_str())
            })
    }
}

impl Workspace {
    fn add_scenario(
        &mut self,
        draft: &mut Draft,
        reader: &mut Reader,
        path: &Path,
        scenario: Scenario,
    ) -> Result<()> {
        for (key, text) in [("schema", scenario.schema), ("query", scenario.query)] {
            if let Some(text) = text {
                self.add_script(
                    draft,
                    reader,
                    Source {
                        name: format!("{} ({key})", path.display()),
                        text,
                    },
                    Origin::Typed,
                )?;
            }
        }
        Ok(())
    }

    fn add_query(
        &mut self,
        draft: &mut Draft,
        WorkloadQuery { name, sql, counts }: WorkloadQuery,
    ) -> Result<()> {
        let script = Rc::new(Source {
            name,
            text: sql.clone(),
        });
        self.jobs.push(Job {
            database: draft.snapshot()?,
            query: sql,
            script,
            offset: 0,
            counts,
        });
        Ok(())
    }

    fn add_script(
        &mut self,
        draft: &mut Draft,
        reader: &mut Reader,
        script: Source,
        origin: Origin,
    ) -> Result<()> {
        let script = Rc::new(script);
        let Source { name, text } = &*script;
        let on_query: &mut OnQuery = &mut |database, span| {
            self.jobs.push(Job {
                database: database.clone(),
                query: text[span.range()].into(),
                script: script.clone(),
                offset: span.start,
                counts: Vec::new(),
            });
            Ok(())
        };
        let notes = match origin {
            Origin::File { replace } => {
                draft
                    .load_script(name, text, replace, Some(on_query))?
                    .notes
            }
            Origin::Typed => draft
                .run_script(name, text, Some(on_query))
                .map_err(|error| error.in_source(name, text))?
                .notes(),
        };
        reader.note(name, &notes);
        Ok(())
    }

    /// With no query given, takes the dataset's own.
    pub fn add_examples_if_idle(&mut self) {
        for example in self
            .database
            .recipe()
            .filter(|_| self.jobs.is_empty())
            .into_iter()
            .flat_map(|recipe| recipe.examples())
        {
            let script = Rc::new(Source {
                name: example.name,
                text: example.sql.clone(),
            });
            self.jobs.push(Job {
                database: self.database.clone(),
                query: example.sql,
                script,
                offset: 0,
                counts: Vec::new(),
            });
        }
    }

    pub fn last_job(&self) -> Result<&Job> {
        let missing = || {
            Error::input("there is no query")
                .with_hint("name a scenario or a script, or add -c SQL")
        };
        self.jobs.last().ok_or_else(missing)
    }

    pub fn plan(&self, job: &Job) -> Result<Run> {
        let scenario = Scenario {
            query: Some(job.query.clone()),
            ..self.scenario.clone()
        };
        Run::new(job.database.clone(), scenario)
            .and_then(Run::counted_if_wanted)
            .map_err(|error| {
                self.scenario
                    .blame_missing_files(job.place(error), job.database.catalog())
            })
    }
}

impl Job {
    /// Its script's name, and its line unless it starts there.
    pub fn name(&self) -> String {
        match self.script.text[..self.offset as usize]
            .matches('\n')
            .count()
        {
            0 => self.script.name.clone(),
            lines => format!("{}:{}", self.script.name, lines + 1),
        }
    }

    /// Where the query starts in its script, in the UTF-16 units that ranges count.
    pub fn start(&self) -> u32 {
        self.script.text[..self.offset as usize]
            .encode_utf16()
            .count() as u32
    }

    /// Points an error about this query into the script that the query came from.
    pub fn place(&self, error: Error) -> Error {
        error.moved("query", &self.script, self.offset)
    }
}

fn is_scenario(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// The output of another engine's EXPLAIN, which is never large.
fn is_real_plan(path: &Path) -> bool {
    let may_be = path.extension().is_some_and(|extension| {
        ["json", "txt", "plan"]
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known))
    });
    may_be
        && path.metadata().is_ok_and(|file| file.len() < 16 << 20)
        && read(path).is_ok_and(|file| RealPlan::resembles(&file.text))
}

fn read(path: &Path) -> Result<Source> {
    let name = path.display().to_string();
    Ok(Source {
        text: text::decode(&name, &files::read_bytes(path)?)?,
        name,
    })
}
