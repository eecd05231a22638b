//! Applies an edit to one column's distribution, keeping the rest of it consistent.

use std::fmt;

use plan::caption::apart;
use plan::statistics::{ColumnStatistics, CommonValue};
use plan::{ColumnDefinition, DataType, Error, Result, Value};

use super::{ColumnEdit, CommonEdit, Literal};

pub const MAX_SKEW: f64 = 4.0;
/// How many common values a skew lists, as ANALYZE would.
const SKEWED_VALUES: usize = 100;
/// Exported fractions are rounded, so their sum may pass 1 by a hair.
const ROUNDING: f64 = 1e-4;

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Literal::Boolean(value) => value.fmt(f),
            Literal::Integer(value) => value.fmt(f),
            Literal::Number(value) => value.fmt(f),
            Literal::Text(text) => text.fmt(f),
        }
    }
}

impl Literal {
    pub(super) fn read(&self, ty: DataType) -> Result<Value> {
        let text = self.to_string();
        Value::parse(&text, ty)
            .ok_or_else(|| Error::input(format!("\"{text}\" is not a value of type {ty}")))
    }
}

impl From<&Value> for Literal {
    fn from(value: &Value) -> Literal {
        match *value {
            Value::Int(n) if i32::try_from(n).is_ok() => Literal::Integer(n),
            _ => Literal::Text(value.to_string()),
        }
    }
}

pub(super) fn edit(
    definition: &ColumnDefinition,
    rows: Option<f64>,
    column: &mut ColumnStatistics,
    edit: &ColumnEdit,
) -> Result<()> {
    let ty = definition.ty;
    column.edited = true;
    if let Some(fraction) = edit.null_fraction {
        if fraction > 0.0 && !definition.nullable {
            return Err(Error::input(
                "it is declared NOT NULL, so its null fraction must be 0",
            ));
        }
        let present = 1.0 - column.null_fraction.replace(fraction).unwrap_or(0.0);
        scale_common(column, present_ratio(present, fraction));
    }
    if let Some(distinct) = edit.distinct {
        let distinct = match (edit.follows_rows, rows) {
            (Some(true), Some(rows)) => rows,
            (Some(false), Some(rows)) => distinct.min(rows),
            _ => distinct,
        };
        set_distinct(column, rows, distinct)?;
    }
    if let Some(bounds) = &edit.histogram {
        let bounds = bounds.iter().map(|bound| bound.read(ty));
        set_histogram(column, bounds.collect::<Result<_>>()?)?;
    }
    let has_bounds = edit.min.is_some() || edit.max.is_some();
    if has_bounds {
        set_bounds(column, ty, edit)?;
    }
    if let Some(shares) = &edit.bucket_shares {
        set_shares(column, shares)?;
    }
    match (edit.skew, &edit.common) {
        (Some(_), Some(_)) => Err(Error::input(
            "a skew makes its own common values, so give one or the other",
        )),
        (Some(skew), None) => set_skew(column, ty, skew),
        (None, Some(common)) => {
            set_common(column, ty, common, edit)?;
            if has_bounds {
                keep_within_bounds(column);
            }
            Ok(())
        }
        (None, None) => Ok(()),
    }
}

/// By how much the rows that are not NULL grow, from the share `present`, when NULLs become this fraction.
fn present_ratio(present: f64, null_fraction: f64) -> f64 {
    if present > 0.0 {
        (1.0 - null_fraction) / present
    } else {
        0.0
    }
}

/// Never past the rows that are not NULL.
fn scale_common(column: &mut ColumnStatistics, ratio: f64) {
    let present = 1.0 - column.null_fraction.unwrap_or(0.0);
    let ratio = ratio.min(present / column.common_fraction());
    for common in &mut column.common {
        common.fraction *= ratio;
    }
}

fn set_distinct(column: &mut ColumnStatistics, rows: Option<f64>, distinct: f64) -> Result<()> {
    if let Some(rows) = rows.filter(|&rows| distinct > rows) {
        let [distinct, rows] = apart([distinct, rows]);
        return Err(Error::input(format!(
            "{distinct} distinct values cannot fit in {rows} rows"
        )));
    }
    // Each common value stays as many times commoner than the average as it was.
    let old = column.distinct.replace(distinct);
    let ratio = old.map_or(1.0, |old| old / distinct.max(1.0));
    column.common.truncate(distinct as usize);
    scale_common(column, ratio);
    Ok(())
}

fn set_histogram(column: &mut ColumnStatistics, bounds: Vec<Value>) -> Result<()> {
    if bounds.len() == 1 {
        return Err(Error::input("a histogram needs at least two bounds"));
    }
    // Text may have been sorted by another database's collation.
    for (low, high) in bounds.iter().zip(bounds.iter().skip(1)) {
        if low > high && low.as_str().is_none() {
            let message = format!("histogram bounds must ascend, but {high} follows {low}");
            return Err(Error::input(message));
        }
    }
    column.histogram = bounds;
    column.bucket_shares.clear();
    Ok(())
}

/// The bounds of a column of numbers and whether they are known. If not, its values count up from 1.
pub fn numeric_bounds(column: &ColumnStatistics) -> ([f64; 2], bool) {
    if let Some((min, max)) = column.bounds()
        && let (Some(min), Some(max)) = (min.as_f64(), max.as_f64())
    {
        return ([min, max], true);
    }
    ([1.0, column.distinct.unwrap_or(10.0).max(1.0)], false)
}

fn set_bounds(column: &mut ColumnStatistics, ty: DataType, edit: &ColumnEdit) -> Result<()> {
    for (bound, literal) in [(&mut column.min, &edit.min), (&mut column.max, &edit.max)] {
        if let Some(literal) = literal {
            *bound = Some(literal.read(ty)?);
        }
    }
    if let (Some(min), Some(max)) = (&column.min, &column.max)
        && min > max
    {
        return Err(Error::input(format!(
            "its min, {min}, is above its max, {max}"
        )));
    }
    // What was gathered between the old bounds says nothing of the new ones.
    if edit.histogram.is_none() {
        set_histogram(column, Vec::new())?;
    }
    keep_within_bounds(column);
    Ok(())
}

fn keep_within_bounds(column: &mut ColumnStatistics) {
    let (min, max) = (column.min.as_ref(), column.max.as_ref());
    let passed = |value: &Value| {
        min.filter(|&min| value < min)
            .or(max.filter(|&max| value > max))
    };
    column
        .common
        .retain(|common| passed(&common.value).is_none());
    // Text may have been sorted by another database's collation.
    for value in column
        .histogram
        .iter_mut()
        .filter(|it| it.as_str().is_none())
    {
        if let Some(bound) = passed(value) {
            *value = bound.clone();
        }
    }
}

fn set_shares(column: &mut ColumnStatistics, shares: &[f64]) -> Result<()> {
    if shares.len() != column.buckets() {
        let (given, buckets) = (shares.len(), column.buckets());
        return Err(Error::input(format!(
            "{given} bucket shares were given for {buckets} buckets"
        )));
    }
    let total: f64 = shares.iter().sum();
    if total == 0.0 {
        return Err(Error::input("at least one bucket must hold rows"));
    }
    column.bucket_shares = shares.iter().map(|share| share / total).collect();
    Ok(())
}

fn set_common(
    column: &mut ColumnStatistics,
    ty: DataType,
    edits: &[CommonEdit],
    pins: &ColumnEdit,
) -> Result<()> {
    let nulls = column.null_fraction.unwrap_or(0.0);
    let ratio = pins
        .common_out_of
        .map_or(1.0, |present| present_ratio(present, nulls));
    let mut common = Vec::new();
    for edit in edits {
        let fraction = edit.fraction * ratio;
        let value = edit.value.read(ty)?;
        common.push(CommonValue { value, fraction });
    }
    common.sort_by(|a, b| a.value.cmp(&b.value));
    if let Some(pair) = common.windows(2).find(|two| two[0].value == two[1].value) {
        let message = format!(
            "the common value {} is listed twice",
            pair[0].value.to_sql()
        );
        return Err(Error::input(message));
    }
    common.sort_by(|a, b| b.fraction.total_cmp(&a.fraction));
    // A count that gives way to the rows takes the rarest values with it.
    if let (Some(_), Some(distinct)) = (pins.follows_rows, column.distinct) {
        common.truncate(distinct as usize);
    }
    let listed = common.len() as f64;
    column.common = common;
    let total = column.common_fraction() + nulls;
    if total > 1.0 + ROUNDING {
        let [percent, _] = apart([100.0 * total, 100.0]);
        return Err(Error::input(format!(
            "its common values and NULLs add up to {percent}% of the rows"
        )));
    }
    if let Some(distinct) = column.distinct
        && distinct.ceil() < listed
    {
        let [listed, distinct] = apart([listed, distinct]);
        let message =
            format!("{listed} common values are more than its {distinct} distinct values");
        return Err(Error::input(message));
    }
    Ok(())
}

fn set_skew(column: &mut ColumnStatistics, ty: DataType, skew: f64) -> Result<()> {
    let distinct = column
        .distinct
        .ok_or_else(|| Error::input("a skew needs the number of distinct values"))?;
    let wanted = (distinct as usize).min(SKEWED_VALUES);
    let mut values: Vec<Value> = Vec::new();
    let known = column.common.iter().map(|common| common.value.clone());
    for value in known.chain(successive_values(column, ty).take(2 * wanted)) {
        if values.len() < wanted && !values.contains(&value) {
            values.push(value);
        }
    }
    let first = (1.0 - column.null_fraction.unwrap_or(0.0)) / harmonic(distinct, skew);
    let common = |(value, rank)| CommonValue {
        value,
        fraction: first * libm::pow(f64::from(rank), -skew),
    };
    column.common = values.into_iter().zip(1u32..).map(common).collect();
    Ok(())
}

/// Values to stand for a column's own where too few are known: upward from its least.
fn successive_values(column: &ColumnStatistics, ty: DataType) -> impl Iterator<Item = Value> {
    let min = column.min.as_ref().and_then(Value::as_f64);
    let start = min.map_or(1, |min| min as i64);
    (0..i64::MAX).map_while(move |step| {
        let n = start.checked_add(step)?;
        match ty {
            DataType::Enum(definition) => Value::parse(definition.labels.get(step as usize)?, ty),
            DataType::Uuid => Value::parse(&format!("{n:032x}"), ty),
            DataType::Time(_) => Value::parse(&format!("{}:{}", step / 60, step % 60), ty),
            _ if ty.is_temporal() => i32::try_from(n).ok().map(Value::Date),
            _ => Value::parse(&n.to_string(), ty),
        }
    })
}

/// The sum of 1/k^skew for k up to `count`; beyond the listed values, by its integral.
fn harmonic(count: f64, skew: f64) -> f64 {
    let listed = (count as usize).clamp(1, SKEWED_VALUES);
    let head: f64 = (1..=listed).map(|rank| libm::pow(rank as f64, -skew)).sum();
    let (from, to) = (listed as f64 + 0.5, count.max(1.0) + 0.5);
    if (skew - 1.0).abs() < 1e-9 {
        return head + libm::log(to / from);
    }
    head + (libm::pow(to, 1.0 - skew) - libm::pow(from, 1.0 - skew)) / (1.0 - skew)
}
