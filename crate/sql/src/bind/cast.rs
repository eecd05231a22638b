//! `CAST`, `::` and typed literals.

use plan::{DataType, Expr, ExprKind, Result, ScalarFunction, Value};
use sqlparser::ast;

use super::{Binder, coerce, literal};
use crate::types;

impl Binder<'_> {
    pub(super) fn cast_to_named(&mut self, value: Expr, to: &ast::DataType) -> Result<Expr> {
        let user_type = match to {
            ast::DataType::Custom(name, modifiers) if modifiers.is_empty() => self.user_type(name),
            _ => None,
        };
        let ty = user_type.map_or_else(
            || types::in_flavor(&to.to_string().to_lowercase(), self.tokens.flavor),
            |found| found.ty,
        );
        let cast = self.explicit_cast(value, ty)?;
        if let Some(domain) = user_type {
            self.check_domain(domain, &cast);
        }
        Ok(cast)
    }

    pub(super) fn explicit_cast(&mut self, value: Expr, ty: DataType) -> Result<Expr> {
        if let Some(moment) = self.relative_moment(&value, ty)? {
            return Ok(moment);
        }
        match ty {
            // A bare NUMERIC keeps the digits that the value has.
            DataType::Numeric => match value.ty.fixed_scale() {
                Some(scale) => coerce::cast(value, DataType::scaled(scale)),
                None => coerce::adapt(value, ty),
            },
            // Asked for, a cast cuts text that is too long.
            DataType::Varchar(Some(length)) | DataType::Char(Some(length)) if value.ty != ty => {
                let text = coerce::cast(value, DataType::Text)?;
                let cut = coerce::call(
                    ScalarFunction::Left,
                    vec![text, literal::of(Value::Int(length.into()))],
                )?;
                let is_constant = cut.args[0].as_literal().is_some();
                let cut = if is_constant {
                    Expr::literal(vector::eval::constant(&cut)?, cut.ty)
                } else {
                    cut
                };
                coerce::cast(cut, ty)
            }
            // A number that is too large for the type is an error only if its branch is taken.
            DataType::Decimal { .. } if coerce::is_adaptable(&value) => {
                coerce::cast(coerce::adapt(value, ty)?, ty)
            }
            _ => {
                let cast = coerce::cast(value, ty)?;
                // Left as a bare literal, it would take any type again.
                Ok(if coerce::is_adaptable(&cast) {
                    Expr::new(ExprKind::Cast, [cast], ty)
                } else {
                    cast
                })
            }
        }
    }
}
