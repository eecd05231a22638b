//! Names and text as SQL writes them.

use std::sync::LazyLock;

/// In alphabetical order, the words that PostgreSQL or DuckDB does not take for a name everywhere.
const RESERVED: &str = "all analyse analyze and anti any array as asc asof asymmetric at authorization between \
binary both by case cast check collate collation column concurrently constraint create cross current_catalog \
current_date current_role current_schema current_time current_timestamp current_user default deferrable desc \
describe distinct do else end except exists false fetch for foreign freeze from full glob grant group grouping \
having ilike in initially inner intersect into is isnull join lambda lateral leading left like limit localtime \
localtimestamp natural not notnull null offset on only or order outer overlaps pivot pivot_longer pivot_wider \
placing positional primary qualify references returning right select semi session_user show similar some summarize \
symmetric system_user table tablesample then to trailing true union unique unpack unpivot user using values variadic \
verbose when where window with";

/// An exact name, in quotes unless PostgreSQL and DuckDB would both read it the same without.
pub fn identifier(name: &str) -> String {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| RESERVED.split(' ').collect());
    let is_start = |c: char| c.is_ascii_lowercase() || c == '_';
    let is_part = |c: char| is_start(c) || c.is_ascii_digit();
    let is_word = name.starts_with(is_start) && name.chars().all(is_part);
    if is_word && WORDS.binary_search(&name).is_err() {
        name.into()
    } else {
        delimited(name)
    }
}

/// A name in double quotes.
pub fn delimited(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A string literal.
pub fn string(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
