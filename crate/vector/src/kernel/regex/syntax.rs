//! Reads PostgreSQL's regular expressions. What an automaton cannot match is refused by name.

use std::iter::Peekable;
use std::str::Chars;
use std::sync::OnceLock;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, Look, Repetition};

use super::super::text::{lower, upper};
use plan::{Error, Result};

const MOST_REPEATS: u32 = 255;
const MOST_DEPTH: usize = 100;

pub(super) enum Node {
    /// A character, a class or an anchor.
    Atom(Hir),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    /// Capturing parentheses, numbered from 1.
    Group(usize, Box<Node>),
    /// `{n}` has no preference of its own.
    Repeat {
        inner: Box<Node>,
        min: u32,
        max: Option<u32>,
        preference: Option<Preference>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Preference {
    Longest,
    Shortest,
}

impl Node {
    pub fn to_hir(&self) -> Hir {
        match self {
            Node::Atom(hir) => hir.clone(),
            Node::Sequence(nodes) => Hir::concat(nodes.iter().map(Node::to_hir).collect()),
            Node::Choice(nodes) => Hir::alternation(nodes.iter().map(Node::to_hir).collect()),
            Node::Group(_, inner) => inner.to_hir(),
            &Node::Repeat {
                ref inner,
                min,
                max,
                ..
            } => Hir::repetition(Repetition {
                min,
                max,
                greedy: true,
                sub: Box::new(inner.to_hir()),
            }),
        }
    }

    /// Which of its possible matches it takes. The first part of a sequence that cares decides.
    pub fn preference(&self) -> Option<Preference> {
        match self {
            Node::Atom(_) => None,
            Node::Sequence(nodes) => nodes.iter().find_map(Node::preference),
            Node::Choice(_) => Some(Preference::Longest),
            Node::Group(_, inner) => inner.preference(),
            Node::Repeat {
                inner, preference, ..
            } => preference.or_else(|| inner.preference()),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Node) -> bool) -> bool {
        test(self)
            || match self {
                Node::Atom(_) => false,
                Node::Sequence(nodes) | Node::Choice(nodes) => {
                    nodes.iter().any(|node| node.any(test))
                }
                Node::Group(_, inner) | Node::Repeat { inner, .. } => inner.any(test),
            }
    }
}

pub(super) struct Parser<'a> {
    pattern: &'a str,
    rest: Peekable<Chars<'a>>,
    ignores_case: bool,
    depth: usize,
    pub groups: usize,
}

/// What a backslash, or one place between brackets, stands for.
enum Member {
    Character(char),
    Class(ClassUnicode),
}

impl<'a> Parser<'a> {
    pub fn new(pattern: &'a str, ignores_case: bool) -> Parser<'a> {
        let body = pattern.strip_prefix("(?i)").unwrap_or(pattern);
        let ignores_case = ignores_case || body.len() < pattern.len();
        Parser {
            pattern,
            rest: body.chars().peekable(),
            ignores_case,
            depth: 0,
            groups: 0,
        }
    }

    pub fn whole(&mut self) -> Result<Node> {
        if self.pattern.starts_with("***") {
            return Err(self.unsupported("***"));
        }
        let node = self.choice()?;
        if self.rest.next().is_some() {
            return Err(self.invalid("a ) has no ("));
        }
        Ok(node)
    }

    fn invalid(&self, fault: &str) -> Error {
        let pattern = self.pattern;
        Error::execution(format!("'{pattern}' is not a regular expression: {fault}"))
    }

    fn unsupported(&self, construct: &str) -> Error {
        let pattern = self.pattern;
        Error::unsupported(format!("{construct} in the regular expression '{pattern}'"))
    }

    fn take(&mut self, wanted: char) -> bool {
        self.rest.next_if_eq(&wanted).is_some()
    }

    fn choice(&mut self) -> Result<Node> {
        let mut branches = vec![self.sequence()?];
        while self.take('|') {
            branches.push(self.sequence()?);
        }
        if branches.len() == 1 {
            return Ok(branches.remove(0));
        }
        Ok(Node::Choice(branches))
    }

    fn sequence(&mut self) -> Result<Node> {
        let mut nodes = Vec::new();
        while let Some(first) = self.rest.next_if(|next| !matches!(next, '|' | ')')) {
            match self.anchor(first) {
                Some(look) => nodes.push(Node::Atom(Hir::look(look))),
                None => {
                    let atom = self.atom(first)?;
                    nodes.push(self.repeated(atom)?);
                }
            }
        }
        Ok(Node::Sequence(nodes))
    }

    fn anchor(&mut self, first: char) -> Option<Look> {
        let look = match (first, self.rest.peek()) {
            ('^', _) => return Some(Look::Start),
            ('$', _) => return Some(Look::End),
            ('\\', Some('A')) => Look::Start,
            ('\\', Some('Z')) => Look::End,
            ('\\', Some('m')) => Look::WordStartAscii,
            ('\\', Some('M')) => Look::WordEndAscii,
            ('\\', Some('y')) => Look::WordAscii,
            ('\\', Some('Y')) => Look::WordAsciiNegate,
            _ => return None,
        };
        self.rest.next();
        Some(look)
    }

    fn atom(&mut self, first: char) -> Result<Node> {
        let class = match first {
            '(' => return self.group(),
            '*' | '+' | '?' => return Err(self.invalid("there is nothing to repeat")),
            '{' if self.rest.peek().is_some_and(char::is_ascii_digit) => {
                return Err(self.invalid("there is nothing to repeat"));
            }
            '.' => range('\0', char::MAX),
            '[' => self.brackets()?,
            '\\' => match self.escape()? {
                Member::Character(character) => self.in_either_case(character, character),
                Member::Class(class) => class,
            },
            _ => self.in_either_case(first, first),
        };
        Ok(Node::Atom(Hir::class(Class::Unicode(class))))
    }

    fn group(&mut self) -> Result<Node> {
        let captures = !self.take('?');
        if !captures && !self.take(':') {
            return Err(self.unsupported("looking around, or an option,"));
        }
        if self.depth == MOST_DEPTH {
            return Err(self.unsupported("so deep a nesting"));
        }
        self.groups += usize::from(captures);
        let number = self.groups;
        self.depth += 1;
        let inner = self.choice()?;
        self.depth -= 1;
        if !self.take(')') {
            return Err(self.invalid("a ( has no )"));
        }
        if !captures {
            return Ok(inner);
        }
        Ok(Node::Group(number, Box::new(inner)))
    }

    fn repeated(&mut self, atom: Node) -> Result<Node> {
        let is_count = matches!(self.rest.clone().nth(1), Some('0'..='9'));
        let is_quantifier =
            |next: &char| matches!(next, '*' | '+' | '?') || (*next == '{' && is_count);
        let mut is_fixed = false;
        let (min, max) = match self.rest.next_if(is_quantifier) {
            None => return Ok(atom),
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some(_) => {
                let min = self.count().unwrap_or(0);
                is_fixed = !self.take(',');
                let max = if is_fixed { Some(min) } else { self.count() };
                if !self.take('}') || !(min..=MOST_REPEATS).contains(&max.unwrap_or(min)) {
                    return Err(self.invalid("a count in braces is wrong"));
                }
                (min, max)
            }
        };
        let is_lazy = self.take('?');
        let preference = match (is_fixed, is_lazy) {
            (true, _) => None,
            (_, true) => Some(Preference::Shortest),
            _ => Some(Preference::Longest),
        };
        Ok(Node::Repeat {
            inner: Box::new(atom),
            min,
            max,
            preference,
        })
    }

    fn count(&mut self) -> Option<u32> {
        let digits: String =
            std::iter::from_fn(|| self.rest.next_if(char::is_ascii_digit)).collect();
        if digits.is_empty() {
            None
        } else {
            Some(digits.parse().unwrap_or(u32::MAX))
        }
    }

    fn escape(&mut self) -> Result<Member> {
        let Some(letter) = self.rest.next() else {
            return Err(self.invalid("it ends with a backslash"));
        };
        let name = match letter {
            'd' | 'D' => "digit",
            's' | 'S' => "space",
            'w' | 'W' => "word",
            'n' => return Ok(Member::Character('\n')),
            'r' => return Ok(Member::Character('\r')),
            't' => return Ok(Member::Character('\t')),
            'f' => return Ok(Member::Character('\u{c}')),
            'v' => return Ok(Member::Character('\u{b}')),
            // This is a backspace, where other engines have a word's boundary.
            'b' => return Ok(Member::Character('\u{8}')),
            _ if letter.is_alphanumeric() => return Err(self.unsupported(&format!("\\{letter}"))),
            _ => return Ok(Member::Character(letter)),
        };
        let mut class = self.named_class(name)?;
        if letter.is_ascii_uppercase() {
            class.negate();
        }
        Ok(Member::Class(class))
    }

    fn brackets(&mut self) -> Result<ClassUnicode> {
        let is_negated = self.take('^');
        let mut class = ClassUnicode::empty();
        // The first member may be a ].
        loop {
            let member = self.member()?;
            let is_range = self.rest.peek() == Some(&'-') && self.rest.clone().nth(1) != Some(']');
            class.union(&match member {
                Member::Character(first) if is_range => {
                    self.rest.next();
                    match self.member()? {
                        Member::Character(last) if first <= last => {
                            self.in_either_case(first, last)
                        }
                        _ => return Err(self.invalid("a range in brackets is wrong")),
                    }
                }
                Member::Class(_) if is_range => {
                    return Err(self.invalid("a range in brackets is wrong"));
                }
                Member::Character(only) => self.in_either_case(only, only),
                Member::Class(class) => class,
            });
            if self.take(']') {
                break;
            }
        }
        if is_negated {
            class.negate();
        }
        Ok(class)
    }

    fn member(&mut self) -> Result<Member> {
        let Some(first) = self.rest.next() else {
            return Err(self.invalid("a [ has no ]"));
        };
        match (first, self.rest.peek()) {
            ('\\', _) => self.escape(),
            ('[', Some('.' | '=')) => Err(self.unsupported("a collating element")),
            ('[', Some(':')) => {
                self.rest.next();
                let name: String = self.rest.by_ref().take_while(|&c| c != ':').collect();
                if !self.take(']') {
                    return Err(self.invalid("a [ has no ]"));
                }
                self.named_class(&name).map(Member::Class)
            }
            _ => Ok(Member::Character(first)),
        }
    }

    fn in_either_case(&self, first: char, last: char) -> ClassUnicode {
        let mut class = range(first, last);
        if self.ignores_case {
            let others = (first..=last).flat_map(|character| [lower(character), upper(character)]);
            class.union(&class_of(
                others.filter(|other| !(first..=last).contains(other)),
            ));
        }
        class
    }

    /// Listing a class takes a look at every character, so each is listed once.
    fn named_class(&self, name: &str) -> Result<ClassUnicode> {
        type Test = fn(char) -> bool;
        const TESTS: [(&str, Test); 8] = [
            ("alpha", char::is_alphabetic),
            ("digit", |c| c.is_ascii_digit()),
            ("xdigit", |c| c.is_ascii_hexdigit()),
            ("alnum", |c| c.is_alphabetic() || c.is_ascii_digit()),
            ("word", |c| {
                c.is_alphabetic() || c.is_ascii_digit() || c == '_'
            }),
            ("lower", char::is_lowercase),
            ("upper", char::is_uppercase),
            // Spaces that do not break a line are not spaces to the C library.
            ("space", |c| {
                c.is_whitespace() && !matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}')
            }),
        ];
        static LISTED: [OnceLock<ClassUnicode>; TESTS.len()] =
            [const { OnceLock::new() }; TESTS.len()];
        // No character above this plane is in any of them.
        const LAST: char = '\u{3ffff}';
        let name = match name {
            "lower" | "upper" if self.ignores_case => "alpha",
            _ => name,
        };
        let at = TESTS.iter().position(|(known, _)| *known == name);
        let at = at.ok_or_else(|| self.unsupported(&format!("[:{name}:]")))?;
        Ok(LISTED[at]
            .get_or_init(|| class_of(('\0'..=LAST).filter(|&c| TESTS[at].1(c))))
            .clone())
    }
}

fn range(first: char, last: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(first, last)])
}

fn class_of(characters: impl Iterator<Item = char>) -> ClassUnicode {
    let mut runs: Vec<ClassUnicodeRange> = Vec::new();
    for character in characters {
        match runs.last_mut() {
            Some(run) if run.end() as u32 + 1 == character as u32 => {
                *run = ClassUnicodeRange::new(run.start(), character);
            }
            _ => runs.push(ClassUnicodeRange::new(character, character)),
        }
    }
    ClassUnicode::new(runs)
}
