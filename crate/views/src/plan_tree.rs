//! A plan as a tree of boxes.

use std::collections::{BTreeSet, HashSet};
use std::iter::zip;

use plan::{Expr, Identities, Name, NodeId, Op, Plan, Predicate, PredicateId, Side, TextRange};
use serde::Serialize;
use ts_rs::TS;

/// The plan as of one step.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanView {
    pub root: PlanNode,
    /// The filters that pushdown is carrying.
    pub bag: Vec<PlanDetail>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanNode {
    /// The same in every step, so that the node can travel.
    pub id: NodeId,
    /// `Scan`, `Filter`, `HashJoin`, …
    pub op: &'static str,
    pub title: String,
    /// Of a scan.
    pub alias: Option<Name>,
    /// A join's kind: `inner`, `left`, `semi`, …
    pub join: Option<&'static str>,
    /// Which child of a join builds.
    pub build: Option<usize>,
    pub details: Vec<PlanDetail>,
    /// The estimate.
    pub rows: f64,
    /// Until its first row and its last, if it is an operator of EXPLAIN.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub cost: Option<[f64; 2]>,
    pub range: Option<TextRange>,
    pub children: Vec<PlanNode>,
}

/// A predicate, column, aggregate or sort key of an operator.
#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanDetail {
    pub text: String,
    /// Without table names, unless two of a condition's columns would then read alike.
    pub short: String,
    pub predicate: Option<PredicateId>,
    pub range: Option<TextRange>,
}

impl PlanDetail {
    pub fn of(predicate: &Predicate, ids: &Identities, query: &str) -> PlanDetail {
        PlanDetail {
            predicate: Some(predicate.id),
            range: TextRange::of(predicate.span, query),
            ..PlanDetail::unwritten(&predicate.expr, ids)
        }
    }

    /// A condition that has no place in the query.
    pub(crate) fn unwritten(condition: &Expr, ids: &Identities) -> PlanDetail {
        let text = ids.qualified().expr(condition);
        PlanDetail {
            short: if has_namesakes(condition, ids) {
                text.clone()
            } else {
                ids.bare().expr(condition)
            },
            text,
            predicate: None,
            range: None,
        }
    }
}

/// Whether a condition reads two columns of one name, as `a.id = b.id` does.
fn has_namesakes(condition: &Expr, ids: &Identities) -> bool {
    let columns = condition.columns();
    let names: HashSet<_> = columns.iter().map(|column| &ids[column].name).collect();
    names.len() < columns.len()
}

impl PlanNode {
    pub fn of(
        plan: &Plan,
        ids: &Identities,
        query: &str,
        rows: &mut dyn FnMut(&Plan) -> f64,
    ) -> PlanNode {
        // Inputs first: an estimate then finds theirs known, and does not recurse down a deep plan.
        let children = plan
            .inputs
            .iter()
            .map(|input| PlanNode::of(input, ids, query, rows))
            .collect();
        PlanNode::over(children, plan, ids, query, rows(plan))
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> Vec<&PlanNode> {
        let below = self.children.iter().flat_map(PlanNode::nodes);
        [self].into_iter().chain(below).collect()
    }

    /// Of the scans below it, in alphabetical order.
    pub fn aliases(&self) -> BTreeSet<Name> {
        let nodes = self.nodes().into_iter();
        nodes.filter_map(|node| node.alias.clone()).collect()
    }

    /// Kept out of `of`, so that its many locals are not on the stack once for each level.
    #[inline(never)]
    fn over(
        children: Vec<PlanNode>,
        plan: &Plan,
        ids: &Identities,
        query: &str,
        rows: f64,
    ) -> PlanNode {
        let join = plan.as_join();
        let test = join.and_then(|join| join.test.as_ref());
        let mut predicates = plan.op.predicates().iter().chain(test);
        let mut details = Vec::new();
        for (text, short) in zip(ids.qualified().details(plan), ids.bare().details(plan)) {
            let predicate = predicates.next();
            let needs_tables = predicate.is_some_and(|own| has_namesakes(&own.expr, ids));
            details.push(PlanDetail {
                short: if needs_tables { text.clone() } else { short },
                text,
                predicate: predicate.map(|predicate| predicate.id),
                range: predicate.and_then(|predicate| TextRange::of(predicate.span, query)),
            });
        }
        PlanNode {
            id: plan.id,
            op: plan.op_name(),
            title: plan.title(),
            alias: match &plan.op {
                Op::Scan(scan) => Some(scan.alias.clone()),
                Op::BufferScan(scan) => Some(scan.alias.clone()),
                _ => None,
            },
            join: join.map(|join| join.kind.name()),
            build: join.map(|join| Side::index(join.build)),
            details,
            rows,
            cost: None,
            range: TextRange::of(plan.span, query),
            children,
        }
    }
}
