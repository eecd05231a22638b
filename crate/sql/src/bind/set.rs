//! UNION, INTERSECT, EXCEPT and VALUES, whose inputs must agree on each column's type.

use plan::{
    Assignment, ColumnDefinition, ColumnId, DataType, Error, Expr, Name, Op, Plan, Result, SetKind,
    SetOperation, Span,
};
use sqlparser::ast::{self, SetExpr, SetOperator, SetQuantifier};

use super::scope::Scope;
use super::{Binder, Bound, coerce};
use crate::syntax::tokens::index;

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
            return Err(Error::input(format!(
                "one side has {width} columns and the other {}",
                other.output.len()
            ))
            .at(span));
        }
        let common = |at: usize| {
            let values: Vec<_> = inputs
                .iter()
                .map(|input| self.constant_or_column(&input.plan, input.output[at].1))
                .collect();
            coerce::common_type(&values)
                .map_err(|error| error.within(format!("in column {}", at + 1)).at(span))
        };
        (0..width).map(common).collect()
    }

    /// A selected `'2024-01-01'` or `$1` can still take the other inputs' type.
    fn constant_or_column(&self, plan: &Plan, column: ColumnId) -> Expr {
        let items = if let Op::Project(items) = &plan.op {
            items.as_slice()
        } else {
            &[]
        };
        let is_constant = |expr: &Expr| coerce::is_adaptable(expr) && expr.columns().is_empty();
        let constant = items
            .iter()
            .find(|item| item.column == column && is_constant(&item.expr));
        constant.map_or_else(|| self.reference(column), |item| item.expr.clone())
    }

    pub(super) fn set_operation(
        &mut self,
        kind: SetKind,
        all: bool,
        inputs: Vec<Bound>,
        types: &[DataType],
        span: Span,
    ) -> Result<Bound> {
        let output: Vec<_> = inputs[0]
            .output
            .iter()
            .zip(types)
            .map(|((name, source), &ty)| {
                (
                    name.clone(),
                    self.column(self.label(name, *source), ty, span),
                )
            })
            .collect();
        let (mut plans, mut sources) = (Vec::new(), Vec::new());
        for input in inputs {
            let Bound { plan, output } = self.cast_result(input, types)?;
            sources.push(output.into_iter().map(|(_, column)| column).collect());
            plans.push(plan);
        }
        let columns = output.iter().map(|(_, column)| *column).collect();
        let plan = self.node(
            span,
            Op::SetOperation(SetOperation {
                kind,
                all,
                columns,
                sources,
                recursive: None,
            }),
            plans,
        )?;
        Ok(Bound { plan, output })
    }

    pub(super) fn cast_result(
        &mut self,
        Bound { plan, mut output }: Bound,
        types: &[DataType],
    ) -> Result<Bound> {
        if output
            .iter()
            .zip(types)
            .all(|((_, column), &ty)| self.shared.ids[*column].ty == ty)
        {
            return Ok(Bound { plan, output });
        }
        let mut items = Vec::new();
        for ((name, column), &ty) in output.iter_mut().zip(types) {
            let span = self.shared.ids[*column].span;
            let value = coerce::cast(self.constant_or_column(&plan, *column), ty)
                .map_err(|error| error.at(span))?;
            let item = self.assign(value, plan.output(), self.label(name, *column), span);
            *column = item.column;
            items.push(item);
        }
        Ok(Bound {
            plan: self.node(plan.span, Op::Project(items), [plan])?,
            output,
        })
    }

    /// An INSERT supplies the `targets`; otherwise each column takes the one that its values have in common.
    pub(super) fn values(
        &mut self,
        values: &'a ast::Values,
        targets: Option<&[&ColumnDefinition]>,
    ) -> Result<Bound> {
        let tokens = self.tokens;
        let span_of = |row: &ast::Parens<_>| {
            tokens.between(
                index(row.opening_token.0.span),
                index(row.closing_token.0.span),
            )
        };
        let span = values
            .rows
            .iter()
            .map(span_of)
            .fold(Span::NONE, Span::union);
        let width = targets.map_or_else(
            || values.rows.first().map_or(0, |row| row.content.len()),
            <[_]>::len,
        );
        let bind = |binder: &mut Self| {
            let mut rows = Vec::with_capacity(values.rows.len());
            for row in &values.rows {
                if row.content.len() != width {
                    return Err(Error::input(format!(
                        "this row has {} values for {width} columns",
                        row.content.len()
                    ))
                    .at(span_of(row)));
                }
                let value = |(at, written): (usize, &'a ast::Expr)| match (written, targets) {
                    (ast::Expr::Identifier(word), Some(targets))
                        if word.quote_style.is_none()
                            && word.value.eq_ignore_ascii_case("default") =>
                    {
                        super::insert::default_value(targets[at])
                    }
                    _ => binder.expr(written),
                };
                rows.push(
                    row.content
                        .iter()
                        .enumerate()
                        .map(value)
                        .collect::<Result<Vec<_>>>()?,
                );
            }
            let mut columns = Vec::new();
            for at in 0..width {
                let ty = match targets {
                    Some(targets) => targets[at].ty,
                    None => coerce::common_type(
                        &rows.iter().map(|row| row[at].clone()).collect::<Vec<_>>(),
                    )
                    .map_err(|error| error.at(span))?,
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

    /// Rows that read subqueries or outer columns are each a SELECT of their own.
    pub(super) fn rows(
        &mut self,
        rows: Vec<Vec<Expr>>,
        columns: &[(Name, DataType)],
        span: Span,
    ) -> Result<Bound> {
        let new_columns = |binder: &mut Self| -> Vec<_> {
            columns
                .iter()
                .map(|(name, ty)| (name.clone(), binder.column(name.clone(), *ty, span)))
                .collect()
        };
        if rows
            .iter()
            .flatten()
            .all(|value| value.columns().is_empty())
        {
            let output = new_columns(self);
            let columns = output.iter().map(|(_, column)| *column).collect();
            return Ok(Bound {
                plan: self.node(span, Op::Values { columns, rows }, [])?,
                output,
            });
        }
        let mut selects = Vec::new();
        for row in rows {
            let one_row = self.node(
                span,
                Op::Values {
                    columns: Vec::new(),
                    rows: vec![Vec::new()],
                },
                [],
            )?;
            let input = self.join_subqueries(one_row, &mut row.iter())?;
            let output = new_columns(self);
            let items = output
                .iter()
                .zip(row)
                .map(|(&(_, column), expr)| Assignment { column, expr })
                .collect();
            selects.push(Bound {
                plan: self.node(span, Op::Project(items), [input])?,
                output,
            });
        }
        if selects.len() == 1 {
            Ok(selects.remove(0))
        } else {
            self.combine(SetKind::Union, true, selects, span)
        }
    }
}
