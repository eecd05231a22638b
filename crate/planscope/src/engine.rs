//! Finds the database that a scenario names, and keeps recent ones.

use plan::Result;

use crate::{Database, Run, Scenario};

/// Enough to switch between examples without rebuilding, and a bound on memory while a schema is typed.
const KEPT_DATABASES: usize = 4;

#[derive(PartialEq)]
struct Origin {
    dataset: Option<String>,
    scale: Option<f64>,
    schema: Option<String>,
}

/// Plans scenarios. It keeps the databases of recent ones, and nothing of their queries.
#[derive(Default)]
pub struct Engine {
    /// The most recently used comes last.
    databases: Vec<(Origin, Database)>,
}

impl Engine {
    pub fn optimize(&mut self, scenario: &Scenario) -> Result<Run> {
        Run::new(self.database(scenario)?, scenario.clone())
    }

    pub fn database(&mut self, scenario: &Scenario) -> Result<Database> {
        let scale = match scenario.dataset {
            Some(_) => scenario.resolve_settings()?.dataset.scale,
            None => None,
        };
        let origin = Origin { dataset: scenario.dataset.clone(), scale, schema: scenario.schema.clone() };
        let database = match self.databases.iter().position(|(kept, _)| *kept == origin) {
            Some(position) => self.databases.remove(position).1,
            None => origin.open()?,
        };
        if self.databases.len() == KEPT_DATABASES {
            self.databases.remove(0);
        }
        self.databases.push((origin, database.clone()));
        Ok(database)
    }
}

impl Origin {
    fn open(&self) -> Result<Database> {
        let database = match &self.dataset {
            Some(name) => Database::dataset(name, self.scale)?,
            None => Database::default(),
        };
        match &self.schema {
            Some(schema) => database.apply(schema).map_err(|error| error.in_source("schema", schema)),
            None => Ok(database),
        }
    }
}
