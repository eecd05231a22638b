//! A script's statements, and what one of them needs to know of the others.

use std::borrow::Cow;
use std::cell::OnceCell;

use plan::{Result, Span, same_name};

use super::ddl::{Definition, Element};
use super::split::{Flavor, Piece, Splitter};
use super::tokens::Tokens;
use super::{Parsed, Syntax, parse_text};
use crate::{names, skip};

/// The statements of a script, each parsed only when it is reached.
pub fn statements(text: &str) -> impl Iterator<Item = Result<Parsed>> {
    let mut script = Script { text, is_dump: false, domains: Vec::new(), tables: OnceCell::new() };
    Splitter::new(text).map(move |piece| {
        let span = Span::new(piece.range.start, piece.range.end);
        script.parse(&piece, span).map_err(|error| error.at(span))
    })
}

pub(super) struct Script<'a> {
    pub text: &'a str,
    /// An engine wrote it, so it is trusted to be right where it goes beyond what we understand.
    pub is_dump: bool,
    /// Each CREATE DOMAIN so far, with the type that it stands for.
    domains: Vec<(String, String)>,
    /// Every name that follows the word TABLE.
    tables: OnceCell<Vec<&'a str>>,
}

impl Script<'_> {
    fn parse(&mut self, piece: &Piece, span: Span) -> Result<Parsed> {
        let text = uncommented(&self.text[piece.range.clone()]);
        self.is_dump |= piece.flavor != Flavor::Standard;
        if let Some(kind) = skip::skipped_kind(&text) {
            self.is_dump |= kind == "SET" || kind.starts_with('\\');
            self.domains.extend((kind == "CREATE DOMAIN").then(|| domain(&text)).flatten());
            return Ok(Parsed {
                span,
                is_dump: self.is_dump,
                syntax: Syntax::Skipped(kind),
                tokens: Tokens::default(),
            });
        }
        let (mut syntax, tokens) = parse_text(&text, piece, self)?;
        if let Syntax::Definition(Definition::Table { elements, .. } | Definition::Alter { elements, .. }) =
            &mut syntax
        {
            elements.iter_mut().for_each(|element| self.complete(element));
        }
        Ok(Parsed { span, is_dump: self.is_dump || matches!(syntax, Syntax::Copy(_)), syntax, tokens })
    }

    fn complete(&self, element: &mut Element) {
        match element {
            Element::Column { ty, .. } => {
                if let Some((_, base)) = self.domains.iter().find(|(name, _)| name == ty) {
                    ty.clone_from(base);
                }
            }
            Element::ForeignKey { table, may_wait, .. } => {
                *may_wait = self.is_dump || self.creates(&names::last(table).value)
            }
            _ => {}
        }
    }

    fn creates(&self, table: &str) -> bool {
        let tables = self.tables.get_or_init(|| {
            let follows_table =
                |word: &str| word.eq_ignore_ascii_case("table") || word.eq_ignore_ascii_case("exists");
            let pairs = skip::words(self.text).zip(skip::words(self.text).skip(1));
            pairs.filter(|(before, _)| follows_table(before)).map(|(_, name)| name).collect()
        });
        tables.iter().any(|name| same_name(name, table))
    }
}

/// `CREATE DOMAIN schema.name [AS] type …`.
fn domain(statement: &str) -> Option<(String, String)> {
    let lowercase = statement.to_lowercase();
    let mut words = lowercase.split_whitespace().skip(2).filter(|word| *word != "as");
    let name = words.next()?.rsplit('.').next()?.trim_matches('"');
    let is_option = |word: &&str| {
        ["not", "null", "default", "constraint", "collate"].contains(word) || word.starts_with("check")
    };
    Some((name.into(), words.take_while(|word| !is_option(word)).collect::<Vec<_>>().join(" ")))
}

/// `mysqldump` writes views within `/*!50001 … */`, which MySQL runs. This blanks out those marks.
fn uncommented(statement: &str) -> Cow<'_, str> {
    if !statement.starts_with("/*!") {
        return statement.into();
    }
    let blank = |part: &str| {
        let version = part.bytes().take_while(u8::is_ascii_digit).count();
        let (code, after) = part[version..].rsplit_once("*/").unwrap_or((&part[version..], ""));
        format!("   {:version$}{code}  {after}", "")
    };
    statement.split("/*!").skip(1).map(blank).collect()
}
