//! Golden scripts for the parser and the binder. After a change, run with `UPDATE_GOLDENFILES=1` and
//! review the difference. `tests/oracle/binding.test.mjs` holds them against PostgreSQL.
//!
//! - `> SQL` binds a script. A query gives its result's columns and its plan, and any other statement
//!   gives what it changed.
//! - `nest N OPEN CORE CLOSE` binds CORE within N times OPEN and CLOSE, as the `?` of `in=…` if that is
//!   given. In OPEN and CLOSE, `#` is the level and `@` the one before it.

use std::error::Error;
use std::fmt::Write;

use goldenscript::{Command, Context, Runner};
use plan::{Catalog, IndexDefinition, IndexOrigin, Query, Table};
use planscope_sql::{self as sql, Cell, Change, Rows};

/// Every script starts with these tables.
const SCHEMA: &str = include_str!("schema.sql");

#[derive(Default)]
struct Script {
    catalog: Catalog,
}

impl Runner for Script {
    type Command = Command;

    fn start_script(&mut self) -> Result<(), Box<dyn Error>> {
        self.catalog = sql::catalog(SCHEMA)?;
        Ok(())
    }

    fn run(&mut self, command: &Command, _: &Context) -> Result<String, Box<dyn Error>> {
        if command.name != "nest" {
            let text = &command.name;
            let bound = self.bind(text);
            return Ok(bound.unwrap_or_else(|error| describe_error(error, text)));
        }
        let mut args = command.consume_args();
        let frame = args.take_key("in").unwrap_or("?");
        let [count, open, core, close] = [(); 4].map(|()| args.next_pos().unwrap());
        let numbered = |text: &str, level: usize| {
            let text = text.replace('#', &level.to_string());
            text.replace('@', &(level - 1).to_string())
        };
        let levels = 1..=count.parse()?;
        let opening: String = levels.clone().map(|n| numbered(open, n)).collect();
        let closing: String = levels.rev().map(|n| numbered(close, n)).collect();
        let text = frame.replace('?', &[&opening, core, &closing].concat());
        Ok(match self.bind(&text) {
            Ok(_) => "accepted".into(),
            Err(error) => describe_error(error, &text),
        })
    }
}

impl Script {
    fn bind(&mut self, text: &str) -> plan::Result<String> {
        let mut output = String::new();
        for parsed in sql::parse(text)? {
            if parsed.is_query() {
                output += &describe_query(sql::bind_query(&parsed, &self.catalog)?, text);
                continue;
            }
            for change in sql::bind(&parsed, &self.catalog)? {
                output += &self.describe_change(&change);
                change.apply_to(&mut self.catalog)?;
            }
        }
        Ok(output)
    }

    fn describe_change(&self, change: &Change) -> String {
        let name = |id| &self.catalog.table_by_id(id).unwrap().name;
        let cell = |cell: &Cell| match cell {
            Cell::Value(value) => value.to_sql(),
            Cell::Default | Cell::Next(_) => "DEFAULT".into(),
        };
        let line = match change {
            Change::CreateTable { table, .. } | Change::AlterTable { table, .. } => {
                describe_table(table)
            }
            Change::DropTable(id) => format!("drop table {}", name(*id)),
            Change::CreateView(view) => format!("view {}", view.full_name),
            Change::DropView(name) => format!("drop view {name}"),
            Change::DefineSequence(name, state) => format!("sequence {name} at {}", state.last),
            Change::DefineType(defined) => format!("type {}: {}", defined.name, defined.ty),
            Change::Insert(insert) => match &insert.rows {
                Rows::Values(rows) => {
                    let rows = list(rows, |row| format!("({})", list(row, cell)));
                    format!("insert into {}: {rows}", name(insert.table))
                }
                Rows::Query(query) => describe_query(query.clone(), ""),
            },
            Change::Skipped(kind) => format!("skip {kind}"),
            Change::Assign(assignment) => format!("skip {}", assignment.kind),
            Change::Note(note) => format!("note: {note}"),
            _ => return String::new(),
        };
        format!("{}\n", line.trim_end())
    }
}

fn list<T>(items: &[T], describe: impl Fn(&T) -> String) -> String {
    items.iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn describe_query(query: Query, text: &str) -> String {
    let ids = &query.identities;
    let columns = list(&query.output, |(name, id)| {
        format!("{name} {}", ids[*id].ty)
    });
    let mut output = format!("result: {columns}\n{}", ids.qualified().tree(&query.plan));
    if let Some(refusal) = query.refusal {
        output += &format!("cannot run: {}", describe_error(refusal, text));
    }
    output
}

fn describe_table(table: &Table) -> String {
    let columns = list(&table.columns, |column| {
        let null = if column.nullable { "" } else { " NOT NULL" };
        format!("{} {}{null}", column.name, column.ty)
    });
    let names = |key: &[usize]| list(key, |&at| table.columns[at].name.to_string());
    let mut text = format!("table {}: {columns}", table.full_name);
    for key in table.keys() {
        write!(text, "\n  key ({})", names(key)).unwrap();
    }
    for key in &table.foreign_keys {
        write!(text, "\n  foreign key ({})", names(&key.columns)).unwrap();
    }
    let is_declared = |index: &&IndexDefinition| index.origin == IndexOrigin::CreateIndex;
    for index in table.indexes.iter().filter(is_declared) {
        let keys = list(&index.keys, |key| match key.position() {
            Some(at) => names(&[at]),
            None => "an expression".into(),
        });
        write!(text, "\n  index {} ({keys})", index.name).unwrap();
    }
    text
}

fn describe_error(error: plan::Error, text: &str) -> String {
    let place: String = text[error.span.range()].chars().take(60).collect();
    let mut output = format!("{:?} error: {}\n", error.kind, error.message);
    writeln!(
        output,
        "  at {}: {}",
        error.span.start,
        place.replace('\n', " ")
    )
    .unwrap();
    if let Some(hint) = &error.hint {
        writeln!(output, "  hint: {hint}").unwrap();
    }
    output
}

#[test]
fn scripts() {
    for entry in std::fs::read_dir("tests/scripts").unwrap() {
        goldenscript::run(&mut Script::default(), entry.unwrap().path()).unwrap();
    }
}
