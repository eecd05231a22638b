//! One dialect that accepts the usual spellings of PostgreSQL, DuckDB, MySQL, SQLite and SQL Server, with
//! PostgreSQL's operator precedence.

use std::any::TypeId;
use std::iter::Peekable;
use std::str::Chars;

use sqlparser::ast::{BinaryOperator, Expr};
use sqlparser::dialect::{Dialect, GenericDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::chain;
use super::split::Flavor;

#[derive(Debug)]
pub(crate) struct Lenient(pub Flavor);

macro_rules! accepts {
    ($($feature:ident)*) => { $(fn $feature(&self) -> bool { true })* };
}

impl Dialect for Lenient {
    accepts! {
        allow_extract_custom allow_extract_single_quotes supports_array_typedef_with_brackets
        supports_bitwise_shift_operators supports_cte_materialization supports_cross_join_constraint
        supports_explain_with_utility_options supports_filter_during_aggregation supports_from_first_select
        supports_group_by_expr supports_group_by_with_modifier supports_in_empty_list supports_limit_comma
        supports_notnull_operator supports_order_by_all supports_parens_around_table_factor
        supports_projection_trailing_commas supports_select_wildcard_except supports_select_wildcard_exclude
        supports_select_wildcard_replace supports_string_escape_constant supports_tilde_like_match_operator
        supports_try_convert supports_unicode_string_literal supports_values_as_table_factor
        supports_window_clause_named_window_reference supports_window_function_null_treatment_arg
        supports_comma_separated_trim supports_match_against supports_table_hints supports_connect_by
        supports_table_inheritance_markers supports_data_type_signed_suffix supports_singular_value_keyword
        supports_literal_prefix_in_qualified_name supports_numeric_literal_underscores
    }

    fn dialect(&self) -> TypeId {
        TypeId::of::<GenericDialect>()
    }

    fn is_identifier_start(&self, ch: char) -> bool {
        ch.is_alphabetic() || ch == '_'
    }

    fn is_identifier_part(&self, ch: char) -> bool {
        ch.is_alphanumeric() || ch == '_' || ch == '$'
    }

    fn is_delimited_identifier_start(&self, ch: char) -> bool {
        ch == '"' || ch == '`' || ch == '[' && self.0 == Flavor::SqlServer
    }

    fn is_nested_delimited_identifier_start(&self, ch: char) -> bool {
        ch == '['
    }

    /// `[Order Details]` is a name, while `int[]` and `tags[1]` are arrays.
    fn peek_nested_delimited_identifier_quotes(
        &self,
        mut chars: Peekable<Chars<'_>>,
    ) -> Option<(char, Option<char>)> {
        self.is_identifier_start(chars.nth(1)?).then_some(('[', None))
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        self.0 == Flavor::MySql
    }

    fn convert_type_before_value(&self) -> bool {
        self.0 != Flavor::MySql
    }

    fn supports_hash_comment(&self) -> bool {
        self.0 == Flavor::MySql
    }

    fn supports_nested_comments(&self) -> bool {
        self.0.nests_comments()
    }

    /// `a JOIN b JOIN c ON x ON y` nests to the right, as in the standard.
    fn supports_left_associative_joins_without_parens(&self) -> bool {
        matches!(self.0, Flavor::Sqlite | Flavor::MySql)
    }

    fn is_column_alias(&self, keyword: &Keyword, parser: &mut Parser) -> bool {
        !matches!(keyword, Keyword::FOR | Keyword::QUALIFY | Keyword::WINDOW)
            && GenericDialect.is_column_alias(keyword, parser)
    }

    fn is_table_alias(&self, keyword: &Keyword, parser: &mut Parser) -> bool {
        !matches!(keyword, Keyword::USE | Keyword::FORCE | Keyword::IGNORE | Keyword::STRAIGHT_JOIN)
            && GenericDialect.is_table_alias(keyword, parser)
    }

    fn prec_value(&self, precedence: Precedence) -> u8 {
        match precedence {
            Precedence::Caret => 41,
            Precedence::Between | Precedence::Like => 20,
            Precedence::Eq => 19,
            other => GenericDialect.prec_value(other),
        }
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        let concatenates = matches!(parser.peek_token_ref().token, Token::StringConcat);
        concatenates.then(|| Ok(self.prec_value(Precedence::PgOther)))
    }

    /// Reads columns and literals at once. The general path first tries each as a type name, and words an error.
    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        let token = |n| &parser.peek_nth_token_ref(n).token;
        let continues = |n| matches!(token(n), Token::Period | Token::LParen | Token::SingleQuotedString(_));
        match token(0) {
            Token::Number(..) | Token::SingleQuotedString(_) => Some(parser.parse_value().map(Expr::Value)),
            Token::Word(_)
                if matches!((token(1), token(2)), (Token::Period, Token::Word(_))) && !continues(3) =>
            {
                let table = parser.parse_identifier().ok()?;
                parser.advance_token();
                Some(parser.parse_identifier().map(|column| Expr::CompoundIdentifier(vec![table, column])))
            }
            Token::Word(word) if word.keyword == Keyword::NoKeyword && !continues(1) => {
                Some(parser.parse_identifier().map(Expr::Identifier))
            }
            Token::LParen => match token(1) {
                Token::Word(word) if word.keyword != Keyword::NoKeyword => None,
                Token::LParen => None,
                _ => Some(parse_parenthesized(parser)),
            },
            _ => None,
        }
    }

    fn parse_infix(
        &self,
        parser: &mut Parser,
        left: &Expr,
        precedence: u8,
    ) -> Option<Result<Expr, ParserError>> {
        if parser.parse_keyword(Keyword::DIV) {
            return Some(parser.parse_subexpr(precedence).map(|right| Expr::BinaryOp {
                left: Box::new(left.clone()),
                op: BinaryOperator::MyIntegerDivide,
                right: Box::new(right),
            }));
        }
        chain::parse_if_long(parser, left, precedence)
    }
}

/// `(a + b)` or `(a, b)`. The parser's own route takes too much of a browser's stack for each level.
fn parse_parenthesized(parser: &mut Parser) -> Result<Expr, ParserError> {
    parser.advance_token();
    let mut items = vec![parser.parse_expr()?];
    while parser.consume_token(&Token::Comma) {
        items.push(parser.parse_expr()?);
    }
    parser.expect_token(&Token::RParen)?;
    Ok(if items.len() == 1 { Expr::Nested(Box::new(items.remove(0))) } else { Expr::Tuple(items) })
}
