//! Implicit casts. Constants adapt to the columns that they meet, so that a filter keeps its bare column.

use plan::function::Signature;
use plan::{Comparison, DataType, Error, Expr, ExprKind, Result, ScalarFunction, Value};

/// A parameter or an unknown function, whose type is whatever its context needs.
pub(super) fn is_unknown(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Parameter(_) | ExprKind::Opaque(_)) && expr.ty == DataType::Opaque
}

/// Like a quoted literal, which may spell a value of any type.
pub(super) fn is_adaptable(expr: &Expr) -> bool {
    is_unknown(expr) || expr.ty == DataType::Text && expr.as_literal().is_some()
}

/// An explicit cast. One of a literal is done at once, so that a bad one is reported at its place.
pub(super) fn cast(expr: Expr, ty: DataType) -> Result<Expr> {
    use DataType::*;
    if expr.ty == ty {
        return Ok(expr);
    }
    if is_unknown(&expr) {
        return Ok(Expr::new(expr.kind.clone(), expr.args.iter().cloned(), ty));
    }
    let possible = match (expr.ty, ty) {
        (Null | Text | Opaque, _) | (_, Text | Opaque) => true,
        (Boolean, other) | (other, Boolean) => other.is_numeric(),
        (from, to) => DataType::common(from, to).is_some(),
    };
    if !possible {
        return Err(Error::input(format!("cannot cast {} to {ty}", expr.ty)));
    }
    let value = match expr.as_literal() {
        None => return Ok(expr.cast(ty)),
        Some(Value::Null) => Value::Null,
        Some(Value::Text(text)) => {
            Value::parse(text, ty).ok_or_else(|| Error::input(format!("'{text}' is not a valid {ty}")))?
        }
        Some(value) => match exactly(value, ty) {
            Some(value) => value,
            None => return Ok(expr.cast(ty)),
        },
    };
    Ok(Expr::literal(value, ty))
}

/// A number or date as a value of another type, if nothing is lost.
fn exactly(value: &Value, ty: DataType) -> Option<Value> {
    if let (Value::Date(days), DataType::Timestamp) = (value, ty) {
        return Some(Value::Timestamp(i64::from(*days) * plan::temporal::DAY));
    }
    let (digits, scale) = value.as_decimal()?;
    if ty == DataType::Double {
        return value.as_f64().map(Value::Double);
    }
    let (low, high) = ty.exact_range().filter(|_| scale <= ty.scale())?;
    let digits =
        plan::decimal::rescale(digits, scale, ty.scale()).filter(|digits| (low..=high).contains(digits))?;
    Some(if ty.is_integer() { Value::Int(digits as i64) } else { Value::Decimal(digits, ty.scale()) })
}

/// A cast that needs no asking for.
pub(super) fn implicit(expr: Expr, ty: DataType) -> Result<Expr> {
    if is_adaptable(&expr) || expr.ty == DataType::Opaque || DataType::common(expr.ty, ty) == Some(ty) {
        return cast(expr, ty);
    }
    Err(Error::input(format!("expected {ty}, found {}", expr.ty)))
}

/// As in MySQL and SQLite, an integer is true unless it is 0.
pub(super) fn condition(expr: Expr) -> Result<Expr> {
    if expr.ty.is_integer() {
        let zero = Expr::literal(Value::Int(0), expr.ty);
        return Ok(Expr::compare(Comparison::NotEqual, expr, zero));
    }
    implicit(expr, DataType::Boolean)
}

pub(super) fn common_type(exprs: &[Expr]) -> Result<DataType> {
    let mut ty = DataType::Null;
    for expr in exprs.iter().filter(|expr| !is_adaptable(expr)) {
        ty = match (DataType::common(ty, expr.ty), ty, expr.ty) {
            (Some(common), ..) | (_, DataType::Opaque, common) | (_, common, DataType::Opaque) => common,
            _ => {
                return Err(
                    Error::input(format!("{ty} and {} do not mix", expr.ty)).with_hint("cast one of them")
                );
            }
        };
    }
    let adaptable = || exprs.iter().filter(|expr| is_adaptable(expr));
    Ok(match ty {
        DataType::Null if adaptable().any(|expr| expr.ty == DataType::Text) => DataType::Text,
        DataType::Null if adaptable().next().is_some() => DataType::Opaque,
        _ => ty,
    })
}

/// Casts all to the type that they have in common.
pub(super) fn unify(exprs: Vec<Expr>) -> Result<(Vec<Expr>, DataType)> {
    let ty = common_type(&exprs)?;
    Ok((exprs.into_iter().map(|expr| cast(expr, ty)).collect::<Result<_>>()?, ty))
}

pub(super) fn coalesce(args: Vec<Expr>) -> Result<Expr> {
    let (mut args, ty) = unify(args)?;
    Ok(if args.len() == 1 { args.remove(0) } else { Expr::new(ExprKind::Coalesce, args, ty) })
}

/// Like `unify`, for operands that are only compared: integer widths may differ, and literals adapt.
pub(super) fn comparable(mut exprs: Vec<Expr>) -> Result<Vec<Expr>> {
    if exprs.iter().all(|expr| expr.ty == exprs[0].ty) {
        return Ok(exprs);
    }
    let anchor = exprs.iter().find(|expr| expr.as_literal().is_none()).unwrap_or(&exprs[0]).ty;
    for expr in &mut exprs {
        let adapted = match (expr.as_literal(), anchor) {
            (Some(Value::Int(bit @ (0 | 1))), DataType::Boolean) => Some(Value::Boolean(*bit == 1)),
            (Some(Value::Boolean(bit)), _) => exactly(&Value::Int((*bit).into()), anchor),
            // A quoted number keeps all of its digits, whatever it is compared with.
            (Some(Value::Text(text)), _) if anchor.whole_digits().is_some() && expr.ty == DataType::Text => {
                let number = super::literal::number(text.trim())?;
                *expr = number;
                expr.as_literal().and_then(|value| exactly(value, anchor))
            }
            (Some(value), _) => exactly(value, anchor),
            (None, _) => None,
        };
        if let Some(value) = adapted {
            *expr = Expr::literal(value, anchor);
        }
    }
    let ty = common_type(&exprs).map_err(|error| error.within("cannot compare"))?;
    exprs
        .into_iter()
        .map(|expr| if ty.is_integer() && expr.ty.is_integer() { Ok(expr) } else { cast(expr, ty) })
        .collect()
}

pub(super) fn compare(comparison: Comparison, left: Expr, right: Expr) -> Result<Expr> {
    Ok(Expr::new(ExprKind::Compare(comparison), comparable(vec![left, right])?, DataType::Boolean))
}

/// Casts arguments to the signature that takes them, and gives its result's type.
pub(super) fn arguments(
    name: &str,
    args: Vec<Expr>,
    signature: &dyn Fn(&[DataType]) -> Option<Signature>,
) -> Result<(Vec<Expr>, DataType)> {
    let is_open = |arg: &Expr| is_adaptable(arg) || arg.ty == DataType::Opaque;
    let mut failure = None;
    for guess in [None, Some(DataType::Null), Some(DataType::Interval)] {
        let types: Vec<_> = args.iter().map(|arg| guess.filter(|_| is_open(arg)).unwrap_or(arg.ty)).collect();
        let Some(Signature { arguments, result }) = signature(&types) else { continue };
        match args.iter().zip(arguments).map(|(arg, ty)| cast(arg.clone(), ty)).collect() {
            Ok(args) => return Ok((args, result)),
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    Err(failure.unwrap_or_else(|| {
        let types: Vec<_> = args.iter().map(|arg| arg.ty.to_string()).collect();
        Error::input(format!("{name} cannot be applied to ({})", types.join(", ")))
    }))
}

pub(super) fn call(function: ScalarFunction, args: Vec<Expr>) -> Result<Expr> {
    let name = function.infix().unwrap_or_else(|| function.name());
    // A type that we do not model may have its own meaning for the name.
    let foreign = args.iter().any(|arg| arg.ty == DataType::Opaque && !is_unknown(arg));
    let types: Vec<_> = args.iter().map(|arg| arg.ty).collect();
    if foreign && function.signature(&types).is_none() {
        return Ok(opaque(name, args));
    }
    let (args, ty) = arguments(name, args, &|types| function.signature(types))?;
    // `round(2.567, 2)` is 2.57, not 2.570.
    let places = args
        .get(1)
        .and_then(Expr::as_literal)
        .filter(|_| matches!(function, ScalarFunction::Round | ScalarFunction::Trunc));
    let shown = match (places, ty.whole_digits()) {
        (Some(&Value::Int(places)), Some(whole)) if places < ty.scale().into() => {
            DataType::decimal(whole, places.max(0) as u8)
        }
        _ => ty,
    };
    Ok(Expr::new(ExprKind::Call(function), args, ty).cast(shown))
}

pub(super) fn opaque(name: &str, args: Vec<Expr>) -> Expr {
    Expr::new(ExprKind::Opaque(name.into()), args, DataType::Opaque)
}
