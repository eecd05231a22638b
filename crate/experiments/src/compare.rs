//! Two runs side by side: where their plans differ, and the first decision at which they part.

use plan::{Caption, Name, NodeId, Op, Plan, Result};
use serde::Serialize;
use serde_json::json;
use ts_rs::TS;

use super::{Sheet, Tabular};
use engine::Run;
use views::plan_tree::PlanNode;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Comparison {
    pub sides: [Compared; 2],
    /// The settings that differ, each with its two values.
    pub settings: Vec<(&'static str, [String; 2])>,
    /// Absent if both made the same decisions, whatever their numbers.
    pub parting: Option<[Parting; 2]>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Compared {
    pub plan: PlanNode,
    /// The operators that the other plan lacks.
    pub different: Vec<NodeId>,
    /// Of the largest join block.
    pub tree: Option<String>,
    pub cost: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Parting {
    pub step: usize,
    pub caption: String,
    pub parts: Caption,
}

/// What an operator does and, for a join or a filter, to which tables. Two plans' ids have nothing in common, but these do.
fn signature(plan: &Plan) -> (String, Vec<Vec<Name>>) {
    let tables = |plan: &Plan| {
        let mut aliases = Vec::new();
        plan.walk(&mut |plan| {
            if let Op::Scan(scan) = &plan.op {
                aliases.push(scan.alias.clone());
            }
        });
        aliases.sort();
        aliases
    };
    let placed = plan.inputs.len() > 1 || matches!(plan.op, Op::Filter(_));
    (
        plan.title(),
        plan.inputs.iter().filter(|_| placed).map(tables).collect(),
    )
}

fn compared(run: &Run, other: &Run) -> Compared {
    let (mut theirs, mut different) = (Vec::new(), Vec::new());
    let described = |run: &Run, plan: &Plan| {
        let filters = if let Op::Filter(_) = plan.op {
            run.ids().qualified().details(plan)
        } else {
            Vec::new()
        };
        (
            signature(plan),
            filters
                .into_iter()
                .collect::<std::collections::BTreeSet<_>>(),
        )
    };
    other
        .plan()
        .walk(&mut |plan| theirs.push(described(other, plan)));
    run.plan().walk(&mut |plan| {
        different.extend((!theirs.contains(&described(run, plan))).then_some(plan.id))
    });
    let (estimator, searched) = (run.estimator(), run.largest_block());
    Compared {
        plan: PlanNode::of(run.plan(), run.ids(), run.text(), &mut |plan| {
            estimator.rows(plan)
        }),
        different,
        tree: searched.map(|searched| {
            optimizer::join_order::tree_text(
                &searched.block,
                &run.searches().oriented(searched, run.plan()),
            )
        }),
        cost: searched.map(|searched| searched.solution.tree.cost),
    }
}

pub fn compare(run: &Run, other: &Run) -> Result<Comparison> {
    let settings = run
        .settings()
        .describe()
        .into_iter()
        .zip(other.settings().describe());
    let settings = settings.filter(|(a, b)| a.value != b.value);
    let spelled = |setting: &optimizer::settings::SettingInfo| {
        optimizer::settings::spelling(&setting.value).replace("null", "none")
    };
    Ok(Comparison {
        sides: [compared(run, other), compared(other, run)],
        settings: settings
            .map(|(a, b)| (a.key, [spelled(&a), spelled(&b)]))
            .collect(),
        parting: parting(run, other)?,
    })
}

fn parting(run: &Run, other: &Run) -> Result<Option<[Parting; 2]>> {
    let (ours, theirs) = (views::Timeline::of(run)?, views::Timeline::of(other)?);
    for index in 0..ours.step_count.min(theirs.step_count) {
        let steps = [ours.step(index)?, theirs.step(index)?];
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

/// What was decided, without the numbers that it was decided on.
fn decision(view: &views::timeline::StepView) -> String {
    use views::search::SearchStep;
    use views::timeline::{PlanStep, StepEvent};
    let sorted = |set: &[Name]| {
        set.iter()
            .cloned()
            .collect::<std::collections::BTreeSet<_>>()
    };
    match &view.event {
        StepEvent::Plan(PlanStep::Rule { rule, applied, .. }) => {
            let subjects = view
                .parts
                .0
                .iter()
                .filter(|part| part.role == plan::Role::Code)
                .map(|part| &part.text);
            format!("{rule} {applied} {:?}", subjects.collect::<Vec<_>>())
        }
        StepEvent::Plan(step) => format!("{step:?}"),
        StepEvent::Search(SearchStep::Relation { alias, .. }) => alias.to_string(),
        StepEvent::Search(SearchStep::Pair { left, right, .. }) => {
            format!(
                "{:?}",
                std::collections::BTreeSet::from([sorted(left), sorted(right)])
            )
        }
        StepEvent::Search(SearchStep::Memo { set, verdict, .. }) => {
            format!("{set:?} {verdict:?}")
        }
        StepEvent::Search(step) => format!("{step:?}"),
    }
}

impl Tabular for Comparison {
    fn sheet(&self) -> Sheet {
        let [a, b] = &self.sides;
        let mut rows: Vec<_> = self
            .settings
            .iter()
            .map(|(key, [a, b])| vec![json!(key), json!(a), json!(b)])
            .collect();
        rows.push(vec![json!("join tree"), json!(a.tree), json!(b.tree)]);
        rows.push(vec![json!("cost"), json!(a.cost), json!(b.cost)]);
        rows.push(vec![
            json!("operators that differ"),
            json!(a.different.len()),
            json!(b.different.len()),
        ]);
        let mut sheet = Sheet::new(&["", "first", "second"], rows);
        match &self.parting {
            Some([a, b]) => {
                sheet.notes = vec![
                    format!("They part at step {}.", a.step),
                    format!("First:  {}", a.caption),
                    format!("Second: {}", b.caption),
                ]
            }
            None => sheet.notes.push("They make the same decisions.".into()),
        }
        sheet
    }
}
