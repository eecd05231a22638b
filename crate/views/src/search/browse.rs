//! Finding one's way in a long search: jumps, filtered lists of pairs, and the memo as a lattice.

use optimizer::join_order::join_symbol;
use plan::{Error, Name, Result, same_name};
use search::{JoinTree, RelSet, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::graph::{aliases, positions};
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

/// The memo's entries by size, smallest first.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Lattice {
    pub levels: Vec<LatticeLevel>,
    /// From the set that was asked about up to all relations, if the chosen plan is built on it.
    pub trace: Vec<Vec<Name>>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct LatticeLevel {
    pub total: usize,
    /// The first few, and any that the step, the best plan or the set asked about involves.
    pub entries: Vec<LatticeEntry>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LatticeEntry {
    pub row: usize,
    pub relations: Vec<usize>,
    pub set: Vec<Name>,
    pub cost: f64,
    /// The rows of the entries that its plan joins.
    pub inputs: Vec<usize>,
    /// It is part of the best plan so far.
    pub winner: bool,
}

impl SearchTrace {
    fn set_named(&self, names: &[String]) -> Result<RelSet> {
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
        let set = filter
            .set
            .as_deref()
            .map(|names| self.set_named(names))
            .transpose()?;
        let required = self.set_named(filter.relation.as_slice())?;
        let (or_input, new_subgraph) = (
            filter.or_input == Some(true),
            filter.new_subgraph == Some(true),
        );
        let wanted = filter.verdicts.as_ref().map_or(u8::MAX, |verdicts| {
            verdicts
                .iter()
                .fold(0, |bits, &verdict| bits | 1 << verdict as u8)
        });
        Ok(move |index: usize| {
            let (left, right) = log.sets(index);
            wanted >> log.verdict(index) as u8 & 1 == 1
                && set.is_none_or(|set| {
                    left | right == set || (or_input && (left == set || right == set))
                })
                && (!new_subgraph || index == 0 || log.sets(index - 1).0 != left)
                && required.is_subset(left | right)
        })
    }

    fn pair_view(&self, index: usize, first_step: usize, holds: bool) -> PairView {
        let (block, pair) = (self.block(), self.log().pair(index));
        PairView {
            pair: index + 1,
            step: first_step + self.memo_step(index),
            left: aliases(block, pair.left),
            symbol: join_symbol(block, pair.left, pair.right),
            right: aliases(block, pair.right),
            cost: pair.cost,
            verdict: pair.verdict,
            holds,
        }
    }

    fn lattice(&self, step: usize, focus: RelSet, width: usize) -> Lattice {
        let (log, block, event) = (self.log(), self.block(), self.event(step));
        let (pairs, size) = self.progress(&event);
        let sets_of =
            |tree: &JoinTree| tree.nodes().iter().map(|node| node.set).collect::<Vec<_>>();
        let winners = self
            .best(&event, pairs, size)
            .as_ref()
            .map(sets_of)
            .unwrap_or_default();
        let focused = log
            .entry_of(focus)
            .filter(|&row| row < size)
            .map(|row| sets_of(&log.tree(row, pairs)));
        let (left, right) = self.sets(&event);
        let wanted = winners
            .iter()
            .copied()
            .chain(focused.into_iter().flatten())
            .chain([left, right, left | right]);
        let mut shown: Vec<usize> = wanted
            .filter_map(|set| log.entry_of(set))
            .filter(|&row| row < size)
            .collect();
        shown.sort_unstable();
        shown.dedup();

        let mut levels = vec![LatticeLevel::default(); block.relations.len()];
        let mut room = vec![width; levels.len()];
        shown.iter().for_each(|&row| {
            room[log.entry(row).set.len() - 1] =
                room[log.entry(row).set.len() - 1].saturating_sub(1)
        });
        let mut shown = shown.into_iter().peekable();
        for row in 0..size {
            let set = log.entry(row).set;
            let (level, room) = (&mut levels[set.len() - 1], &mut room[set.len() - 1]);
            level.total += 1;
            if shown.next_if_eq(&row).is_none() {
                let Some(less) = room.checked_sub(1) else {
                    continue;
                };
                *room = less;
            }
            let inputs = log
                .holder(row, pairs)
                .map_or(Vec::new(), |pair| log.entries_of(pair.index)[..2].to_vec());
            let (relations, winner, cost) =
                (positions(set), winners.contains(&set), log.cost(row, pairs));
            level.entries.push(LatticeEntry {
                row,
                relations,
                set: aliases(block, set),
                cost,
                inputs,
                winner,
            });
        }
        levels
            .iter_mut()
            .for_each(|level| level.entries.sort_by(|a, b| a.relations.cmp(&b.relations)));
        let mut chosen = sets_of(&self.searched().solution.tree);
        let is_used = chosen.contains(&focus);
        chosen.retain(|&set| is_used && focus.is_subset(set));
        Lattice {
            levels,
            trace: chosen.into_iter().map(|set| aliases(block, set)).collect(),
        }
    }
}

impl Timeline {
    fn first_step_of(&self, block: &SearchTrace) -> Result<usize> {
        Ok(self
            .blocks()
            .nth(block.graph.block)
            .map_or(0, |(first, _)| first))
    }

    /// The nearest step after `step`, or before it, at which the memo judges a pair that meets the filter.
    /// It looks only in the join block of `step`.
    pub fn seek(&self, step: usize, forward: bool, filter: &PairFilter) -> Result<Option<usize>> {
        let Some((block, within)) = self.block_at(step)? else {
            return Ok(None);
        };
        let (event, matches) = (block.event(within), block.matcher(filter)?);
        let (judged, _) = block.progress(&event);
        let found = match forward {
            true => (judged..block.log().pair_count()).find(|&index| matches(index)),
            false => (0..judged - usize::from(matches!(event, Event::Memo(_))))
                .rfind(|&index| matches(index)),
        };
        let first_step = self.first_step_of(block)?;
        Ok(found.map(|index| first_step + block.memo_step(index)))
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
        let (log, matches, first_step) = (
            block.log(),
            block.matcher(filter)?,
            self.first_step_of(block)?,
        );
        let (judged, _) = block.progress(&block.event(within));
        let mut window = PairWindow {
            first,
            ..PairWindow::default()
        };
        for index in (0..log.pair_count()).filter(|&index| matches(index)) {
            if window.total >= first && window.pairs.len() < count {
                let holder = || {
                    log.holder(log.pair(index).entry, judged)
                        .map(|holder| holder.index)
                };
                window.pairs.push(block.pair_view(
                    index,
                    first_step,
                    log.verdict(index).is_kept() && holder() == Some(index),
                ));
            }
            window.total += 1;
            window.reached += usize::from(index < judged);
        }
        Ok(window)
    }

    /// The memo after a step by set size, with about `width` entries of each size. `focus` names a set
    /// whose plan is always among them; names of another block are ignored.
    pub fn lattice_at(
        &self,
        step: usize,
        focus: &[String],
        width: usize,
    ) -> Result<Option<Lattice>> {
        Ok(self.block_at(step)?.map(|(block, step)| {
            block.lattice(step, block.set_named(focus).unwrap_or_default(), width)
        }))
    }
}
