//! Ranges: read from a histogram, or measured between a column's bounds.

use plan::caption::number;
use plan::statistics::ColumnStatistics;
use plan::{Comparison, DataType, Expr, Value};

use super::selectivity::{POSTGRES_EQUALITY, UNKNOWN};
use crate::estimate::column::Column;
use crate::estimate::condition::{Condition, is_lower_bound};
use crate::estimate::{Figure, PlanEstimator, Shade};
use crate::settings::RangeFormula;

/// One end of a range, with what it keeps alone.
pub type Bound<'e> = (&'e Expr, Figure);

impl PlanEstimator<'_> {
    pub(super) fn open_range(
        &self,
        column: &Column,
        ty: DataType,
        op: Comparison,
        value: Option<&Value>,
    ) -> Figure {
        let settings = &self.env.settings.estimate;
        let measured = value
            .filter(|_| settings.range_formula != RangeFormula::Fixed)
            .and_then(|value| {
                let described = |s: &&ColumnStatistics| {
                    self.rules.postgres() || s.buckets() > 0 || s.other_fraction() < 1e-6
                };
                let figure = match column
                    .statistics
                    .filter(|_| self.rules.histograms)
                    .filter(described)
                {
                    Some(statistics) => self.by_histogram(column, statistics, op, value),
                    None if self.rules.postgres() => return None,
                    None => self.by_bounds(column, ty, op, value)?,
                };
                let bound = |wanted: bool| wanted.then(|| value.clone());
                let (low, high) = (is_lower_bound(op), !is_lower_bound(op));
                Some(figure.shading(|| {
                    Some(Shade {
                        column: column.stored?,
                        low: bound(low),
                        high: bound(high),
                    })
                }))
            });
        measured.unwrap_or_else(|| self.default(settings.default_range.0))
    }

    pub(super) fn closed_range(&self, column: &Column, low: Bound, high: Bound) -> Figure {
        let default = self.env.settings.estimate.default_range.0;
        let (a, b, nulls) = (low.1.value, high.1.value, column.null_fraction());
        let overlap = a + b - 1.0 + nulls;
        let guessed = a == default || b == default;
        let unmeasured = guessed && (column.bounds().is_none() || a == b && overlap < 0.0);
        let figure = if self.rules.postgres() && (guessed || overlap < -0.01) {
            self.default(POSTGRES_EQUALITY)
        } else if unmeasured {
            self.figure(a * b, UNKNOWN, || format!("{} × {}", number(a), number(b)))
        } else {
            let nulls = || {
                if nulls > 0.0 {
                    format!(" + {} NULL", number(nulls))
                } else {
                    String::new()
                }
            };
            let floor = if self.rules.histograms { 1e-10 } else { 0.0 };
            let arithmetic = || format!("{} + {} − 1{}", number(a), number(b), nulls());
            self.figure(
                overlap.max(floor),
                "Both bounds are on one column, so this is their overlap.",
                arithmetic,
            )
        };
        let bound = |expr| {
            if let Condition::Compare(_, _, value) = Condition::of(expr) {
                value
            } else {
                None
            }
        };
        figure
            .from([&low.1.shading(|| None), &high.1.shading(|| None)])
            .named(|| format!("{} AND {}", self.sql(low.0), self.sql(high.0)))
            .shading(|| {
                Some(Shade {
                    column: column.stored?,
                    low: bound(low.0),
                    high: bound(high.0),
                })
            })
    }

    fn by_bounds(
        &self,
        column: &Column,
        ty: DataType,
        op: Comparison,
        value: &Value,
    ) -> Option<Figure> {
        let (min, max) = column.bounds()?;
        let (low, high, at) = (min.as_f64()?, max.as_f64()?, value.as_f64()?);
        let discrete = match self.env.settings.estimate.range_formula {
            RangeFormula::ByType => ty.is_integer() || ty == DataType::Date,
            formula => formula == RangeFormula::Discrete,
        };
        let (kept, whole) = match op {
            _ if low == high => (f64::from(op.holds(min.cmp(value))), 1.0),
            Comparison::Less if discrete => (at.ceil() - low, high - low + 1.0),
            Comparison::LessOrEqual if discrete => (at.floor() - low + 1.0, high - low + 1.0),
            Comparison::Greater if discrete => (high - at.floor(), high - low + 1.0),
            Comparison::GreaterOrEqual if discrete => (high - at.ceil() + 1.0, high - low + 1.0),
            _ => (
                if is_lower_bound(op) {
                    high - at
                } else {
                    at - low
                },
                high - low,
            ),
        };
        let kept = kept.max(0.0).min(whole);
        let arithmetic = || {
            format!(
                "{} ÷ {}, between {min} and {max}",
                number(kept),
                number(whole)
            )
        };
        let present = 1.0 - column.null_fraction();
        let figure = self.figure(
            kept / whole,
            "Values are spread evenly between the bounds.",
            arithmetic,
        );
        whole.is_finite().then(|| {
            figure.then(kept / whole * present, || {
                format!("× {} not NULL", number(present))
            })
        })
    }

    fn by_histogram(
        &self,
        column: &Column,
        statistics: &ColumnStatistics,
        op: Comparison,
        value: &Value,
    ) -> Figure {
        let matching = statistics
            .common
            .iter()
            .filter(|common| op.holds(common.value.cmp(value)));
        let common = matching.fold(0.0, |sum, common| sum + common.fraction);
        let other = (1.0 - column.null_fraction() - statistics.common_fraction()).max(0.0);
        let share = histogram_share(statistics, op, value).unwrap_or(0.5);
        let arithmetic = || match statistics.buckets() {
            0 => format!(
                "{} in common values + {} × half",
                number(common),
                number(other)
            ),
            _ if statistics.common.is_empty() && other == 1.0 => {
                format!("{} of the histogram", number(share))
            }
            _ => format!(
                "{} in common values + {} × {} of the histogram",
                number(common),
                number(other),
                number(share)
            ),
        };
        self.figure(
            common + other * share,
            "Values are spread evenly within a bucket.",
            arithmetic,
        )
    }
}

/// The share of the histogram that satisfies an inequality.
pub fn histogram_share(
    statistics: &ColumnStatistics,
    op: Comparison,
    value: &Value,
) -> Option<f64> {
    let (bounds, buckets) = (&statistics.histogram, statistics.buckets());
    if buckets == 0 {
        return None;
    }
    let excludes_equal = matches!(op, Comparison::Less | Comparison::GreaterOrEqual);
    let below = match bounds.partition_point(|bound| {
        if excludes_equal {
            bound < value
        } else {
            bound <= value
        }
    }) {
        0 => 0.0,
        after if after > buckets => 1.0,
        after => {
            let within = position(value, &bounds[after - 1], &bounds[after]);
            let others = statistics.distinct.unwrap_or(0.0) - statistics.common.len() as f64;
            let equal = if others > 1.0 { 1.0 / others } else { 0.0 };
            let whole: f64 = (0..after - 1)
                .map(|bucket| statistics.bucket_share(bucket))
                .sum();
            // The first bucket holds its lower bound as well as its upper one.
            let first = if after == 1 {
                equal * (1.0 - within)
            } else {
                0.0
            };
            whole + within * statistics.bucket_share(after - 1) + first
                - if excludes_equal { equal } else { 0.0 }
        }
    };
    // The ends of a histogram are never quite the ends of the data.
    let margin = 0.01 / buckets as f64;
    Some(
        if is_lower_bound(op) {
            1.0 - below
        } else {
            below
        }
        .clamp(margin, 1.0 - margin),
    )
}

/// How far `value` is from `low` to `high`, from 0 to 1.
pub fn position(value: &Value, low: &Value, high: &Value) -> f64 {
    let [value, low, high] = match [value, low, high].map(Value::as_str) {
        [Some(value), Some(low), Some(high)] => text_scalars([value, low, high].map(str::as_bytes)),
        _ => [value, low, high].map(|value| value.as_f64().unwrap_or(0.0)),
    };
    let position = (value - low) / (high - low);
    if high > low && !position.is_nan() {
        position.clamp(0.0, 1.0)
    } else {
        0.5
    }
}

/// Reads texts as fractions in a base that just covers the bounds' alphabet, as PostgreSQL does.
fn text_scalars(texts: [&[u8]; 3]) -> [f64; 3] {
    let bytes = || texts[1].iter().chain(texts[2]).map(|&byte| i32::from(byte));
    let (mut first, mut last) = (bytes().min().unwrap_or(0), bytes().max().unwrap_or(0));
    for (from, to) in [(b'A', b'Z'), (b'a', b'z'), (b'0', b'9')] {
        if first <= to.into() && last >= from.into() {
            (first, last) = (first.min(from.into()), last.max(to.into()));
        }
    }
    if last - first < 9 {
        (first, last) = (b' '.into(), 127);
    }
    let shared = (0..texts[1].len())
        .take_while(|&at| texts.iter().all(|text| text.get(at) == texts[1].get(at)))
        .count();
    let base = f64::from(last - first + 1);
    texts.map(|text| {
        let digits = text[shared..]
            .iter()
            .take(12)
            .map(|&byte| i32::from(byte).clamp(first - 1, last + 1) - first);
        digits
            .rev()
            .fold(0.0, |rest, digit| (f64::from(digit) + rest) / base)
    })
}
