//! The database: an immutable snapshot of tables, statistics and rows.
//!
//! Cloning copies a pointer. Every change makes a new snapshot through a [`Draft`], so a failure
//! leaves the old one as it was.

mod combine;
mod constraints;
mod counts;
mod declared;
mod draft;
mod fill;
mod generated;
mod partitions;
mod planner_settings;
mod script;
mod settle;
mod unknown;

use std::collections::BTreeMap;
use std::rc::Rc;

use exec::Storage;
use exec::dataset::{Dataset, Recipe};
use io::statistics::PostgresStatistics;
use optimizer::{Environment, Settings};
use plan::{Catalog, Error, Facts, Result, Statistics, TableId};

use crate::import::MadeByFiles;
pub(crate) use combine::combine_partitions;
use counts::ReceivedCounts;
pub use counts::{BlockCounts, SubsetCount};
pub use draft::Draft;
pub(crate) use draft::Place;
pub(crate) use fill::Given;
use generated::Generated;
pub use generated::Generation;
pub use script::OnQuery;
pub(crate) use script::scanned;

#[derive(Clone, Default)]
pub struct Database(Rc<Contents>);

/// All that planning needs, which is what the worker that holds the rows sends to the one that plans.
type Outline = (Catalog, Statistics, Facts);

#[derive(Clone, Default)]
struct Contents {
    catalog: Catalog,
    statistics: Statistics,
    facts: Facts,
    /// The rows that scripts and files brought. They take the place of a dataset's.
    stored: Storage,
    generated: Option<Rc<Generated>>,
    imported: PostgresStatistics,
    /// Tables that only imported statistics speak of. A schema that declares them replaces them.
    inferred: Vec<TableId>,
    made_by_files: BTreeMap<TableId, MadeByFiles>,
    files_loaded: usize,
    /// The rows are in another worker.
    is_outline: bool,
    /// Shared with every later snapshot, since a query's own statements make a new one each time.
    received: Rc<ReceivedCounts>,
}

impl Database {
    /// A built-in dataset with its shipped statistics. Its rows are generated when first needed.
    pub fn dataset(name: &str, scale: Option<f64>) -> Result<Database> {
        let recipe = Recipe::new(Dataset::named(name)?, scale)?;
        let catalog = sql::catalog(recipe.dataset.schema())?;
        let (statistics, facts) = recipe.statistics(&catalog);
        let generated = Some(Rc::new(Generated::new(recipe, catalog.clone())));
        Ok(Database(Rc::new(Contents {
            catalog,
            statistics,
            facts,
            generated,
            ..Contents::default()
        })))
    }

    /// A database that can be planned on, but holds no rows.
    pub fn from_outline(json: &str) -> Result<Database> {
        let (catalog, statistics, facts): Outline = io::json::read("outline", json)?;
        Ok(Database(Rc::new(Contents {
            catalog,
            statistics,
            facts,
            is_outline: true,
            ..Contents::default()
        })))
    }

    /// The same shop, but for how strongly its cities and ages truly go together. Statistics stay.
    pub fn with_correlation(&self, correlation: f64) -> Database {
        let generated = self.0.generated.as_ref();
        let Some(changed) = generated.and_then(|rows| rows.with_correlation(correlation)) else {
            return self.clone();
        };
        let mut contents = (*self.0).clone();
        contents.generated = Some(Rc::new(changed));
        Database(Rc::new(contents))
    }

    /// The same database, with the clock and the seed that the settings give.
    pub(crate) fn with_clock(self, settings: &optimizer::settings::RunSettings) -> Database {
        let session = settings.applied_to(self.catalog().session);
        if session == self.catalog().session {
            return self;
        }
        let mut contents = (*self.0).clone();
        contents.catalog.session = session;
        Database(Rc::new(contents))
    }

    /// Whether both are the same snapshot.
    pub(crate) fn is(&self, other: &Database) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The schema, statistics and facts, as JSON.
    pub fn outline(&self) -> Result<String> {
        let outline = (self.catalog(), self.statistics(), self.facts());
        serde_json::to_string(&outline).map_err(|error| Error::internal(error.to_string()))
    }

    pub fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    pub fn statistics(&self) -> &Statistics {
        &self.0.statistics
    }

    pub fn facts(&self) -> &Facts {
        &self.0.facts
    }

    /// What the optimizer may read, with `statistics` in place of the database's own.
    pub(crate) fn environment<'a>(
        &'a self,
        settings: &'a Settings,
        statistics: &'a Statistics,
    ) -> Environment<'a> {
        Environment {
            catalog: self.catalog(),
            settings,
            statistics,
            facts: self.facts(),
        }
    }

    /// The built-in dataset that this database began as.
    pub fn recipe(&self) -> Option<Recipe> {
        self.0.generated.as_ref().map(|generated| generated.recipe)
    }

    /// Whether rows were ever loaded into the table, here or in another worker, or can be generated for it.
    pub fn has_rows(&self, table: TableId) -> bool {
        self.0.has_rows(table) || (self.0.is_outline && self.0.facts.table(table).is_some())
    }

    /// The work that is left before `storage` can answer at once, to be done in slices.
    pub fn generation(&self) -> Result<Option<Generation>> {
        self.0.generated.clone().map_or(Ok(None), Generation::start)
    }

    /// Every table's rows, generating a dataset's if need be. A table that was never filled is empty.
    pub fn storage(&self) -> Result<Storage> {
        let mut storage = Storage::default();
        for table in self.catalog().tables() {
            storage.insert(table.id, self.0.rows(table)?);
        }
        Ok(storage)
    }

    /// Runs a script's statements in order, passing over its queries.
    pub fn apply(&self, script: &str) -> Result<Database> {
        let mut draft = self.draft();
        draft.run_script("", script, None)?;
        draft.snapshot()
    }

    pub fn draft(&self) -> Draft {
        Draft::new((*self.0).clone())
    }

    pub(crate) fn received(&self) -> &ReceivedCounts {
        &self.0.received
    }
}

impl Contents {
    fn has_rows(&self, table: TableId) -> bool {
        let generated = self.generated.as_ref();
        self.stored.get(table).is_some() || generated.is_some_and(|rows| rows.holds(table))
    }

    fn rows(&self, table: &plan::Table) -> Result<exec::Table> {
        if let Some(rows) = self.stored.get(table.id) {
            return Ok(rows.clone());
        }
        if let Some(generated) = &self.generated
            && generated.holds(table.id)
        {
            return generated.rows(table.id);
        }
        if self.is_outline && (self.facts.table(table.id).is_some() || !table.is_known()) {
            let what = format!("reading the rows of {} while planning", table.name);
            let hint = "put the statement in a .sql file, and open it with your other files";
            return Err(Error::unsupported(what).with_hint(hint));
        }
        Ok(exec::Table::empty(table.columns.iter().map(|c| c.ty)))
    }

    fn table(&self, id: TableId) -> Result<&std::sync::Arc<plan::Table>> {
        self.catalog
            .table_by_id(id)
            .ok_or_else(|| Error::internal("a dropped table is still in use"))
    }
}
