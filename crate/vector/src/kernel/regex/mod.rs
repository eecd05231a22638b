//! Regular expressions, with PostgreSQL's syntax and its choice among matches: the leftmost, then the longest.

mod automaton;
mod groups;
mod syntax;

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use automaton::Automaton;
use groups::Part;
use syntax::{Node, Parser, Preference};

use super::{int_at, refuse_long_text, text_at};
use plan::{Error, Result, ScalarFunction, Value};

/// A query has few patterns, and meets each once for every batch.
const KEPT_PATTERNS: usize = 16;

struct Regex {
    pattern: String,
    ignores_case: bool,
    tree: Node,
    group_count: usize,
    /// The automaton knows the edges of words only in ASCII.
    has_word_edges: bool,
    whole: Automaton,
    /// Made when a group is first asked for.
    parts: OnceCell<Result<Part>>,
}

pub(super) fn call(function: ScalarFunction, row: &[Value]) -> Result<Value> {
    let argument = |index| text_at(row, index).unwrap_or_default();
    let replaces = function == ScalarFunction::RegexpReplace;
    let (text, flags) = (argument(0), argument(if replaces { 3 } else { 2 }));
    let known = if replaces { "icg" } else { "ic" };
    if let Some(flag) = flags.chars().find(|&flag| !known.contains(flag)) {
        return Err(Error::unsupported(format_args!(
            "the flag '{flag}' of this regular expression"
        )));
    }
    let regex = Regex::compiled(argument(1), flags.rfind('i') > flags.rfind('c'))?;
    if regex.has_word_edges && !text.is_ascii() {
        return Err(Error::unsupported(
            "matching the edge of a word in text that is not ASCII",
        ));
    }
    match function {
        ScalarFunction::RegexpMatches => regex.whole.occurs(text, 0).map(Value::Boolean),
        ScalarFunction::RegexpReplace => {
            let replaced = regex.replace(text, argument(2), flags.contains('g'))?;
            Ok(replaced.as_str().into())
        }
        _ => {
            let number = int_at(row, 2).map_or(regex.group_count.min(1), |number| number as usize);
            let Some(found) = regex.find(text, 0)? else {
                return Ok(Value::Null);
            };
            let group = regex.group(text, found, number)?;
            Ok(group.map_or(Value::Null, Value::from))
        }
    }
}

impl Regex {
    fn compiled(pattern: &str, ignores_case: bool) -> Result<Rc<Regex>> {
        thread_local! {
            static RECENT: RefCell<Vec<Rc<Regex>>> = const { RefCell::new(Vec::new()) };
        }
        RECENT.with_borrow_mut(|recent| {
            let is_wanted =
                |regex: &&Rc<Regex>| regex.pattern == pattern && regex.ignores_case == ignores_case;
            if let Some(known) = recent.iter().find(is_wanted) {
                return Ok(known.clone());
            }
            let regex = Rc::new(Regex::new(pattern, ignores_case)?);
            recent.truncate(KEPT_PATTERNS - 1);
            recent.insert(0, regex.clone());
            Ok(regex)
        })
    }

    fn new(pattern: &str, ignores_case: bool) -> Result<Regex> {
        let mut parser = Parser::new(pattern, ignores_case);
        let tree = parser.whole()?;
        let hir = tree.to_hir();
        Ok(Regex {
            pattern: pattern.into(),
            ignores_case,
            tree,
            group_count: parser.groups,
            has_word_edges: hir.properties().look_set().contains_word(),
            whole: Automaton::new(&hir)?,
            parts: OnceCell::new(),
        })
    }

    /// The first match that starts at `from` or later.
    fn find(&self, text: &str, from: usize) -> Result<Option<Range<usize>>> {
        if !self.whole.occurs(text, from)? {
            return Ok(None);
        }
        let takes_shortest = self.tree.preference() == Some(Preference::Shortest);
        for start in (from..=text.len()).filter(|&at| text.is_char_boundary(at)) {
            let mut ends = self.whole.ends(text, start..text.len())?;
            if takes_shortest {
                ends.truncate(1);
            }
            if let Some(&end) = ends.last() {
                return Ok(Some(start..end));
            }
        }
        Ok(None)
    }

    /// What a group took of a match, if it took part. Group 0 is the whole.
    fn group<'a>(
        &self,
        text: &'a str,
        found: Range<usize>,
        number: usize,
    ) -> Result<Option<&'a str>> {
        if number == 0 {
            return Ok(Some(&text[found]));
        }
        if number > self.group_count {
            return Ok(None);
        }
        let parts = self.parts.get_or_init(|| Part::of(&self.tree));
        let parts = parts.as_ref().map_err(Error::clone)?;
        let mut groups = vec![None; self.group_count + 1];
        parts.find(text, found, &mut groups)?;
        Ok(groups[number].clone().map(|span| &text[span]))
    }

    fn replace(&self, text: &str, replacement: &str, every: bool) -> Result<String> {
        let (mut result, mut copied, mut from) = (String::new(), 0, 0);
        while let Some(found) = self.find(text, from)? {
            result += &text[copied..found.start];
            self.substitute(text, found.clone(), replacement, &mut result)?;
            refuse_long_text(result.len())?;
            copied = found.end;
            // After an empty match, the search moves on by a character.
            from = match text[found.end..].chars().next() {
                _ if !every => break,
                _ if !found.is_empty() => found.end,
                Some(next) => found.end + next.len_utf8(),
                None => break,
            };
        }
        Ok(result + &text[copied..])
    }

    /// Writes a replacement, in which `\1` is a group, `\&` the whole match and `\\` a backslash.
    fn substitute(
        &self,
        text: &str,
        found: Range<usize>,
        replacement: &str,
        result: &mut String,
    ) -> Result<()> {
        let mut characters = replacement.chars().peekable();
        while let Some(character) = characters.next() {
            let is_escape =
                |next: &char| character == '\\' && matches!(next, '1'..='9' | '&' | '\\');
            match characters.next_if(is_escape) {
                None | Some('\\') => result.push(character),
                Some(name) => {
                    let number = name.to_digit(10).unwrap_or(0) as usize;
                    *result += self.group(text, found.clone(), number)?.unwrap_or_default();
                }
            }
        }
        Ok(())
    }
}
