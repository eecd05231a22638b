//! The head of CREATE or DROP for a function or an aggregate: its name, and the types that it takes.

use plan::WrittenName;
use sqlparser::keywords::Keyword::{self, *};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer};

use super::ddl::skip_item;
use super::dialect::Lenient;
use super::split::Flavor;
use super::words::{Ahead, keyword};
use crate::names;

#[derive(Debug)]
pub(crate) struct FunctionHead {
    pub is_dropped: bool,
    pub name: WrittenName,
    pub is_aggregate: bool,
    /// The names of their types. `None` if their number is not fixed, or not given.
    pub parameters: Option<Vec<String>>,
}

pub(super) fn parse(kind: &str, statement: &str, flavor: Flavor) -> Option<FunctionHead> {
    let (verb @ ("CREATE" | "DROP"), object @ ("FUNCTION" | "AGGREGATE")) = kind.split_once(' ')?
    else {
        return None;
    };
    let (dialect, mut tokens) = (Lenient::new(flavor), Vec::new());
    // The body may be in any language. The tokens before a fault in it are all that we need.
    let _ = Tokenizer::new(&dialect, statement).tokenize_with_location_into_buf(&mut tokens);
    tokens.retain(|token| !matches!(token.token, Token::Whitespace(_)));
    let start = tokens
        .iter()
        .position(|token| token.to_string().eq_ignore_ascii_case(object))?;
    let mut parser = Parser::new(&dialect).with_tokens_with_locations(tokens.split_off(start + 1));
    let _ = parser.parse_keywords(&[IF, EXISTS]) || parser.parse_keywords(&[IF, NOT, EXISTS]);
    Some(FunctionHead {
        is_dropped: verb == "DROP",
        name: names::written(&parser.parse_object_name(false).ok()?),
        is_aggregate: object == "AGGREGATE",
        parameters: parameters(&mut parser),
    })
}

fn parameters(parser: &mut Parser) -> Option<Vec<String>> {
    parser.expect_token(&Token::LParen).ok()?;
    let mut types = Vec::new();
    while !parser.consume_token(&Token::RParen) {
        let mode = parser.parse_one_of_keywords(&[IN, OUT, INOUT]);
        let mut words = Vec::new();
        while !parser.consume_token(&Token::Comma) && *parser.token(0) != Token::RParen {
            match parser.token(0) {
                Token::EOF | Token::Eq | Token::Mul => return None,
                token if matches!(keyword(token), DEFAULT | VARIADIC | ORDER) => return None,
                // A length or a precision plays no part in a call.
                Token::LParen => {}
                token => words.push(token.clone()),
            }
            skip_item(parser);
        }
        if mode != Some(OUT) {
            types.push(type_name(&words));
        }
    }
    Some(types)
}

/// Leaves out the parameter's own name, if it has one.
fn type_name(words: &[Token]) -> String {
    const WITHIN_TYPE: [Keyword; 4] = [PRECISION, VARYING, WITH, WITHOUT];
    let words = match words {
        [_, Token::Word(second), ..] if !WITHIN_TYPE.contains(&second.keyword) => &words[1..],
        _ => words,
    };
    let words: Vec<String> = words.iter().map(Token::to_string).collect();
    words.join(" ").to_lowercase()
}
