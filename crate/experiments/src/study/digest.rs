//! A summary of a result by which two can be compared without keeping their rows.

use std::hash::{DefaultHasher, Hash, Hasher};

use exec::Table;
use plan::{DataType, Value};

/// The order of the rows does not matter. Nor do the last digits of a double, which depend on the
/// order in which a plan adds.
#[derive(Clone, Debug, Default)]
pub(super) struct Digest {
    /// The sum of the rows' hashes, their finite doubles aside.
    exact: u64,
    /// For each column of doubles, their sum and that of their squares, weighted by their rows' hashes.
    sums: Vec<(f64, f64)>,
}

impl Digest {
    pub fn of(table: &Table) -> Digest {
        let mut digest = Digest {
            exact: 0,
            sums: vec![(0.0, 0.0); table.columns().len()],
        };
        for row in (0..table.rows()).map(|row| table.row(row)) {
            let finite = |value: &Value| {
                value
                    .as_f64()
                    .filter(|n| value.data_type() == DataType::Double && n.is_finite())
            };
            let mut hasher = DefaultHasher::new();
            row.iter().for_each(|value| {
                finite(value)
                    .is_none()
                    .then(|| value.to_sql())
                    .hash(&mut hasher)
            });
            digest.exact = digest.exact.wrapping_add(hasher.finish());
            let weight = 1.0 + hasher.finish() as f64 / u64::MAX as f64;
            for (sum, n) in digest
                .sums
                .iter_mut()
                .zip(row.iter().map(|value| finite(value).unwrap_or(0.0)))
            {
                *sum = (sum.0 + weight * n, sum.1 + weight * n * n);
            }
        }
        digest
    }

    pub fn matches(&self, other: &Digest) -> bool {
        let close = |(a, b): (&(f64, f64), &(f64, f64))| {
            let size = a.1.max(1.0);
            a == b || ((a.0 - b.0).abs() <= 1e-9 * size.sqrt() && (a.1 - b.1).abs() <= 1e-10 * size)
        };
        self.exact == other.exact && self.sums.iter().zip(&other.sums).all(close)
    }
}
