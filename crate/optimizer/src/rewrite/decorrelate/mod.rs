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
mod on_clause;
mod rejoin;
mod risk;
mod simple;
mod sink;
mod subplans;

use plan::{
    Assignment, BufferId, BufferScan, ColumnId, ColumnSet, Comparison, Domain, Expr, Join,
    JoinKind, Name, Op, Plan, Predicate, Result, Span,
};

use super::build::{coalesce, group_by, in_place_of, integer, rename, with_input};
use super::filter_pushdown::push_down;
use crate::Context;
use crate::pipeline::{Mention, rules};

rules! {
    GUARD = "guard_subquery": "CASE WHEN p THEN B END → g := p, and B can fail only where g",
    EXPRESSION = "subquery_without_from": "A ⋈dep π(one row) → π(A)",
    LIFT = "lift_correlation": "A ⋈dep σp(B) → A ⋈p B",
    DOMAIN = "join_domain": "A ⋈dep B → A ⋈ A ≡ D (D ⋈dep B), where D = DISTINCT π(A)",
    COUNT_BUG = "scalar_aggregate": "A ⋈dep Γ(B) → π COALESCE(count, 0) (A LEFT JOIN ΓD(D ⋈dep B))",
    SINK = "sink_domain": "D ⋈dep op(B) → opD(D ⋈dep B)",
    SUBPLAN = "keep_subplan": "A ⋈dep B → A, with an expression that runs B for each row",
    INDEPENDENT = "independent": "D ⋈dep B → D × B, if B does not read D",
}

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    if !cx.rewrites_as_postgres() {
        return Ok(decorrelated(plan, cx));
    }
    if cx.has_searched() {
        return Ok(runnable(plan, cx));
    }
    let domains = Vec::new();
    let kept = subplans::keep_subplans(plan, &mut Decorrelator { cx, domains });
    Ok(decorrelated(&kept, cx))
}

/// A plan that the executor can run, in place of one that may have subplans.
pub fn runnable(plan: &Plan, cx: &mut Context) -> Plan {
    let joined = rejoin::rejoin(plan, cx);
    if joined.same(plan) {
        return joined;
    }
    cx.graft(plan.id, &joined);
    let joined = decorrelated(&joined, cx);
    push_down(&joined, &joined, cx)
}

fn decorrelated(plan: &Plan, cx: &mut Context) -> Plan {
    let guarded = guard::run(plan, cx);
    let domains = Vec::new();
    Decorrelator { cx, domains }.visit(&guarded)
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

    /// Applies the first rule that fits the dependent join `plan`.
    fn step(&mut self, plan: &Plan, join: &Join) -> Plan {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let outer = columns_read(right, left.output());
        if outer.is_empty() {
            let mut join = join.clone();
            join.dependent = false;
            let after = plan.with_op(Op::Join(join));
            let sentence = "Nothing on the right of {} reads the left any more, so that side is computed just once.";
            return self
                .cx
                .applied(&INDEPENDENT, plan, after, sentence, &[plan]);
        }
        let is_bare = join.conditions.is_empty() && join.test.is_none();
        if is_bare
            && join.kind == JoinKind::Single
            && let Some(computed) = without_from(right)
        {
            let mut items = self.cx.pass_all(left.output());
            items.extend_from_slice(computed);
            let after = in_place_of(right, Op::Project(items), [left.clone()]);
            let sentence =
                "The subquery reads no table, so {} computes it from the outer row, with no join.";
            return self
                .cx
                .applied(&EXPRESSION, plan, after, sentence, &[right]);
        }
        if let Some(after) = self.spell_out_lookalike(plan, &outer) {
            return after;
        }
        if is_bare && join.kind.outputs_right() && is_one_aggregate_row(right) {
            return self.scalar_aggregate(plan, &outer);
        }
        let is_domain =
            matches!(&left.op, Op::BufferScan(scan) if self.domains.contains(&scan.buffer));
        if is_bare && is_domain && join.kind == JoinKind::Inner {
            return self.sink(plan);
        }
        if let Some(after) = self.lift(plan, join, &outer) {
            return after;
        }
        let (join, domain) = self.join_domain(join.clone(), &outer, plan.span);
        let right = self.depend(&domain, &outer, right);
        let after = in_place_of(plan, Op::Join(join), [left.clone(), right]);
        let sentence = "The subquery reads only {} of the outer row. So it is computed once for each distinct value, the domain, and {} matches the results back, NULL with NULL.";
        self.cx
            .applied(&DOMAIN, plan, after, sentence, &[&outer, plan])
    }

    /// An aggregate without GROUP BY gives one row, even for an outer row that nothing matches.
    fn scalar_aggregate(&mut self, plan: &Plan, outer: &[ColumnId]) -> Plan {
        let (left, right) = (&plan.inputs[0], &plan.inputs[1]);
        let mut items = self.cx.pass_all(left.output());
        let Op::Aggregate(aggregate) = &right.op else {
            if let Op::Project(computed) = &right.op {
                items.extend_from_slice(computed);
            }
            let joined = with_input(plan, 1, right.input().clone());
            let after = in_place_of(right, Op::Project(items), [joined]);
            let sentence = "The subquery gives exactly one row for each outer row, so {} can be computed above {}.";
            return self
                .cx
                .applied(&SINK, plan, after, sentence, &[right, plan]);
        };
        let join = Join::new(JoinKind::Left, Vec::new());
        let (join, domain) = self.join_domain(join, outer, plan.span);
        let mut aggregates = aggregate.aggregates.clone();
        let mut counts = Vec::new();
        for call in &mut aggregates {
            let mut item = self.cx.pass_through(call.column);
            if call.function.is_count() {
                counts.push(call.column);
                call.column = self.cx.ids.column_like(call.column);
                item.expr = coalesce(self.cx.ids.reference(call.column), integer(0, item.expr.ty));
            }
            items.push(item);
        }
        let grouping = group_by(self.cx.pass_all(domain.output()), aggregates);
        let input = self.depend(&domain, outer, right.input());
        let keys = columns_of(&domain);
        let grouped =
            in_place_of(right, grouping, [input]).map_exprs(&mut |expr| rename(expr, outer, &keys));
        let joined = in_place_of(plan, Op::Join(join), [left.clone(), grouped]);
        let cx = &mut *self.cx;
        if counts.is_empty() {
            let sentence = "Grouping by the domain of {} computes {} for all outer rows at once. A value with no rows forms no group, and {} gives it NULL, as the subquery would.";
            let after = joined.clone();
            return cx.applied(&DOMAIN, plan, after, sentence, &[&outer, right, &joined]);
        }
        let after = cx.node(Op::Project(items), [joined.clone()]);
        let sentence = "Grouping by the domain of {} computes {} for all outer rows at once. A value with no rows forms no group, so {} keeps it, and {} must then be 0, not NULL: forgetting that is the COUNT bug.";
        let mentions: [&dyn Mention; 4] = [&outer, right, &joined, &counts];
        cx.applied(&COUNT_BUG, plan, after, sentence, &mentions)
    }

    /// Makes `join` compute the domain of `outer` and match on it. Gives the join and a scan of that domain.
    fn join_domain(&mut self, mut join: Join, outer: &[ColumnId], span: Span) -> (Join, Plan) {
        let (buffer, columns) = (self.cx.ids.buffer(), outer.to_vec());
        self.domains.push(buffer);
        let scan = self.scan_domain(buffer, outer, span);
        let same = self.same_values(outer, &columns_of(&scan), span);
        join.conditions.splice(..0, same);
        join.dependent = false;
        join.domain = Some(Domain { buffer, columns });
        (join, scan)
    }

    fn scan_domain(&mut self, buffer: BufferId, like: &[ColumnId], span: Span) -> Plan {
        let (alias, ids) = (Name::from("domain"), &mut self.cx.ids);
        let mut columns = Vec::new();
        for (position, &original) in like.iter().enumerate() {
            let column = ids.column_like(original);
            ids[column].qualifier = Some(alias.clone());
            columns.push((column, position));
        }
        let scan = BufferScan {
            buffer,
            alias,
            columns,
        };
        Plan::new(ids.node(), span, Op::BufferScan(scan), [])
    }

    /// `domain ⋈dep plan`, where `plan` now reads the domain's columns in place of `outer`.
    fn depend(&mut self, domain: &Plan, outer: &[ColumnId], plan: &Plan) -> Plan {
        let keys = columns_of(domain);
        let renamed =
            plan.transform_up(&mut |node| node.map_exprs(&mut |expr| rename(expr, outer, &keys)));
        let join = dependent_join(JoinKind::Inner);
        let inputs = [domain.clone(), renamed];
        Plan::new(self.cx.ids.node(), domain.span, join, inputs)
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
    plan.walk(&mut |node| node.op.for_each_read_column(&mut |id| read.insert(id)));
    read.iter().filter(|id| columns.contains(*id)).collect()
}

fn depends_on(plan: &Plan, columns: &ColumnSet) -> bool {
    !columns_read(plan, columns).is_empty()
}

fn dependent_join(kind: JoinKind) -> Op {
    let mut join = Join::new(kind, Vec::new());
    join.dependent = true;
    Op::Join(join)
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
