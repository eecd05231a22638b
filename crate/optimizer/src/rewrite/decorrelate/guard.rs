//! Keeps a subquery from raising an error for a row that does not need it.
//!
//! `CASE WHEN n = 0 THEN 0 ELSE (SELECT x / n …) END` is a join below the CASE, which would divide for every row.
//! So the branch's condition becomes a column of the outer row, the *guard*, and whatever can fail in the subquery
//! tests it first. That is a correlation like any other. A subquery that cannot fail is left alone.

use plan::{ColumnSet, DataType, Expr, ExprKind, Join, JoinKind, Op, Plan, Predicate};

use super::demand::{Path, paths_to};
use super::risk::{can_fail, may_return_several, only_if};
use super::{GUARD, depends_on, on_clause};
use crate::Context;
use crate::properties::columns::{difference, union};
use crate::properties::failure::Errors;
use crate::rewrite::build::{in_place_of, with_input, with_predicates};
use crate::rewrite::inspect::{has_node, is_equality, is_recursion, readers};

pub(super) fn run(plan: &Plan, cx: &mut Context) -> Plan {
    let (above, outer) = (Vec::new(), ColumnSet::default());
    Guards { cx, above, outer }.visit(plan)
}

struct Guards<'a, 'c> {
    cx: &'a mut Context<'c>,
    /// The operators above the one being visited, the nearest last.
    above: Vec<Ancestor>,
    /// The columns that dependent joins above make readable.
    outer: ColumnSet,
}

struct Ancestor {
    plan: Plan,
    /// Which of its inputs is being visited.
    input: usize,
    /// If it joins a subquery, when that is needed.
    demand: Path,
    /// Whether it is a CTE that has moved into a subquery below.
    has_moved: bool,
}

/// What the operators of one subquery test before they can fail.
struct Guard {
    needed: Expr,
    errors: Errors,
    /// The columns that have one value for each run of the subquery.
    fixed: ColumnSet,
}

pub(super) fn is_subquery(plan: &Plan) -> bool {
    plan.as_join()
        .is_some_and(|join| matches!(join.kind, JoinKind::Single | JoinKind::Mark(_)))
}

/// What a subquery's join adds to the outer row.
pub(super) fn result_of(subquery: &Plan) -> ColumnSet {
    difference(subquery.output(), subquery.input().output())
}

/// The subqueries' joins that are stacked at the top of `plan`, the lowest first, and what is below them.
pub(super) fn unstack(mut plan: &Plan) -> (Vec<&Plan>, &Plan) {
    let mut stack = Vec::new();
    while is_subquery(plan) {
        stack.insert(0, plan);
        plan = plan.input();
    }
    (stack, plan)
}

/// Whether this is a filter that does more than join tables.
fn selects(plan: &Plan) -> bool {
    let joins =
        |expr: &Expr| is_equality(expr) && expr.args.iter().all(|arg| arg.as_column().is_some());
    matches!(&plan.op, Op::Filter(all) if !all.iter().all(|p| joins(&p.expr)))
}

impl Guards<'_, '_> {
    fn visit(&mut self, plan: &Plan) -> Plan {
        let (plan, demand) = self.operator(plan);
        let depth = self.above.len();
        self.above.push(Ancestor {
            plan: plan.clone(),
            input: 0,
            demand,
            has_moved: false,
        });
        let mut inputs = plan.inputs.clone();
        // A CTE's body comes first, since it may take the definition in.
        for input in (0..inputs.len()).rev() {
            let outer = self.outer.clone();
            if input == 1 && plan.as_join().is_some_and(|join| join.dependent) {
                self.outer.add_all(plan.input().output());
            }
            self.above[depth].input = input;
            inputs[input] = self.visit(&plan.inputs[input]);
            self.outer = outer;
            if self.above[depth].has_moved {
                self.above.pop();
                return inputs.remove(1);
            }
        }
        self.above.pop();
        plan.with_inputs(inputs)
    }

    /// The operator with its guards, and the demand for it if it is a subquery.
    #[inline(never)]
    fn operator(&mut self, plan: &Plan) -> (Plan, Path) {
        if let Op::Join(join) = &plan.op
            && is_subquery(plan)
        {
            let demand = self.demand(plan);
            // PostgreSQL plans a subquery that it has pulled up as any other table.
            let is_pulled_up = self.cx.rewrites_as_postgres()
                && !self.cx.has_searched()
                && matches!(join.kind, JoinKind::Mark(_))
                && !join.dependent;
            if is_pulled_up {
                return (plan.clone(), demand);
            }
            let guarded = self.subquery(plan, join, &demand);
            return (guarded.unwrap_or_else(|| plan.clone()), demand);
        }
        let guarded = match plan.as_join().map(|join| join.kind) {
            Some(JoinKind::Left | JoinKind::Semi | JoinKind::Anti) => {
                on_clause::move_to_pairs(plan, &self.outer, self.cx)
            }
            Some(JoinKind::Full) => on_clause::move_to_right(plan, &self.outer, self.cx),
            Some(JoinKind::Inner) | None => self.keys(plan),
            _ => None,
        };
        (guarded.unwrap_or_else(|| plan.clone()), Path::default())
    }

    fn readable_at(&self, subquery: &Plan) -> ColumnSet {
        union(&self.outer, subquery.input().output())
    }

    /// When the operators above read the subquery's result, as far as that can be told below its join.
    fn demand(&self, subquery: &Plan) -> Path {
        let (result, readable) = (result_of(subquery), self.readable_at(subquery));
        let mut paths = Vec::new();
        for ancestor in self.above.iter().rev() {
            let plan = &ancestor.plan;
            let mut uses = paths_to(&result, plan);
            if ancestor.input == 0 && plan.as_join().is_some_and(|join| join.dependent) {
                plan.inputs[1].walk(&mut |node| uses.append(&mut paths_to(&result, node)));
            }
            for path in uses {
                paths.push(self.testable(ancestor.demand.then(path), &readable));
            }
            if !plan.output().intersects(&result) {
                break;
            }
        }
        Path::any(paths)
    }

    /// Leaving a test out only lets more rows through. But it may have kept a later one from failing.
    fn testable(&self, mut path: Path, readable: &ColumnSet) -> Path {
        let mut is_complete = true;
        path.tests.retain(|test| {
            let is_repeatable = !test.any(&mut |part| matches!(part.kind, ExprKind::Opaque(_)));
            let stays = test.reads_only(readable)
                && is_repeatable
                && (is_complete || !self.cx.may_fail(test));
            is_complete &= stays;
            stays
        });
        path
    }

    fn subquery(&mut self, plan: &Plan, join: &Join, demand: &Path) -> Option<Plan> {
        if demand.tests.is_empty() && !selects(unstack(plan).1) {
            return None;
        }
        let (left, readable) = (plan.input(), self.readable_at(plan));
        let (mut right, mut errors) = (plan.inputs[1].clone(), Errors::Likely);
        if demand.in_branch {
            (right, errors) = (self.with_own_ctes(plan, &readable), Errors::All);
        }
        let fails = |node: &Plan| can_fail(node, errors, &readable, self.cx);
        let condition = Expr::and(demand.tests.iter().cloned());
        if demand.tests.is_empty() {
            // What reads the outer row waits for one anyway. The rest would run even if the filter let none pass.
            let fails_early = |node: &Plan| fails(node) && !depends_on(node, left.output());
            if !has_node(&right, &fails_early) {
                return None;
            }
            let sentence =
                "The subquery of {} could fail, so it waits for a row that passes the filter.";
            let after = self.with_guard(plan, &right, condition, errors)?;
            return Some(self.cx.applied(&GUARD, plan, after, sentence, &[plan]));
        }
        let test_fails = |test: &Predicate| self.cx.may_fail_once_folded(&test.expr, errors);
        let (after, sentence);
        if join.test.iter().any(test_fails) || has_node(&right, &fails) {
            after = self.with_guard(plan, &right, condition.clone(), errors)?;
            sentence = "The subquery of {} could fail, but is needed only if {}. Whatever can fail in it now tests that first.";
        } else if may_return_several(plan, &readable, self.cx) {
            after = self.matching_only_if(plan, &condition);
            sentence =
                "A second match in {} is an error, but only if {}, so no other row matches at all.";
        } else {
            return None;
        }
        let cx = &mut *self.cx;
        Some(cx.applied(&GUARD, plan, after, sentence, &[plan, &condition]))
    }

    /// The join `plan` over the subquery `right`, which fails only for an outer row that passes `test`.
    fn with_guard(
        &mut self,
        plan: &Plan,
        right: &Plan,
        test: Expr,
        errors: Errors,
    ) -> Option<Plan> {
        let column = self.cx.new_column("needed", DataType::Boolean);
        let guard = Guard {
            needed: self.cx.ids.reference(column),
            errors,
            fixed: self.readable_at(plan),
        };
        let left = self.cx.append(plan.input(), column, test);
        let right = right.transform_up(&mut |node| self.failing_only_if(node, &guard));
        let mut join = plan.as_join()?.clone();
        join.dependent = depends_on(&right, left.output());
        let guarded = in_place_of(plan, Op::Join(join), [left, right]);
        Some(self.failing_only_if(guarded, &guard))
    }

    /// One operator, which now raises no error unless `guard` holds.
    fn failing_only_if(&mut self, plan: Plan, guard: &Guard) -> Plan {
        if plan.inputs.is_empty() {
            return plan;
        }
        if is_recursion(&plan) {
            let test = self.cx.ids.predicate(guard.needed.clone(), plan.span);
            return with_input(&plan, 0, self.cx.filter(vec![test], plan.input().clone()));
        }
        let plan = plan.map_exprs(&mut |expr| only_if(&guard.needed, expr, guard.errors, self.cx));
        if may_return_several(&plan, &guard.fixed, self.cx) {
            return self.matching_only_if(&plan, &guard.needed);
        }
        plan
    }

    fn matching_only_if(&mut self, join: &Plan, condition: &Expr) -> Plan {
        let mut conditions = vec![self.cx.ids.predicate(condition.clone(), join.span)];
        conditions.extend_from_slice(join.op.predicates());
        with_predicates(join, conditions)
    }

    /// The subquery, with the CTEs that only it reads moved into it if one of them can fail.
    fn with_own_ctes(&mut self, subquery: &Plan, fixed: &ColumnSet) -> Plan {
        let (mut right, mut own) = (subquery.inputs[1].clone(), Vec::new());
        for (depth, ancestor) in self.above.iter().enumerate().rev() {
            let with = &ancestor.plan;
            let Op::With(cte) = &with.op else { continue };
            let inside = readers(&right, cte.buffer).len();
            let is_own = inside > 0 && inside == readers(&with.inputs[1], cte.buffer).len();
            if is_own && ancestor.input == 1 && !ancestor.has_moved {
                right = with_input(with, 1, right);
                own.push(depth);
            }
        }
        let fails = |node: &Plan| can_fail(node, Errors::All, fixed, self.cx);
        let definition_fails = |depth: &usize| has_node(self.above[*depth].plan.input(), &fails);
        if !own.iter().any(definition_fails) {
            return subquery.inputs[1].clone();
        }
        for depth in own {
            self.above[depth].has_moved = true;
            let id = self.above[depth].plan.id;
            self.cx.edit(id, &mut |with| with.inputs[1].clone());
        }
        right
    }

    /// A correlated equality becomes a join's key, which is computed for every row of its side. One that can
    /// fail must first see that the other correlated predicates hold.
    fn keys(&mut self, plan: &Plan) -> Option<Plan> {
        let cx = &mut *self.cx;
        let (mut keys, mut safe) = (Vec::new(), Vec::new());
        for predicate in plan.op.predicates() {
            if !predicate.expr.columns().intersects(&self.outer) {
                continue;
            }
            if !cx.may_fail_once_folded(&predicate.expr, Errors::Likely) {
                safe.push(predicate);
            } else if is_equality(&predicate.expr) {
                keys.push(predicate);
            }
        }
        if keys.is_empty() || safe.is_empty() {
            return None;
        }
        let reached = Expr::and(safe.iter().map(|predicate| predicate.expr.clone()));
        let after = plan.map_exprs(&mut |expr| {
            if keys.iter().any(|key| key.expr.same(expr)) {
                return only_if(&reached, expr, Errors::Likely, cx);
            }
            expr.clone()
        });
        let sentence = "As a join's key, {} would be computed for every row, and could fail. It now tests {} first.";
        Some(cx.applied(&GUARD, plan, after, sentence, &[&keys, &safe]))
    }
}
