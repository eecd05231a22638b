//! How a column's cells were written. Its values no longer show that, and a file that adds to them must agree.

use plan::{Error, Result};

use super::cell::Reading;

#[derive(Clone, Copy)]
pub struct Spelling {
    /// Every cell is empty, or a word such as NA.
    pub is_blank: bool,
    /// The type was declared or chosen.
    pub is_stated: bool,
    pub(super) currency: Option<char>,
    /// `None` if no cell depends on the order of day and month, or on the mark before the decimals.
    pub(super) convention: Option<Reading>,
}

impl Spelling {
    /// The spelling of the earlier rows and the later ones together, if one file could hold both as values.
    pub fn followed_by(self, later: Spelling, column: &str) -> Result<Spelling> {
        if !later.is_stated {
            if let (Some(earlier), Some(here)) = (self.currency, later.currency)
                && earlier != here
            {
                let here = format!("has amounts in {here}");
                return Err(clash(column, &here, &format!("amounts in {earlier}")));
            }
            if let (Some(earlier), Some(here)) = (self.convention, later.convention)
                && earlier != here
            {
                let here = format!("has {}", described(here));
                return Err(clash(column, &here, described(earlier)));
            }
        }
        Ok(Spelling {
            is_blank: self.is_blank && later.is_blank,
            is_stated: later.is_stated,
            currency: self.currency.or(later.currency),
            convention: self.convention.or(later.convention),
        })
    }
}

/// The error for a column that a table's files write in two ways.
pub fn clash(column: &str, here: &str, earlier: &str) -> Error {
    let message = format!("column {column} {here} here, but {earlier} in the earlier rows");
    let hint =
        format!("to keep both as they are written, choose TEXT for {column} in the earlier file");
    Error::input(message).with_hint(hint)
}

fn described(reading: Reading) -> &'static str {
    match reading {
        Reading::Number(b',') => "decimal commas",
        Reading::Number(_) => "decimal points",
        Reading::Date { day_first: true } => "dates with the day first",
        Reading::Date { day_first: false } => "dates with the month first",
        Reading::Boolean => "booleans",
        Reading::Time => "times",
        Reading::Text => "text",
    }
}
