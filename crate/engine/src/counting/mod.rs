//! True cardinalities: the rows of every connected subset of a query's relations.

mod block;
mod shortcut;
mod standalone;

use std::rc::Rc;

use optimizer::join_order::Purpose;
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
        use DataType::{Double, Text};
        let mut table = exec::TableBuilder::new([Text, Double, Double, Double]);
        for subset in subsets {
            let relations = subset.relations.join(" ").as_str().into();
            let [estimate, actual, q_error] = [subset.estimate, subset.actual, subset.q_error]
                .map(|figure| Value::Double((figure * 100.0).round() / 100.0));
            table.push_row(&[relations, estimate, actual, q_error]);
        }
        let names = ["relations", "estimate", "actual", "q_error"];
        ResultRows::new(names.into_iter().map(Name::from), table.finish())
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
                let (number, storage) = (numbers[self.next_block], self.database.storage()?);
                self.current = BlockCounter::new(&self.run, number, storage)?;
                self.next_block += 1;
                0.0
            }
        };
        if share == 1.0
            && let Some(counter) = self.current.take()
        {
            self.counts.push(counter.finish());
        }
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
            let estimates = self.block_estimates(searched);
            for subset in &counts.subsets {
                // The query's own block has listed the sets that do not hold the early grouping.
                if let Purpose::AboveGrouping { relation, .. } = searched.purpose
                    && !subset.set().contains(relation)
                {
                    continue;
                }
                let estimate = estimates.rows(subset.set());
                subsets.push(CountedSubset {
                    relations: searched.block.aliases(subset.set()).cloned().collect(),
                    estimate,
                    actual: subset.rows,
                    q_error: q_error(estimate, subset.rows),
                });
            }
        }
        subsets.sort_by(|a, b| b.q_error.total_cmp(&a.q_error));
        Ok(subsets)
    }

    /// Prepares to count in slices.
    pub fn start_counting(&self) -> Result<Counting> {
        self.require_exact()?;
        let database = self.true_database()?;
        Ok(Counting {
            run: self.clone(),
            generation: database.generation()?,
            database,
            next_block: 0,
            current: None,
            counts: Vec::new(),
        })
    }

    /// Takes counts that were made elsewhere, so that `true_counts` answers without rows.
    pub fn receive_counts(&self, counts: Vec<BlockCounts>) -> Result<()> {
        let fits = |counts: &BlockCounts| {
            let Some(searched) = self.searches().all().get(counts.block) else {
                return false;
            };
            let relations = searched.block.relations.len();
            let mut named = counts.subsets.iter().flat_map(|subset| &subset.relations);
            counts.aliases.len() == relations && named.all(|&at| usize::from(at) < relations)
        };
        if !counts.iter().all(fits) {
            return Err(plan::Error::input("these counts are of another query"));
        }
        let key = self.counts_key()?;
        self.database().received().insert(key, counts.into());
        Ok(())
    }

    /// Whether `true_counts` would answer at once.
    pub fn has_counts(&self) -> Result<bool> {
        let key = self.counts_key()?;
        Ok(self.database().received().get(&key).is_some())
    }

    /// Whether the settings ask for true counts as the estimator.
    pub fn wants_counts(&self) -> bool {
        self.settings().estimate.model.needs_true_counts()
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

    /// The query's own blocks, and the one round an early grouping if that is the largest. It depends on the
    /// estimates, so it is left out where the counts are to be the estimates.
    fn counted_blocks(&self) -> Vec<usize> {
        let searches = self.searches();
        let mut numbers: Vec<usize> = (0..searches.of_query().len()).collect();
        if let Some(largest) = searches.largest()
            && !numbers.contains(&largest)
            && !self.wants_counts()
        {
            numbers.push(largest);
        }
        numbers
    }

    /// What the counts depend on, beside the database: each block's relations and predicates.
    fn counts_key(&self) -> Result<String> {
        let recipe = self.true_database()?.recipe();
        let correlation = recipe.map(|recipe| recipe.correlation);
        let (schema, query) = (&self.scenario().schema, self.text());
        let mut key = format!("{correlation:?}\n{schema:?}\n{query}");
        for number in self.counted_blocks() {
            let block = &self.searches().all()[number].block;
            key += &format!("\n{}", block.graph.edges().len());
            for relation in &block.relations {
                let filters = relation.plan.op.predicates().len();
                key += &format!(" {:?} {filters}", relation.alias);
            }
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
        let mut positions = Vec::new();
        for alias in &block.aliases {
            let at = aliases.iter().take_while(|a| !same_name(a, alias)).count();
            if at == aliases.len() {
                aliases.push(alias.clone());
            }
            positions.push(at);
        }
        if positions.iter().any(|&at| at >= u128::BITS as usize) {
            continue;
        }
        for subset in &block.subsets {
            let set = subset
                .set()
                .iter()
                .fold(0, |set, at| set | 1 << positions[at]);
            let known = rows.entry(set).or_insert(Some(subset.rows));
            if *known != Some(subset.rows) {
                *known = None;
            }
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
