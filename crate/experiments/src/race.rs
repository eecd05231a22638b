//! Algorithms side by side on one join block, with the run's estimates and cost model but no gate or budget.

use plan::clock;
use search::{Algorithm, ENUMERATORS, Solution, StopReason};
use views::search::plan_text;

use crate::prelude::*;

/// Browsers round their clocks, so a quick search is repeated for this long.
const MEASURED_MILLISECONDS: f64 = 10.0;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RaceRequest {
    /// Without them, all.
    pub algorithms: Option<Vec<Algorithm>>,
    /// The number of a join block. Without it, the largest.
    pub block: Option<usize>,
}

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

/// It times one algorithm in each slice.
pub struct RaceExperiment {
    problem: JoinProblem,
    optimum: Solution,
    algorithms: Vec<Algorithm>,
    entries: Vec<RaceEntry>,
}

impl Experiment for RaceExperiment {
    const NAME: &str = "race";
    const DESCRIPTION: &str = "Run the join algorithms side by side, with no gate or budget";
    const OPTIONS: &[CommandOption] = &[
        CommandOption::new("algorithms", Takes::Names, "Values of search.algorithm"),
        CommandOption::BLOCK,
    ];

    type Request = RaceRequest;
    type Report = Race;

    fn start(run: &Run, request: RaceRequest) -> Result<Self> {
        let problem = JoinProblem::of_block(run, request.block)?;
        let mut entrants = ENUMERATORS.to_vec();
        if !problem.searched.is_of_query() {
            // Nobody wrote the joins round an early grouping.
            entrants.retain(|&algorithm| algorithm != search::enumerate::WRITTEN);
        }
        Ok(RaceExperiment {
            optimum: problem.optimum(),
            problem,
            algorithms: request.algorithms.unwrap_or(entrants),
            entries: Vec::new(),
        })
    }

    fn advance(&mut self) -> Result<Progress> {
        let Some(&algorithm) = self.algorithms.get(self.entries.len()) else {
            return Ok(Progress::DONE);
        };
        let (start, mut repeats) = (clock::now(), 1.0);
        let solution = self.problem.solve(algorithm);
        while clock::now() - start < MEASURED_MILLISECONDS {
            self.problem.solve(algorithm);
            repeats += 1.0;
        }
        self.entries.push(RaceEntry {
            milliseconds: (clock::now() - start) / repeats,
            algorithm,
            title: algorithm.title(),
            stop: solution.stop,
            candidates: solution.candidates,
            pairs: solution.pairs,
            cost: solution.tree.cost,
            ratio: 1.0,
            plan: plan_text(&self.problem.searched, &solution.tree),
        });
        Ok(planning(self.entries.len(), self.algorithms.len()))
    }

    fn report(&self) -> Race {
        let (optimal, mut entries) = (self.optimum.exact, self.entries.clone());
        let mut best = self.optimum.tree.cost;
        if !optimal {
            best = entries.iter().map(|entry| entry.cost).fold(best, f64::min);
        }
        for entry in &mut entries {
            entry.ratio = cost_ratio(entry.cost, best);
        }
        Race { entries, optimal }
    }
}

impl Tabular for Race {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&[
            "algorithm",
            "stop",
            "candidates",
            "pairs",
            "ms",
            "cost",
            "ratio",
            "plan",
        ]);
        for entry in &self.entries {
            let search = row![entry.algorithm, entry.stop, entry.candidates, entry.pairs];
            let result = row![entry.milliseconds, entry.cost, entry.ratio, entry.plan];
            sheet.rows.push([search, result].concat());
        }
        if !self.optimal {
            let note = "No exact search finished, so ratios are to the best plan found.";
            sheet.notes.push(note.into());
        }
        sheet
    }
}
