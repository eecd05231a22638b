//! Filters on join keys, sent ahead of the joins so that rows with no partner are dropped at their scans.
//!
//! Each filter is a semi-join that may let extra rows through. It is legal wherever the join would
//! have dropped those rows anyway, so estimates choose only which filters are worth sending.

mod bloom_join;
mod graph;
mod passes;
mod place;
mod schedule;

use plan::{BufferId, Expr, KeyFilter, Name, NodeId, Op, Plan, Result};
use serde::Serialize;
use ts_rs::TS;

use self::graph::{JoinGraph, is_join_tree};
use self::place::Landing;
use self::schedule::{Schedule, is_acyclic};
use crate::Context;
use crate::estimate::PlanEstimator;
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
    pub relations: Vec<Stop>,
    /// The pairs of relations that a join links.
    pub links: Vec<(usize, usize)>,
    pub acyclic: bool,
    /// Where the forward pass ends.
    pub root: Option<usize>,
    pub shipments: Vec<Shipment>,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub alias: Name,
    /// With its own filters, and none from elsewhere.
    pub plan: Plan,
    pub rows: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TransferPass")]
pub enum Pass {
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
    pub pass: Pass,
    pub node: NodeId,
    /// The keys that the filter is made from.
    pub source_keys: Vec<Expr>,
    /// The keys as the target names them.
    pub keys: Vec<Expr>,
    /// The share of the target's rows that is expected to pass.
    pub keeps: f64,
}

impl Route {
    fn note(
        &mut self,
        filter: &KeyFilter,
        from: usize,
        pass: Pass,
        keeps: f64,
        landings: &[Landing],
    ) {
        self.shipments.extend(landings.iter().filter_map(
            |Landing {
                 node,
                 relation,
                 keys,
             }| {
                Some(Shipment {
                    filter: filter.id,
                    from,
                    to: (*relation)?,
                    pass,
                    node: *node,
                    source_keys: filter.keys.clone(),
                    keys: keys.clone(),
                    keeps,
                })
            },
        ));
    }
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    if cx.env.settings.transfer.mode == TransferMode::Off {
        return Ok(plan.clone());
    }
    Ok(Planner {
        estimator: cx.estimator(plan),
        cx,
    }
    .visit(plan))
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
        let sizes: Vec<f64> = graph
            .relations
            .iter()
            .map(|relation| self.estimator.rows(unfiltered(&relation.plan)))
            .collect();
        let tree = Schedule::largest_root(&graph, &sizes);
        let stop = |relation: &graph::Relation| Stop {
            alias: relation.alias.clone(),
            plan: relation.plan.clone(),
            rows: self.rows(&relation.plan),
        };
        let mut route = Route {
            relations: graph.relations.iter().map(stop).collect(),
            links: Vec::new(),
            acyclic: is_acyclic(&graph, &tree),
            root: None,
            shipments: Vec::new(),
        };
        let mode = self.cx.env.settings.transfer.mode;
        let schedule = if mode == TransferMode::SmallToLarge {
            Schedule::small_to_large(&graph, &sizes)
        } else {
            tree
        };
        route.links.clone_from(&schedule.links);
        let plan = if mode == TransferMode::BloomJoin {
            let relations: Vec<NodeId> = graph
                .relations
                .iter()
                .map(|relation| relation.plan.id)
                .collect();
            self.bloom_joins(&plan, &graph, &relations, &mut route)
        } else {
            route.root = schedule.order.last().copied();
            self.announce(&plan, &route, mode);
            self.transfer(&plan, &graph, &schedule, &mut route)
        };
        self.cx.findings.add_route(route);
        plan
    }

    /// Plans the joins inside each relation of a join tree.
    fn visit_relations(&mut self, plan: &Plan) -> Plan {
        let sealed = |input: &Plan| {
            plan.as_join().is_some_and(|join| join.domain.is_some()) && input.same(&plan.inputs[1])
        };
        plan.map_inputs(&mut |input| match is_join_tree(input) && !sealed(input) {
            true => self.visit_relations(input),
            false => self.visit(input),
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
        self.cx.report_applied(
            &SCHEDULE,
            plan.id,
            sentence,
            &[&route.relations[route.root.unwrap_or_default()].alias],
        );
    }

    /// With the filters placed so far.
    fn rows(&self, plan: &Plan) -> f64 {
        self.cx
            .findings
            .notes
            .rows(plan.id)
            .unwrap_or_else(|| self.estimator.rows(plan))
    }

    /// How many values a join key takes in all: the more of what its two sides hold before any filter.
    fn domain(&self, sides: [(&Plan, &Vec<Expr>); 2]) -> f64 {
        let distinct = |(plan, keys): (&Plan, &Vec<Expr>)| {
            let holds = |plan: &Plan| keys.iter().all(|key| key.reads_only(plan.output()));
            let lowest = std::iter::successors(Some(plan), |plan| {
                plan.inputs.iter().find(|input| holds(input))
            })
            .last();
            self.estimator.distinct(lowest.unwrap_or(plan), keys)
        };
        sides.into_iter().map(distinct).fold(1.0, f64::max)
    }

    /// The share of a key's domain that `source` holds, once only the share `left` of its rows remains.
    fn share(&self, source: &Plan, keys: &[Expr], left: f64, domain: f64) -> f64 {
        let distinct = self.estimator.distinct(source, keys).max(1.0);
        let repeats = (self.estimator.rows(source) / distinct).max(1.0);
        (distinct * (1.0 - libm::pow(1.0 - left, repeats)) / domain).clamp(1.0 / domain, 1.0)
    }

    /// A new filter, as its source and as its target see it.
    fn ends(
        &mut self,
        source: (Name, Vec<Expr>),
        target: (Name, Vec<Expr>),
        null_safe: bool,
    ) -> (KeyFilter, KeyFilter) {
        let (id, kind) = (self.cx.ids.buffer(), self.cx.env.settings.transfer.kind());
        let end = |keys, peer| KeyFilter {
            id,
            keys,
            peer,
            null_safe,
            kind,
        };
        (end(source.1, target.0), end(target.1, source.0))
    }
}

fn unfiltered(plan: &Plan) -> &Plan {
    if matches!(plan.op, Op::Filter(_) | Op::Project(_)) {
        unfiltered(plan.input())
    } else {
        plan
    }
}
