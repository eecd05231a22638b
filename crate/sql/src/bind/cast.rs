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
        let Some(user_type) = user_type else {
            let ty = types::in_flavor(&to.to_string().to_lowercase(), self.tokens.flavor);
            return self.explicit_cast(value, ty);
        };
        let cast = self.explicit_cast(value, user_type.ty)?;
        self.check_domain(user_type, &cast);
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
                let length = literal::of(Value::Int(length.into()));
                let mut cut = coerce::call(ScalarFunction::Left, vec![text, length])?;
                if cut.args[0].as_literal().is_some() {
                    cut = Expr::literal(vector::eval::constant(&cut)?, cut.ty);
                }
                coerce::cast(cut, ty)
            }
            // A number that is too large for the type is an error only if its branch is taken.
            DataType::Decimal { .. } if coerce::is_adaptable(&value) => {
                coerce::cast(coerce::adapt(value, ty)?, ty)
            }
            _ => {
                let cast = coerce::cast(value, ty)?;
                // Left as a bare literal, it would take any type again.
                if coerce::is_adaptable(&cast) {
                    return Ok(Expr::new(ExprKind::Cast, [cast], ty));
                }
                Ok(cast)
            }
        }
    }
}
