//! Gives scans and joins the methods that the search chose.
//!
//! This comes after every rewrite, and works out for itself in what order each input arrives. So a pass
//! that has disturbed an order can cost the plan a sort, but never a row.

use plan::{ColumnId, Index, Join, JoinKind, JoinMethod, Op, Plan, Scan, Side, SortKey};

use super::Choice;
use crate::Context;
use crate::indexes::{ACCESS_PATH, JOIN_METHOD, SORT_AVOIDED, scan_under};
use crate::properties::equalities::equated_across;
use crate::properties::order::RequiredOrder;
use crate::rewrite::filter_pushdown::Tables;

pub(crate) fn apply(plan: &Plan, cx: &mut Context) -> Plan {
    let plan = plan.map_inputs(&mut |input| apply(input, cx));
    match (&plan.op, cx.findings.choices.get(&plan.id).cloned()) {
        (Op::Scan(scan), Some(Choice::IndexScan(index))) => {
            let name = index.name.clone();
            let indexed = plan.with_op(Op::Scan(Scan {
                index: Some(index),
                ..scan.clone()
            }));
            cx.applied(
                &ACCESS_PATH,
                &plan,
                indexed,
                "{} is read through its index {}.",
                &[&plan, &name],
            )
        }
        (Op::Join(join), Some(choice)) => {
            let (joined, how) = match choice {
                Choice::Merge(columns) => (
                    merge(&plan, join, &columns, cx),
                    "by merging its sorted inputs",
                ),
                Choice::IndexJoin(index) => (
                    looks_up(&plan, join, &index),
                    "by looking each outer row up in the index",
                ),
                _ => (
                    Some(with_method(&plan, join.clone(), JoinMethod::NestedLoop)),
                    "as a nested loop",
                ),
            };
            let Some(joined) = joined else {
                cx.declined(
                    &JOIN_METHOD,
                    &plan,
                    "A later pass changed the inputs of {}, so it hashes.",
                    &[&plan],
                );
                return plan;
            };
            let tables = Tables(&plan);
            cx.applied(
                &JOIN_METHOD,
                &plan,
                joined,
                "The join of {} runs {}, as the search chose.",
                &[&tables, &how],
            )
        }
        (Op::Sort(keys), _) if RequiredOrder::of_keys(keys).is_met_by(plan.input()) => {
            let sentence = "The rows already arrive in that order, so {} is not needed.";
            cx.applied(
                &SORT_AVOIDED,
                &plan,
                plan.input().clone(),
                sentence,
                &[&plan],
            )
        }
        _ => plan,
    }
}

fn with_method(plan: &Plan, join: Join, method: JoinMethod) -> Plan {
    plan.with_op(Op::Join(Join { method, ..join }))
}

/// Each condition that equates a left and a right column, by position.
fn column_keys<'a>(
    plan: &'a Plan,
    join: &'a Join,
) -> impl Iterator<Item = (usize, [ColumnId; 2])> + 'a {
    join.conditions
        .iter()
        .enumerate()
        .filter_map(|(position, condition)| {
            Some((position, equated_across(plan, &condition.expr)?))
        })
}

fn looks_up(plan: &Plan, join: &Join, index: &Index) -> Option<Plan> {
    let (_, scan) =
        scan_under(&plan.inputs[1]).filter(|(_, scan)| scan.index.as_ref() == Some(index))?;
    let first = scan.columns_at(&index.columns).next()?;
    let is_possible = join.build == Side::Right
        && !matches!(join.kind, JoinKind::Right | JoinKind::Full)
        && column_keys(plan, join).any(|(_, [_, right])| right == first);
    is_possible.then(|| with_method(plan, join.clone(), JoinMethod::Index))
}

fn merge(plan: &Plan, join: &Join, columns: &[Vec<ColumnId>; 2], cx: &mut Context) -> Option<Plan> {
    let (probe, build) = (join.build.other().index(), join.build.index());
    let is_chosen =
        |key: &[ColumnId; 2]| columns[0].contains(&key[probe]) && columns[1].contains(&key[build]);
    let (position, key) = column_keys(plan, join).find(|(_, key)| is_chosen(key))?;
    let mut join = join.clone();
    join.conditions[..=position].rotate_right(1);
    let sorted = plan.inputs.iter().zip(key).map(|(input, column)| {
        if RequiredOrder::Ascending(column).is_met_by(input) {
            return input.clone();
        }
        let key = SortKey {
            expr: cx.ids.reference(column),
            descending: false,
            nulls_first: false,
        };
        Plan::new(
            cx.ids.node(),
            join.conditions[0].span,
            Op::Sort(vec![key]),
            [input.clone()],
        )
    });
    let inputs: Vec<Plan> = sorted.collect();
    Some(with_method(plan, join, JoinMethod::Merge).with_inputs(inputs))
}
