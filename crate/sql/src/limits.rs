//! The errors for input past a limit, which is refused before it can exhaust the stack or the memory.

use plan::Error;
use plan::limits::{NESTING, PLAN_HEIGHT, RELATIONS_PER_BLOCK, SUBQUERY_NESTING};

pub fn too_long() -> Error {
    Error::limit("the query is longer than the limit of 1 MB")
}

pub fn too_deep() -> Error {
    Error::limit(format!(
        "the query is nested deeper than the limit of {NESTING} levels"
    ))
}

pub fn too_many_subqueries() -> Error {
    Error::limit(format!(
        "subqueries and views are nested deeper than the limit of {SUBQUERY_NESTING} levels"
    ))
}

pub fn too_many_side_by_side() -> Error {
    Error::limit(format!(
        "this clause has more than the limit of {NESTING} subqueries"
    ))
}

pub fn too_tall() -> Error {
    let message = format!("the plan is taller than the limit of {PLAN_HEIGHT} operators");
    Error::limit(message).with_hint("store a part of the query with CREATE TABLE AS")
}

pub fn too_many_terms(what: &str) -> Error {
    Error::limit(format!("{what} has more than the limit of 10,000 terms"))
}

pub fn too_many_relations() -> Error {
    Error::limit(format!(
        "this FROM joins more than the limit of {RELATIONS_PER_BLOCK} relations"
    ))
}

pub fn too_large() -> Error {
    Error::limit(
        "with its views and aliases written out, the query is longer than the limit of 1 MB",
    )
}
