//! BETWEEN SYMMETRIC, whose ends may come in either order.

use plan::{Comparison, Expr, Result};
use sqlparser::ast;

use super::Binder;
use super::comparison::compare;

/// Whether the parser found SYMMETRIC before this lower end.
pub(super) fn is_marked(low: &ast::Expr) -> bool {
    matches!(low, ast::Expr::Prefixed { prefix, .. } if prefix.value.eq_ignore_ascii_case("symmetric"))
}

impl<'a> Binder<'a> {
    pub(super) fn between_symmetric(
        &mut self,
        value: &'a ast::Expr,
        one_end: &'a ast::Expr,
        other_end: &'a ast::Expr,
    ) -> Result<Expr> {
        let (value, one_end, other_end) = (
            self.expr(value)?,
            self.expr(one_end)?,
            self.expr(other_end)?,
        );
        let mut between = |low: &Expr, high: &Expr| -> Result<Expr> {
            Ok(Expr::and([
                compare(
                    Comparison::GreaterOrEqual,
                    self.repeat(&value)?,
                    self.repeat(low)?,
                )?,
                compare(
                    Comparison::LessOrEqual,
                    self.repeat(&value)?,
                    self.repeat(high)?,
                )?,
            ]))
        };
        Ok(Expr::or([
            between(&one_end, &other_end)?,
            between(&other_end, &one_end)?,
        ]))
    }
}
