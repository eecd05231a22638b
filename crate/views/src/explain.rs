//! The chosen plan as PostgreSQL's EXPLAIN shows it, with the terms of each operator's cost.

use std::hash::BuildHasher;

use engine::Run;
use io::export::explain::{counts, details, is_disabled};
use plan::NodeId;
use plan::physical::Node;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use ts_rs::TS;

use crate::formula::{Formula, FormulaTerm};
use crate::plan_tree::{PlanDetail, PlanNode};

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExplainView {
    pub root: PlanNode,
    /// The operator that adds most to the costs of its inputs.
    pub dearest: NodeId,
    /// What PostgreSQL's planner would do in this query and ours does not. With any, its plan may be another.
    pub not_modelled: Vec<String>,
}

/// `None` unless the cost model has chosen every operator.
pub fn explained(run: &Run) -> Option<ExplainView> {
    let root = &run.findings().whole_plan()?.root;
    let nodes = numbered(root);
    let own_cost =
        |node: &Node| node.cost.total - node.children.iter().map(|it| it.cost.total).sum::<f64>();
    let (dearest, _) = nodes
        .iter()
        .max_by(|a, b| own_cost(a.1).total_cmp(&own_cost(b.1)))?;
    Some(ExplainView {
        root: drawn(root, root, run, &mut nodes.iter().map(|(id, _)| *id)),
        dearest: *dearest,
        not_modelled: run.gaps(),
    })
}

pub fn formula(run: &Run, id: NodeId) -> Option<Formula> {
    let nodes = numbered(&run.findings().whole_plan()?.root);
    let (_, node) = nodes.into_iter().find(|(own, _)| *own == id)?;
    let mut terms = FormulaTerm::of_those_spent(&node.terms);
    // They name the paths of a search, which this plan has left behind.
    terms.iter_mut().for_each(|term| term.input = None);
    Some(Formula {
        plan: node.title(str::to_string),
        rows: node.rows,
        pages: None,
        terms,
        cost: node.cost.total,
        startup: Some(node.cost.startup),
        sort: None,
    })
}

/// Parents first. An operator keeps its id when a belief moves, and so does a scan or a join that changes its method.
fn numbered(root: &Node) -> Vec<(NodeId, &Node)> {
    let mut all: Vec<(NodeId, &Node)> = Vec::new();
    root.walk(&mut |node| {
        let role = match (&node.alias, node.join) {
            (Some(alias), _) => alias,
            (None, Some(_)) => "",
            (None, None) => node.operator.node_type(),
        };
        let mut id = FxBuildHasher.hash_one((role, node.level, node.relations)) as u32 / 2;
        while all.iter().any(|(taken, _)| taken.0 == id) {
            id += 1;
        }
        all.push((NodeId(id), node));
    });
    all
}

fn drawn(node: &Node, root: &Node, run: &Run, ids: &mut dyn Iterator<Item = NodeId>) -> PlanNode {
    let id = ids.next().expect("every operator is numbered");
    let mut lines: Vec<String> = details(node, root, run.ids())
        .into_iter()
        .map(|(label, items)| format!("{label}: {}", items.join(", ")))
        .collect();
    lines.extend(counts(node).map(|(label, count)| format!("{label}: {count}")));
    lines.extend((node.batches > 1.0).then(|| format!("Batches: {}", node.batches)));
    lines.extend(is_disabled(node).then(|| "Disabled: true".into()));
    let detail = |text: String| PlanDetail {
        short: text.clone(),
        text,
        predicate: None,
        range: None,
    };
    let title = node.title(str::to_string);
    PlanNode {
        id,
        op: node.operator.node_type(),
        title: match &node.subplan {
            Some(subplan) => format!("{}: {title}", subplan.name),
            None => title,
        },
        alias: node.alias.clone().or(node.stands_for.clone()),
        join: None,
        build: None,
        details: lines.into_iter().map(detail).collect(),
        rows: node.rows,
        cost: Some([node.cost.startup, node.cost.total]),
        range: None,
        children: node
            .children
            .iter()
            .map(|child| drawn(child, root, run, ids))
            .collect(),
    }
}
