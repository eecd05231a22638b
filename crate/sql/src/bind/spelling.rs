//! Operators, and the functions that have a grammar of their own. What has no counterpart here is opaque:
//! it can be planned, but not run.

use std::iter::once;

use plan::{Comparison, DataType, Error, Expr, ExprKind, Result, ScalarFunction};
use sqlparser::ast::{
    self, BinaryOperator, CastKind, CeilFloorKind, DateTimeField, TrimWhereField,
};

use super::coerce::{self, call, opaque};
use super::expr::negate_if;
use super::functions::{extract, substring};
use super::{Binder, literal, refuse_if};
use crate::names::Words;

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
            let args = vec![left, right, literal::text("i")];
            let matches = call(ScalarFunction::RegexpMatches, args)?;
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
            let (left, right) = (coerce::condition(left)?, coerce::condition(right)?);
            return Ok(Expr::compare(Comparison::NotEqual, left, right));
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
    let is_negated = matches!(op, PGNotLikeMatch | PGNotILikeMatch | PGRegexNotMatch);
    Ok(negate_if(is_negated, call(function, args)?))
}

fn predicate(name: &str, args: Vec<Expr>) -> Expr {
    coerce::opaque_of(name, args, DataType::Boolean)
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
                let is_try = matches!(kind, CastKind::TryCast | CastKind::SafeCast);
                refuse_if(is_try, "TRY_CAST")?;
                refuse_if(format.is_some(), "CAST … FORMAT")?;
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
                refuse_if(*is_try, "TRY_CONVERT")?;
                refuse_if(!styles.is_empty(), "CONVERT with a style")?;
                let value = self.expr(expr)?;
                match data_type {
                    Some(to) => self.cast_to_named(value, to),
                    None => Ok(value),
                }
            }
            TypedString(literal) => {
                let value = self.literal(&literal.value.value)?;
                match &literal.data_type {
                    // Here alone, CHAR without a length is not CHAR(1).
                    ast::DataType::Char(None) | ast::DataType::Character(None) => {
                        coerce::cast(value, DataType::Char(None))
                    }
                    data_type => self.cast_to_named(value, data_type),
                }
            }
            Extract { field, expr, .. } => {
                extract(field.to_string().trim_matches('\''), self.expr(expr)?)
            }
            Ceil { expr, field } | Floor { expr, field } => {
                let has_unit = *field != CeilFloorKind::DateTimeField(DateTimeField::NoDateTime);
                refuse_if(has_unit, "CEIL or FLOOR to a unit")?;
                let function = match written {
                    Ceil { .. } => ScalarFunction::Ceil,
                    _ => ScalarFunction::Floor,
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
                let ends = substring_from.iter().chain(substring_for);
                let mut args = self.exprs(once(expr).chain(ends).map(Box::as_ref))?;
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
                let operands = once(expr).chain(trim_what).map(Box::as_ref);
                let args = self.exprs(operands.chain(trim_characters.iter().flatten()))?;
                call(function, args)
            }
            RLike {
                negated,
                expr,
                pattern,
                regexp: _,
            } => {
                let matches = call(
                    ScalarFunction::RegexpMatches,
                    self.exprs([&**expr, pattern])?,
                )?;
                Ok(negate_if(*negated, matches))
            }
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
                let is_bytewise = Words("c posix binary").contains(&name.to_ascii_lowercase());
                if is_bytewise || name == "default" {
                    return Ok(value);
                }
                let name = format!("COLLATE {name}");
                Ok(coerce::opaque_of(&name, vec![value], DataType::Text))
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
            } => {
                let operands = [expr, overlay_what, overlay_from]
                    .into_iter()
                    .chain(overlay_for);
                Ok(opaque("overlay", self.exprs(operands.map(Box::as_ref))?))
            }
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
