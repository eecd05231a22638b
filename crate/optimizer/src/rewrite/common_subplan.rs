//! Finds aggregations that occur more than once, and computes each once as a materialized CTE.
//!
//! It would be wrong unless the copies agree in everything but their names, down to the last filter.

use indexmap::IndexMap;
use plan::{Op, Plan, Result};
use rustc_hash::FxBuildHasher;

use super::build::replace_node;
use super::copy::{Renaming, correspondence, fingerprint};
use super::inspect::{find_all, has_node};
use super::share::Shared;
use crate::Context;
use crate::pipeline::rules;

rules! { SHARE = "shared_subplan": "f(A, A) → WITH w AS A: f(w, w)" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let mut plan = plan.clone();
    while let Some((first, copies)) = find_repeat(&plan) {
        plan = share(&plan, first, &copies, cx);
    }
    Ok(plan)
}

/// An aggregation and its copies. Parents come first, so the largest repeat is found before its parts.
fn find_repeat(root: &Plan) -> Option<(&Plan, Vec<(&Plan, Renaming)>)> {
    let aggregates = find_all(root, &|node| matches!(node.op, Op::Aggregate(_)));
    if aggregates.len() < 2 {
        return None;
    }
    let mut alike: IndexMap<u64, Vec<&Plan>, FxBuildHasher> = IndexMap::default();
    for plan in aggregates {
        alike.entry(fingerprint(plan)).or_default().push(plan);
    }
    for plans in alike.values() {
        for (index, &first) in plans.iter().enumerate() {
            let as_copy = |&other| Some((other, correspondence(first, other)?));
            let copies: Vec<_> = plans[index + 1..].iter().filter_map(as_copy).collect();
            if !copies.is_empty() {
                return Some((first, copies));
            }
        }
    }
    None
}

fn share(root: &Plan, first: &Plan, copies: &[(&Plan, Renaming)], cx: &mut Context) -> Plan {
    // Just above all the copies, whatever buffers they read are in scope.
    let holds = |plan: &Plan, part: &Plan| has_node(plan, &|node| node.id == part.id);
    let holds_all = |plan: &&Plan| holds(plan, first) && copies.iter().all(|c| holds(plan, c.0));
    let mut ancestor = root;
    while let Some(input) = ancestor.inputs.iter().find(holds_all) {
        ancestor = input;
    }
    let shared = Shared::new(first, "shared", cx);
    let columns: Vec<_> = first.output().iter().collect();
    let mut body = replace_node(ancestor, first.id, &shared.scan(&columns, cx));
    for (copy, renaming) in copies {
        let theirs: Vec<_> = columns.iter().map(|column| renaming[column]).collect();
        body = replace_node(&body, copy.id, &shared.scan(&theirs, cx));
    }
    let after = shared.around(body, cx);
    let times = copies.len() + 1;
    let sentence = "The plan computes {} {} times over, so it is computed once and kept.";
    let after = cx.applied(&SHARE, ancestor, after, sentence, &[first, &times]);
    replace_node(root, ancestor.id, &after)
}
