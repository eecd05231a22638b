//! Stops reading and computing the columns that nothing above uses.
//!
//! It would be wrong to drop a column that decides which rows there are, though nobody reads it: a
//! group key, or any column of a UNION, INTERSECT or EXCEPT that compares whole rows.

use plan::{
    Assignment, BufferId, BufferScan, ColumnId, ColumnSet, Cte, Op, Plan, Result, Scan, SetKind,
};

use super::build::in_place_of;
use super::inspect::readers;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::{difference, needed_below};

rules! {
    UNREAD = "unread_columns": "πa(R(a, b, c)) → πa(R(a))",
    UNCOMPUTED = "uncomputed_columns": "πa(πa,f(x)(A)) → πa(πa(A))",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(prune(plan, &cx.result_columns(), cx))
}

/// `needed` may also hold columns of other subtrees.
fn prune(plan: &Plan, needed: &ColumnSet, cx: &mut Context) -> Plan {
    if let Op::With(cte) = &plan.op {
        return prune_cte(plan, cte, needed, cx);
    }
    let narrowed = narrow(plan, needed, cx).map(|after| report(plan, after, needed, cx));
    let plan = match &narrowed {
        Some(replacement) if replacement.id != plan.id => return prune(replacement, needed, cx),
        Some(narrowed) => narrowed,
        None => plan,
    };
    if plan.inputs.is_empty() {
        return plan.clone();
    }
    let wanted = needed_below(plan, needed);
    plan.map_inputs(&mut |input| prune(input, &wanted, cx))
}

fn report(plan: &Plan, after: Plan, needed: &ColumnSet, cx: &mut Context) -> Plan {
    // A projection that is removed gives way to an input with columns of its own.
    let is_removed = after.id != plan.id && matches!(plan.op, Op::Project(_));
    let kept = if is_removed { needed } else { after.output() };
    let lost = difference(plan.output(), kept);
    if matches!(plan.op, Op::Scan(_) | Op::BufferScan(_)) {
        let sentence = "Nothing uses {}, so the scan of {} does not read that.";
        return cx.applied(&UNREAD, plan, after, sentence, &[&lost, plan]);
    }
    let sentence = "Nothing uses {}, so {} does not produce that.";
    cx.applied(&UNCOMPUTED, plan, after, sentence, &[&lost, plan])
}

/// The operator without its unused columns, if it can do without any.
fn narrow(plan: &Plan, needed: &ColumnSet, cx: &mut Context) -> Option<Plan> {
    let mut uses_all = true;
    plan.op
        .for_each_own_column(&mut |id| uses_all &= needed.contains(id));
    if uses_all {
        return None;
    }
    let mut op = plan.op.clone();
    match &mut op {
        Op::Scan(Scan { columns, .. }) | Op::BufferScan(BufferScan { columns, .. }) => {
            columns.retain(|&(column, _)| {
                needed.contains(column) || cx.findings.notes.leftovers.contains(column)
            });
            if columns.len() == plan.output().len() {
                return None;
            }
        }
        Op::Values { columns, rows } => narrow_rows(columns, rows, needed),
        // A join's only column of its own is a mark.
        Op::Join(_) => return Some(plan.input().clone()),
        Op::Project(items) => {
            items.retain(|item| needed.contains(item.column));
            if items.iter().all(Assignment::is_pass_through) {
                return Some(plan.input().clone());
            }
        }
        Op::Window(calls) => {
            calls.retain(|call| needed.contains(call.column));
            if calls.is_empty() {
                return Some(plan.input().clone());
            }
        }
        Op::Aggregate(aggregate) => {
            let calls = &mut aggregate.aggregates;
            if calls.iter().all(|call| needed.contains(call.column)) {
                return None;
            }
            calls.retain(|call| needed.contains(call.column));
            if calls.is_empty() && aggregate.groups.is_empty() && aggregate.grouping_sets.is_none()
            {
                let (columns, rows) = (Vec::new(), vec![Vec::new()]);
                return Some(cx.node(Op::Values { columns, rows }, []));
            }
        }
        Op::SetOperation(set) => {
            if !set.all || set.kind != SetKind::Union || set.recursive.is_some() {
                let sentence = "Every column of {} stays, used or not: it compares whole rows.";
                cx.declined(&UNCOMPUTED, plan, sentence, &[plan]);
                return None;
            }
            narrow_rows(&mut set.columns, &mut set.sources, needed);
        }
        _ => return None,
    }
    Some(plan.with_op(op))
}

/// Removes the columns that are not needed, and the same positions from each row.
fn narrow_rows<T>(columns: &mut Vec<ColumnId>, rows: &mut [Vec<T>], needed: &ColumnSet) {
    for row in rows {
        let mut columns = columns.iter();
        row.retain(|_| columns.next().is_some_and(|id| needed.contains(*id)));
    }
    columns.retain(|column| needed.contains(*column));
}

/// The body goes first, since what its scans still read is what the definition must give.
fn prune_cte(plan: &Plan, cte: &Cte, needed: &ColumnSet, cx: &mut Context) -> Plan {
    let mut body = prune(&plan.inputs[1], needed, cx);
    let mut is_read = vec![cte.subquery.is_some(); cte.columns.len()];
    for reader in readers(&body, cte.buffer) {
        if let Op::BufferScan(scan) = &reader.op {
            scan.columns.iter().for_each(|(_, at)| is_read[*at] = true);
        }
    }
    let (kept, lost): (Vec<_>, Vec<_>) = (0..is_read.len()).partition(|at| is_read[*at]);
    let columns: Vec<_> = kept.iter().map(|at| cte.columns[*at]).collect();
    let wanted = columns.iter().copied().collect();
    let mut with = plan.clone();
    if !lost.is_empty() {
        body = renumber(&body, cte.buffer, &kept);
        let op = Op::With(Cte {
            columns,
            ..cte.clone()
        });
        with = in_place_of(plan, op, [plan.input().clone(), body.clone()]);
        let lost: Vec<_> = lost.iter().map(|at| cte.columns[*at]).collect();
        let sentence = "No reader of {} uses {}, so that is not kept.";
        with = cx.applied(&UNCOMPUTED, plan, with, sentence, &[plan, &lost]);
    }
    with.with_inputs([prune(plan.input(), &wanted, cx), body])
}

/// Makes the scans of `buffer` read a buffer that holds only the `kept` positions.
fn renumber(body: &Plan, buffer: BufferId, kept: &[usize]) -> Plan {
    body.transform_up(&mut |node| match &node.op {
        Op::BufferScan(scan) if scan.buffer == buffer => {
            let mut scan = scan.clone();
            for (_, position) in &mut scan.columns {
                *position = kept.partition_point(|kept| kept < position);
            }
            node.with_op(Op::BufferScan(scan))
        }
        _ => node,
    })
}
