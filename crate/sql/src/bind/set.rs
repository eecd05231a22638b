//! UNION, INTERSECT, EXCEPT and VALUES, whose inputs must agree on each column's type.

use plan::{
    Assignment, ColumnDefinition, ColumnId, DataType, Error, Expr, Name, Op, Plan, Result, SetKind,
    SetOperation, Span,
};
use sqlparser::ast::{self, SetExpr, SetOperator, SetQuantifier};

use super::Placed;
use super::insert::{default_value, is_default};
use super::scope::Scope;
use super::{Binder, Bound, coerce};

pub(super) fn keeps_duplicates(quantifier: &SetQuantifier) -> Result<bool> {
    match quantifier {
        SetQuantifier::All => Ok(true),
        SetQuantifier::Distinct | SetQuantifier::None => Ok(false),
        SetQuantifier::ByName | SetQuantifier::AllByName | SetQuantifier::DistinctByName => {
            Err(Error::unsupported("UNION BY NAME"))
        }
    }
}

impl<'a> Binder<'a> {
    /// Walks the chain in a loop, and makes one operator of each run of like unions.
    pub(super) fn set_operations(&mut self, mut body: &'a SetExpr) -> Result<Bound> {
        let mut chain = Vec::new();
        while let SetExpr::SetOperation {
            left,
            op,
            set_quantifier,
            right,
        } = body
        {
            let kind = match op {
                SetOperator::Union => SetKind::Union,
                SetOperator::Intersect => SetKind::Intersect,
                SetOperator::Except | SetOperator::Minus => SetKind::Except,
            };
            chain.push((kind, keeps_duplicates(set_quantifier)?, &**right));
            body = left;
        }
        chain.reverse();
        let mut result = self.body(body)?;
        for run in chain.chunk_by(|a, b| a.0 == SetKind::Union && (a.0, a.1) == (b.0, b.1)) {
            let mut inputs = vec![result];
            for (_, _, right) in run {
                inputs.push(self.body(right)?);
            }
            let (kind, all, right) = run[0];
            result = self.combine(kind, all, inputs, self.tokens.set_operator(right))?;
        }
        Ok(result)
    }

    pub(super) fn combine(
        &mut self,
        kind: SetKind,
        all: bool,
        inputs: Vec<Bound>,
        span: Span,
    ) -> Result<Bound> {
        let types = self.common_types(&inputs.iter().collect::<Vec<_>>(), span)?;
        self.set_operation(kind, all, inputs, &types, span)
    }

    pub(super) fn common_types(&self, inputs: &[&Bound], span: Span) -> Result<Vec<DataType>> {
        let width = inputs[0].output.len();
        if let Some(other) = inputs.iter().find(|input| input.output.len() != width) {
            let other = other.output.len();
            let message = format!("one side has {width} columns and the other {other}");
            return Err(Error::input(message).at(span));
        }
        let common = |at: usize| {
            let value = |input: &&Bound| self.constant_or_column(&input.plan, input.output[at].1);
            let values: Vec<_> = inputs.iter().map(value).collect();
            coerce::common_type(&values)
                .map_err(|error| error.within(format!("in column {}", at + 1)).at(span))
        };
        (0..width).map(common).collect()
    }

    /// A selected `'2024-01-01'` or `$1` can still take the other inputs' type.
    fn constant_or_column(&self, plan: &Plan, column: ColumnId) -> Expr {
        if let Op::Project(items) = &plan.op
            && let Some(item) = items.iter().find(|item| item.column == column)
            && coerce::is_adaptable(&item.expr)
            && !item.expr.reads_columns()
        {
            return item.expr.clone();
        }
        self.reference(column)
    }

    pub(super) fn set_operation(
        &mut self,
        kind: SetKind,
        all: bool,
        inputs: Vec<Bound>,
        types: &[DataType],
        span: Span,
    ) -> Result<Bound> {
        let mut output = Vec::new();
        for ((name, source), &ty) in inputs[0].output.iter().zip(types) {
            let column = self.column(self.label(name, *source), ty, span);
            output.push((name.clone(), column));
        }
        let (mut plans, mut sources) = (Vec::new(), Vec::new());
        for input in inputs {
            let input = self.cast_result(input, types)?;
            sources.push(input.columns());
            plans.push(input.plan);
        }
        let set = SetOperation {
            kind,
            all,
            columns: output.iter().map(|(_, column)| *column).collect(),
            sources,
            recursive: None,
        };
        let plan = self.node(span, Op::SetOperation(set), plans)?;
        Ok(Bound { plan, output })
    }

    pub(super) fn cast_result(&mut self, bound: Bound, types: &[DataType]) -> Result<Bound> {
        if self.types(&bound).iter().zip(types).all(|(a, b)| a == b) {
            return Ok(bound);
        }
        let Bound { plan, mut output } = bound;
        let mut items = Vec::new();
        for ((name, column), &ty) in output.iter_mut().zip(types) {
            let span = self.shared.ids[*column].span;
            let value = coerce::cast(self.constant_or_column(&plan, *column), ty).at(span)?;
            let item = self.assign(value, plan.output(), self.label(name, *column), span);
            *column = item.column;
            items.push(item);
        }
        let plan = self.node(plan.span, Op::Project(items), [plan])?;
        Ok(Bound { plan, output })
    }

    /// An INSERT supplies the `targets`; otherwise each column takes the one that its values have in common.
    pub(super) fn values(
        &mut self,
        values: &'a ast::Values,
        targets: Option<&[&ColumnDefinition]>,
    ) -> Result<Bound> {
        let tokens = self.tokens;
        let spans = values.rows.iter().map(|row| tokens.row(row));
        let span = spans.fold(Span::NONE, Span::union);
        let width = match targets {
            Some(targets) => targets.len(),
            None => values.rows.first().map_or(0, |row| row.content.len()),
        };
        let bind = |binder: &mut Self| {
            let mut rows = Vec::with_capacity(values.rows.len());
            for row in &values.rows {
                binder.check_width(row, width)?;
                let mut cells = Vec::with_capacity(width);
                for (at, written) in row.content.iter().enumerate() {
                    cells.push(match targets {
                        Some(targets) if is_default(written) => default_value(targets[at])?,
                        _ => binder.expr(written)?,
                    });
                }
                rows.push(cells);
            }
            let mut columns = Vec::new();
            for at in 0..width {
                let cells = || rows.iter().map(|row| row[at].clone()).collect::<Vec<_>>();
                let ty = match targets {
                    Some(targets) => targets[at].ty,
                    None => coerce::common_type(&cells()).at(span)?,
                };
                for (row, written) in rows.iter_mut().zip(&values.rows) {
                    row[at] = coerce::cast(row[at].clone(), ty)
                        .map_err(|error| error.at(tokens.expr(&written.content[at])))?;
                }
                columns.push((Name::from(format!("column{}", at + 1)), ty));
            }
            binder.rows(rows, &columns, span)
        };
        Ok(self.within(Scope::default(), "VALUES", bind)?.0)
    }

    pub(super) fn check_width(
        &self,
        row: &ast::Parens<Vec<ast::Expr>>,
        width: usize,
    ) -> Result<()> {
        let given = row.content.len();
        if given != width {
            let message = format!("this row has {given} values for {width} columns");
            return Err(Error::input(message).at(self.tokens.row(row)));
        }
        Ok(())
    }

    /// Rows that read subqueries or outer columns are each a SELECT of their own.
    pub(super) fn rows(
        &mut self,
        rows: Vec<Vec<Expr>>,
        columns: &[(Name, DataType)],
        span: Span,
    ) -> Result<Bound> {
        let new_columns = |binder: &mut Self| -> Vec<_> {
            let new =
                |(name, ty): &(Name, _)| (name.clone(), binder.column(name.clone(), *ty, span));
            columns.iter().map(new).collect()
        };
        if !rows.iter().flatten().any(Expr::reads_columns) {
            let output = new_columns(self);
            let columns = output.iter().map(|(_, column)| *column).collect();
            let plan = self.node(span, Op::Values { columns, rows }, [])?;
            return Ok(Bound { plan, output });
        }
        let mut selects = Vec::new();
        for row in rows {
            let one_row = self.one_row(span)?;
            let input = self.join_subqueries(one_row, &mut row.iter())?;
            let output = new_columns(self);
            let item = |(&(_, column), expr): (&(Name, _), _)| Assignment { column, expr };
            let items = output.iter().zip(row).map(item).collect();
            let plan = self.node(span, Op::Project(items), [input])?;
            selects.push(Bound { plan, output });
        }
        if selects.len() == 1 {
            Ok(selects.remove(0))
        } else {
            self.combine(SetKind::Union, true, selects, span)
        }
    }
}
