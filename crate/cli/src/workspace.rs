//! What the inputs add up to: a database, a scenario, and the queries in their scripts.

use std::path::Path;
use std::rc::Rc;

use engine::beliefs::CardinalityEdit;
use engine::database::Draft;
use engine::import::{WorkloadFolder, is_script};
use engine::{Database, Engine, Error, Result, Run, Scenario, Source};
use io::explain::RealPlan;
use plan::Span;

use crate::files::{CsvFlags, Flow, Reader, is_real_plan, read_text};

/// The inputs, applied.
#[derive(Default)]
pub struct Workspace {
    /// The beliefs and settings, which hold for every query.
    pub scenario: Scenario,
    pub database: Database,
    pub jobs: Vec<Job>,
    /// Another engine's plan, if one was given.
    pub real_plan: Option<RealPlan>,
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

/// A workspace while its inputs are applied.
pub struct Loading<'a> {
    workspace: Workspace,
    /// Keys are checked only at a query and at the end, so tables may be filled in any order.
    draft: Draft,
    flags: &'a CsvFlags,
    reader: &'a mut Reader,
}

impl<'a> Loading<'a> {
    pub fn new(scenario: Scenario, flags: &'a CsvFlags, reader: &'a mut Reader) -> Result<Self> {
        // The dataset lies under everything else, and each scenario's schema waits for its turn.
        let mut engine = Engine::default();
        engine.set_files(Database::default());
        let draft = engine
            .database(&Scenario {
                schema: None,
                ..scenario.clone()
            })?
            .draft();
        Ok(Loading {
            workspace: Workspace {
                scenario,
                ..Workspace::default()
            },
            draft,
            flags,
            reader,
        })
    }

    pub fn add_folder(&mut self, path: &Path, folder: WorkloadFolder) -> Result<Flow> {
        let Scenario { schema, query, .. } = folder.scenario;
        for (key, text) in [("schema", schema), ("query", query)] {
            if let Some(text) = text {
                self.add_typed(format!("{} ({key})", path.display()), text)?;
            }
        }
        for path in &folder.data {
            if self.add_data(Path::new(path))? == Flow::StartOver {
                return Ok(Flow::StartOver);
            }
        }
        for path in &folder.left_out {
            let note = "Left out, as the schema has no table of its name.";
            self.reader.note(path, &[note.into()]);
        }
        for query in folder.queries {
            let mut job = Job::whole(&self.draft.snapshot()?, query.name, query.sql);
            job.counts = query.counts;
            self.workspace.jobs.push(job);
        }
        Ok(Flow::Continue)
    }

    pub fn add_file(&mut self, path: &Path) -> Result<Flow> {
        if is_real_plan(path) {
            let file = read_text(path)?;
            self.workspace.real_plan = Some(RealPlan::read(&file.name, &file.text)?);
            return Ok(Flow::Continue);
        }
        if !is_script(&path.to_string_lossy()) {
            return self.add_data(path);
        }
        let options = self.flags.options_for(path, &self.workspace.scenario)?;
        let script = Rc::new(self.reader.read_script(path)?);
        let (name, text) = (&script.name, &script.text);
        let on_query = &mut collect(&script, &mut self.workspace.jobs);
        let report = self
            .draft
            .load_script(name, text, options.replace, Some(on_query))?;
        self.reader.note(name, &report.notes);
        Ok(Flow::Continue)
    }

    fn add_data(&mut self, path: &Path) -> Result<Flow> {
        let options = self.flags.options_for(path, &self.workspace.scenario)?;
        self.reader.load(&mut self.draft, path, options)
    }

    /// A script from `-c` or a scenario. It repeats no file, so its statements mean just what they say.
    pub fn add_typed(&mut self, name: String, text: String) -> Result<()> {
        let script = Rc::new(Source { name, text });
        let (name, text) = (&script.name, &script.text);
        let on_query = &mut collect(&script, &mut self.workspace.jobs);
        let summary = self.draft.run_script(name, text, Some(on_query));
        let summary = summary.map_err(|error| error.in_source(name, text))?;
        self.reader.note(name, &summary.notes());
        Ok(())
    }

    pub fn finish(mut self) -> Result<Workspace> {
        self.workspace.database = self.draft.snapshot()?;
        Ok(self.workspace)
    }
}

/// Makes a job of each query of a script.
fn collect(script: &Rc<Source>, jobs: &mut Vec<Job>) -> impl FnMut(&Database, Span) -> Result<()> {
    |database, span| {
        jobs.push(Job::new(database, script.clone(), span));
        Ok(())
    }
}

impl Workspace {
    /// With no query given, takes the dataset's own.
    pub fn add_examples_if_idle(&mut self) {
        if self.jobs.is_empty()
            && let Some(recipe) = self.database.recipe()
        {
            for example in recipe.examples() {
                self.jobs
                    .push(Job::whole(&self.database, example.name, example.sql));
            }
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
    fn new(database: &Database, script: Rc<Source>, span: Span) -> Job {
        Job {
            database: database.clone(),
            query: script.text[span.range()].into(),
            script,
            offset: span.start,
            counts: Vec::new(),
        }
    }

    /// A script that is one query.
    fn whole(database: &Database, name: String, text: String) -> Job {
        let span = Span::new(0, text.len());
        Job::new(database, Rc::new(Source { name, text }), span)
    }

    fn text_before(&self) -> &str {
        &self.script.text[..self.offset as usize]
    }

    /// Its script's name, and its line unless it starts there.
    pub fn name(&self) -> String {
        match self.text_before().matches('\n').count() {
            0 => self.script.name.clone(),
            lines => format!("{}:{}", self.script.name, lines + 1),
        }
    }

    /// Where the query starts in its script, in the UTF-16 units that ranges count.
    pub fn start(&self) -> u32 {
        self.text_before().encode_utf16().count() as u32
    }

    /// Points an error about this query into the script that the query came from.
    pub fn place(&self, error: Error) -> Error {
        error.moved("query", &self.script, self.offset)
    }
}
