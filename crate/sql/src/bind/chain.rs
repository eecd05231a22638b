//! Long chains of operators, such as a sum of thousands of terms. Regrouping one could change how it rounds and
//! whether it overflows, so it is computed from left to right, in stages that are each shallow enough for the stack.

use plan::{Expr, Result, Span};
use sqlparser::ast::{self, BinaryOperator};

use super::Placed;
use super::{Binder, spelling};
use crate::syntax::chain::continues;

/// A stage is then too large for the optimizer to write it into the next one.
const STAGE_DEPTH: usize = 160;

/// Whether the parser has balanced this chain. As written, only a left operand can continue one.
pub(super) fn is_long(op: &BinaryOperator, right: &ast::Expr) -> bool {
    continues(op, right)
}

impl<'a> Binder<'a> {
    pub(super) fn long_chain(&mut self, op: &BinaryOperator, chain: &'a ast::Expr) -> Result<Expr> {
        let (operands, operators) = flatten(op, chain);
        let mut value = self.expr(operands[0])?;
        for (op, operand) in operators.into_iter().zip(&operands[1..]) {
            let span = self.tokens.expr(operand);
            value = spelling::operator(op, value, self.expr(operand)?).at(span)?;
            if value.depth() >= STAGE_DEPTH {
                value = self.stage(value, span)?;
            }
        }
        Ok(value)
    }

    /// `(SELECT value)`, so that the next stage starts from a column.
    fn stage(&mut self, value: Expr, span: Span) -> Result<Expr> {
        let column = self.column("so_far", value.ty, span);
        let one_row = self.one_row(span)?;
        let plan = self.project(one_row, column, value, span)?;
        Ok(self.value_of(plan, column, span))
    }
}

/// The operands in their written order, and the operators between them.
fn flatten<'e>(
    kind: &BinaryOperator,
    chain: &'e ast::Expr,
) -> (Vec<&'e ast::Expr>, Vec<&'e BinaryOperator>) {
    let (mut operands, mut operators) = (Vec::new(), Vec::new());
    let (mut next, mut waiting) = (super::expr::unnested(chain), Vec::new());
    loop {
        while let ast::Expr::BinaryOp { left, op, right } = next
            && continues(kind, next)
        {
            waiting.push((op, &**right));
            next = left;
        }
        operands.push(next);
        let Some((op, right)) = waiting.pop() else {
            return (operands, operators);
        };
        operators.push(op);
        next = right;
    }
}
