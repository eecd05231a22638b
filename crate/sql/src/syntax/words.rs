//! When a word is a keyword. The parser knows the keywords of a dozen engines, but in PostgreSQL most of them
//! are ordinary names. So such a word counts as a keyword only before the tokens that its clause needs.

use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, TokenWithSpan};

/// The words that can follow a select list. No column has one as its alias without AS.
const AFTER_SELECT_LIST: [Keyword; 17] = [
    FROM, WHERE, GROUP, HAVING, WINDOW, ORDER, LIMIT, OFFSET, FETCH, FOR, UNION, INTERSECT, EXCEPT,
    INTO, WITH, ON, RETURNING,
];

/// The other words that can follow a table.
const AFTER_TABLE: [Keyword; 14] = [
    JOIN,
    INNER,
    CROSS,
    FULL,
    LEFT,
    RIGHT,
    OUTER,
    NATURAL,
    USING,
    LATERAL,
    TABLESAMPLE,
    SELECT,
    END,
    ARRAY,
];

/// The words after which a value must come.
const BEFORE_VALUE: [Keyword; 29] = [
    SELECT, DISTINCT, ALL, WHERE, AND, OR, NOT, ON, HAVING, BY, CASE, WHEN, THEN, ELSE, LIKE,
    ILIKE, BETWEEN, SYMMETRIC, ESCAPE, LIMIT, OFFSET, FROM, FOR, IN, TO, ZONE, PLACING, FIRST,
    NEXT,
];

pub(super) fn keyword(token: &Token) -> Keyword {
    match token {
        Token::Word(word) => word.keyword,
        _ => NoKeyword,
    }
}

/// Whether the token is this word in any case, without quotes. The parser's keywords may lack it.
pub(super) fn is_word(token: &Token, wanted: &str) -> bool {
    let Token::Word(word) = token else {
        return false;
    };
    word.quote_style.is_none() && word.value.eq_ignore_ascii_case(wanted)
}

/// The tokens from some place on, with the end of the statement after them.
pub(super) trait Ahead {
    fn token(&self, n: usize) -> &Token;

    fn keyword(&self, n: usize) -> Keyword {
        keyword(self.token(n))
    }

    /// The place after the parenthesis that closes the one at `open`.
    fn after_group(&self, open: usize) -> usize {
        let (mut at, mut depth) = (open + 1, 1);
        while depth > 0 {
            match self.token(at) {
                Token::LParen => depth += 1,
                Token::RParen | Token::EOF => depth -= 1,
                _ => {}
            }
            at += 1;
        }
        at
    }

    /// Whether an item of a select list ends before token `n`.
    fn ends_item(&self, n: usize) -> bool {
        match self.keyword(n) {
            FROM | WHERE | UNION | INTERSECT | EXCEPT | INTO => true,
            GROUP | ORDER => self.keyword(n + 1) == BY,
            LIMIT | OFFSET => matches!(self.token(n + 1), Token::Number(..)),
            _ => matches!(self.token(n), Token::Comma | Token::RParen | Token::EOF),
        }
    }

    /// Whether `ANY (`, `SOME (` or `ALL (` starts at token `n`.
    fn opens_quantifier(&self, n: usize) -> bool {
        matches!(self.keyword(n), ANY | SOME | ALL) && *self.token(n + 1) == Token::LParen
    }

    /// Whether a query starts at token `n`. In `((SELECT 1) + 2)` none does, and in `((SELECT 1) LIMIT 2)` one.
    fn opens_query(&self, n: usize) -> bool {
        match self.keyword(n) {
            SELECT | WITH => true,
            VALUES => *self.token(n + 1) == Token::LParen,
            _ if *self.token(n) == Token::LParen => {
                let followers = [UNION, INTERSECT, EXCEPT, ORDER, LIMIT, OFFSET, FETCH];
                followers.contains(&self.keyword(self.after_group(n)))
            }
            _ => false,
        }
    }
}

impl Ahead for Parser<'_> {
    fn token(&self, n: usize) -> &Token {
        &self.token_at(self.index() + n).token
    }
}

impl Ahead for [TokenWithSpan] {
    fn token(&self, n: usize) -> &Token {
        self.get(n).map_or(&Token::EOF, |token| &token.token)
    }
}

/// Whether a value comes next, and not an operator.
pub(super) fn precedes_value(token: &Token) -> bool {
    match token {
        Token::Word(word) => BEFORE_VALUE.contains(&word.keyword),
        Token::Placeholder(_) | Token::RParen | Token::RBracket => false,
        Token::LParen | Token::LBracket | Token::Comma => true,
        other => super::lexemes::symbol(other).is_some(),
    }
}

/// Whether the word before `next` can be in a select list, as a value or an alias.
pub(super) fn is_column_alias(word: Keyword, next: &impl Ahead) -> bool {
    match word {
        SELECT | END | LATERAL => next.ends_item(0),
        MINUS => !is_set_operator(next),
        _ => !AFTER_SELECT_LIST.contains(&word),
    }
}

/// Whether the word between a table and `next` is its alias.
pub(super) fn is_table_alias(word: Keyword, next: &impl Ahead) -> bool {
    let ends_table = |word| AFTER_SELECT_LIST.contains(&word) || AFTER_TABLE.contains(&word);
    let opens_clause = match word {
        SEMI | ANTI | ASOF | GLOBAL => next.keyword(0) == JOIN,
        USE | FORCE | IGNORE => matches!(next.keyword(0), INDEX | KEY),
        SORT | CLUSTER | DISTRIBUTE | CONNECT => next.keyword(0) == BY,
        START => next.keyword(0) == WITH,
        MINUS => is_set_operator(next),
        PIVOT | UNPIVOT | MATCH_RECOGNIZE => *next.token(0) == Token::LParen,
        SAMPLE => matches!(next.token(0), Token::Number(..)),
        QUALIFY | STRAIGHT_JOIN => !next.ends_item(0) && !ends_table(next.keyword(0)),
        _ => ends_table(word),
    };
    !opens_clause
}

fn is_set_operator(next: &impl Ahead) -> bool {
    matches!(next.keyword(0), SELECT | ALL)
        || *next.token(0) == Token::LParen && next.opens_query(1)
}

/// Whether the first of `tokens` is a name here, though the parser would take it for a keyword without asking.
pub(super) fn is_name(previous: &Token, tokens: &[TokenWithSpan]) -> bool {
    let is_call = *tokens.token(1) == Token::LParen;
    match tokens.keyword(0) {
        _ if *previous == Token::Period => !is_call,
        TOP => !is_call && !matches!(tokens.token(1), Token::Number(..)),
        CUBE | ROLLUP => !is_call && keyword(previous) != WITH,
        UNNEST => !is_call,
        COLLATE => tokens.ends_item(1),
        RECURSIVE => keyword(previous) == WITH && (is_call || tokens.keyword(1) == AS),
        LOCAL => keyword(previous) == INTO,
        CONNECT_BY_ROOT => true,
        _ => false,
    }
}

/// Whether the next word is a column, and so opens no call, literal or other form.
pub(super) fn is_column(next: &impl Ahead, is_unit: impl Fn(Keyword) -> bool) -> bool {
    let continues = match next.token(1) {
        Token::Period
        | Token::LParen
        | Token::SingleQuotedString(_)
        | Token::HexStringLiteral(_) => true,
        Token::EscapedStringLiteral(_)
        | Token::DollarQuotedString(_)
        | Token::NationalStringLiteral(_) => true,
        Token::Placeholder(_) => matches!(next.keyword(0), DATE | TIME | TIMESTAMP),
        other => matches!(keyword(other), WITH | WITHOUT | PRECISION | VARYING),
    };
    match next.keyword(0) {
        CASE | NOT | NULL | TRUE | FALSE | ARRAY | PRIOR | USER | SESSION_USER | CURRENT_USER => {
            false
        }
        CURRENT_CATALOG | CURRENT_DATE | CURRENT_TIME | CURRENT_TIMESTAMP | LOCALTIME
        | LOCALTIMESTAMP => false,
        INTERVAL => !continues && !counts_units(next, is_unit),
        _ => !continues,
    }
}

/// Whether INTERVAL is followed by a count and a unit, as in MySQL's `INTERVAL -t.n DAY`.
fn counts_units(next: &impl Ahead, is_unit: impl Fn(Keyword) -> bool) -> bool {
    let mut at = 1;
    if matches!(
        next.token(at),
        Token::Minus | Token::Plus | Token::Colon | Token::AtSign
    ) {
        at += 1;
    }
    match next.token(at) {
        Token::Word(word) if word.keyword == AS || BEFORE_VALUE.contains(&word.keyword) => {
            return false;
        }
        Token::Word(_) | Token::Number(..) | Token::Placeholder(_) => at += 1,
        Token::LParen => {}
        _ => return false,
    }
    while *next.token(at) == Token::Period {
        at += 2;
    }
    if *next.token(at) == Token::LParen {
        at = next.after_group(at);
    }
    is_unit(next.keyword(at))
}
