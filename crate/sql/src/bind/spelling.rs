//! Operators, and the functions that have a grammar of their own. What has no counterpart here is opaque:
//! it can be planned, but not run.

use plan::{Comparison, DataType, Error, Expr, ExprKind, Result, ScalarFunction};
use sqlparser::ast::{
    self, BinaryOperator, CastKind, CeilFloorKind, DateTimeField, TrimWhereField,
};

use super::coerce::{self, call, opaque};
use super::expr::negate_if;
use super::functions::{extract, substring};
use super::{Binder, literal, refuse};

pub(super) fn operator(op: &BinaryOperator, left: Expr, right: Expr) -> Result<Expr> {
    use BinaryOperator::*;
    let function = match op {
        Plus if left.ty.is_text() && right.ty.is_text() => ScalarFunction::Concat,
        Plus => ScalarFunction::Add,
        Minus => ScalarFunction::Subtract,
        Multiply => ScalarFunction::Multiply,
        Divide => ScalarFunction::Divide,
        Modulo => ScalarFunction::Modulo,
        StringConcat => ScalarFunction::Concat,
        BitwiseAnd => ScalarFunction::BitAnd,
        BitwiseOr => ScalarFunction::BitOr,
        PGBitwiseXor => ScalarFunction::BitXor,
        PGBitwiseShiftLeft => ScalarFunction::ShiftLeft,
        PGBitwiseShiftRight => ScalarFunction::ShiftRight,
        BitwiseXor | PGExp => ScalarFunction::Power,
        PGStartsWith => ScalarFunction::Prefix,
        PGLikeMatch | PGNotLikeMatch => ScalarFunction::Like,
        PGILikeMatch | PGNotILikeMatch => ScalarFunction::ILike,
        Regexp | PGRegexMatch | PGRegexNotMatch => ScalarFunction::RegexpMatches,
        PGRegexIMatch | PGRegexNotIMatch => {
            let matches = call(
                ScalarFunction::RegexpMatches,
                vec![left, right, literal::text("i")],
            )?;
            return Ok(negate_if(*op == PGRegexNotIMatch, matches));
        }
        DuckIntegerDivide | MyIntegerDivide => {
            let quotient = call(ScalarFunction::Divide, vec![left, right])?;
            return match quotient.ty {
                ty if ty.is_decimal() => call(ScalarFunction::WholeDivide, quotient.args.to_vec()),
                ty if ty.is_float() => call(ScalarFunction::Trunc, vec![quotient]),
                _ => Ok(quotient),
            };
        }
        Xor => {
            return Ok(Expr::compare(
                Comparison::NotEqual,
                coerce::condition(left)?,
                coerce::condition(right)?,
            ));
        }
        _ => return Ok(opaque(&op.to_string(), vec![left, right])),
    };
    let args = match right.parts() {
        // As pg_dump writes `LIKE pattern ESCAPE escape`.
        (ExprKind::Opaque(name), [pattern, escape])
            if &**name == "like_escape"
                && matches!(function, ScalarFunction::Like | ScalarFunction::ILike) =>
        {
            vec![left, pattern.clone(), escape.clone()]
        }
        _ => vec![left, right],
    };
    Ok(negate_if(
        matches!(op, PGNotLikeMatch | PGNotILikeMatch | PGRegexNotMatch),
        call(function, args)?,
    ))
}

fn predicate(name: &str, args: Vec<Expr>) -> Expr {
    Expr::new(ExprKind::Opaque(name.into()), args, DataType::Boolean)
}

impl<'a> Binder<'a> {
    /// Functions with a grammar of their own.
    pub(super) fn special_form(&mut self, written: &'a ast::Expr) -> Result<Expr> {
        use ast::Expr::*;
        match written {
            Cast {
                kind,
                expr,
                data_type,
                format,
            } => {
                refuse(&[
                    (
                        matches!(kind, CastKind::TryCast | CastKind::SafeCast),
                        "TRY_CAST",
                    ),
                    (format.is_some(), "CAST … FORMAT"),
                ])?;
                let value = self.expr(expr)?;
                self.cast_to_named(value, data_type)
            }
            Convert {
                is_try,
                expr,
                data_type,
                charset: _,
                target_before_value: _,
                styles,
            } => {
                refuse(&[
                    (*is_try, "TRY_CONVERT"),
                    (!styles.is_empty(), "CONVERT with a style"),
                ])?;
                let value = self.expr(expr)?;
                data_type
                    .as_ref()
                    .map_or(Ok(value.clone()), |to| self.cast_to_named(value, to))
            }
            TypedString(ast::TypedString {
                data_type,
                value,
                uses_odbc_syntax: _,
            }) => {
                let value = self.literal(&value.value)?;
                match data_type {
                    // Here alone, CHAR without a length is not CHAR(1).
                    ast::DataType::Char(None) | ast::DataType::Character(None) => {
                        coerce::cast(value, DataType::Char(None))
                    }
                    _ => self.cast_to_named(value, data_type),
                }
            }
            Extract {
                field,
                syntax: _,
                expr,
            } => extract(field.to_string().trim_matches('\''), self.expr(expr)?),
            Ceil { expr, field } | Floor { expr, field } => {
                refuse(&[(
                    !matches!(
                        field,
                        CeilFloorKind::DateTimeField(DateTimeField::NoDateTime)
                    ),
                    "CEIL or FLOOR to a unit",
                )])?;
                let function = if matches!(written, Ceil { .. }) {
                    ScalarFunction::Ceil
                } else {
                    ScalarFunction::Floor
                };
                call(function, vec![self.expr(expr)?])
            }
            Position { expr, r#in } => call(ScalarFunction::Position, self.exprs([&**r#in, expr])?),
            Substring {
                expr,
                substring_from,
                substring_for,
                special: _,
                shorthand: _,
            } => {
                let mut args = self.exprs(
                    [&**expr]
                        .into_iter()
                        .chain(substring_from.as_deref())
                        .chain(substring_for.as_deref()),
                )?;
                if substring_from.is_none() {
                    args.insert(1, literal::of(plan::Value::Int(1)));
                }
                substring(args)
            }
            Trim {
                trim_where,
                trim_what,
                expr,
                trim_characters,
            } => {
                let function = match trim_where {
                    Some(TrimWhereField::Leading) => ScalarFunction::LTrim,
                    Some(TrimWhereField::Trailing) => ScalarFunction::RTrim,
                    Some(TrimWhereField::Both) | None => ScalarFunction::Trim,
                };
                let characters = trim_what
                    .as_deref()
                    .into_iter()
                    .chain(trim_characters.iter().flatten());
                call(
                    function,
                    self.exprs([&**expr].into_iter().chain(characters))?,
                )
            }
            RLike {
                negated,
                expr,
                pattern,
                regexp: _,
            } => Ok(negate_if(
                *negated,
                call(
                    ScalarFunction::RegexpMatches,
                    self.exprs([&**expr, pattern])?,
                )?,
            )),
            SimilarTo {
                negated,
                expr,
                pattern,
                escape_char,
            } => {
                let args =
                    self.exprs([&**expr, pattern].into_iter().chain(escape_char.as_deref()))?;
                Ok(negate_if(*negated, predicate("SIMILAR TO", args)))
            }
            IsJson { expr, negated, .. } => Ok(negate_if(
                *negated,
                predicate("IS JSON", vec![self.expr(expr)?]),
            )),
            Collate { expr, collation } => {
                let (value, name) = (self.expr(expr)?, &crate::names::last(collation).value);
                let bytewise = ["c", "posix", "binary"]
                    .iter()
                    .any(|known| known.eq_ignore_ascii_case(name));
                if bytewise || name == "default" {
                    Ok(value)
                } else {
                    coerce::cast(
                        opaque(&format!("COLLATE {name}"), vec![value]),
                        DataType::Text,
                    )
                }
            }
            AtTimeZone {
                timestamp,
                time_zone,
            } => call(
                ScalarFunction::AtTimeZone,
                self.exprs([&**time_zone, timestamp])?,
            ),
            Overlay {
                expr,
                overlay_what,
                overlay_from,
                overlay_for,
            } => Ok(opaque(
                "overlay",
                self.exprs(
                    [&**expr, overlay_what, overlay_from]
                        .into_iter()
                        .chain(overlay_for.as_deref()),
                )?,
            )),
            Array(array) => Ok(opaque("ARRAY", self.exprs(&array.elem)?)),
            CompoundFieldAccess { root, access_chain } => self.subscript(root, access_chain),
            MatchAgainst {
                columns,
                match_value,
                opt_search_modifier: _,
            } => {
                let mut args = vec![self.literal(&match_value.value)?];
                for column in columns {
                    args.push(self.unqualified(crate::names::last(column))?);
                }
                Ok(predicate("MATCH", args))
            }
            Tuple(_) => Ok(opaque("ROW", self.row(written)?)),
            GroupingSets(_) | Cube(_) | Rollup(_) => {
                Err(Error::unsupported("a grouping set within another"))
            }
            _ => Err(Error::unsupported(format!("the expression {written}"))),
        }
    }

    /// `tags[1]` and `t.tags[1]`.
    fn subscript(&mut self, root: &'a ast::Expr, chain: &'a [ast::AccessExpr]) -> Result<Expr> {
        use ast::{AccessExpr, Subscript};
        let (value, chain) = match (root, chain) {
            (
                ast::Expr::Identifier(table),
                [AccessExpr::Dot(ast::Expr::Identifier(name)), rest @ ..],
            ) => (self.qualified(std::slice::from_ref(table), name)?, rest),
            _ => (self.expr(root)?, chain),
        };
        let mut args = vec![value];
        for access in chain {
            let AccessExpr::Subscript(Subscript::Index { index }) = access else {
                return Err(Error::unsupported("a slice or a field of a value"));
            };
            args.push(self.expr(index)?);
        }
        Ok(opaque("[]", args))
    }
}
