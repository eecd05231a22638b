//! Weakens an outer join whose padded rows something above is sure to reject, and turns one of which only
//! the padded rows are wanted into an anti join.
//!
//! It would be wrong for a test that accepts NULL, such as IS DISTINCT FROM or a COALESCE. And `x IS NULL`
//! picks out the padded rows only if x cannot be NULL in a row that matched.

use plan::{Expr, ExprKind, Join, JoinKind, Op, Plan, Result, Side};

use super::build::{inline, with_predicates};
use super::filter_pushdown::push_down;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::nulls::{column_never_null, rejects_null, rejects_null_in};

rules! {
    WEAKEN = "weaken_outer_join": "σp(A FULL JOIN B) → σp(A LEFT JOIN B), if p rejects A's NULLs",
    TO_ANTI = "outer_to_anti": "σ b IS NULL (A LEFT JOIN B) → A ANTI JOIN B",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let simplified = visit(plan, &[], cx);
    Ok(if simplified.same(plan) {
        simplified
    } else {
        push_down(&simplified, &simplified, cx)
    })
}

/// A row of `plan` that fails any of `tests` has no effect on the result.
fn visit(plan: &Plan, tests: &[Expr], cx: &mut Context) -> Plan {
    let plan = weaken(plan, tests, cx);
    let own = || {
        plan.op
            .predicates()
            .iter()
            .map(|predicate| predicate.expr.clone())
    };
    let mut index = 0;
    let visited = plan.map_inputs(&mut |input| {
        let side = if index == 0 { Side::Left } else { Side::Right };
        index += 1;
        let tests: Vec<_> = match &plan.op {
            _ if input.inputs.is_empty() => return input.clone(),
            Op::Filter(_) | Op::Sort(_) => tests.iter().cloned().chain(own()).collect(),
            Op::Project(items) => tests
                .iter()
                .filter_map(|test| inline(test, items))
                .collect(),
            Op::Join(join) => {
                let comes_out =
                    plan.op.passed_inputs().contains(&side.index()) && !join.kind.pads(side);
                let must_match = match join.kind {
                    JoinKind::Inner | JoinKind::Semi => true,
                    JoinKind::Full => false,
                    kind => (side == Side::Left) == (kind == JoinKind::Right),
                };
                let all = tests
                    .iter()
                    .filter(|_| comes_out)
                    .cloned()
                    .chain(own().filter(|_| must_match));
                all.filter(|test| test.columns().intersects(input.output()))
                    .collect()
            }
            _ => Vec::new(),
        };
        visit(input, &tests, cx)
    });
    to_anti(&visited, cx).unwrap_or(visited)
}

fn weaken(plan: &Plan, tests: &[Expr], cx: &mut Context) -> Plan {
    let mut plan = plan.clone();
    for side in [Side::Left, Side::Right] {
        let Some(join) = plan
            .as_join()
            .filter(|join| join.kind.pads(side) && join.kind != JoinKind::Single)
        else {
            continue;
        };
        let padded = plan.inputs[side.index()].output();
        let Some(test) = tests.iter().find(|test| rejects_null(test, padded)) else {
            if let Some(test) = tests
                .iter()
                .find(|test| test.kind != ExprKind::IsNull && test.columns().intersects(padded))
            {
                cx.declined(
                    &WEAKEN,
                    &plan,
                    "{} can be true of a row padded with NULLs, so {} must go on padding.",
                    &[test, &plan],
                );
            }
            continue;
        };
        let (kind, name) = match (join.kind, side) {
            (JoinKind::Full, Side::Left) => (JoinKind::Left, "a LEFT JOIN"),
            (JoinKind::Full, Side::Right) => (JoinKind::Right, "a RIGHT JOIN"),
            _ => (JoinKind::Inner, "an inner join"),
        };
        let weaker = plan.with_op(Op::Join(Join {
            kind,
            build: Side::Right,
            ..join.clone()
        }));
        plan = cx.applied(
            &WEAKEN,
            &plan,
            weaker,
            "{} rejects the rows that {} pads on one side, so it becomes {}.",
            &[test, &plan, &name],
        );
    }
    plan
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
        let Some(column) = operand
            .as_column()
            .filter(|column| padded.output().contains(*column))
        else {
            continue;
        };
        if !rejects_null_in(&join.conditions, column)
            && !column_never_null(padded, column, cx.env.facts)
        {
            cx.declined(
                &TO_ANTI,
                outer,
                "{} makes no anti join of {}: it can also be true of a row that matched.",
                &[predicate, outer],
            );
            continue;
        }
        let anti = Op::Join(Join {
            kind: JoinKind::Anti,
            build: Side::Right,
            ..join.clone()
        });
        let unmatched = cx.pad(
            outer.output(),
            Plan::new(outer.id, outer.span, anti, [kept.clone(), padded.clone()]),
        );
        let rest = [&predicates[..position], &predicates[position + 1..]].concat();
        let after = with_predicates(&filter.with_inputs([unmatched]), rest);
        return Some(cx.applied(
            &TO_ANTI,
            filter,
            after,
            "{} keeps only the rows that found no match, so {} becomes an anti join.",
            &[predicate, outer],
        ));
    }
    None
}
