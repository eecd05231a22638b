//! What follows when a table is given another number of rows.

use std::sync::Arc;

use plan::statistics::{ColumnStatistics, IndexStatistics, TableStatistics};
use plan::{Catalog, Statistics, Table};

use super::StatisticsEdits;

/// A metapage and a lone root.
const LEAST_INDEX_PAGES: f64 = 2.0;

pub(super) fn resize(statistics: &mut TableStatistics, rows: f64) {
    let old_rows = statistics.rows.replace(rows);
    if let Some(old_rows) = old_rows.filter(|&old| old > 0.0 && old != rows) {
        let scaled = |count: f64| (count * rows / old_rows).ceil();
        statistics.pages = statistics.pages.map(scaled);
        statistics.doubtful_pages = scaled(statistics.doubtful_pages + 1.0) - 1.0;
        for index in &mut statistics.indexes {
            resize_index(index, scaled);
        }
    }
    let keys = statistics.indexes.iter_mut().flat_map(|it| &mut it.keys);
    for column in statistics.columns.iter_mut().chain(keys.flatten()) {
        let distinct = resized_distinct(column, old_rows, rows);
        if distinct != column.distinct {
            Arc::make_mut(column).distinct = distinct;
        }
    }
}

/// Partitions keep their shares of a table that is about to get so many rows, unless their own rows are edited.
pub(super) fn resize_partitions(
    catalog: &Catalog,
    statistics: &mut Statistics,
    (table, rows): (&Table, f64),
    edits: &StatisticsEdits,
) {
    let Some(old_rows) = statistics.rows(table.id).filter(|&old| old > 0.0) else {
        return;
    };
    let resized = edits.0.iter().filter(|(_, edit)| edit.rows.is_some());
    let resized: Vec<_> = resized
        .filter_map(|(name, _)| catalog.find_table(name))
        .collect();
    for partition in catalog.children(table.id) {
        if let Some(own) = statistics.rows(partition.id)
            && resized.iter().all(|other| other.id != partition.id)
        {
            let own = (own * rows / old_rows).round();
            resize_partitions(catalog, statistics, (partition, own), edits);
            resize(statistics.table_mut(partition.id), own);
        }
    }
}

fn resize_index(index: &mut IndexStatistics, scaled: impl Fn(f64) -> f64) {
    index.rows = index.rows.map(&scaled);
    // A lone root may be nearly empty, so its size says nothing of a larger tree's. That is derived afresh.
    let pages = index.pages.filter(|&pages| pages > LEAST_INDEX_PAGES);
    index.pages = pages.map(|pages| scaled(pages - LEAST_INDEX_PAGES) + LEAST_INDEX_PAGES);
}

/// A count that is a share of the rows keeps that share. No other can outgrow the table.
fn resized_distinct(column: &ColumnStatistics, old_rows: Option<f64>, rows: f64) -> Option<f64> {
    let distinct = column.distinct?;
    Some(match old_rows {
        Some(old_rows) if old_rows == distinct => rows,
        Some(old_rows) if column.distinct_is_share && old_rows > 0.0 => {
            (distinct * rows / old_rows).round().max(1.0).min(rows)
        }
        _ => distinct.min(rows),
    })
}
