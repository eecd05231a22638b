//! From the figures that an engine prints to totals, and which of those are true row counts.
//!
//! PostgreSQL prints averages for one loop, and counts each parallel worker as a loop. Workers that divide a table
//! among themselves add up; those that each read all of it do not.

use plan::statistics::q_error;

use super::{RealNode, Role};

const STOPPED: &str = "may have been stopped early";
const REPEATED: &str = "run again for each outer row";
const NEVER_RUN: &str = "never run";
const NARROWED: &str = "may be narrowed by a filter from above";

/// `inclusive` says that a node's time includes its inputs'.
pub fn measure(root: &mut RealNode, inclusive: bool) {
    visit(root, None, 1.0, inclusive);
    if !inclusive {
        mark_narrowed(root, &[]);
    }
}

/// Whether the node's workers each make a part of its rows.
fn is_divided(node: &RealNode) -> bool {
    node.role != Role::Gather && (node.is_parallel || node.inputs().next().is_some_and(is_divided))
}

impl RealNode {
    pub fn inputs(&self) -> impl Iterator<Item = &RealNode> {
        self.children.iter().filter(|child| !child.is_subplan)
    }
}

/// Gives the time that passed in the node and below it.
fn visit(node: &mut RealNode, caveat: Option<&'static str>, workers: f64, inclusive: bool) -> f64 {
    let caveat = if node.loops == 0.0 {
        Some(NEVER_RUN)
    } else {
        caveat
    };
    let copies = if is_divided(node) || caveat == Some(REPEATED) {
        1.0
    } else {
        workers
    };
    let repeats = (node.loops / copies).max(1.0);
    node.estimate = node.estimate.map(|rows| rows * repeats);
    node.actual = node.actual.map(|rows| (rows * repeats).round());
    if let Some(actual) = node.actual {
        node.caveat = caveat;
        if matches!(caveat, None | Some(REPEATED)) {
            node.error = node.estimate.map(|estimate| q_error(estimate, actual));
        }
    }

    // A hash join stops at once if one of its inputs is empty.
    let has_empty_input = node.inputs().any(|input| input.actual == Some(0.0));
    let (role, loops, mut position, mut below) = (&node.role, node.loops, 0, 0.0);
    for child in &mut node.children {
        let passed = match (role, position) {
            _ if child.is_subplan => Some(if child.loops > 1.0 { REPEATED } else { STOPPED }),
            _ if caveat == Some(REPEATED) => caveat,
            (Role::NestedLoop, 1) => Some(REPEATED),
            (Role::Limit | Role::MergeJoin, _) => Some(STOPPED),
            (Role::HashJoin, 0) if has_empty_input && child.actual != Some(0.0) => Some(STOPPED),
            (Role::Store | Role::Aggregate, _) | (Role::HashJoin, 1) => None,
            _ => caveat,
        };
        position += usize::from(!child.is_subplan);
        let workers = if *role == Role::Gather {
            (child.loops / loops.max(1.0)).max(1.0)
        } else {
            workers
        };
        below += visit(child, passed, workers, inclusive);
    }
    let Some(time) = node.milliseconds else {
        return 0.0;
    };
    let elapsed = time * (node.loops / workers).max(1.0);
    let inputs = if inclusive { below } else { 0.0 };
    node.milliseconds = Some((elapsed - inputs).max(0.0));
    elapsed
}

/// DuckDB derives filters on join keys, from statistics and while it runs, and does not tell them from the user's.
/// So a node that filters on a key of some join `above` it may have fewer rows than it would alone.
/// Gives the words of the filters in the node and below it.
fn mark_narrowed(node: &mut RealNode, above: &[String]) -> Vec<String> {
    let (keys, mut filtered) = ([above, &node.keys].concat(), node.filtered.clone());
    for child in &mut node.children {
        filtered.append(&mut mark_narrowed(child, &keys));
    }
    if node.actual.is_some() && filtered.iter().any(|word| above.contains(word)) {
        (node.caveat, node.error) = (Some(NARROWED), None);
    }
    filtered
}
