//! We compare text by its bytes. A query that a column's COLLATE could change is planned, but not run.

use std::collections::BTreeMap;

use plan::{
    Collation, ColumnId, Comparison, Error, Expr, ExprKind, Identities, Op, Plan, Result,
    ScalarFunction,
};

use super::Placed;
use super::exactness::{Question, comparisons};

pub(super) fn refusal(plan: &Plan, ids: &Identities) -> Option<Error> {
    let columns = BTreeMap::new();
    Collated { columns, ids }.check(plan).err()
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
        self.follow(&plan.op);
        self.check_operator(&plan.op).at(plan.span)
    }

    /// Gives the operator's own columns the collations of what they are computed from.
    fn follow(&mut self, op: &Op) {
        match op {
            Op::Project(items) => {
                for item in items {
                    self.derive(item.column, std::slice::from_ref(&item.expr));
                }
            }
            Op::Aggregate(aggregate) => {
                for group in &aggregate.groups {
                    self.derive(group.column, std::slice::from_ref(&group.expr));
                }
                for call in &aggregate.aggregates {
                    self.derive(call.column, &call.args);
                }
            }
            Op::Window(calls) => {
                for call in calls {
                    self.derive(call.column, &call.args);
                }
            }
            Op::SetOperation(set) => {
                for (at, &column) in set.columns.iter().enumerate() {
                    let of_source = |source: &Vec<_>| self.columns.get(&source[at]).copied();
                    self.give(column, set.sources.iter().find_map(of_source));
                }
            }
            // We do not follow columns into a CTE, so any of its text may have the strictest collation so far.
            Op::BufferScan(scan) => {
                let collation = strictest(self.columns.values().copied());
                for &(column, _) in &scan.columns {
                    self.give(column, collation);
                }
            }
            _ => {}
        }
    }

    fn check_operator(&self, op: &Op) -> Result<()> {
        for (question, operand) in comparisons(op, self.ids) {
            self.ask(question, &operand)?;
        }
        let mut exprs = Vec::new();
        op.for_each_expr(&mut |expr| exprs.push(expr));
        exprs.into_iter().try_for_each(|expr| self.check_expr(expr))
    }

    fn check_expr(&self, expr: &Expr) -> Result<()> {
        if let Some(question) = question_of(&expr.kind) {
            for operand in &expr.args {
                self.ask(question, operand)?;
            }
        }
        expr.args.iter().try_for_each(|arg| self.check_expr(arg))
    }

    fn ask(&self, question: Question, operand: &Expr) -> Result<()> {
        if let Some(Collation {
            name,
            is_deterministic,
        }) = self.of(std::slice::from_ref(operand))
            && (question == Question::Order || !is_deterministic)
        {
            let hint = "the query can be planned, and runs if the column has no COLLATE";
            let construct = format!("comparing text under the collation {name}");
            return Err(Error::unsupported(construct).with_hint(hint));
        }
        Ok(())
    }

    fn of(&self, exprs: &[Expr]) -> Option<&'a Collation> {
        let mut found: Vec<&&Collation> = Vec::new();
        for expr in exprs.iter().filter(|expr| expr.ty.is_text()) {
            found.extend(expr.columns().iter().filter_map(|id| self.columns.get(&id)));
        }
        strictest(found.into_iter().copied())
    }

    fn derive(&mut self, column: ColumnId, operands: &[Expr]) {
        self.give(column, self.of(operands));
    }

    fn give(&mut self, column: ColumnId, collation: Option<&'a Collation>) {
        if let Some(collation) = collation
            && self.ids[column].ty.is_text()
        {
            self.columns.insert(column, collation);
        }
    }
}

fn strictest<'a>(collations: impl Iterator<Item = &'a Collation>) -> Option<&'a Collation> {
    collations.min_by_key(|collation| collation.is_deterministic)
}

/// Upper and lower case depend on the language, as order does.
fn question_of(kind: &ExprKind) -> Option<Question> {
    use Comparison::*;
    use ExprKind::{Call, Compare, InList};
    use ScalarFunction::*;
    Some(match kind {
        Compare(Equal | NotEqual | Distinct | NotDistinct) | InList => Question::Equality,
        Call(NullIf | Like | Prefix | Suffix | Contains) => Question::Equality,
        Call(Position | Replace | SplitPart) => Question::Equality,
        Compare(_) | Call(Greatest | Least | ILike | Lower | Upper | Initcap) => Question::Order,
        Call(RegexpMatches | RegexpReplace | RegexpExtract) => Question::Order,
        _ => return None,
    })
}
