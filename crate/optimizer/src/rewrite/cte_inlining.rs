//! Drops a CTE that nothing reads, and puts one that is read once where it is read, so that filters and
//! joins can move through it.
//!
//! Inlining is never wrong, but it repeats work: for each of several readers, and for each round of a
//! recursive union.

use plan::{Assignment, ColumnId, Cte, Op, Plan, Result};

use super::build::{readers, replace_node};
use crate::Context;
use crate::pipeline::rules;

rules! {
    DROP = "unused_cte": "WITH w AS A: B → B, if B never reads w",
    INLINE = "inline_cte": "WITH w AS A: B(w) → B(A)",
}

/// Copies of copies grow exponentially, so nothing is copied once the query has had this many operators.
const MOST_OPERATORS: usize = 1000;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(visit(plan, cx))
}

/// The body goes first: dropping a later CTE may leave an earlier one with fewer readers.
fn visit(plan: &Plan, cx: &mut Context) -> Plan {
    let plan = plan.map_inputs(&mut |input| visit(input, cx));
    let Op::With(cte) = &plan.op else { return plan };
    let (definition, body) = (plan.input(), &plan.inputs[1]);
    let scans = readers(body, cte.buffer);
    if scans.is_empty() {
        return cx.applied(
            &DROP,
            &plan,
            body.clone(),
            "Nothing reads {}, so it is never computed.",
            &[&plan],
        );
    }
    let is_trivial = || {
        definition
            .find(&mut |node| !matches!(node.op, Op::Project(_) | Op::Filter(_) | Op::Scan(_)))
            .is_none()
    };
    let repeats = |node: &Plan| {
        matches!(&node.op, Op::SetOperation(set) if set.recursive.is_some())
            && !readers(&node.inputs[1], cte.buffer).is_empty()
    };
    let may_copy = cx.ids.node_count() + scans.len() < MOST_OPERATORS;
    let (inlines, sentence) = match cte.materialized {
        Some(true) => (
            false,
            "{} stays, because the query asks for it to be MATERIALIZED.",
        ),
        _ if body.find(&mut |node| repeats(node)).is_some() => (
            false,
            "{} stays: inside a recursive union it would be computed in every round.",
        ),
        _ if scans.len() == 1 => (
            true,
            "{} is read only once, so its definition takes the reader's place.",
        ),
        Some(false) if may_copy => (
            true,
            "{} is NOT MATERIALIZED, so each reader gets a copy of its definition.",
        ),
        _ if may_copy && is_trivial() => (
            true,
            "{} only reads a table, which costs no more than reading its result: each reader gets a copy.",
        ),
        _ => (
            false,
            "{} has several readers, so it is computed once and kept.",
        ),
    };
    if !inlines {
        cx.declined(&INLINE, &plan, sentence, &[&plan]);
        return plan;
    }
    let mut inlined = body.clone();
    for (index, scan) in scans.into_iter().enumerate() {
        let (source, renaming) = if index == 0 {
            (definition.clone(), None)
        } else {
            let (copy, renaming) = cx.copy(definition);
            (copy, Some(renaming))
        };
        let replacement = read_directly(
            scan,
            cte,
            source,
            &|column| {
                renaming
                    .as_ref()
                    .map_or(column, |renaming| renaming[&column])
            },
            cx,
        );
        inlined = replace_node(&inlined, scan.id, &replacement);
    }
    cx.applied(&INLINE, &plan, inlined, sentence, &[&plan])
}

/// The scan as a projection of `source`.
fn read_directly(
    scan: &Plan,
    cte: &Cte,
    source: Plan,
    renamed: &dyn Fn(ColumnId) -> ColumnId,
    cx: &Context,
) -> Plan {
    let Op::BufferScan(read) = &scan.op else {
        return scan.clone();
    };
    let item = |&(column, position): &(ColumnId, usize)| Assignment {
        column,
        expr: cx.ids.reference(renamed(cte.columns[position])),
    };
    Plan::new(
        scan.id,
        scan.span,
        Op::Project(read.columns.iter().map(item).collect()),
        [source],
    )
}
