//! The sizes that the cost model takes a table and its indexes to have.

use engine::beliefs::find_index;
use optimizer::Environment;
use optimizer::cost::postgres::storage;
use optimizer::cost::{Methods, page_io};
use plan::{IndexDefinition, Result, Table};

pub(super) fn is_postgres(env: Environment) -> bool {
    env.settings.search.cost_model.methods() == Methods::WholePlan
}

fn rows(env: Environment, table: &Table) -> f64 {
    let known = env.statistics.rows(table.id);
    known.unwrap_or(env.settings.estimate.default_rows)
}

pub fn pages(env: Environment, table: &Table) -> f64 {
    if is_postgres(env) {
        return storage::heap(env, table).pages;
    }
    page_io::table_pages(table, rows(env, table), env.statistics)
}

/// Its height, its leaves, and how far the table is stored in its order, from 0 to 1.
pub fn of_index(env: Environment, table: &Table, name: &str) -> Result<[f64; 3]> {
    let index = find_index(table, name)?;
    let is_same = |declared: &IndexDefinition| {
        declared.name == index.name || table.plain_forms(declared).contains(&index)
    };
    if is_postgres(env)
        && let Some(declared) = table.all_indexes().into_iter().find(is_same)
    {
        let tree = storage::btree(env, table, &declared, 1.0);
        let correlation = storage::correlation(env, table, &declared);
        return Ok([tree.height, tree.pages, correlation.abs()]);
    }
    let size = page_io::index_size(table, &index, rows(env, table), env.statistics);
    Ok([size.height, size.leaves, size.clustered.into()])
}
