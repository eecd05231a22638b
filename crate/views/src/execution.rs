//! Estimate against actual, for every operator of a plan that has run.

use engine::Run;
use engine::execution::{Executed, ResultColumn};
use exec::OperatorMetrics;
use plan::caption::count;
use plan::statistics::q_error;
use plan::{Caption, Link, Name, NodeId, Role};
use serde::Serialize;
use ts_rs::TS;

use crate::plan_tree::PlanNode;

/// From this q-error on, an estimate is bad enough to point at.
const BAD_Q_ERROR: f64 = 10.0;

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OperatorReport {
    pub id: NodeId,
    pub estimate: f64,
    /// `None` for an operator that never ran, such as the probe side of an empty join.
    pub actual: Option<OperatorMetrics>,
    /// `None` unless the operator ran to its end.
    pub q_error: Option<f64>,
    pub is_bad: bool,
}

/// Rows, summed over the operators.
#[derive(Clone, Copy, Debug, Serialize, TS)]
#[ts(rename = "RunWork")]
pub struct Work {
    pub scanned: u64,
    pub built: u64,
    pub probed: u64,
    pub total: u64,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunReport {
    pub plan: PlanNode,
    /// Each after its inputs, and a join's build side before its probe side.
    pub operators: Vec<OperatorReport>,
    /// The first of them whose estimate is bad. The errors above it usually follow from it.
    pub first_misestimate: Option<NodeId>,
    pub caption: Caption,
    pub columns: Vec<ResultColumn>,
    pub row_count: usize,
    pub work: Work,
    pub peak_bytes: usize,
    pub milliseconds: f64,
    /// The tables that were read as empty because no rows were ever loaded into them.
    pub unfilled: Vec<Name>,
}

pub fn report(run: &Run, executed: &Executed) -> RunReport {
    let (metrics, estimator) = (&executed.metrics, run.estimator());
    let plan = PlanNode::of(run.plan(), run.ids(), run.text(), &mut |node| {
        estimator.rows(node)
    });
    let mut nodes = Vec::new();
    in_running_order(&plan, &mut nodes);
    let mut operators = Vec::new();
    for node in &nodes {
        let actual = metrics.operator(node.id).copied();
        let finished = actual.filter(|actual| actual.finished);
        let q_error = finished.map(|actual| q_error(node.rows, actual.rows as f64));
        operators.push(OperatorReport {
            id: node.id,
            estimate: node.rows,
            actual,
            q_error,
            is_bad: q_error.is_some_and(|q| q >= BAD_Q_ERROR),
        });
    }
    let first_bad = operators.iter().position(|operator| operator.is_bad);
    let row_count = executed.rows.table.rows();
    let caption = match first_bad {
        Some(index) => blame(nodes[index], &operators[index]),
        None => praise(&operators),
    };
    RunReport {
        first_misestimate: first_bad.map(|index| operators[index].id),
        work: Work {
            scanned: metrics.total(|operator| operator.scanned),
            built: metrics.total(|operator| operator.built),
            probed: metrics.total(|operator| operator.probed),
            total: metrics.work(),
        },
        columns: executed.rows.columns.clone(),
        peak_bytes: metrics.peak_bytes,
        milliseconds: executed.milliseconds,
        plan,
        operators,
        caption,
        row_count,
        unfilled: run.unfilled_tables(),
    }
}

fn in_running_order<'a>(node: &'a PlanNode, order: &mut Vec<&'a PlanNode>) {
    let mut children: Vec<_> = node.children.iter().collect();
    children.rotate_left(node.build.unwrap_or(0));
    for child in children {
        in_running_order(child, order);
    }
    order.push(node);
}

fn aliases(node: &PlanNode) -> Vec<&str> {
    let below = node.children.iter().flat_map(aliases);
    node.alias.as_deref().into_iter().chain(below).collect()
}

fn blame(node: &PlanNode, operator: &OperatorReport) -> Caption {
    let tables = match &aliases(node)[..] {
        [] => "its input".into(),
        few @ ([_] | [_, _] | [_, _, _]) => few.join(", "),
        many => count(many.len(), "table", "tables"),
    };
    let subject = match node.op {
        "Filter" => format!("the filter on {tables}"),
        _ if node.join.is_some() => format!("the join of {tables}"),
        _ => format!("the {} of {tables}", node.op.to_lowercase()),
    };
    let actual = operator.actual.map_or(0.0, |actual| actual.rows as f64);
    Caption::new("The first bad estimate is ")
        .part(Role::Misestimated, subject)
        .linked(Link::Node(node.id))
        .text(": ")
        .rows(operator.estimate)
        .text(" expected, ")
        .number(actual)
        .text(" found, ")
        .number_as(Role::Strong, operator.q_error.unwrap_or(1.0))
        .text(if actual > operator.estimate {
            " times too low."
        } else {
            " times too high."
        })
}

/// Estimates are products of fractions, so one that is right may differ from the count by this share.
const ROUNDING: f64 = 1e-9;

fn praise(operators: &[OperatorReport]) -> Caption {
    let errors = operators.iter().filter_map(|operator| operator.q_error);
    let worst = errors.fold(1.0, f64::max);
    if worst < 1.0 + ROUNDING {
        return Caption::new("The plan has run, and every estimate was ")
            .strong("right")
            .text(".");
    }
    Caption::new("No estimate was off by more than a factor of ")
        .number_as(Role::Strong, (worst * 100.0).ceil() / 100.0)
        .text(".")
}
