//! Parses deeply nested subqueries apart from the query that holds them.
//!
//! The parser needs kilobytes of stack for each level, and a browser gives it too little for the levels that the
//! limits allow. So every so many levels a subquery is cut out, parsed alone, and replaced by a stub.

use sqlparser::ast::{Expr, Query, SelectItem, SetExpr, Value};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::tokens::Tokens;

const LEVELS_PER_PIECE: usize = 12;
/// No text makes a placeholder that starts like this.
const STUB: &str = "subquery ";

type Stream = Vec<TokenWithSpan>;

/// The statement's tokens with stubs, and the tokens of the subquery that each stands for.
pub(super) fn cut(stream: Stream) -> (Stream, Vec<Stream>) {
    let opens_query = |token: &TokenWithSpan| matches!(&token.token, Token::Word(word) if matches!(word.keyword, Keyword::SELECT | Keyword::WITH));
    if stream.iter().filter(|token| opens_query(token)).count() < LEVELS_PER_PIECE {
        return (stream, Vec::new());
    }
    // For each open parenthesis: how many levels it is into its piece, and where the piece starts if it opens one.
    let mut open: Vec<(usize, Option<usize>)> = Vec::new();
    let (mut kept, mut pieces, mut tokens) = (Stream::new(), Vec::new(), stream.into_iter().peekable());
    while let Some(token) = tokens.next() {
        if token.token == Token::LParen {
            let level = open.last().map_or(1, |(level, _)| level + 1);
            let cuts = level >= LEVELS_PER_PIECE && tokens.peek().is_some_and(opens_query);
            open.push(if cuts { (0, Some(kept.len() + 1)) } else { (level, None) });
        } else if token.token == Token::RParen
            && let Some((_, Some(start))) = open.pop()
        {
            let piece = kept.split_off(start);
            let stub = [Token::make_keyword("SELECT"), Token::Placeholder(format!("{STUB}{}", pieces.len()))];
            kept.extend(stub.map(|token| TokenWithSpan::new(token, piece[0].span)));
            pieces.push(piece);
        }
        kept.push(token);
    }
    (kept, pieces)
}

impl Tokens {
    /// The query itself, or the one for which it is a stub.
    pub fn resolve<'a>(&'a self, query: &'a Query) -> &'a Query {
        if let SetExpr::Select(select) = &*query.body
            && let [SelectItem::UnnamedExpr(Expr::Value(value))] = select.projection.as_slice()
            && let Value::Placeholder(name) = &value.value
            && let Some(number) = name.strip_prefix(STUB).and_then(|number| number.parse::<usize>().ok())
        {
            return &self.subqueries[number];
        }
        query
    }
}
