//! Values as text, in the form that PostgreSQL gives them.

use std::fmt;

use super::Value;
use crate::temporal::{self, Detail};
use crate::{Numeric, number, quote};

impl Value {
    /// The value as a literal.
    pub fn to_sql(&self) -> String {
        let quoted = || quote::string(&self.to_string());
        match self {
            Value::Text(_) | Value::Char(_) | Value::Enum(..) => quoted(),
            Value::Null | Value::Boolean(_) | Value::Int(_) => self.to_string(),
            Value::Decimal(number) if number.is_finite() => self.to_string(),
            Value::Real(number) if number.is_finite() => self.to_string(),
            Value::Double(number) if number.is_finite() => self.to_string(),
            Value::Decimal(_) | Value::Real(_) | Value::Double(_) => {
                format!("CAST({} AS {})", quoted(), self.data_type())
            }
            _ => format!("{} {}", self.data_type(), quoted()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Value::Null => f.write_str("NULL"),
            Value::Boolean(b) => write!(f, "{b}"),
            Value::Int(n) => write!(f, "{n}"),
            Value::Decimal(ref number) => number.fmt(f),
            Value::Real(n) => write_float(f, n, [n.next_down(), n.next_up()], f32::DIGITS),
            Value::Double(n) => write_float(f, n, [n.next_down(), n.next_up()], f64::DIGITS),
            Value::Money(cents) => {
                let (sign, cents) = (if cents < 0 { "-" } else { "" }, cents.unsigned_abs());
                let dollars = number::with_commas(&(cents / 100).to_string());
                write!(f, "{sign}${dollars}.{:02}", cents % 100)
            }
            Value::Text(ref text) | Value::Char(ref text) => f.write_str(text),
            Value::Date(days) => {
                temporal::write_timestamp(f, temporal::midnight(days), Detail::Date)
            }
            Value::Time(micros) => temporal::write_clock(f, micros.unsigned_abs()),
            Value::Timestamp(micros) => temporal::write_timestamp(f, micros, Detail::Time),
            Value::TimestampTz(micros) => temporal::write_timestamp(f, micros, Detail::Zone),
            Value::Interval(interval) => interval.fmt(f),
            Value::Enum(definition, position) => f.write_str(&definition.labels[position as usize]),
        }
    }
}

/// The shortest digits that read back as the number. One with more than `sure_digits` before its point,
/// or a tiny one, gets an exponent.
fn write_float<F: fmt::Display + fmt::LowerExp + std::str::FromStr + PartialEq + Copy>(
    f: &mut fmt::Formatter<'_>,
    number: F,
    neighbours: [F; 2],
    sure_digits: u32,
) -> fmt::Result {
    let mut scientific = format!("{number:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else {
        return f.write_str(&scientific.replace("inf", "Infinity"));
    };
    let mut places = mantissa.matches(char::is_numeric).count();
    let exponent = exponent.parse().unwrap_or(0);
    let is_positional = (-4..sure_digits as i32).contains(&exponent);
    // Between two spellings that are equally near, the shortest form rounds up, and PostgreSQL to even.
    if places > sure_digits as usize {
        let to_even = format!("{number:.*e}", places - 1);
        if to_even != scientific && to_even.parse().is_ok_and(|read: F| read == number) {
            if is_positional {
                return write!(f, "{number:.*}", (places as i32 - 1 - exponent) as usize);
            }
            scientific = to_even;
        }
    }
    if is_positional {
        return write!(f, "{number}");
    }
    let is_tied = |written: &str| neighbours.iter().any(|&n| is_midway(written, number, n));
    while exponent > 0 && is_tied(&scientific) {
        scientific = format!("{number:.places$e}");
        places += 1;
    }
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    write!(f, "{mantissa}e{:+03}", exponent.parse().unwrap_or(0))
}

/// Digits that lie exactly between two large floats read back as either, so PostgreSQL writes more.
fn is_midway<F: fmt::Display>(written: &str, number: F, neighbour: F) -> bool {
    let exact = |text: &str| Numeric::parse(text).unwrap_or_default();
    let [number, neighbour] = [number, neighbour].map(|float| exact(&format!("{float:.4}")));
    exact(written).plus(&exact(written)) == number.plus(&neighbour)
}
