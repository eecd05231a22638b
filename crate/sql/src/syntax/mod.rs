//! From text to syntax trees.

mod assignment;
pub(crate) mod chain;
pub(crate) mod ddl;
mod deep;
mod dialect;
mod function;
mod lexemes;
mod mysql;
mod operators;
mod respell;
mod script;
mod setting;
mod setting_names;
mod spans;
mod split;
pub(crate) mod tokens;
mod trigger;
mod words;

use plan::limits::{NESTING, QUERY_BYTES, TERMS};
use plan::{Error, ErrorKind, Result, Span};
use sqlparser::ast::{self, Ident, ObjectName};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan};

use crate::limits;
pub use assignment::Assignment;
use dialect::Lenient;
pub(crate) use function::FunctionHead;
pub use mysql::mysql_string;
use script::Script;
pub use script::{in_statement, statements};
pub(crate) use split::Flavor;
use split::Piece;
use tokens::Tokens;
pub(crate) use trigger::TriggerStatement;

/// One statement of a script, parsed but not yet checked against a catalog.
#[derive(Debug)]
pub struct Parsed {
    /// Its bytes in the script, without the semicolon.
    pub span: Span,
    /// An engine wrote the script.
    pub is_dump: bool,
    pub(crate) syntax: Syntax,
    pub(crate) tokens: Tokens,
}

impl Parsed {
    pub fn is_query(&self) -> bool {
        matches!(self.syntax, Syntax::Query(_))
    }

    pub fn assignment(&self) -> Option<&Assignment> {
        match &self.syntax {
            Syntax::Assignment(assignment) => Some(assignment),
            _ => None,
        }
    }

    /// Whether it creates, changes or fills a table or a view.
    pub fn is_change(&self) -> bool {
        match &self.syntax {
            Syntax::Definition(definition) => !matches!(
                definition,
                ddl::Definition::Skipped | ddl::Definition::Analyze(_)
            ),
            syntax => matches!(syntax, Syntax::Insert(_) | Syntax::Copy(_)),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Syntax {
    Query(Box<ast::Query>),
    Insert(Box<ast::Insert>),
    Copy(Copy),
    Definition(ddl::Definition),
    Configure(Vec<crate::Configure>),
    Assignment(Assignment),
    /// With its kind, as it is never run.
    Trigger(String, TriggerStatement),
    /// The same, with what its body could write.
    Function(String, FunctionHead, Option<TriggerStatement>),
    /// What kind of statement it was, such as `CREATE TRIGGER`.
    Skipped(String),
}

/// `COPY … FROM stdin`, with its rows.
#[derive(Debug)]
pub(crate) struct Copy {
    pub table: ObjectName,
    pub columns: Vec<Ident>,
    pub rows: String,
    /// Where the rows start in the script.
    pub offset: usize,
}

/// Parses the statement `text`, which stands at `piece` in the script.
fn parse_text(text: &str, piece: &Piece, script: &Script) -> Result<(Syntax, Tokens)> {
    // The parser backs out of a faulty subquery and blames its opening. Parsed alone, it shows the true place.
    parse_in_pieces(text, piece, script, deep::LEVELS_PER_PIECE).map_err(|error| match error.kind {
        ErrorKind::Input => parse_in_pieces(text, piece, script, 0)
            .err()
            .unwrap_or(error),
        _ => error,
    })
}

fn parse_in_pieces(
    text: &str,
    piece: &Piece,
    script: &Script,
    levels: usize,
) -> Result<(Syntax, Tokens)> {
    if text.len() > QUERY_BYTES && !is_insert(text) {
        return Err(limits::too_long());
    }
    let (mut tokens, stream) = Tokens::read(text, piece.range.start, piece.flavor)?;
    let dialect = Lenient {
        query_start: respell::query_start(&stream),
        ..Lenient::new(piece.flavor)
    };
    if tokens.len() > TERMS
        && tokens.count(&[Keyword::UNION, Keyword::INTERSECT, Keyword::EXCEPT]) >= TERMS
    {
        return Err(limits::too_many_terms("this chain of set operations"));
    }
    let (stream, subqueries) = deep::cut(respell::respell(stream), levels);
    for subquery in subqueries {
        let query = parse_all(subquery, &dialect, &tokens, &|parser| {
            Ok(parser.parse_query()?)
        })?;
        tokens.subqueries.push(*query);
    }
    let statement = |parser: &mut Parser| parse_statement(parser, script, piece);
    Ok((parse_all(stream, &dialect, &tokens, &statement)?, tokens))
}

/// Runs `parse`, which must use up the stream.
fn parse_all<T>(
    stream: Vec<TokenWithSpan>,
    dialect: &Lenient,
    tokens: &Tokens,
    parse: &dyn Fn(&mut Parser) -> Result<T, Failure>,
) -> Result<T> {
    let last = stream.last().map_or(0, |token| tokens::index(token.span));
    // The parser counts a pair of parentheses and the operator within it as two levels.
    let mut parser = Parser::new(dialect)
        .with_recursion_limit(2 * NESTING + 20)
        .with_tokens_with_locations(stream);
    let parsed = parse(&mut parser).and_then(|parsed| match parser.peek_token_ref() {
        next if next.token == Token::EOF => Ok(parsed),
        next => Ok(parser.expected_ref("the end of the statement", next)?),
    });
    parsed.map_err(|failure| {
        let last_read = tokens::index(parser.get_current_token().span);
        match failure {
            Failure::Syntax(error) => tokens.explain(error, last_read, last),
            Failure::Other(error) => error.at(tokens.one(last_read)),
        }
    })
}

fn is_insert(text: &str) -> bool {
    text.get(..6)
        .is_some_and(|word| word.eq_ignore_ascii_case("insert"))
}

/// The parser's error or one of ours, which is placed at the last token read.
pub(crate) enum Failure {
    Syntax(ParserError),
    Other(Error),
}

impl From<ParserError> for Failure {
    fn from(error: ParserError) -> Failure {
        Failure::Syntax(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Other(error)
    }
}

fn parse_statement(parser: &mut Parser, script: &Script, piece: &Piece) -> Result<Syntax, Failure> {
    use Keyword::*;
    if let Some(definition) = ddl::parse(parser, piece.flavor, script.is_dump)? {
        return Ok(Syntax::Definition(definition));
    }
    if parser.parse_keyword(EXPLAIN) {
        skip_explain_options(parser);
    }
    let Token::Word(word) = &parser.peek_token_ref().token else {
        return Ok(Syntax::Query(parser.parse_query()?));
    };
    match word.keyword {
        SELECT | WITH | VALUES | FROM | TABLE => Ok(Syntax::Query(parser.parse_query()?)),
        COPY => parse_copy(parser, script.text, piece),
        INSERT => {
            let token = parser.next_token();
            match parser.parse_insert(token)? {
                ast::Statement::Insert(insert) => Ok(Syntax::Insert(Box::new(insert))),
                _ => Err(Error::unsupported("this form of INSERT").into()),
            }
        }
        UPDATE | DELETE | MERGE | TRUNCATE | REPLACE | LOAD | CALL | ROLLBACK | SHOW | DESCRIBE
        | PREPARE | RENAME | CREATE | ALTER | DROP | EXEC | EXECUTE | DO | IF | BEGIN | ABORT => {
            Err(Error::unsupported(word.value.to_uppercase()).into())
        }
        _ => {
            let known = [
                "SELECT", "WITH", "VALUES", "CREATE", "ALTER", "DROP", "INSERT", "EXPLAIN",
            ];
            let error = Error::unknown("statement", &word.value, known);
            parser.advance_token();
            Err(error.into())
        }
    }
}

/// Every query is explained here, so how the user asked for that does not matter.
fn skip_explain_options(parser: &mut Parser) {
    let word_at = |parser: &Parser, n| match &parser.peek_nth_token_ref(n).token {
        Token::Word(word) => word.value.to_lowercase(),
        _ => String::new(),
    };
    let starts_query = |word: &str| matches!(word, "select" | "with" | "values" | "from" | "");
    if parser.peek_token_ref().token == Token::LParen && !starts_query(&word_at(parser, 1)) {
        ddl::skip_item(parser);
    }
    loop {
        match word_at(parser, 0).as_str() {
            "analyze" | "analyse" | "verbose" | "query" | "plan" | "extended" | "for" => {
                parser.advance_token()
            }
            "format" => {
                parser.advance_token();
                let _ = parser.consume_token(&Token::Eq);
                parser.advance_token();
            }
            _ => return,
        }
    }
}

fn parse_copy(parser: &mut Parser, script: &str, piece: &Piece) -> Result<Syntax, Failure> {
    parser.expect_keyword_is(Keyword::COPY)?;
    let table = parser.parse_object_name(false)?;
    let columns = ddl::optional_names(parser)?;
    let Some((rows, closed)) = piece.rows.clone() else {
        let error = Error::unsupported("COPY to or from a file");
        return Err(error.with_hint("add the file itself as an input").into());
    };
    parser.expect_keywords(&[Keyword::FROM, Keyword::STDIN])?;
    if parser.peek_token_ref().token != Token::EOF {
        return Err(Error::unsupported("COPY with options").into());
    }
    if !closed {
        let error = Error::input("the rows of this COPY have no closing \\. line");
        return Err(error.with_hint("was the file cut short?").into());
    }
    Ok(Syntax::Copy(Copy {
        table,
        columns,
        offset: rows.start,
        rows: script[rows].into(),
    }))
}
