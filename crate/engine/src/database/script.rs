//! Runs a script's statements against a draft.

use indexmap::IndexMap;
use io::statistics::Entry;
use optimizer::settings::PostgresSettings;
use optimizer::{Context, Settings};
use plan::{Error, ErrorKind, Op, Query, Result, Span, Table, TableId, Value};
use sql::{Assignment, Change};

use super::settle::Parents;
use super::{Database, Draft, Place};

/// Is given each query's place in the script, and the database as of then.
pub type OnQuery<'a> = dyn FnMut(&Database, Span) -> Result<()> + 'a;

#[derive(Default)]
pub struct ScriptSummary {
    pub last_query: Option<Span>,
    /// How many statements of each kind were not run.
    skipped: IndexMap<String, usize>,
    remarks: Vec<String>,
}

impl ScriptSummary {
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.skipped.is_empty() {
            let kinds = self.skipped.iter().map(|(kind, n)| format!("{n} × {kind}"));
            let kinds = kinds.collect::<Vec<_>>().join(", ");
            notes.push(format!(
                "Skipped, as they hold no rows, keys or statistics: {kinds}."
            ));
        }
        notes.extend_from_slice(&self.remarks);
        notes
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
        let mut misspelt = Ok(());
        for parsed in sql::statements(script) {
            let parsed = parsed?;
            place.span = parsed.span;
            // A dump may set what only its own engine knows, but a SET just before a query is meant for us.
            misspelt = match parsed.assignment() {
                Some(assignment) => misspelt.and_then(|()| assignment.check_name()),
                None if parsed.is_change() => Ok(()),
                None => misspelt,
            };
            if !parsed.is_query() {
                let done =
                    self.run_statement(&parsed, &script[parsed.span.range()], &place, &mut summary);
                done.map_err(|error| sql::in_statement(error, script, parsed.span))?;
                continue;
            }
            misspelt.clone()?;
            summary.last_query = Some(parsed.span);
            if let Some(on_query) = &mut on_query {
                on_query(&self.snapshot()?, parsed.span)?;
            }
            for change in sql::side_effects(&parsed, self.catalog())? {
                self.perform(change, &place)?;
            }
        }
        self.drop_broken_keys(Parents::Filled)?;
        summary.remarks = self.take_notes();
        Ok(summary)
    }

    fn run_statement(
        &mut self,
        parsed: &sql::Parsed,
        text: &str,
        place: &Place,
        summary: &mut ScriptSummary,
    ) -> Result<()> {
        self.drop_inferred_tables();
        // A statement reads the clock once, for its own values and for defaults alike.
        let session = &mut self.catalog_mut().session;
        let clock = session.clock;
        (session.clock, session.statements) = (Some(session.now()), session.statements + 1);
        for change in self.bind_statement(parsed, place)? {
            match change {
                Change::Skipped(kind) if kind.starts_with("SELECT pg_restore_") => {
                    self.import_statistics(Entry::from_call(text));
                }
                Change::Assign(it) if PostgresSettings::is_for_planner(&it.name) => {
                    self.assign(it)?
                }
                Change::Skipped(kind) | Change::Assign(Assignment { kind, .. }) => {
                    *summary.skipped.entry(kind).or_default() += 1
                }
                change => self.perform(change, place)?,
            }
        }
        self.catalog_mut().session.clock = clock;
        Ok(())
    }

    fn perform(&mut self, change: Change, place: &Place) -> Result<()> {
        match change {
            Change::CreateTable {
                table,
                replaces,
                rows,
            } => {
                let rows = rows.map(|query| self.evaluate(&query)).transpose()?;
                if let Some(old) = replaces {
                    self.drop_table(old)?;
                }
                let id = self.catalog_mut().add_table(table)?;
                rows.map_or(Ok(()), |rows| self.insert(id, rows, place.clone()))
            }
            Change::AlterTable { table, sources } => self.alter_table(table, sources, place),
            Change::DropTable(table) => self.drop_table(table),
            Change::Insert(insert) => self.run_insert(insert, place),
            Change::Call(function) => self.skip_call(&function),
            Change::Refresh { table, query } => self.refresh(table, &query, place),
            Change::SetSequence {
                sequence,
                value,
                is_called,
            } => {
                if let Some(Value::Int(last)) = self.evaluate(&value)?.column(0).values().last() {
                    let sequence = self.catalog_mut().sequences.entry(sequence).or_default();
                    (sequence.last, sequence.is_called, sequence.is_known) =
                        (last, is_called, true);
                }
                Ok(())
            }
            Change::Unenforced(table) => {
                self.unenforced.insert(table);
                Ok(())
            }
            Change::Empty { table, statement } => self.refuse_unless_empty(table, statement),
            Change::Analyze(tables) => tables.into_iter().try_for_each(|table| self.analyze(table)),
            Change::Note(note) => {
                self.note(note);
                Ok(())
            }
            change => change.apply_to(self.catalog_mut()),
        }
    }

    /// The rows of a statement's query.
    pub(super) fn evaluate(&mut self, query: &Query) -> Result<exec::Table> {
        if let Some(refusal) = &query.refusal {
            return Err(refusal.clone());
        }
        let database = if scanned(query).is_empty() {
            Database::default()
        } else {
            self.snapshot()?
        };
        let settings = Settings::profile("default")?;
        let environment = database.environment(&settings, database.statistics());
        let mut cx = Context::new(environment, query.identities.clone());
        let plan = optimizer::optimize(query.plan.clone(), &mut cx)?;
        let output: Vec<_> = query.output.iter().map(|&(_, column)| column).collect();
        Ok(exec::execute(&plan, &output, &cx.ids, &database.storage()?)?.table)
    }

    /// A view that cannot be run here must not keep its dump from loading.
    fn refresh(&mut self, id: TableId, query: &Query, place: &Place) -> Result<()> {
        let mut table = Table {
            unknown_rows: None,
            ..self.table(id)?.clone()
        };
        // Over tables that have only statistics, it has no rows to count either.
        let read = scanned(query);
        if read.is_empty() || read.iter().any(|&table| self.is_filled(table)) {
            match self.evaluate(query) {
                Ok(rows) => self.replace(id, rows, place.clone())?,
                Err(error) if matches!(error.kind, ErrorKind::Unsupported | ErrorKind::Limit) => {
                    table.unknown_rows =
                        Some(format!("a materialized view for which {}", error.message).into());
                }
                Err(error) => return Err(error),
            }
        }
        self.catalog_mut().replace_table(table)
    }

    fn refuse_unless_empty(&self, id: TableId, statement: &str) -> Result<()> {
        if self
            .with_descendants(id)
            .into_iter()
            .any(|table| self.is_filled(table))
        {
            return Err(Error::unsupported(statement)
                .with_hint("it is accepted only where the table has no rows yet"));
        }
        Ok(())
    }
}

pub(crate) fn scanned(query: &Query) -> Vec<TableId> {
    let mut tables = Vec::new();
    query.plan.walk(&mut |node| {
        if let Op::Scan(scan) = &node.op {
            tables.push(scan.table.id);
        }
    });
    tables
}
