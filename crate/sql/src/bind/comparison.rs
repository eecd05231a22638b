//! The casts that operands need in order to be compared. A constant takes the type of the column that it meets
//! wherever that changes no outcome, so that a filter keeps its bare column.

use plan::{Comparison, DataType, Expr, ExprKind, Result, ScalarFunction, Value};
use vector::kernel;

use super::coerce::{self, adapt, combined_type, is_adaptable};
use super::expr::case;

pub(super) fn compare(comparison: Comparison, left: Expr, right: Expr) -> Result<Expr> {
    test(ExprKind::Compare(comparison), vec![left, right])
}

fn test(kind: ExprKind, operands: Vec<Expr>) -> Result<Expr> {
    Ok(Expr::new(kind, comparable(operands)?, DataType::Boolean))
}

/// The first is compared with each of the others.
pub(super) fn comparable(mut exprs: Vec<Expr>) -> Result<Vec<Expr>> {
    let anchor = exprs
        .iter()
        .find(|expr| expr.as_literal().is_none() && !is_adaptable(expr));
    let anchor = anchor.unwrap_or(&exprs[0]).ty;
    for expr in &mut exprs {
        if let Some(value) = in_other_dialects(expr, anchor) {
            *expr = Expr::literal(value, anchor);
        }
    }
    let compared = |exprs: &[Expr]| {
        combined_type(exprs, DataType::compared).map_err(|error| error.within("cannot compare"))
    };
    let mut ty = compared(&exprs)?;
    if ty == DataType::Null {
        ty = coerce::common_type(&exprs)?;
    } else if exprs.iter().any(is_adaptable) {
        for expr in exprs.iter_mut().filter(|expr| is_adaptable(expr)) {
            *expr = adapt(expr.clone(), ty)?;
        }
        ty = compared(&exprs)?;
    }
    // PostgreSQL casts an integer column to meet 42.0, which keeps it from an index. A rewrite may undo that.
    let casts_column = anchor.is_integer() && !ty.is_integer();
    if !anchor.is_like(ty) && anchor.widens_to(ty) && !casts_column {
        let narrow = |expr| narrowed(expr, ty, anchor.unlimited());
        if let Some(narrowed) = exprs.iter().map(narrow).collect() {
            (exprs, ty) = (narrowed, anchor);
        }
    }
    for expr in &mut exprs {
        if !(expr.ty.is_integer() && ty.is_integer()) {
            *expr = coerce::operand(expr.clone(), ty.unlimited())?;
        }
    }
    Ok(exprs)
}

/// Other engines compare booleans with 0 and 1, and money with plain numbers.
fn in_other_dialects(literal: &Expr, anchor: DataType) -> Option<Value> {
    let value = literal.as_literal()?;
    match (value, anchor) {
        (&Value::Int(bit @ (0 | 1)), DataType::Boolean) => Some(Value::Boolean(bit == 1)),
        (Value::Boolean(_), _) if anchor.fixed_scale().is_some() => {
            kernel::cast_value(value, anchor).ok()
        }
        (_, DataType::Money) if value.as_numeric()?.trimmed().scale() <= 2 => {
            kernel::cast_value(value, anchor).ok()
        }
        _ => None,
    }
}

/// The operand, which would be compared as `wide`, as a `narrow` one that is equal to it.
fn narrowed(expr: &Expr, wide: DataType, narrow: DataType) -> Option<Expr> {
    if expr.ty.is_like(narrow) {
        return Some(expr.clone());
    }
    let compared = kernel::cast_value(expr.as_literal()?, wide).ok()?;
    let value = kernel::cast_value(&compared, narrow).ok()?;
    if value != compared {
        return None;
    }
    Some(Expr::literal(value, narrow))
}

/// `needle IN (items)`. As in PostgreSQL, several constants first take the type that they have in common
/// with the needle, and any other item is compared by itself.
pub(super) fn in_list(needle: Expr, items: Vec<Expr>) -> Result<Expr> {
    let list = |exprs| test(ExprKind::InList, exprs);
    let mut all = [vec![needle], items].concat();
    let is_uniform = !is_adaptable(&all[0]) && all.iter().all(|expr| expr.ty.is_like(all[0].ty));
    if all.len() == 2 || is_uniform {
        return list(all);
    }
    let others: Vec<_> = all.extract_if(1.., |item| item.reads_columns()).collect();
    let needle = all[0].clone();
    let mut tests = Vec::new();
    match coerce::common_type(&all) {
        Ok(ty) if all.len() > 2 => {
            for item in &mut all[1..] {
                // Exact numbers compare alike at any scale, and keeping theirs keeps the column bare.
                if is_adaptable(item) || !ty.is_decimal() {
                    *item = adapt(item.clone(), ty)?;
                }
            }
            tests.push(list(all)?);
        }
        _ if all.len() > 1 => tests.push(list(all)?),
        _ => {}
    }
    for item in others {
        tests.push(compare(Comparison::Equal, needle.clone(), item)?);
    }
    Ok(Expr::or(tests))
}

/// `nullif(value, other)`. Its result is the value as `=` takes it.
pub(super) fn null_if(value: Expr, other: Expr) -> Result<Expr> {
    let is_open = is_adaptable(&value) || value.ty == DataType::Null;
    let both = [value.clone(), other.clone()];
    let ty = combined_type(&both, DataType::compared)?;
    let value = match value.ty {
        _ if ty.is_text() && !ty.is_padded() => coerce::cast(value, DataType::Text)?,
        _ if is_open => adapt(value, coerce::common_type(&both)?)?,
        // These have operators across their widths.
        own if own.is_float() || own.is_temporal() || (own.is_integer() && ty.is_integer()) => {
            value
        }
        own if ty.is_decimal() => {
            coerce::operand(value, own.fixed_scale().map_or(own, DataType::scaled))?
        }
        _ => coerce::cast(value, ty.unlimited())?,
    };
    let compared = comparable(vec![value.clone(), other])?;
    if compared[0].ty.is_like(value.ty) {
        return Ok(Expr::call(ScalarFunction::NullIf, compared, value.ty));
    }
    let equal = Expr::compare(Comparison::Equal, compared[0].clone(), compared[1].clone());
    case(vec![equal], vec![Expr::null(value.ty), value])
}
