//! The size of tables and indexes: as stated, or else as their rows and types suggest.

use plan::statistics::IndexStatistics;
use plan::{DataType, Index, Statistics, Table};

const PAGE_BYTES: f64 = 8192.0;

/// The entries in a page of an index.
const FAN_OUT: f64 = 400.0;

pub(super) fn pages_for(rows: f64, types: impl Iterator<Item = DataType>) -> f64 {
    let bytes = |ty: DataType| if ty.is_stored_as_text() { 32.0 } else { 8.0 };
    (rows * types.map(bytes).sum::<f64>().max(8.0) / PAGE_BYTES).ceil()
}

pub fn table_pages(table: &Table, rows: f64, statistics: &Statistics) -> f64 {
    let stated = statistics.table(table.id).and_then(|table| table.pages);
    stated.unwrap_or_else(|| pages_for(rows, table.columns.iter().map(|column| column.ty)))
}

/// An index's height, leaves and clustering. Unless stated, only the primary key's is clustered.
pub fn index_statistics(
    table: &Table,
    index: &Index,
    rows: f64,
    statistics: &Statistics,
) -> (f64, f64, bool) {
    let stated = statistics
        .table(table.id)
        .and_then(|table| table.index(&index.name));
    let IndexStatistics {
        height,
        leaves,
        clustered,
        ..
    } = stated.cloned().unwrap_or_default();
    let leaves = leaves.unwrap_or((rows / FAN_OUT).ceil().max(1.0));
    let levels = std::iter::successors(Some(leaves), |pages| Some((pages / FAN_OUT).ceil()));
    let height = height.unwrap_or_else(|| levels.take_while(|&pages| pages > 1.0).count() as f64);
    (
        height,
        leaves,
        clustered.unwrap_or(table.primary_key.as_ref() == Some(&index.columns)),
    )
}
