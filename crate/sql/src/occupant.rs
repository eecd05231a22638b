//! What stands in the way of a CREATE statement.

use plan::{Catalog, FullName, Relation, TableId};

use crate::syntax::Syntax;
use crate::syntax::ddl::{Clash, Definition, NewName, NewTable, NewView};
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
    let NewName {
        name,
        is_temporary,
        clash,
    } = name;
    if *is_temporary || *clash == Clash::Replace || (*clash == Clash::Keep && !parsed.is_dump) {
        return None;
    }
    // A table from a data file has the case of the file's name.
    let full_name = catalog.name_to_create(&names::written(name));
    let as_written = plan::WrittenName {
        schema: Some(full_name.schema),
        name: full_name.name,
    };
    Some(match catalog.resolve_in_any_case(&as_written, &[])? {
        Relation::Table(table) => Occupant::Table(table.id),
        Relation::View(view) => Occupant::View(view.full_name.clone()),
    })
}
