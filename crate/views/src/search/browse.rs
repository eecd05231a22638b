//! Finding one's way in a long search: jumps, and filtered lists of pairs.

use optimizer::join_order::join_symbol;
use plan::{Error, Name, Result, same_name};
use search::{RelSet, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::graph::aliases;
use super::trace::{Event, SearchTrace};
use crate::Timeline;

/// Which pairs to stop at or list. A pair must meet all that is stated.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PairFilter {
    /// The candidates for this set of aliases.
    pub set: Option<Vec<String>>,
    /// The pairs that use this set as an input, too.
    pub or_input: Option<bool>,
    /// Pairs that hold this relation.
    pub relation: Option<String>,
    pub verdicts: Option<Vec<Verdict>>,
    /// The first pair of each subgraph.
    pub new_subgraph: Option<bool>,
}

/// Some consecutive pairs of those that meet a filter.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct PairWindow {
    pub total: usize,
    /// How many of them the search has reached.
    pub reached: usize,
    pub first: usize,
    pub pairs: Vec<PairView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PairView {
    /// Counted from 1.
    pub pair: usize,
    /// The step at which the memo judges it.
    pub step: usize,
    pub left: Vec<Name>,
    pub symbol: &'static str,
    pub right: Vec<Name>,
    pub cost: f64,
    pub verdict: Verdict,
    /// Its plan is the memo's for its set, as of the step that was asked about.
    pub holds: bool,
}

impl SearchTrace {
    pub(super) fn set_named(&self, names: &[String]) -> Result<RelSet> {
        let block = self.block();
        let position = |name: &String| {
            let found = block
                .relations
                .iter()
                .position(|relation| same_name(&relation.alias, name));
            found.ok_or_else(|| Error::unknown("relation", name, block.aliases(block.all())))
        };
        names.iter().map(position).collect()
    }

    /// Tests a pair by its index.
    fn matcher<'a>(&'a self, filter: &'a PairFilter) -> Result<impl Fn(usize) -> bool + 'a> {
        let log = self.log();
        let mut set = None;
        if let Some(names) = &filter.set {
            set = Some(self.set_named(names)?);
        }
        let required = self.set_named(filter.relation.as_slice())?;
        let or_input = filter.or_input == Some(true);
        let new_subgraph = filter.new_subgraph == Some(true);
        Ok(move |index: usize| {
            let (left, right) = log.sets(index);
            let is_about = |set| left | right == set || (or_input && (left == set || right == set));
            set.is_none_or(is_about)
                && required.is_subset(left | right)
                && filter
                    .verdicts
                    .as_ref()
                    .is_none_or(|wanted| wanted.contains(&log.verdict(index)))
                && (!new_subgraph || index == 0 || log.sets(index - 1).0 != left)
        })
    }

    /// As of the moment at which `judged` pairs had been.
    fn pair_view(&self, index: usize, judged: usize) -> PairView {
        let (block, pair) = (self.block(), self.log().pair(index));
        let holder = self.log().holder(pair.entry, judged);
        PairView {
            pair: index + 1,
            step: self.verdict_step(index),
            left: aliases(block, pair.left),
            symbol: join_symbol(block, pair.left, pair.right),
            right: aliases(block, pair.right),
            cost: pair.cost,
            verdict: pair.verdict,
            holds: holder.is_some_and(|holder| holder.index == index),
        }
    }
}

impl Timeline {
    /// The nearest step after `step`, or before it, at which the memo judges a pair that meets the filter.
    /// It looks only in the join block of `step`.
    pub fn seek(&self, step: usize, forward: bool, filter: &PairFilter) -> Result<Option<usize>> {
        let Some((block, within)) = self.block_at(step)? else {
            return Ok(None);
        };
        let (event, matches) = (block.event(within), block.matcher(filter)?);
        let judged = block.moment(&event).pairs;
        let found = match (forward, event) {
            (true, _) => (judged..block.log().pair_count()).find(|&index| matches(index)),
            (false, Event::Memo(current)) => (0..current).rfind(|&index| matches(index)),
            (false, _) => (0..judged).rfind(|&index| matches(index)),
        };
        Ok(found.map(|index| block.verdict_step(index)))
    }

    /// At most `count` of the pairs that meet the filter, from the `first` such, in the block of `step`.
    pub fn pairs(
        &self,
        step: usize,
        filter: &PairFilter,
        first: usize,
        count: usize,
    ) -> Result<PairWindow> {
        let Some((block, within)) = self.block_at(step)? else {
            return Ok(PairWindow::default());
        };
        let matches = block.matcher(filter)?;
        let judged = block.moment(&block.event(within)).pairs;
        let mut window = PairWindow {
            first,
            ..PairWindow::default()
        };
        for index in (0..block.log().pair_count()).filter(|&index| matches(index)) {
            if window.total >= first && window.pairs.len() < count {
                window.pairs.push(block.pair_view(index, judged));
            }
            window.total += 1;
            window.reached += usize::from(index < judged);
        }
        Ok(window)
    }
}
