//! Runs a script's statements against a draft.

use plan::{Error, Result, Span};

use super::{Database, Draft};

/// Is given each query's place in the script, and the database as of then.
pub type OnQuery<'a> = dyn FnMut(&Database, Span) -> Result<()> + 'a;

pub struct ScriptSummary {
    pub last_query: Option<Span>,
}

impl ScriptSummary {
    pub fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

impl Draft {
    pub fn run_script(&mut self, _: &str, _: &str, _: Option<&mut OnQuery>) -> Result<ScriptSummary> {
        Err(Error::unsupported("running a script"))
    }
}
