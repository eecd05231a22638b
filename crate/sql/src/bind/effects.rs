//! A script's queries are passed over while it loads. This finds the ones that would have changed something.

use plan::{Catalog, ErrorKind, Result};
use sqlparser::keywords::Keyword::{DELETE, INSERT, INTO, MERGE, UPDATE};

use super::bind_query;
use crate::{Change, Parsed, names};

/// What we no longer know for not running the query. One that itself writes rows is refused.
pub fn side_effects(parsed: &Parsed, catalog: &Catalog) -> Result<Vec<Change>> {
    let tokens = &parsed.tokens;
    if tokens.count(&[INTO, INSERT, UPDATE, DELETE, MERGE]) > 0
        && let Err(error) = bind_query(parsed, catalog)
        && error.kind == ErrorKind::Unsupported
    {
        return Err(error);
    }
    let mut changes = Vec::new();
    for (function, argument) in tokens.calls() {
        let function = function.trim_matches('"').to_lowercase();
        if function == "nextval" || function == "setval" {
            let name =
                catalog.sequence_name(&names::written_in_string(argument.trim_matches('\'')));
            let is_named = catalog.sequences.contains_key(&name);
            for (other, mut sequence) in catalog.sequences.clone() {
                if !is_named || other == name {
                    sequence.is_known = false;
                    changes.push(Change::DefineSequence(other, sequence));
                }
            }
        } else if catalog.functions.contains_key(&*function) {
            changes.push(Change::Call(function.into()));
        }
    }
    Ok(changes)
}
