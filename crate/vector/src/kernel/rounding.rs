//! `round`, `trunc`, `floor` and `ceil`.

use super::int_at;
use plan::numeric::Rounding;
use plan::{ScalarFunction, Value};

pub(super) fn call(function: ScalarFunction, row: &[Value]) -> Value {
    let rounding = match function {
        ScalarFunction::Round => Rounding::Nearest,
        ScalarFunction::Trunc => Rounding::TowardZero,
        ScalarFunction::Floor => Rounding::Down,
        _ => Rounding::Up,
    };
    match (&row[0], int_at(row, 1)) {
        (Value::Decimal(number), places) => {
            Value::Decimal(number.rounded(places.unwrap_or(0), rounding))
        }
        (&Value::Double(number), Some(places)) => {
            Value::Double(to_places(number, places, rounding))
        }
        (&Value::Double(number), None) => Value::Double(match rounding {
            Rounding::Nearest => number.round_ties_even(),
            Rounding::TowardZero => number.trunc(),
            Rounding::Down => number.floor(),
            Rounding::Up => number.ceil(),
        }),
        _ => Value::Null,
    }
}

/// PostgreSQL has no such function for doubles. DuckDB's takes halves away from zero.
fn to_places(number: f64, places: i64, rounding: Rounding) -> f64 {
    let unit = libm::pow(10.0, places.abs().min(308) as f64);
    let whole = |scaled: f64| match rounding {
        Rounding::Nearest => scaled.round(),
        _ => scaled.trunc(),
    };
    let rounded = if places < 0 {
        whole(number / unit) * unit
    } else {
        whole(number * unit) / unit
    };
    if rounded.is_finite() {
        rounded + 0.0
    } else {
        number
    }
}
