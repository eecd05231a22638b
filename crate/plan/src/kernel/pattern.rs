//! LIKE, its special cases, and regular expressions.

use memchr::memmem::Finder;
use regex_lite::{Regex, RegexBuilder};

use super::{int_at, refuse_long_text, text_at};
use crate::vector::{Data, Vector};
use crate::{Error, Result, ScalarFunction, Value};

/// What lies between two `%`: characters, with `None` for `_`.
type Piece = Vec<Option<char>>;

enum Matcher {
    Exact(String),
    /// A prefix, texts to find in order, and a suffix.
    Texts(String, Vec<Finder<'static>>, String),
    /// A pattern that has a `_`.
    Pieces(Vec<Piece>),
}

struct Pattern {
    matcher: Matcher,
    ignores_case: bool,
}

impl Pattern {
    /// `row` holds the call's arguments after the text.
    fn new(function: ScalarFunction, row: &[Value]) -> Pattern {
        let ignores_case = function == ScalarFunction::ILike;
        let pattern = text_at(row, 0).unwrap_or_default();
        let whole = || pattern.chars().map(Some).collect();
        let pieces = match function {
            ScalarFunction::Prefix => vec![whole(), Piece::new()],
            ScalarFunction::Suffix => vec![Piece::new(), whole()],
            ScalarFunction::Contains => vec![Piece::new(), whole(), Piece::new()],
            _ => split(pattern, text_at(row, 1).unwrap_or("\\").chars().next(), ignores_case),
        };
        let texts: Option<Vec<String>> = pieces.iter().map(|piece| piece.iter().copied().collect()).collect();
        let matcher = match texts.as_deref() {
            Some([only]) => Matcher::Exact(only.clone()),
            Some([prefix, middle @ .., suffix]) => {
                let finders = middle.iter().map(|text| Finder::new(text).into_owned()).collect();
                Matcher::Texts(prefix.clone(), finders, suffix.clone())
            }
            _ => Matcher::Pieces(pieces),
        };
        Pattern { matcher, ignores_case }
    }

    /// The longest text that every match contains between two `%`.
    fn rarest(&self) -> Option<&Finder<'static>> {
        let Matcher::Texts(_, finders, _) = &self.matcher else { return None };
        let longest = finders.iter().max_by_key(|finder| finder.needle().len());
        longest.filter(|finder| finder.needle().len() > 1 && !self.ignores_case)
    }

    fn matches(&self, text: &str) -> bool {
        if self.ignores_case {
            return self.matcher.matches(&text.chars().flat_map(char::to_lowercase).collect::<String>());
        }
        self.matcher.matches(text)
    }
}

fn split(pattern: &str, escape: Option<char>, lowercase: bool) -> Vec<Piece> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::new());
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let escaped = Some(character) == escape;
        match if escaped { characters.next().unwrap_or(character) } else { character } {
            '%' if !escaped => pieces.push(std::mem::take(&mut piece)),
            '_' if !escaped => piece.push(None),
            literal if lowercase => piece.extend(literal.to_lowercase().map(Some)),
            literal => piece.push(Some(literal)),
        }
    }
    pieces.push(piece);
    pieces
}

impl Matcher {
    /// Taking each piece at its earliest place leaves the most for the rest, so nothing backtracks.
    fn matches(&self, text: &str) -> bool {
        match self {
            Matcher::Exact(exact) => text == exact,
            Matcher::Texts(prefix, finders, suffix) => {
                let mut rest = Some(text.as_bytes());
                if !prefix.is_empty() {
                    rest = rest.and_then(|rest| rest.strip_prefix(prefix.as_bytes()));
                }
                if !suffix.is_empty() {
                    rest = rest.and_then(|rest| rest.strip_suffix(suffix.as_bytes()));
                }
                for finder in finders {
                    rest = rest.and_then(|rest| Some(&rest[finder.find(rest)? + finder.needle().len()..]));
                }
                rest.is_some()
            }
            Matcher::Pieces(pieces) => match pieces.as_slice() {
                [first, middle @ .., last] => after(first, text)
                    .and_then(|rest| {
                        middle
                            .iter()
                            .try_fold(rest, |rest, piece| tails(rest).find_map(|tail| after(piece, tail)))
                    })
                    .is_some_and(|rest| tails(rest).any(|tail| after(last, tail) == Some(""))),
                only => after(&only[0], text) == Some(""),
            },
        }
    }
}

fn tails(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices().map(|(start, _)| &text[start..]).chain([""])
}

/// The rest of the text, if it starts with the piece.
fn after<'a>(piece: &Piece, text: &'a str) -> Option<&'a str> {
    let mut characters = text.chars();
    let fits = |wanted: &Option<char>| characters.next().is_some_and(|next| wanted.is_none_or(|c| c == next));
    piece.iter().all(fits).then_some(characters.as_str())
}

pub(super) fn matches(function: ScalarFunction, row: &[Value]) -> bool {
    Pattern::new(function, &row[1..]).matches(text_at(row, 0).unwrap_or_default())
}

/// Declines unless the pattern is a constant.
pub(super) fn on_arrays(function: ScalarFunction, args: &[Vector]) -> Option<Data> {
    let Data::Text(codes, strings) = &args[0].data else { return None };
    let row: Vec<Value> =
        args[1..].iter().map(|arg| (arg.len() == 1).then(|| arg.get(0))).collect::<Option<_>>()?;
    let pattern = Pattern::new(function, &row);
    let (least, most) =
        codes.iter().fold((u32::MAX, 0), |(least, most), &code| (least.min(code), most.max(code)));
    let is_dense = !codes.is_empty() && ((most - least) as usize) < 3 * codes.len();
    let Some(finder) = pattern.rarest().filter(|_| is_dense) else {
        return Some(Data::Bool(codes.iter().map(|&code| pattern.matches(strings.get(code))).collect()));
    };
    let mut matching = vec![false; (most - least) as usize + 1];
    for code in strings.search(least..most + 1, |text| finder.find(text)) {
        matching[(code - least) as usize] = pattern.matches(strings.get(code));
    }
    Some(Data::Bool(codes.iter().map(|&code| matching[(code - least) as usize]).collect()))
}

/// Keeps the last expression compiled, since it is nearly always a constant.
#[derive(Default)]
pub(super) struct Regexes {
    last: Option<(Regex, bool)>,
}

impl Regexes {
    pub(super) fn call(&mut self, function: ScalarFunction, row: &[Value]) -> Result<Value> {
        let argument = |index| text_at(row, index).unwrap_or_default();
        let (text, pattern) = (argument(0), argument(1));
        let flags = argument(if function == ScalarFunction::RegexpReplace { 3 } else { 2 });
        let ignores_case = flags.contains('i');
        let (regex, _) = match &mut self.last {
            Some(last) if (last.0.as_str(), last.1) == (pattern, ignores_case) => last,
            last => {
                let built = RegexBuilder::new(pattern)
                    .case_insensitive(ignores_case)
                    .dot_matches_new_line(true)
                    .build();
                let invalid =
                    |error| Error::execution(format!("'{pattern}' is not a regular expression: {error}"));
                last.insert((built.map_err(invalid)?, ignores_case))
            }
        };
        Ok(match function {
            ScalarFunction::RegexpMatches => Value::Boolean(regex.is_match(text)),
            ScalarFunction::RegexpReplace => {
                let every = flags.contains('g');
                let count = if every { regex.find_iter(text).count() } else { 1 };
                refuse_long_text(count.saturating_mul(argument(2).len()))?;
                regex.replacen(text, usize::from(!every), replacement(argument(2))).as_ref().into()
            }
            _ => {
                let group = usize::try_from(int_at(row, 2).unwrap_or(0)).unwrap_or(usize::MAX);
                let found = regex.captures(text).filter(|groups| group < groups.len());
                found.and_then(|groups| groups.get(group)).map_or(Value::Null, |found| found.as_str().into())
            }
        })
    }
}

/// Turns SQL's `\1` and `\&` into the library's `${1}` and `${0}`.
fn replacement(sql: &str) -> String {
    let mut converted = String::new();
    let mut characters = sql.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        match (escaped, escaped.unwrap_or(character)) {
            (Some(_), '&') => converted.push_str("${0}"),
            (Some(_), digit @ '0'..='9') => converted.extend(['$', '{', digit, '}']),
            (_, '$') => converted.push_str("$$"),
            (_, other) => converted.push(other),
        }
    }
    converted
}
