//! The statistics that ship with each dataset, so that planning never waits for rows.
//!
//! They are ANALYZE's, at the dataset's default scale. Analyzing at half that scale too tells how
//! each figure grows, and so what it is at any other.
//!
//! The file is tab-separated. A table's line has its name, rows and their growth. A column's has
//! its name, distinct values, their growth, the growth of the values themselves, NULLs, width,
//! correlation and bounds. Four lists follow, a line each: common values, their counts, the histogram, and its cells in the
//! shipped rows, which are all of a lookup table's or the most referenced of a larger one's.
//! A growth `g` means that the figure is proportional to `scale^g`.

use std::sync::Arc;

use plan::statistics::{ColumnStatistics, CommonValue, Sample};
use plan::vector::Vector;
use plan::{Catalog, DataType, Facts, Result, Statistics, Value};

use super::{Dataset, Generator, Recipe};
use crate::analyze::{add_popular_rows, analyze, exact_facts};

/// Tables up to this size ship whole, as their own sample.
const LOOKUP_ROWS: usize = 50;
const POPULAR_ROWS: usize = 100;
/// A histogram of texts longer than this, such as comments and checksums, keeps every tenth bound.
const LONG_TEXT: usize = 22;

impl Dataset {
    /// The shipped statistics, as stored.
    pub fn statistics_file(self) -> &'static str {
        match self {
            Dataset::Shop => include_str!("shop/statistics.tsv"),
            Dataset::Tpch => include_str!("tpch/statistics.tsv"),
            Dataset::Movies => include_str!("movies/statistics.tsv"),
        }
    }

    /// Generates and analyzes the rows, and returns what `statistics_file` should hold.
    pub fn gather_statistics_file(self, catalog: &Catalog) -> Result<String> {
        let generate = |scale| -> Result<_> {
            Ok(Generator::new(Recipe::new(self, Some(scale))?, catalog)?.finish())
        };
        let tables = generate(self.default_scale())?;
        let halves = generate(self.default_scale() / 2.0)?;
        let mut statistics = Statistics::default();
        for (definition, table) in catalog.tables().iter().zip(&tables) {
            statistics.set(definition.id, analyze(table).0);
        }
        let mut lines = Vec::new();
        for ((definition, table), half) in catalog.tables().iter().zip(&tables).zip(&halves) {
            add_popular_rows(definition, table, catalog, &mut statistics);
            let (whole, half) = (&*statistics.table_mut(definition.id), analyze(half).0);
            let (name, rows) = (&definition.name, table.rows());
            let shipped = if rows <= LOOKUP_ROWS {
                &whole.sample
            } else {
                &whole.popular
            };
            lines.push(format!("{name}\t{rows}\t{}", growth(whole.rows, half.rows)));
            for (position, definition) in definition.columns.iter().enumerate() {
                let (column, half) = (&whole.columns[position], &half.columns[position]);
                let (name, common) = (&definition.name, column.common.iter());
                lines.push(format!("{name}\t{}", summary(column, half, rows)));
                lines.push(list(common.clone().map(|common| &common.value)));
                lines.push(list(common.map(|own| (own.fraction * rows as f64).round())));
                lines.push(list(thinned(&column.histogram)));
                lines.push(list(shipped.iter().flat_map(|rows| {
                    rows.columns[position].values().take(POPULAR_ROWS)
                })));
            }
        }
        Ok(lines.join("\n") + "\n")
    }
}

fn growth(whole: Option<f64>, half: Option<f64>) -> f64 {
    let exponent = whole.zip(half).map_or(0.0, |(whole, half)| {
        libm::log2(whole.max(1.0) / half.max(1.0))
    });
    (exponent.clamp(0.0, 1.0) * 10.0).round() / 10.0
}

fn summary(column: &ColumnStatistics, half: &ColumnStatistics, rows: usize) -> String {
    let greatest = |column: &ColumnStatistics| match column.max {
        Some(Value::Int(greatest)) => Some(greatest as f64),
        _ => None,
    };
    let figures = [
        column.distinct.unwrap_or_default(),
        growth(column.distinct, half.distinct),
        growth(greatest(column), greatest(half)).round(),
        (column.null_fraction.unwrap_or_default() * rows as f64).round(),
        rounded(column.width, 100.0),
        rounded(column.correlation, 10_000.0),
    ];
    let figures = figures.map(Value::Double);
    list(figures.iter().chain(&column.min).chain(&column.max))
}

/// To a whole number of `parts`. Adding 0 takes the sign from a negative zero.
fn rounded(figure: Option<f64>, parts: f64) -> f64 {
    (figure.unwrap_or_default() * parts).round() / parts + 0.0
}

fn thinned(histogram: &[Value]) -> impl Iterator<Item = &Value> {
    let texts = histogram.iter().filter_map(Value::as_str);
    let length: usize = texts.map(str::len).sum();
    let is_long = length > LONG_TEXT * histogram.len() && histogram.len() % 10 == 1;
    histogram.iter().step_by(if is_long { 10 } else { 1 })
}

fn list<T: ToString>(items: impl Iterator<Item = T>) -> String {
    let fields: Vec<_> = items.map(|item| item.to_string()).collect();
    fields.join("\t")
}

fn fields(line: Option<&str>) -> impl Iterator<Item = &str> {
    line.unwrap_or_default().split_terminator('\t')
}

fn numbers<'a, const N: usize>(fields: &mut impl Iterator<Item = &'a str>) -> [f64; N] {
    let mut next = || fields.next()?.parse().ok();
    std::array::from_fn(|_| next().unwrap_or_default())
}

fn values<'a>(fields: impl Iterator<Item = &'a str>, ty: DataType) -> impl Iterator<Item = Value> {
    fields.filter_map(move |field| match field {
        "NULL" => Some(Value::Null),
        _ => Value::parse(field, ty),
    })
}

impl Recipe {
    /// The shipped statistics at this scale. They are facts too where nothing had to be scaled.
    pub fn statistics(self, catalog: &Catalog) -> (Statistics, Facts) {
        let factor = self.scale / self.dataset.default_scale();
        let (mut statistics, mut facts) = (Statistics::default(), Facts::default());
        let mut lines = self.dataset.statistics_file().lines();
        for table in catalog.tables() {
            let [shipped_rows, row_growth] = numbers(&mut fields(lines.next()).skip(1));
            let rows = (shipped_rows * libm::pow(factor, row_growth))
                .round()
                .max(1.0);
            let (mut columns, mut sample) = (Vec::new(), Vec::new());
            for definition in &table.columns {
                let mut column = read_column(&mut lines, definition.ty, shipped_rows, factor);
                column.distinct = column.distinct.map(|distinct| distinct.min(rows));
                columns.push(Arc::new(column));
                let cells: Vec<_> = values(fields(lines.next()), definition.ty).collect();
                sample.push(Vector::from_values(definition.ty, &cells));
            }
            if factor == 1.0 {
                facts.set(table.id, exact_facts(rows as u64, &columns));
            }
            let known = statistics.table_mut(table.id);
            (known.rows, known.columns) = (Some(rows), columns);
            let sample = Sample {
                rows: sample[0].len(),
                columns: sample,
            };
            if sample.rows > 0 && shipped_rows as usize <= LOOKUP_ROWS {
                known.sample = Some(Arc::new(sample));
            } else if sample.rows > 0 && factor == 1.0 {
                known.popular = Some(Arc::new(sample));
            }
        }
        (statistics, facts)
    }
}

fn read_column(
    lines: &mut std::str::Lines,
    ty: DataType,
    rows: f64,
    factor: f64,
) -> ColumnStatistics {
    let mut summary = fields(lines.next()).skip(1);
    let [
        distinct,
        distinct_growth,
        value_growth,
        nulls,
        width,
        correlation,
    ] = numbers(&mut summary);
    let stretch = libm::pow(factor, value_growth);
    let stretched = |value| match value {
        Value::Int(key) if key > 1 => Value::Int((key as f64 * stretch).ceil() as i64),
        other => other,
    };
    let mut bounds = values(summary, ty).map(stretched);
    let common =
        values(fields(lines.next()), ty).zip(fields(lines.next()).flat_map(str::parse::<f64>));
    let common = common.map(|(value, count)| CommonValue {
        value,
        fraction: count / rows,
    });
    ColumnStatistics {
        distinct: Some((distinct * libm::pow(factor, distinct_growth)).round()),
        null_fraction: Some(nulls / rows),
        width: Some(width).filter(|&width| width > 0.0),
        correlation: Some(correlation),
        min: bounds.next(),
        max: bounds.next(),
        // At another scale, other keys are the common ones.
        common: if stretch == 1.0 {
            common.collect()
        } else {
            Vec::new()
        },
        histogram: values(fields(lines.next()), ty).map(stretched).collect(),
        ..ColumnStatistics::default()
    }
}
