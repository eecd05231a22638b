//! INSERT: values of their columns' types. The database fills in the columns that are left out.

use plan::{
    Catalog, ColumnDefinition, ColumnId, DataType, Error, Expr, NumberingKind, Result, Sequence,
    Table, Typing, Value,
};
use sqlparser::ast::{self, Ident, SetExpr, TableObject};

use super::flexible::{self, Widening};
use super::scope::Scope;
use super::{Binder, Shared, refuse_if, settings};
use crate::syntax::Flavor;
use crate::syntax::tokens::Tokens;
use crate::{Cell, Change, Insert, Rows, names};

/// One value of VALUES.
enum Entry {
    Ready(Cell),
    /// A literal for a flexible column, whose type depends on all the others.
    Unfitted(Expr),
}

impl Entry {
    fn literal(&self) -> Option<&Expr> {
        match self {
            Entry::Unfitted(literal) => Some(literal),
            Entry::Ready(_) => None,
        }
    }

    fn ready(self) -> Option<Cell> {
        match self {
            Entry::Ready(cell) => Some(cell),
            Entry::Unfitted(_) => None,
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
        let resolves = or.is_some() || *ignore || *replace_into || on.is_some();
        refuse_if(resolves, "an INSERT that resolves conflicts")?;
        refuse_if(returning.is_some() || output.is_some(), "RETURNING")?;
        if let Some(kind) = overriding {
            refuse_if(kind.to_string().contains("USER"), "OVERRIDING USER VALUE")?;
        }
        refuse_if(*by_name, "INSERT BY NAME")?;
        refuse_if(*overwrite, "INSERT OVERWRITE")?;
        refuse_if(!assignments.is_empty(), "INSERT … SET")?;
        let is_partial = partitioned.is_some() || !after_columns.is_empty();
        refuse_if(is_partial, "INSERT into a partition")?;
        let is_foreign =
            settings.is_some() || format_clause.is_some() || multi_table_insert_type.is_some();
        refuse_if(is_foreign, "this form of INSERT")?;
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
            let targets = self.columns_for(table, named, width);
            return self.insert_values(table, targets, values);
        }
        let bound = self.query(source)?;
        let width = bound.output.len();
        let targets = self.columns_for(table, named, width);
        if width != targets.len() {
            let (wanted, name) = (targets.len(), &table.name);
            let message = format!("the query has {width} columns for {wanted} of {name}");
            return Err(Error::input(message));
        }
        let mut widening = Widening::new(table);
        let mut types = self.types(&bound);
        for (&at, ty) in targets.iter().zip(&mut types) {
            widening.admit_type(at, *ty);
            *ty = widening.table.columns[at].ty;
        }
        let bound = self.cast_result(bound, &types)?;
        let rows = Rows::Query(self.finish(bound));
        let mut changes = Vec::from_iter(widening.finish(table));
        changes.extend(self.inserting(table, targets, rows, false));
        Ok(changes)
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
                        let value = value.ok_or_else(|| Error::internal("a value fits no type"))?;
                        row[place] = Entry::Ready(Cell::Value(value));
                    }
                    if matches!(row[place], Entry::Ready(Cell::Value(Value::Null))) {
                        widening.admit_null(at, flavor);
                    }
                }
            }
            changes.extend(widening.finish(table));
        }
        let cells = |row: Vec<Entry>| row.into_iter().filter_map(Entry::ready).collect();
        let rows = Rows::Values(rows.into_iter().map(cells).collect());
        changes.extend(self.inserting(table, targets, rows, false));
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
                let error = Error::input(format!("the column \"{}\" is named twice", name.value));
                return Err(error.at(self.tokens.ident(name)));
            }
            targets.push(at);
        }
        Ok(targets)
    }

    /// The columns for rows of this width: those that the statement has named, if there are any.
    fn columns_for(&self, table: &Table, named: Vec<usize>, width: usize) -> Vec<usize> {
        if !named.is_empty() {
            return named;
        }
        let all: Vec<usize> = (0..table.columns.len()).collect();
        // SQLite and SQL Server pass over the columns that they compute.
        let is_given = |&at: &usize| {
            let column = &table.columns[at];
            column.generated.is_none() && !column.is_numbered_as(NumberingKind::SqlServerIdentity)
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
                binder.check_width(row, columns.len())?;
                let mut cells = Vec::with_capacity(columns.len());
                for (written, column) in row.content.iter().zip(columns) {
                    match binder.entry(written, column) {
                        Ok(Some(cell)) => cells.push(cell),
                        Ok(None) => return Ok(None),
                        Err(error) => return Err(error.at(binder.tokens.expr(written))),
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
        if is_default(written) {
            return Ok(Some(Entry::Ready(Cell::Default)));
        }
        if let Some(sequence) = self.next_value_of(written) {
            return Ok(Some(Entry::Ready(Cell::Next(Box::new(sequence)))));
        }
        let bound = self.expr(written)?;
        if bound.reads_columns() {
            return Ok(None);
        }
        let mut assigned = self.assigned(bound, written, column)?;
        if assigned.as_literal().is_none() {
            settings::check_expr(self.catalog.configuration(), &assigned)?;
            assigned = self.for_row(&assigned, &Expr::bigint(0));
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
        let modes = || self.catalog.configuration().get("sql_mode").iter();
        column.is_numbered_as(NumberingKind::AutoIncrement)
            && self.tokens.flavor == Flavor::MySql
            && *value == Value::Int(0)
            && !modes().any(|mode| mode.contains("NO_AUTO_VALUE_ON_ZERO"))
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
            let sequence = Sequence {
                last,
                is_called: true,
                ..Sequence::default()
            };
            changes.extend(Change::set_sequences(table, sequence));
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

/// Whether it is the word DEFAULT.
pub(super) fn is_default(written: &ast::Expr) -> bool {
    let ast::Expr::Identifier(word) = written else {
        return false;
    };
    word.quote_style.is_none() && word.value.eq_ignore_ascii_case("default")
}

/// What the word DEFAULT stands for in VALUES that hold a subquery.
pub(super) fn default_value(column: &ColumnDefinition) -> Result<Expr> {
    let is_computed = column.generated.is_some() || column.numbering.is_some();
    refuse_if(
        is_computed,
        "DEFAULT for a numbered or generated column beside a subquery",
    )?;
    Ok(column.default.clone().unwrap_or(Expr::null(column.ty)))
}
