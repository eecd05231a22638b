//! Algorithms side by side on one join block.

use plan::Result;
use plan::clock;
use search::{Algorithm, Options, StopReason};
use serde::Serialize;
use ts_rs::TS;

use crate::cost_ratio;
use engine::Run;
use views::search::plan_text;

/// Browsers round their clocks, so a quick search is repeated for this long.
const MEASURED_SECONDS: f64 = 0.01;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Race {
    pub entries: Vec<RaceEntry>,
    /// Whether an exact algorithm finished. If not, ratios are to the best plan that any found. The optimum is
    /// that of the trees that the graph allows, so a written order with a cross product can be below it.
    pub optimal: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RaceEntry {
    pub algorithm: Algorithm,
    pub title: &'static str,
    /// Unless it is `finished`, the other figures include the heuristic that took over.
    pub stop: StopReason,
    /// What it looked at, pairs or not.
    pub candidates: u64,
    pub pairs: u64,
    /// The search and the estimates that it asks for. This alone differs from run to run.
    pub milliseconds: f64,
    pub cost: f64,
    /// Its cost over the optimum.
    pub ratio: f64,
    pub plan: String,
}

/// Runs each algorithm with this run's estimates and cost model, but with no gate or budget.
pub fn race(run: &Run, block: Option<usize>, algorithms: &[Algorithm]) -> Result<Race> {
    let (_, searched) = run.numbered_block(block)?;
    let unlimited = Options {
        relation_gate: None,
        pair_budget: None,
        count_first: true,
        tree: None,
        ..searched.options.clone()
    };
    let estimates = run.block_estimates(searched);
    let search = |algorithm| {
        let options = Options {
            algorithm,
            ..unlimited.clone()
        };
        search::search(
            &searched.block.graph,
            &mut |set| estimates.rows(set),
            &*searched.coster,
            &options,
        )
    };
    let timed = |&algorithm: &Algorithm| {
        let (start, mut repeats) = (clock::now(), 1.0);
        let outcome = search(algorithm);
        while clock::now() - start < MEASURED_SECONDS * 1e3 {
            search(algorithm);
            repeats += 1.0;
        }
        let milliseconds = (clock::now() - start) / repeats;
        let search::Solution {
            stop,
            candidates,
            pairs,
            tree,
            ..
        } = outcome;
        let (title, plan) = (algorithm.title(), plan_text(searched, &tree));
        RaceEntry {
            algorithm,
            title,
            stop,
            candidates,
            pairs,
            milliseconds,
            cost: tree.cost,
            ratio: 1.0,
            plan,
        }
    };
    let mut entries: Vec<RaceEntry> = algorithms.iter().map(timed).collect();
    let exact = search(search::enumerate::DPHYP);
    // The written order may hold cross products, which can beat every tree that the graph allows.
    let rivals = entries
        .iter()
        .filter(|_| !exact.exact)
        .map(|entry| entry.cost);
    let best = rivals.fold(exact.tree.cost, f64::min);
    entries
        .iter_mut()
        .for_each(|entry| entry.ratio = cost_ratio(entry.cost, best));
    Ok(Race {
        entries,
        optimal: exact.exact,
    })
}
