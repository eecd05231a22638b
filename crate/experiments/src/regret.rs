//! Belief against truth: what the chosen plan really costs, and whose fault that is.

use engine::beliefs::{CardinalityEdit, Parameter, Target, set_of};
use optimizer::decisions::Decisions;
use plan::Name;
use plan::statistics::q_error;
use search::{JoinTree, RelSet};

use crate::plans::{Choice, ChoiceKind, named};
use crate::prelude::*;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(deny_unknown_fields)]
#[ts(optional_fields)]
pub struct RegretRequest {
    /// True rows. The scenario's `truth` speaks for every set that they lack. Without them, the data is counted if
    /// it is the truth.
    pub counts: Option<Vec<CardinalityEdit>>,
}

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
    /// How the plan that runs differs from the chosen order, if it groups early.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Judged {
    pub plan: NamedPlan,
    pub believed_cost: f64,
    pub true_cost: f64,
    pub root: JudgedSet,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgedSet {
    pub relations: Vec<Name>,
    /// Such as `nested loop`, where the cost model chooses one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub method: Option<String>,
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

impl Experiment for Regret {
    const NAME: &str = "regret";
    const DESCRIPTION: &str = "Cost the chosen plan under the truth, beside the best plan";

    type Request = RegretRequest;
    type Report = Regret;

    fn start(run: &Run, request: RegretRequest) -> Result<Regret> {
        match request.counts {
            Some(counts) => Regret::under(run, &counts),
            None => Regret::under(run, &run.known_counts()?),
        }
    }

    fn report(&self) -> Regret {
        self.clone()
    }
}

impl Regret {
    pub fn under(run: &Run, counts: &[CardinalityEdit]) -> Result<Regret> {
        let what_if = WhatIf::new(run, Target::Belief)?;
        let (belief, truth) = (what_if.unchanged(), WhatIf::truth(run, counts)?);
        let (chosen, mut best) = (what_if.chosen().clone(), truth.optimum().tree);
        let chosen_cost = truth.cost(&chosen);
        // An equally good plan is no lesson.
        if chosen_cost <= best.cost * (1.0 + 1e-12) {
            best = chosen.clone();
        }
        let best_cost = truth.cost(&best);
        let regret = cost_ratio(chosen_cost, best_cost);
        let estimation = cost_ratio(truth.cost(&belief.optimum().tree), best_cost);

        let trees = [chosen, best];
        let nodes = trees.iter().flat_map(JoinTree::nodes);
        let mut sets: Vec<RelSet> = nodes.map(|node| node.set).collect();
        sets.sort_by_key(|set| (set.len(), set.0));
        sets.dedup();

        let mut correction: Option<Correction> = None;
        if regret > 1.0 {
            for &set in &sets {
                let aliases = what_if.aliases(set);
                let parameter = Parameter::Cardinality {
                    relations: aliases.iter().map(ToString::to_string).collect(),
                    alone: false,
                };
                let corrected = what_if.with(&[(&parameter, truth.rows(set))])?.choose();
                let left = cost_ratio(truth.cost(&corrected), best_cost);
                let least = correction.as_ref().map_or(regret, |best| best.regret);
                if left < least * (1.0 - 1e-9) {
                    correction = Some(Correction {
                        parameter: parameter.name(run.database().catalog()),
                        label: parameter.label(run.database().catalog()),
                        believed: belief.rows(set),
                        truth: truth.rows(set),
                        regret: left,
                    });
                }
            }
        }

        let mut unmeasured = Vec::new();
        if !counts.is_empty() {
            for count in counts {
                let counted = set_of(&what_if.searched.block, &count.relations);
                sets.retain(|&set| Some(set) != counted);
            }
            unmeasured.extend(sets.iter().map(|&set| what_if.aliases(set)));
        }

        let plans = trees.clone().map(|tree| belief.decisions(tree));
        let (named, choices) = (
            named(&plans),
            plans.map(|plan| Choice::as_searched(&plan.blocks[0])),
        );
        let [chosen, best] = [0, 1].map(|side| Judged {
            plan: named[side].clone(),
            believed_cost: belief.cost(&trees[side]),
            true_cost: truth.cost(&trees[side]),
            root: judge(&trees[side], &choices[side], &belief, &truth),
        });
        Ok(Regret {
            regret,
            estimation,
            search: regret / estimation,
            chosen,
            best,
            correction,
            unmeasured,
            remark: remark(run),
        })
    }
}

fn remark(run: &Run) -> Option<String> {
    let trees = Choice::all_of(&Decisions::of(run.findings()));
    let mut nodes = trees.iter().flat_map(Choice::nodes);
    let grouping = nodes.find(|node| node.kind == ChoiceKind::Grouping)?;
    let order = if run.largest_block()?.is_of_query() {
        ""
    } else {
        ", and orders the joins anew"
    };
    Some(format!(
        "These are the joins as the search ordered them. The plan that runs then groups {} early{order}.",
        grouping.tables()
    ))
}

fn judge(tree: &JoinTree, choice: &Choice, belief: &JoinProblem, truth: &JoinProblem) -> JudgedSet {
    let (believed, rows) = (belief.rows(tree.set), truth.rows(tree.set));
    let inputs = match tree.inputs.as_deref() {
        Some((left, right)) => vec![
            judge(left, &choice.inputs[0], belief, truth),
            judge(right, &choice.inputs[1], belief, truth),
        ],
        None => Vec::new(),
    };
    JudgedSet {
        relations: belief.searched.block.aliases(tree.set).cloned().collect(),
        method: choice.method.clone(),
        believed,
        truth: rows,
        error: q_error(believed, rows),
        inputs,
    }
}

impl Tabular for Regret {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&[
            "plan",
            "tree",
            "believed cost",
            "true cost",
            "regret",
            "from estimation",
            "from search",
        ]);
        let blame = row![self.regret, self.estimation, self.search];
        let no_blame = row![1.0, 1.0, 1.0];
        for (role, side, blame) in [
            ("chosen", &self.chosen, blame),
            ("best", &self.best, no_blame),
        ] {
            let costs = row![role, side.plan.tree, side.believed_cost, side.true_cost];
            sheet.rows.push([costs, blame].concat());
        }
        if let Some(fix) = &self.correction {
            let [believed, truth, regret] = [fix.believed, fix.truth, fix.regret].map(number);
            sheet.notes.push(format!(
                "Correcting the {} from {believed} to {truth} would leave a regret of {regret}.",
                fix.label
            ));
        }
        sheet.notes.extend(self.remark.clone());
        for set in &self.unmeasured {
            let note = format!("{} was not measured.", set.join(" ⋈ "));
            sheet.notes.push(note);
        }
        sheet
    }
}
