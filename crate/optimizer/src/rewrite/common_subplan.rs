//! Finds aggregations that occur more than once, and computes each once as a materialized CTE.
//!
//! It would be wrong unless the copies agree in everything but their names, down to the last filter.

use indexmap::IndexMap;
use plan::{Op, Plan, Result};
use rustc_hash::FxBuildHasher;

use super::build::replace_node;
use super::copy::{correspondence, fingerprint};
use super::share::Shared;
use crate::Context;
use crate::pipeline::rules;

rules! { SHARE = "shared_subplan": "f(A, A) → WITH w AS A: f(w, w)" }

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let mut plan = plan.clone();
    while let Some(shared) = share_first(&plan, cx) {
        plan = shared;
    }
    Ok(plan)
}

/// Parents come first, so the largest repeat is found before its parts.
fn share_first(root: &Plan, cx: &mut Context) -> Option<Plan> {
    let mut aggregates = Vec::new();
    root.walk(&mut |node| aggregates.extend(matches!(node.op, Op::Aggregate(_)).then_some(node)));
    (aggregates.len() > 1).then_some(())?;
    let mut alike: IndexMap<u64, Vec<&Plan>, FxBuildHasher> = IndexMap::default();
    aggregates.into_iter().for_each(|aggregate| {
        alike
            .entry(fingerprint(aggregate))
            .or_default()
            .push(aggregate)
    });
    let mut candidates = alike
        .values()
        .flat_map(|plans| (1..plans.len()).map(|rest| (plans[rest - 1], &plans[rest..])));
    let (first, copies) = candidates.find_map(|(first, rest)| {
        let copies: Vec<_> = rest
            .iter()
            .filter_map(|&other| Some((other, correspondence(first, other)?)))
            .collect();
        (!copies.is_empty()).then_some((first, copies))
    })?;

    // Just above all the copies, whatever buffers they read are in scope.
    let holds_all = |plan: &Plan| {
        copies
            .iter()
            .map(|copy| copy.0)
            .chain([first])
            .all(|copy| plan.find(&mut |node| node.id == copy.id).is_some())
    };
    let mut ancestor = root;
    while let Some(input) = ancestor.inputs.iter().find(|input| holds_all(input)) {
        ancestor = input;
    }
    let shared = Shared::new(first, "shared", cx);
    let columns: Vec<_> = first.output().iter().collect();
    let mut body = replace_node(ancestor, first.id, &shared.scan(&columns, cx));
    for (copy, renaming) in &copies {
        let theirs: Vec<_> = columns.iter().map(|column| renaming[column]).collect();
        body = replace_node(&body, copy.id, &shared.scan(&theirs, cx));
    }
    let after = shared.around(body, cx);
    let after = cx.applied(
        &SHARE,
        ancestor,
        after,
        "The plan computes {} {} times over, so it is computed once and kept.",
        &[first, &(copies.len() + 1)],
    );
    Some(replace_node(root, ancestor.id, &after))
}
