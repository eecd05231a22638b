//! The course of one search, as the timeline draws it. Its size does not grow with the search's.

use optimizer::join_order::Purpose;
use plan::Name;
use plan::caption::count;
use search::{Note, StopReason};
use serde::Serialize;
use ts_rs::TS;

use super::SearchSummary;
use super::graph::aliases;
use super::trace::SearchTrace;

/// The most points that a search's curve of costs has.
const CURVE_POINTS: usize = 64;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SearchProgress {
    /// Its steps: the first of its fork, the first of its search, and the one that names the winner.
    pub first: usize,
    pub first_of_search: usize,
    pub last: usize,
    pub relations: Vec<Name>,
    /// What it tries out, unless it orders a join block of the query as written.
    pub trial: Option<&'static str>,
    /// It found an order that runs.
    pub stands: bool,
    pub pairs: usize,
    /// The pairs that the algorithm may cost before a heuristic takes over. A heuristic has no budget.
    pub budget: Option<f64>,
    /// The title of the algorithm that ran last.
    pub algorithm: &'static str,
    /// Its tree is the user's.
    pub forced: bool,
    /// Where the best plan for all relations gets cheaper: the first and last such steps, and some between.
    pub best: Vec<BestCost>,
    pub fallbacks: Vec<Fallback>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct BestCost {
    pub step: usize,
    pub cost: f64,
}

/// One algorithm gives way to another.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Fallback {
    pub step: usize,
    /// The titles of the two.
    pub from: &'static str,
    pub to: &'static str,
    /// `the budget is 10,000 pairs`.
    pub reason: String,
}

impl SearchTrace {
    pub fn progress(&self, stands: bool) -> SearchProgress {
        let (searched, options) = (self.searched(), &self.searched().options);
        let budget = options
            .pair_budget
            .filter(|_| options.algorithm.is_exhaustive());
        SearchProgress {
            first: self.first,
            first_of_search: self.first + self.fork_steps(),
            last: self.last_step(),
            relations: aliases(self.block(), self.block().all()),
            trial: match searched.purpose {
                Purpose::Query => None,
                Purpose::Ungrouped => Some("with the grouping on top"),
                Purpose::BelowGrouping => Some("below an early grouping"),
                Purpose::AboveGrouping { .. } => Some("above an early grouping"),
            },
            stands,
            pairs: self.log().pair_count(),
            budget: budget.map(|budget| budget as f64),
            algorithm: SearchSummary::of(searched).title(),
            forced: options.tree.is_some(),
            best: self.best_costs(),
            fallbacks: self.fallbacks(),
        }
    }

    fn best_costs(&self) -> Vec<BestCost> {
        let log = self.log();
        let whole = log.entry_of(self.block().all());
        let holders = whole.into_iter().flat_map(|entry| log.holders(entry));
        let point = |pair| BestCost {
            step: self.verdict_step(pair),
            cost: log.pair(pair).cost,
        };
        let mut points: Vec<BestCost> = holders.map(point).collect();
        points.reverse();
        points.dedup_by(|later, earlier| later.cost >= earlier.cost);
        if points.len() <= CURVE_POINTS {
            return points;
        }
        let spread = |index| points[index * (points.len() - 1) / (CURVE_POINTS - 1)];
        (0..CURVE_POINTS).map(spread).collect()
    }

    fn fallbacks(&self) -> Vec<Fallback> {
        let notes = self.log().notes();
        let mut fallbacks: Vec<Fallback> = Vec::new();
        for (index, &(pairs, note)) in notes.iter().enumerate() {
            match (note, fallbacks.last_mut()) {
                (Note::Stop(stopped, reason), _) => fallbacks.push(Fallback {
                    step: self.first
                        + self.fork_steps()
                        + self.graph.relations.len()
                        + index
                        + 2 * pairs,
                    from: stopped.title(),
                    to: "",
                    reason: self.stop_reason(reason),
                }),
                // Linearized DP has a greedy search run ahead of it, so the last to start is the successor.
                (Note::Start(started), Some(fallback)) => fallback.to = started.title(),
                _ => {}
            }
        }
        fallbacks
    }

    fn stop_reason(&self, reason: StopReason) -> String {
        let options = &self.searched().options;
        match reason {
            StopReason::Gate => {
                let gate = count(options.relation_gate.unwrap_or_default(), "table", "tables");
                format!("there are {gate} or more")
            }
            StopReason::Budget => {
                let budget = count(options.pair_budget.unwrap_or_default(), "pair", "pairs");
                format!("the budget is {budget}")
            }
            StopReason::Limit => "an exact search is too long".into(),
            StopReason::NoPlan | StopReason::Finished => "no legal tree was found".into(),
        }
    }
}
