//! The memo as a lattice: its sets by size, and how each plan is built on smaller ones.

use std::collections::BTreeSet;

use plan::{Name, Result};
use search::{JoinTree, RelSet};
use serde::Serialize;
use ts_rs::TS;

use super::graph::{aliases, positions};
use super::trace::SearchTrace;
use crate::Timeline;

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

fn sets_of(tree: &JoinTree) -> Vec<RelSet> {
    tree.nodes().iter().map(|node| node.set).collect()
}

impl SearchTrace {
    fn lattice(&self, step: usize, focus: RelSet, width: usize) -> Lattice {
        let (log, block, event) = (self.log(), self.block(), self.event(step));
        let moment = self.moment(&event);
        let winners = self.best(&event).map_or(Vec::new(), |tree| sets_of(&tree));
        let (left, right) = self.sets(&event);
        let mut wanted = [&winners[..], &[left, right, left | right]].concat();
        if let Some(row) = self.row(focus, moment) {
            wanted.extend(sets_of(&log.tree(row, moment.pairs)));
        }
        let wanted: BTreeSet<usize> = wanted
            .into_iter()
            .filter_map(|set| self.row(set, moment))
            .collect();

        let mut levels = vec![LatticeLevel::default(); block.relations.len()];
        let mut taken = vec![0; levels.len()];
        for &row in &wanted {
            taken[log.entry(row).set.len() - 1] += 1;
        }
        let mut wanted = wanted.into_iter().peekable();
        for row in 0..moment.entries {
            let set = log.entry(row).set;
            let level = set.len() - 1;
            levels[level].total += 1;
            if wanted.next_if_eq(&row).is_none() {
                if taken[level] >= width {
                    continue;
                }
                taken[level] += 1;
            }
            let holder = log.holder(row, moment.pairs);
            levels[level].entries.push(LatticeEntry {
                row,
                relations: positions(set),
                set: aliases(block, set),
                cost: log.cost(row, moment.pairs),
                inputs: holder.map_or(Vec::new(), |pair| log.entries_of(pair.index)[..2].to_vec()),
                winner: winners.contains(&set),
            });
        }
        for level in &mut levels {
            level.entries.sort_by(|a, b| a.relations.cmp(&b.relations));
        }

        let mut chosen = sets_of(&self.searched().solution.tree);
        let is_used = chosen.contains(&focus);
        chosen.retain(|&set| is_used && focus.is_subset(set));
        let trace = chosen.into_iter().map(|set| aliases(block, set)).collect();
        Lattice { levels, trace }
    }
}

impl Timeline {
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
