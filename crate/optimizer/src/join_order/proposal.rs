//! Join trees as text, such as `a JOIN (b JOIN c)`: reading one, judging it, and writing one.

use plan::{Error, Result, limits, same_name};
use search::{Conflict, EdgeKind, JoinTree, Joint, Origin, Query, RelSet};

use crate::fork::{EdgeSource, JoinBlock};

const JOIN_SYMBOLS: &str = "⋈⨝⟕⟖⟗⋉⋊▷◁×";

/// The query decides each join's kind, so these words before JOIN change nothing.
const KIND_WORDS: [&str; 8] = [
    "inner", "left", "right", "full", "outer", "cross", "semi", "anti",
];

/// A join tree over aliases.
#[derive(Clone, Debug)]
pub enum Proposal {
    Relation(String),
    Join(Box<(Proposal, Proposal)>),
}

#[derive(Debug, PartialEq)]
enum Token {
    Name(String),
    Join,
    Open,
    Close,
}

/// Each token, with the number of the character at which it starts.
fn tokenize(text: &str) -> Result<Vec<(usize, Token)>> {
    let mut tokens = Vec::new();
    let mut chars = (1..).zip(text.chars()).peekable();
    let is_word = |c: char| c.is_alphanumeric() || "_$".contains(c);
    while let Some((at, first)) = chars.next() {
        let token = match first {
            '(' => Token::Open,
            ')' => Token::Close,
            '"' => {
                let mut name = String::new();
                loop {
                    match chars.next() {
                        Some((_, '"')) if chars.next_if(|(_, c)| *c == '"').is_none() => {
                            break Token::Name(name);
                        }
                        Some((_, c)) => name.push(c),
                        None => {
                            return Err(Error::input(format!(
                                "the quote at character {at} is not closed"
                            )));
                        }
                    }
                }
            }
            _ if first.is_whitespace() => continue,
            _ if JOIN_SYMBOLS.contains(first) => Token::Join,
            _ if is_word(first) => {
                let rest =
                    std::iter::from_fn(|| chars.next_if(|(_, c)| is_word(*c)).map(|(_, c)| c));
                let word: String = std::iter::once(first).chain(rest).collect();
                if word.eq_ignore_ascii_case("join") {
                    Token::Join
                } else {
                    Token::Name(word)
                }
            }
            _ => {
                return Err(Error::input(format!(
                    "unexpected “{first}” at character {at}"
                )));
            }
        };
        tokens.push((at, token));
    }
    Ok(tokens)
}

impl Proposal {
    /// Joins group from the left, as in SQL.
    pub fn parse(text: &str) -> Result<Proposal> {
        let tokens = tokenize(text)?;
        if tokens
            .iter()
            .filter(|(_, token)| *token == Token::Join)
            .count()
            >= limits::RELATIONS_PER_BLOCK
        {
            return Err(Error::limit(format!(
                "a join tree holds at most {} tables",
                limits::RELATIONS_PER_BLOCK
            )));
        }
        let mut rest = tokens.as_slice();
        let proposal = Proposal::chain(&mut rest, 0)?;
        if rest.is_empty() {
            Ok(proposal)
        } else {
            Err(expected("JOIN", rest))
        }
    }

    fn chain(rest: &mut &[(usize, Token)], depth: usize) -> Result<Proposal> {
        let mut tree = Proposal::operand(rest, depth)?;
        loop {
            let is_kind = |(_, token): &&(usize, Token)| matches!(token, Token::Name(word) if KIND_WORDS.iter().any(|kind| word.eq_ignore_ascii_case(kind)));
            let words = rest.iter().take_while(is_kind).count();
            let [(_, Token::Join), after @ ..] = &rest[words..] else {
                return Ok(tree);
            };
            *rest = after;
            tree = Proposal::Join(Box::new((tree, Proposal::operand(rest, depth)?)));
        }
    }

    fn operand(rest: &mut &[(usize, Token)], depth: usize) -> Result<Proposal> {
        match *rest {
            [(_, Token::Name(name)), after @ ..] => {
                *rest = after;
                Ok(Proposal::Relation(name.clone()))
            }
            [(_, Token::Open), ..] if depth == limits::NESTING => Err(Error::limit(format!(
                "parentheses nest more than {} deep",
                limits::NESTING
            ))),
            [(_, Token::Open), after @ ..] => {
                *rest = after;
                let inner = Proposal::chain(rest, depth + 1)?;
                let [(_, Token::Close), after @ ..] = *rest else {
                    return Err(expected("JOIN or “)”", rest));
                };
                *rest = after;
                Ok(inner)
            }
            _ => Err(expected("a table or “(”", rest)),
        }
    }

    /// The tree's joins, inputs first. It must name each relation of the block once.
    pub fn joins(&self, block: &JoinBlock) -> Result<Vec<(RelSet, RelSet)>> {
        let mut joins = Vec::new();
        let missing = block.all() - self.resolve(block, &mut joins)?;
        if !missing.is_empty() {
            return Err(Error::input(format!(
                "the tree leaves out {}",
                block.list(missing)
            )));
        }
        Ok(joins)
    }

    fn resolve(&self, block: &JoinBlock, joins: &mut Vec<(RelSet, RelSet)>) -> Result<RelSet> {
        match self {
            Proposal::Relation(name) => {
                let position = block
                    .relations
                    .iter()
                    .position(|relation| same_name(&relation.alias, name));
                position
                    .map(RelSet::single)
                    .ok_or_else(|| Error::unknown("table", name, block.aliases(block.all())))
            }
            Proposal::Join(inputs) => {
                let (left, right) = (
                    inputs.0.resolve(block, joins)?,
                    inputs.1.resolve(block, joins)?,
                );
                if left.intersects(right) {
                    return Err(Error::input(format!(
                        "the tree uses {} twice",
                        block.list(left & right)
                    )));
                }
                joins.push((left, right));
                Ok(left | right)
            }
        }
    }
}

fn expected(what: &str, rest: &[(usize, Token)]) -> Error {
    Error::input(match rest.first() {
        Some((at, _)) => format!("expected {what} at character {at}"),
        None => format!("expected {what} at the end"),
    })
}

/// The first of the joins that could change the query's result, and why. A cross product is only slow.
pub fn objection(block: &JoinBlock, joins: &[(RelSet, RelSet)]) -> Option<(RelSet, String)> {
    let graph = Query {
        cross_products: true,
        ..block.query.clone()
    }
    .graph();
    let is_illegal = |(left, right): &&(RelSet, RelSet)| !graph.joinable(*left, *right);
    let &(left, right) = joins.iter().find(is_illegal)?;
    let needs = |index: usize| {
        let edge = &graph.edges()[index];
        let (name, a, b) = (
            describe_edge(block, edge.origin),
            block.list(edge.left),
            block.list(edge.right),
        );
        format!("{name} must have {a} on one side and {b} on the other")
    };
    let reason = match graph.joint(left, right) {
        Err(Conflict::Straddled(edge)) => needs(edge),
        Err(Conflict::Simultaneous(a, b)) => {
            let [a, b] = [a, b].map(|edge| describe_edge(block, graph.edges()[edge].origin));
            format!("it would have to be both {a} and {b}")
        }
        Err(Conflict::Rule(edge, rule)) => format!(
            "{} cannot take in {} without {}, or it would change places with {}",
            describe_edge(block, graph.edges()[edge].origin),
            block.list(rule.when & (left | right)),
            block.list(rule.then - left - right),
            describe_edge(block, rule.protects),
        ),
        Ok(_) => {
            let set = left | right;
            let is_waiting = |edge: &search::Edge| {
                let Origin::Operator(index) = edge.origin else {
                    return false;
                };
                let is_done = edge.relations().is_subset(left) || edge.relations().is_subset(right);
                let mut scopes = block.query.operators[index].scopes();
                !is_done && scopes.any(|scope| scope.intersects(set) && !set.is_subset(scope))
            };
            let waiting = graph.edges().iter().position(is_waiting);
            waiting.map_or("no join of the query runs between them".into(), |edge| {
                format!("first, {}", needs(edge))
            })
        }
    };
    let (a, b) = (block.list(left), block.list(right));
    Some((
        left | right,
        format!("joining {a} with {b} could change the result: {reason}"),
    ))
}

/// An edge's join in words, such as "the left join to b".
pub fn describe_edge(block: &JoinBlock, origin: Origin) -> String {
    match block.source(origin) {
        EdgeSource::Operator(operator) => {
            let kind = operator
                .node
                .as_join()
                .map_or("outer", |join| join.kind.name());
            format!("the {kind} join of {}", block.list(operator.right))
        }
        EdgeSource::Predicate(predicate) if predicate.reads.is_single() => {
            format!("the filter on {}", block.list(predicate.reads))
        }
        EdgeSource::Predicate(predicate) => {
            format!("the inner join of {}", block.list(predicate.reads))
        }
        EdgeSource::Implied(a, b) => {
            format!(
                "the inner join of {}",
                block.list(RelSet::from_iter([a.relation, b.relation]))
            )
        }
        EdgeSource::Cross => "a cross product".into(),
    }
}

/// The symbol of the join that has these left and right inputs.
pub fn join_symbol(block: &JoinBlock, left: RelSet, right: RelSet) -> &'static str {
    let Joint { kind, reversed, .. } = block.graph.joint(left, right).unwrap_or(Joint::INNER);
    match (kind, reversed) {
        (EdgeKind::Inner, _) if block.is_cross_product(left, right) => "×",
        (EdgeKind::Inner, _) => "⋈",
        (EdgeKind::Left, false) => "⟕",
        (EdgeKind::Left, true) => "⟖",
        (EdgeKind::Full, _) => "⟗",
        (EdgeKind::Semi, false) => "⋉",
        (EdgeKind::Semi, true) => "⋊",
        (EdgeKind::Anti, false) => "▷",
        (EdgeKind::Anti, true) => "◁",
    }
}

/// An alias as a join tree writes it.
pub fn quote_alias(alias: &str) -> String {
    let is_word = alias.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_word && !alias.eq_ignore_ascii_case("join") {
        alias.into()
    } else {
        plan::quote::delimited(alias)
    }
}

/// The tree as [`Proposal::parse`] reads it, with parentheses only where they are needed.
pub fn tree_text(block: &JoinBlock, tree: &JoinTree) -> String {
    text_with_leaves(block, tree, &|leaf| {
        quote_alias(&block.relations[leaf].alias)
    })
}

pub(super) fn text_with_leaves(
    block: &JoinBlock,
    tree: &JoinTree,
    leaf: &dyn Fn(usize) -> String,
) -> String {
    let Some((left, right)) = tree.inputs.as_deref() else {
        return leaf(tree.set.lowest());
    };
    let symbol = join_symbol(block, left.set, right.set);
    let [a, b] = [left, right].map(|input| text_with_leaves(block, input, leaf));
    if right.inputs.is_some() {
        format!("{a} {symbol} ({b})")
    } else {
        format!("{a} {symbol} {b}")
    }
}
