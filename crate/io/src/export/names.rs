//! Names as PostgreSQL and DuckDB both read them.

use plan::{Catalog, Node, PUBLIC_SCHEMA, Scan, TEMPORARY_SCHEMA, Table, WrittenName};

/// The words that PostgreSQL or DuckDB does not take for a name everywhere.
const RESERVED: &str = "all analyse analyze and anti any array as asc asof asymmetric at authorization between \
binary both by case cast check collate collation column concurrently constraint create cross current_catalog \
current_date current_role current_schema current_time current_timestamp current_user default deferrable desc \
describe distinct do else end except exists false fetch for foreign freeze from full glob grant group grouping \
having ilike in initially inner intersect into is isnull join lambda lateral leading left like limit localtime \
localtimestamp natural not notnull null offset on only or order outer overlaps pivot pivot_longer pivot_wider \
placing positional primary qualify references returning right select semi session_user show similar some summarize \
symmetric system_user table tablesample then to trailing true union unique unpack unpivot user using values variadic \
verbose when where window with";

/// An exact name, in quotes unless it would be read the same without.
pub fn identifier(name: &str) -> String {
    let is_word = name.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && name
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_');
    if is_word && !RESERVED.split(' ').any(|word| word == name) {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

/// With its schema, unless that is the default one and no other table hides it.
pub fn table_name(table: &Table, catalog: &Catalog) -> String {
    let (schema, name) = (&table.full_name.schema, &table.full_name.name);
    let bare = WrittenName {
        schema: None,
        name: name.clone(),
    };
    let found = catalog.resolve_exactly(&bare, &catalog.configuration().search_path());
    let is_found = found.is_some_and(|found| *found.full_name() == table.full_name);
    if is_found && [PUBLIC_SCHEMA, TEMPORARY_SCHEMA].contains(&&**schema) {
        identifier(name)
    } else {
        format!("{}.{}", identifier(schema), identifier(name))
    }
}

/// The alias that PostgreSQL gives the scan, if the `query` itself names it so.
pub fn written_alias(node: &Node, scan: &Scan, query: &str) -> Option<String> {
    let written = query.get(node.span.range())?;
    if written.ends_with(&format!("\"{}\"", scan.alias.replace('"', "\"\""))) {
        return Some(scan.alias.to_string());
    }
    let before = written.strip_suffix(&*scan.alias)?;
    if before.ends_with(|c: char| c.is_alphanumeric() || c == '_') {
        return None;
    }
    Some(scan.alias.to_ascii_lowercase())
}
