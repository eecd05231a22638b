//! Drops a CTE that nothing reads, and puts one that is read once where it is read, so that filters and
//! joins can move through it.
//!
//! Inlining is never wrong, but it repeats work: for each of several readers, and for each round of a
//! recursive union.

use plan::{Cte, Op, Plan, Result};

use super::build::{in_place_of, replace_node};
use super::copy::Renaming;
use super::inspect::{has_node, is_recursion, readers};
use crate::Context;
use crate::pipeline::rules;

rules! {
    DROP = "unused_cte": "WITH w AS A: B → B, if B never reads w",
    INLINE = "inline_cte": "WITH w AS A: B(w) → B(A)",
}

/// Copies of copies grow exponentially, so nothing is copied once the query has had this many operators.
const MOST_OPERATORS: usize = 1000;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    // The body goes first: dropping a later CTE may leave an earlier one with fewer readers.
    Ok(plan.transform_up(&mut |plan| inline_cte(&plan, cx).unwrap_or(plan)))
}

fn inline_cte(plan: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::With(cte) = &plan.op else { return None };
    if cte.subquery.is_some() {
        return None;
    }
    let mut body = plan.inputs[1].clone();
    let scans = readers(&plan.inputs[1], cte.buffer);
    if scans.is_empty() {
        let sentence = "Nothing reads {}, so it is never computed.";
        return Some(cx.applied(&DROP, plan, body, sentence, &[plan]));
    }
    let sentence = match decide(plan, cte, scans.len(), cx) {
        Decision::Inline(sentence) => sentence,
        Decision::Keep(sentence) => {
            cx.declined(&INLINE, plan, sentence, &[plan]);
            return None;
        }
    };
    for (index, scan) in scans.into_iter().enumerate() {
        let Op::BufferScan(read) = &scan.op else {
            continue;
        };
        // The first reader takes the definition itself.
        let (source, renaming) = match index {
            0 => (plan.input().clone(), Renaming::default()),
            _ => cx.copy(plan.input()),
        };
        let mut items = Vec::new();
        for &(column, position) in &read.columns {
            let stored = cte.columns[position];
            items.push(cx.assign(column, *renaming.get(&stored).unwrap_or(&stored)));
        }
        let projection = in_place_of(scan, Op::Project(items), [source]);
        body = replace_node(&body, scan.id, &projection);
    }
    Some(cx.applied(&INLINE, plan, body, sentence, &[plan]))
}

/// Each with the sentence that says why.
enum Decision {
    Inline(&'static str),
    Keep(&'static str),
}

fn decide(plan: &Plan, cte: &Cte, scans: usize, cx: &Context) -> Decision {
    use Decision::{Inline, Keep};
    let repeats =
        |node: &Plan| is_recursion(node) && !readers(&node.inputs[1], cte.buffer).is_empty();
    let is_costly = |node: &Plan| !matches!(node.op, Op::Project(_) | Op::Filter(_) | Op::Scan(_));
    let may_copy = cx.ids.node_count() + scans < MOST_OPERATORS;
    if cte.materialized == Some(true) {
        Keep("{} stays, because the query asks for it to be MATERIALIZED.")
    } else if has_node(&plan.inputs[1], &repeats) {
        Keep("{} stays: inside a recursive union it would be computed in every round.")
    } else if scans == 1 {
        Inline("{} is read only once, so its definition takes the reader's place.")
    } else if may_copy && cte.materialized == Some(false) {
        Inline("{} is NOT MATERIALIZED, so each reader gets a copy of its definition.")
    } else if may_copy && !cx.rewrites_as_postgres() && !has_node(plan.input(), &is_costly) {
        Inline(
            "{} only reads a table, which costs no more than reading its result: each reader gets a copy.",
        )
    } else {
        Keep("{} has several readers, so it is computed once and kept.")
    }
}
