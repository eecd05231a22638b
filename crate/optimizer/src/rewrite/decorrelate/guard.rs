//! Keeps a subquery from raising an error for a row that does not need it.
//!
//! `CASE WHEN n = 0 THEN 0 ELSE (SELECT x / n …) END` is a join below the CASE, which would divide for every row.
//! So the branch's condition becomes a column of the outer row, the *guard*, and whatever can fail in the subquery
//! tests it first. That is a correlation like any other. A subquery that cannot fail is left alone.

use plan::{ColumnSet, DataType, Expr, ExprKind, Join, JoinKind, Op, Plan, Predicate};

use super::demand::{Path, paths_to};
use super::risk::{Errors, is_recursion, may_return_several};
use super::{GUARD, reads};
use crate::Context;
use crate::rewrite::build::{readers, with_predicates};

pub(super) fn run(plan: &Plan, cx: &mut Context) -> Plan {
    Guards {
        cx,
        above: Vec::new(),
        outer: ColumnSet::default(),
    }
    .visit(plan)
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

fn is_subquery(plan: &Plan) -> bool {
    plan.as_join()
        .is_some_and(|join| matches!(join.kind, JoinKind::Single | JoinKind::Mark(_)))
}

/// What a subquery's join adds to the outer row.
fn result_of(subquery: &Plan) -> ColumnSet {
    let mut result = subquery.output().clone();
    result.remove_all(subquery.input().output());
    result
}

/// Whether the subquery, or the value that it is compared with, reads any of `columns`.
fn reads_from(subquery: &Plan, columns: &ColumnSet) -> bool {
    crate::rewrite::build::reads(subquery).intersects(columns)
        || reads(&subquery.inputs[1], columns)
}

/// The subqueries' joins that are stacked at the top of `plan`, the lowest first, and what is below them.
fn unstack(mut plan: &Plan) -> (Vec<&Plan>, &Plan) {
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
    matches!(&plan.op, Op::Filter(predicates) if predicates.iter().any(|predicate| !joins(&predicate.expr)))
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
        let guarded = match &plan.op {
            Op::Join(join) if is_subquery(plan) => {
                let demand = self.demand(plan);
                return (self.subquery(plan, join, &demand), demand);
            }
            Op::Join(join)
                if matches!(join.kind, JoinKind::Left | JoinKind::Semi | JoinKind::Anti) =>
            {
                self.condition_with_subqueries(plan, join)
            }
            Op::Join(Join {
                kind: JoinKind::Full,
                ..
            }) => self.full_join(plan),
            Op::Filter(_)
            | Op::Join(Join {
                kind: JoinKind::Inner,
                ..
            }) => self.keys(plan),
            _ => plan.clone(),
        };
        (guarded, Path::default())
    }

    fn readable_at(&self, subquery: &Plan) -> ColumnSet {
        let mut readable = self.outer.clone();
        readable.add_all(subquery.input().output());
        readable
    }

    /// When the operators above read the subquery's result, as far as that can be told below its join.
    fn demand(&self, subquery: &Plan) -> Path {
        let (result, mut paths) = (result_of(subquery), Vec::new());
        for Ancestor {
            plan,
            input,
            demand,
            ..
        } in self.above.iter().rev()
        {
            let mut uses = paths_to(&result, plan);
            if *input == 0 && plan.as_join().is_some_and(|join| join.dependent) {
                plan.inputs[1].walk(&mut |node| uses.append(&mut paths_to(&result, node)));
            }
            paths.extend(uses.into_iter().map(|path| demand.then(path)));
            if !plan.output().intersects(&result) {
                break;
            }
        }
        let readable = self.readable_at(subquery);
        Path::any(
            paths
                .into_iter()
                .map(|path| self.testable(path, &readable))
                .collect(),
        )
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

    fn subquery(&mut self, plan: &Plan, join: &Join, demand: &Path) -> Plan {
        if demand.tests.is_empty() && !selects(unstack(plan).1) {
            return plan.clone();
        }
        let errors = if demand.in_branch {
            Errors::All
        } else {
            Errors::Likely
        };
        let (left, readable) = (plan.input(), self.readable_at(plan));
        let right = if demand.in_branch {
            self.with_own_ctes(plan, &readable)
        } else {
            plan.inputs[1].clone()
        };
        let fails = |node: &Plan| errors.in_operator(node, &readable, self.cx);
        let condition = Expr::and(demand.tests.iter().cloned());
        if demand.tests.is_empty() {
            // What reads the outer row waits for one anyway. The rest would run even if the filter let none pass.
            if right
                .find(&mut |node| fails(node) && !reads(node, left.output()))
                .is_none()
            {
                return plan.clone();
            }
            let sentence =
                "The subquery of {} could fail, so it waits for a row that passes the filter.";
            let after = self.with_guard(plan, join, &right, condition, errors);
            return self.cx.applied(&GUARD, plan, after, sentence, &[plan]);
        }
        let test_fails = join
            .test
            .iter()
            .any(|test| errors.in_expr(&test.expr, self.cx));
        let (after, sentence) = if test_fails || right.find(&mut |node| fails(node)).is_some() {
            let sentence = "The subquery of {} could fail, but is needed only if {}. Whatever can fail in it now tests that first.";
            (
                self.with_guard(plan, join, &right, condition.clone(), errors),
                sentence,
            )
        } else if may_return_several(plan, &readable, self.cx) {
            let sentence =
                "A second match in {} is an error, but only if {}, so no other row matches at all.";
            (self.matching_only_if(plan, &condition), sentence)
        } else {
            return plan.clone();
        };
        self.cx
            .applied(&GUARD, plan, after, sentence, &[plan, &condition])
    }

    fn with_guard(
        &mut self,
        plan: &Plan,
        join: &Join,
        right: &Plan,
        condition: Expr,
        errors: Errors,
    ) -> Plan {
        let readable = self.readable_at(plan);
        let column = self.cx.new_column("needed", DataType::Boolean);
        let guard = self.cx.ids.reference(column);
        let mut columns = plan.input().output().clone();
        columns.insert(column);
        let define = |defined| {
            if defined == column {
                Some(condition.clone())
            } else {
                None
            }
        };
        let left = self.cx.project(&columns, plan.input().clone(), &define);
        let right =
            right.transform_up(&mut |node| self.failing_only_if(node, &guard, &readable, errors));
        let join = Join {
            dependent: reads(&right, left.output()),
            ..join.clone()
        };
        let guarded = Plan::new(plan.id, plan.span, Op::Join(join), [left, right]);
        self.failing_only_if(guarded, &guard, &readable, errors)
    }

    /// One operator, which now raises no error unless `guard` holds.
    fn failing_only_if(
        &mut self,
        plan: Plan,
        guard: &Expr,
        fixed: &ColumnSet,
        errors: Errors,
    ) -> Plan {
        if plan.inputs.is_empty() {
            return plan;
        }
        if is_recursion(&plan) {
            let test = self.cx.ids.predicate(guard.clone(), plan.span);
            let first = self.cx.filter(vec![test], plan.input().clone());
            return plan.with_inputs([first, plan.inputs[1].clone()]);
        }
        let plan = plan.map_exprs(&mut |expr| errors.only_if(guard, expr, self.cx));
        if may_return_several(&plan, fixed, self.cx) {
            self.matching_only_if(&plan, guard)
        } else {
            plan
        }
    }

    fn matching_only_if(&mut self, join: &Plan, condition: &Expr) -> Plan {
        let mut conditions = vec![self.cx.ids.predicate(condition.clone(), join.span)];
        conditions.extend_from_slice(join.op.predicates());
        with_predicates(join, conditions)
    }

    /// The subquery, with the CTEs that only it reads moved into it if one of them can fail.
    fn with_own_ctes(&mut self, subquery: &Plan, fixed: &ColumnSet) -> Plan {
        let (mut right, mut own, mut fails) = (subquery.inputs[1].clone(), Vec::new(), false);
        for (
            depth,
            Ancestor {
                plan,
                input,
                has_moved,
                ..
            },
        ) in self.above.iter().enumerate().rev()
        {
            let Op::With(cte) = &plan.op else { continue };
            let inside = readers(&right, cte.buffer).len();
            if *input == 1
                && !has_moved
                && inside > 0
                && inside == readers(&plan.inputs[1], cte.buffer).len()
            {
                fails |= plan
                    .input()
                    .find(&mut |node| Errors::All.in_operator(node, fixed, self.cx))
                    .is_some();
                right = plan.with_inputs([plan.input().clone(), right]);
                own.push(depth);
            }
        }
        if !fails {
            return subquery.inputs[1].clone();
        }
        for depth in own {
            self.above[depth].has_moved = true;
            self.cx.edit(self.above[depth].plan.id, &mut |with| {
                with.inputs[1].clone()
            });
        }
        right
    }

    /// A subquery in an outer join's condition is computed on one side, for all of its rows. If it can fail, it
    /// moves to where the pairs are known: above the right side, which then depends on the left.
    fn condition_with_subqueries(&mut self, plan: &Plan, join: &Join) -> Plan {
        let ((on_left, left), (on_right, right)) =
            (unstack(plan.input()), unstack(&plan.inputs[1]));
        let subqueries = [on_left, on_right].concat();
        let mut fixed = self.outer.clone();
        fixed.add_all(left.output());
        let is_at_risk = |subquery: &&Plan| {
            let paths = paths_to(&result_of(subquery), plan);
            let errors = if paths.iter().any(|path| path.in_branch) {
                Errors::All
            } else {
                Errors::Likely
            };
            let mut fixed = fixed.clone();
            fixed.add_all(subquery.input().output());
            let mut fails = |node: &Plan| errors.in_operator(node, &fixed, self.cx);
            paths.iter().all(|path| !path.tests.is_empty())
                && (fails(subquery) || subquery.inputs[1].find(&mut fails).is_some())
        };
        if !subqueries.iter().any(is_at_risk) {
            return plan.clone();
        }
        fixed.add_all(right.output());
        let (plain, conditions): (Vec<Predicate>, _) = join
            .conditions
            .iter()
            .cloned()
            .partition(|condition| condition.expr.reads_only(&fixed));
        let mut pairs = self.cx.filter(plain, right.clone());
        for subquery in subqueries {
            let Some(join) = subquery.as_join() else {
                continue;
            };
            let query = subquery.inputs[1].clone();
            let join = Join {
                dependent: reads(&query, pairs.output()),
                ..join.clone()
            };
            pairs = Plan::new(subquery.id, subquery.span, Op::Join(join), [pairs, query]);
        }
        let join = Join {
            dependent: true,
            conditions,
            ..join.clone()
        };
        let after = Plan::new(plan.id, plan.span, Op::Join(join), [left.clone(), pairs]);
        let sentence = "A subquery in the condition of {} could fail, so it is computed only for the pairs that reach it.";
        self.cx.applied(&GUARD, plan, after, sentence, &[plan])
    }

    /// Neither side of a full join can depend on the other. But a subquery that reads no side can be computed on
    /// the one that tells whether it is needed.
    fn full_join(&mut self, plan: &Plan) -> Plan {
        let (subquery, right) = (plan.input(), &plan.inputs[1]);
        if !is_subquery(subquery) || reads_from(subquery, subquery.input().output()) {
            return plan.clone();
        }
        let is_told_by_right = |path: &Path| {
            path.in_branch
                && path
                    .tests
                    .last()
                    .is_some_and(|test| test.columns().intersects(right.output()))
        };
        let mut fails = |node: &Plan| Errors::All.in_operator(node, &self.outer, self.cx);
        if !paths_to(&result_of(subquery), plan)
            .iter()
            .any(is_told_by_right)
            || !fails(subquery) && subquery.inputs[1].find(&mut fails).is_none()
        {
            return plan.clone();
        }
        let moved = subquery.with_inputs([right.clone(), subquery.inputs[1].clone()]);
        let after = plan.with_inputs([subquery.input().clone(), moved]);
        let sentence = "A subquery in the condition of {} could fail, so it moves to the side that tells whether it is needed.";
        self.cx.applied(&GUARD, plan, after, sentence, &[plan])
    }

    /// A correlated equality becomes a join's key, which is computed for every row of its side. One that can
    /// fail must first see that the other correlated predicates hold.
    fn keys(&mut self, plan: &Plan) -> Plan {
        let correlated = plan
            .op
            .predicates()
            .iter()
            .filter(|predicate| predicate.expr.columns().intersects(&self.outer));
        let (failing, safe): (Vec<_>, Vec<_>) =
            correlated.partition(|predicate| Errors::Likely.in_expr(&predicate.expr, self.cx));
        let keys: Vec<_> = failing
            .into_iter()
            .filter(|predicate| is_equality(&predicate.expr))
            .collect();
        if keys.is_empty() || safe.is_empty() {
            return plan.clone();
        }
        let reached = Expr::and(safe.iter().map(|predicate| predicate.expr.clone()));
        let after = plan.map_exprs(
            &mut |expr| match keys.iter().any(|key| key.expr.same(expr)) {
                true => Errors::Likely.only_if(&reached, expr, self.cx),
                false => expr.clone(),
            },
        );
        let sentence = "As a join's key, {} would be computed for every row, and could fail. It now tests {} first.";
        self.cx
            .applied(&GUARD, plan, after, sentence, &[&keys, &safe])
    }
}

fn is_equality(expr: &Expr) -> bool {
    use plan::Comparison::{Equal, NotDistinct};
    matches!(expr.kind, ExprKind::Compare(Equal | NotDistinct))
}
