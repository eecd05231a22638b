//! Removes dependent joins, by Neumann and Kemper's method ("Unnesting Arbitrary Queries", 2015).
//!
//! A subquery's result depends only on the outer columns that it reads. So it can be computed once for their
//! distinct values, the *domain*, and joined back. The dependent join with the domain then sinks through the
//! subquery, one operator a step, until nothing below it reads the domain and it is a plain cross product.
//!
//! It would be wrong to join back with `=`, since NULL is a value of the domain too; to let an aggregate over no
//! rows vanish, since its COUNT is 0; or to apply a LIMIT or a window to all of the domain's rows together.

mod buffers;
mod demand;
mod guard;
mod lookalikes;
mod risk;
mod simple;
mod sink;

use plan::{
    Aggregate, Assignment, BufferId, BufferScan, ColumnId, ColumnInfo, ColumnSet, Comparison,
    Domain, Expr, ExprKind, Join, JoinKind, Op, Plan, Predicate, Result, Span, Value,
};

use super::build::rename;
use crate::Context;
use crate::pipeline::rules;

rules! {
    GUARD = "guard_subquery": "CASE WHEN p THEN B END → g := p, and B can fail only where g",
    EXPRESSION = "subquery_without_from": "A ⋈dep π(one row) → π(A)",
    LIFT = "lift_correlation": "A ⋈dep σp(B) → A ⋈p B",
    DOMAIN = "join_domain": "A ⋈dep B → A ⋈ A ≡ D (D ⋈dep B), where D = DISTINCT π(A)",
    COUNT_BUG = "scalar_aggregate": "A ⋈dep Γ(B) → π COALESCE(count, 0) (A LEFT JOIN ΓD(D ⋈dep B))",
    SINK = "sink_domain": "D ⋈dep op(B) → opD(D ⋈dep B)",
    INDEPENDENT = "independent": "D ⋈dep B → D × B, if B does not read D",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    let guarded = guard::run(plan, cx);
    Ok(Decorrelator {
        cx,
        domains: Vec::new(),
    }
    .visit(&guarded))
}

struct Decorrelator<'a, 'c> {
    cx: &'a mut Context<'c>,
    domains: Vec<BufferId>,
}

impl Decorrelator<'_, '_> {
    /// Outer joins first: by the time that a nested one is reached, all that it reads comes from its own left input.
    fn visit(&mut self, plan: &Plan) -> Plan {
        let mut plan = plan.clone();
        while let Some(join) = plan.as_join().filter(|join| join.dependent) {
            plan = self.step(&plan, join);
        }
        plan.map_inputs(&mut |input| self.visit(input))
    }

    fn step(&mut self, plan: &Plan, join: &Join) -> Plan {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let outer = columns_read(right, left.output());
        let is_bare = join.conditions.is_empty() && join.test.is_none();
        let is_domain =
            matches!(&left.op, Op::BufferScan(scan) if self.domains.contains(&scan.buffer));
        if outer.is_empty() {
            let after = plan.with_op(Op::Join(Join {
                dependent: false,
                ..join.clone()
            }));
            let sentence = "Nothing on the right of {} reads the left any more, so that side is computed just once.";
            self.cx
                .applied(&INDEPENDENT, plan, after, sentence, &[plan])
        } else if is_bare
            && join.kind == JoinKind::Single
            && let Some(computed) = without_from(right)
        {
            let passed = left
                .output()
                .iter()
                .map(|column| self.cx.pass_through(column));
            let items = passed.chain(computed.iter().cloned()).collect();
            let after = Plan::new(right.id, right.span, Op::Project(items), [left.clone()]);
            let sentence =
                "The subquery reads no table, so {} computes it from the outer row, with no join.";
            self.cx
                .applied(&EXPRESSION, plan, after.clone(), sentence, &[&after])
        } else if let Some(after) = self.spell_out_lookalike(plan, &outer) {
            after
        } else if is_bare && join.kind.outputs_right() && is_one_aggregate_row(right) {
            self.scalar_aggregate(plan, &outer)
        } else if is_bare && is_domain && join.kind == JoinKind::Inner {
            self.sink(plan)
        } else if let Some(after) = self.lift(plan, join, &outer) {
            after
        } else {
            let (join, domain) = self.join_domain(join.clone(), &outer, plan.span);
            let right = self.depend(&domain, &outer, right);
            let after = Plan::new(plan.id, plan.span, Op::Join(join), [left.clone(), right]);
            let sentence = "The subquery reads only {} of the outer row. So it is computed once for each distinct value, the domain, and {} matches the results back, NULL with NULL.";
            self.cx
                .applied(&DOMAIN, plan, after, sentence, &[&outer, plan])
        }
    }

    /// An aggregate without GROUP BY gives one row, even for an outer row that nothing matches.
    fn scalar_aggregate(&mut self, plan: &Plan, outer: &[ColumnId]) -> Plan {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let mut items: Vec<_> = left
            .output()
            .iter()
            .map(|column| self.cx.pass_through(column))
            .collect();
        let Op::Aggregate(aggregate) = &right.op else {
            if let Op::Project(computed) = &right.op {
                items.extend(computed.iter().cloned());
            }
            let joined = plan.with_inputs([left.clone(), right.input().clone()]);
            let after = Plan::new(right.id, right.span, Op::Project(items), [joined]);
            let sentence = "The subquery gives exactly one row for each outer row, so {} can be computed above {}.";
            return self
                .cx
                .applied(&SINK, plan, after, sentence, &[right, plan]);
        };
        let (join, domain) =
            self.join_domain(Join::new(JoinKind::Left, Vec::new()), outer, plan.span);
        let keys = columns_of(&domain);
        let mut aggregates = aggregate.aggregates.clone();
        let mut counts = Vec::new();
        for call in &mut aggregates {
            let mut item = self.cx.pass_through(call.column);
            if call.function.is_count() {
                counts.push(call.column);
                call.column = self.cx.ids.column_like(call.column);
                let operands = [
                    self.cx.ids.reference(call.column),
                    Expr::literal(Value::Int(0), item.expr.ty),
                ];
                item.expr = Expr::new(ExprKind::Coalesce, operands, item.expr.ty);
            }
            items.push(item);
        }
        let groups = keys.iter().map(|&key| self.cx.pass_through(key)).collect();
        let input = self.depend(&domain, outer, right.input());
        let grouped = Plan::new(
            right.id,
            right.span,
            Op::Aggregate(Aggregate {
                groups,
                aggregates,
                grouping_sets: None,
            }),
            [input],
        )
        .map_exprs(&mut |expr| rename(expr, outer, &keys));
        let joined = Plan::new(plan.id, plan.span, Op::Join(join), [left.clone(), grouped]);
        if counts.is_empty() {
            let sentence = "Grouping by the domain of {} computes {} for all outer rows at once. A value with no rows forms no group, and {} gives it NULL, as the subquery would.";
            return self.cx.applied(
                &DOMAIN,
                plan,
                joined.clone(),
                sentence,
                &[&outer, right, &joined],
            );
        }
        let after = self.cx.node(Op::Project(items), [joined.clone()]);
        let sentence = "Grouping by the domain of {} computes {} for all outer rows at once. A value with no rows forms no group, so {} keeps it, and {} must then be 0, not NULL: forgetting that is the COUNT bug.";
        self.cx.applied(
            &COUNT_BUG,
            plan,
            after,
            sentence,
            &[&outer, right, &joined, &counts],
        )
    }

    /// Makes `join` compute the domain of `outer` and match on it. Gives the join and a scan of that domain.
    fn join_domain(&mut self, mut join: Join, outer: &[ColumnId], span: Span) -> (Join, Plan) {
        let buffer = self.cx.ids.buffer();
        self.domains.push(buffer);
        let scan = self.scan_domain(buffer, outer, span);
        join.conditions
            .splice(..0, self.same_values(outer, &columns_of(&scan), span));
        (
            Join {
                dependent: false,
                domain: Some(Domain {
                    buffer,
                    columns: outer.to_vec(),
                }),
                ..join
            },
            scan,
        )
    }

    fn scan_domain(&mut self, buffer: BufferId, like: &[ColumnId], span: Span) -> Plan {
        let alias = plan::Name::from("domain");
        let mut columns = Vec::new();
        for (position, &column) in like.iter().enumerate() {
            let info = ColumnInfo {
                qualifier: Some(alias.clone()),
                ..self.cx.ids[column].clone()
            };
            columns.push((self.cx.ids.column(info), position));
        }
        Plan::new(
            self.cx.ids.node(),
            span,
            Op::BufferScan(BufferScan {
                buffer,
                alias,
                columns,
            }),
            [],
        )
    }

    /// `domain ⋈dep plan`, where `plan` now reads the domain's columns in place of `outer`.
    fn depend(&mut self, domain: &Plan, outer: &[ColumnId], plan: &Plan) -> Plan {
        let keys = columns_of(domain);
        let renamed =
            plan.transform_up(&mut |node| node.map_exprs(&mut |expr| rename(expr, outer, &keys)));
        let join = Join {
            dependent: true,
            ..Join::new(JoinKind::Inner, Vec::new())
        };
        Plan::new(
            self.cx.ids.node(),
            domain.span,
            Op::Join(join),
            [domain.clone(), renamed],
        )
    }

    fn same_values(&mut self, left: &[ColumnId], right: &[ColumnId], span: Span) -> Vec<Predicate> {
        let ids = &mut self.cx.ids;
        let same = |(&a, &b)| {
            let same = Expr::compare(Comparison::NotDistinct, ids.reference(a), ids.reference(b));
            ids.predicate(same, span)
        };
        left.iter().zip(right).map(same).collect()
    }
}

fn columns_of(domain: &Plan) -> Vec<ColumnId> {
    domain.output().iter().collect()
}

/// Those of `columns` that any operator of `plan` reads.
fn columns_read(plan: &Plan, columns: &ColumnSet) -> Vec<ColumnId> {
    let mut read = ColumnSet::default();
    plan.walk(&mut |node| {
        node.op
            .for_each_read_column(&mut |column| read.insert(column))
    });
    read.iter()
        .filter(|&column| columns.contains(column))
        .collect()
}

fn reads(plan: &Plan, columns: &ColumnSet) -> bool {
    !columns_read(plan, columns).is_empty()
}

/// The select list, if the query has nothing else.
fn without_from(query: &Plan) -> Option<&[Assignment]> {
    let Op::Project(items) = &query.op else {
        return None;
    };
    match &query.input().op {
        Op::Values { columns, rows } if columns.is_empty() && rows.len() == 1 => Some(items),
        _ => None,
    }
}

fn is_one_aggregate_row(plan: &Plan) -> bool {
    match &plan.op {
        Op::Project(_) => is_one_aggregate_row(plan.input()),
        Op::Aggregate(aggregate) => {
            aggregate.groups.is_empty() && aggregate.grouping_sets.is_none()
        }
        _ => false,
    }
}
