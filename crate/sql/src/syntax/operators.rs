//! PostgreSQL's operators, and how tightly each binds.

use sqlparser::ast::{BinaryOperator, Expr, UnaryOperator};
use sqlparser::dialect::Precedence;
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::dialect::parse_parenthesized;
use super::lexemes::{is_question_mark, symbol};
use super::words::{Ahead, is_word};

type Parsed = Result<Expr, ParserError>;

/// Not an operator: the expression ends here.
const NONE: u8 = 0;
const NOT: u8 = 15;
const IS: u8 = 17;
const BETWEEN: u8 = 20;
/// Every operator that has no level of its own, such as `||`, `&` and `->`.
const OTHER: u8 = 21;
const COLLATE: u8 = 46;
const SIGN: u8 = 48;

pub(super) fn level(precedence: Precedence) -> u8 {
    use Precedence::*;
    match precedence {
        Or => 5,
        Xor => 7,
        And => 10,
        UnaryNot => NOT,
        Is => IS,
        Eq => 19,
        Between | Like => BETWEEN,
        PgOther | Pipe | Ampersand | Colon => OTHER,
        PlusMinus => 30,
        MulDivModOp => 40,
        Caret => 42,
        AtTz => 44,
        DoubleColon => 50,
        Period => 100,
    }
}

/// The level of the next token, where the parser's own table differs.
pub(super) fn next_level(parser: &Parser, in_query: bool) -> Option<u8> {
    use Token::*;
    Some(match parser.token(0) {
        token if is_word(token, "isnull") => IS,
        Word(word) => match word.keyword {
            Keyword::NOTNULL => IS,
            // Even AND is an alias if no operand follows.
            _ if parser.ends_item(1) => NONE,
            // After a column's DEFAULT, COLLATE is the column's.
            Keyword::COLLATE if in_query => COLLATE,
            _ => return None,
        },
        StringConcat | Sharp | ShiftLeft | ShiftRight | CaretAt => OTHER,
        Tilde | TildeAsterisk | ExclamationMarkTilde | ExclamationMarkTildeAsterisk => OTHER,
        DoubleTilde | DoubleTildeAsterisk => OTHER,
        ExclamationMarkDoubleTilde | ExclamationMarkDoubleTildeAsterisk => OTHER,
        token if is_question_mark(token) => OTHER,
        _ => return None,
    })
}

/// A prefix operator with its operand.
pub(super) fn parse_prefix(parser: &mut Parser) -> Option<Parsed> {
    use UnaryOperator::*;
    let (op, level) = match parser.token(0) {
        Token::Word(word) if word.keyword == Keyword::NOT => (Not, NOT),
        Token::Minus => (Minus, SIGN),
        Token::Plus => (Plus, SIGN),
        Token::AtSign => return None,
        other => match symbol(other)?.as_str() {
            "-" => (Minus, OTHER),
            "+" => (Plus, OTHER),
            "~" => (BitwiseNot, OTHER),
            "@" => (PGAbs, OTHER),
            "|/" => (PGSquareRoot, OTHER),
            "||/" => (PGCubeRoot, OTHER),
            "!!" => (PGPrefixFactorial, OTHER),
            "#" => (Hash, OTHER),
            "@-@" => (AtDashAt, OTHER),
            "@@" => (DoubleAt, OTHER),
            _ => return None,
        },
    };
    parser.advance_token();
    Some(parser.parse_subexpr(level).map(|operand| Expr::UnaryOp {
        op,
        expr: Box::new(operand),
    }))
}

/// `SYMMETRIC low` after BETWEEN, which the tree keeps as a prefix of the lower end.
pub(super) fn parse_symmetric(parser: &mut Parser) -> Parsed {
    let prefix = parser.parse_identifier()?;
    let value = Box::new(parser.parse_subexpr(BETWEEN)?);
    Ok(Expr::Prefixed { prefix, value })
}

/// The operators that the parser does not know, and any operator before ANY or ALL.
pub(super) fn parse_infix(parser: &mut Parser, left: &Expr, level: u8) -> Option<Parsed> {
    let is_quantified = parser.opens_quantifier(1);
    let op = match parser.token(0) {
        token if is_word(token, "isnull") => {
            parser.advance_token();
            return Some(Ok(Expr::IsNull(Box::new(left.clone()))));
        }
        Token::Word(word) if word.keyword == Keyword::DIV => BinaryOperator::MyIntegerDivide,
        Token::CustomBinaryOperator(symbol) => binary_operator(symbol),
        token if is_quantified || is_question_mark(token) || *token == Token::Sharp => {
            binary_operator(&symbol(token)?)
        }
        _ => return None,
    };
    parser.advance_token();
    let left = Box::new(left.clone());
    Some(if is_quantified {
        parse_quantified(parser, left, op)
    } else {
        parse_right(parser, left, op, level)
    })
}

fn parse_right(parser: &mut Parser, left: Box<Expr>, op: BinaryOperator, level: u8) -> Parsed {
    let mut right = Box::new(parser.parse_subexpr(level)?);
    // `a OPERATOR(-) b - c` must not look like a piece of a long chain.
    if super::chain::continues(&op, &right) {
        right = Box::new(Expr::Nested(right));
    }
    Ok(Expr::BinaryOp { left, op, right })
}

fn parse_quantified(parser: &mut Parser, left: Box<Expr>, compare_op: BinaryOperator) -> Parsed {
    let quantifier = parser.keyword(0);
    parser.advance_token();
    let right = Box::new(parse_parenthesized(parser)?);
    Ok(match quantifier {
        Keyword::ALL => Expr::AllOp {
            left,
            compare_op,
            right,
        },
        _ => Expr::AnyOp {
            left,
            compare_op,
            right,
            is_some: quantifier == Keyword::SOME,
        },
    })
}

fn binary_operator(symbol: &str) -> BinaryOperator {
    use BinaryOperator::*;
    match symbol {
        "=" | "==" => Eq,
        "<>" => NotEq,
        "<" => Lt,
        "<=" => LtEq,
        ">" => Gt,
        ">=" => GtEq,
        "+" => Plus,
        "-" => Minus,
        "*" => Multiply,
        "/" => Divide,
        "%" => Modulo,
        "^" => PGExp,
        "||" => StringConcat,
        "&" => BitwiseAnd,
        "|" => BitwiseOr,
        "#" => PGBitwiseXor,
        "<<" => PGBitwiseShiftLeft,
        ">>" => PGBitwiseShiftRight,
        "^@" => PGStartsWith,
        "~~" => PGLikeMatch,
        "~~*" => PGILikeMatch,
        "!~~" => PGNotLikeMatch,
        "!~~*" => PGNotILikeMatch,
        "~" => PGRegexMatch,
        "~*" => PGRegexIMatch,
        "!~" => PGRegexNotMatch,
        "!~*" => PGRegexNotIMatch,
        _ => Custom(symbol.into()),
    }
}
