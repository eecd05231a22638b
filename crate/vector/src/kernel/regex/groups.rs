//! Shares a match out among the groups, as POSIX has it: from left to right, each part takes the longest
//! text (or the shortest) that leaves a match for the rest. Most libraries take the first that works.

use std::ops::Range;

use regex_syntax::hir::Hir;

use super::automaton::Automaton;
use super::syntax::{Node, Preference};
use plan::{Error, Result};

/// A part of a pattern, with the automata that it takes to find the groups in it.
pub(super) enum Part {
    Plain,
    Group(usize, Box<Part>),
    /// The first branch that matches is taken. Something optional is a choice of one.
    Choice(Vec<(Automaton, Part)>),
    /// Something optional that prefers to be short. It takes no part in an empty match.
    UnlessEmpty(Box<Part>),
    /// The start of a sequence and its rest, with the length that the start prefers.
    Split(Box<[(Automaton, Part); 2]>, Preference),
}

fn has_group(node: &Node) -> bool {
    node.any(&|part| matches!(part, Node::Group(..)))
}

impl Part {
    pub fn of(node: &Node) -> Result<Part> {
        let branch = |node: &Node| Ok((Automaton::new(&node.to_hir())?, Part::of(node)?));
        Ok(match node {
            _ if !has_group(node) => Part::Plain,
            Node::Group(number, inner) => Part::Group(*number, Box::new(Part::of(inner)?)),
            Node::Choice(nodes) => Part::Choice(nodes.iter().map(branch).collect::<Result<_>>()?),
            Node::Repeat {
                inner,
                max: Some(1),
                preference: Some(Preference::Longest),
                ..
            } => match inner.preference() {
                Some(Preference::Shortest) => Part::UnlessEmpty(Box::new(Part::of(inner)?)),
                _ => Part::Choice(vec![branch(inner)?]),
            },
            Node::Sequence(nodes) => Part::of_sequence(nodes)?,
            _ => return Err(Error::unsupported("taking the text of a repeated group")),
        })
    }

    fn of_sequence(nodes: &[Node]) -> Result<Part> {
        if !nodes.iter().any(has_group) {
            return Ok(Part::Plain);
        }
        if let [only] = nodes {
            return Part::of(only);
        }
        // Neighbours without groups act as one, for as long as they agree on length.
        let preference = nodes
            .iter()
            .find_map(Node::preference)
            .unwrap_or(Preference::Longest);
        let differs = |part: &Node| part.preference().is_some_and(|own| own != preference);
        let plain = nodes
            .iter()
            .take_while(|node| !has_group(node) && !node.any(&differs))
            .count();
        let (first, rest) = nodes.split_at(plain.max(1));
        let side = |nodes: &[Node]| {
            let hir = Hir::concat(nodes.iter().map(Node::to_hir).collect());
            Ok((Automaton::new(&hir)?, Part::of_sequence(nodes)?))
        };
        let sides = [side(first)?, side(rest)?];
        Ok(Part::Split(Box::new(sides), preference))
    }

    /// The part is known to match the span exactly.
    pub fn find(
        &self,
        text: &str,
        span: Range<usize>,
        groups: &mut [Option<Range<usize>>],
    ) -> Result<()> {
        match self {
            Part::Plain => {}
            Part::UnlessEmpty(_) if span.is_empty() => {}
            Part::UnlessEmpty(inner) => inner.find(text, span, groups)?,
            Part::Group(number, inner) => {
                groups[*number] = Some(span.clone());
                inner.find(text, span, groups)?;
            }
            Part::Choice(branches) => {
                for (automaton, branch) in branches {
                    if automaton.matches(text, span.clone())? {
                        return branch.find(text, span, groups);
                    }
                }
            }
            Part::Split(sides, preference) => {
                let [first, rest] = &**sides;
                let mut middles = first.0.ends(text, span.clone())?;
                if *preference == Preference::Longest {
                    middles.reverse();
                }
                for middle in middles {
                    if rest.0.matches(text, middle..span.end)? {
                        first.1.find(text, span.start..middle, groups)?;
                        return rest.1.find(text, middle..span.end, groups);
                    }
                }
            }
        }
        Ok(())
    }
}
