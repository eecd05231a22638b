//! Runs a script's statements against a draft.

use exec::TableBuilder;
use indexmap::IndexMap;
use optimizer::{Context, Environment, Settings};
use plan::eval::Batch;
use plan::{ColumnId, Error, Expr, Result, Span, Table, TableId, Value, Vector};
use sql::{Rows, Statement};

use super::{Database, Draft, Place};
use crate::import::Entry;

/// Is given each query's place in the script, and the database as of then.
pub type OnQuery<'a> = dyn FnMut(&Database, Span) -> Result<()> + 'a;

#[derive(Default)]
pub struct ScriptSummary {
    pub last_query: Option<Span>,
    /// How many statements of each kind could not affect a plan.
    skipped: IndexMap<String, usize>,
}

impl ScriptSummary {
    pub fn notes(&self) -> Vec<String> {
        let kinds: Vec<_> = self.skipped.iter().map(|(kind, count)| format!("{count} × {kind}")).collect();
        if kinds.is_empty() {
            Vec::new()
        } else {
            vec![format!("Skipped, as they hold no rows, keys or statistics: {}.", kinds.join(", "))]
        }
    }
}

impl Draft {
    /// An error that is found only later, when the rows are checked, points into the text `name`.
    pub fn run_script(
        &mut self,
        name: &str,
        script: &str,
        mut on_query: Option<&mut OnQuery>,
    ) -> Result<ScriptSummary> {
        let mut summary = ScriptSummary::default();
        // Without a name, the caller places every error, so the text need not be kept.
        let mut place = Place {
            name: name.into(),
            text: if name.is_empty() { "" } else { script }.into(),
            span: Span::NONE,
        };
        for parsed in sql::statements(script) {
            let parsed = parsed?;
            place.span = parsed.span;
            if !parsed.is_query() {
                self.drop_inferred_tables();
                self.catalog_mut().session.statements += 1;
                let statement = self.bind_statement(&parsed, &place);
                let done = statement.and_then(|statement| {
                    self.perform(statement, &script[parsed.span.range()], &place, &mut summary)
                });
                done.map_err(|error| error.at(parsed.span))?;
                continue;
            }
            summary.last_query = Some(parsed.span);
            if let Some(on_query) = &mut on_query {
                on_query(&self.snapshot()?, parsed.span)?;
            }
        }
        Ok(summary)
    }

    fn perform(
        &mut self,
        statement: Statement,
        text: &str,
        place: &Place,
        summary: &mut ScriptSummary,
    ) -> Result<()> {
        match &statement {
            Statement::CreateTable { table, replaces, rows } => {
                let rows = rows.as_ref().map(|rows| self.evaluate(rows, table)).transpose()?;
                replaces.iter().try_for_each(|&old| self.drop_table(old))?;
                statement.apply_to(self.catalog_mut())?;
                rows.map_or(Ok(()), |rows| self.insert(table.id, rows, place.clone()))
            }
            Statement::Insert { table, rows } => {
                let rows = self.evaluate(rows, &self.table(*table)?.clone())?;
                self.insert(*table, rows, place.clone())
            }
            Statement::AlterTable(table) => {
                self.widen(table, place)?;
                self.recheck(table.id, place.clone());
                statement.apply_to(self.catalog_mut())
            }
            Statement::Drop { tables, .. } => {
                tables.iter().try_for_each(|&table| self.drop_table(table))?;
                statement.apply_to(self.catalog_mut())
            }
            Statement::Skipped(kind) if kind == "ANALYZE" => self.analyze_named(text),
            Statement::Skipped(kind)
                if kind.ends_with("relation_stats") || kind.ends_with("attribute_stats") =>
            {
                self.import_statistics(Entry::from_call(text)).map(drop)
            }
            Statement::Skipped(kind) => {
                *summary.skipped.entry(kind.clone()).or_default() += 1;
                Ok(())
            }
            _ => statement.apply_to(self.catalog_mut()),
        }
    }

    fn evaluate(&mut self, rows: &Rows, table: &Table) -> Result<exec::Table> {
        match rows {
            Rows::Values(rows) => Ok(tabulate(rows, table)),
            Rows::Numbered(rows, columns) => {
                let mut rows = rows.clone();
                for &position in columns {
                    let (last, ty) = (self.greatest(table.id, position)?, table.columns[position].ty);
                    for (number, row) in (1..).zip(&mut rows) {
                        row[position] =
                            plan::kernel::cast_value(&Value::Int(last.saturating_add(number)), ty)?;
                    }
                }
                Ok(tabulate(&rows, table))
            }
            Rows::Query(plan::Query { refusal: Some(refusal), .. }) => Err(refusal.clone()),
            Rows::Query(query) => {
                let (database, settings) = (self.snapshot()?, Settings::profile("default")?);
                let (catalog, statistics, facts) =
                    (database.catalog(), database.statistics(), database.facts());
                let mut cx = Context::new(
                    Environment { catalog, settings: &settings, statistics, facts },
                    query.identities.clone(),
                );
                let plan = optimizer::optimize(query.plan.clone(), &mut cx)?;
                let output: Vec<_> = query.output.iter().map(|&(_, column)| column).collect();
                Ok(exec::execute(&plan, &output, &cx.ids, &database.storage()?)?.table)
            }
        }
    }

    /// Gives the rows that a table has the columns that ALTER TABLE has added.
    fn widen(&mut self, altered: &Table, place: &Place) -> Result<()> {
        let added = &altered.columns[self.table(altered.id)?.columns.len()..];
        if added.is_empty() || !self.is_filled(altered.id) {
            return Ok(());
        }
        let database = self.snapshot()?;
        let rows = database.0.rows(self.table(altered.id)?)?;
        let mut columns: Vec<Vector> = rows.columns().cloned().collect();
        for column in added {
            // A generated column's formula reads the others by position.
            let earlier = Batch::new(rows.rows(), (0..).map(ColumnId).zip(columns.iter().cloned()));
            let default = column.default.clone().unwrap_or(Expr::null(column.ty));
            if default.columns().iter().any(|read| read.0 as usize >= columns.len()) {
                return Err(Error::input(format!(
                    "{} is generated from itself or a later column",
                    column.name
                )));
            }
            columns.push(plan::eval::evaluate(&default, &earlier)?);
        }
        self.replace(altered.id, exec::Table::new(columns), place.clone())
    }

    /// `ANALYZE`, alone or with the names of tables.
    fn analyze_named(&mut self, text: &str) -> Result<()> {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let is_name = |word: &&str| {
            !word.is_empty() && !["verbose", "table"].iter().any(|other| word.eq_ignore_ascii_case(other))
        };
        let names: Vec<&str> = text.split(is_separator).filter(is_name).skip(1).collect();
        let is_named =
            |table: &Table| names.is_empty() || names.iter().any(|name| plan::same_name(name, &table.name));
        let tables: Vec<TableId> =
            self.catalog().tables().iter().filter(|table| is_named(table)).map(|table| table.id).collect();
        match names.last() {
            // SQLite's dumps analyze its own bookkeeping.
            Some(name) if tables.is_empty() && !name.starts_with("sqlite_") => {
                self.catalog().table(name).map(drop)
            }
            _ => tables.into_iter().try_for_each(|table| self.analyze(table)),
        }
    }
}

fn tabulate(rows: &[Vec<Value>], table: &Table) -> exec::Table {
    let mut builder = TableBuilder::new(table.columns.iter().map(|column| column.ty));
    rows.iter().for_each(|row| builder.push_row(row));
    builder.finish()
}
