//! What stands in the way of a CREATE statement.

use plan::{Catalog, Name, TableId};

use crate::syntax::Syntax;
use crate::syntax::ddl::{Clash, Definition};
use crate::{Parsed, names};

pub enum Occupant {
    Table(TableId),
    View(Name),
}

/// The table or view that has the name which the statement wants, unless the statement says what to do about it.
/// Some engines write IF NOT EXISTS in every dump, so there it says nothing.
pub fn occupant(parsed: &Parsed, catalog: &Catalog) -> Option<Occupant> {
    let Syntax::Definition(Definition::Table { name, clash, .. } | Definition::View { name, clash, .. }) =
        &parsed.syntax
    else {
        return None;
    };
    if *clash == Clash::Replace || (*clash == Clash::Keep && !parsed.is_dump) {
        return None;
    }
    let name = names::stored(catalog, name);
    match catalog.find_table(&name) {
        Some(table) => Some(Occupant::Table(table.id)),
        None => catalog.find_view(&name).map(|view| Occupant::View(view.name.clone())),
    }
}
