//! What ANALYZE finds of an index: how many rows its predicate keeps, and the values of its expressions.

use plan::statistics::IndexStatistics;
use plan::{ColumnId, IndexDefinition, Result};
use vector::{Batch, eval};

use super::combinations::{estimated_distinct, group_sizes};
use super::{HISTOGRAM_ROWS, analyze_column, draw, group_ids};
use crate::Table;

/// `rows` are all of a table of `total` rows, or a sample of it.
pub fn analyze_index(index: &IndexDefinition, rows: &Table, total: f64) -> Result<IndexStatistics> {
    let scale = total / rows.rows().max(1) as f64;
    let columns = (0..).map(ColumnId).zip(rows.columns().cloned());
    let mut held = Batch::new(rows.rows(), columns);
    if let Some(predicate) = &index.predicate {
        held = held.pick(&eval::select(predicate, &held)?);
    }
    let entries = (held.len() as f64 * scale).round();
    let mut statistics = IndexStatistics {
        rows: Some(entries),
        ..IndexStatistics::default()
    };
    for (position, key) in index.keys.iter().enumerate() {
        // A column has statistics of its own.
        if key.position().is_some() {
            continue;
        }
        let values = eval::evaluate(&key.expr, &held)?;
        let mut column = analyze_column(&values, &draw(values.len(), HISTOGRAM_ROWS));
        if scale > 1.0 {
            let sizes = group_sizes(&group_ids(&values));
            column.distinct = Some(estimated_distinct(&sizes, entries));
        }
        statistics.set_key(position, column);
    }
    Ok(statistics)
}
