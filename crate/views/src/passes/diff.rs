//! Two plans side by side, an operator to a line.

use engine::Run;
use plan::{Identities, NodeId, Plan};
use rustc_hash::FxHashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::plan_tree::PlanNode;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LineChange")]
pub enum Change {
    Same,
    Removed,
    Added,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DiffLine {
    pub change: Change,
    pub depth: usize,
    pub text: String,
    pub node: NodeId,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanDiff {
    pub before: PlanNode,
    pub after: PlanNode,
    pub lines: Vec<DiffLine>,
}

impl PlanDiff {
    /// Each plan comes with the run that names its columns.
    pub(super) fn between(before: (&Plan, &Run), after: (&Plan, &Run)) -> PlanDiff {
        let [old, new] = [before, after].map(|(plan, run)| lines(plan, run.ids()));
        let [before, after] = [before, after]
            .map(|(plan, run)| PlanNode::of(plan, run.ids(), run.text(), &mut |_| f64::NAN));
        let (mut lines, mut from) = (Vec::new(), (0, 0));
        let end = (old.len(), new.len());
        for (at_old, at_new) in unchanged(&old, &new).into_iter().chain([end]) {
            let (removed, added) = (&old[from.0..at_old], &new[from.1..at_new]);
            for (change, changed) in [(Change::Removed, removed), (Change::Added, added)] {
                lines.extend(changed.iter().cloned().map(|l| DiffLine { change, ..l }));
            }
            lines.extend(new.get(at_new).cloned());
            from = (at_old + 1, at_new + 1);
        }
        PlanDiff {
            before,
            after,
            lines,
        }
    }
}

pub(super) fn lines(plan: &Plan, ids: &Identities) -> Vec<DiffLine> {
    fn add(plan: &Plan, depth: usize, ids: &Identities, lines: &mut Vec<DiffLine>) {
        let mut text = ids.qualified().line(plan);
        if let Some(join) = plan.as_join().filter(|join| !join.dropped.is_empty()) {
            let dropped = join.dropped.iter().map(|id| ids.qualified().column(id));
            text += &format!("; drops {}", dropped.collect::<Vec<_>>().join(", "));
        }
        lines.push(DiffLine {
            change: Change::Same,
            depth,
            text,
            node: plan.id,
        });
        for input in &plan.inputs {
            add(input, depth + 1, ids, lines);
        }
    }
    let mut lines = Vec::new();
    add(plan, 0, ids, &mut lines);
    lines
}

/// The positions of the most lines that read the same, in the same order: the longest increasing run
/// among the old positions of the new lines.
fn unchanged(old: &[DiffLine], new: &[DiffLine]) -> Vec<(usize, usize)> {
    let mut positions: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (position, line) in old.iter().enumerate().rev() {
        positions.entry(&line.text).or_default().push(position);
    }
    // Each match, with the one before it; and for each length, the match that ends the lowest such run.
    let mut matches: Vec<((usize, usize), Option<usize>)> = Vec::new();
    let mut ends: Vec<usize> = Vec::new();
    for (at_new, line) in new.iter().enumerate() {
        let Some(at_old) = positions.get_mut(&*line.text).and_then(Vec::pop) else {
            continue;
        };
        let length = ends.partition_point(|end| matches[*end].0.0 < at_old);
        matches.push(((at_old, at_new), ends[..length].last().copied()));
        ends.splice(length..ends.len().min(length + 1), [matches.len() - 1]);
    }
    let mut run: Vec<_> = std::iter::successors(ends.last().copied(), |at| matches[*at].1)
        .map(|at| matches[at].0)
        .collect();
    run.reverse();
    run
}
