//! Functions that return several rows, in the select list.
//!
//! Such a call stays in its expression as an unknown function while grouping and windows rewrite its arguments.
//! Then it becomes a lateral join. Calls at one depth advance in step, and NULL pads those that end early.

use plan::{
    ColumnId, Comparison, Error, Expr, ExprKind, Join, JoinKind, Op, Plan, Result, SortKey, Span,
};

use super::expr::case;
use super::select::Clauses;
use super::series::Series;
use super::{Binder, coerce};
use crate::names::Words;

pub(super) const GENERATE_SERIES: &str = "generate_series";

/// The others, which cannot be run.
const UNKNOWN: Words = Words(
    "regexp_matches generate_subscripts json_array_elements json_array_elements_text json_each \
     json_each_text json_object_keys json_populate_recordset jsonb_array_elements \
     jsonb_array_elements_text jsonb_each jsonb_each_text jsonb_object_keys jsonb_path_query \
     jsonb_populate_recordset regexp_split_to_table string_to_table unnest",
);

fn is_series(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Opaque(name) if &**name == GENERATE_SERIES)
}

/// The distinct parts of `exprs` that pass `test`.
fn find<'e>(exprs: impl Iterator<Item = &'e mut Expr>, test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
    let mut found = Vec::new();
    for expr in exprs {
        expr.walk(&mut |part| {
            if test(part) && !found.contains(part) {
                found.push(part.clone());
            }
        });
    }
    found
}

fn holds_series(expr: &Expr) -> bool {
    expr.args.iter().any(|arg| arg.any(&mut is_series))
}

fn is_innermost_series(expr: &Expr) -> bool {
    is_series(expr) && !holds_series(expr)
}

impl Binder<'_> {
    pub(super) fn series_call(&mut self, args: Vec<Expr>) -> Result<Expr> {
        if let Some(clause) = self.level().scalar_clause
            && clause != "GROUP BY"
        {
            return Err(Error::unsupported(format!("{GENERATE_SERIES} in {clause}")));
        }
        let series = Series::new(args, true)?;
        let (ty, args) = (
            series.start.ty,
            vec![series.start, series.stop, series.step],
        );
        Ok(coerce::opaque_of(GENERATE_SERIES, args, ty))
    }

    /// Joins each series to `plan`, and puts its column in place of its call.
    pub(super) fn expand_sets(
        &mut self,
        mut plan: Plan,
        clauses: &mut Clauses,
        span: Span,
    ) -> Result<Plan> {
        let is_branch = |part: &Expr| matches!(part.kind, ExprKind::Case | ExprKind::Coalesce);
        let mut is_misplaced = |part: &Expr| is_branch(part) && holds_series(part);
        if clauses.exprs_mut().any(|expr| expr.any(&mut is_misplaced)) {
            let message = format!("{GENERATE_SERIES} is not allowed in CASE or COALESCE");
            return Err(Error::input(message).at(span));
        }
        loop {
            let calls = find(clauses.exprs_mut(), is_innermost_series);
            if calls.is_empty() {
                return self.await_unknown_sets(plan, clauses, span);
            }
            plan = self.expand_calls(plan, &calls, &mut clauses.exprs_mut(), span)?;
        }
    }

    /// The same for the series in GROUP BY, whose rows are made before they are grouped.
    pub(super) fn expand_grouped_sets(
        &mut self,
        mut plan: Plan,
        keys: &mut [Expr],
        clauses: &mut Clauses,
        span: Span,
    ) -> Result<Plan> {
        loop {
            let calls = find(keys.iter_mut(), is_innermost_series);
            if calls.is_empty() {
                return Ok(plan);
            }
            let mut readers = keys.iter_mut().chain(clauses.exprs_mut());
            plan = self.expand_calls(plan, &calls, &mut readers, span)?;
        }
    }

    fn expand_calls(
        &mut self,
        input: Plan,
        calls: &[Expr],
        readers: &mut dyn Iterator<Item = &mut Expr>,
        span: Span,
    ) -> Result<Plan> {
        let input = self.join_subqueries(input, &mut calls.iter())?;
        let (rows, columns) = self.in_step(calls, span)?;
        let mut column_of = |part: &Expr| {
            let position = calls.iter().position(|call| call == part)?;
            Some(Expr::column(columns[position], part.ty))
        };
        readers.for_each(|expr| *expr = expr.replace(&mut column_of));
        for pending in &mut self.level().subqueries {
            pending.map_exprs(&mut |expr| expr.replace(&mut column_of));
        }
        self.lateral(input, rows, span)
    }

    /// The series side by side: a full join on the position within each.
    fn in_step(&mut self, calls: &[Expr], span: Span) -> Result<(Plan, Vec<ColumnId>)> {
        let (mut joined, mut columns, mut positions) = (None, Vec::new(), Vec::new());
        for call in calls {
            let series = Series::new(call.args.to_vec(), true)?;
            let descends = series.descends()?;
            let (plan, column) = self.series_rows(series, GENERATE_SERIES.into(), span)?;
            columns.push(column);
            if calls.len() == 1 {
                return Ok((plan, columns));
            }
            let value = self.reference(column);
            let if_descending = case(vec![descends], vec![value.clone(), Expr::null(value.ty)])?;
            let mut order = vec![SortKey::ascending(if_descending), SortKey::ascending(value)];
            order[0].descending = true;
            let numbering = self.row_number(Vec::new(), order, span);
            let position = self.reference(numbering.column);
            let numbered = self.node(span, Op::Window(vec![numbering]), [plan])?;
            joined = Some(match joined {
                None => numbered,
                Some(earlier) => {
                    let known = coerce::coalesce(positions.clone())?;
                    let same = Expr::compare(Comparison::Equal, known, position.clone());
                    let join = Join::new(JoinKind::Full, vec![self.predicate(same, span)]);
                    self.node(span, Op::Join(join), [earlier, numbered])?
                }
            });
            positions.push(position);
        }
        let order = SortKey::ascending(coerce::coalesce(positions)?);
        Ok((self.node(span, Op::Sort(vec![order]), joined)?, columns))
    }

    /// Such a function decides how many rows there are, even if nothing reads its value. So a filter reads it,
    /// which keeps the plan from running.
    fn await_unknown_sets(
        &mut self,
        plan: Plan,
        clauses: &mut Clauses,
        span: Span,
    ) -> Result<Plan> {
        let calls = find(
            clauses.exprs_mut(),
            |part| matches!(&part.kind, ExprKind::Opaque(name) if UNKNOWN.contains(name)),
        );
        let tests = calls
            .into_iter()
            .map(|call| self.predicate(call.test_not_null(), span))
            .collect();
        self.filter_with_subqueries(plan, tests, span)
    }
}
