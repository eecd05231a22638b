//! Weakens an outer join whose padded rows something above is sure to reject, and turns one of which only
//! the padded rows are wanted into an anti join.
//!
//! It would be wrong for a test that accepts NULL, such as IS DISTINCT FROM or a COALESCE. And `x IS NULL`
//! picks out the padded rows only if x cannot be NULL in a row that matched.

use plan::{Expr, ExprKind, JoinKind, Op, Plan, Result, Side};

use super::build::{in_place_of, inline, with_kind, with_predicates};
use super::filter_pushdown::push_down;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::columns::reads;
use crate::properties::nulls::{column_never_null, rejects_null, rejects_null_in};

rules! {
    WEAKEN = "weaken_outer_join": "σp(A FULL JOIN B) → σp(A LEFT JOIN B), if p rejects A's NULLs",
    TO_ANTI = "outer_to_anti": "σ b IS NULL (A LEFT JOIN B) → A ANTI JOIN B",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let simplified = visit(plan, &[], cx);
    if simplified.same(plan) {
        return Ok(simplified);
    }
    Ok(push_down(&simplified, &simplified, cx))
}

/// A row of `plan` that fails any of `tests` has no effect on the result.
fn visit(plan: &Plan, tests: &[Expr], cx: &mut Context) -> Plan {
    let mut plan = plan.clone();
    for side in [Side::Left, Side::Right] {
        plan = weaken(&plan, side, tests, cx).unwrap_or(plan);
    }
    let mut inputs = plan.inputs.clone();
    for (index, input) in inputs.iter_mut().enumerate() {
        if !input.inputs.is_empty() {
            *input = visit(input, &tests_below(&plan, index, tests), cx);
        }
    }
    let plan = plan.with_inputs(inputs);
    to_anti(&plan, cx).unwrap_or(plan)
}

/// The tests that a row of one input must pass to matter, if those of `plan` must pass `above`.
fn tests_below(plan: &Plan, input: usize, above: &[Expr]) -> Vec<Expr> {
    let own = plan.op.predicates().iter().map(|p| p.expr.clone());
    let mut tests = Vec::new();
    match &plan.op {
        Op::Filter(_) | Op::Sort(_) => {
            tests.extend_from_slice(above);
            tests.extend(own);
        }
        Op::Project(items) => tests.extend(above.iter().filter_map(|test| inline(test, items))),
        Op::Join(join) => {
            let side = [Side::Left, Side::Right][input];
            // On a padded side, a row that is removed would come back as NULLs.
            if plan.op.passed_inputs().contains(&input) && !join.kind.pads(side) {
                tests.extend_from_slice(above);
            }
            if !keeps_unmatched(join.kind, side) {
                tests.extend(own);
            }
            tests.retain(|test| test.columns().intersects(plan.inputs[input].output()));
        }
        _ => {}
    }
    tests
}

/// Whether a row of `side` that matches nothing can still reach the result.
fn keeps_unmatched(kind: JoinKind, side: Side) -> bool {
    match kind {
        JoinKind::Inner | JoinKind::Semi => false,
        JoinKind::Full => true,
        JoinKind::Right => side == Side::Right,
        _ => side == Side::Left,
    }
}

/// Stops an outer join from padding `side`, if one of `tests` rejects every row that is padded there.
fn weaken(plan: &Plan, side: Side, tests: &[Expr], cx: &mut Context) -> Option<Plan> {
    let join = plan.as_join()?;
    if !join.kind.pads(side) || join.kind == JoinKind::Single {
        return None;
    }
    let padded = plan.inputs[side.index()].output();
    let Some(test) = tests.iter().find(|test| rejects_null(test, padded)) else {
        let is_near_miss =
            |test: &&Expr| test.kind != ExprKind::IsNull && test.columns().intersects(padded);
        let test = tests.iter().find(is_near_miss)?;
        let sentence = "{} can be true of a row padded with NULLs, so {} must go on padding.";
        cx.declined(&WEAKEN, plan, sentence, &[test, plan]);
        return None;
    };
    let (kind, name) = match (join.kind, side) {
        (JoinKind::Full, Side::Left) => (JoinKind::Left, "a LEFT JOIN"),
        (JoinKind::Full, Side::Right) => (JoinKind::Right, "a RIGHT JOIN"),
        _ => (JoinKind::Inner, "an inner join"),
    };
    let weaker = plan.with_op(Op::Join(with_kind(join, kind)));
    let sentence = "{} rejects the rows that {} pads on one side, so it becomes {}.";
    Some(cx.applied(&WEAKEN, plan, weaker, sentence, &[test, plan, &name]))
}

/// PostgreSQL still fetches the columns that it will only ever output as NULL.
fn keep_padded_columns(filter: &Plan, padded: &Plan, cx: &mut Context) {
    let mut read = cx.result_columns();
    let mut keys = plan::ColumnSet::default();
    if let Some(before) = cx.findings.passes().last() {
        let is_inside = |node: &Plan| filter.find(&mut |it| it.id == node.id).is_some();
        before.plan.walk(&mut |node| {
            if is_inside(node) {
                return;
            }
            read.add_all(&reads(node));
            match &node.op {
                Op::Aggregate(it) => it
                    .groups
                    .iter()
                    .for_each(|key| keys.add_all(&key.expr.columns())),
                Op::Project(_) | Op::Filter(_) => {}
                _ => keys.add_all(&reads(node)),
            }
        });
    }
    cx.findings.notes.has_null_key |= keys.intersects(padded.output());
    cx.findings.notes.leftovers.extend(
        padded
            .output()
            .iter()
            .filter(|&column| read.contains(column)),
    );
}

fn to_anti(filter: &Plan, cx: &mut Context) -> Option<Plan> {
    let Op::Filter(predicates) = &filter.op else {
        return None;
    };
    let outer = filter.input();
    let join = outer.as_join()?;
    let (kept, padded) = match join.kind {
        JoinKind::Left => (&outer.inputs[0], &outer.inputs[1]),
        JoinKind::Right if join.domain.is_none() => (&outer.inputs[1], &outer.inputs[0]),
        _ => return None,
    };
    for (position, predicate) in predicates.iter().enumerate() {
        let (ExprKind::IsNull, [operand]) = predicate.expr.parts() else {
            continue;
        };
        let Some(column) = operand.as_column() else {
            continue;
        };
        if !padded.output().contains(column) {
            continue;
        }
        // PostgreSQL goes by the join's condition alone.
        let is_never_null =
            !cx.rewrites_as_postgres() && column_never_null(padded, column, cx.env.facts);
        if !rejects_null_in(&join.conditions, column) && !is_never_null {
            let sentence =
                "{} makes no anti join of {}: it can also be true of a row that matched.";
            cx.declined(&TO_ANTI, outer, sentence, &[predicate, outer]);
            continue;
        }
        if cx.rewrites_as_postgres() {
            keep_padded_columns(filter, padded, cx);
        }
        let anti = Op::Join(with_kind(join, JoinKind::Anti));
        let anti = in_place_of(outer, anti, [kept.clone(), padded.clone()]);
        let unmatched = cx.pad(outer.output(), anti);
        let rest = [&predicates[..position], &predicates[position + 1..]].concat();
        let after = with_predicates(&filter.with_inputs([unmatched]), rest);
        let sentence = "{} keeps only the rows that found no match, so {} becomes an anti join.";
        return Some(cx.applied(&TO_ANTI, filter, after, sentence, &[predicate, outer]));
    }
    None
}
