//! How a column would be stored in PostgreSQL: how wide its values are, and how nearly in order.

use plan::vector::Vector;

/// The average bytes of the values in these rows, none of which is NULL.
pub(super) fn width(column: &Vector, rows: &[u32]) -> Option<f64> {
    if let Some((bytes, _)) = column.ty.fixed_layout() {
        return Some(bytes as f64);
    }
    let bytes = |&row: &u32| column.ty.stored_bytes(&column.get(row as usize));
    let total: usize = rows.iter().map(bytes).sum();
    (!rows.is_empty()).then(|| total as f64 / rows.len() as f64)
}

/// Spearman's coefficient between the order of values and the order of rows, given the rows by value.
pub(super) fn correlation(sorted: &[u32]) -> Option<f64> {
    if sorted.len() < 2 {
        return None;
    }
    let mut ranks: Vec<u32> = (0..sorted.len() as u32).collect();
    ranks.sort_unstable_by_key(|&rank| sorted[rank as usize]);
    let squared_gap = |(place, &rank): (u32, &u32)| u64::from(place.abs_diff(rank)).pow(2) as f64;
    let gaps: f64 = (0..).zip(&ranks).map(squared_gap).sum();
    let count = sorted.len() as f64;
    Some(1.0 - 6.0 * gaps / (count * (count * count - 1.0)))
}
