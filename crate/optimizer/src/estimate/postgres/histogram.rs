//! Ranges, read from a column's common values and its histogram: `scalarineqsel`.

use plan::statistics::ColumnStatistics;
use plan::{Comparison, Value};

use crate::estimate::condition::is_lower_bound;
use crate::estimate::{Bound, Column, Figure, PlanEstimator};

/// The column's statistics, if histograms may be read.
pub fn readable<'a>(cx: &PlanEstimator, column: &Column<'a>) -> Option<&'a ColumnStatistics> {
    if cx.settings.histograms {
        column.statistics
    } else {
        None
    }
}

/// The least selectivity of a closed range. Two bounds in one bucket can cancel out.
pub fn narrowest_range(cx: &PlanEstimator) -> f64 {
    if cx.settings.histograms { 1e-10 } else { 0.0 }
}

pub fn range(cx: &PlanEstimator, column: &Column, bound: Bound) -> Option<Figure> {
    let statistics = readable(cx, column)?;
    let one_bucket = with_one_bucket(statistics);
    let statistics = one_bucket.as_ref().unwrap_or(statistics);
    let Bound {
        comparison, value, ..
    } = bound;
    let [common, other, share] = parts(
        statistics,
        column.null_fraction(),
        column.leads_index,
        comparison,
        value,
    );
    let selectivity = common + other * share;
    let figure = if statistics.buckets() > 0 && statistics.common.is_empty() && other == 1.0 {
        cx.figure(selectivity, "{} of the histogram", &[share])
    } else {
        let arithmetic = match statistics.buckets() {
            0 => "{} in common values + {} × half",
            _ => "{} in common values + {} × {} of the histogram",
        };
        cx.figure(selectivity, arithmetic, &[common, other, share])
    };
    Some(figure.assuming("Values are spread evenly within a bucket."))
}

/// ANALYZE always leaves a histogram or common values. Where only the ends were stated, they make one bucket.
fn with_one_bucket(statistics: &ColumnStatistics) -> Option<ColumnStatistics> {
    let (min, max) = (statistics.min.as_ref()?, statistics.max.as_ref()?);
    let has_only_ends = statistics.buckets() == 0 && statistics.common.is_empty() && min < max;
    has_only_ends.then(|| ColumnStatistics {
        histogram: vec![min.clone(), max.clone()],
        ..statistics.clone()
    })
}

/// The same as a bare number.
pub fn share_in_range(
    statistics: &ColumnStatistics,
    nulls: f64,
    has_true_ends: bool,
    comparison: Comparison,
    value: &Value,
) -> f64 {
    let [common, other, share] = parts(statistics, nulls, has_true_ends, comparison, value);
    common + other * share
}

/// The share of rows that pass and hold common values, that of the rows in the histogram, and how many of those pass.
fn parts(
    statistics: &ColumnStatistics,
    nulls: f64,
    has_true_ends: bool,
    comparison: Comparison,
    value: &Value,
) -> [f64; 3] {
    let passing = statistics
        .common
        .iter()
        .filter(|it| comparison.holds(it.value.cmp(value)));
    let share = match has_true_ends && statistics.buckets() > 0 {
        true => unclamped_share(statistics, true, comparison, value).clamp(0.0, 1.0),
        false => histogram_share(statistics, comparison, value).unwrap_or(0.5),
    };
    let common = passing.fold(0.0, |sum, it| sum + it.fraction);
    [
        common,
        (1.0 - nulls - statistics.common_fraction()).max(0.0),
        share,
    ]
}

fn unclamped_share(
    statistics: &ColumnStatistics,
    has_true_ends: bool,
    comparison: Comparison,
    value: &Value,
) -> f64 {
    let below = share_below(statistics, has_true_ends, comparison, value);
    if is_lower_bound(comparison) {
        1.0 - below
    } else {
        below
    }
}

/// The share of the histogram that satisfies an inequality.
pub fn histogram_share(
    statistics: &ColumnStatistics,
    comparison: Comparison,
    value: &Value,
) -> Option<f64> {
    if statistics.buckets() == 0 {
        return None;
    }
    let share = unclamped_share(statistics, false, comparison, value);
    // The ends of a histogram are never quite the ends of the data.
    let margin = 0.01 / statistics.buckets() as f64;
    Some(share.clamp(margin, 1.0 - margin))
}

/// The share of the histogram below the place where the comparison cuts it.
fn share_below(
    statistics: &ColumnStatistics,
    has_true_ends: bool,
    comparison: Comparison,
    value: &Value,
) -> f64 {
    let (histogram, last) = (&statistics.histogram, statistics.buckets());
    let mut bounds: Vec<&Value> = histogram.iter().collect();
    // PostgreSQL asks an index for the true ends. The nearest that we know of may be among the common values.
    if has_true_ends && (*value <= histogram[1] || *value >= histogram[last - 1]) {
        let common = statistics.common.iter().map(|common| &common.value);
        bounds[0] = common.clone().fold(bounds[0], Ord::min);
        bounds[last] = common.fold(bounds[last], Ord::max);
    }
    let excludes_equal = matches!(comparison, Comparison::Less | Comparison::GreaterOrEqual);
    let is_below = |&bound: &&Value| bound < value || !excludes_equal && bound <= value;
    let bucket = match bounds.partition_point(is_below) {
        0 => return 0.0,
        passed if passed > statistics.buckets() => return 1.0,
        passed => passed - 1,
    };
    let within = position(value, bounds[bucket], bounds[bucket + 1]);
    let others = statistics.distinct.unwrap_or(0.0) - statistics.common.len() as f64;
    let equal = if others > 1.0 { 1.0 / others } else { 0.0 };
    let mut below: f64 = (0..bucket).map(|at| statistics.bucket_share(at)).sum();
    below += within * statistics.bucket_share(bucket);
    // The first bucket holds its lower bound as well as its upper one.
    if bucket == 0 {
        below += equal * (1.0 - within);
    }
    if excludes_equal {
        below -= equal;
    }
    below
}

/// How far `value` is from `low` to `high`, from 0 to 1.
fn position(value: &Value, low: &Value, high: &Value) -> f64 {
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
