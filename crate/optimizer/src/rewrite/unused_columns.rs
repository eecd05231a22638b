//! Stops reading and computing the columns that nothing above uses.
//!
//! It would be wrong to drop a column that decides which rows there are, though nobody reads it: a
//! group key, or any column of a UNION, INTERSECT or EXCEPT that compares whole rows.

use plan::{
    Aggregate, BufferId, BufferScan, ColumnId, ColumnSet, Cte, JoinKind, Op, Plan, Result, Scan,
    SetKind, SetOperation,
};

use super::build::needed_below;
use crate::Context;
use crate::pipeline::{Lazy, Mention, Sentence, rules};

rules! {
    UNREAD = "unread_columns": "πa(R(a, b, c)) → πa(R(a))",
    UNCOMPUTED = "uncomputed_columns": "πa(πa,f(x)(A)) → πa(πa(A))",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(prune(plan, &cx.result_columns(), cx))
}

/// `needed` may also hold columns of other subtrees.
fn prune(plan: &Plan, needed: &ColumnSet, cx: &mut Context) -> Plan {
    let narrowed = match &plan.op {
        Op::With(cte) => return prune_cte(plan, cte, needed, cx),
        Op::Join(join) if matches!(join.kind, JoinKind::Mark(mark) if !needed.contains(mark)) => {
            Some(plan.input().clone())
        }
        op => {
            let mut unused = false;
            op.for_each_own_column(&mut |column| unused |= !needed.contains(column));
            if unused {
                narrow(plan, needed, cx)
            } else {
                None
            }
        }
    };
    let narrowed = narrowed.map(|narrowed| {
        let lost = Lazy(|sentence: &mut Sentence| {
            let mut lost = plan.output().clone();
            lost.remove_all(
                if narrowed.id == plan.id || !matches!(plan.op, Op::Project(_)) {
                    narrowed.output()
                } else {
                    needed
                },
            );
            lost.mention(sentence);
        });
        let (rule, sentence) = match plan.op {
            Op::Scan(_) | Op::BufferScan(_) => (
                &UNREAD,
                "Nothing uses {}, so the scan of {} does not read that.",
            ),
            _ => (&UNCOMPUTED, "Nothing uses {}, so {} does not produce that."),
        };
        cx.applied(rule, plan, narrowed.clone(), sentence, &[&lost, plan])
    });
    let plan = match &narrowed {
        Some(replacement) if replacement.id != plan.id => return prune(replacement, needed, cx),
        narrowed => narrowed.as_ref().unwrap_or(plan),
    };
    if plan.inputs.is_empty() {
        return plan.clone();
    }
    let wanted = needed_below(plan, needed);
    plan.map_inputs(&mut |input| prune(input, &wanted, cx))
}

/// The operator without its unused columns, if it can do without any.
fn narrow(plan: &Plan, needed: &ColumnSet, cx: &mut Context) -> Option<Plan> {
    fn used<T: Clone>(items: &[T], needed: &ColumnSet, column: fn(&T) -> ColumnId) -> Vec<T> {
        items
            .iter()
            .filter(|item| needed.contains(column(item)))
            .cloned()
            .collect()
    }
    fn beside<T: Clone>(items: &[T], columns: &[ColumnId], needed: &ColumnSet) -> Vec<T> {
        items
            .iter()
            .zip(columns)
            .filter(|(_, column)| needed.contains(**column))
            .map(|(item, _)| item.clone())
            .collect()
    }
    let op = match &plan.op {
        Op::Scan(scan) => Op::Scan(Scan {
            columns: used(&scan.columns, needed, |column| column.0),
            ..scan.clone()
        }),
        Op::BufferScan(scan) => Op::BufferScan(BufferScan {
            columns: used(&scan.columns, needed, |column| column.0),
            ..scan.clone()
        }),
        Op::Values { columns, rows } => Op::Values {
            columns: beside(columns, columns, needed),
            rows: rows
                .iter()
                .map(|row| beside(row, columns, needed))
                .collect(),
        },
        Op::Project(items) => match used(items, needed, |item| item.column) {
            items if items.iter().all(plan::Assignment::is_pass_through) => {
                return Some(plan.input().clone());
            }
            items => Op::Project(items),
        },
        Op::Window(calls) => match used(calls, needed, |call| call.column) {
            calls if calls.is_empty() => return Some(plan.input().clone()),
            calls => Op::Window(calls),
        },
        Op::Aggregate(aggregate) => match used(&aggregate.aggregates, needed, |call| call.column) {
            calls if calls.len() == aggregate.aggregates.len() => return None,
            calls
                if calls.is_empty()
                    && aggregate.groups.is_empty()
                    && aggregate.grouping_sets.is_none() =>
            {
                return Some(cx.node(
                    Op::Values {
                        columns: Vec::new(),
                        rows: vec![Vec::new()],
                    },
                    [],
                ));
            }
            aggregates => Op::Aggregate(Aggregate {
                aggregates,
                ..aggregate.clone()
            }),
        },
        Op::SetOperation(set)
            if set.all && set.kind == SetKind::Union && set.recursive.is_none() =>
        {
            let sources = set
                .sources
                .iter()
                .map(|source| beside(source, &set.columns, needed))
                .collect();
            Op::SetOperation(SetOperation {
                columns: beside(&set.columns, &set.columns, needed),
                sources,
                ..*set
            })
        }
        Op::SetOperation(_) => {
            cx.declined(
                &UNCOMPUTED,
                plan,
                "Every column of {} stays, used or not: it compares whole rows.",
                &[plan],
            );
            return None;
        }
        _ => return None,
    };
    Some(plan.with_op(op))
}

/// The body goes first, since what its scans still read is what the definition must give.
fn prune_cte(plan: &Plan, cte: &Cte, needed: &ColumnSet, cx: &mut Context) -> Plan {
    let mut body = prune(&plan.inputs[1], needed, cx);
    let mut read = vec![false; cte.columns.len()];
    body.walk(&mut |node| match &node.op {
        Op::BufferScan(scan) if scan.buffer == cte.buffer => {
            scan.columns.iter().for_each(|(_, at)| read[*at] = true)
        }
        _ => {}
    });
    let (kept, lost): (Vec<usize>, Vec<usize>) =
        (0..read.len()).partition(|position| read[*position]);
    let at = |positions: &[usize]| {
        positions
            .iter()
            .map(|position| cte.columns[*position])
            .collect::<Vec<_>>()
    };
    let mut with = plan.clone();
    if !lost.is_empty() {
        body = renumber(&body, cte.buffer, &kept);
        let op = Op::With(Cte {
            columns: at(&kept),
            ..cte.clone()
        });
        with = Plan::new(plan.id, plan.span, op, [plan.input().clone(), body.clone()]);
        with = cx.applied(
            &UNCOMPUTED,
            plan,
            with,
            "No reader of {} uses {}, so that is not kept.",
            &[plan, &at(&lost)],
        );
    }
    with.with_inputs([
        prune(plan.input(), &at(&kept).into_iter().collect(), cx),
        body,
    ])
}

fn renumber(body: &Plan, buffer: BufferId, kept: &[usize]) -> Plan {
    body.transform_up(&mut |node| match &node.op {
        Op::BufferScan(scan) if scan.buffer == buffer => {
            let columns = scan
                .columns
                .iter()
                .map(|&(column, at)| (column, kept.partition_point(|kept| *kept < at)));
            node.with_op(Op::BufferScan(BufferScan {
                columns: columns.collect(),
                ..scan.clone()
            }))
        }
        _ => node,
    })
}
