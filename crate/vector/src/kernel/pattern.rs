//! LIKE and its special cases.

use memchr::memmem::Finder;

use super::text::lower;
use super::{constant, text_at};
use plan::vector::{Data, Vector};
use plan::{Error, Result, ScalarFunction, Value};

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
    fn new(function: ScalarFunction, row: &[Value]) -> Result<Pattern> {
        let ignores_case = function == ScalarFunction::ILike;
        let pattern = text_at(row, 0).unwrap_or_default();
        let whole = || pattern.chars().map(Some).collect();
        let pieces = match function {
            ScalarFunction::Prefix => vec![whole(), Piece::new()],
            ScalarFunction::Suffix => vec![Piece::new(), whole()],
            ScalarFunction::Contains => vec![Piece::new(), whole(), Piece::new()],
            _ => split(pattern, escape_character(text_at(row, 1))?, ignores_case)?,
        };
        let texts: Option<Vec<String>> = pieces
            .iter()
            .map(|piece| piece.iter().copied().collect())
            .collect();
        let matcher = match texts.as_deref() {
            Some([only]) => Matcher::Exact(only.clone()),
            Some([prefix, middle @ .., suffix]) => {
                let finders = middle
                    .iter()
                    .map(|text| Finder::new(text).into_owned())
                    .collect();
                Matcher::Texts(prefix.clone(), finders, suffix.clone())
            }
            _ => Matcher::Pieces(pieces),
        };
        Ok(Pattern {
            matcher,
            ignores_case,
        })
    }

    /// The longest text that every match contains between two `%`.
    fn rarest(&self) -> Option<&Finder<'static>> {
        let Matcher::Texts(_, finders, _) = &self.matcher else {
            return None;
        };
        let longest = finders.iter().max_by_key(|finder| finder.needle().len());
        longest.filter(|finder| finder.needle().len() > 1 && !self.ignores_case)
    }

    fn matches(&self, text: &str) -> bool {
        if self.ignores_case {
            let lowercase: String = text.chars().map(lower).collect();
            return self.matcher.matches(&lowercase);
        }
        self.matcher.matches(text)
    }
}

/// A backslash, unless ESCAPE names another character or none.
fn escape_character(written: Option<&str>) -> Result<Option<char>> {
    let mut characters = written.unwrap_or("\\").chars();
    match (characters.next(), characters.next()) {
        (escape, None) => Ok(escape),
        _ => Err(Error::execution("ESCAPE takes one character")),
    }
}

fn split(pattern: &str, escape: Option<char>, lowercase: bool) -> Result<Vec<Piece>> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::new());
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let literal = match character {
            _ if Some(character) == escape => characters.next().ok_or_else(|| {
                Error::unsupported("a LIKE pattern that ends with its escape character")
            })?,
            '%' => {
                pieces.push(std::mem::take(&mut piece));
                continue;
            }
            '_' => {
                piece.push(None);
                continue;
            }
            _ => character,
        };
        piece.push(Some(if lowercase { lower(literal) } else { literal }));
    }
    pieces.push(piece);
    Ok(pieces)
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
                    rest = rest
                        .and_then(|rest| Some(&rest[finder.find(rest)? + finder.needle().len()..]));
                }
                rest.is_some()
            }
            Matcher::Pieces(pieces) => match pieces.as_slice() {
                [first, middle @ .., last] => {
                    let mut rest = after(first, text);
                    for piece in middle {
                        rest =
                            rest.and_then(|rest| tails(rest).find_map(|tail| after(piece, tail)));
                    }
                    rest.is_some_and(|rest| tails(rest).any(|tail| after(last, tail) == Some("")))
                }
                only => after(&only[0], text) == Some(""),
            },
        }
    }
}

fn tails(text: &str) -> impl Iterator<Item = &str> {
    text.char_indices()
        .map(|(start, _)| &text[start..])
        .chain([""])
}

/// The rest of the text, if it starts with the piece.
fn after<'a>(piece: &Piece, text: &'a str) -> Option<&'a str> {
    let mut characters = text.chars();
    for wanted in piece {
        let next = characters.next()?;
        if wanted.is_some_and(|wanted| wanted != next) {
            return None;
        }
    }
    Some(characters.as_str())
}

pub(super) fn matches(function: ScalarFunction, row: &[Value]) -> Result<bool> {
    Ok(Pattern::new(function, &row[1..])?.matches(text_at(row, 0).unwrap_or_default()))
}

/// Declines unless the pattern is a constant.
pub(super) fn on_arrays(function: ScalarFunction, args: &[Vector]) -> Option<Data> {
    let Data::Text(codes, strings) = &args[0].data else {
        return None;
    };
    let row: Vec<Value> = args[1..].iter().map(constant).collect::<Option<_>>()?;
    let pattern = Pattern::new(function, &row).ok()?;
    let (least, most) = codes.iter().fold((u32::MAX, 0), |(least, most), &code| {
        (least.min(code), most.max(code))
    });
    let is_dense = !codes.is_empty() && ((most - least) as usize) < 3 * codes.len();
    let (Some(finder), true) = (pattern.rarest(), is_dense) else {
        let matches = |&code: &u32| pattern.matches(strings.get(code));
        return Some(Data::Bool(codes.iter().map(matches).collect()));
    };
    let mut matching = vec![false; (most - least) as usize + 1];
    for code in strings.search(least..most + 1, |text| finder.find(text)) {
        matching[(code - least) as usize] = pattern.matches(strings.get(code));
    }
    let matches = |&code: &u32| matching[(code - least) as usize];
    Some(Data::Bool(codes.iter().map(matches).collect()))
}
