//! INSERT and COPY: rows for every column of a table, in its order and of its types.

use std::sync::Arc;

use plan::{
    Aggregate, AggregateCall, AggregateFunction, ColumnDefinition, DataType, Error, Expr, ExprKind, Join,
    JoinKind, Op, Plan, Result, ScalarFunction, Span, Table, Value,
};
use sqlparser::ast::{self, Ident, SetExpr, TableObject};

use super::define::SERIAL;
use super::{Binder, Bound, coerce, literal, refuse};
use crate::syntax::Copy;
use crate::{Rows, Statement, names};

impl<'a> Binder<'a> {
    pub(super) fn insert(&mut self, insert: &'a ast::Insert) -> Result<Statement> {
        let ast::Insert {
            table,
            columns,
            source,
            or,
            ignore,
            by_name,
            overwrite,
            assignments,
            partitioned,
            after_columns,
            on,
            returning,
            output,
            replace_into,
            settings,
            format_clause,
            multi_table_insert_type,
            // These change nothing that we store.
            insert_token: _,
            optimizer_hints: _,
            into: _,
            table_alias: _,
            overriding: _,
            has_table_keyword: _,
            priority: _,
            insert_alias: _,
            multi_table_into_clauses: _,
            multi_table_when_clauses: _,
            multi_table_else_clause: _,
        } = insert;
        refuse(&[
            (or.is_some() || *ignore || *replace_into || on.is_some(), "an INSERT that resolves conflicts"),
            (returning.is_some() || output.is_some(), "RETURNING"),
            (*by_name, "INSERT BY NAME"),
            (*overwrite, "INSERT OVERWRITE"),
            (!assignments.is_empty(), "INSERT … SET"),
            (partitioned.is_some() || !after_columns.is_empty(), "INSERT into a partition"),
            (
                settings.is_some() || format_clause.is_some() || multi_table_insert_type.is_some(),
                "this form of INSERT",
            ),
        ])?;
        let (TableObject::TableName(name), Some(source)) = (table, source) else {
            return Err(Error::unsupported("this form of INSERT"));
        };
        let table = self.table(name)?;
        let mut targets = self.targets(table, columns.iter().map(names::last))?;
        // SQLite's rows leave out the generated columns without naming the others.
        if columns.is_empty()
            && matches!(&*source.body, SetExpr::Values(values) if values.rows.iter().all(|row| row.content.len() < targets.len()))
        {
            targets.retain(|&at| formula(&table.columns[at]).is_none());
        }
        let types: Vec<_> = targets.iter().map(|&at| table.columns[at].ty).collect();
        let is_bare = source.with.is_none()
            && source.order_by.is_none()
            && source.limit_clause.is_none()
            && source.fetch.is_none();
        let bound = match &*source.body {
            SetExpr::Values(values) if is_bare => {
                self.values(values, Some(&targets.iter().map(|&at| &table.columns[at]).collect::<Vec<_>>()))?
            }
            _ => self.query(source)?,
        };
        if bound.output.len() != types.len() {
            return Err(Error::input(format!(
                "the query has {} columns for {} of {}",
                bound.output.len(),
                types.len(),
                table.name
            )));
        }
        let bound = self.cast_result(bound, &types)?;
        self.complete(table, &targets, bound)
    }

    /// The positions of the named columns, or of all.
    fn targets<'n>(&self, table: &Table, names: impl Iterator<Item = &'n Ident>) -> Result<Vec<usize>> {
        let mut targets = Vec::new();
        for name in names {
            let at = self.position(table, name)?;
            if targets.contains(&at) {
                return Err(Error::input(format!("the column \"{}\" is named twice", name.value))
                    .at(self.tokens.ident(name)));
            }
            targets.push(at);
        }
        Ok(if targets.is_empty() { (0..table.columns.len()).collect() } else { targets })
    }

    /// Fills in the columns that were left out.
    fn complete(
        &mut self,
        table: &Arc<Table>,
        targets: &[usize],
        Bound { mut plan, output }: Bound,
    ) -> Result<Statement> {
        if let Op::Values { rows, .. } = &plan.op
            && let Some(defaults) = constant_defaults(table, targets)
        {
            let value = |expr: &Expr| {
                expr.as_literal().map_or_else(|| plan::eval::constant(expr), |value| Ok(value.clone()))
            };
            let row = |given: &Vec<Expr>| {
                let mut row = defaults.clone();
                targets
                    .iter()
                    .zip(given)
                    .try_for_each(|(&at, expr)| value(expr).map(|value| row[at] = value))?;
                generate(table, targets, &mut row)?;
                Ok(row)
            };
            let values: Vec<_> = rows.iter().map(row).collect::<Result<_>>()?;
            // DEFAULT, or MySQL's NULL, asks for a number too.
            let asks = |at: usize| {
                let column = &table.columns[at];
                column.default.is_some() && !column.nullable && values.iter().all(|row| row[at].is_null())
            };
            let numbered: Vec<_> = (0..defaults.len())
                .filter(|at| is_serial(table, *at) && (!targets.contains(at) || asks(*at)))
                .collect();
            let rows =
                if numbered.is_empty() { Rows::Values(values) } else { Rows::Numbered(values, numbered) };
            return Ok(Statement::Insert { table: table.id, rows });
        }
        let (span, mut items) = (plan.span, Vec::new());
        for (at, column) in table.columns.iter().enumerate() {
            let value = match targets.iter().position(|&target| target == at) {
                Some(given) => self.reference(output[given].1),
                None if is_serial(table, at) => self.next_number(&mut plan, table, at)?,
                None => column.default.clone().unwrap_or(Expr::null(column.ty)),
            };
            items.push(self.assign(value, plan.output(), column.name.clone(), span));
        }
        for at in (0..items.len()).filter(|at| !targets.contains(at)) {
            if let Some(formula) = formula(&table.columns[at]) {
                let value = formula.substitute(&mut |other| Some(items[other.0 as usize].expr.clone()));
                items[at] = plan::Assignment {
                    column: self.column(table.columns[at].name.clone(), value.ty, span),
                    expr: value,
                };
            }
        }
        let output = table
            .columns
            .iter()
            .zip(&items)
            .map(|(column, item)| (column.name.clone(), item.column))
            .collect();
        let plan = self.node(span, Op::Project(items), [plan])?;
        Ok(Statement::Insert { table: table.id, rows: Rows::Query(self.finish(Bound { plan, output })) })
    }

    /// Numbers the rows on from the column's greatest value.
    fn next_number(&mut self, rows: &mut Plan, table: &Arc<Table>, at: usize) -> Result<Expr> {
        let (span, ty) = (rows.span, table.columns[at].ty);
        let call = self.row_number(Vec::new(), Vec::new(), span);
        let number = self.reference(call.column);
        let numbered = self.node(span, Op::Window(vec![call]), [rows.clone()])?;
        let stored = self.scan(table, &table.name, span)?;
        let greatest = self.column("greatest", ty, span);
        let aggregates = vec![AggregateCall::new(
            greatest,
            AggregateFunction::Max,
            vec![self.reference(stored.output[at].1)],
        )];
        let maximum = self.node(
            span,
            Op::Aggregate(Aggregate { groups: Vec::new(), aggregates, grouping_sets: None }),
            [stored.plan],
        )?;
        *rows = self.node(span, Op::Join(Join::new(JoinKind::Single, Vec::new())), [numbered, maximum])?;
        let base = coerce::coalesce(vec![self.reference(greatest), literal::of(Value::Int(0))])?;
        coerce::cast(coerce::call(ScalarFunction::Add, vec![base, number])?, ty)
    }

    pub(super) fn copy(&mut self, Copy { table, columns, rows, offset }: &Copy) -> Result<Statement> {
        let table = self.table(table)?;
        let targets = self.targets(table, columns.iter())?;
        let defaults = constant_defaults(table, &targets)
            .filter(|row| (0..row.len()).all(|at| targets.contains(&at) || !is_serial(table, at)));
        let defaults = defaults.ok_or_else(|| {
            Error::unsupported("a COPY that leaves out a column whose default is not constant")
        })?;
        let (mut values, mut start) = (Vec::new(), *offset);
        for line in rows.split_inclusive('\n') {
            let fields = line.trim_end_matches(['\n', '\r']);
            let count = fields.split('\t').count();
            if count != targets.len() {
                let message =
                    format!("this row has {count} values for {} columns of {}", targets.len(), table.name);
                return Err(Error::input(message).at(Span::new(start, start + fields.len())));
            }
            let (mut row, mut from) = (defaults.clone(), start);
            for (field, &at) in fields.split('\t').zip(&targets) {
                row[at] = copied_value(field, table.columns[at].ty)
                    .map_err(|error| error.at(Span::new(from, from + field.len())))?;
                from += field.len() + 1;
            }
            generate(table, &targets, &mut row)
                .map_err(|error| error.at(Span::new(start, start + fields.len())))?;
            values.push(row);
            start += line.len();
        }
        Ok(Statement::Insert { table: table.id, rows: Rows::Values(values) })
    }
}

/// What a generated column is computed by.
fn formula(column: &ColumnDefinition) -> Option<&Expr> {
    column.default.as_ref().filter(|default| !default.columns().is_empty())
}

/// Computes the generated columns that were not `given`.
fn generate(table: &Table, given: &[usize], row: &mut [Value]) -> Result<()> {
    for (at, column) in table.columns.iter().enumerate() {
        if let Some(formula) = formula(column).filter(|_| !given.contains(&at)) {
            let value = |other: usize| Expr::literal(row[other].clone(), table.columns[other].ty);
            row[at] = plan::eval::constant(&formula.substitute(&mut |other| Some(value(other.0 as usize))))?;
        }
    }
    Ok(())
}

/// What the word DEFAULT stands for in VALUES.
pub(super) fn default_value(column: &ColumnDefinition) -> Result<Expr> {
    refuse(&[(formula(column).is_some(), "DEFAULT for a generated column")])?;
    Ok(column.default.clone().filter(|default| !is_numbering(default)).unwrap_or(Expr::null(column.ty)))
}

fn is_numbering(default: &Expr) -> bool {
    matches!(&default.kind, ExprKind::Opaque(name) if **name == *SERIAL)
}

/// As in SQLite, a lone integer primary key numbers itself.
fn is_serial(table: &Table, at: usize) -> bool {
    match &table.columns[at].default {
        Some(default) => is_numbering(default),
        None => table.columns[at].ty.is_integer() && table.primary_key.as_deref() == Some(&[at]),
    }
}

/// A row of defaults, if each column that was left out has a constant one.
fn constant_defaults(table: &Table, targets: &[usize]) -> Option<Vec<Value>> {
    let default = |at: usize| match &table.columns[at].default {
        _ if targets.contains(&at) || is_serial(table, at) || formula(&table.columns[at]).is_some() => {
            Some(Value::Null)
        }
        Some(default) => plan::eval::constant(default).ok(),
        None => Some(Value::Null),
    };
    (0..table.columns.len()).map(default).collect()
}

/// One field of COPY's text format.
fn copied_value(field: &str, ty: DataType) -> Result<Value> {
    if field == "\\N" {
        return Ok(Value::Null);
    }
    let (mut text, mut chars) = (String::with_capacity(field.len()), field.chars());
    while let Some(ch) = chars.next() {
        text.push(match (ch == '\\').then(|| chars.next()).flatten() {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some('v') => '\u{b}',
            other => other.unwrap_or(ch),
        });
    }
    Value::parse(&text, ty).ok_or_else(|| Error::input(format!("'{text}' is not a valid {ty}")))
}
