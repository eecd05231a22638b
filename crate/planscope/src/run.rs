//! A planned scenario: its plan, its steps, and the search as of any of them.

use std::cell::OnceCell;

use views::Timeline;

use crate::beliefs::{NodeId, Why};
use crate::execution::Executed;
use crate::export::ExportFormat;
use crate::lab::Counts;
use crate::search::*;
use crate::view::StepView;
use crate::{Explanation, Result, Settings, Statistics};

/// One scenario, planned.
///
/// Planning records nothing. The steps are recorded, by planning again, when the first is asked for.
pub struct Run {
    pub(crate) run: engine::Run,
    timeline: OnceCell<Timeline>,
}

impl Run {
    pub(crate) fn new(run: engine::Run) -> Run {
        Run {
            run,
            timeline: OnceCell::new(),
        }
    }

    fn timeline(&self) -> Result<&Timeline> {
        if let Some(timeline) = self.timeline.get() {
            return Ok(timeline);
        }
        let timeline = Timeline::of(&self.run)?;
        Ok(self.timeline.get_or_init(|| timeline))
    }

    /// The chosen plan with its estimates. It prints as `planscope explain` does.
    pub fn explain(&self) -> Explanation {
        self.run.explain()
    }

    /// Runs the chosen plan.
    pub fn execute(&self) -> Result<Executed> {
        self.run.execute()
    }

    /// The chosen plan as SQL with explicit joins, as hints, or in another form that a tool reads.
    pub fn export(&self, format: ExportFormat) -> Result<String> {
        self.run.export(format)
    }

    /// The profile's settings, with the scenario's own over them.
    pub fn settings(&self) -> &Settings {
        self.run.settings()
    }

    /// The same query under other settings. It is not parsed or bound again.
    pub fn with_settings(&self, settings: Settings) -> Result<Run> {
        self.run.with_settings(settings).map(Run::new)
    }

    /// What the optimizer believed.
    pub fn statistics(&self) -> &Statistics {
        self.run.statistics()
    }

    /// The same query under other beliefs. Only the passes from the fork on run again.
    pub fn with_statistics(&self, statistics: Statistics) -> Result<Run> {
        self.run.with_statistics(statistics).map(Run::new)
    }

    /// Every decision that led to the plan, in order.
    pub fn steps(&self) -> Result<impl Iterator<Item = Result<StepView>>> {
        Ok(self.timeline()?.steps())
    }

    /// How many steps there are.
    pub fn step_count(&self) -> Result<usize> {
        Ok(self.timeline()?.step_count)
    }

    /// A step, counted from 0. It takes the same time for any of them.
    pub fn step(&self, index: usize) -> Result<StepView> {
        self.timeline()?.step(index)
    }
}

/// # The arithmetic behind an estimate
impl Run {
    /// Of a set of relations, by alias.
    pub fn why_set(&self, aliases: &[String]) -> Result<Why> {
        views::statistics::why_set(&self.run, aliases)
    }

    /// Of an operator, in the plan after `step` or else in the final one.
    pub fn why_node(&self, node: NodeId, step: Option<usize>) -> Result<Why> {
        match step {
            Some(step) => self.timeline()?.why_node_at(node, step),
            None => views::statistics::why_node(&self.run, node),
        }
    }

    /// Of the set that a step costs or, if it costs none, of its whole join block.
    pub fn why_at(&self, step: usize) -> Result<Option<Why>> {
        self.timeline()?.why_at(step)
    }
}

/// # The join search
///
/// A step outside every join block shows the block before it as it ended, or the first as it will begin.
/// A query with no join gives `None`, or nothing.
impl Run {
    /// The hypergraph of the step's join block.
    pub fn graph_at(&self, step: usize) -> Result<Option<&GraphView>> {
        self.timeline()?.graph_at(step)
    }

    /// The sets, edges and memo rows that a step is about, and the best plan so far.
    pub fn search_at(&self, step: usize) -> Result<Option<SearchView>> {
        self.timeline()?.search_at(step)
    }

    /// The whole memo after a step, in order of insertion.
    pub fn memo_at(&self, step: usize) -> Result<Vec<MemoEntry>> {
        self.timeline()?.memo_at(step)
    }

    /// At most `count` rows of the memo after a step, from row `first`.
    pub fn memo_window(&self, step: usize, first: usize, count: usize) -> Result<MemoWindow> {
        self.timeline()?.memo_window(step, first, count)
    }

    /// The memo after a step, searched and sorted: `count` entries from the place `first`, and the step's own.
    pub fn memo_table(
        &self,
        step: usize,
        listing: &MemoListing,
        first: usize,
        count: usize,
    ) -> Result<MemoTable> {
        self.timeline()?.memo_table(step, listing, first, count)
    }

    /// The memo's plan for a set of aliases after a step. With none, the step's own plan or the best so far.
    pub fn set_plan_at(&self, step: usize, set: &[String]) -> Result<Option<SetPlan>> {
        self.timeline()?.set_plan_at(step, set)
    }

    /// The memo after a step by set size, with about `width` entries of each size and the plan of the set `focus`.
    pub fn lattice_at(
        &self,
        step: usize,
        focus: &[String],
        width: usize,
    ) -> Result<Option<Lattice>> {
        self.timeline()?.lattice_at(step, focus, width)
    }

    /// DPhyp's pseudocode, current line and call stack at a step.
    pub fn dphyp_at(&self, step: usize) -> Result<Option<DphypView>> {
        self.timeline()?.dphyp_at(step)
    }

    /// IKKBZ's precedence trees and rank tables, whichever algorithm ran.
    pub fn ikkbz_at(&self, step: usize) -> Result<Option<IkkbzView>> {
        self.timeline()?.ikkbz_at(step)
    }

    /// At most `count` of the block's pairs that meet the filter, from the `first` such.
    pub fn pairs(
        &self,
        step: usize,
        filter: &PairFilter,
        first: usize,
        count: usize,
    ) -> Result<PairWindow> {
        self.timeline()?.pairs(step, filter, first, count)
    }

    /// The next or the previous step at which the memo judges a pair that meets the filter.
    pub fn seek(&self, step: usize, forward: bool, filter: &PairFilter) -> Result<Option<usize>> {
        self.timeline()?.seek(step, forward, filter)
    }

    /// How many orders, trees, connected sets and pairs a join block has. Without a number, the largest is meant.
    pub fn search_counts(&self, block: Option<usize>) -> Result<Counts> {
        self.run.search_counts(block)
    }
}
