//! INSERT: values of their columns' types. The database fills in the columns that are left out.

use plan::{
    Catalog, ColumnDefinition, ColumnId, DataType, Error, Expr, NumberingKind, Result, Table,
    Typing, Value,
};
use sqlparser::ast::{self, Ident, SetExpr, TableObject};

use super::flexible::{self, Widening};
use super::scope::Scope;
use super::{Binder, Shared, refuse, settings};
use crate::syntax::Flavor;
use crate::syntax::tokens::{Tokens, index};
use crate::{Cell, Change, Insert, Rows, names};

/// One value of VALUES.
enum Entry {
    Ready(Cell),
    /// A literal for a flexible column, whose type depends on all the others.
    Unfitted(Expr),
}

impl Entry {
    fn literal(&self) -> Option<&Expr> {
        if let Entry::Unfitted(literal) = self {
            Some(literal)
        } else {
            None
        }
    }

    fn ready(self) -> Option<Cell> {
        if let Entry::Ready(cell) = self {
            Some(cell)
        } else {
            None
        }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn insert(&mut self, insert: &'a ast::Insert) -> Result<Vec<Change>> {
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
            overriding,
            // These change nothing that we store.
            insert_token: _,
            optimizer_hints: _,
            into: _,
            table_alias: _,
            has_table_keyword: _,
            priority: _,
            insert_alias: _,
            multi_table_into_clauses: _,
            multi_table_when_clauses: _,
            multi_table_else_clause: _,
        } = insert;
        refuse(&[
            (
                or.is_some() || *ignore || *replace_into || on.is_some(),
                "an INSERT that resolves conflicts",
            ),
            (returning.is_some() || output.is_some(), "RETURNING"),
            (
                overriding
                    .as_ref()
                    .is_some_and(|kind| kind.to_string().contains("USER")),
                "OVERRIDING USER VALUE",
            ),
            (*by_name, "INSERT BY NAME"),
            (*overwrite, "INSERT OVERWRITE"),
            (!assignments.is_empty(), "INSERT … SET"),
            (
                partitioned.is_some() || !after_columns.is_empty(),
                "INSERT into a partition",
            ),
            (
                settings.is_some() || format_clause.is_some() || multi_table_insert_type.is_some(),
                "this form of INSERT",
            ),
        ])?;
        let TableObject::TableName(name) = table else {
            return Err(Error::unsupported("this form of INSERT"));
        };
        let values = source.as_deref().and_then(bare_values);
        if let (Some(values), "sqlite_sequence") = (values, &*names::exact(names::last(name))) {
            return self.sqlite_sequences(values);
        }
        let table = self.table(name)?;
        let named = self.targets(table, columns.iter().map(names::last))?;
        let Some(source) = source else {
            return Ok(self.inserting(table, Vec::new(), Rows::Values(vec![Vec::new()]), false));
        };
        if let Some(values) = values {
            let width = values.rows.first().map_or(0, |row| row.content.len());
            let targets = if named.is_empty() {
                self.unnamed_targets(table, width)
            } else {
                named
            };
            return self.insert_values(table, targets, values);
        }
        let bound = self.query(source)?;
        let width = bound.output.len();
        let targets = if named.is_empty() {
            self.unnamed_targets(table, width)
        } else {
            named
        };
        if width != targets.len() {
            return Err(Error::input(format!(
                "the query has {width} columns for {} of {}",
                targets.len(),
                table.name
            )));
        }
        let mut widening = Widening::new(table);
        for (&at, (_, column)) in targets.iter().zip(&bound.output) {
            widening.admit_type(at, self.shared.ids[*column].ty);
        }
        let types: Vec<_> = targets
            .iter()
            .map(|&at| widening.table.columns[at].ty)
            .collect();
        let bound = self.cast_result(bound, &types)?;
        let rows = Rows::Query(self.finish(bound));
        Ok(widening
            .finish(table)
            .into_iter()
            .chain(self.inserting(table, targets, rows, false))
            .collect())
    }

    fn insert_values(
        &mut self,
        table: &Table,
        targets: Vec<usize>,
        values: &'a ast::Values,
    ) -> Result<Vec<Change>> {
        let columns: Vec<_> = targets.iter().map(|&at| &table.columns[at]).collect();
        let Some(mut rows) = self.entries(values, &columns)? else {
            let bound = self.values(values, Some(&columns))?;
            let rows = Rows::Query(self.finish(bound));
            return Ok(self.inserting(table, targets, rows, false));
        };
        let mut changes = Vec::new();
        let flavor = self.tokens.flavor;
        let may_widen = |column: &&ColumnDefinition| {
            matches!(column.typing, Typing::Flexible { .. })
                || (flavor == Flavor::MySql && column.ty.is_temporal() && !column.nullable)
        };
        if columns.iter().any(may_widen) {
            let mut widening = Widening::new(table);
            for (place, &at) in targets.iter().enumerate() {
                let literals: Vec<&Expr> =
                    rows.iter().filter_map(|row| row[place].literal()).collect();
                widening.admit_literals(at, &literals);
                for row in &mut rows {
                    if let Some(literal) = row[place].literal() {
                        let value = flexible::fitted(literal, widening.table.columns[at].ty);
                        row[place] = Entry::Ready(Cell::Value(
                            value.ok_or_else(|| Error::internal("a value fits no type"))?,
                        ));
                    }
                    if matches!(row[place], Entry::Ready(Cell::Value(Value::Null))) {
                        widening.admit_null(at, flavor);
                    }
                }
            }
            changes.extend(widening.finish(table));
        }
        let cells = |row: Vec<Entry>| row.into_iter().filter_map(Entry::ready).collect();
        changes.extend(self.inserting(
            table,
            targets,
            Rows::Values(rows.into_iter().map(cells).collect()),
            false,
        ));
        Ok(changes)
    }

    pub(super) fn inserting(
        &self,
        table: &Table,
        columns: Vec<usize>,
        rows: Rows,
        is_copy: bool,
    ) -> Vec<Change> {
        let mut changes = vec![Change::Insert(Insert {
            table: table.id,
            columns,
            rows,
            is_copy,
        })];
        if !self.checks_foreign_keys() {
            changes.push(Change::Unenforced(table.id));
        }
        changes
    }

    /// Whether the script's own engine would, at this point.
    fn checks_foreign_keys(&self) -> bool {
        let is = |setting: &str, words: &[&str]| {
            let value = self.catalog.configuration().get(setting).first();
            value.is_some_and(|value| words.iter().any(|word| value.eq_ignore_ascii_case(word)))
        };
        if self.tokens.flavor == Flavor::Sqlite {
            return is("foreign_keys", &["on", "1", "true", "yes"]);
        }
        !is("foreign_key_checks", &["0", "off"]) && !is("session_replication_role", &["replica"])
    }

    /// The positions of the named columns.
    pub(super) fn targets<'n>(
        &self,
        table: &Table,
        names: impl Iterator<Item = &'n Ident>,
    ) -> Result<Vec<usize>> {
        let mut targets = Vec::new();
        for name in names {
            let at = self.position(table, name)?;
            if targets.contains(&at) {
                return Err(
                    Error::input(format!("the column \"{}\" is named twice", name.value))
                        .at(self.tokens.ident(name)),
                );
            }
            targets.push(at);
        }
        Ok(targets)
    }

    /// The columns for rows of this width, where the statement names none.
    fn unnamed_targets(&self, table: &Table, width: usize) -> Vec<usize> {
        let all: Vec<usize> = (0..table.columns.len()).collect();
        // SQLite and SQL Server pass over the columns that they compute.
        let is_given = |at: &usize| {
            let ColumnDefinition {
                generated,
                numbering,
                ..
            } = &table.columns[*at];
            generated.is_none()
                && numbering
                    .as_ref()
                    .is_none_or(|numbering| numbering.kind != NumberingKind::SqlServerIdentity)
        };
        let given: Vec<usize> = all.iter().copied().filter(is_given).collect();
        if width == given.len() {
            given
        } else if width < all.len() && self.tokens.flavor == Flavor::Standard {
            // PostgreSQL gives the last columns their defaults.
            all[..width].to_vec()
        } else {
            all
        }
    }

    /// `None` if a value needs a plan to compute it.
    fn entries(
        &mut self,
        values: &'a ast::Values,
        columns: &[&ColumnDefinition],
    ) -> Result<Option<Vec<Vec<Entry>>>> {
        let bind = |binder: &mut Self| {
            let mut rows = Vec::with_capacity(values.rows.len());
            for row in &values.rows {
                if row.content.len() != columns.len() {
                    let message = format!(
                        "this row has {} values for {} columns",
                        row.content.len(),
                        columns.len()
                    );
                    let span = binder.tokens.between(
                        index(row.opening_token.0.span),
                        index(row.closing_token.0.span),
                    );
                    return Err(Error::input(message).at(span));
                }
                let mut cells = Vec::with_capacity(columns.len());
                for (written, column) in row.content.iter().zip(columns) {
                    match binder
                        .entry(written, column)
                        .map_err(|error| error.at(binder.tokens.expr(written)))?
                    {
                        Some(cell) => cells.push(cell),
                        None => return Ok(None),
                    }
                }
                rows.push(cells);
            }
            Ok(Some(rows))
        };
        Ok(self.within(Scope::default(), "VALUES", bind)?.0)
    }

    fn entry(
        &mut self,
        written: &'a ast::Expr,
        column: &ColumnDefinition,
    ) -> Result<Option<Entry>> {
        if matches!(written, ast::Expr::Identifier(word) if word.quote_style.is_none() && word.value.eq_ignore_ascii_case("default"))
        {
            return Ok(Some(Entry::Ready(Cell::Default)));
        }
        if let Some(sequence) = self.next_value_of(written) {
            return Ok(Some(Entry::Ready(Cell::Next(Box::new(sequence)))));
        }
        let bound = self.expr(written)?;
        if !bound.columns().is_empty() {
            return Ok(None);
        }
        let mut assigned = self.assigned(bound, written, column)?;
        if assigned.as_literal().is_none() {
            settings::check_expr(self.catalog.configuration(), &assigned)?;
            assigned = self.for_row(&assigned, &Expr::literal(Value::Int(0), DataType::BigInt));
        }
        let value = vector::eval::constant(&assigned)?;
        Ok(Some(match column.typing {
            _ if self.asks_for_number(&value, column) => Entry::Ready(Cell::Default),
            Typing::Flexible { affinity, .. } => {
                Entry::Unfitted(flexible::with_affinity(value, assigned.ty, affinity))
            }
            _ => Entry::Ready(Cell::Value(value)),
        }))
    }

    /// In MySQL 0 does, unless a dump has said otherwise.
    fn asks_for_number(&self, value: &Value, column: &ColumnDefinition) -> bool {
        let keeps_zero = || {
            self.catalog
                .configuration()
                .get("sql_mode")
                .iter()
                .any(|mode| mode.contains("NO_AUTO_VALUE_ON_ZERO"))
        };
        column
            .numbering
            .as_ref()
            .is_some_and(|numbering| numbering.kind == NumberingKind::AutoIncrement)
            && self.tokens.flavor == Flavor::MySql
            && *value == Value::Int(0)
            && !keeps_zero()
    }

    /// SQLite dumps each table's last number as a row of a table of its own.
    fn sqlite_sequences(&mut self, values: &'a ast::Values) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for row in &values.rows {
            let [table, last] = &row.content[..] else {
                continue;
            };
            let [table, last] = [table, last]
                .map(|written| vector::eval::constant(&self.constant_expr(written, "VALUES")?));
            let (Some(table), Value::Int(last)) =
                (self.catalog.find_table(&table?.to_string()), last?)
            else {
                continue;
            };
            for numbering in table
                .columns
                .iter()
                .filter_map(|column| column.numbering.as_ref())
            {
                let sequence = plan::Sequence {
                    last,
                    is_called: true,
                    ..plan::Sequence::default()
                };
                changes.push(Change::DefineSequence(numbering.sequence.clone(), sequence));
            }
        }
        Ok(changes)
    }
}

/// A column's default as the current statement computes it. It reads each row's number as the column 0.
pub fn for_numbered_rows(default: &Expr, catalog: &Catalog) -> Result<Expr> {
    settings::check_expr(catalog.configuration(), default)?;
    let tokens = Tokens::default();
    let number = Expr::column(ColumnId(0), DataType::BigInt);
    Ok(Binder::new(catalog, &tokens, Shared::default()).for_row(default, &number))
}

fn bare_values(query: &ast::Query) -> Option<&ast::Values> {
    let is_bare = query.with.is_none()
        && query.order_by.is_none()
        && query.limit_clause.is_none()
        && query.fetch.is_none();
    match &*query.body {
        SetExpr::Values(values) if is_bare => Some(values),
        _ => None,
    }
}

/// What the word DEFAULT stands for in VALUES that hold a subquery.
pub(super) fn default_value(column: &ColumnDefinition) -> Result<Expr> {
    let is_computed = column.generated.is_some() || column.numbering.is_some();
    refuse(&[(
        is_computed,
        "DEFAULT for a numbered or generated column beside a subquery",
    )])?;
    Ok(column.default.clone().unwrap_or(Expr::null(column.ty)))
}
