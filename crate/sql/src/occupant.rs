//! What stands in the way of a CREATE statement.

use plan::{Catalog, FullName, Relation, TableId, WrittenName};

use crate::syntax::Syntax;
use crate::syntax::ddl::{Clash, Definition, NewTable, NewView};
use crate::{Parsed, names};

pub enum Occupant {
    Table(TableId),
    View(FullName),
}

/// The table or view that has the name which the statement wants, unless the statement says what to do about it.
/// Some engines write IF NOT EXISTS in every dump, so there it says nothing.
pub fn occupant(parsed: &Parsed, catalog: &Catalog) -> Option<Occupant> {
    let Syntax::Definition(
        Definition::Table(NewTable { name, .. }) | Definition::View(NewView { name, .. }),
    ) = &parsed.syntax
    else {
        return None;
    };
    let is_dealt_with = match name.clash {
        Clash::Fail => false,
        Clash::Keep => !parsed.is_dump,
        Clash::Replace => true,
    };
    if name.is_temporary || is_dealt_with {
        return None;
    }
    // A table from a data file has the case of the file's name.
    let full_name = catalog.name_to_create(&names::written(&name.name));
    let as_written = WrittenName::qualified(full_name.schema, full_name.name);
    Some(match catalog.resolve_in_any_case(&as_written, &[])? {
        Relation::Table(table) => Occupant::Table(table.id),
        Relation::View(view) => Occupant::View(view.full_name.clone()),
    })
}
