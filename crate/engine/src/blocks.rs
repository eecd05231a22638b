//! The join blocks that a run searched, and their true rows.

use std::rc::Rc;

use optimizer::estimate::{BlockEstimator, PlanEstimator};
use optimizer::fork::JoinBlock;
use optimizer::join_order::{SearchedBlock, Searches};
use plan::caption::count;
use plan::{Error, Name, Op, Plan, Result, Scan, same_name};
use search::{Counts, RelSet};

use crate::Run;
use crate::beliefs::CardinalityEdit;
use crate::database::{BlockCounts, SubsetCount};
use crate::dataset::Dataset;

/// The set that some aliases name, if the block has them all.
pub fn set_of(block: &JoinBlock, aliases: &[String]) -> Option<RelSet> {
    if aliases.is_empty() {
        return None;
    }
    let position = |alias: &String| {
        block
            .relations
            .iter()
            .position(|relation| same_name(&relation.alias, alias))
    };
    aliases.iter().map(position).collect()
}

impl Run {
    /// The block that joins these relations, and their set in it.
    pub fn find_set(&self, aliases: &[String]) -> Result<(&SearchedBlock, RelSet)> {
        let mut known = Vec::new();
        for searched in self
            .largest_block()
            .into_iter()
            .chain(self.searches().all())
        {
            if let Some(set) = set_of(&searched.block, aliases) {
                return Ok((searched, set));
            }
            known.extend(searched.block.aliases(searched.block.all()));
        }
        for alias in aliases {
            if !known.iter().any(|known| same_name(known, alias)) {
                return Err(Error::unknown("joined relation", alias, known));
            }
        }
        let list = aliases.join(", ");
        Err(Error::input(format!(
            "{{{list}}} is no set of relations that are joined with each other"
        )))
    }

    /// The estimate for a set of relations, by alias.
    pub fn rows_of(&self, aliases: &[String]) -> Result<f64> {
        let (searched, set) = self.find_set(aliases)?;
        Ok(self.block_estimates(searched).rows(set))
    }

    pub fn searches(&self) -> &Searches {
        self.findings().searches()
    }

    /// Of the blocks whose order runs, the one with the most relations. Of equals, the first.
    pub fn largest_block(&self) -> Option<&Rc<SearchedBlock>> {
        Some(&self.searches().all()[self.searches().largest()?])
    }

    /// The query's own block with the most relations, as it was ordered before any early grouping.
    pub fn largest_query_block(&self) -> Option<&Rc<SearchedBlock>> {
        Some(&self.searches().all()[self.searches().largest_of_query()?])
    }

    /// That of the largest block's joins or, under a cost model that prices every operator, of the whole plan.
    pub fn cost(&self) -> Option<f64> {
        match self.findings().whole_plan() {
            Some(whole) => Some(whole.root.cost.total),
            None => self.largest_block().map(|searched| searched.cost()),
        }
    }

    /// The same query planned with no early grouping: the run to set beside a tree of all its tables.
    pub fn without_early_grouping(&self) -> Result<Run> {
        let mut settings = self.settings().clone();
        settings.passes.eager_aggregation = false;
        self.with_settings(settings)
    }

    /// The block with this number, or the largest, and its number.
    pub fn numbered_block(&self, number: Option<usize>) -> Result<(usize, &SearchedBlock)> {
        let blocks = self.searches().all();
        let Some(largest) = self.searches().largest() else {
            return Err(Error::input("this query has no joins that were ordered"));
        };
        let number = number.unwrap_or(largest);
        let missing = || {
            Error::input(format!(
                "there is no block {number}: the query has {}",
                count(blocks.len(), "join block", "join blocks")
            ))
        };
        Ok((number, blocks.get(number).ok_or_else(missing)?))
    }

    /// The estimates that a block was searched with.
    pub fn block_estimates(&self, searched: &SearchedBlock) -> BlockEstimator {
        PlanEstimator::new(self.environment(), self.findings(), &searched.context)
            .block(&searched.block)
    }

    /// How many orders, trees, connected sets and pairs a block has.
    pub fn search_counts(&self, block: Option<usize>) -> Result<Counts> {
        Ok(Counts::of(&self.numbered_block(block)?.1.block.graph))
    }

    /// The tables that the plan reads, and into which no rows were loaded.
    pub fn unfilled_tables(&self) -> Vec<Name> {
        let mut unfilled = Vec::new();
        self.plan().walk(&mut |node: &Plan| {
            if let Op::Scan(Scan { table, .. }) = &node.op
                && !self.database().has_rows(table.id)
                && !unfilled.contains(&table.name)
            {
                unfilled.push(table.name.clone());
            }
        });
        unfilled
    }

    /// Whether the truth can be counted: the scenario states none, and every table of the query has rows.
    pub fn truth_is_data(&self) -> bool {
        self.scenario().truth.is_none() && self.unfilled_tables().is_empty()
    }

    /// Whether counts in the data stay the truth under a scenario's `truth`, which then scales them. They do not
    /// where the rows are themselves generated from it.
    pub fn truth_rests_on_data(&self) -> bool {
        let recipe = self.database().recipe();
        self.unfilled_tables().is_empty()
            && recipe.is_none_or(|recipe| recipe.dataset != Dataset::Shop)
    }

    /// The true rows of the sets of the query's largest join block, if the truth is the data; otherwise none.
    pub fn known_counts(&self) -> Result<Vec<CardinalityEdit>> {
        if self.largest_block().is_none() || !self.truth_is_data() {
            return Ok(Vec::new());
        }
        Ok(self.largest_counts(&self.true_counts()?))
    }

    /// That block's share of every block's counts, with its sets by alias.
    pub fn largest_counts(&self, counts: &[BlockCounts]) -> Vec<CardinalityEdit> {
        let largest = self.searches().largest_of_query();
        let Some(own) = counts.iter().find(|counts| Some(counts.block) == largest) else {
            return Vec::new();
        };
        let block = &self.searches().all()[own.block].block;
        let edit = |subset: &SubsetCount| CardinalityEdit {
            relations: block
                .aliases(subset.set())
                .map(ToString::to_string)
                .collect(),
            rows: subset.rows,
            propagate: false,
        };
        own.subsets.iter().map(edit).collect()
    }
}
