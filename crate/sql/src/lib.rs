//! SQL text to plans.
//!
//! [`parse`] cuts a script into statements and parses each; [`bind`] checks one against a catalog and gives each
//! [`Change`] that it makes. Every span counts bytes of the script.

mod bind;
mod limits;
mod names;
mod occupant;
mod skip;
mod statement;
mod syntax;
mod types;

use plan::{Catalog, Error, Query, Result};

pub use bind::{bind, bind_in_place_of, bind_query, for_numbered_rows, side_effects};
pub use occupant::{Occupant, occupant};
pub use statement::{Cell, Change, Configure, Insert, Rows, Source};
pub use syntax::{Assignment, Parsed, in_statement, mysql_string, statements};
pub use types::named as type_named;

pub fn parse(script: &str) -> Result<Vec<Parsed>> {
    statements(script).collect()
}

/// The catalog that a script declares. Its rows and queries are checked, then left out.
pub fn catalog(script: &str) -> Result<Catalog> {
    let mut catalog = Catalog::default();
    for parsed in statements(script) {
        let parsed = parsed?;
        let placed = |error| in_statement(error, script, parsed.span);
        for change in bind(&parsed, &catalog).map_err(placed)? {
            change.apply_to(&mut catalog).map_err(placed)?;
        }
    }
    Ok(catalog)
}

/// Binds a text that holds one query and nothing else.
pub fn query(text: &str, catalog: &Catalog) -> Result<Query> {
    match parse(text)?.as_slice() {
        [] => Err(Error::input("there is no query")),
        [_, second, ..] => {
            Err(Error::input("expected one query, but a second statement follows").at(second.span))
        }
        [parsed] => bind_query(parsed, catalog),
    }
}
