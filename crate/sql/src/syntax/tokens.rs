//! Tokens, and the way back from a syntax node to its bytes.
//!
//! The parser copies each token's line and column into the tree. We store the token's index there instead, so
//! that a node's neighbours (its keywords and parentheses, which the tree forgets) are one step away.

use plan::limits::NESTING;
use plan::{Error, Result, Span};
use sqlparser::keywords::Keyword;
use sqlparser::parser::ParserError;
use sqlparser::tokenizer::{self, Location, Token, TokenWithSpan, Tokenizer};

use super::chain::TOO_MANY_TERMS;
use super::dialect::Lenient;
use super::lexemes;
use super::split::Flavor;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A parenthesis knows the index of its partner.
    Open(usize),
    Close(usize),
    Word(Keyword),
    Other,
}

/// Where each token of one statement stands in the script.
#[derive(Debug, Default)]
pub(crate) struct Tokens {
    marks: Vec<(Span, Kind)>,
    text: String,
    /// The subqueries that were parsed apart, for being deep.
    pub(super) subqueries: Vec<sqlparser::ast::Query>,
    /// Where the text starts in the script.
    base: usize,
    pub flavor: Flavor,
    /// Within a view, whose text is not the user's, every place is the view's name in the query.
    pinned: Option<Span>,
}

/// The index of the token from which a leaf of the tree was made.
pub(crate) fn index(span: tokenizer::Span) -> usize {
    (span.start.line as usize).saturating_sub(1)
}

/// Turns ascending lines and columns into byte offsets.
struct Cursor<'a> {
    chars: std::str::CharIndices<'a>,
    location: Location,
}

impl Cursor<'_> {
    fn new(text: &str) -> Cursor<'_> {
        Cursor {
            chars: text.char_indices(),
            location: Location::new(1, 1),
        }
    }

    fn seek(&mut self, to: Location) -> usize {
        while self.location < to
            && let Some((_, ch)) = self.chars.next()
        {
            let Location { line, column } = self.location;
            self.location = if ch == '\n' {
                Location::new(line + 1, 1)
            } else {
                Location::new(line, column + 1)
            };
        }
        self.chars.offset()
    }
}

/// Leaves out white space and comments.
fn tokenize(text: &str, base: usize, mut dialect: Lenient) -> Result<Vec<TokenWithSpan>> {
    let mut tokens = Vec::with_capacity(text.len() / 2);
    let outcome = Tokenizer::new(&dialect, text).tokenize_with_location_into_buf(&mut tokens);
    let reached = tokens
        .last()
        .map_or(Location::new(1, 1), |token| token.span.end);
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    if dialect.brackets_quote
        && dialect.flavor == Flavor::Standard
        && lexemes::has_subscripts(&tokens)
    {
        dialect.brackets_quote = false;
        return tokenize(text, base, dialect);
    }
    if let Err(error) = outcome {
        let start = Cursor::new(text).seek(reached);
        let length = text[start..].lines().next().map_or(0, str::len);
        let span = Span::new(base + start, base + start + length);
        return Err(Error::input(lowercase_first(&error.message)).at(span));
    }
    Ok(tokens)
}

impl Tokens {
    /// Reads one statement of the script.
    pub(super) fn read(
        text: &str,
        base: usize,
        flavor: Flavor,
    ) -> Result<(Tokens, Vec<TokenWithSpan>)> {
        let mut cursor = Cursor::new(text);
        let mut tokens = tokenize(text, base, Lenient::new(flavor))?;
        lexemes::join(&mut tokens);
        if flavor == Flavor::Sqlite && text.starts_with("INSERT INTO ") {
            lexemes::spell_infinities(&mut tokens);
        }

        let (mut cases, mut prefixes) = (0, 0);
        let mut marks: Vec<(Span, Kind)> = Vec::with_capacity(tokens.len());
        let mut open: Vec<usize> = Vec::new();
        for (at, token) in tokens.iter_mut().enumerate() {
            let (start, end) = (cursor.seek(token.span.start), cursor.seek(token.span.end));
            let span = Span::new(base + start, base + end);
            // CASE, NOT and signs nest without parentheses.
            match &token.token {
                Token::Word(word) if word.keyword == Keyword::CASE => cases += 1,
                Token::Word(word) if word.keyword == Keyword::END => {
                    cases = usize::max(cases, 1) - 1
                }
                _ => {}
            }
            prefixes = match &token.token {
                Token::Minus | Token::Plus | Token::Tilde => prefixes + 1,
                Token::Word(word) if word.keyword == Keyword::NOT => prefixes + 1,
                _ => 0,
            };
            let kind = match &mut token.token {
                Token::LParen => {
                    open.push(at);
                    Kind::Open(at)
                }
                Token::RParen => {
                    let partner = open
                        .pop()
                        .ok_or_else(|| Error::input("this parenthesis closes nothing").at(span))?;
                    marks[partner].1 = Kind::Open(at);
                    Kind::Close(partner)
                }
                Token::SingleQuotedString(value) | Token::NationalStringLiteral(value) => {
                    if flavor == Flavor::MySql && text[start..end].contains('\\') {
                        *value = unescape_mysql(&text[start..end]);
                    }
                    Kind::Other
                }
                Token::Number(digits, _) => {
                    lexemes::to_decimal(digits).map_err(|error| error.at(span))?;
                    Kind::Other
                }
                Token::Word(word) => Kind::Word(word.keyword),
                _ => Kind::Other,
            };
            if prefixes.max(cases + open.len()) > NESTING {
                return Err(limits::too_deep().at(span));
            }
            marks.push((span, kind));
            let place = Location::new(at as u64 + 1, 1);
            token.span = place.span_to(place);
        }
        if let Some(at) = open.pop() {
            return Err(Error::input("this parenthesis is never closed").at(marks[at].0));
        }
        let places = Tokens {
            marks,
            text: text.into(),
            base,
            flavor,
            ..Tokens::default()
        };
        Ok((places, tokens))
    }

    /// Whether double quotes round what names no column make it a string.
    pub fn quotes_text(&self) -> bool {
        matches!(self.flavor, Flavor::MySql | Flavor::Sqlite)
    }

    pub fn count(&self, keywords: &[Keyword]) -> usize {
        let is_one =
            |&at: &usize| matches!(self.kind(at), Kind::Word(word) if keywords.contains(&word));
        (0..self.len()).filter(is_one).count()
    }

    /// Whether it has FOR UPDATE or the like, which the parser is not shown.
    pub fn locks_rows(&self) -> bool {
        use Keyword::{FOR, KEY, NO, SHARE, UPDATE};
        self.marks.windows(2).any(|pair| {
            pair[0].1 == Kind::Word(FOR)
                && matches!(pair[1].1, Kind::Word(UPDATE | SHARE | KEY | NO))
        })
    }

    pub(super) fn len(&self) -> usize {
        self.marks.len()
    }

    pub(super) fn kind(&self, at: usize) -> Kind {
        self.marks.get(at).map_or(Kind::Other, |mark| mark.1)
    }

    /// The bytes from the first token to the last, both included.
    pub fn between(&self, first: usize, last: usize) -> Span {
        self.pinned.unwrap_or_else(|| self.bytes(first, last))
    }

    fn bytes(&self, first: usize, last: usize) -> Span {
        let mark = |at: usize| self.marks.get(at).or(self.marks.last());
        let span = |at| mark(at).map_or(Span::NONE, |mark| mark.0);
        span(first).union(span(last))
    }

    /// The text from the first token to the last.
    pub fn text(&self, first: usize, last: usize) -> &str {
        let (range, base) = (self.bytes(first, last).range(), self.base);
        self.text
            .get(range.start - base..range.end - base)
            .unwrap_or_default()
    }

    /// The text of each word before a parenthesis, and of the first token within that.
    pub fn calls(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_call = |&at: &usize| {
            matches!(
                (self.kind(at), self.kind(at + 1)),
                (Kind::Word(_), Kind::Open(_))
            )
        };
        (0..self.len())
            .filter(is_call)
            .map(|at| (self.text(at, at), self.text(at + 2, at + 2)))
    }

    pub fn pin(&mut self, span: Span) {
        self.pinned = Some(span);
    }

    pub fn one(&self, at: usize) -> Span {
        self.between(at, at)
    }

    /// Rewords the parser's error, which ends in the place that `read` gave the token.
    pub(super) fn explain(&self, error: ParserError, stopped_at: usize, last: usize) -> Error {
        let message = match error {
            ParserError::RecursionLimitExceeded => {
                return limits::too_deep().at(self.one(stopped_at));
            }
            ParserError::ParserError(message) | ParserError::TokenizerError(message) => message,
        };
        let (message, place) = message.rsplit_once(" at Line: ").unwrap_or((&message, ""));
        let at = match place.split(',').next().map(str::parse::<usize>) {
            Some(Ok(line)) => line - 1,
            _ if message.ends_with("EOF") => last,
            _ => stopped_at,
        };
        if message == TOO_MANY_TERMS {
            return limits::too_many_terms("this chain of operators").at(self.one(at));
        }
        if let Some(clause) = self.unread_clause(at) {
            return Error::unsupported(clause).at(self.one(at));
        }
        let message = lowercase_first(message)
            .replace("found: EOF", "but nothing follows")
            .replacen("expected: ", "expected ", 1)
            .replacen("found: ", "found ", 1);
        Error::input(message).at(self.one(at))
    }

    /// The clause of PostgreSQL's at which the parser stopped, if it is one that the parser lacks.
    fn unread_clause(&self, at: usize) -> Option<&'static str> {
        if at == 0 || at + 1 >= self.len() {
            return None;
        }
        let words = [at - 1, at, at + 1].map(|at| self.text(at, at).to_uppercase());
        match words.each_ref().map(String::as_str) {
            [_, "EXCLUDE", "CURRENT" | "GROUP" | "TIES" | "NO"] => {
                Some("EXCLUDE in a window frame")
            }
            [")", "CYCLE", _] => Some("CYCLE in a recursive query"),
            [")", "SEARCH", _] => Some("SEARCH in a recursive query"),
            ["ROWS", "FROM", "("] => Some("ROWS FROM"),
            _ => None,
        }
    }
}

fn lowercase_first(message: &str) -> String {
    let mut chars = message.chars();
    let first = chars.next().into_iter().flat_map(char::to_lowercase);
    first.chain(chars).collect()
}

fn unescape_mysql(literal: &str) -> String {
    let quoted = literal.trim_start_matches(['N', 'n']);
    let (value, _) = super::mysql_string(quoted.as_bytes()).unwrap_or_default();
    String::from_utf8_lossy(&value).into_owned()
}
