//! The costs of all valid plans, and where the chosen one lies among them.

use search::JoinTree;

use crate::prelude::*;

const BINS: usize = 48;
const MOST_SAMPLES: usize = 1_000_000;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct PlanSpaceRequest {
    /// Every plan is costed if there are at most this many, and otherwise this many are drawn uniformly.
    pub samples: Option<usize>,
    /// The number of a join block. Without it, the largest.
    pub block: Option<usize>,
}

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

impl Experiment for PlanSpaceView {
    const NAME: &str = "plan-space";
    const DESCRIPTION: &str = "Count the plans that the join graph allows, and show what they cost";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new("samples", Takes::Count, "The most plans to cost"),
        CommandOption::BLOCK,
    ];

    type Request = PlanSpaceRequest;
    type Report = PlanSpaceView;

    fn start(run: &Run, request: PlanSpaceRequest) -> Result<PlanSpaceView> {
        let samples = request.samples.unwrap_or(10_000);
        if !(1..=MOST_SAMPLES).contains(&samples) {
            let most = number(MOST_SAMPLES as f64);
            let message = format!("the plan space takes from 1 to {most} samples");
            return Err(Error::limit(message));
        }
        let problem = JoinProblem::of_block(run, request.block)?;
        let plans = problem.all_plans(samples)?;
        let (mut costs, least) = (plans.sample.costs, plans.best.cost);
        costs.sort_by(f64::total_cmp);
        let near_best = costs.partition_point(|&cost| cost_ratio(cost, least) <= 2.0);
        let mark = |tree: &JoinTree| MarkedPlan {
            plan: problem.text(tree),
            cost: tree.cost,
            ratio: cost_ratio(tree.cost, least),
        };
        Ok(PlanSpaceView {
            count: plans.count,
            exact_count: plans.exact_count.map(|count| count.to_string()),
            costed: costs.len(),
            sampled: plans.count > samples as f64,
            bins: bins(&costs, least, plans.sample.worst.cost),
            chosen: mark(&plans.chosen),
            best: mark(&plans.best),
            worst: mark(&plans.sample.worst),
            median: costs[costs.len() / 2],
            near_best: near_best as f64 / costs.len() as f64,
            worst_of_all: plans.sample.is_worst_of_all,
        })
    }

    fn report(&self) -> PlanSpaceView {
        self.clone()
    }
}

/// `costs` are sorted. A logarithm needs a positive start and some width, so those are seen to.
fn bins(costs: &[f64], best: f64, worst: f64) -> Vec<CostBin> {
    let mut rising = [best].into_iter().chain(costs.iter().copied());
    let low = rising.find(|&cost| cost > 0.0).unwrap_or(1.0);
    let span = libm::log(worst.max(low * 1.01)) - libm::log(low);
    let bound = |index: usize| libm::exp(libm::log(low) + span * index as f64 / BINS as f64);
    let below = |index: usize| match index {
        0 => 0,
        BINS => costs.len(),
        _ => costs.partition_point(|&cost| cost < bound(index)),
    };
    let bin = |index: usize| CostBin {
        from: bound(index),
        to: bound(index + 1),
        plans: below(index + 1) - below(index),
    };
    (0..BINS).map(bin).collect()
}

impl Tabular for PlanSpaceView {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&["cost from", "cost to", "plans"]);
        for bin in self.bins.iter().filter(|bin| bin.plans > 0) {
            sheet.rows.push(row![bin.from, bin.to, bin.plans]);
        }
        let [count, costed, median] = [self.count, self.costed as f64, self.median].map(number);
        let note = format!("Plans: {count}. Costed: {costed}, with a median of {median}.");
        sheet.notes.push(note);
        for (name, marked) in [
            ("Best", &self.best),
            ("Chosen", &self.chosen),
            ("Worst", &self.worst),
        ] {
            let note = format!("{name}: {} costs {}.", marked.plan, number(marked.cost));
            sheet.notes.push(note);
        }
        sheet
    }
}
