//! Inside an algorithm at one step: DPhyp's line and call stack, and IKKBZ's precedence tree.

use plan::{Name, Result};
use search::enumerate::{Frame, Module, Procedure, dphyp_stack, precedence_trees};
use search::{Note, RelSet};
use serde::Serialize;
use ts_rs::TS;

use super::graph::positions;
use super::trace::{Event, SearchTrace};
use crate::Timeline;

/// The listing that [`line`] numbers.
const DPHYP: [&str; 17] = [
    "Solve()",
    "  for each relation v, last first",
    "    EmitCsg({v})",
    "    EnumerateCsgRec({v}, X = up to v)",
    "EnumerateCsgRec(S₁, X)",
    "  for each N ⊆ neighbours(S₁, X)",
    "    if S₁ ∪ N has a plan: EmitCsg(S₁ ∪ N)",
    "  for each N: EnumerateCsgRec(S₁ ∪ N, X ∪ neighbours)",
    "EmitCsg(S₁)",
    "  for each v in neighbours(S₁, X = below S₁), last first",
    "    if an edge joins S₁ and {v}: EmitCsgCmp(S₁, {v})",
    "    EnumerateCmpRec(S₁, {v}, X ∪ neighbours below v)",
    "EnumerateCmpRec(S₁, S₂, X)",
    "  for each N ⊆ neighbours(S₂, X)",
    "    if S₂ ∪ N can join S₁: EmitCsgCmp(S₁, S₂ ∪ N)",
    "  for each N: EnumerateCmpRec(S₁, S₂ ∪ N, X ∪ neighbours)",
    "EmitCsgCmp(S₁, S₂): cost it, keep the cheapest",
];

/// Each procedure has four lines: its head, its loop, the call that emits, and the call that recurses.
fn line(frame: &Frame) -> usize {
    4 * frame.procedure as usize + 2 + usize::from(frame.recursing)
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DphypView {
    pub pseudocode: Vec<&'static str>,
    /// The line that is running, and the calls that led to it, outermost first. Only a pair has them.
    pub line: Option<usize>,
    pub stack: Vec<CallView>,
}

/// One active call of DPhyp.
#[derive(Clone, Debug, Serialize, TS)]
pub struct CallView {
    pub procedure: Procedure,
    pub line: usize,
    /// The set that it is growing, or finding complements for.
    pub set: Vec<usize>,
    pub neighbourhood: Vec<usize>,
    pub forbidden: Vec<usize>,
    /// The neighbours that it is trying now.
    pub chosen: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct IkkbzView {
    /// The root whose order the step uses.
    pub root: usize,
    /// One for each relation.
    pub trees: Vec<PrecedenceView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PrecedenceView {
    pub order: Vec<Name>,
    /// The order's Cout, going by the spanning tree alone.
    pub cost: f64,
    /// Every relation but the root, parents first.
    pub nodes: Vec<RankedRelation>,
    /// The tree as one chain in ascending rank. Relations whose ranks contradict the tree are merged.
    pub chain: Vec<RankedModule>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RankedRelation {
    pub relation: usize,
    pub parent: usize,
    pub selectivity: f64,
    pub rank: f64,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RankedModule {
    pub relations: Vec<Name>,
    /// T, C, and (T − 1) ÷ C.
    pub growth: f64,
    pub cost: f64,
    pub rank: f64,
}

impl SearchTrace {
    /// The notes up to a step, latest first.
    fn notes_before(&self, event: &Event) -> impl Iterator<Item = Note> {
        let notes = self.log().notes();
        let pairs = self.moment(event).pairs;
        let end = match *event {
            Event::Note(_, note) => notes
                .iter()
                .position(|entry| *entry == (pairs, note))
                .map_or(0, |at| at + 1),
            Event::Pair(pair) | Event::Memo(pair) => {
                notes.partition_point(|(before, _)| *before <= pair)
            }
            Event::Done => notes.len(),
            _ => 0,
        };
        notes[..end].iter().rev().map(|(_, note)| *note)
    }

    fn dphyp(&self, step: usize) -> DphypView {
        let event = self.event(step);
        let running = self
            .notes_before(&event)
            .find(|note| matches!(note, Note::Start(_)));
        let (subgraph, complement) = self.sets(&event);
        let frames = match (&event, running) {
            (Event::Pair(_) | Event::Memo(_), Some(Note::Start(algorithm)))
                if algorithm == search::enumerate::DPHYP =>
            {
                dphyp_stack(&self.block().graph, subgraph, complement)
            }
            _ => Vec::new(),
        };
        let call = |frame: &Frame| CallView {
            procedure: frame.procedure,
            line: line(frame),
            set: positions(frame.set),
            neighbourhood: positions(frame.neighbourhood),
            forbidden: positions(frame.forbidden),
            chosen: positions(frame.chosen),
        };
        let current = |frame| {
            if matches!(event, Event::Memo(_)) {
                DPHYP.len() - 1
            } else {
                line(frame)
            }
        };
        DphypView {
            pseudocode: DPHYP.into(),
            line: frames.last().map(current),
            stack: frames.iter().map(call).collect(),
        }
    }
}

impl Timeline {
    /// DPhyp's pseudocode, current line and call stack at a step.
    pub fn dphyp_at(&self, step: usize) -> Result<Option<DphypView>> {
        Ok(self.block_at(step)?.map(|(block, step)| block.dphyp(step)))
    }

    /// IKKBZ's precedence trees and rank tables for the block of a step, whichever algorithm ran.
    pub fn ikkbz_at(&self, step: usize) -> Result<Option<IkkbzView>> {
        let Some((timeline, step)) = self.block_at(step)? else {
            return Ok(None);
        };
        let (block, estimates) = (
            timeline.block(),
            self.run.block_estimates(timeline.searched()),
        );
        let trees = precedence_trees(&block.graph, &mut |set: RelSet| estimates.rows(set));
        let alias = |relation: usize| block.relations[relation].alias.clone();
        let ranked = |module: &Module| RankedModule {
            relations: module
                .relations
                .iter()
                .map(|&relation| alias(relation.into()))
                .collect(),
            growth: module.growth,
            cost: module.cost,
            rank: module.rank(),
        };
        let event = timeline.event(step);
        let in_use = timeline.notes_before(&event).find_map(|note| match note {
            Note::Root(root) if event != Event::Done => Some(root),
            _ => None,
        });
        let best = trees
            .iter()
            .min_by(|a, b| a.cost.total_cmp(&b.cost))
            .map_or(0, |tree| tree.root);
        let trees = trees.iter().map(|tree| PrecedenceView {
            order: tree.order().into_iter().map(alias).collect(),
            cost: tree.cost,
            nodes: (tree.nodes.iter())
                .map(|node| RankedRelation {
                    relation: node.module.relations[0].into(),
                    parent: node.parent,
                    selectivity: node.selectivity,
                    rank: node.module.rank(),
                })
                .collect(),
            chain: tree.chain.iter().map(ranked).collect(),
        });
        Ok(Some(IkkbzView {
            root: in_use.unwrap_or(best),
            trees: trees.collect(),
        }))
    }
}
