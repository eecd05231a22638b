//! Errors that name their cause and their place.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

/// A range of bytes in the text that something was read from. Empty where there is no such text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn new(start: usize, end: usize) -> Span {
        Span {
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The smallest span that covers both.
    pub fn union(self, other: Span) -> Span {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Span {
                start: self.start.min(other.start),
                end: self.end.max(other.end),
            },
        }
    }
}

/// A span as views get it: in UTF-16 code units, which is how JavaScript indexes a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct TextRange {
    pub from: u32,
    pub to: u32,
}

impl TextRange {
    pub fn of(span: Span, text: &str) -> Option<TextRange> {
        if span == Span::NONE {
            return None;
        }
        let from = utf16_units(text.get(..span.start as usize)?);
        let to = from + utf16_units(text.get(span.range())?);
        Some(TextRange { from, to })
    }
}

fn utf16_units(text: &str) -> u32 {
    if text.is_ascii() {
        return text.len() as u32;
    }
    text.encode_utf16().count() as u32
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ErrorKind {
    /// The input is wrong: bad syntax, an unknown name, an impossible value.
    Input,
    /// The input is valid, but uses something that Planscope does not implement.
    Unsupported,
    /// The input is past a stated limit.
    Limit,
    /// Running the plan failed: overflow, a failed cast, division by zero.
    Execution,
    /// Planscope broke one of its own invariants.
    Internal,
}

/// The text that an error's span points into.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    /// `query`, `schema`, `scenario`, or a file's name.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ErrorDetails {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: Option<String>,
    pub span: Span,
    pub source: Option<Source>,
}

/// Boxed, so that `Result` stays small on the paths that succeed.
#[derive(Clone, Debug, PartialEq)]
pub struct Error(Box<ErrorDetails>);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        let message = message.into();
        Error(Box::new(ErrorDetails {
            kind,
            message,
            hint: None,
            span: Span::NONE,
            source: None,
        }))
    }

    pub fn input(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Input, message)
    }

    pub fn unsupported(construct: impl fmt::Display) -> Error {
        let message = format!("{construct} is not supported");
        Error::new(ErrorKind::Unsupported, message)
    }

    pub fn limit(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, message)
    }

    pub fn execution(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Execution, message)
    }

    pub fn internal(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Internal, message)
    }

    /// `unknown table "usres"`, with a hint that names the nearest of `known`.
    pub fn unknown<S: AsRef<str>>(
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Error {
        Error::input(format!("unknown {what} \"{name}\"")).with_nearest(name, known)
    }

    /// Adds a hint that names the one of `known` that is most like `name`.
    pub fn with_nearest<S: AsRef<str>>(
        self,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Error {
        let wanted: String = name.to_lowercase().chars().take(100).collect();
        let likeness = |known: &S| {
            let known = known.as_ref().to_lowercase();
            strsim::normalized_damerau_levenshtein(&wanted, &known)
                + strsim::jaro_winkler(&wanted, &known)
        };
        let scored = known.into_iter().map(|known| (likeness(&known), known));
        match scored.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
            Some((_, nearest)) => self.with_hint(format!("did you mean \"{}\"?", nearest.as_ref())),
            None => self,
        }
    }

    /// Places the error, unless something nearer to the cause already has.
    pub fn at(mut self, span: Span) -> Error {
        if self.0.span == Span::NONE {
            self.0.span = span;
        }
        self
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Error {
        self.0.hint = Some(hint.into());
        self
    }

    /// Says which text the span points into, unless that is already known.
    pub fn in_source(mut self, name: &str, text: &str) -> Error {
        self.0.source.get_or_insert_with(|| Source {
            name: name.into(),
            text: text.into(),
        });
        self
    }

    /// If the error is in the text called `part`, which starts at `offset` in `whole`, points it there.
    pub fn moved(mut self, part: &str, whole: &Source, offset: u32) -> Error {
        let is_in_part = matches!(&self.source, Some(source) if source.name == part);
        if is_in_part && self.span != Span::NONE {
            self.0.span.start += offset;
            self.0.span.end += offset;
            self.0.source = Some(whole.clone());
        }
        self
    }

    /// Puts `context: ` before the message.
    pub fn within(mut self, context: impl fmt::Display) -> Error {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// The line and column of the span's start, counted from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        if self.span == Span::NONE {
            return None;
        }
        let text = &self.source.as_ref()?.text;
        let before = text.get(..self.span.start as usize)?;
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let line = before.matches(line_end).count();
        let column = before.chars().rev().take_while(|&c| c != line_end).count();
        Some((line + 1, column + 1))
    }
}

impl std::ops::Deref for Error {
    type Target = ErrorDetails;

    fn deref(&self) -> &ErrorDetails {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        if let (Some(source), Some((line, column))) = (&self.source, self.position()) {
            write!(f, " ({}, line {line}, column {column})", source.name)?;
        }
        self.hint.iter().try_for_each(|hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Error {}
