//! The plan for one set as of a step, and how its cost adds up.

use plan::{Caption, Result};
use search::{JoinTree, LoggedPair};
use serde::Serialize;
use ts_rs::TS;

use super::trace::{Event, SearchTrace};
use super::{JoinNode, plan_text};
use crate::Timeline;

/// Which plan is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PlanStanding {
    /// The step's pair proposes it, and the memo has yet to judge it.
    Tried,
    /// The memo has just kept it, or dropped it.
    Kept,
    Dropped,
    /// The memo holds it for some of the relations.
    Held,
    /// The memo holds it for all of them, and the search goes on.
    BestSoFar,
    /// The search has ended with it.
    Chosen,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SetPlan {
    pub standing: PlanStanding,
    pub tree: JoinNode,
    pub text: String,
    /// Its inputs' costs and its own. A single relation has none, nor has a plan with methods, which has a formula.
    pub arithmetic: Option<Caption>,
}

impl SearchTrace {
    fn described(
        &self,
        standing: PlanStanding,
        tree: &JoinTree,
        pair: Option<LoggedPair>,
    ) -> SetPlan {
        SetPlan {
            standing,
            tree: self.namer().tree(tree),
            text: plan_text(self.searched(), tree),
            arithmetic: pair.and_then(|pair| self.arithmetic(pair)),
        }
    }

    fn set_plan(&self, step: usize, names: &[String]) -> Option<SetPlan> {
        let (log, event) = (self.log(), self.event(step));
        let moment = self.moment(&event);
        if let (Event::Pair(index) | Event::Memo(index), []) = (&event, names) {
            let pair = log.pair(*index);
            let standing = match event {
                Event::Pair(_) => PlanStanding::Tried,
                _ if pair.verdict.is_kept() => PlanStanding::Kept,
                _ => PlanStanding::Dropped,
            };
            let tree = log.candidate_tree(pair.index, moment.pairs);
            return Some(self.described(standing, &tree, Some(pair)));
        }
        let set = match self.sets(&event) {
            _ if !names.is_empty() => self.set_named(names).ok()?,
            (left, right) if !left.is_empty() => left | right,
            _ => self.best(&event)?.set,
        };
        let row = self.row(set, moment)?;
        let (standing, tree) = match (set == self.block().all(), event) {
            (true, Event::Done) => (PlanStanding::Chosen, self.searched().solution.tree.clone()),
            (true, _) => (PlanStanding::BestSoFar, log.tree(row, moment.pairs)),
            (false, _) => (PlanStanding::Held, log.tree(row, moment.pairs)),
        };
        Some(self.described(standing, &tree, log.holder(row, moment.pairs)))
    }
}

impl Timeline {
    /// The memo's plan for a set of aliases after a step, if it has one. With no aliases, the plan that the
    /// step is about or, failing that, the best so far.
    pub fn set_plan_at(&self, step: usize, set: &[String]) -> Result<Option<SetPlan>> {
        let found = self.block_at(step)?;
        Ok(found.and_then(|(search, step)| search.set_plan(step, set)))
    }
}
