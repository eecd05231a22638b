//! Names as PostgreSQL and DuckDB both read them.

use plan::quote::{delimited, identifier};
use plan::{Catalog, Node, PUBLIC_SCHEMA, Scan, TEMPORARY_SCHEMA, Table, WrittenName};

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
    if written.ends_with(&delimited(&scan.alias)) {
        return Some(scan.alias.to_string());
    }
    let before = written.strip_suffix(&*scan.alias)?;
    if before.ends_with(|c: char| c.is_alphanumeric() || c == '_') {
        return None;
    }
    Some(scan.alias.to_ascii_lowercase())
}
