//! The signs of an engine that must be known before the first statement is read. They are sought by splitting
//! the script, so that none is taken from a string, a comment or the rows of a `COPY`.

use super::{BATCH_STARTERS, Flavor, Splitter};

/// The words that open a statement after `GO`, besides those that need no `GO` to do so.
const AFTER_BATCH: [&str; 8] = [
    "select", "drop", "if", "declare", "begin", "grant", "with", "go",
];

impl Splitter<'_> {
    pub(super) fn opening_flavor(&self) -> Flavor {
        if self.clone().finds_batches() {
            Flavor::SqlServer
        } else if self.clone().finds_python_dump() {
            Flavor::Sqlite
        } else {
            Flavor::Standard
        }
    }

    fn finds_batches(mut self) -> bool {
        // Most scripts have no such line at all, and need not be split twice.
        let mut lines = self.text[self.at..].split(['\n', '\r']);
        if lines.any(|line| line.trim().eq_ignore_ascii_case("go")) {
            while !self.has_batches && self.next().is_some() {}
        }
        self.has_batches
    }

    /// Tells the command `GO` from a column or a table of that name which has a line to itself.
    pub(super) fn statement_follows_line(&self) -> bool {
        let mut ahead = Splitter {
            at: self.line_end(),
            comment_ends: Vec::new(),
            ..*self
        };
        ahead.skip_blank();
        let word = ahead.word();
        let mut openers = BATCH_STARTERS.iter().chain(&AFTER_BATCH);
        ahead.rest().is_empty() || openers.any(|opener| word.eq_ignore_ascii_case(opener))
    }

    /// Python's `iterdump()` writes no `PRAGMA`. It writes one transaction, and every row in one spelling.
    fn finds_python_dump(mut self) -> bool {
        self.skip_blank();
        if !self.rest().starts_with(b"BEGIN TRANSACTION;") {
            return false;
        }
        let (text, mut has_rows) = (self.text, false);
        for piece in self.skip(1) {
            let statement = &text[piece.range];
            // MySQL has no BEGIN TRANSACTION, so here a backtick is SQLite's.
            if piece.flavor != Flavor::Standard || statement == "DELETE FROM \"sqlite_sequence\"" {
                return true;
            } else if statement == "COMMIT" {
                return has_rows;
            } else if is_python_row(statement) {
                has_rows = true;
            } else if !statement.starts_with("CREATE ") && !statement.starts_with("ANALYZE ") {
                return false;
            }
        }
        false
    }

    /// Whether a tool for SQLite wrote what follows `BEGIN TRANSACTION`, which other engines have too.
    pub(super) fn goes_on_as_sqlite(&self) -> bool {
        let next = self.text[self.at..].trim_start();
        ["CREATE TABLE IF NOT EXISTS \"", "DROP TABLE IF EXISTS \""]
            .iter()
            .any(|opening| next.starts_with(opening))
    }
}

/// `INSERT INTO "table" VALUES(…)`, with no schema, no columns and no other spaces.
fn is_python_row(statement: &str) -> bool {
    let parts = statement
        .strip_prefix("INSERT INTO \"")
        .and_then(|rest| rest.split_once("\" VALUES("));
    parts.is_some_and(|(table, _)| !table.replace("\"\"", "").contains('"'))
}
