//! A built-in dataset's rows, made once and shared by every snapshot that began as that dataset.

use std::cell::OnceCell;
use std::rc::Rc;

use exec::dataset::{Dataset, Generator, Recipe};
use plan::{Catalog, Result, TableId};

pub struct Generated {
    pub recipe: Recipe,
    /// The dataset's own schema, whose ids are positions in `tables`.
    catalog: Catalog,
    tables: OnceCell<Vec<exec::Table>>,
}

impl Generated {
    pub fn new(recipe: Recipe, catalog: Catalog) -> Generated {
        Generated {
            recipe,
            catalog,
            tables: OnceCell::new(),
        }
    }

    /// `None` if the rows would be the same.
    pub fn with_correlation(&self, correlation: f64) -> Option<Generated> {
        if self.recipe.dataset != Dataset::Shop || self.recipe.correlation == correlation {
            return None;
        }
        let mut recipe = self.recipe;
        recipe.correlation = correlation;
        Some(Generated::new(recipe, self.catalog.clone()))
    }

    pub fn holds(&self, table: TableId) -> bool {
        (table.0 as usize) < self.catalog.tables().len()
    }

    pub fn rows(self: &Rc<Self>, table: TableId) -> Result<exec::Table> {
        if let Some(generation) = Generation::start(self.clone())? {
            generation.finish();
        }
        Ok(self.tables.get().expect("the rows were just generated")[table.0 as usize].clone())
    }
}

/// A dataset being generated. Dropping it cancels the work.
pub struct Generation {
    target: Rc<Generated>,
    generator: Generator,
}

impl Generation {
    pub(super) fn start(target: Rc<Generated>) -> Result<Option<Generation>> {
        if target.tables.get().is_some() {
            return Ok(None);
        }
        Ok(Some(Generation {
            generator: Generator::new(target.recipe, &target.catalog)?,
            target,
        }))
    }

    /// Writes about this many more rows, and says whether all are written.
    pub fn advance(&mut self, rows: usize) -> bool {
        self.generator.advance(rows)
    }

    pub fn progress(&self) -> f64 {
        self.generator.progress()
    }

    /// Writes what is left, and hands the rows to the database.
    pub fn finish(self) {
        self.target.tables.get_or_init(|| self.generator.finish());
    }
}
