//! Numbers, strings, typed literals and parameters.

use plan::value::Interval;
use plan::{DataType, Error, Expr, ExprKind, Result, ScalarFunction, Value};
use sqlparser::ast;

use super::{Binder, coerce};

pub(super) fn of(value: Value) -> Expr {
    let ty = value.data_type();
    Expr::literal(value, ty)
}

pub(super) fn text(text: &str) -> Expr {
    of(text.into())
}

/// The text of a number as it was written.
pub(super) fn digits(written: &ast::Expr) -> Option<&str> {
    let ast::Expr::Value(literal) = written else {
        return None;
    };
    match &literal.value {
        ast::Value::Number(digits, _) => Some(digits),
        _ => None,
    }
}

/// The text of a plain string as it was written.
pub(super) fn string(written: &ast::Expr) -> Option<&str> {
    let ast::Expr::Value(literal) = written else {
        return None;
    };
    match &literal.value {
        ast::Value::SingleQuotedString(text) => Some(text),
        _ => None,
    }
}

/// An integer if it fits one, and otherwise a decimal with the digits that were written.
pub(super) fn number(written: &str) -> Result<Expr> {
    let value = Value::parse(written, DataType::BigInt)
        .or_else(|| Value::parse(written, DataType::Numeric));
    value
        .map(of)
        .ok_or_else(|| Error::input(format!("'{written}' is not a valid number")))
}

impl<'a> Binder<'a> {
    pub(super) fn literal(&mut self, value: &ast::Value) -> Result<Expr> {
        use ast::Value::*;
        Ok(match value {
            Null => Expr::null(DataType::Null),
            Boolean(value) => Expr::boolean(*value),
            Number(digits, _) => number(digits)?,
            SingleQuotedString(value)
            | DoubleQuotedString(value)
            | NationalStringLiteral(value) => text(value),
            EscapedStringLiteral(value) | UnicodeStringLiteral(value) => text(value),
            DollarQuotedString(quoted) => text(&quoted.value),
            HexStringLiteral(digits) => {
                coerce::cast(text(&format!("\\x{digits}")), DataType::Bytes)?
            }
            SingleQuotedByteStringLiteral(bits) => {
                Expr::literal(bits.as_str().into(), DataType::Opaque("bit"))
            }
            Placeholder(name) => {
                let mut name = name.clone();
                if name == "?" {
                    self.shared.parameters += 1;
                    name = format!("${}", self.shared.parameters);
                }
                Expr::new(ExprKind::Parameter(name.into()), [], DataType::UNKNOWN)
            }
            other => return Err(Error::unsupported(format!("the literal {other}"))),
        })
    }

    /// `INTERVAL '3 months'`, `INTERVAL '3' MONTH`, or `INTERVAL n MONTH`.
    pub(super) fn interval(&mut self, interval: &'a ast::Interval) -> Result<Expr> {
        let ast::Interval {
            value,
            leading_field,
            last_field,
            leading_precision,
            fractional_seconds_precision,
        } = interval;
        let value = self.expr(value)?;
        let Some(unit) = leading_field else {
            return coerce::cast(value, DataType::Interval);
        };
        let unit = unit.to_string().to_lowercase();
        let rounds = fractional_seconds_precision.is_some()
            || (unit == "second" && leading_precision.is_some());
        if last_field.is_some() || rounds {
            let name = "INTERVAL with fields or a precision";
            return Ok(coerce::opaque_of(name, vec![value], DataType::Interval));
        }
        let Some(written) = value.as_literal().and_then(Value::as_str) else {
            return intervals_of(value, &unit);
        };
        let Some(read) = Interval::parse_in(written, unit_named(&unit)?) else {
            return Err(Error::input(format!("'{written}' is not a valid INTERVAL")));
        };
        let read = of(Value::Interval(read));
        // The standard's fields drop what is smaller than they are.
        if ["year", "month", "day", "hour", "minute"].contains(&unit.as_str()) {
            let cut = coerce::call(ScalarFunction::DateTrunc, vec![text(&unit), read])?;
            return Ok(of(vector::eval::constant(&cut)?));
        }
        Ok(read)
    }
}

fn unit_named(name: &str) -> Result<Interval> {
    Interval::unit(&name.to_lowercase())
        .ok_or_else(|| Error::input(format!("{name} is not a unit of time")))
}

pub(super) fn intervals_of(count: Expr, unit: &str) -> Result<Expr> {
    let unit = unit_named(unit)?;
    if let Some(count) = count.as_literal()
        && let Some(interval) = Interval::parse_in(&count.to_string(), unit)
    {
        return Ok(of(Value::Interval(interval)));
    }
    let (count, unit) = (
        coerce::cast(count, DataType::Double)?,
        Value::Interval(unit),
    );
    coerce::call(ScalarFunction::Multiply, vec![count, of(unit)])
}

/// SQLite dumps control characters as `unistr('a\u000ab')`.
pub(super) fn unicode_escapes(escaped: &str) -> Result<Expr> {
    let unescape = |part: &str| {
        let mut pieces = part.split("\\u");
        let mut done = pieces.next()?.to_owned();
        for piece in pieces {
            let (code, rest) = piece.split_at_checked(4)?;
            done.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
            done += rest;
        }
        Some(done)
    };
    let parts: Option<Vec<_>> = escaped.split("\\\\").map(unescape).collect();
    let parts = parts.ok_or_else(|| Error::input("expected four hexadecimal digits after \\u"))?;
    Ok(text(&parts.join("\\")))
}
