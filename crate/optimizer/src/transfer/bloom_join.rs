//! The Bloom join: each hash join's build side filters the scans below its probe side.

use plan::{Join, Name, Plan};

use super::graph::{JoinGraph, Keys, alias_of, may_filter};
use super::place::Pushdown;
use super::{BLOOM_JOIN, Phase, Planner, Route};
use crate::pipeline::{Lazy, Rows};

/// A filter whose selectivity is above this costs more than it saves.
const WEAKEST: f64 = 0.5;

impl Planner<'_, '_> {
    /// Lower joins first, so that a higher one's filter can pass through their CREATE_BF.
    pub(super) fn bloom_joins(
        &mut self,
        plan: &Plan,
        graph: &JoinGraph,
        route: &mut Route,
    ) -> Plan {
        if graph.relations.iter().any(|it| it.plan.id == plan.id) {
            return plan.clone();
        }
        let plan = plan.map_inputs(&mut |input| self.bloom_joins(input, graph, route));
        self.bloom_join(&plan, graph, route).unwrap_or(plan)
    }

    /// `None` if no filter is to be sent.
    fn bloom_join(&mut self, plan: &Plan, graph: &JoinGraph, route: &mut Route) -> Option<Plan> {
        if !plan.is_hash_join() {
            return None;
        }
        let join = plan.as_join()?;
        let [build, probe] = [join.build, join.build.other()].map(|it| &plan.inputs[it.index()]);
        let keys = self.keys_of(plan, join);
        let from = graph.relation_of(keys.source.first()?)?;
        let source = &graph.relations[from].alias;
        if !may_filter(join, join.build) {
            if join.domain.is_none() {
                let sentence = "No filter goes from {} to the other side of {}, whose rows are needed with or without a match.";
                self.cx
                    .declined(&BLOOM_JOIN, plan, sentence, &[source, plan]);
            }
            return None;
        }

        let (selectivity, rows) = (self.selectivity(build, probe, &keys, 1.0), self.rows(build));
        let [mut created, used] = self.new_filter(source, &alias_of(probe), keys);
        let keys = used.keys.clone();
        let mut pushdown = Pushdown {
            filter: used,
            selectivity,
            least_rows: rows / 2.0,
            relations: &graph.relations,
            arrivals: Vec::new(),
        };
        let mut filtered = probe.clone();
        if selectivity <= WEAKEST {
            filtered = self.push_down(probe, &mut pushdown, keys, None);
        }
        let percent = selectivity * 100.0;
        if pushdown.arrivals.is_empty() {
            let sentence = "A filter on the keys of {} would not repay its cost: it is made from {}, and keeps about {}%.";
            self.cx.declined(
                &BLOOM_JOIN,
                plan,
                sentence,
                &[source, &Rows(rows), &percent],
            );
            return None;
        }

        let reached = pushdown.arrivals.iter().filter_map(|it| it.relation);
        let mut peers: Vec<Name> = reached
            .map(|at| graph.relations[at].alias.clone())
            .collect();
        peers.dedup();
        if !peers.is_empty() {
            created.peer = peers.join(" and ").into();
        }
        route.note(&created, from, Phase::Join, pushdown.arrivals);
        let keys = created.keys.clone();
        let mut inputs = [filtered, self.create(build, created)];
        inputs.swap(1, join.build.index());
        let targets = Lazy(|sentence| match peers[..] {
            [] => sentence.write("its other input", &[]),
            _ => sentence.write("{}", &[&peers]),
        });
        let sentence = "The build side of {} sends a filter on {} to {}, where about {}% of the rows should pass.";
        let after = plan.with_inputs(inputs);
        Some(self.cx.applied(
            &BLOOM_JOIN,
            plan,
            after,
            sentence,
            &[plan, &keys, &targets, &percent],
        ))
    }

    /// The keys of a join that are safe to compute early, from its build side to its probe side.
    fn keys_of(&self, plan: &Plan, join: &Join) -> Keys {
        let mut keys = Keys::default();
        for predicate in &join.conditions {
            if let Some((left, right)) = plan.join_key(&predicate.expr)
                && let Some((comparison, ..)) = predicate.expr.as_comparison()
                && !self.cx.may_fail(left)
                && !self.cx.may_fail(right)
            {
                let (sides, build) = ([left, right], join.build.index());
                keys.push(sides[build], sides[1 - build], comparison.is_null_safe());
            }
        }
        keys
    }
}
