//! The only filters that PostgreSQL copies across joins: an equality with a constant reaches every expression
//! that other equalities make equal to it.
//!
//! Those hold within a *domain*: a tree of inner and semi joins, with the preserved sides of its outer joins.
//! A constant also enters the padded side, through the join's condition. It never leaves it.

use plan::{Comparison, Expr, ExprKind, JoinKind, Op, Plan, Predicate};

use super::TRANSITIVE;
use crate::properties::equalities::EqualityClasses;
use crate::properties::partitions::surviving_partitions;
use crate::rewrite::expression_rewriter::simplify;
use crate::{Context, Derived};

/// An expression, the constant that it equals, and the predicate that named the constant.
type Fixed = (Expr, Expr, Predicate);

pub fn propagate(plan: &Plan, cx: &mut Context) -> Plan {
    in_domain(plan, Vec::new(), cx)
}

/// Which inputs of an operator belong to its domain.
fn open_inputs(plan: &Plan) -> Option<std::ops::Range<usize>> {
    Some(match plan.as_join().map(|join| join.kind) {
        None if matches!(plan.op, Op::Filter(_)) && is_joined(plan.input()) => 0..1,
        None => return None,
        Some(JoinKind::Inner | JoinKind::Semi) => 0..2,
        Some(JoinKind::Right) => 1..2,
        Some(JoinKind::Full) => 0..0,
        Some(_) => 0..1,
    })
}

fn is_joined(plan: &Plan) -> bool {
    plan.as_join().is_some() || (matches!(plan.op, Op::Filter(_)) && is_joined(plan.input()))
}

fn sides(predicate: &Predicate) -> Option<[&Expr; 2]> {
    match predicate.expr.as_comparison()? {
        (Comparison::Equal, a, b) => Some([a, b]),
        _ => None,
    }
}

fn gather<'p>(plan: &'p Plan, found: &mut Vec<&'p Predicate>) {
    let open = open_inputs(plan);
    for input in &plan.inputs[open.clone().unwrap_or(0..0)] {
        gather(input, found);
    }
    if plan.as_join().is_none() || open == Some(0..2) {
        found.extend(plan.op.predicates());
    }
}

fn in_domain(root: &Plan, mut fixed: Vec<Fixed>, cx: &mut Context) -> Plan {
    let (mut predicates, mut classes) = (Vec::new(), EqualityClasses::default());
    gather(root, &mut predicates);
    for predicate in predicates {
        match sides(predicate).map(|[a, b]| if a.reads_columns() { [a, b] } else { [b, a] }) {
            Some([a, b]) if b.reads_columns() => classes.equate(a.clone(), b.clone()),
            Some([a, b]) if a.reads_columns() => {
                fixed.push((a.clone(), b.clone(), predicate.clone()))
            }
            _ => {}
        }
    }
    for class in classes.into_classes() {
        let known: Vec<Fixed> = fixed
            .iter()
            .filter(|(expr, ..)| class.contains(expr))
            .cloned()
            .collect();
        for (_, constant, source) in known {
            fixed.extend(
                class
                    .iter()
                    .map(|member| (member.clone(), constant.clone(), source.clone())),
            );
        }
    }
    visit(root, &fixed, cx)
}

fn visit(plan: &Plan, fixed: &[Fixed], cx: &mut Context) -> Plan {
    let Some(open) = open_inputs(plan) else {
        return filter_relation(plan, fixed, cx);
    };
    let input =
        |(index, input): (usize, &Plan)| {
            if open.contains(&index) {
                return visit(input, fixed, cx);
            }
            let mut entering = Vec::new();
            for [a, b] in plan
                .op
                .predicates()
                .iter()
                .filter_map(sides)
                .filter(|_| !open.is_empty())
            {
                for (outer, own) in [(a, b), (b, a)]
                    .into_iter()
                    .filter(|(_, own)| own.reads_only(input.output()))
                {
                    let given = fixed.iter().filter(|(expr, ..)| {
                        expr == outer && !outer.columns().intersects(input.output())
                    });
                    entering.extend(given.map(|(_, constant, source)| {
                        (own.clone(), constant.clone(), source.clone())
                    }));
                }
            }
            in_domain(input, entering, cx)
        };
    let inputs: Vec<Plan> = plan.inputs.iter().enumerate().map(input).collect();
    plan.with_inputs(inputs)
}

fn filter_relation(relation: &Plan, fixed: &[Fixed], cx: &mut Context) -> Plan {
    let mut plan = relation.map_inputs(&mut |input| propagate(input, cx));
    for (expr, constant, source) in fixed
        .iter()
        .filter(|(expr, ..)| expr.reads_only(relation.output()))
    {
        let equality = simplify(
            &Expr::compare(Comparison::Equal, expr.clone(), constant.clone()),
            cx,
        );
        let is_known = |known: &Predicate| {
            known.expr == equality
                || sides(known)
                    .is_some_and(|sides| sides == [expr, constant] || sides == [constant, expr])
        };
        // An earlier round has added it, and it may have sunk since.
        let is_added = |node: &Plan| {
            node.op.predicates().iter().any(|it| {
                it.span == source.span
                    && it.id != source.id
                    && !relation.inputs.is_empty()
                    && node.id != plan.id
            })
        };
        if plan.op.predicates().iter().any(is_known)
            || plan.find(&mut |node| is_added(node)).is_some()
        {
            continue;
        }
        let derived = cx.derive(equality, source, Derived::Transitive);
        let after = match &plan.op {
            Op::Filter(own) => plan.with_op(Op::Filter(
                [&own[..], std::slice::from_ref(&derived)].concat(),
            )),
            _ => cx.filter(vec![derived.clone()], plan.clone()),
        };
        let sentence = "Given {}, the joins' equalities imply {}.";
        plan = cx.applied(&TRANSITIVE, &plan, after, sentence, &[source, &derived]);
    }
    without_impossible(plan, cx)
}

/// A table gives no rows if a filter wants NULL of a column that has none, or rules out every partition.
fn without_impossible(plan: Plan, cx: &mut Context) -> Plan {
    let (Op::Filter(filters), Some(Op::Scan(scan))) =
        (&plan.op, plan.inputs.first().map(|input| &input.op))
    else {
        return plan;
    };
    let wants_null = |filter: &Predicate| matches!(filter.expr.parts(), (ExprKind::IsNull, [operand]) if scan.is_declared_not_null(operand));
    let is_pruned = || {
        scan.table.partitioning.is_some()
            && surviving_partitions(cx.env, scan, &filters.iter().collect::<Vec<_>>()).is_empty()
    };
    if !filters.iter().any(wants_null) && !is_pruned() {
        return plan;
    }
    let (empty, sentence) = (
        cx.empty(&plan),
        "By the table's definition no row can pass {}, so it need not be read.",
    );
    cx.applied(&super::CONTRADICTION, &plan, empty, sentence, &[&plan])
}
