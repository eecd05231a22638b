//! Two runs side by side: where their plans differ, and the first decision at which they part.

use std::collections::BTreeSet;

use engine::{Engine, Scenario};
use optimizer::settings::spelling;
use plan::{Caption, Name, NodeId, Op, Plan, Role};
use serde_json::Value as Json;
use views::Timeline;
use views::explain::explained;
use views::plan_tree::PlanNode;
use views::search::SearchStep;
use views::timeline::{PlanStep, StepEvent, StepView};

use crate::prelude::*;

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct CompareRequest {
    /// The second scenario.
    #[ts(as = "Scenario")]
    pub with: Json,
}

impl CompareRequest {
    pub fn plan(&self, engine: &mut Engine) -> Result<Run> {
        engine.optimize(&Scenario::from_json("scenario", &spelling(&self.with))?)
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Comparison {
    pub sides: [Compared; 2],
    /// The settings that differ, each with its two values.
    pub settings: Vec<(&'static str, [String; 2])>,
    /// Absent if both made the same decisions, whatever their numbers.
    pub parting: Option<[Parting; 2]>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Compared {
    pub plan: PlanNode,
    /// The operators that the other plan lacks.
    pub different: Vec<NodeId>,
    /// Of the largest join block.
    pub tree: Option<String>,
    /// Of that block's joins or, under PostgreSQL's costs, of the whole plan.
    pub cost: Option<f64>,
    /// Under PostgreSQL's costs, what its planner would do in this query and ours does not.
    pub not_modelled: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Parting {
    pub step: usize,
    pub caption: String,
    pub parts: Caption,
}

impl Experiment for Comparison {
    const NAME: &str = "compare";
    const DESCRIPTION: &str = "Compare the plan with the one that a change would give";

    type Request = CompareRequest;
    type Report = Comparison;

    fn start(run: &Run, request: CompareRequest) -> Result<Comparison> {
        Comparison::between(run, &request.plan(&mut Engine::default())?)
    }

    fn report(&self) -> Comparison {
        self.clone()
    }
}

impl Comparison {
    pub fn between(first: &Run, second: &Run) -> Result<Comparison> {
        let mut settings = Vec::new();
        let [ours, theirs] = [first, second].map(|run| run.settings().describe());
        for (a, b) in ours.iter().zip(&theirs) {
            if a.value != b.value {
                let values = [a, b].map(|side| spelling(&side.value).replace("null", "none"));
                settings.push((a.key, values));
            }
        }
        Ok(Comparison {
            sides: [compared(first, second), compared(second, first)],
            settings,
            parting: parting(&Timeline::of(first)?, &Timeline::of(second)?)?,
        })
    }
}

/// What an operator does. Two plans' ids have nothing in common, but these do.
#[derive(Default, PartialEq)]
struct Signature {
    title: String,
    /// For a join or a filter, the tables below each input.
    tables: Vec<Vec<Name>>,
    /// For a filter.
    conditions: BTreeSet<String>,
}

fn signature(run: &Run, plan: &Plan) -> Signature {
    let mut signature = Signature {
        title: plan.title(),
        ..Signature::default()
    };
    let is_filter = matches!(plan.op, Op::Filter(_));
    if is_filter {
        let conditions = run.ids().qualified().details(plan);
        signature.conditions.extend(conditions);
    }
    if is_filter || plan.inputs.len() > 1 {
        signature.tables.extend(plan.inputs.iter().map(aliases));
    }
    signature
}

fn aliases(plan: &Plan) -> Vec<Name> {
    let mut aliases = Vec::new();
    plan.walk(&mut |plan| {
        if let Op::Scan(scan) = &plan.op {
            aliases.push(scan.alias.clone());
        }
    });
    aliases.sort();
    aliases
}

fn compared(run: &Run, other: &Run) -> Compared {
    let (plan, different) = explained_plan(run, other).unwrap_or_else(|| running_plan(run, other));
    let searched = run.largest_block();
    Compared {
        plan,
        different,
        tree: searched.map(|searched| run.searches().running_text(searched, run.plan())),
        cost: run.cost(),
        not_modelled: run.whole_plan().ok().map(|_| run.gaps()),
    }
}

/// The plan as EXPLAIN shows it, if both have such a form, and the operators that the other lacks.
fn explained_plan(run: &Run, other: &Run) -> Option<(PlanNode, Vec<NodeId>)> {
    let (own, theirs) = (explained(run)?.root, explained(other)?.root);
    let signature = |node: &PlanNode| {
        let tables: Vec<_> = node.children.iter().map(PlanNode::aliases).collect();
        (node.title.clone(), tables)
    };
    let theirs: Vec<_> = theirs.nodes().into_iter().map(signature).collect();
    let different = own
        .nodes()
        .into_iter()
        .filter(|node| !theirs.contains(&signature(node)));
    let different = different.map(|node| node.id).collect();
    Some((own, different))
}

/// The same for the plan that the executor runs.
fn running_plan(run: &Run, other: &Run) -> (PlanNode, Vec<NodeId>) {
    let (mut theirs, mut different) = (Vec::new(), Vec::new());
    other
        .plan()
        .walk(&mut |plan| theirs.push(signature(other, plan)));
    run.plan().walk(&mut |plan| {
        if !theirs.contains(&signature(run, plan)) {
            different.push(plan.id);
        }
    });
    let estimator = run.estimator();
    let mut rows = |plan: &Plan| estimator.rows(plan);
    (
        PlanNode::of(run.plan(), run.ids(), run.text(), &mut rows),
        different,
    )
}

fn parting(first: &Timeline, second: &Timeline) -> Result<Option<[Parting; 2]>> {
    for index in 0..first.step_count.min(second.step_count) {
        let steps = [first.step(index)?, second.step(index)?];
        if decision(&steps[0]) != decision(&steps[1]) {
            return Ok(Some(steps.map(|step| Parting {
                step: index,
                caption: step.caption,
                parts: step.parts,
            })));
        }
    }
    Ok(None)
}

/// What a step decided, without the numbers that it was decided on.
fn decision(step: &StepView) -> String {
    match &step.event {
        StepEvent::Plan(PlanStep::Rule { rule, applied, .. }) => {
            let code = step.parts.0.iter().filter(|part| part.role == Role::Code);
            let subjects: Vec<_> = code.map(|part| &part.text).collect();
            format!("{rule} {applied} {subjects:?}")
        }
        StepEvent::Plan(step) => format!("{step:?}"),
        StepEvent::Search(SearchStep::Relation { alias, .. }) => alias.to_string(),
        StepEvent::Search(SearchStep::Pair { left, right, .. }) => {
            let sides = [left, right].map(BTreeSet::from_iter);
            format!("{:?}", BTreeSet::from(sides))
        }
        StepEvent::Search(SearchStep::Memo { set, verdict, .. }) => format!("{set:?} {verdict:?}"),
        StepEvent::Search(step) => format!("{step:?}"),
    }
}

impl Tabular for Comparison {
    fn sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(&["", "first", "second"]);
        for (key, [a, b]) in &self.settings {
            sheet.rows.push(row![key, a, b]);
        }
        let [a, b] = &self.sides;
        sheet.rows.extend([
            row!["join tree", a.tree, b.tree],
            row!["cost", a.cost, b.cost],
            row![
                "operators that differ",
                a.different.len(),
                b.different.len()
            ],
        ]);
        sheet.notes = match &self.parting {
            Some([a, b]) => vec![
                format!("They part at step {}.", a.step),
                format!("First:  {}", a.caption),
                format!("Second: {}", b.caption),
            ],
            None => vec!["They make the same decisions.".into()],
        };
        sheet
    }
}
