//! Numbers, strings, typed literals and parameters.

use plan::types::MAX_PRECISION;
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

/// Exact wherever the digits fit.
pub(super) fn number(written: &str) -> Result<Expr> {
    if let Ok(integer) = written.parse() {
        return Ok(of(Value::Int(integer)));
    }
    let written = written.replace('_', "");
    let scale = written.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let exact = (!written.contains(['e', 'E']) && scale < MAX_PRECISION.into())
        .then(|| Value::parse(&written, DataType::decimal(MAX_PRECISION, scale as u8)))
        .flatten();
    let value =
        written.parse().ok().map(Value::Int).or(exact).or_else(|| Value::parse(&written, DataType::Double));
    value.map(of).ok_or_else(|| Error::input(format!("'{written}' is not a valid number")))
}

impl<'a> Binder<'a> {
    pub(super) fn literal(&mut self, value: &ast::Value) -> Result<Expr> {
        use ast::Value::*;
        Ok(match value {
            Null => Expr::null(DataType::Null),
            Boolean(value) => Expr::boolean(*value),
            Number(digits, _) => number(digits)?,
            SingleQuotedString(value) | DoubleQuotedString(value) | NationalStringLiteral(value) => {
                text(value)
            }
            EscapedStringLiteral(value) | UnicodeStringLiteral(value) => text(value),
            DollarQuotedString(quoted) => text(&quoted.value),
            // Bytes and bits are kept as PostgreSQL prints them.
            HexStringLiteral(digits) => {
                Expr::literal(format!("\\x{}", digits.to_lowercase()).as_str().into(), DataType::Opaque)
            }
            SingleQuotedByteStringLiteral(bits) => text(bits),
            Placeholder(name) => {
                self.shared.parameters += usize::from(name == "?");
                let name = if name == "?" { format!("${}", self.shared.parameters) } else { name.clone() };
                Expr::new(ExprKind::Parameter(name.into()), [], DataType::Opaque)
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
            leading_precision: _,
            fractional_seconds_precision: _,
        } = interval;
        super::refuse(&[(last_field.is_some(), "INTERVAL … TO")])?;
        let value = self.expr(value)?;
        match leading_field {
            Some(unit) => intervals_of(value, &unit.to_string()),
            None => coerce::cast(value, DataType::Interval),
        }
    }
}

pub(super) fn intervals_of(count: Expr, unit: &str) -> Result<Expr> {
    if let Some(count) = count.as_literal().filter(|count| !count.is_null()) {
        return coerce::cast(text(&format!("{count} {unit}")), DataType::Interval);
    }
    let unit = Interval::parse(&format!("1 {unit}"))
        .ok_or_else(|| Error::input(format!("{unit} is not a unit of time")))?;
    coerce::call(
        ScalarFunction::Multiply,
        vec![coerce::cast(count, DataType::Double)?, of(Value::Interval(unit))],
    )
}

/// SQLite dumps control characters as `unistr('a\u000ab')`.
pub(super) fn unicode_escapes(escaped: &str) -> Result<Expr> {
    let unescape = |part: &str| {
        let mut pieces = part.split("\\u");
        pieces.clone().skip(1).try_fold(pieces.next()?.to_owned(), |done, piece| {
            let (code, rest) = piece.split_at_checked(4)?;
            Some(format!("{done}{}{rest}", char::from_u32(u32::from_str_radix(code, 16).ok()?)?))
        })
    };
    let parts: Option<Vec<_>> = escaped.split("\\\\").map(unescape).collect();
    Ok(text(&parts.ok_or_else(|| Error::input("expected four hexadecimal digits after \\u"))?.join("\\")))
}
