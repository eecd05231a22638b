//! A value of an INSERT, as its column would store it.

use plan::{ColumnDefinition, DataType, Error, Expr, Result, Typing, Value};
use sqlparser::ast;

use super::{Binder, coerce, flexible, literal, settings};
use crate::syntax::Flavor;

impl Binder<'_> {
    /// A flexible column's value keeps a type of its own, for the column to make room for.
    pub(super) fn assigned(
        &mut self,
        value: Expr,
        written: &ast::Expr,
        column: &ColumnDefinition,
    ) -> Result<Expr> {
        if let Some(text) = value.as_literal().and_then(Value::as_str) {
            // MySQL's stand-in for a missing date.
            if self.tokens.flavor == Flavor::MySql
                && column.ty.is_temporal()
                && text.starts_with("0000-00-00")
            {
                return Ok(Expr::null(column.ty));
            }
            let is_escaped = || self.tokens.written(written).starts_with(['e', 'E']);
            let has_backslash = text.contains('\\') && !is_escaped();
            settings::check_input(self.catalog.configuration(), text, column.ty, has_backslash)?;
        }
        if let Typing::Flexible { affinity, .. } = column.typing
            && value.as_literal().is_some()
        {
            let constant = vector::eval::constant(&value)?;
            return Ok(flexible::with_affinity(constant, value.ty, affinity));
        }
        if let Some(moment) = self.relative_moment(&value, column.ty)? {
            return Ok(moment);
        }
        let value = match self.tokens.flavor {
            Flavor::Standard => value,
            _ => with_bytes_read(value, column)?,
        };
        match column.typing {
            Typing::Flexible { .. } => Ok(value),
            _ => coerce::cast(value, column.ty),
        }
    }
}

/// MySQL and SQL Server pass freely between strings, bytes and bits, where PostgreSQL would read an escape.
fn with_bytes_read(value: Expr, column: &ColumnDefinition) -> Result<Expr> {
    let Some(Value::Text(text)) = value.as_literal() else {
        return Ok(value);
    };
    let digits = |digits: &str, radix| u64::from_str_radix(digits, radix).ok();
    let bytes: Vec<u8> = match value.ty {
        DataType::Opaque("bit") => return number(digits(&format!("0{text}"), 2), column),
        DataType::Bytes if column.ty != DataType::Bytes && !column.ty.is_opaque() => {
            let byte = |at: usize| Some(digits(&text[at..at + 2], 16)? as u8);
            (2..text.len()).step_by(2).filter_map(byte).collect()
        }
        DataType::Text if column.ty == DataType::Bytes || column.typing == Typing::Bits => {
            text.as_bytes().to_vec()
        }
        _ => return Ok(value),
    };
    if column.ty == DataType::Bytes {
        return Ok(Expr::literal(Value::bytes(&bytes), DataType::Bytes));
    }
    if column.ty == DataType::Boolean || column.ty.is_numeric() {
        let append = |high: u64, &byte: &u8| Some(high.checked_mul(256)? + u64::from(byte));
        return number(bytes.iter().try_fold(0, append), column);
    }
    let not_text = |_| Error::input(format!("the value for {} is not UTF-8", column.name));
    Ok(literal::text(&String::from_utf8(bytes).map_err(not_text)?))
}

fn number(bits: Option<u64>, column: &ColumnDefinition) -> Result<Expr> {
    let Some(bits) = bits else {
        let message = format!("the value for {} has more than 64 bits", column.name);
        return Err(Error::input(message));
    };
    Ok(literal::text(&bits.to_string()))
}
