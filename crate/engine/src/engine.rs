//! Finds the database that a scenario names, and keeps recent ones.

use optimizer::settings::{RunSettings, Settings};
use plan::{Catalog, Error, Result};

use crate::{Database, Run, Scenario};

/// Enough to switch between examples without rebuilding, and a bound on memory while a schema is typed.
const KEPT_DATABASES: usize = 4;

/// The name by which a scenario asks for the files that the user has loaded.
const FILES: &str = "files";

#[derive(PartialEq)]
struct Origin {
    dataset: Option<String>,
    scale: Option<f64>,
    schema: Option<String>,
    /// The schema's defaults may read the clock, or draw random numbers.
    run: RunSettings,
}

/// Plans scenarios. It keeps the databases of recent ones, and nothing of their queries.
#[derive(Default)]
pub struct Engine {
    /// The most recently used comes last.
    databases: Vec<(Origin, Database)>,
    files: Option<Database>,
    /// True counts are received from elsewhere, and never made here.
    pub defers_counting: bool,
    /// Every scenario [sets aside](Scenario::sets_aside) the edits that do not fit, as suits an editor.
    pub sets_aside: bool,
}

impl Engine {
    pub fn optimize(&mut self, scenario: &Scenario) -> Result<Run> {
        self.plan(scenario, Run::new)
    }

    /// What `optimize` gives. If only beliefs differ from `earlier`'s, planning resumes from its fork.
    pub fn replan(&mut self, earlier: &Run, scenario: &Scenario) -> Result<Run> {
        self.plan(scenario, |database, scenario| {
            earlier.replan(database, scenario)
        })
    }

    fn plan(
        &mut self,
        scenario: &Scenario,
        make: impl FnOnce(Database, Scenario) -> Result<Run>,
    ) -> Result<Run> {
        let scenario = scenario.expanded()?;
        let database = self.database(&scenario)?;
        let run = make(database.clone(), self.own(&scenario))
            .map_err(|error| scenario.blame_missing_files(error, database.catalog()))?;
        if self.defers_counting && run.wants_counts() && !run.has_counts()? {
            Ok(run)
        } else {
            run.counted_if_wanted()
        }
    }

    /// A copy of a scenario, as this engine reads it.
    pub(crate) fn own(&self, scenario: &Scenario) -> Scenario {
        Scenario {
            sets_aside: self.sets_aside || scenario.sets_aside,
            ..scenario.clone()
        }
    }

    /// The database with the tables that the query's own statements make, unless the query is broken.
    pub fn database_of_query(&mut self, scenario: &Scenario) -> Result<Database> {
        let database = self.database(scenario)?;
        let query = scenario.query.as_deref().unwrap_or_default();
        let seen = crate::run::up_to_query(database.clone(), query);
        Ok(seen.map_or(database, |(seen, _)| seen))
    }

    /// Those that the query would be planned with. A broken schema gives none of its own.
    pub fn settings(&mut self, scenario: &Scenario) -> Result<Settings> {
        let database = self.database_of_query(scenario).unwrap_or_default();
        scenario.settings_under(database.catalog().configuration())
    }

    pub fn files(&self) -> Option<Database> {
        self.files.clone()
    }

    /// Makes `database` the dataset `files`.
    pub fn set_files(&mut self, database: Database) {
        self.databases
            .retain(|(origin, _)| origin.dataset.as_deref() != Some(FILES));
        database.received().clear();
        self.files = Some(database);
    }

    pub fn database(&mut self, scenario: &Scenario) -> Result<Database> {
        let scenario = scenario.expanded()?;
        let settings = scenario.resolve_settings()?;
        let scale = scenario.dataset.as_ref().and(settings.dataset.scale);
        let (dataset, schema) = (scenario.dataset.clone(), scenario.schema.clone());
        let origin = Origin {
            dataset,
            scale,
            schema,
            run: settings.run,
        };
        let database = match self.databases.iter().position(|(kept, _)| *kept == origin) {
            Some(position) => self.databases.remove(position).1,
            None => origin.open(self.files(), &scenario)?,
        };
        if self.databases.len() == KEPT_DATABASES {
            self.databases.remove(0);
        }
        self.databases.push((origin, database.clone()));
        Ok(database)
    }
}

impl Origin {
    fn open(&self, files: Option<Database>, scenario: &Scenario) -> Result<Database> {
        let database = match &self.dataset {
            Some(name) if name == FILES => files.ok_or_else(|| {
                let unnamed = Error::input("this scenario is on files, and none is loaded");
                scenario
                    .missing_files(&Catalog::default())
                    .unwrap_or(unnamed.with_hint("open them beside it"))
            })?,
            Some(name) => Database::dataset(name, self.scale)?,
            None => Database::default(),
        };
        let database = database.with_clock(&self.run);
        match &self.schema {
            Some(schema) => database
                .apply(schema)
                .map_err(|error| error.in_source("schema", schema)),
            None => Ok(database),
        }
    }
}
