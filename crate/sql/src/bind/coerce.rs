//! Implicit casts, by PostgreSQL's rules. A quoted literal takes the type that its place needs.

use plan::function::Signature;
use plan::{Comparison, DataType, Error, ErrorKind, Expr, ExprKind, Result, ScalarFunction, Value};
use vector::kernel;

pub(super) use super::comparison::{comparable, compare};
use super::literal;

/// A parameter or an unknown function, whose type is whatever its context needs.
pub(super) fn is_unknown(expr: &Expr) -> bool {
    expr.ty == DataType::UNKNOWN
}

/// Of a type that we do not model or do not know, and no parameter, which could take any.
pub(super) fn is_foreign(expr: &Expr) -> bool {
    expr.ty.is_opaque() && !matches!(expr.kind, ExprKind::Parameter(_))
}

/// Like a quoted literal, which may spell a value of any type.
pub(super) fn is_adaptable(expr: &Expr) -> bool {
    is_unknown(expr) || quoted(expr).is_some()
}

/// The text of a quoted literal. One that was cast to TEXT keeps its cast, and so is none.
fn quoted(expr: &Expr) -> Option<&str> {
    match expr.ty {
        DataType::Text => expr.as_literal()?.as_str(),
        _ => None,
    }
}

/// A cast such as INSERT makes. A quoted literal is read at once, so that a bad one is reported at its place.
pub(super) fn cast(expr: Expr, ty: DataType) -> Result<Expr> {
    if expr.ty == ty {
        return Ok(expr);
    }
    let is_quoted = quoted(&expr).is_some();
    let expr = without_relabeling(expr);
    if is_unknown(&expr) {
        return Ok(with_guessed_type(expr, ty));
    }
    if !expr.ty.casts_to(ty) && !expr.ty.is_opaque() && !ty.is_opaque() {
        if expr.ty == DataType::Bytes || ty == DataType::Bytes {
            let name = format!("a cast from {} to {ty}", expr.ty);
            return Ok(opaque_of(&name, vec![expr], ty));
        }
        return Err(Error::input(format!("cannot cast {} to {ty}", expr.ty)));
    }
    let value = match expr.as_literal() {
        Some(Value::Null) => Some(Value::Null),
        // As a literal, rewrites would compare it as text.
        _ if ty.is_opaque() => None,
        Some(Value::Text(text)) if is_quoted => match Value::read(text, ty) {
            // What we cannot read can still be planned.
            Err(error) if error.kind == ErrorKind::Unsupported => None,
            read => Some(read?),
        },
        Some(value) if expr.ty.is_text() || expr.ty.casts_implicitly_to(ty) => {
            kernel::cast_value(value, ty).ok()
        }
        _ => None,
    };
    Ok(value.map_or_else(|| expr.cast(ty), |value| Expr::literal(value, ty)))
}

fn with_guessed_type(unknown: Expr, ty: DataType) -> Expr {
    let kind = match &unknown.kind {
        // DuckDB's is a test. PostgreSQL's gives arrays, and cannot stand where a test does.
        ExprKind::Opaque(name) if **name == *"regexp_matches" && ty == DataType::Boolean => {
            return call(ScalarFunction::RegexpMatches, unknown.args.to_vec())
                .unwrap_or(unknown.cast(ty));
        }
        ExprKind::Parameter(_) | ExprKind::Opaque(_) => unknown.kind.clone(),
        _ => return unknown.cast(ty),
    };
    Expr::new(kind, unknown.args.iter().cloned(), ty)
}

/// Drops a cast that changes only the name of a type, as from VARCHAR to TEXT. It has done its work once
/// an operator has been chosen, and a filter is better off with its bare column.
fn without_relabeling(expr: Expr) -> Expr {
    match expr.parts() {
        (ExprKind::Cast, [inner])
            if inner.ty.is_like(expr.ty)
                && inner.ty.widens_to(expr.ty)
                && !expr.ty.is_integer() =>
        {
            without_relabeling(inner.clone())
        }
        _ => expr,
    }
}

/// An operand for a place that takes `ty`, or any type that is stored as it is.
pub(super) fn operand(expr: Expr, ty: DataType) -> Result<Expr> {
    let expr = without_relabeling(expr);
    if expr.ty.is_like(ty) && !ty.is_integer() {
        Ok(expr)
    } else {
        cast(expr, ty)
    }
}

/// Gives something adaptable the type that it meets, without that type's limits. A number keeps its own scale.
pub(super) fn adapt(expr: Expr, ty: DataType) -> Result<Expr> {
    let adapted = cast(expr, ty.base())?;
    Ok(match adapted.as_literal() {
        Some(number @ Value::Decimal(_)) => literal::of(number.clone()),
        _ => adapted,
    })
}

/// A cast that needs no asking for.
pub(super) fn implicit(expr: Expr, ty: DataType) -> Result<Expr> {
    if is_adaptable(&expr) || expr.ty.is_opaque() || expr.ty.casts_implicitly_to(ty) {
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
    let ty = combined_type(exprs, DataType::common)?;
    Ok(match ty {
        DataType::Null if exprs.iter().any(is_unknown) => DataType::UNKNOWN,
        DataType::Null if exprs.iter().any(is_adaptable) => DataType::Text,
        _ if exprs.iter().any(is_adaptable) => ty.base(),
        _ => ty,
    })
}

/// What `combine` makes of the types of those that have one.
pub(super) fn combined_type(
    exprs: &[Expr],
    combine: fn(DataType, DataType) -> Option<DataType>,
) -> Result<DataType> {
    let mut ty = DataType::Null;
    let typed = exprs.iter().filter(|expr| !is_adaptable(expr));
    for next in typed.map(|expr| expr.ty) {
        ty = match combine(ty, next) {
            Some(combined) => combined,
            // A type that we do not model may have casts that we do not know.
            None if ty.is_opaque() => ty,
            None if next.is_opaque() => next,
            None => {
                return Err(Error::input(format!("{ty} and {next} do not mix"))
                    .with_hint("cast one of them"));
            }
        };
    }
    Ok(ty)
}

/// Casts all to the type that they have in common.
pub(super) fn unify(exprs: Vec<Expr>) -> Result<(Vec<Expr>, DataType)> {
    let ty = common_type(&exprs)?;
    let exprs = exprs.into_iter().map(|expr| operand(expr, ty));
    Ok((exprs.collect::<Result<_>>()?, ty))
}

pub(super) fn coalesce(args: Vec<Expr>) -> Result<Expr> {
    let (mut args, ty) = unify(args)?;
    if args.len() == 1 {
        return Ok(args.remove(0));
    }
    Ok(Expr::new(ExprKind::Coalesce, args, ty))
}

/// Casts arguments to the signature that takes them, and gives its result's type.
pub(super) fn arguments(
    name: &str,
    mut args: Vec<Expr>,
    signature: &dyn Fn(&[DataType]) -> Option<Signature>,
) -> Result<(Vec<Expr>, DataType)> {
    let choose = |args: &[Expr], open: &dyn Fn(&Expr) -> bool| {
        let given = |arg: &Expr| if open(arg) { DataType::Null } else { arg.ty };
        let types: Vec<_> = args.iter().map(given).collect();
        signature(&types).ok_or_else(|| {
            let types: Vec<_> = args.iter().map(|arg| arg.ty.to_string()).collect();
            let types = types.join(", ");
            Error::input(format!("{name} cannot be applied to ({types})"))
        })
    };
    let mut chosen = choose(&args, &is_adaptable)?;
    if args.iter().any(is_adaptable) {
        for (arg, &ty) in args.iter_mut().zip(&chosen.arguments) {
            if is_adaptable(arg) {
                *arg = adapt(arg.clone(), if ty == DataType::Null { arg.ty } else { ty })?;
            }
        }
        // A number's scale is known only now.
        chosen = choose(&args, &|_| false)?;
    }
    let args = args
        .into_iter()
        .zip(chosen.arguments)
        .map(|(arg, ty)| operand(arg, ty));
    Ok((args.collect::<Result<_>>()?, chosen.result))
}

pub(super) fn call(function: ScalarFunction, args: Vec<Expr>) -> Result<Expr> {
    use ScalarFunction::*;
    let name = function.infix().unwrap_or_else(|| function.name());
    let is_pattern = matches!(function, Like | ILike | RegexpMatches);
    // A type that we do not model, or do not know, may have its own meaning for the name.
    let may_overload = |arg: &Expr| is_foreign(arg) && !(is_pattern && is_unknown(arg));
    if args.iter().any(may_overload) {
        let unknown = opaque(if function == RegexpMatches { "~" } else { name }, args);
        if is_pattern {
            return cast(unknown, DataType::Boolean);
        }
        return Ok(unknown);
    }
    let has_bytes = args.iter().any(|arg| arg.ty == DataType::Bytes);
    let (args, ty) = match arguments(name, args.clone(), &|types| function.signature(types)) {
        Err(_) if has_bytes => return Ok(opaque(name, args)),
        bound => bound?,
    };
    let ty = match (function, args.get(1).and_then(Expr::as_literal)) {
        (Round | Trunc, Some(&Value::Int(places))) if ty.is_decimal() => {
            DataType::scaled(places.clamp(0, u16::MAX.into()) as u16)
        }
        _ => ty,
    };
    Ok(Expr::call(function, args, ty))
}

pub(super) fn opaque(name: &str, args: Vec<Expr>) -> Expr {
    Expr::new(ExprKind::Opaque(name.into()), args, DataType::UNKNOWN)
}

/// An operation that we cannot run, of which the type is known.
pub(super) fn opaque_of(name: &str, args: Vec<Expr>, ty: DataType) -> Expr {
    Expr::new(ExprKind::Opaque(name.into()), args, ty)
}
