//! Cuts a script into statements without parsing them, so that a dump is read a statement at a time and what
//! no parser knows (function bodies, client commands, `COPY` rows) is never shown to one.

mod signs;

use std::borrow::Cow;
use std::ops::Range;

/// The comment with which `pg_dump` ends. What the dump has set ends there too.
pub(super) const END_OF_DUMP: &str = "-- PostgreSQL database dump complete";

/// Whose lexical rules the script follows. They differ in escapes, comments and how a statement ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Flavor {
    #[default]
    Standard,
    MySql,
    Sqlite,
    SqlServer,
}

/// One statement's place in the script.
pub(crate) struct Piece {
    pub range: Range<usize>,
    pub flavor: Flavor,
    /// The rows that follow a `COPY … FROM stdin`, and whether their closing `\.` was there.
    pub rows: Option<(Range<usize>, bool)>,
    /// Where a carriage return alone ends a comment within it.
    comment_ends: Vec<usize>,
}

impl Piece {
    /// Its text, with a line feed to end each comment, as the tokenizer wants.
    pub fn text<'a>(&self, script: &'a str) -> Cow<'a, str> {
        let mut text = Cow::from(&script[self.range.clone()]);
        for end in &self.comment_ends {
            if self.range.contains(end) {
                let at = end - self.range.start;
                text.to_mut().replace_range(at..=at, "\n");
            }
        }
        text
    }
}

#[derive(Clone)]
pub(crate) struct Splitter<'a> {
    text: &'a str,
    at: usize,
    flavor: Flavor,
    /// What ends a statement: MySQL's `DELIMITER` changes it round routine bodies.
    delimiter: &'a str,
    /// Whether a `GO` line has ended a batch.
    has_batches: bool,
    comment_ends: Vec<usize>,
}

/// In a SQL Server script, a line that opens with one of these opens a statement, semicolon or not.
const BATCH_STARTERS: [&str; 12] = [
    "insert", "create", "alter", "set", "use", "print", "exec", "execute", "commit", "update",
    "delete", "truncate",
];
const ROUTINES: [&str; 5] = ["trigger", "function", "procedure", "proc", "event"];

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_mark = text.strip_prefix('\u{feff}').unwrap_or(text);
        let standard = Splitter {
            text,
            at: text.len() - after_mark.len(),
            flavor: Flavor::Standard,
            delimiter: ";",
            has_batches: false,
            comment_ends: Vec::new(),
        };
        Splitter {
            flavor: standard.opening_flavor(),
            ..standard
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn line_end(&self) -> usize {
        let length = self.rest().iter().position(|b| matches!(b, b'\n' | b'\r'));
        length.map_or(self.text.len(), |length| self.at + length)
    }

    fn at_line_start(&self) -> bool {
        let mut before = self.text.as_bytes()[..self.at].iter();
        let before = before.rfind(|b| !matches!(b, b' ' | b'\t'));
        before.is_none_or(|b| matches!(b, b'\n' | b'\r'))
    }

    fn at_batch_end(&self) -> bool {
        matches!(self.rest(), [b'g' | b'G', b'o' | b'O', ..])
            && self.at_line_start()
            && self.text[self.at + 2..self.line_end()].trim().is_empty()
            && (self.flavor == Flavor::SqlServer || self.statement_follows_line())
    }

    /// Whether what comes next touches a name or a value, as the bracket in `tags[i]` and the dollar in `a$b` do.
    fn follows_operand(&self) -> bool {
        self.text[..self.at]
            .ends_with(|ch: char| ch.is_alphanumeric() || matches!(ch, '_' | ')' | ']'))
    }

    fn word(&self) -> &'a str {
        let is_part = |b: &&u8| b.is_ascii_alphanumeric() || **b == b'_' || !b.is_ascii();
        &self.text[self.at..self.at + self.rest().iter().take_while(is_part).count()]
    }

    fn suspect(&mut self, flavor: Flavor) {
        if self.flavor == Flavor::Standard {
            self.flavor = flavor;
        }
    }

    /// Skips white space and comments. An unclosed comment is left for the tokenizer to report.
    fn skip_blank(&mut self) {
        loop {
            match self.rest() {
                [b, ..] if b.is_ascii_whitespace() => self.at += 1,
                [b'-', b'-', ..] if self.at_end_of_dump() => return,
                [b'-', b'-', ..] => self.skip_line_comment(),
                [b'#', ..] if self.flavor == Flavor::MySql => self.skip_line_comment(),
                [b'/', b'*', rest @ ..] => {
                    if let [b'!', b'0'..=b'9', ..] | [b'M', b'!', b'0'..=b'9', ..] = rest {
                        self.suspect(Flavor::MySql);
                    }
                    // MySQL runs what such a comment holds.
                    if rest.starts_with(b"!") && self.flavor == Flavor::MySql {
                        return;
                    }
                    match self.comment_end() {
                        Some(end) => self.at = end,
                        None => return,
                    }
                }
                _ => return,
            }
        }
    }

    fn skip_line_comment(&mut self) {
        self.at = self.line_end();
        if self.rest().starts_with(b"\r") && !self.rest().starts_with(b"\r\n") {
            self.comment_ends.push(self.at);
        }
    }

    fn at_end_of_dump(&self) -> bool {
        self.rest().starts_with(END_OF_DUMP.as_bytes())
    }

    fn piece(&mut self, range: Range<usize>, rows: Option<(Range<usize>, bool)>) -> Piece {
        Piece {
            range,
            flavor: self.flavor,
            rows,
            comment_ends: std::mem::take(&mut self.comment_ends),
        }
    }

    fn is_hash_comment(&self) -> bool {
        self.rest()
            .get(1)
            .is_none_or(|b| b.is_ascii_whitespace() || *b == b'#')
    }

    fn comment_end(&self) -> Option<usize> {
        let (bytes, mut at, mut depth) = (self.text.as_bytes(), self.at + 2, 1);
        while depth > 0 {
            match bytes.get(at..at + 2)? {
                b"*/" => (at, depth) = (at + 2, depth - 1),
                b"/*" if self.flavor.nests_comments() => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        Some(at)
    }

    fn skip_quoted(&mut self, close: u8, backslash: bool) {
        self.at += 1;
        while let [byte, rest @ ..] = self.rest() {
            let escapes =
                backslash && *byte == b'\\' || *byte == close && rest.first() == Some(&close);
            self.at += if escapes && !rest.is_empty() { 2 } else { 1 };
            if *byte == close && !escapes {
                return;
            }
        }
    }

    fn skip_dollar_quoted(&mut self) {
        let (start, is_in_name) = (self.at, self.follows_operand());
        self.at += 1;
        let tag = self.word();
        if self.flavor != Flavor::Standard
            || is_in_name
            || tag.starts_with(|c: char| c.is_ascii_digit())
            || self.rest().get(tag.len()) != Some(&b'$')
        {
            return;
        }
        let body = self.at + tag.len() + 1;
        let quote = &self.text[start..body];
        self.at = self.text[body..]
            .find(quote)
            .map_or(self.text.len(), |n| body + n + quote.len());
    }

    /// Moves past one statement, and returns where its last token ends.
    fn skip_statement(&mut self) -> usize {
        let first = self.word();
        let creates = first.eq_ignore_ascii_case("create");
        let (start, mut end) = (self.at, self.at);
        let (mut parens, mut blocks, mut words, mut routine) = (0, 0, 0, false);
        // A rule's actions stand in parentheses, with semicolons between them.
        let mut is_rule = false;
        loop {
            self.skip_blank();
            if self.rest().is_empty() || self.at_batch_end() || self.at_end_of_dump() {
                return end;
            }
            let whole_batch = routine && self.flavor == Flavor::SqlServer;
            if self.rest().starts_with(self.delimiter.as_bytes())
                && (self.delimiter != ";"
                    || blocks <= 0 && !whole_batch && !(is_rule && parens > 0))
            {
                self.at += self.delimiter.len();
                return end;
            }
            match self.rest() {
                [quote @ (b'\'' | b'"'), ..] => {
                    self.skip_quoted(*quote, self.flavor == Flavor::MySql)
                }
                [b'e' | b'E', b'\'', ..] => {
                    self.at += 1;
                    self.skip_quoted(b'\'', true);
                }
                [b'`', ..] => {
                    self.suspect(Flavor::MySql);
                    self.skip_quoted(b'`', false);
                }
                [b'[', ..] if self.flavor == Flavor::Standard && self.follows_operand() => {
                    self.at += 1
                }
                [b'[', next, ..] if next.is_ascii_alphabetic() => self.skip_quoted(b']', false),
                [b'$', ..] => self.skip_dollar_quoted(),
                [b'/', b'*', ..] => self.at = self.comment_end().unwrap_or(self.text.len()),
                [byte, ..] if self.word().is_empty() => {
                    parens += i32::from(*byte == b'(') - i32::from(*byte == b')');
                    self.at += 1;
                }
                _ => {
                    let word = self.word();
                    let is = |name: &&str| word.eq_ignore_ascii_case(name);
                    if self.flavor == Flavor::SqlServer
                        && (self.at > start && parens == 0 && !routine)
                        && (BATCH_STARTERS.iter().any(is) && self.at_line_start())
                    {
                        return end;
                    }
                    if routine {
                        blocks += i32::from(is(&"begin") || is(&"case")) - i32::from(is(&"end"));
                    } else if creates && words < 6 && parens == 0 {
                        routine = ROUTINES.iter().any(is);
                        is_rule |= is(&"rule");
                        let is_plain = ["table", "view", "index"].iter().any(is);
                        words = if is_plain { 6 } else { words + 1 };
                    }
                    self.at += word.len();
                }
            }
            end = self.at;
        }
    }

    /// Moves past the rows of a `COPY`, which start on the next line and end at `\.`.
    fn skip_rows(&mut self) -> (Range<usize>, bool) {
        self.at = self.line_end();
        let (line_end, length) = match self.rest() {
            [b'\r', b'\n', ..] => ('\n', 2),
            [b'\r', ..] => ('\r', 1),
            rest => ('\n', rest.len().min(1)),
        };
        self.at += length;
        let start = self.at;
        for line in self.text[start..].split_inclusive(line_end) {
            let end = self.at;
            self.at += line.len();
            if line.trim_end() == "\\." {
                return (start..end, true);
            }
        }
        (start..self.at, false)
    }
}

impl Flavor {
    pub fn nests_comments(self) -> bool {
        matches!(self, Flavor::Standard | Flavor::SqlServer)
    }
}

impl Iterator for Splitter<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        loop {
            self.skip_blank();
            // Within a statement it may be an operator, but no statement starts with it.
            if self.rest().starts_with(b"#") && self.is_hash_comment() {
                self.skip_line_comment();
                continue;
            }
            let (start, word) = (self.at, self.word());
            if *self.rest().first()? == b'\\' {
                self.at = self.line_end();
                let end = start + self.text[start..self.at].trim_end().len();
                return Some(self.piece(start..end, None));
            }
            if self.at_end_of_dump() {
                self.at = self.line_end();
                return Some(self.piece(start..start + END_OF_DUMP.len(), None));
            }
            if self.at_batch_end() {
                self.has_batches = true;
                self.at = self.line_end();
                continue;
            }
            if word.eq_ignore_ascii_case("delimiter") {
                self.suspect(Flavor::MySql);
                self.at = self.line_end();
                let mut words = self.text[start..self.at].split_whitespace();
                self.delimiter = words.nth(1).unwrap_or(";");
                continue;
            }
            let end = self.skip_statement();
            let statement = &self.text[start..end];
            if word.eq_ignore_ascii_case("pragma")
                || statement == "BEGIN TRANSACTION" && self.goes_on_as_sqlite()
            {
                self.suspect(Flavor::Sqlite);
            }
            let is_stdin = |word: &str| word.eq_ignore_ascii_case("stdin");
            let mut rows = None;
            if word.eq_ignore_ascii_case("copy") && statement.split_whitespace().any(is_stdin) {
                rows = Some(self.skip_rows());
            }
            if end > start {
                return Some(self.piece(start..end, rows));
            }
        }
    }
}
