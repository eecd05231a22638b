//! The costs of all valid plans, and where the chosen one lies among them.

use optimizer::join_order::tree_text;
use plan::caption::number;
use plan::{Error, Result};
use search::{JoinTree, Options, PlanSpace, Sample};
use serde::Serialize;
use ts_rs::TS;

use crate::cost_ratio;
use engine::Run;

const BINS: usize = 48;
const MOST_SAMPLES: usize = 1_000_000;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PlanSpaceView {
    /// The trees that the graph allows. Mirror images count as one.
    pub count: f64,
    /// Every digit of the count, if it is below 2¹²⁸.
    pub exact_count: Option<String>,
    /// How many plans the bins hold, and whether they are a uniform sample or all there are.
    pub costed: usize,
    pub sampled: bool,
    /// Of equal width in the logarithm of cost, from the best plan to the worst.
    pub bins: Vec<CostBin>,
    pub chosen: MarkedPlan,
    pub best: MarkedPlan,
    pub worst: MarkedPlan,
    pub median: f64,
    /// The share of plans that cost at most twice the best.
    pub near_best: f64,
    /// False if `worst` is only the dearest of the sample, as it is where a cost depends on the inputs' methods.
    pub worst_of_all: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CostBin {
    pub from: f64,
    pub to: f64,
    pub plans: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MarkedPlan {
    pub plan: String,
    pub cost: f64,
    /// Its cost over the best.
    pub ratio: f64,
}

/// Costs every plan if there are at most `samples`, and otherwise that many drawn uniformly.
pub fn plan_space(run: &Run, block: Option<usize>, samples: usize) -> Result<PlanSpaceView> {
    if !(1..=MOST_SAMPLES).contains(&samples) {
        return Err(Error::limit(format!(
            "the plan space takes from 1 to {} samples",
            number(MOST_SAMPLES as f64)
        )));
    }
    let (_, searched) = run.numbered_block(block)?;
    let (graph, estimates) = (&searched.block.graph, run.block_estimates(searched));
    let mut rows = |set| estimates.rows(set);
    let options = Options {
        seed: searched.options.seed,
        interesting_orders: searched.options.interesting_orders,
        ..Options::default()
    };
    let coster = &*searched.coster;
    let best = search::search(graph, &mut rows, coster, &options);
    if !best.exact {
        let limit = number(search::PAIR_LIMIT as f64);
        return Err(Error::limit(format!(
            "counting these plans needs an exact search of over {limit} pairs, which is the limit"
        )));
    }
    let (_, log) = search::record(graph, &mut rows, coster, &options, best.pairs);
    let space = PlanSpace::new(graph, &log, coster, &options);
    let Sample {
        mut costs,
        worst,
        is_worst_of_all,
    } = space.sample(samples);
    costs.sort_by(f64::total_cmp);
    let mark = |tree: &JoinTree| MarkedPlan {
        plan: tree_text(&searched.block, tree),
        cost: tree.cost,
        ratio: cost_ratio(tree.cost, best.tree.cost),
    };
    let near_best = costs.partition_point(|&cost| cost_ratio(cost, best.tree.cost) <= 2.0);
    Ok(PlanSpaceView {
        count: space.count(),
        exact_count: space.exact_count().map(|count| count.to_string()),
        costed: costs.len(),
        sampled: space.count() > samples as f64,
        bins: bins(&costs, best.tree.cost, worst.cost),
        chosen: mark(&search::cost_tree(
            graph,
            &mut rows,
            coster,
            &options,
            searched.solution.tree.joins(),
        )),
        worst_of_all: is_worst_of_all,
        best: mark(&best.tree),
        worst: mark(&worst),
        median: costs[costs.len() / 2],
        near_best: near_best as f64 / costs.len() as f64,
    })
}

/// `costs` are sorted. A logarithm needs a positive start and some width, so those are seen to.
fn bins(costs: &[f64], best: f64, worst: f64) -> Vec<CostBin> {
    let low = [best]
        .iter()
        .chain(costs)
        .copied()
        .find(|&cost| cost > 0.0)
        .unwrap_or(1.0);
    let span = libm::log(worst.max(low * 1.01)) - libm::log(low);
    let bound = |index: usize| libm::exp(libm::log(low) + span * index as f64 / BINS as f64);
    let below = |index: usize| match index {
        0 => 0,
        BINS => costs.len(),
        _ => costs.partition_point(|&cost| cost < bound(index)),
    };
    (0..BINS)
        .map(|index| CostBin {
            from: bound(index),
            to: bound(index + 1),
            plans: below(index + 1) - below(index),
        })
        .collect()
}
