//! `SET` and its kin, as far as they bear on names, values or keys.

use plan::{Lifetime, Name, SEARCH_PATH};
use sqlparser::tokenizer::{Token, Tokenizer};

use super::dialect::Lenient;
use super::split::Flavor;
use super::words;
use crate::{Configure, names};

/// Other settings change no result.
const SETTINGS: &[&str] = &[
    SEARCH_PATH,
    "timezone",
    "datestyle",
    "intervalstyle",
    "extra_float_digits",
    "bytea_output",
    "lc_monetary",
    "standard_conforming_strings",
    "transform_null_equals",
    "session_replication_role",
    // MySQL's and SQLite's.
    "foreign_key_checks",
    "sql_mode",
    "foreign_keys",
];

/// What a statement of this kind configures.
pub(super) fn parse(kind: &str, statement: &str, flavor: Flavor) -> Vec<Configure> {
    let tokens = || tokens(statement, flavor);
    match kind {
        "BEGIN" | "START" => vec![Configure::BeginTransaction],
        "COMMIT" | "END" => vec![Configure::EndTransaction],
        "\\c" | "\\connect" => vec![Configure::Reconnect],
        "RESET" | "DISCARD" if is_word(tokens().get(1), "all") => vec![Configure::Reconnect],
        "SET" | "RESET" | "PRAGMA" => match tokens() {
            tokens if is_word(tokens.get(1), "local") => {
                assignments(&tokens, Lifetime::Transaction)
            }
            tokens => assignments(&tokens, Lifetime::Session),
        },
        "ALTER DATABASE" => assignments(tokens().get(3..).unwrap_or_default(), Lifetime::Database),
        // SQL Server's USE picks a database, and MySQL's a schema.
        "USE" if flavor != Flavor::SqlServer => {
            let schema = tokens().last().and_then(value);
            vec![set(SEARCH_PATH, Vec::from_iter(schema), Lifetime::Session)]
        }
        "SELECT set_config" => set_config(&tokens()).into_iter().collect(),
        _ => Vec::new(),
    }
}

pub(super) fn tokens(statement: &str, flavor: Flavor) -> Vec<Token> {
    let mut tokens = Tokenizer::new(&Lenient::new(flavor), statement)
        .tokenize()
        .unwrap_or_default();
    tokens.retain(|token| !matches!(token, Token::Whitespace(_)));
    tokens
}

/// MySQL sets several at once, among variables of the user's.
fn assignments(tokens: &[Token], lifetime: Lifetime) -> Vec<Configure> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate().skip(1) {
        let (before, mut rest) = (tokens.get(at - 1), &tokens[at + 1..]);
        let setting = match value(token).as_deref() {
            Some("zone") if is_word(before, "time") => "timezone",
            Some("time_zone") => "timezone",
            Some("schema") if at <= 2 => SEARCH_PATH,
            Some(name) => match known(name) {
                Some(setting) => setting,
                None => continue,
            },
            None => continue,
        };
        if matches!(rest.first(), Some(Token::Eq | Token::LParen)) || is_word(rest.first(), "to") {
            rest = &rest[1..];
        } else if rest.first() == Some(&Token::Comma)
            || (rest.is_empty() && !is_word(tokens.first(), "reset"))
        {
            continue;
        }
        found.push(set(setting, values(setting, rest), lifetime));
    }
    found
}

fn values(setting: &str, tokens: &[Token]) -> Vec<Name> {
    if is_word(tokens.first(), "default") {
        return Vec::new();
    }
    match (setting, tokens) {
        (SEARCH_PATH | "datestyle", _) => without_empty(tokens.iter().filter_map(value).collect()),
        ("timezone", [first, ..]) if is_word(Some(first), "local") => Vec::new(),
        (_, [Token::Minus, Token::Number(digits, _), ..]) => vec![format!("-{digits}").into()],
        // A variable is a dump's way of putting back what it found.
        _ => tokens.first().and_then(value).into_iter().collect(),
    }
}

/// `set_config('search_path', 'a, b', false)`.
fn set_config(tokens: &[Token]) -> Option<Configure> {
    let open = tokens.iter().position(|token| *token == Token::LParen)?;
    let [name, _, text, _, is_local, ..] = &tokens[open + 1..] else {
        return None;
    };
    let (setting, text) = (known(&value(name)?)?, value(text)?);
    let value = match setting {
        SEARCH_PATH => without_empty(names::in_string(&text, ',')),
        _ => vec![text],
    };
    if words::is_word(is_local, "true") {
        return Some(set(setting, value, Lifetime::Transaction));
    }
    Some(set(setting, value, Lifetime::Session))
}

/// A dump empties the search path and names every schema, so the default path does as well.
fn without_empty(mut values: Vec<Name>) -> Vec<Name> {
    values.retain(|value| !["", "$user"].contains(&&**value));
    values
}

fn known(name: &str) -> Option<&'static str> {
    let mut settings = SETTINGS.iter().copied();
    settings.find(|setting| setting.eq_ignore_ascii_case(name))
}

pub(super) fn value(token: &Token) -> Option<Name> {
    match token {
        Token::Word(word) if word.quote_style.is_none() => {
            Some(word.value.to_ascii_lowercase().into())
        }
        Token::Word(word) => Some(word.value.as_str().into()),
        Token::SingleQuotedString(text) | Token::Number(text, _) => Some(text.as_str().into()),
        _ => None,
    }
}

pub(super) fn is_word(token: Option<&Token>, wanted: &str) -> bool {
    token.is_some_and(|token| words::is_word(token, wanted))
}

fn set(setting: &'static str, value: Vec<Name>, lifetime: Lifetime) -> Configure {
    Configure::Set {
        setting,
        value,
        lifetime,
    }
}
