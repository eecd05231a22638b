//! DuckDB 2.0.1's estimates: the least of a table's filters, and joins by total domains.

mod filter;
mod forest;

pub use forest::Forest;

/// What DuckDB believes of any condition that it has no formula for.
pub const DEFAULT_SELECTIVITY: f64 = 0.2;

use super::column::Column;

/// A column's distinct values, by the best source that it has: the lower the rank, the better.
fn distinct(column: &Column) -> (Source, f64) {
    let span = || {
        let (min, max) = column
            .bounds()
            .filter(|bounds| !matches!(bounds.0, plan::Value::Real(_) | plan::Value::Double(_)))?;
        Some(max.as_f64()? - min.as_f64()? + 1.0)
    };
    match (column.distinct, span()) {
        (Some(distinct), _) => (Source::Counted, distinct),
        (None, Some(span)) => (Source::Bounds, span.min(column.rows).max(1.0)),
        (None, None) => (Source::Rows, column.rows.max(1.0)),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Counted,
    Bounds,
    Rows,
}
