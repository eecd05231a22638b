//! Parses deeply nested subqueries apart from the query that holds them.
//!
//! The parser needs kilobytes of stack for each level, and a browser gives it too little for the levels that the
//! limits allow. So every so many levels a subquery is cut out, parsed alone, and replaced by a stub.

use sqlparser::ast::{Expr, Query, SelectItem, SetExpr, Value};
use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::tokens::Tokens;

pub(super) const LEVELS_PER_PIECE: usize = 12;
const UNIONS_PER_PIECE: usize = 500;
/// No text makes a placeholder that starts like this.
const STUB: &str = "subquery ";

type Stream = Vec<TokenWithSpan>;

/// What lies between one pair of parentheses, or outside all.
#[derive(Default)]
struct Level {
    /// How many levels it is into its piece.
    depth: usize,
    /// Where its tokens start among those that are kept.
    start: usize,
    is_piece: bool,
    /// Where the first operand of its set operations starts, and how many unions there have been.
    chain: Option<usize>,
    unions: usize,
}

/// The statement's tokens with stubs, and the tokens of the subquery that each stands for.
pub(super) fn cut(stream: Stream, levels: usize) -> (Stream, Vec<Stream>) {
    let keyword = |token: &TokenWithSpan| super::words::keyword(&token.token);
    let opens_query =
        |token: &TokenWithSpan| matches!(keyword(token), Keyword::SELECT | Keyword::WITH);
    if stream.iter().filter(|token| opens_query(token)).count() < levels {
        return (stream, Vec::new());
    }
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let (mut kept, mut pieces, mut tokens) =
        (Stream::new(), Vec::new(), stream.into_iter().peekable());
    while let Some(token) = tokens.next() {
        match (&token.token, keyword(&token)) {
            (Token::LParen, _) => {
                if kept.len() == level.start {
                    level.chain.get_or_insert(level.start);
                }
                let is_piece = level.depth >= levels && tokens.peek().is_some_and(opens_query);
                let depth = if is_piece { 0 } else { level.depth + 1 };
                outer.push(std::mem::take(&mut level));
                (level.depth, level.start, level.is_piece) = (depth, kept.len() + 1, is_piece);
            }
            (Token::RParen, _) => {
                if level.is_piece {
                    replace_by_stub(&mut kept, level.start, &mut pieces);
                }
                level = outer.pop().unwrap_or_default();
            }
            (_, Keyword::SELECT) if level.unions == 0 => {
                level.chain = level.chain.or(Some(kept.len()))
            }
            // A chain of unions is a tree as deep as it is long, so its beginning is cut off in the same way.
            (_, Keyword::UNION) => {
                level.unions += 1;
                if level.unions % UNIONS_PER_PIECE == 0
                    && let Some(start) = level.chain
                {
                    replace_by_stub(&mut kept, start, &mut pieces);
                    kept.insert(start, TokenWithSpan::new(Token::LParen, kept[start].span));
                    kept.push(TokenWithSpan::new(Token::RParen, token.span));
                }
            }
            _ => {}
        }
        kept.push(token);
    }
    (kept, pieces)
}

fn replace_by_stub(kept: &mut Stream, start: usize, pieces: &mut Vec<Stream>) {
    let piece = kept.split_off(start);
    let stub = [
        Token::make_keyword("SELECT"),
        Token::Placeholder(format!("{STUB}{}", pieces.len())),
    ];
    kept.extend(stub.map(|token| TokenWithSpan::new(token, piece[0].span)));
    pieces.push(piece);
}

impl Tokens {
    /// The query itself, or the one for which it is a stub.
    pub fn resolve<'a>(&'a self, query: &'a Query) -> &'a Query {
        if let SetExpr::Select(select) = &*query.body
            && let [SelectItem::UnnamedExpr(Expr::Value(value))] = select.projection.as_slice()
            && let Value::Placeholder(name) = &value.value
            && let Some(Ok(number)) = name.strip_prefix(STUB).map(str::parse::<usize>)
        {
            return &self.subqueries[number];
        }
        query
    }
}
