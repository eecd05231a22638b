//! LIKE and its special cases.

use memchr::memmem::Finder;

use super::text::lower;
use super::text_at;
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
            return self
                .matcher
                .matches(&text.chars().map(lower).collect::<String>());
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
        let escaped = Some(character) == escape;
        match if escaped {
            characters.next()
        } else {
            Some(character)
        } {
            Some('%') if !escaped => pieces.push(std::mem::take(&mut piece)),
            Some('_') if !escaped => piece.push(None),
            Some(literal) => piece.push(Some(if lowercase { lower(literal) } else { literal })),
            None => {
                return Err(Error::unsupported(
                    "a LIKE pattern that ends with its escape character",
                ));
            }
        }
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
                [first, middle @ .., last] => after(first, text)
                    .and_then(|rest| {
                        middle.iter().try_fold(rest, |rest, piece| {
                            tails(rest).find_map(|tail| after(piece, tail))
                        })
                    })
                    .is_some_and(|rest| tails(rest).any(|tail| after(last, tail) == Some(""))),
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
    let fits = |wanted: &Option<char>| {
        characters
            .next()
            .is_some_and(|next| wanted.is_none_or(|c| c == next))
    };
    piece.iter().all(fits).then_some(characters.as_str())
}

pub(super) fn matches(function: ScalarFunction, row: &[Value]) -> Result<bool> {
    Ok(Pattern::new(function, &row[1..])?.matches(text_at(row, 0).unwrap_or_default()))
}

/// Declines unless the pattern is a constant.
pub(super) fn on_arrays(function: ScalarFunction, args: &[Vector]) -> Option<Data> {
    let Data::Text(codes, strings) = &args[0].data else {
        return None;
    };
    let row: Vec<Value> = args[1..]
        .iter()
        .map(|arg| (arg.len() == 1).then(|| arg.get(0)))
        .collect::<Option<_>>()?;
    let pattern = Pattern::new(function, &row).ok()?;
    let (least, most) = codes.iter().fold((u32::MAX, 0), |(least, most), &code| {
        (least.min(code), most.max(code))
    });
    let is_dense = !codes.is_empty() && ((most - least) as usize) < 3 * codes.len();
    let Some(finder) = pattern.rarest().filter(|_| is_dense) else {
        return Some(Data::Bool(
            codes
                .iter()
                .map(|&code| pattern.matches(strings.get(code)))
                .collect(),
        ));
    };
    let mut matching = vec![false; (most - least) as usize + 1];
    for code in strings.search(least..most + 1, |text| finder.find(text)) {
        matching[(code - least) as usize] = pattern.matches(strings.get(code));
    }
    Some(Data::Bool(
        codes
            .iter()
            .map(|&code| matching[(code - least) as usize])
            .collect(),
    ))
}
