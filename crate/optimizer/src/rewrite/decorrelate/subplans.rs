//! PostgreSQL turns only a few subqueries into joins: an IN or an EXISTS that is a condition of WHERE by itself.
//! Any other stays a *subplan*, which an expression runs with the outer row's values as its parameters.
//!
//! A subplan is defined by a WITH at the top of the plan. Once the joins are ordered it becomes a dependent
//! join again, and is decorrelated for the executor.

use plan::{
    Assignment, ColumnId, ColumnSet, Cte, Expr, ExprKind, Join, JoinKind, Name, Op, Plan, Subquery,
    SubqueryKind,
};

use super::{Decorrelator, SUBPLAN, columns_read};
use crate::properties::columns::{definition, difference, reads};
use crate::rewrite::build::in_place_of;
use crate::rewrite::inspect::readers;

/// The marks that a filter of WHERE wants set, and those that it wants clear.
type Tested = [ColumnSet; 2];

pub(super) fn keep_subplans(root: &Plan, decorrelator: &mut Decorrelator) -> Plan {
    let mut read = decorrelator.cx.result_columns();
    root.walk(&mut |node| read.add_all(&reads(node)));
    let mut keeper = Keeper {
        decorrelator,
        read,
        count: 0,
        waiting: Vec::new(),
        kept: Vec::new(),
    };
    let (body, _) = keeper.visit(root, &Tested::default());
    let after = keeper.define(body, 0);
    let cx = &mut *keeper.decorrelator.cx;
    cx.graft(root.id, &after);
    for (with, reason) in &keeper.kept {
        let sentence = "PostgreSQL makes no join of this subquery, since {}. It stays as {}, which an expression runs.";
        cx.report_applied(&SUBPLAN, with.id, sentence, &[reason, with]);
    }
    after
}

struct Keeper<'d, 'a, 'c> {
    decorrelator: &'d mut Decorrelator<'a, 'c>,
    /// The columns that any operator reads.
    read: ColumnSet,
    count: usize,
    /// The WITH of each subplan that has not been placed yet, with its definition in place of a body too.
    waiting: Vec<Plan>,
    kept: Vec<(Plan, &'static str)>,
}

impl Keeper<'_, '_, '_> {
    /// Returns the plan, and the expression that now stands for each column that it has lost.
    fn visit(&mut self, plan: &Plan, tested: &Tested) -> (Plan, Vec<Assignment>) {
        let (mut lost, mut passed, mut inputs) = (Vec::new(), Vec::new(), Vec::new());
        for (index, input) in plan.inputs.iter().enumerate() {
            let first = self.waiting.len();
            let input = input.transform_up(&mut |node| substituted(&node, &lost));
            let (mut input, own) = match &plan.op {
                Op::Filter(_) => self.visit(&input, &tested_by(plan)),
                Op::Join(join) if index == 0 && is_subquery(join) => self.visit(&input, tested),
                _ => self.visit(&input, &Tested::default()),
            };
            // A subplan cannot be defined outside a buffer that it reads.
            let buffer = match &plan.op {
                Op::With(cte) => Some(cte.buffer),
                Op::SetOperation(set) => set.recursive,
                _ => None,
            };
            if buffer.is_some_and(|buffer| {
                self.waiting[first..]
                    .iter()
                    .any(|it| !readers(it, buffer).is_empty())
            }) {
                input = self.define(input, first);
            }
            if plan.op.passed_inputs().contains(&index) {
                passed.extend_from_slice(&own);
            }
            lost.extend(own);
            inputs.push(input);
        }
        let plan = substituted(&plan.with_inputs(inputs), &lost);
        let Some(join) = plan.as_join().filter(|join| is_subquery(join)) else {
            return (plan, passed);
        };
        let results: Vec<ColumnId> = match join.kind {
            JoinKind::Mark(mark) => vec![mark],
            _ => plan.inputs[1]
                .output()
                .iter()
                .filter(|&it| self.is_read_outside(it, &plan.inputs[1]))
                .collect(),
        };
        match (self.pull_up(&plan, join, tested), &results[..]) {
            (Ok(joined), _) => (joined, passed),
            (Err(reason), &[column]) => {
                let expr = self.keep(&plan, join, column, reason);
                passed.retain(|it| it.column != column);
                passed.push(Assignment { column, expr });
                (plan.input().clone(), passed)
            }
            (Err(_), _) => (plan, passed),
        }
    }

    /// A subquery also outputs the keys that it sorts by.
    fn is_read_outside(&self, column: ColumnId, subquery: &Plan) -> bool {
        let first = subquery.find(&mut |node| matches!(node.op, Op::Project(_)));
        let is_selected = |project: &Plan| matches!(&project.op, Op::Project(items) if items.first().is_some_and(|it| it.column == column));
        self.read.contains(column)
            && (subquery.output().len() == 1 || first.is_some_and(is_selected))
    }

    /// The join without its correlation, or else why PostgreSQL makes no join of it.
    fn pull_up(
        &mut self,
        plan: &Plan,
        join: &Join,
        [set, clear]: &Tested,
    ) -> Result<Plan, &'static str> {
        let JoinKind::Mark(mark) = join.kind else {
            return Err("it gives a value");
        };
        let outer = columns_read(&plan.inputs[1], plan.input().output());
        match &join.test {
            _ if !set.contains(mark) && !clear.contains(mark) => {
                Err("it is no condition of WHERE by itself")
            }
            Some(_) if clear.contains(mark) => Err("a NULL makes NOT IN differ from an anti join"),
            Some(test) if !test.expr.columns().intersects(plan.input().output()) => {
                Err("it compares no column of the outer row")
            }
            Some(_) if outer.is_empty() => Ok(plan.clone()),
            None if outer.is_empty() => Err("it reads nothing of the outer row"),
            _ => {
                let ignored = std::mem::replace(&mut self.decorrelator.cx.ignores_failures, true);
                let lifted = self.decorrelator.lift(plan, join, &outer);
                self.decorrelator.cx.ignores_failures = ignored;
                lifted.ok_or("more than its WHERE reads the outer row")
            }
        }
    }

    /// Returns the expression that runs the subplan.
    fn keep(&mut self, plan: &Plan, join: &Join, result: ColumnId, reason: &'static str) -> Expr {
        let (cx, right) = (&mut *self.decorrelator.cx, &plan.inputs[1]);
        let (mut read, mut own) = (ColumnSet::default(), ColumnSet::default());
        right.walk(&mut |node| {
            read.add_all(&reads(node));
            node.op
                .for_each_own_column(&mut |column| own.insert(column));
        });
        // A projection that passes an outer column on does not define it.
        right.walk(&mut |node| {
            if let Op::Project(items) = &node.op {
                let passes = |it: &&Assignment| {
                    it.is_pass_through() && !node.input().output().contains(it.column)
                };
                own.remove_all(&items.iter().filter(passes).map(|it| it.column).collect());
            }
        });
        let is_correlated = !read.is_subset(&own);
        let tested = join
            .test
            .as_ref()
            .map(|test| test.expr.columns())
            .unwrap_or_default();
        let mut free = difference(&read, &own);
        free.add_all(&difference(&tested, right.output()));
        let (mut parameters, mut given) = (Vec::<Name>::new(), Vec::new());
        for column in free.iter() {
            let mut name = cx.ids.qualified().column(column);
            while parameters.iter().any(|taken| **taken == *name) {
                name.push('′');
            }
            parameters.push(name.into());
            let expr = Expr::new(
                ExprKind::Parameter(parameters[parameters.len() - 1].clone()),
                [],
                cx.ids[column].ty,
            );
            given.push(Assignment { column, expr });
        }
        let (defined, renaming) =
            cx.with_new_columns(&right.transform_up(&mut |node| substituted(&node, &given)));
        let columns: Vec<ColumnId> = match join.kind {
            JoinKind::Single => vec![result],
            _ => tested
                .iter()
                .filter(|&it| right.output().contains(it))
                .collect(),
        };
        let mut arguments: Vec<Expr> = free.iter().map(|it| cx.ids.reference(it)).collect();
        let mut in_own_terms = |part: &Expr| {
            // What an IN looks for may come from another subplan, which the caller runs.
            if let ExprKind::SubPlan(name) = &part.kind {
                arguments.push(part.clone());
                parameters.push(name.clone());
                return Some(Expr::new(ExprKind::Parameter(name.clone()), [], part.ty));
            }
            let column = part.as_column()?;
            let position = columns.iter().position(|&it| it == column);
            position
                .map(|at| Expr::column(ColumnId(at as u32), part.ty))
                .or_else(|| definition(&given, column).cloned())
        };
        let kind = match (&join.test, join.kind) {
            (Some(test), _) => SubqueryKind::Any(test.expr.replace(&mut in_own_terms)),
            (None, JoinKind::Single) => SubqueryKind::Value,
            (None, _) => SubqueryKind::Exists,
        };
        self.count += 1;
        let runs_once = !is_correlated && join.test.is_none();
        let name: Name = format!(
            "{}Plan {}",
            if runs_once { "Init" } else { "Sub" },
            self.count
        )
        .into();
        let cte = Cte {
            buffer: cx.ids.buffer(),
            name: name.clone(),
            columns: columns.iter().map(|column| renaming[column]).collect(),
            materialized: None,
            subquery: Some(Subquery {
                kind,
                parameters,
                is_correlated,
            }),
        };
        let with = in_place_of(plan, Op::With(cte), [defined.clone(), defined]);
        self.waiting.push(with.clone());
        self.kept.push((with, reason));
        Expr::new(ExprKind::SubPlan(name), arguments, cx.ids[result].ty)
    }

    /// Puts the subplans that have waited since `first` above `body`. A later one may run an earlier one.
    fn define(&mut self, body: Plan, first: usize) -> Plan {
        let waiting = self.waiting.drain(first..).rev();
        waiting.fold(body, |body, with| {
            with.with_inputs([with.input().clone(), body])
        })
    }
}

fn is_subquery(join: &Join) -> bool {
    matches!(join.kind, JoinKind::Mark(_) | JoinKind::Single) && join.conditions.is_empty()
}

/// HAVING's subqueries are never joined.
fn tested_by(filter: &Plan) -> Tested {
    let (mut tested, mut below) = (Tested::default(), filter.input());
    while below.as_join().is_some_and(is_subquery) || matches!(below.op, Op::Filter(_)) {
        below = below.input();
    }
    for predicate in filter
        .op
        .predicates()
        .iter()
        .filter(|_| !matches!(below.op, Op::Aggregate(_) | Op::Window(_)))
    {
        match predicate.expr.parts() {
            (ExprKind::Not, [operand]) => tested[1].extend(operand.as_column()),
            _ => tested[0].extend(predicate.expr.as_column()),
        }
    }
    tested
}

fn substituted(plan: &Plan, items: &[Assignment]) -> Plan {
    if items.is_empty() {
        return plan.clone();
    }
    plan.map_exprs(&mut |expr| expr.substitute(&mut |column| definition(items, column).cloned()))
}
