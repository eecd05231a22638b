//! A column's distribution as bars of equal width, which is how people expect to see and drag it.

use optimizer::estimate::histogram_share;
use plan::statistics::ColumnStatistics;
use plan::{Comparison, DataType, Value};
use serde::Serialize;
use ts_rs::TS;

pub const MOST_BARS: usize = 20;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Bars {
    /// One more than there are bars, from the least value to the greatest.
    #[serde(serialize_with = "as_text")]
    #[ts(as = "Vec<String>")]
    pub edges: Vec<Value>,
    /// The fraction of all rows in each.
    pub heights: Vec<f64>,
}

fn as_text<S: serde::Serializer>(values: &[Value], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(Value::to_string))
}

/// The value of a type that is nearest to a place on its number line.
fn value_at(place: f64, ty: DataType) -> Option<Value> {
    match ty {
        DataType::Date | DataType::Enum(_) => Some(Value::from_stored(place.round() as i64, ty)),
        DataType::Time(_) | DataType::Timestamp(_) | DataType::TimestampTz(_) => {
            let seconds = (place * 86_400.0).round() as i64;
            let micros = seconds.saturating_mul(plan::temporal::SECOND);
            Some(Value::from_stored(micros, ty))
        }
        _ if ty.is_numeric() || ty == DataType::Money => {
            let text = match ty.fixed_scale() {
                Some(scale) => format!("{place:.0$}", usize::from(scale)),
                None => place.to_string(),
            };
            Value::parse(&text, ty)
        }
        _ => None,
    }
}

impl Bars {
    /// `None` for a column without bounds, or whose values do not lie on a line.
    pub fn of(column: &ColumnStatistics, ty: DataType) -> Option<Bars> {
        let (min, max) = column.bounds()?;
        let (low, high) = (min.as_f64()?, max.as_f64()?);
        let mut edges = vec![min.clone()];
        for step in 1..MOST_BARS {
            let place = low + (high - low) * step as f64 / MOST_BARS as f64;
            edges.push(value_at(place, ty)?);
        }
        edges.push(max.clone());
        edges.dedup();
        if edges.len() < 2 || !(high - low).is_finite() {
            return None;
        }
        let (mut heights, mut below) = (Vec::new(), 0.0);
        for edge in &edges[1..] {
            let even = || edge.as_f64().map_or(0.0, |at| (at - low) / (high - low));
            let mut up_to = column.other_fraction();
            if edge != max {
                up_to *=
                    histogram_share(column, Comparison::LessOrEqual, edge).unwrap_or_else(even);
            }
            for common in column.common.iter().filter(|common| common.value <= *edge) {
                up_to += common.fraction;
            }
            heights.push((up_to - below).max(0.0));
            below = up_to;
        }
        Some(Bars { edges, heights })
    }

    /// Each bar's rows for each value that it spans, since whole values do not divide evenly among bars.
    pub fn densities(&self) -> Vec<f64> {
        let mut densities = Vec::new();
        for (bar, height) in self.heights.iter().enumerate() {
            let (low, high) = (&self.edges[bar], &self.edges[bar + 1]);
            let ends = low.as_f64().zip(high.as_f64());
            let mut width = ends.map_or(1.0, |(low, high)| high - low);
            // The first bar holds its lower edge too.
            if bar == 0 && matches!(low, Value::Int(_) | Value::Date(_) | Value::Enum(..)) {
                width += 1.0;
            }
            densities.push(height / width);
        }
        densities
    }

    /// Where a value lies, from 0 at the first edge to 1 at the last, with every bar as wide as the next.
    pub fn place(&self, value: &Value) -> Option<f64> {
        let edges_below = self.edges.partition_point(|edge| edge < value);
        let bar = edges_below.clamp(1, self.heights.len()) - 1;
        let (low, high) = (self.edges[bar].as_f64()?, self.edges[bar + 1].as_f64()?);
        let within = ((value.as_f64()? - low) / (high - low)).clamp(0.0, 1.0);
        Some((bar as f64 + within) / self.heights.len() as f64)
    }
}
