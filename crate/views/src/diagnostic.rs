//! Errors, as an editor shows them.

use plan::{Error, ErrorKind, TextRange};
use serde::Serialize;
use ts_rs::TS;

/// An error, placed for an editor.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Diagnostic {
    pub kind: ErrorKind,
    /// What went wrong, without the place or the hint.
    pub reason: String,
    pub hint: Option<String>,
    /// The text that `range` points into: `query`, `schema`, `scenario`, or a file's name.
    pub source: Option<String>,
    pub range: Option<TextRange>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl From<&Error> for Diagnostic {
    fn from(error: &Error) -> Diagnostic {
        let (line, column) = error.position().unzip();
        let source = error.source.as_ref();
        Diagnostic {
            kind: error.kind,
            reason: error.message.clone(),
            hint: error.hint.clone(),
            source: source.map(|source| source.name.clone()),
            range: source.and_then(|source| TextRange::of(error.span, &source.text)),
            line,
            column,
        }
    }
}
