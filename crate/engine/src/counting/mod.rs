//! True cardinalities: the rows of every connected subset of a query's relations.

mod block;
mod shortcut;
mod standalone;

use std::rc::Rc;

use optimizer::estimate::PlanEstimator;
use plan::statistics::{Cardinalities, StatedRows};
use plan::{DataType, Name, Result, Value, same_name};
use serde::Serialize;
use ts_rs::TS;

use crate::database::{BlockCounts, Generation};
use crate::execution::{Phase, Progress, ResultRows, Sliced, generate, q_error};
use crate::{Database, Run};
use block::BlockCounter;

/// A subset's true rows, beside what the optimizer believed.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CountedSubset {
    pub relations: Vec<Name>,
    pub estimate: f64,
    pub actual: f64,
    pub q_error: f64,
}

impl CountedSubset {
    pub fn tabulate(subsets: &[CountedSubset]) -> ResultRows {
        let mut table = exec::TableBuilder::new([
            DataType::Text,
            DataType::Double,
            DataType::Double,
            DataType::Double,
        ]);
        for subset in subsets {
            let [estimate, actual, q_error] = [subset.estimate, subset.actual, subset.q_error]
                .map(|figure| Value::Double((figure * 100.0).round() / 100.0));
            table.push_row(&[
                subset.relations.join(" ").as_str().into(),
                estimate,
                actual,
                q_error,
            ]);
        }
        ResultRows::new(
            ["relations", "estimate", "actual", "q_error"]
                .into_iter()
                .map(Name::from),
            table.finish(),
        )
    }
}

/// A run's subsets being counted.
pub struct Counting {
    run: Run,
    database: Database,
    generation: Option<Generation>,
    next_block: usize,
    current: Option<BlockCounter>,
    counts: Vec<BlockCounts>,
}

impl Counting {
    /// Counts whatever is left.
    pub fn finish(mut self) -> Result<Vec<BlockCounts>> {
        self.advance_for(f64::INFINITY)?;
        Ok(self.counts)
    }

    fn count_slice(&mut self) -> Result<Progress> {
        let numbers = self.run.counted_blocks();
        let blocks = numbers.len();
        let share = match &mut self.current {
            Some(counter) => counter.advance(&self.run)?,
            None if self.next_block == blocks => return Ok(Progress::DONE),
            None => {
                self.current = BlockCounter::new(
                    &self.run,
                    numbers[self.next_block],
                    self.database.storage()?,
                )?;
                self.next_block += 1;
                0.0
            }
        };
        self.counts.extend(
            self.current
                .take_if(|_| share == 1.0)
                .map(BlockCounter::finish),
        );
        Ok(Progress {
            phase: Phase::Counting,
            fraction: ((self.next_block - 1) as f64 + share) / blocks as f64,
        })
    }
}

impl Sliced for Counting {
    fn advance(&mut self) -> Result<Progress> {
        match generate(&mut self.generation) {
            Some(progress) => Ok(progress),
            None => self
                .count_slice()
                .map_err(|error| error.in_source("query", self.run.text())),
        }
    }
}

impl Run {
    /// The true rows of every connected subset of every join block, but for a block inside a
    /// correlated subquery that reads the outer query's values, which has no rows of its own.
    pub fn true_counts(&self) -> Result<Rc<[BlockCounts]>> {
        match self.database().received().get(&self.counts_key()?) {
            Some(counts) => Ok(counts),
            None => Ok(self.start_counting()?.finish()?.into()),
        }
    }

    /// Every counted subset beside its estimate, the worst estimate first.
    pub fn counted_subsets(&self) -> Result<Vec<CountedSubset>> {
        let mut subsets = Vec::new();
        for counts in self.true_counts()?.iter() {
            let searched = &self.searches().all()[counts.block];
            let estimator =
                PlanEstimator::new(self.environment(), self.findings(), &searched.context);
            let estimates = estimator.block(&searched.block);
            subsets.extend(counts.subsets.iter().map(|subset| {
                let (estimate, actual) = (estimates.rows(subset.set()), subset.rows);
                let relations = searched.block.aliases(subset.set()).cloned().collect();
                CountedSubset {
                    relations,
                    estimate,
                    actual,
                    q_error: q_error(estimate, actual),
                }
            }));
        }
        subsets.sort_by(|a, b| b.q_error.total_cmp(&a.q_error));
        Ok(subsets)
    }

    /// Prepares to count in slices.
    pub fn start_counting(&self) -> Result<Counting> {
        self.require_exact()?;
        let database = self.true_database()?;
        let (run, generation) = (
            self.with_statistics(self.statistics().clone())?,
            database.generation()?,
        );
        Ok(Counting {
            run,
            database,
            generation,
            next_block: 0,
            current: None,
            counts: Vec::new(),
        })
    }

    /// Takes counts that were made elsewhere, so that `true_counts` answers without rows.
    pub fn receive_counts(&self, counts: Vec<BlockCounts>) -> Result<()> {
        let fits = |counts: &BlockCounts| {
            let relations = self
                .searches()
                .all()
                .get(counts.block)
                .map_or(0, |searched| searched.block.relations.len());
            let is_inside = |relation: &u8| usize::from(*relation) < relations;
            counts.aliases.len() == relations
                && relations > 0
                && counts
                    .subsets
                    .iter()
                    .flat_map(|subset| &subset.relations)
                    .all(is_inside)
        };
        if !counts.iter().all(fits) {
            return Err(plan::Error::input("these counts are of another query"));
        }
        self.database()
            .received()
            .insert(self.counts_key()?, counts.into());
        Ok(())
    }

    /// Whether `true_counts` would answer at once.
    pub fn has_counts(&self) -> Result<bool> {
        Ok(self
            .database()
            .received()
            .get(&self.counts_key()?)
            .is_some())
    }

    /// Whether the settings ask for true counts as the estimator.
    pub fn wants_counts(&self) -> bool {
        self.settings().estimate.model == optimizer::settings::Model::True
    }

    pub fn counted_if_wanted(self) -> Result<Run> {
        if self.wants_counts() {
            self.with_true_counts()
        } else {
            Ok(self)
        }
    }

    /// The same query, planned on its true counts.
    pub fn with_true_counts(&self) -> Result<Run> {
        let mut statistics = self.statistics().clone();
        let counts = self.true_counts()?;
        let of_query =
            counts.partition_point(|counts| counts.block < self.searches().of_query().len());
        statistics.cardinalities = as_stated(&counts[..of_query], &statistics.cardinalities).into();
        self.with_statistics(statistics)
    }

    /// The query's own blocks, and those whose order runs in their place. The latter depend on the estimates,
    /// so they are left out where the counts are to be the estimates.
    fn counted_blocks(&self) -> Vec<usize> {
        let searches = self.searches();
        let mut numbers: Vec<usize> = (0..searches.of_query().len()).collect();
        if !self.wants_counts() {
            numbers.extend(
                (numbers.len()..searches.all().len()).filter(|&number| searches.stands(number)),
            );
        }
        numbers
    }

    /// What the counts depend on, beside the database: each block's relations and predicates.
    fn counts_key(&self) -> Result<String> {
        let correlation = self
            .true_database()?
            .recipe()
            .map(|recipe| recipe.correlation);
        let mut key = format!(
            "{correlation:?}\n{:?}\n{}",
            self.scenario().schema,
            self.text()
        );
        for number in self.counted_blocks() {
            let block = &self.searches().all()[number].block;
            let filters = block
                .relations
                .iter()
                .map(|relation| (&relation.alias, relation.plan.op.predicates().len()));
            key += &format!(
                "\n{:?} {}",
                filters.collect::<Vec<_>>(),
                block.graph.edges().len()
            );
        }
        Ok(key)
    }
}

/// The counts as stated cardinalities, under those that the user has stated. Those are matched by
/// alias, so a set whose aliases two blocks share, with different rows, is left to be estimated.
fn as_stated(counts: &[BlockCounts], stated: &Cardinalities) -> Cardinalities {
    let mut aliases = stated.aliases.clone();
    let mut rows = indexmap::IndexMap::<u128, Option<f64>>::new();
    for block in counts {
        let mut bit = |alias: &Name| {
            let known = aliases.iter().position(|known| same_name(known, alias));
            aliases.extend(known.is_none().then(|| alias.clone()));
            1u128.checked_shl(known.unwrap_or(aliases.len() - 1) as u32)
        };
        let Some(bits) = block
            .aliases
            .iter()
            .map(&mut bit)
            .collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        for subset in &block.subsets {
            let set = subset
                .relations
                .iter()
                .fold(0, |set, &relation| set | bits[usize::from(relation)]);
            rows.entry(set)
                .or_insert(Some(subset.rows))
                .take_if(|rows| *rows != subset.rows);
        }
    }
    aliases.truncate(u128::BITS as usize);
    let counted = rows.into_iter().filter_map(|(relations, rows)| {
        Some(StatedRows {
            relations,
            rows: rows?,
            propagate: false,
        })
    });
    Cardinalities {
        aliases,
        entries: counted.chain(stated.entries.iter().copied()).collect(),
    }
}
