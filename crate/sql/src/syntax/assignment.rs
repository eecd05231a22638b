//! A `SET` that changes no result. It may still be meant for the planner, which is for the caller to say.

use plan::{Error, Lifetime, Name, Result, Span};
use sqlparser::tokenizer::Token;

use super::setting::{is_word, tokens, value};
use super::{Flavor, setting_names};

#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// That of its statement, such as `RESET`.
    pub kind: String,
    /// In lower case.
    pub name: Name,
    /// `None` stands for the default.
    pub value: Option<Name>,
    pub lifetime: Lifetime,
    pub name_span: Span,
    pub value_span: Span,
}

impl Assignment {
    /// Reads a statement of this kind, whose text starts at `start` in its script.
    pub(super) fn read(kind: &str, text: &str, start: usize) -> Option<Self> {
        let tokens = || tokens(text, Flavor::Standard);
        let (name, value, lifetime) = match kind {
            "SET" | "RESET" => set_or_reset(&tokens(), Lifetime::Session)?,
            "ALTER DATABASE" => set_or_reset(tokens().get(3..)?, Lifetime::Database)?,
            "SELECT set_config" => set_config(&tokens())?,
            _ => return None,
        };
        let (name, text) = (name.to_ascii_lowercase(), text.to_ascii_lowercase());
        let span_of = |part: &str, at: Option<usize>| match at {
            Some(at) => Span::new(start + at, start + at + part.len()),
            None => Span::new(start, start + text.len()),
        };
        let written = value.as_deref().unwrap_or(&text).to_ascii_lowercase();
        Some(Assignment {
            kind: kind.into(),
            name_span: span_of(&name, text.find(&name)),
            value_span: span_of(&written, text.rfind(&written)),
            name: name.into(),
            value,
            lifetime,
        })
    }

    /// Refuses a setting that does not exist.
    pub fn check_name(&self) -> Result<()> {
        // Extensions and applications have settings of their own, with a dot in their names.
        if self.name.contains('.') || setting_names::all().any(|name| *name == *self.name) {
            return Ok(());
        }
        Err(Error::unknown("setting", &self.name, setting_names::all()).at(self.name_span))
    }
}

type Parts = (Name, Option<Name>, Lifetime);

fn set_or_reset(tokens: &[Token], mut lifetime: Lifetime) -> Option<Parts> {
    let (verb, mut rest) = tokens.split_first()?;
    if is_word(Some(verb), "reset") {
        let [name] = rest else { return None };
        return Some((value(name)?, None, lifetime));
    }
    if is_word(rest.first(), "local") {
        (lifetime, rest) = (Lifetime::Transaction, &rest[1..]);
    } else if is_word(rest.first(), "session") {
        rest = &rest[1..];
    }
    let [name @ Token::Word(_), sign, written @ ..] = rest else {
        return None;
    };
    let is_assigned = *sign == Token::Eq || is_word(Some(sign), "to");
    if !is_word(Some(verb), "set") || !is_assigned || name.to_string().starts_with('@') {
        return None;
    }
    let text = |token: &Token| value(token).map_or_else(|| token.to_string(), |it| it.to_string());
    let is_default = is_word(written.first(), "default");
    let written = (!is_default).then(|| written.iter().map(text).collect::<String>().into());
    Some((value(name)?, written, lifetime))
}

/// `set_config('work_mem', '64MB', false)`.
fn set_config(tokens: &[Token]) -> Option<Parts> {
    let open = tokens.iter().position(|token| *token == Token::LParen)?;
    let [name, Token::Comma, text, Token::Comma, is_local, ..] = &tokens[open + 1..] else {
        return None;
    };
    let lifetime = if is_word(Some(is_local), "true") {
        Lifetime::Transaction
    } else {
        Lifetime::Session
    };
    Some((value(name)?, Some(value(text)?), lifetime))
}
