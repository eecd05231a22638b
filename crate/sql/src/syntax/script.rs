//! A script's statements, and what one of them needs to know of the others.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashSet;

use plan::{Error, Result, Span};
use sqlparser::ast::{OnConflictAction, OnInsert};

use super::ddl::{Action, Definition, Element};
use super::split::{END_OF_DUMP, Flavor, Piece, Splitter};
use super::tokens::Tokens;
use super::{Assignment, Parsed, Syntax, function, parse_text, setting, trigger};
use crate::{Configure, names, skip};

/// Every script that `pg_dump` writes has this statement.
const PG_DUMP_OPENING: &str = "SELECT pg_catalog.set_config('search_path', '', false)";

/// The statements of a script, each parsed only when it is reached.
pub fn statements(text: &str) -> impl Iterator<Item = Result<Parsed>> {
    let mut script = Script {
        text,
        is_dump: false,
        is_pg_dump: false,
        tables: OnceCell::new(),
    };
    Splitter::new(text).map(move |piece| {
        let span = Span::new(piece.range.start, piece.range.end);
        script
            .parse(&piece, span)
            .map_err(|error| in_statement(error, text, span))
    })
}

/// Places an error in the statement at `span` of the script, and names the table that it defines or fills.
pub fn in_statement(error: Error, script: &str, span: Span) -> Error {
    let error = error.at(span);
    let Some(table) = skip::subject(&script[span.range()]) else {
        return error;
    };
    let name = table.rsplit('.').next().unwrap_or_default();
    if skip::words(&error.message).any(|word| word == name && word != "a") {
        return error;
    }
    error.within(format!("in the table {table}"))
}

pub(super) struct Script<'a> {
    pub text: &'a str,
    /// An engine wrote it, so it is trusted to be right where it goes beyond what we understand.
    pub is_dump: bool,
    is_pg_dump: bool,
    /// Every name that follows the word TABLE, in lower case.
    tables: OnceCell<HashSet<String>>,
}

impl Script<'_> {
    fn parse(&mut self, piece: &Piece, span: Span) -> Result<Parsed> {
        let text = piece.text(self.text);
        let text = uncommented(&text);
        self.is_dump |= piece.flavor != Flavor::Standard;
        let is_dump = self.is_dump;
        let unparsed = |syntax| {
            Ok(Parsed {
                span,
                is_dump,
                syntax,
                tokens: Tokens::default(),
            })
        };
        self.is_pg_dump |= text == PG_DUMP_OPENING;
        if text == END_OF_DUMP {
            self.is_pg_dump = false;
            return unparsed(Syntax::Configure(vec![Configure::Reconnect]));
        }
        if let Some(kind) = skip::skipped_kind(&text) {
            self.is_dump |= kind == "SET" || kind.starts_with('\\');
            let configured = setting::parse(&kind, &text, piece.flavor);
            if !configured.is_empty() {
                return unparsed(Syntax::Configure(configured));
            }
            if piece.flavor == Flavor::Standard
                && let Some(assignment) = Assignment::read(&kind, &text, piece.range.start)
            {
                return unparsed(Syntax::Assignment(assignment));
            }
            // In MySQL a database is a schema, and its tables go with it.
            if kind != "DROP DATABASE" || piece.flavor != Flavor::MySql {
                let head = function::parse(&kind, &text, piece.flavor);
                return unparsed(match (head, trigger::parse(&kind, &text)) {
                    (Some(head), body) => Syntax::Function(kind, head, body),
                    (None, Some(trigger)) => Syntax::Trigger(kind, trigger),
                    (None, None) => Syntax::Skipped(kind),
                });
            }
        }
        let (mut syntax, tokens) = parse_text(&text, piece, self)?;
        match &mut syntax {
            Syntax::Definition(Definition::Table(table)) => self.complete(&mut table.elements),
            Syntax::Definition(Definition::Alter { actions, .. }) => {
                for action in actions {
                    if let Action::Add { elements, .. } = action {
                        self.complete(elements);
                    }
                }
            }
            // A dump's rows stood in one table, so they do not conflict. One that clashes with a row of an
            // earlier file is reported when the keys are checked.
            Syntax::Insert(insert) if self.is_pg_dump => {
                insert.on.take_if(|on| skips_any_conflict(on));
            }
            _ => {}
        }
        Ok(Parsed {
            span,
            is_dump: is_dump || matches!(syntax, Syntax::Copy(_)),
            syntax,
            tokens,
        })
    }

    fn complete(&self, elements: &mut [Element]) {
        for element in elements {
            if let Element::ForeignKey {
                table, may_wait, ..
            } = element
            {
                *may_wait = self.is_dump || self.creates(&names::last(table).value);
            }
        }
    }

    fn creates(&self, table: &str) -> bool {
        let tables = self.tables.get_or_init(|| {
            let mut tables = HashSet::new();
            let mut words = skip::words(self.text);
            while let Some(word) = words.next() {
                if word.eq_ignore_ascii_case("table") || word.eq_ignore_ascii_case("exists") {
                    // The first may be a schema.
                    tables.extend(words.clone().take(2).map(str::to_lowercase));
                }
            }
            tables
        });
        tables.contains(&table.to_lowercase())
    }
}

/// What `pg_dump --on-conflict-do-nothing` adds to each INSERT.
fn skips_any_conflict(on: &OnInsert) -> bool {
    let OnInsert::OnConflict(on) = on else {
        return false;
    };
    on.conflict_target.is_none() && matches!(on.action, OnConflictAction::DoNothing)
}

/// `mysqldump` writes views within `/*!50001 … */`, which MySQL runs. This blanks out those marks.
fn uncommented(statement: &str) -> Cow<'_, str> {
    if !statement.starts_with("/*!") {
        return statement.into();
    }
    let blank = |part: &str| {
        let version = part.bytes().take_while(u8::is_ascii_digit).count();
        let (code, after) = part[version..]
            .rsplit_once("*/")
            .unwrap_or((&part[version..], ""));
        format!("   {:version$}{code}  {after}", "")
    };
    statement.split("/*!").skip(1).map(blank).collect()
}
