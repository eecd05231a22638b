//! A summary of a result by which two can be compared without keeping their rows.

use std::hash::{DefaultHasher, Hash, Hasher};

use exec::Table;
use plan::Value;

/// The order of the rows does not matter. Nor do the last digits of a double, which depend on the
/// order in which a plan adds.
#[derive(Clone, Debug, Default)]
pub struct Digest {
    /// The sum of the rows' hashes, their finite doubles aside.
    exact: u64,
    /// For each column.
    doubles: Vec<Moments>,
}

/// Of a column's doubles, each weighted by its row's hash.
#[derive(Clone, Debug, Default, PartialEq)]
struct Moments {
    sum: f64,
    squares: f64,
}

fn finite_double(value: &Value) -> Option<f64> {
    match value {
        Value::Double(number) if number.is_finite() => Some(*number),
        _ => None,
    }
}

impl Digest {
    pub fn of(table: &Table) -> Digest {
        let mut exact = 0_u64;
        let mut doubles = vec![Moments::default(); table.columns().len()];
        for row in 0..table.rows() {
            let (row, mut hasher) = (table.row(row), DefaultHasher::new());
            for value in &row {
                match finite_double(value) {
                    Some(_) => "a double".hash(&mut hasher),
                    None => value.to_sql().hash(&mut hasher),
                }
            }
            exact = exact.wrapping_add(hasher.finish());
            let weight = 1.0 + hasher.finish() as f64 / u64::MAX as f64;
            for (moments, value) in doubles.iter_mut().zip(&row) {
                let number = finite_double(value).unwrap_or(0.0);
                moments.sum += weight * number;
                moments.squares += weight * number * number;
            }
        }
        Digest { exact, doubles }
    }

    pub fn matches(&self, other: &Digest) -> bool {
        let is_close = |(a, b): (&Moments, &Moments)| {
            let size = a.squares.max(1.0);
            let has_close_sum = (a.sum - b.sum).abs() <= 1e-9 * size.sqrt();
            a == b || (has_close_sum && (a.squares - b.squares).abs() <= 1e-10 * size)
        };
        self.exact == other.exact && self.doubles.iter().zip(&other.doubles).all(is_close)
    }
}
