//! We compare text by its bytes. A query that a column's COLLATE could change is planned, but not run.

use std::collections::BTreeMap;

use plan::{
    AggregateFunction, Collation, ColumnId, Comparison, Error, Expr, ExprKind, Identities, Op,
    Plan, Result, ScalarFunction, SetKind, WindowFunction,
};

/// What an operator asks of text.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    Equality,
    /// Order, or upper and lower case.
    Language,
}

pub(super) fn refusal(plan: &Plan, ids: &Identities) -> Option<Error> {
    Collated {
        columns: BTreeMap::new(),
        ids,
    }
    .check(plan)
    .err()
}

/// The columns that have a collation, from their table or from the text that they were computed from.
struct Collated<'a> {
    columns: BTreeMap<ColumnId, &'a Collation>,
    ids: &'a Identities,
}

impl<'a> Collated<'a> {
    fn check(&mut self, plan: &'a Plan) -> Result<()> {
        plan.inputs.iter().try_for_each(|input| self.check(input))?;
        if let Op::Scan(scan) = &plan.op {
            for &(column, position) in &scan.columns {
                self.give(column, scan.table.columns[position].collation.as_ref());
            }
        }
        if self.columns.is_empty() {
            return Ok(());
        }
        let mut outcome = self.check_operator(&plan.op);
        plan.op
            .for_each_expr(&mut |expr| outcome = outcome.clone().and(self.check_expr(expr)));
        outcome.map_err(|error| error.at(plan.span))
    }

    fn check_operator(&mut self, op: &Op) -> Result<()> {
        match op {
            Op::Project(items) => items
                .iter()
                .for_each(|item| self.give(item.column, self.of([&item.expr]))),
            Op::Sort(keys) | Op::TopN { keys, .. } => {
                self.ask(Question::Language, keys.iter().map(|key| &key.expr))?
            }
            Op::Aggregate(aggregate) => {
                for group in &aggregate.groups {
                    self.ask(Question::Equality, [&group.expr])?;
                    self.give(group.column, self.of([&group.expr]));
                }
                for call in &aggregate.aggregates {
                    self.ask(Question::Language, call.order.iter().map(|key| &key.expr))?;
                    self.check_call(call.column, Some(call.function), call.distinct, &call.args)?;
                }
            }
            Op::Window(calls) => {
                for call in calls {
                    self.ask(Question::Equality, &call.partition)?;
                    self.ask(Question::Language, call.order.iter().map(|key| &key.expr))?;
                    let function = if let WindowFunction::Aggregate(function) = call.function {
                        Some(function)
                    } else {
                        None
                    };
                    self.check_call(call.column, function, call.distinct, &call.args)?;
                }
            }
            Op::SetOperation(set) => {
                for (at, &column) in set.columns.iter().enumerate() {
                    self.give(
                        column,
                        set.sources
                            .iter()
                            .find_map(|source| self.columns.get(&source[at]).copied()),
                    );
                    if set.kind != SetKind::Union || !set.all {
                        self.ask(Question::Equality, [&self.ids.reference(column)])?;
                    }
                }
            }
            // We do not follow columns into a CTE, so any of its text may have the strictest collation so far.
            Op::BufferScan(scan) => {
                let strictest = self
                    .columns
                    .values()
                    .min_by_key(|collation| collation.is_deterministic)
                    .copied();
                scan.columns
                    .iter()
                    .for_each(|&(column, _)| self.give(column, strictest));
            }
            _ => {}
        }
        Ok(())
    }

    fn check_call(
        &mut self,
        column: ColumnId,
        function: Option<AggregateFunction>,
        is_distinct: bool,
        args: &[Expr],
    ) -> Result<()> {
        self.give(column, self.of(args));
        match function {
            Some(AggregateFunction::Min | AggregateFunction::Max) => {
                self.ask(Question::Language, args)
            }
            _ if is_distinct => self.ask(Question::Equality, args),
            _ => Ok(()),
        }
    }

    fn check_expr(&self, expr: &Expr) -> Result<()> {
        use ScalarFunction::*;
        match expr.parts() {
            (
                ExprKind::Compare(
                    Comparison::Equal
                    | Comparison::NotEqual
                    | Comparison::Distinct
                    | Comparison::NotDistinct,
                ),
                args,
            )
            | (ExprKind::InList, args)
            | (
                ExprKind::Call(
                    NullIf | Like | Prefix | Suffix | Contains | Position | Replace | SplitPart,
                ),
                args,
            ) => self.ask(Question::Equality, args)?,
            (ExprKind::Compare(_), args)
            | (ExprKind::Call(Greatest | Least | ILike | Lower | Upper | Initcap), args)
            | (ExprKind::Call(RegexpMatches | RegexpReplace | RegexpExtract), args) => {
                self.ask(Question::Language, args)?
            }
            _ => {}
        }
        expr.args.iter().try_for_each(|arg| self.check_expr(arg))
    }

    fn ask<'e>(
        &self,
        question: Question,
        operands: impl IntoIterator<Item = &'e Expr>,
    ) -> Result<()> {
        for collation in operands
            .into_iter()
            .filter_map(|operand| self.of([operand]))
        {
            if question == Question::Language || !collation.is_deterministic {
                let error = Error::unsupported(format!(
                    "comparing text under the collation {}",
                    collation.name
                ));
                return Err(error
                    .with_hint("the query can be planned, and runs if the column has no COLLATE"));
            }
        }
        Ok(())
    }

    fn of<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Option<&'a Collation> {
        let read = exprs
            .into_iter()
            .filter(|expr| expr.ty.is_text())
            .flat_map(|expr| expr.columns().iter().collect::<Vec<_>>());
        read.filter_map(|column| self.columns.get(&column).copied())
            .min_by_key(|collation| collation.is_deterministic)
    }

    fn give(&mut self, column: ColumnId, collation: Option<&'a Collation>) {
        if let Some(collation) = collation
            && self.ids[column].ty.is_text()
        {
            self.columns.insert(column, collation);
        }
    }
}
