//! Puts PostgreSQL's forms that the parser lacks into words that it knows. Every new token takes the place of
//! one that it replaces, so that errors and highlights still point at the user's text.

use sqlparser::keywords::Keyword::{self, *};
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::lexemes::symbol;
use super::words::{self, Ahead, keyword};

/// Where the statement's query starts. Before it, in a definition, words have other meanings.
pub(super) fn query_start(tokens: &[TokenWithSpan]) -> usize {
    let definers = [CREATE, ALTER, DROP, COPY, RENAME, TRUNCATE, ANALYZE];
    if !definers.contains(&tokens.keyword(0)) {
        return 0;
    }
    let mut at = 0;
    while at < tokens.len() && !matches!(tokens.keyword(at), AS | SELECT) {
        at = match tokens.token(at) {
            Token::LParen => tokens.after_group(at),
            _ => at + 1,
        };
    }
    at
}

/// These tokens in place of the next `length`.
struct Respelling {
    length: usize,
    tokens: Vec<Token>,
}

fn replace<const N: usize>(length: usize, tokens: [Token; N]) -> Option<Respelling> {
    let tokens = tokens.into();
    Some(Respelling { length, tokens })
}

pub(super) fn respell(tokens: Vec<TokenWithSpan>) -> Vec<TokenWithSpan> {
    let start = query_start(&tokens);
    let qualifiers = join_words_as_qualifiers(&tokens);
    let mut done: Vec<TokenWithSpan> = Vec::with_capacity(tokens.len());
    let mut rest = tokens.into_iter();
    // For each open parenthesis, the keyword before it.
    let mut callers = Vec::new();
    loop {
        let previous = done.last().map_or(&Token::EOF, |token| &token.token);
        let (ahead, in_query) = (rest.as_slice(), done.len() >= start);
        let word = ahead.keyword(0);
        let is_name = in_query && (words::is_name(previous, ahead) || qualifiers.contains(&word));
        if word != NoKeyword
            && !is_name
            && (in_query || word == OPERATOR)
            && let Some(Respelling { length, tokens }) =
                respelling(previous, callers.last().copied(), ahead)
        {
            for token in tokens {
                done.push(TokenWithSpan::new(token, ahead[0].span));
            }
            rest.nth(length - 1);
            continue;
        }
        let Some(mut token) = rest.next() else {
            return done;
        };
        match &mut token.token {
            Token::Word(word) if is_name => word.keyword = NoKeyword,
            Token::LParen => callers.push(keyword(previous)),
            Token::RParen => drop(callers.pop()),
            _ => {}
        }
        done.push(token);
    }
}

/// In `FROM a anti JOIN b ON anti.x = b.x`, as in PostgreSQL, `anti` is an alias.
fn join_words_as_qualifiers(tokens: &[TokenWithSpan]) -> Vec<Keyword> {
    let qualifiers = tokens
        .windows(2)
        .filter(|pair| pair[1].token == Token::Period)
        .map(|pair| pair.keyword(0));
    let is_join_word = |word: &Keyword| matches!(word, SEMI | ANTI | ASOF | GLOBAL);
    let mut words: Vec<_> = qualifiers.filter(is_join_word).collect();
    words.sort_unstable();
    words.dedup();
    words
}

fn respelling(
    previous: &Token,
    caller: Option<Keyword>,
    next: &[TokenWithSpan],
) -> Option<Respelling> {
    let word = Token::make_keyword;
    let operator =
        |length, symbol: &str| replace(length, [Token::CustomBinaryOperator(symbol.into())]);
    match (next.keyword(0), next.keyword(1)) {
        (TABLE, _) if matches!(next.token(1), Token::Word(_)) && !next.ends_item(1) => {
            replace(1, [word("SELECT"), Token::Mul, word("FROM")])
        }
        (SELECT, FROM) if caller == Some(EXISTS) && *previous == Token::LParen => {
            replace(1, [word("SELECT"), Token::Number("1".into(), false)])
        }
        (FOR | LOCK, _) if !matches!(caller, Some(SUBSTRING | OVERLAY)) => {
            replace(locking_clause(next)?, [])
        }
        (ASYMMETRIC, _) if keyword(previous) == BETWEEN => replace(1, []),
        (LIKE, _) if next.opens_quantifier(1) => operator(1, "~~"),
        (ILIKE, _) if next.opens_quantifier(1) => operator(1, "~~*"),
        (NOT, LIKE) if next.opens_quantifier(2) => operator(2, "!~~"),
        (NOT, ILIKE) if next.opens_quantifier(2) => operator(2, "!~~*"),
        (OPERATOR, _) if *next.token(1) == Token::LParen => {
            let length = next.after_group(1);
            let symbol = symbol(next.token(length - 2))?;
            match next.token(2) {
                Token::Word(schema) if !schema.value.eq_ignore_ascii_case("pg_catalog") => {
                    operator(length, &format!("OPERATOR({schema}.{symbol})"))
                }
                _ => operator(length, &symbol),
            }
        }
        (FETCH, FIRST | NEXT)
            if *next.token(2) == Token::LParen && *next.token(4) == Token::RParen =>
        {
            replace(5, [word("FETCH"), word("FIRST"), next.token(3).clone()])
        }
        _ => None,
    }
}

/// The length of `FOR NO KEY UPDATE OF a, b SKIP LOCKED` or the like. With one user, a lock changes no result.
fn locking_clause(next: &[TokenWithSpan]) -> Option<usize> {
    let mut length = match [0, 1, 2, 3].map(|n| next.keyword(n)) {
        [FOR, UPDATE | SHARE, ..] => 2,
        [FOR, KEY, SHARE, _] | [FOR, READ, ONLY, _] => 3,
        [FOR, NO, KEY, UPDATE] | [LOCK, IN, SHARE, MODE] => 4,
        _ => return None,
    };
    if next.keyword(length) == OF {
        length += 2;
        while matches!(next.token(length), Token::Comma | Token::Period) {
            length += 2;
        }
    }
    Some(match (next.keyword(length), next.keyword(length + 1)) {
        (NOWAIT, _) => length + 1,
        (SKIP, LOCKED) => length + 2,
        _ => length,
    })
}
