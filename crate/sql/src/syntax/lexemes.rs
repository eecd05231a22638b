//! Joins the tokens that PostgreSQL reads as one: operators of any spelling, and strings that go on in the next
//! line.

use sqlparser::keywords::Keyword;
use sqlparser::tokenizer::{Token, TokenWithSpan};

use super::words::{Ahead, keyword, precedes_value};

const OPERATOR_CHARACTERS: &str = "+-*/<>=~!@#%^&|?";

/// The operators whose last character could also open a value, as it does in `a<-1` and `a=@b`.
const ENDING_LIKE_A_PREFIX: [&str; 8] = ["?-", "-|-", "~<~", "~<=~", "~>=~", "~>~", "@-@", "@@@"];

/// The token's text, if it is all or part of an operator.
pub(super) fn symbol(token: &Token) -> Option<String> {
    use Token::*;
    if let Word(_) | Number(..) | SingleQuotedString(_) | Comma | LParen | RParen | Period = token {
        return None;
    }
    Some(token.to_string()).filter(|text| text.chars().all(|ch| OPERATOR_CHARACTERS.contains(ch)))
}

pub(super) fn is_question_mark(token: &Token) -> bool {
    matches!(token, Token::Placeholder(name) if name == "?")
}

fn touch(first: &TokenWithSpan, second: &TokenWithSpan) -> bool {
    first.span.end == second.span.start
}

/// Whether something was read as SQL Server's `[name]` that is `tags[i]` or `ARRAY[a, b]`.
pub(super) fn has_subscripts(tokens: &[TokenWithSpan]) -> bool {
    tokens.windows(2).any(|pair| {
        let is_bracketed =
            matches!(&pair[1].token, Token::Word(word) if word.quote_style == Some('['));
        is_bracketed
            && match &pair[0].token {
                token if keyword(token) == Keyword::ARRAY => true,
                Token::Word(_) | Token::RParen | Token::RBracket => {
                    let opens_name = matches!(keyword(&pair[0].token), Keyword::AS | Keyword::JOIN);
                    touch(&pair[0], &pair[1]) && !opens_name && !precedes_value(&pair[0].token)
                }
                Token::LBracket => true,
                _ => false,
            }
    })
}

/// `tokens` hold no white space, and still have their lines and columns.
pub(super) fn join(tokens: &mut Vec<TokenWithSpan>) {
    let (mut read, mut written) = (0, 0);
    while read < tokens.len() {
        let value_expected = written == 0 || precedes_value(&tokens[written - 1].token);
        let rest = &tokens[read..];
        let joined = match &rest[0].token {
            Token::Word(_)
            | Token::Number(..)
            | Token::Comma
            | Token::LParen
            | Token::RParen
            | Token::Period => None,
            Token::Eq if rest.get(1).is_none_or(|next| !touch(&rest[0], next)) => None,
            Token::SingleQuotedString(_) => continued_string(rest),
            Token::Mod if value_expected => python_parameter(rest),
            token if value_expected && is_question_mark(token) => None,
            _ => operator(rest),
        };
        match joined {
            Some(Joined { token, parts }) => {
                tokens[written] =
                    TokenWithSpan::new(token, rest[0].span.union(&rest[parts - 1].span));
                read += parts;
            }
            None => {
                tokens.swap(written, read);
                read += 1;
            }
        }
        written += 1;
    }
    tokens.truncate(written);
}

/// One token in place of the next few.
struct Joined {
    token: Token,
    parts: usize,
}

fn joined(token: Token, parts: usize) -> Option<Joined> {
    Some(Joined { token, parts })
}

fn continued_string(tokens: &[TokenWithSpan]) -> Option<Joined> {
    let continues = |pair: &&[TokenWithSpan]| {
        matches!(pair[1].token, Token::SingleQuotedString(_))
            && pair[1].span.start.line > pair[0].span.end.line
    };
    let parts = 1 + tokens.windows(2).take_while(continues).count();
    if parts == 1 {
        return None;
    }
    let mut text = String::new();
    for part in &tokens[..parts] {
        if let Token::SingleQuotedString(part) = &part.token {
            text.push_str(part);
        }
    }
    joined(Token::SingleQuotedString(text), parts)
}

/// `%s` and `%(name)s`, as Django and SQLAlchemy log them.
fn python_parameter(tokens: &[TokenWithSpan]) -> Option<Joined> {
    let is_s = |n| matches!(tokens.token(n), Token::Word(word) if word.value == "s");
    match (tokens.token(1), tokens.token(2), tokens.token(3)) {
        _ if is_s(1) => joined(Token::Placeholder("?".into()), 2),
        (Token::LParen, Token::Word(name), Token::RParen) if is_s(4) => {
            joined(Token::Placeholder(format!(":{}", name.value)), 5)
        }
        _ => None,
    }
}

fn operator(tokens: &[TokenWithSpan]) -> Option<Joined> {
    let custom = |text, parts| joined(Token::CustomBinaryOperator(text), parts);
    let mut symbols = vec![symbol(&tokens[0].token)?];
    let touches_next = tokens.get(1).is_some_and(|next| touch(&tokens[0], next));
    // JDBC doubles the operator to tell it from a parameter.
    if touches_next && is_question_mark(tokens.token(0)) && is_question_mark(tokens.token(1)) {
        let suffix = tokens.token(2);
        return match suffix {
            Token::Pipe | Token::Ampersand => custom(format!("?{suffix}"), 3),
            _ => custom("?".into(), 2),
        };
    }
    // No operator is longer than a name.
    for pair in tokens.windows(2).take(62) {
        match symbol(&pair[1].token) {
            Some(next) if touch(&pair[0], &pair[1]) && next != "?" => symbols.push(next),
            _ => break,
        }
    }
    while let [_, .., last] = symbols.as_slice()
        && matches!(last.as_str(), "+" | "-" | "~" | "~~" | "@")
        && !ENDING_LIKE_A_PREFIX.contains(&symbols.concat().as_str())
    {
        symbols.pop();
    }
    let opens_parameter = touches_next && matches!(tokens.token(1), Token::Word(_));
    if symbols.len() > 1 || tokens[0].token == Token::AtSign && !opens_parameter {
        return custom(symbols.concat(), symbols.len());
    }
    None
}

/// Some dumps of SQLite write `Inf` in a row, where others write a number that is too large.
pub(super) fn spell_infinities(insert: &mut [TokenWithSpan]) {
    let is_before_rows = |token: &&mut TokenWithSpan| keyword(&token.token) != Keyword::VALUES;
    for token in insert.iter_mut().skip_while(is_before_rows) {
        if matches!(&token.token, Token::Word(word) if word.value == "Inf" && word.quote_style.is_none())
        {
            token.token = Token::Number("1e999".into(), false);
        }
    }
}

/// The decimal digits of `0x1F`, `0o17` or `0b11`. Any other number stays as it is.
pub(super) fn to_decimal(digits: &mut String) -> plan::Result<()> {
    let radix = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return Ok(()),
    };
    let number = u128::from_str_radix(&digits[2..].replace('_', ""), radix).map_err(|_| {
        plan::Error::unsupported("a hexadecimal, octal or binary integer of more than 128 bits")
            .with_hint("bytes are written x'…'")
    })?;
    *digits = number.to_string();
    Ok(())
}
