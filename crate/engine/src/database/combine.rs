//! A partitioned table's statistics, from those of its partitions. PostgreSQL's autovacuum analyzes only them.

use std::collections::BTreeMap;

use plan::statistics::{ColumnStatistics, CommonValue, TableStatistics};
use plan::{Catalog, Statistics, Table, Value};

const BUCKETS: usize = 100;

/// Sums the sizes of the partitions that have one. The columns at the positions `own` keep the statistics that they have.
pub(crate) fn combine_partitions(
    catalog: &Catalog,
    statistics: &mut Statistics,
    table: &Table,
    own: &[usize],
) {
    let mut parts: Vec<(&Table, TableStatistics)> = Vec::new();
    for partition in catalog.children(table.id) {
        if let Some(known) = statistics.table(partition.id)
            && known.rows.is_some()
        {
            parts.push((partition, known.clone()));
        }
    }
    let is_complete = parts.len() == catalog.children(table.id).count();
    if parts.is_empty()
        || (!is_complete && statistics.rows(table.id).is_some_and(|rows| rows > 0.0))
    {
        return;
    }
    let whole = statistics.table_mut(table.id);
    whole.rows = parts.iter().map(|(_, part)| part.rows).sum();
    let pages = parts.iter().filter_map(|(_, part)| part.pages).sum();
    whole.pages = if pages > 0.0 { Some(pages) } else { None };
    parts.retain(|(_, part)| part.rows > Some(0.0));
    let visible = |(_, part): &(_, TableStatistics)| Some(part.all_visible? * part.pages? / pages);
    whole.all_visible = parts.iter().map(visible).sum();
    for (at, column) in table.columns.iter().enumerate() {
        let mut columns = Vec::new();
        for (partition, part) in &parts {
            let known = partition
                .find_column(&column.exact_name)
                .and_then(|at| part.column(at));
            columns.extend(known.zip(part.rows));
        }
        if !columns.is_empty() && !own.contains(&at) {
            *whole.column_mut(at) = combined(&columns);
        }
    }
}

/// Each part comes with its rows.
fn combined(parts: &[(&ColumnStatistics, f64)]) -> ColumnStatistics {
    let total: f64 = parts.iter().map(|(_, rows)| rows).sum();
    let (mut fractions, mut bounds) = (BTreeMap::<Value, f64>::new(), Vec::new());
    for (part, rows) in parts {
        for CommonValue { value, fraction } in &part.common {
            *fractions.entry(value.clone()).or_default() += fraction * rows / total;
        }
        // Each bound stands for the bucket that it closes.
        for (bucket, bound) in part.histogram.iter().enumerate() {
            let share = bucket.checked_sub(1).map_or(0.0, |b| part.bucket_share(b));
            bounds.push((bound, share * part.other_fraction() * rows));
        }
    }
    let common = |(value, fraction)| CommonValue { value, fraction };
    let mut common: Vec<_> = fractions.into_iter().map(common).collect();
    common.sort_by(|a, b| b.fraction.total_cmp(&a.fraction));
    ColumnStatistics {
        distinct: distinct(parts, total).map(|distinct| distinct.max(common.len() as f64)),
        null_fraction: parts
            .iter()
            .map(|(part, rows)| Some(part.null_fraction? * rows / total))
            .sum(),
        width: parts
            .iter()
            .map(|(part, rows)| Some(part.width? * rows / total))
            .sum(),
        min: parts.iter().filter_map(|(part, _)| part.min.clone()).min(),
        max: parts.iter().filter_map(|(part, _)| part.max.clone()).max(),
        common,
        histogram: equally_deep(bounds),
        ..ColumnStatistics::default()
    }
}

/// Parts whose ranges lie apart, or whose values hardly repeat, have different values. Others have the same.
fn distinct(parts: &[(&ColumnStatistics, f64)], total: f64) -> Option<f64> {
    let counts: Vec<f64> = parts
        .iter()
        .map(|(part, _)| part.distinct)
        .collect::<Option<_>>()?;
    let mut ranges: Vec<_> = parts.iter().filter_map(|(part, _)| part.bounds()).collect();
    ranges.sort();
    let lie_apart =
        ranges.len() == parts.len() && ranges.windows(2).all(|pair| pair[0].1 < pair[1].0);
    let sum: f64 = counts.iter().sum();
    if lie_apart || sum > 0.9 * total {
        Some(sum)
    } else {
        counts.into_iter().reduce(f64::max)
    }
}

/// A histogram over values that each stand for so many rows.
fn equally_deep(mut weighted: Vec<(&Value, f64)>) -> Vec<Value> {
    weighted.sort_by_key(|(value, _)| *value);
    let (Some(first), Some(last)) = (weighted.first(), weighted.last()) else {
        return Vec::new();
    };
    let buckets = BUCKETS.min(weighted.len() - 1);
    let depth = weighted.iter().map(|(_, rows)| rows).sum::<f64>() / buckets as f64;
    let (mut histogram, mut below) = (vec![first.0.clone()], 0.0);
    for (value, rows) in &weighted {
        below += rows;
        while histogram.len() < buckets && below >= depth * histogram.len() as f64 {
            histogram.push((*value).clone());
        }
    }
    histogram.push(last.0.clone());
    histogram
}
