//! The Bloom join: each hash join's build side filters the scans below its probe side.

use plan::{Expr, NodeId, Plan};

use super::graph::{JoinGraph, alias_of, may_filter};
use super::place::Sinking;
use super::{BLOOM_JOIN, Pass, Planner, Route};
use crate::pipeline::Lazy;

/// A filter that keeps more than this share of the rows costs more than it saves.
const MOST_KEPT: f64 = 0.5;

impl Planner<'_, '_> {
    /// Lower joins first, so that a higher one's filter can pass through their CREATE_BF.
    pub(super) fn bloom_joins(
        &mut self,
        plan: &Plan,
        graph: &JoinGraph,
        relations: &[NodeId],
        route: &mut Route,
    ) -> Plan {
        if relations.contains(&plan.id) {
            return plan.clone();
        }
        let plan = plan.map_inputs(&mut |input| self.bloom_joins(input, graph, relations, route));
        let Some(join) = plan.as_join().filter(|_| plan.is_hash_join()) else {
            return plan;
        };
        let (build, probe) = (
            &plan.inputs[join.build.index()],
            &plan.inputs[join.build.other().index()],
        );
        let (mut sources, mut targets, mut null_safe) = (Vec::<Expr>::new(), Vec::new(), false);
        for predicate in &join.conditions {
            let Some((left, right)) = plan.join_key(&predicate.expr) else {
                continue;
            };
            if !self.cx.may_fail(left) && !self.cx.may_fail(right) {
                sources.push([left, right][join.build.index()].clone());
                targets.push([left, right][join.build.other().index()].clone());
                null_safe |= predicate
                    .expr
                    .as_comparison()
                    .is_some_and(|(comparison, ..)| comparison.is_null_safe());
            }
        }
        let Some(from) = sources.first().and_then(|key| graph.relation_of(key)) else {
            return plan;
        };
        let source = &route.relations[from].alias.clone();
        if !may_filter(join, join.build) {
            let sentence = "No filter goes from {} to the other side of {}, whose rows are needed with or without a match.";
            if join.domain.is_none() {
                self.cx
                    .declined(&BLOOM_JOIN, &plan, sentence, &[source, &plan]);
            }
            return plan;
        }
        let keeps = self.share(
            build,
            &sources,
            1.0,
            self.domain([(build, &sources), (probe, &targets)]),
        );
        let (created, used) = self.ends(
            (source.clone(), sources),
            (alias_of(probe), targets),
            null_safe,
        );
        let least_rows = self.rows(build) / 2.0;
        let mut landings = Vec::new();
        let filtered = match keeps <= MOST_KEPT {
            true => self.sink(
                probe,
                &Sinking {
                    filter: used,
                    keeps,
                    least_rows,
                    relation: None,
                },
                relations,
                &mut landings,
            ),
            false => probe.clone(),
        };
        let percent = keeps * 100.0;
        if landings.is_empty() {
            let sentence = "A filter on the keys of {} would not repay its cost: it is made from {} rows, and keeps about {}%.";
            self.cx.declined(
                &BLOOM_JOIN,
                &plan,
                sentence,
                &[source, &self.rows(build), &percent],
            );
            return plan;
        }
        let mut peers: Vec<_> = landings
            .iter()
            .filter_map(|landing| Some(route.relations[landing.relation?].alias.clone()))
            .collect();
        peers.dedup();
        let peer = if peers.is_empty() {
            created.peer.clone()
        } else {
            peers.join(" and ").into()
        };
        let created = plan::KeyFilter { peer, ..created };
        route.note(&created, from, Pass::Join, keeps, &landings);
        let keys = created.keys.clone();
        let mut inputs = [filtered, self.create(build, created)];
        inputs.swap(1, join.build.index());
        let targets = Lazy(|sentence| match peers.is_empty() {
            true => sentence.write("its other input", &[]),
            false => sentence.write("{}", &[&peers]),
        });
        let sentence = "The build side of {} sends a filter on {} to {}, where about {}% of the rows should pass.";
        self.cx.applied(
            &BLOOM_JOIN,
            &plan,
            plan.with_inputs(inputs),
            sentence,
            &[&plan, &keys, &targets, &percent],
        )
    }
}
