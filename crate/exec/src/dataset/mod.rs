//! The built-in datasets. Each has a schema, shipped statistics and example queries, which are all
//! that planning needs, and rows, which are generated from a seed only when a plan is run.

mod movies;
mod random;
mod rows;
mod shipped;
mod shop;
#[cfg(test)]
mod tests;
mod tpch;

use plan::limits::LOADED_BYTES;
use plan::{Catalog, Error, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Table;
use rows::Rows;

const SEED: u64 = 1979;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Dataset {
    Shop,
    Tpch,
    Movies,
}

impl Dataset {
    pub const ALL: [Dataset; 3] = [Dataset::Shop, Dataset::Tpch, Dataset::Movies];

    pub fn named(name: &str) -> Result<Dataset> {
        let found = Dataset::ALL
            .into_iter()
            .find(|dataset| dataset.name() == name);
        found.ok_or_else(|| Error::unknown("dataset", name, Dataset::ALL.map(Dataset::name)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Dataset::Shop => "shop",
            Dataset::Tpch => "tpch",
            Dataset::Movies => "movies",
        }
    }

    /// Its `CREATE TABLE` statements.
    pub fn schema(self) -> &'static str {
        match self {
            Dataset::Shop => include_str!("shop/schema.sql"),
            Dataset::Tpch => include_str!("tpch/schema.sql"),
            Dataset::Movies => include_str!("movies/schema.sql"),
        }
    }

    /// Also the scale at which the shipped statistics were gathered.
    pub fn default_scale(self) -> f64 {
        if self == Dataset::Tpch { 0.1 } else { 1.0 }
    }

    /// The memory that the rows take at scale 1, rounded up.
    fn megabytes(self) -> f64 {
        match self {
            Dataset::Shop => 2.5,
            Dataset::Tpch => 850.0,
            Dataset::Movies => 33.0,
        }
    }
}

/// All that a dataset's rows depend on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub dataset: Dataset,
    pub scale: f64,
    /// How strongly the shop's cities and ages truly go together, from −1 to 1.
    pub correlation: f64,
}

impl Recipe {
    pub fn new(dataset: Dataset, scale: Option<f64>) -> Result<Recipe> {
        let scale = scale.unwrap_or(dataset.default_scale());
        let least = dataset.default_scale() / 100.0;
        if !(least..=100_000.0).contains(&scale) {
            let name = dataset.name();
            return Err(Error::input(format!(
                "the scale of {name} must be from {least} to 100,000, not {scale}"
            )));
        }
        Ok(Recipe {
            dataset,
            scale,
            correlation: 0.0,
        })
    }

    pub fn examples(self) -> Vec<Example> {
        match self.dataset {
            Dataset::Shop => shop::examples(),
            Dataset::Tpch => tpch::examples(self.scale),
            Dataset::Movies => movies::examples(),
        }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "DatasetQuery")]
pub struct Example {
    pub name: String,
    pub title: String,
    pub sql: String,
}

impl Example {
    /// Reads queries that each follow a line `-- name: title`.
    fn parse_all(text: &str) -> Vec<Example> {
        let parse = |entry: &str| {
            let (heading, sql) = entry.split_once('\n')?;
            let (name, title) = heading.trim().split_once(": ")?;
            Some(Example {
                name: name.into(),
                title: title.into(),
                sql: sql.trim().trim_end_matches(';').into(),
            })
        };
        text.split("-- ").filter_map(parse).collect()
    }
}

trait Source {
    /// Writes a few more rows. False once the last is written.
    fn step(&mut self, rows: &mut Rows) -> bool;

    /// About how much is done, from 0 to 1.
    fn progress(&self) -> f64;
}

/// Makes a dataset's rows in slices. How it is sliced does not change them.
pub struct Generator {
    /// `None` when done.
    source: Option<Box<dyn Source>>,
    rows: Rows,
}

impl Generator {
    /// `catalog` holds the dataset's schema and nothing else.
    pub fn new(recipe: Recipe, catalog: &Catalog) -> Result<Generator> {
        let Recipe { dataset, scale, .. } = recipe;
        let (needed, limit) = (dataset.megabytes() * scale, LOADED_BYTES >> 20);
        if needed > limit as f64 {
            let name = dataset.name();
            let message = format!(
                "{name} at scale {scale} needs about {needed:.0} MB; the limit for loaded data is {limit} MB"
            );
            return Err(Error::limit(message)
                .with_hint("it can still be planned; lower dataset.scale to run it"));
        }
        let source: Box<dyn Source> = match dataset {
            Dataset::Shop => Box::new(shop::Shop::new(scale, recipe.correlation, SEED)),
            Dataset::Tpch => Box::new(tpch::Tpch::new(scale)),
            Dataset::Movies => Box::new(movies::Movies::new(scale, SEED)),
        };
        Ok(Generator {
            source: Some(source),
            rows: Rows::new(catalog),
        })
    }

    /// Writes about this many more rows, and says whether all are written.
    pub fn advance(&mut self, rows: usize) -> bool {
        let goal = self.rows.written().saturating_add(rows);
        while self.rows.written() < goal && self.source.is_some() {
            self.source.take_if(|source| !source.step(&mut self.rows));
        }
        self.source.is_none()
    }

    pub fn progress(&self) -> f64 {
        self.source
            .as_ref()
            .map_or(1.0, |source| source.progress().min(1.0))
    }

    /// Writes what is left. The tables are in the schema's order.
    pub fn finish(mut self) -> Vec<Table> {
        self.advance(usize::MAX);
        self.rows.finish()
    }
}
