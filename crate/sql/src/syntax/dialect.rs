//! One dialect that accepts the usual spellings of PostgreSQL, DuckDB, MySQL, SQLite and SQL Server, with
//! PostgreSQL's operator precedence.

use std::any::TypeId;
use std::iter::Peekable;
use std::str::Chars;

use sqlparser::ast::{DataType, Expr, TypedString};
use sqlparser::dialect::{Dialect, GenericDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Word};

use super::split::Flavor;
use super::tokens::index;
use super::words::{self, Ahead, keyword};
use super::{chain, operators};
use crate::names::Words;

#[derive(Debug)]
pub(crate) struct Lenient {
    pub flavor: Flavor,
    /// Whether `[a]` is a name. If not, it is a subscript.
    pub brackets_quote: bool,
    /// The index of the first token that is not part of a definition.
    pub query_start: usize,
}

impl Lenient {
    pub fn new(flavor: Flavor) -> Lenient {
        Lenient {
            flavor,
            brackets_quote: true,
            query_start: 0,
        }
    }
}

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
        supports_order_by_using_operator supports_empty_projections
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
        ch == '"' || ch == '`' || ch == '[' && self.flavor == Flavor::SqlServer
    }

    fn is_nested_delimited_identifier_start(&self, ch: char) -> bool {
        ch == '[' && self.brackets_quote
    }

    /// `[Order Details]` is a name, while `int[]` and `tags[1]` are arrays.
    fn peek_nested_delimited_identifier_quotes(
        &self,
        mut chars: Peekable<Chars<'_>>,
    ) -> Option<(char, Option<char>)> {
        if !self.is_identifier_start(chars.nth(1)?) {
            return None;
        }
        Some(('[', None))
    }

    fn supports_string_literal_backslash_escape(&self) -> bool {
        self.flavor == Flavor::MySql
    }

    fn convert_type_before_value(&self) -> bool {
        self.flavor != Flavor::MySql
    }

    fn supports_hash_comment(&self) -> bool {
        self.flavor == Flavor::MySql
    }

    fn supports_nested_comments(&self) -> bool {
        self.flavor.nests_comments()
    }

    /// `a JOIN b JOIN c ON x ON y` nests to the right, as in the standard.
    fn supports_left_associative_joins_without_parens(&self) -> bool {
        matches!(self.flavor, Flavor::Sqlite | Flavor::MySql)
    }

    /// In MySQL and SQL Server, `0x1F` is bytes.
    fn supports_non_decimal_integer_literals(&self) -> bool {
        matches!(self.flavor, Flavor::Standard | Flavor::Sqlite)
    }

    fn is_column_alias(&self, keyword: &Keyword, parser: &mut Parser) -> bool {
        words::is_column_alias(*keyword, parser)
    }

    fn is_table_alias(&self, keyword: &Keyword, parser: &mut Parser) -> bool {
        words::is_table_alias(*keyword, parser)
    }

    fn prec_value(&self, precedence: Precedence) -> u8 {
        operators::level(precedence)
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        let in_query = index(parser.peek_token_ref().span) >= self.query_start;
        operators::next_level(parser, in_query).map(Ok)
    }

    /// Reads columns and literals at once. The general path first tries each as a type name, and words an error.
    fn parse_prefix(&self, parser: &mut Parser) -> Option<Result<Expr, ParserError>> {
        let continues = |n| {
            matches!(
                parser.token(n),
                Token::Period | Token::LParen | Token::SingleQuotedString(_)
            )
        };
        match (parser.token(0), parser.token(1), parser.token(2)) {
            (Token::Number(..) | Token::SingleQuotedString(_), ..) => {
                Some(parser.parse_value().map(Expr::Value))
            }
            (Token::LParen, ..) => Some(parse_parenthesized(parser)),
            (Token::Word(_), Token::Period, Token::Word(_)) if !continues(3) => {
                let table = parser.parse_identifier().ok()?;
                parser.advance_token();
                let column = parser.parse_identifier();
                Some(column.map(|column| Expr::CompoundIdentifier(vec![table, column])))
            }
            (Token::Word(word), Token::SingleQuotedString(_), _) if names_type(word) => {
                Some(parse_typed_string(parser))
            }
            (Token::Word(word), next, _) => match word.keyword {
                Keyword::SYMMETRIC
                    if keyword(&parser.get_current_token().token) == Keyword::BETWEEN =>
                {
                    Some(operators::parse_symmetric(parser))
                }
                Keyword::ROW if *next == Token::LParen => Some(parse_row(parser)),
                _ if words::is_column(parser, |unit| self.is_interval_qualifier(unit)) => {
                    Some(parser.parse_identifier().map(Expr::Identifier))
                }
                _ => operators::parse_prefix(parser),
            },
            _ => operators::parse_prefix(parser),
        }
    }

    fn parse_infix(
        &self,
        parser: &mut Parser,
        left: &Expr,
        precedence: u8,
    ) -> Option<Result<Expr, ParserError>> {
        chain::parse_if_long(parser, left, precedence)
            .or_else(|| operators::parse_infix(parser, left, precedence))
    }
}

/// A subquery, `(a + b)` or `(a, b)`. The parser's own route takes too much of a browser's stack for each level.
pub(super) fn parse_parenthesized(parser: &mut Parser) -> Result<Expr, ParserError> {
    if parser.opens_query(1) {
        parser.advance_token();
        let query = parser.parse_query()?;
        parser.expect_token(&Token::RParen)?;
        return Ok(Expr::Subquery(query));
    }
    let mut items = parse_list(parser)?;
    Ok(if items.len() == 1 {
        Expr::Nested(Box::new(items.remove(0)))
    } else {
        Expr::Tuple(items)
    })
}

/// The types that the parser does not know before a literal. After any other name, a string is MySQL's alias.
fn names_type(word: &Word) -> bool {
    let types = Words("bpchar cidr citext inet macaddr money point tsrange daterange xml");
    types
        .iter()
        .any(|name| word.value.eq_ignore_ascii_case(name))
}

fn parse_typed_string(parser: &mut Parser) -> Result<Expr, ParserError> {
    let data_type = DataType::Custom(parser.parse_object_name(false)?, Vec::new());
    Ok(Expr::TypedString(TypedString {
        data_type,
        value: parser.parse_value()?,
        uses_odbc_syntax: false,
    }))
}

fn parse_row(parser: &mut Parser) -> Result<Expr, ParserError> {
    parser.advance_token();
    parse_list(parser).map(Expr::Tuple)
}

fn parse_list(parser: &mut Parser) -> Result<Vec<Expr>, ParserError> {
    parser.advance_token();
    let mut items = vec![parser.parse_expr()?];
    while parser.consume_token(&Token::Comma) {
        items.push(parser.parse_expr()?);
    }
    parser.expect_token(&Token::RParen)?;
    Ok(items)
}
