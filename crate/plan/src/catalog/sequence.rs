//! Sequences, and the columns that they number.

use serde::{Deserialize, Serialize};

use super::FullName;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sequence {
    pub start: i64,
    pub increment: i64,
    /// Without them, it runs from 1 upwards or from −1 downwards.
    pub minimum: Option<i64>,
    pub maximum: Option<i64>,
    pub cycles: bool,
    pub last: i64,
    /// Whether `last` has been handed out. If not, it comes next.
    pub is_called: bool,
    /// False once a query that we did not run may have moved it.
    pub is_known: bool,
}

impl Default for Sequence {
    fn default() -> Sequence {
        Sequence {
            start: 1,
            increment: 1,
            minimum: None,
            maximum: None,
            cycles: false,
            last: 1,
            is_called: false,
            is_known: true,
        }
    }
}

impl Sequence {
    /// Where it starts unless it is told otherwise, and starts again if it cycles.
    pub fn first(&self) -> i64 {
        if self.increment > 0 {
            self.minimum.unwrap_or(1)
        } else {
            self.maximum.unwrap_or(-1)
        }
    }

    /// `None` once it has run out.
    pub fn advance(&mut self) -> Option<i64> {
        if self.is_called {
            let range = self.minimum.unwrap_or(i64::MIN)..=self.maximum.unwrap_or(i64::MAX);
            self.last = match self.last.checked_add(self.increment) {
                Some(next) if range.contains(&next) => next,
                _ if self.cycles => self.first(),
                _ => return None,
            };
        }
        self.is_called = true;
        Some(self.last)
    }

    /// Goes on after a number that a row was given, if that lies ahead.
    pub fn pass(&mut self, number: i64) {
        let is_ahead = if self.increment > 0 {
            number >= self.last
        } else {
            number <= self.last
        };
        if is_ahead {
            (self.last, self.is_called) = (number, true);
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbering {
    pub sequence: FullName,
    pub kind: NumberingKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NumberingKind {
    /// PostgreSQL's `serial` or `nextval`, which takes no notice of the numbers that rows are given.
    Serial,
    /// PostgreSQL's identity, which differs only in that no other table shares its sequence.
    Identity,
    /// MySQL's and SQLite's, which goes on after the greatest. NULL asks for a number too.
    AutoIncrement,
    /// SQL Server's, which goes on after the greatest. An INSERT that names no columns leaves it out.
    SqlServerIdentity,
}

impl NumberingKind {
    pub fn follows_rows(self) -> bool {
        matches!(
            self,
            NumberingKind::AutoIncrement | NumberingKind::SqlServerIdentity
        )
    }
}
