//! Subqueries in expressions. Each becomes a join, and the expression reads that join's column: a single join
//! for a value, a mark join for EXISTS, IN, ANY and ALL.

use plan::limits::NESTING;
use plan::{
    Aggregate, AggregateCall, AggregateFunction, ColumnId, ColumnSet, Comparison, DataType, Error,
    Expr, ExprKind, Join, JoinKind, Op, Plan, Predicate, Result, Span,
};
use sqlparser::ast;

use super::{Binder, Bound, coerce, reads_any};
use crate::limits;

/// A subquery that waits for the first operator that needs its result.
pub(super) struct Pending {
    pub result: ColumnId,
    kind: JoinKind,
    plan: Plan,
    test: Option<Predicate>,
    span: Span,
}

impl Pending {
    fn new(result: ColumnId, kind: JoinKind, plan: Plan, span: Span) -> Pending {
        Pending {
            result,
            kind,
            plan,
            test: None,
            span,
        }
    }

    pub fn for_each_read_column(&self, visit: &mut dyn FnMut(ColumnId)) {
        self.plan
            .walk(&mut |node| node.op.for_each_read_column(visit));
        if let Some(test) = &self.test {
            test.expr.for_each_column(visit);
        }
    }

    pub fn map_exprs(&mut self, rewrite: &mut dyn FnMut(&Expr) -> Expr) {
        self.plan = self.plan.transform_up(&mut |node| node.map_exprs(rewrite));
        if let Some(test) = &mut self.test {
            test.expr = rewrite(&test.expr);
        }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn scalar_subquery(&mut self, query: &'a ast::Query, span: Span) -> Result<Expr> {
        let Bound { plan, output } = self.subquery_of_width(query, 1)?;
        let (name, column) = output[0].clone();
        self.level().subquery_names.push((query, name));
        Ok(self.value_of(plan, column, span))
    }

    /// The value of `result` in the plan's only row.
    pub(super) fn value_of(&mut self, plan: Plan, result: ColumnId, span: Span) -> Expr {
        self.defer(Pending::new(result, JoinKind::Single, plan, span))
    }

    /// `ARRAY(query)` is `coalesce((SELECT array_agg(…) FROM query), ARRAY[])`. It can be planned, not run.
    pub(super) fn array_subquery(&mut self, query: &'a ast::Query, span: Span) -> Result<Expr> {
        let Bound { plan, output } = self.subquery_of_width(query, 1)?;
        let element = coerce::opaque("array_agg", vec![self.reference(output[0].1)]);
        let column = self.column("array", element.ty, span);
        let first = AggregateCall::new(column, AggregateFunction::First, vec![element]);
        let aggregate = Aggregate::new(Vec::new(), vec![first]);
        let plan = self.node(span, Op::Aggregate(aggregate), [plan])?;
        let array = self.value_of(plan, column, span);
        let args = [array, coerce::opaque("ARRAY", Vec::new())];
        Ok(Expr::new(ExprKind::Coalesce, args, DataType::UNKNOWN))
    }

    pub(super) fn exists(&mut self, query: &'a ast::Query, span: Span) -> Result<Expr> {
        let plan = self.query(query)?.plan;
        let result = self.column("exists", DataType::Boolean, span);
        Ok(self.defer(Pending::new(result, JoinKind::Mark(result), plan, span)))
    }

    /// `left comparison ANY (query)`.
    pub(super) fn any(
        &mut self,
        left: &'a ast::Expr,
        comparison: Comparison,
        query: &'a ast::Query,
        span: Span,
    ) -> Result<Expr> {
        let left = self.row(left)?;
        let Bound { plan, output } = self.subquery_of_width(query, left.len())?;
        let right = output.iter().map(|&(_, id)| self.reference(id)).collect();
        let test = self.compare_rows(comparison, left, right)?;
        let name = match comparison {
            Comparison::Equal => "in",
            _ => "any",
        };
        let result = self.column(name, DataType::Boolean, span);
        let mut pending = Pending::new(result, JoinKind::Mark(result), plan, span);
        pending.test = Some(self.predicate(test, span));
        Ok(self.defer(pending))
    }

    fn subquery_of_width(&mut self, query: &'a ast::Query, width: usize) -> Result<Bound> {
        let bound = self.query(query)?;
        let given = bound.output.len();
        if given != width {
            let message = format!("this subquery must return {width} column(s), not {given}");
            return Err(Error::input(message).at(self.tokens.query(query)));
        }
        Ok(bound)
    }

    fn defer(&mut self, pending: Pending) -> Expr {
        let result = self.reference(pending.result);
        self.level().subqueries.push(pending);
        result
    }

    /// Takes the waiting subqueries that `exprs` need, in the order in which they can be computed.
    pub(super) fn take_subqueries(
        &mut self,
        exprs: &mut dyn Iterator<Item = &Expr>,
    ) -> Vec<Pending> {
        let waiting = &mut self.level().subqueries;
        if waiting.is_empty() {
            return Vec::new();
        }
        let mut needed = ColumnSet::default();
        exprs.for_each(|expr| needed.add_all(&expr.columns()));
        for pending in waiting.iter().rev() {
            if needed.contains(pending.result) {
                pending.for_each_read_column(&mut |column| needed.insert(column));
            }
        }
        waiting
            .extract_if(.., |pending| needed.contains(pending.result))
            .collect()
    }

    pub(super) fn join_subqueries(
        &mut self,
        input: Plan,
        exprs: &mut dyn Iterator<Item = &Expr>,
    ) -> Result<Plan> {
        let needed = self.take_subqueries(exprs);
        // Each is joined above the one before, so they nest.
        if let Some(excess) = needed.get(NESTING) {
            return Err(limits::too_many_side_by_side().at(excess.span));
        }
        let join = |input, pending| self.join_subquery(input, pending);
        needed.into_iter().try_fold(input, join)
    }

    pub(super) fn join_subquery(&mut self, input: Plan, pending: Pending) -> Result<Plan> {
        let mut join = Join::new(pending.kind, Vec::new());
        join.test = pending.test;
        join.dependent = reads_any(&pending.plan, input.output());
        self.node(pending.span, Op::Join(join), [input, pending.plan])
    }

    /// Removes and returns the predicates that read a waiting subquery.
    pub(super) fn split_off_subqueries(
        &mut self,
        predicates: &mut Vec<Predicate>,
    ) -> Vec<Predicate> {
        let waiting = self.level().subqueries.iter();
        let results: ColumnSet = waiting.map(|pending| pending.result).collect();
        let waits =
            |test: &mut Predicate| !results.is_empty() && test.expr.columns().intersects(&results);
        predicates.extract_if(.., waits).collect()
    }

    /// The plain predicates go first, so that the subqueries see only the rows that pass them.
    pub(super) fn filter_with_subqueries(
        &mut self,
        input: Plan,
        mut predicates: Vec<Predicate>,
        span: Span,
    ) -> Result<Plan> {
        let later = self.split_off_subqueries(&mut predicates);
        let filtered = self.filter(input, predicates, span)?;
        let joined =
            self.join_subqueries(filtered, &mut later.iter().map(|predicate| &predicate.expr))?;
        self.filter(joined, later, span)
    }
}
