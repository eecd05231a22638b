//! Finding tables and views by names that may carry a schema.
//!
//! A catalog has one namespace, so `public.film` is `film`. Only when two schemas use one name does the later
//! table keep its schema, as `archive.film`.

use std::sync::{Arc, LazyLock};

use plan::{Catalog, Result, Table};
use sqlparser::ast::{Ident, ObjectName};

pub(crate) fn last(name: &ObjectName) -> &Ident {
    static NONE: LazyLock<Ident> = LazyLock::new(|| Ident::new(""));
    name.0.last().and_then(|part| part.as_ident()).unwrap_or_else(|| &NONE)
}

/// `schema.name`, if a schema was written.
pub(crate) fn qualified(name: &ObjectName) -> Option<String> {
    let [.., schema, _] = name.0.as_slice() else { return None };
    Some(format!("{}.{}", schema.as_ident()?.value, last(name).value))
}

pub(crate) fn is_taken(catalog: &Catalog, name: &str) -> bool {
    catalog.find_table(name).is_some() || catalog.find_view(name).is_some()
}

/// The name under which the catalog would hold it.
pub(crate) fn stored(catalog: &Catalog, name: &ObjectName) -> String {
    qualified(name).filter(|name| is_taken(catalog, name)).unwrap_or_else(|| last(name).value.clone())
}

pub(crate) fn table<'a>(catalog: &'a Catalog, name: &ObjectName) -> Result<&'a Arc<Table>> {
    catalog.table(&stored(catalog, name))
}
