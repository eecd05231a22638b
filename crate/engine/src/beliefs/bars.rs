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
            Some(Value::from_stored(
                ((place * 86_400.0).round() as i64).saturating_mul(plan::temporal::SECOND),
                ty,
            ))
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
        let inner = (1..MOST_BARS)
            .map(|step| value_at(low + (high - low) * step as f64 / MOST_BARS as f64, ty));
        let mut edges: Vec<Value> = [Some(min.clone())]
            .into_iter()
            .chain(inner)
            .chain([Some(max.clone())])
            .collect::<Option<_>>()?;
        edges.dedup();
        if edges.len() < 2 || !(high - low).is_finite() {
            return None;
        }
        let other = column.other_fraction();
        let up_to = |edge: &Value| {
            let even = || edge.as_f64().map_or(0.0, |at| (at - low) / (high - low));
            let share = if edge == max {
                1.0
            } else {
                histogram_share(column, Comparison::LessOrEqual, edge).unwrap_or_else(even)
            };
            column
                .common
                .iter()
                .filter(|common| common.value <= *edge)
                .fold(other * share, |sum, common| sum + common.fraction)
        };
        let mut below = 0.0;
        let heights = edges[1..]
            .iter()
            .map(up_to)
            .map(|all| (all - std::mem::replace(&mut below, all)).max(0.0))
            .collect();
        Some(Bars { edges, heights })
    }

    /// Each bar's rows for each value that it spans, since whole values do not divide evenly among bars.
    pub fn densities(&self) -> Vec<f64> {
        let whole = matches!(
            self.edges[0],
            Value::Int(_) | Value::Date(_) | Value::Enum(..)
        );
        let width = |bar: usize| {
            let span = self.edges[bar + 1]
                .as_f64()
                .zip(self.edges[bar].as_f64())
                .map_or(1.0, |(high, low)| high - low);
            // The first bar holds its lower edge too.
            span + f64::from(whole && bar == 0)
        };
        self.heights
            .iter()
            .enumerate()
            .map(|(bar, height)| height / width(bar))
            .collect()
    }

    /// Where a value lies, from 0 at the first edge to 1 at the last, with every bar as wide as the next.
    pub fn place(&self, value: &Value) -> Option<f64> {
        let bar = self
            .edges
            .partition_point(|edge| edge < value)
            .clamp(1, self.heights.len())
            - 1;
        let (low, high) = (self.edges[bar].as_f64()?, self.edges[bar + 1].as_f64()?);
        Some(
            (bar as f64 + ((value.as_f64()? - low) / (high - low)).clamp(0.0, 1.0))
                / self.heights.len() as f64,
        )
    }
}
