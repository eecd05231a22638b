//! Belief against truth: what the chosen plan really costs, and whose fault that is.

use plan::caption::number;
use plan::{Name, Result};
use search::{JoinTree, RelSet};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use super::lab::{Lab, World};
use super::{Rival, Sheet, Tabular, cost_ratio};
use engine::Run;
use engine::beliefs::{CardinalityEdit, Parameter, Target};
use engine::execution::q_error;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Regret {
    /// The chosen plan's true cost over the best plan's. It is `estimation × search`.
    pub regret: f64,
    /// The regret that an exact search would have had, with the same beliefs.
    pub estimation: f64,
    /// What the search added to that. Luck can put it below 1.
    pub search: f64,
    pub chosen: Judged,
    pub best: Judged,
    /// The one true count that, if the optimizer were told it, would recover most.
    pub correction: Option<Correction>,
    /// The two plans' sets for which there was no count, although there were counts.
    pub unmeasured: Vec<Vec<Name>>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Judged {
    pub plan: Rival,
    pub believed_cost: f64,
    pub true_cost: f64,
    pub root: JudgedSet,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgedSet {
    pub relations: Vec<Name>,
    pub believed: f64,
    pub truth: f64,
    /// The q-error.
    pub error: f64,
    pub inputs: Vec<JudgedSet>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Correction {
    pub parameter: String,
    pub label: String,
    pub believed: f64,
    pub truth: f64,
    /// The regret that would be left.
    pub regret: f64,
}

impl Lab<'_> {
    fn judge(&self, tree: &JoinTree, belief: &World, truth: &World) -> JudgedSet {
        let inputs = tree.inputs.iter().flat_map(|inputs| [&inputs.0, &inputs.1]);
        let (believed, rows) = (belief.rows(tree.set), truth.rows(tree.set));
        JudgedSet {
            relations: self.aliases(tree.set),
            believed,
            truth: rows,
            error: q_error(believed, rows),
            inputs: inputs
                .map(|input| self.judge(input, belief, truth))
                .collect(),
        }
    }
}

/// The truth is `counts`, such as [`Run::known_counts`] gives, and the scenario's `truth` for every
/// set that they lack.
pub fn regret(run: &Run, counts: &[CardinalityEdit]) -> Result<Regret> {
    let lab = Lab::new(run)?;
    let (belief, truth) = (lab.believed(), lab.truth(counts)?);
    let (chosen, exact, mut best) = (lab.chosen().clone(), belief.best(), truth.best());
    let (chosen_cost, exact_cost) = (truth.cost(&chosen), truth.cost(&exact));
    // An equally good plan is no lesson.
    if chosen_cost <= best.cost * (1.0 + 1e-12) {
        best = chosen.clone();
    }
    let best_cost = truth.cost(&best);
    let regret = cost_ratio(chosen_cost, best_cost);

    let mut sets: Vec<RelSet> = chosen
        .nodes()
        .into_iter()
        .chain(best.nodes())
        .map(|node| node.set)
        .collect();
    sets.sort_by_key(|set| (set.len(), set.0));
    sets.dedup();
    let (mover, catalog) = (lab.mover(Target::Belief)?, run.database().catalog());
    let mut correction: Option<Correction> = None;
    for &set in sets.iter().filter(|_| regret > 1.0) {
        let relations = lab.aliases(set).iter().map(ToString::to_string).collect();
        let (parameter, rows) = (
            Parameter::Cardinality {
                relations,
                alone: false,
            },
            truth.rows(set),
        );
        let left = cost_ratio(
            truth.cost(&mover.world(&[(&parameter, rows)])?.choose()),
            best_cost,
        );
        if left < correction.as_ref().map_or(regret, |best| best.regret) * (1.0 - 1e-9) {
            let (label, parameter) = (parameter.label(catalog), parameter.name(catalog));
            correction = Some(Correction {
                parameter,
                label,
                believed: belief.rows(set),
                truth: rows,
                regret: left,
            });
        }
    }
    let counted: Vec<RelSet> = counts
        .iter()
        .filter_map(|count| engine::beliefs::set_of(&lab.searched.block, &count.relations))
        .collect();
    let unmeasured = sets
        .iter()
        .filter(|set| !counts.is_empty() && !counted.contains(set))
        .map(|&set| lab.aliases(set))
        .collect();
    let trees = [chosen, best];
    let rivals = lab.rivals(&trees);
    let [chosen, best] = [0, 1].map(|at| Judged {
        plan: rivals[at].clone(),
        believed_cost: belief.cost(&trees[at]),
        true_cost: truth.cost(&trees[at]),
        root: lab.judge(&trees[at], &belief, &truth),
    });
    let estimation = cost_ratio(exact_cost, best_cost);
    let search = regret / estimation;
    Ok(Regret {
        regret,
        estimation,
        search,
        chosen,
        best,
        correction,
        unmeasured,
    })
}

impl Tabular for Regret {
    fn sheet(&self) -> Sheet {
        let row = |role: &str, judged: &Judged| {
            let blame = [self.regret, self.estimation, self.search]
                .map(|ratio| json!(if role == "chosen" { ratio } else { 1.0 }));
            [
                json!(role),
                json!(judged.plan.tree),
                json!(judged.believed_cost),
                json!(judged.true_cost),
            ]
            .into_iter()
            .chain(blame)
            .collect()
        };
        let header = [
            "plan",
            "tree",
            "believed cost",
            "true cost",
            "regret",
            "from estimation",
            "from search",
        ];
        let mut sheet = Sheet::new(
            &header,
            [row("chosen", &self.chosen), row("best", &self.best)],
        );
        sheet.notes.extend(self.correction.iter().map(|fix| {
            let [believed, truth, regret] = [fix.believed, fix.truth, fix.regret].map(number);
            format!(
                "Correcting the {} from {believed} to {truth} would leave a regret of {regret}.",
                fix.label
            )
        }));
        sheet.notes.extend(
            self.unmeasured
                .iter()
                .map(|set| format!("{} was not measured.", set.join(" ⋈ "))),
        );
        sheet
    }
}
