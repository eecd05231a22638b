//! Filters on join keys, sent ahead of the joins so that rows with no partner are dropped at their scans.
//!
//! Each filter is a semi-join that may let extra rows through. It is legal wherever the join would
//! have dropped those rows anyway, so estimates choose only which filters are worth sending.

mod bloom_join;
mod graph;
mod phases;
mod place;
mod schedule;

use plan::{BufferId, Expr, KeyFilter, Name, NodeId, Op, Plan, Result};
use serde::Serialize;
use ts_rs::TS;

use self::graph::{JoinGraph, Keys, is_join_tree};
use self::place::Arrival;
use self::schedule::{Schedule, is_acyclic};
use crate::Context;
use crate::estimate::PlanEstimator;
use crate::fork::Relation;
use crate::pipeline::rules;
use crate::settings::TransferMode;

rules! {
    BLOOM_JOIN = "bloom_join": "A ⋈ B → (A ⋉ filter(B)) ⋈ B",
    SCHEDULE = "schedule": "join graph → forward pass, backward pass",
    FORWARD = "forward_pass": "B → B ⋉ filter(A)",
    BACKWARD = "backward_pass": "A → A ⋉ filter(B)",
}

/// How filters travel over one tree of joins.
#[derive(Clone, Debug)]
pub struct Route {
    /// Each with its own filters, and none from elsewhere.
    pub relations: Vec<Relation>,
    /// The pairs of relations that a join links.
    pub links: Vec<(usize, usize)>,
    pub acyclic: bool,
    /// Where the forward phase ends.
    pub root: Option<usize>,
    pub shipments: Vec<Shipment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TransferPass")]
pub enum Phase {
    Forward,
    Backward,
    /// From a build side to its probe side.
    Join,
}

/// One filter's arrival at one USE_BF.
#[derive(Clone, Debug)]
pub struct Shipment {
    pub filter: BufferId,
    pub from: usize,
    pub to: usize,
    pub phase: Phase,
    pub node: NodeId,
    /// The keys that the filter is made from.
    pub source_keys: Vec<Expr>,
    /// The keys as the target names them.
    pub keys: Vec<Expr>,
}

impl Route {
    fn note(&mut self, filter: &KeyFilter, from: usize, phase: Phase, arrivals: Vec<Arrival>) {
        for arrival in arrivals {
            if let Some(to) = arrival.relation {
                self.shipments.push(Shipment {
                    filter: filter.id,
                    from,
                    to,
                    phase,
                    node: arrival.node,
                    source_keys: filter.keys.clone(),
                    keys: arrival.keys,
                });
            }
        }
    }
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    if cx.env.settings.transfer.mode == TransferMode::Off {
        return Ok(plan.clone());
    }
    let estimator = cx.estimator(plan);
    Ok(Planner { cx, estimator }.visit(plan))
}

struct Planner<'a, 'cx> {
    cx: &'a mut Context<'cx>,
    /// Of the plan without filters.
    estimator: PlanEstimator<'cx>,
}

impl Planner<'_, '_> {
    fn visit(&mut self, plan: &Plan) -> Plan {
        if !is_join_tree(plan) {
            return plan.map_inputs(&mut |input| self.visit(input));
        }
        let plan = self.visit_relations(plan);
        let graph = JoinGraph::of(&plan, self.cx);
        if graph.classes.is_empty() {
            return plan;
        }
        let size = |relation: &Relation| self.estimator.rows(unfiltered(&relation.plan));
        let sizes: Vec<f64> = graph.relations.iter().map(size).collect();
        let mut schedule = Schedule::largest_root(&graph, &sizes);
        let acyclic = is_acyclic(&graph, &schedule);
        let mode = self.cx.env.settings.transfer.mode;
        if mode == TransferMode::SmallToLarge {
            schedule = Schedule::small_to_large(&graph, &sizes);
        }
        let mut route = Route {
            relations: graph.relations.clone(),
            links: schedule.links.clone(),
            acyclic,
            root: None,
            shipments: Vec::new(),
        };
        let plan = if mode == TransferMode::BloomJoin {
            self.bloom_joins(&plan, &graph, &mut route)
        } else {
            route.root = schedule.order.last().copied();
            self.announce(&plan, &route, mode);
            phases::transfer(self, &plan, &graph, &schedule, &mut route)
        };
        self.cx.findings.add_route(route);
        plan
    }

    /// Plans the joins inside each relation of a join tree.
    fn visit_relations(&mut self, plan: &Plan) -> Plan {
        let has_domain = plan.as_join().is_some_and(|join| join.domain.is_some());
        plan.map_inputs(&mut |input| {
            // What is computed from a domain is a relation, whatever it holds.
            if !is_join_tree(input) || has_domain && input.same(&plan.inputs[1]) {
                return self.visit(input);
            }
            self.visit_relations(input)
        })
    }

    fn announce(&mut self, plan: &Plan, route: &Route, mode: TransferMode) {
        let sentence = match (mode, route.acyclic) {
            (TransferMode::SmallToLarge, _) => {
                "Filters will travel from the smallest table to the largest, {}, and back."
            }
            (_, true) => {
                "The query is acyclic, so filters sent along a join tree to {} and back can drop every row with no partner."
            }
            (_, false) => {
                "The query has a cycle, so filters sent along a spanning tree to {} and back may leave rows with no partner."
            }
        };
        let root = &route.relations[route.root.unwrap_or_default()].alias;
        self.cx
            .report_applied(&SCHEDULE, plan.id, sentence, &[root]);
    }

    /// With the filters placed so far.
    fn rows(&self, plan: &Plan) -> f64 {
        let noted = self.cx.findings.notes.rows(plan.id);
        noted.unwrap_or_else(|| self.estimator.rows(plan))
    }

    fn set_rows(&mut self, plan: &Plan, rows: f64) {
        self.cx.findings.notes.set_rows(plan.id, rows);
    }

    /// The distinct values of `keys` before any filter.
    fn domain(&self, mut plan: &Plan, keys: &[Expr]) -> f64 {
        let has_keys = |input: &&Plan| keys.iter().all(|key| key.reads_only(input.output()));
        while let Some(input) = plan.inputs.iter().find(has_keys) {
            plan = input;
        }
        self.estimator.distinct(plan, keys).max(1.0)
    }

    /// The selectivity of a filter is the share of the keys' domain that its source holds, when only the
    /// fraction `left` of the source's rows remains.
    fn selectivity(&self, source: &Plan, target: &Plan, keys: &Keys, left: f64) -> f64 {
        let of_source = self.domain(source, &keys.source);
        let domain = of_source.max(self.domain(target, &keys.target));
        let distinct = self.estimator.distinct(source, &keys.source).max(1.0);
        let repeats = (self.estimator.rows(source) / distinct).max(1.0);
        (distinct * (1.0 - libm::pow(1.0 - left, repeats)) / domain).clamp(1.0 / domain, 1.0)
    }

    /// A new filter, as its source creates it and as its target uses it.
    fn new_filter(&mut self, source: &Name, target: &Name, keys: Keys) -> [KeyFilter; 2] {
        let (id, kind) = (self.cx.ids.buffer(), self.cx.env.settings.transfer.kind());
        let null_safe = keys.null_safe;
        let end = |keys, peer: &Name| KeyFilter {
            id,
            keys,
            peer: peer.clone(),
            null_safe,
            kind,
        };
        [end(keys.source, target), end(keys.target, source)]
    }
}

fn unfiltered(plan: &Plan) -> &Plan {
    match plan.op {
        Op::Filter(_) | Op::Project(_) => unfiltered(plan.input()),
        _ => plan,
    }
}
