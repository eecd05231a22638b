//! `ANY` and `ALL` of an array whose items are written out, which is how pg_dump and many drivers write IN.
//! There are no array values, so any other array is opaque.

use plan::limits::TERMS;
use plan::{Comparison, DataType, Expr, ExprKind, Result};
use sqlparser::ast::{self, ArrayElemTypeDef};

use super::expr::unnested;
use super::{Binder, coerce, literal};
use crate::limits;

impl<'a> Binder<'a> {
    /// The items of `ARRAY[…]` or `'{…}'`, under any casts. Untyped text takes the type of `compared`.
    pub(super) fn constant_array(
        &mut self,
        written: &'a ast::Expr,
        compared: &Expr,
    ) -> Result<Option<Vec<Expr>>> {
        let Some(items) = self.array_items(written)? else {
            return Ok(None);
        };
        if items.len() > TERMS {
            return Err(limits::too_many_terms("this array"));
        }
        if items.iter().any(coerce::is_foreign) {
            return Ok(None);
        }
        let ty = match unnested(written) {
            ast::Expr::Value(_) => compared.ty,
            _ => coerce::common_type(&items)?,
        };
        let cast = |item| self.explicit_cast(item, ty.base());
        Ok(Some(items.into_iter().map(cast).collect::<Result<_>>()?))
    }

    fn array_items(&mut self, written: &'a ast::Expr) -> Result<Option<Vec<Expr>>> {
        Ok(match unnested(written) {
            ast::Expr::Array(array) => Some(self.exprs(&array.elem)?),
            value @ ast::Expr::Value(_) => {
                let item = |item: Option<String>| {
                    item.map_or(Expr::null(DataType::Null), |text| literal::text(&text))
                };
                let items = literal::string(value).and_then(plan::value::array_items);
                items.map(|items| items.into_iter().map(item).collect())
            }
            ast::Expr::Cast {
                expr,
                data_type: ast::DataType::Array(ArrayElemTypeDef::SquareBracket(ty, _)),
                ..
            } => {
                let Some(items) = self.array_items(expr)? else {
                    return Ok(None);
                };
                let cast = |item| self.cast_to_named(item, ty);
                Some(items.into_iter().map(cast).collect::<Result<_>>()?)
            }
            _ => None,
        })
    }

    pub(super) fn any_of(
        &mut self,
        comparison: Comparison,
        left: Expr,
        items: Vec<Expr>,
    ) -> Result<Expr> {
        if comparison == Comparison::Equal && !items.is_empty() {
            let operands = coerce::comparable([vec![left], items].concat())?;
            return Ok(Expr::new(ExprKind::InList, operands, DataType::Boolean));
        }
        let tests = items
            .into_iter()
            .map(|item| coerce::compare(comparison, self.repeat(&left)?, item));
        Ok(Expr::or(tests.collect::<Result<Vec<_>>>()?))
    }
}
