//! Comparisons of values and rows: BETWEEN, IN, ANY, ALL and the IS tests.

use plan::limits::{NESTING, TERMS};
use plan::{Comparison, DataType, Error, Expr, Result};
use sqlparser::ast::{self, BinaryOperator};

use super::comparison::{self, compare};
use super::expr::{negate_if, unnested};
use super::{Binder, coerce};
use crate::limits;

impl<'a> Binder<'a> {
    /// `IS [NOT] TRUE` and `IS [NOT] FALSE`.
    pub(super) fn truth_test(
        &mut self,
        expr: &'a ast::Expr,
        test: Comparison,
        truth: bool,
    ) -> Result<Expr> {
        let condition = self.condition(expr)?;
        Ok(Expr::compare(test, condition, Expr::boolean(truth)))
    }

    pub(super) fn between(
        &mut self,
        expr: &'a ast::Expr,
        low: &'a ast::Expr,
        high: &'a ast::Expr,
        negated: bool,
    ) -> Result<Expr> {
        use Comparison::*;
        let value = self.expr(expr)?;
        // The parser keeps SYMMETRIC, with which the ends may come in either order, as a prefix of the first.
        if matches!(low, ast::Expr::Prefixed { prefix, .. } if prefix.value.eq_ignore_ascii_case("symmetric"))
        {
            let (one, other) = (self.expr(low)?, self.expr(high)?);
            let mut orders = Vec::new();
            for (low, high) in [(&one, &other), (&other, &one)] {
                let above = compare(GreaterOrEqual, self.repeat(&value)?, self.repeat(low)?)?;
                let below = compare(LessOrEqual, self.repeat(&value)?, self.repeat(high)?)?;
                orders.push(Expr::and([above, below]));
            }
            return Ok(negate_if(negated, Expr::or(orders)));
        }
        if negated {
            let below = compare(Less, self.repeat(&value)?, self.expr(low)?)?;
            let above = compare(Greater, value, self.expr(high)?)?;
            return Ok(Expr::or([below, above]));
        }
        let above = compare(GreaterOrEqual, self.repeat(&value)?, self.expr(low)?)?;
        let below = compare(LessOrEqual, value, self.expr(high)?)?;
        Ok(Expr::and([above, below]))
    }

    /// The parts of `(a, b)`, or the one value.
    pub(super) fn row(&mut self, expr: &'a ast::Expr) -> Result<Vec<Expr>> {
        match unnested(expr) {
            ast::Expr::Tuple(parts) => self.exprs(parts),
            _ => Ok(vec![self.expr(expr)?]),
        }
    }

    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
    ) -> Result<Expr> {
        let (left, right) = (self.row(left)?, self.row(right)?);
        self.compare_rows(comparison, left, right)
    }

    pub(super) fn compare_rows(
        &mut self,
        comparison: Comparison,
        left: Vec<Expr>,
        right: Vec<Expr>,
    ) -> Result<Expr> {
        use Comparison::*;
        if left.len() != right.len() || left.len() > NESTING {
            let message = format!("cannot compare {} values with {}", left.len(), right.len());
            return Err(Error::input(message));
        }
        let mut pairs = left.into_iter().zip(right);
        let each = |(a, b)| compare(comparison, a, b);
        let strict = match comparison {
            Equal | NotDistinct => {
                return pairs.map(each).collect::<Result<Vec<_>>>().map(Expr::and);
            }
            NotEqual | Distinct => {
                return pairs.map(each).collect::<Result<Vec<_>>>().map(Expr::or);
            }
            Less | LessOrEqual => Less,
            Greater | GreaterOrEqual => Greater,
        };
        self.shared.ids.orders_rows |= pairs.len() > 1;
        // The first pair that differs decides.
        let Some(last) = pairs.next_back() else {
            return Err(Error::input("cannot compare empty rows"));
        };
        let mut test = each(last)?;
        for (a, b) in pairs.rev() {
            let tied = compare(Equal, self.repeat(&a)?, self.repeat(&b)?)?;
            test = Expr::or([compare(strict, a, b)?, Expr::and([tied, test])]);
        }
        Ok(test)
    }

    pub(super) fn in_list(
        &mut self,
        needle: &'a ast::Expr,
        items: &'a [ast::Expr],
    ) -> Result<Expr> {
        if items.len() > TERMS {
            return Err(limits::too_many_terms("this IN list"));
        }
        let row = self.row(needle)?;
        if let ([needle], [_, ..]) = (row.as_slice(), items) {
            let items = self.exprs(items)?;
            for item in &items {
                if !item.ty.is_like(needle.ty) && item.reads_columns() {
                    self.repeat(needle)?;
                }
            }
            return comparison::in_list(needle.clone(), items);
        }
        let mut choices = Vec::new();
        for item in items {
            let needle: Result<_> = row.iter().map(|part| self.repeat(part)).collect();
            let (needle, item) = (needle?, self.row(item)?);
            choices.push(self.compare_rows(Comparison::Equal, needle, item)?);
        }
        Ok(Expr::or(choices))
    }

    /// `x < ALL (…)` is `NOT (x >= ANY (…))`.
    pub(super) fn quantified(
        &mut self,
        left: &'a ast::Expr,
        op: &BinaryOperator,
        right: &'a ast::Expr,
        written: &ast::Expr,
    ) -> Result<Expr> {
        let is_all = matches!(written, ast::Expr::AllOp { .. });
        let name = format!("{op} {}", if is_all { "ALL" } else { "ANY" });
        let mut comparison = comparison_of(op);
        if is_all {
            comparison = comparison.map(Comparison::negated);
        }
        if let ast::Expr::Subquery(query) = unnested(right) {
            let comparison = comparison.ok_or_else(|| Error::unsupported(name))?;
            let any = self.any(left, comparison, query, self.tokens.expr(written))?;
            return Ok(negate_if(is_all, any));
        }
        let left = self.expr(left)?;
        if let Some((comparison, items)) = comparison.zip(self.constant_array(right, &left)?) {
            return Ok(negate_if(is_all, self.any_of(comparison, left, items)?));
        }
        let operands = vec![left, self.expr(right)?];
        Ok(coerce::opaque_of(&name, operands, DataType::Boolean))
    }
}

pub(super) fn comparison_of(op: &BinaryOperator) -> Option<Comparison> {
    Some(match op {
        BinaryOperator::Eq => Comparison::Equal,
        BinaryOperator::NotEq => Comparison::NotEqual,
        BinaryOperator::Lt => Comparison::Less,
        BinaryOperator::LtEq => Comparison::LessOrEqual,
        BinaryOperator::Gt => Comparison::Greater,
        BinaryOperator::GtEq => Comparison::GreaterOrEqual,
        BinaryOperator::Spaceship | BinaryOperator::Is => Comparison::NotDistinct,
        BinaryOperator::IsNot => Comparison::Distinct,
        _ => return None,
    })
}
