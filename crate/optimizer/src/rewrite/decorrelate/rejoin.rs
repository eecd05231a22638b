//! Turns subplans back into the dependent joins that the binder made of them.

use plan::{
    ColumnId, Cte, DataType, Expr, ExprKind, Join, JoinKind, Name, Op, Plan, Predicate, Subquery,
    SubqueryKind,
};

use super::depends_on;
use crate::Context;
use crate::properties::columns::any_expr;
use crate::rewrite::build::{in_place_of, with_input, with_predicates};

pub(super) fn rejoin(plan: &Plan, cx: &mut Context) -> Plan {
    let defined = Vec::new();
    Rejoiner { cx, defined }.visit(plan)
}

struct Rejoiner<'a, 'c> {
    cx: &'a mut Context<'c>,
    /// The WITH of each subplan in scope, and whether its definition has been used.
    defined: Vec<(Plan, bool)>,
}

fn is_subplan(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::SubPlan(_))
}

fn runs_subplan(expr: &Expr) -> bool {
    expr.any(&mut is_subplan)
}

/// One whose arguments run no other.
fn innermost(expr: &Expr) -> Option<&Expr> {
    expr.args
        .iter()
        .find_map(innermost)
        .or(is_subplan(expr).then_some(expr))
}

impl Rejoiner<'_, '_> {
    fn visit(&mut self, plan: &Plan) -> Plan {
        if matches!(&plan.op, Op::With(cte) if cte.subquery.is_some()) {
            self.defined.push((plan.clone(), false));
            let body = self.visit(&plan.inputs[1]);
            self.defined.pop();
            return body;
        }
        let plan = plan.map_inputs(&mut |input| self.visit(input));
        if !any_expr(&plan.op, &mut runs_subplan) {
            return plan;
        }
        let (late, plain): (Vec<Predicate>, _) = plan
            .op
            .predicates()
            .iter()
            .cloned()
            .partition(|it| runs_subplan(&it.expr));
        match plan.as_join().map(|join| join.kind) {
            // The subqueries see only the rows that pass the other conditions.
            None | Some(JoinKind::Inner) if !late.is_empty() => {
                let filter = self.cx.filter(late, with_predicates(&plan, plain));
                self.join_all(filter)
            }
            Some(JoinKind::Left | JoinKind::Semi | JoinKind::Anti) => {
                self.test_on_the_right(&plan, late, plain)
            }
            _ => self.join_all(plan),
        }
    }

    /// `A LEFT JOIN B ON p` is `A LEFT JOIN LATERAL σp(B)`.
    fn test_on_the_right(
        &mut self,
        plan: &Plan,
        late: Vec<Predicate>,
        plain: Vec<Predicate>,
    ) -> Plan {
        let right = self.cx.filter(late, plan.inputs[1].clone());
        let right = self.join_all(right);
        let mut op = with_predicates(plan, plain).op.clone();
        if let Op::Join(join) = &mut op {
            join.dependent |= depends_on(&right, plan.input().output());
        }
        in_place_of(plan, op, [plan.input().clone(), right])
    }

    /// Joins each subplan of an operator's expressions to the input whose columns it reads.
    fn join_all(&mut self, mut plan: Plan) -> Plan {
        loop {
            let mut found = None;
            plan.op.for_each_expr(&mut |expr| {
                found = found.take().or_else(|| innermost(expr).cloned())
            });
            let Some(call) = found else { return plan };
            let reads = |input: &Plan| call.columns().intersects(input.output());
            let side = plan.inputs.iter().position(reads).unwrap_or(0);
            let (joined, result) = self.join(plan.inputs[side].clone(), &call);
            let result = self.cx.ids.reference(result);
            plan = with_input(&plan, side, joined).map_exprs(&mut |expr| {
                expr.replace(&mut |part| (*part == call).then(|| result.clone()))
            });
        }
    }

    /// Returns the join, and the column of the subplan's result.
    fn join(&mut self, left: Plan, call: &Expr) -> (Plan, ColumnId) {
        let (with, is_used) = self.take(call);
        let Op::With(Cte {
            columns,
            subquery: Some(Subquery {
                kind, parameters, ..
            }),
            ..
        }) = &with.op
        else {
            unreachable!("only the WITH of a subplan is noted");
        };
        let (definition, renaming) = match is_used {
            true => self.cx.copy(with.input()),
            false => (with.input().clone(), Default::default()),
        };
        let columns: Vec<ColumnId> = columns
            .iter()
            .map(|it| *renaming.get(it).unwrap_or(it))
            .collect();
        let argument = |part: &Expr| match &part.kind {
            ExprKind::Parameter(name) => {
                Some(call.args[parameters.iter().position(|it| it == name)?].clone())
            }
            _ => None,
        };
        let right = definition.transform_up(&mut |node| {
            node.map_exprs(&mut |expr| expr.replace(&mut |part| argument(part)))
        });
        let right = self.visit(&right);
        let (mut join, result) = match kind {
            SubqueryKind::Value => (Join::new(JoinKind::Single, Vec::new()), columns[0]),
            _ => {
                let mark = self.cx.new_column("mark", DataType::Boolean);
                (Join::new(JoinKind::Mark(mark), Vec::new()), mark)
            }
        };
        if let SubqueryKind::Any(test) = kind {
            let own =
                |part: &Expr| Some(Expr::column(columns[part.as_column()?.0 as usize], part.ty));
            let test = test.replace(&mut |part| own(part).or_else(|| argument(part)));
            join.test = Some(self.cx.ids.predicate(test, with.span));
        }
        join.dependent = depends_on(&right, left.output());
        let id = if is_used { self.cx.ids.node() } else { with.id };
        (
            Plan::new(id, with.span, Op::Join(join), [left, right]),
            result,
        )
    }

    fn take(&mut self, call: &Expr) -> (Plan, bool) {
        let defines =
            |with: &Plan, name: &Name| matches!(&with.op, Op::With(cte) if cte.name == *name);
        let is_called = |(with, _): &&mut (Plan, bool)| matches!(&call.kind, ExprKind::SubPlan(name) if defines(with, name));
        let (with, is_used) = self
            .defined
            .iter_mut()
            .rfind(is_called)
            .expect("a subplan is defined above its uses");
        (with.clone(), std::mem::replace(is_used, true))
    }
}
