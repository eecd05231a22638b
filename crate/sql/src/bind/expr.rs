//! Scalar expressions.

use plan::{Comparison, DataType, Error, Expr, ExprKind, Predicate, Result, ScalarFunction};
use sqlparser::ast::{self, BinaryOperator, InTarget, UnaryOperator};

use super::predicate::comparison_of;
use super::{Binder, coerce, literal, refuse_if};

impl<'a> Binder<'a> {
    /// A condition's conjuncts, each with its own place.
    pub(super) fn predicates(
        &mut self,
        condition: Option<&'a ast::Expr>,
    ) -> Result<Vec<Predicate>> {
        let mut predicates = Vec::new();
        let Some(condition) = condition else {
            return Ok(predicates);
        };
        for conjunct in operands(condition, &BinaryOperator::And) {
            let (bound, span) = (self.condition(conjunct)?, self.tokens.expr(conjunct));
            for part in bound.conjuncts() {
                predicates.push(self.predicate(part.clone(), span));
            }
        }
        Ok(predicates)
    }

    pub(super) fn condition(&mut self, expr: &'a ast::Expr) -> Result<Expr> {
        coerce::condition(self.expr(expr)?).map_err(|error| error.at(self.tokens.expr(expr)))
    }

    pub(super) fn exprs(
        &mut self,
        exprs: impl IntoIterator<Item = &'a ast::Expr>,
    ) -> Result<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr(&mut self, written: &'a ast::Expr) -> Result<Expr> {
        let bound = match unnested(written) {
            ast::Expr::BinaryOp { left, op, right } => {
                self.descend(1, |binder| binder.binary(left, op, right, written))
            }
            ast::Expr::Function(call) => self.descend(2, |binder| binder.function(call, written)),
            ast::Expr::Subquery(query) => self.scalar_subquery(query, self.tokens.expr(written)),
            other => self.descend(1, |binder| binder.other(other)),
        };
        bound.map_err(|error| error.at(self.tokens.expr(written)))
    }

    fn other(&mut self, written: &'a ast::Expr) -> Result<Expr> {
        use ast::Expr::*;
        match written {
            Identifier(name) => self.unqualified(name),
            CompoundIdentifier(parts) => {
                self.qualified(&parts[..parts.len() - 1], &parts[parts.len() - 1])
            }
            Value(value) => self.literal(&value.value),
            Prefixed { prefix: _, value } => self.expr(value),
            Interval(interval) => self.interval(interval),
            UnaryOp { op, expr } => self.unary(op, expr),
            IsNull(expr) | IsUnknown(expr) => {
                Ok(Expr::and(self.row(expr)?.into_iter().map(Expr::test_null)))
            }
            IsNotNull(expr) | IsNotUnknown(expr) => Ok(Expr::and(
                self.row(expr)?.into_iter().map(Expr::test_not_null),
            )),
            IsTrue(expr) => self.truth_test(expr, Comparison::NotDistinct, true),
            IsNotTrue(expr) => self.truth_test(expr, Comparison::Distinct, true),
            IsFalse(expr) => self.truth_test(expr, Comparison::NotDistinct, false),
            IsNotFalse(expr) => self.truth_test(expr, Comparison::Distinct, false),
            IsDistinctFrom(left, right) => self.comparison(Comparison::Distinct, left, right),
            IsNotDistinctFrom(left, right) => self.comparison(Comparison::NotDistinct, left, right),
            Between {
                expr,
                negated,
                low,
                high,
            } => self.between(expr, low, high, *negated),
            In {
                expr,
                target,
                negated,
                global: _,
            } => {
                let found = match target {
                    InTarget::List(items) => self.in_list(expr, items)?,
                    InTarget::Subquery(query) => {
                        self.any(expr, Comparison::Equal, query, self.tokens.expr(written))?
                    }
                    InTarget::Unnest(_) | InTarget::Table { .. } => {
                        return Err(Error::unsupported("IN without parentheses"));
                    }
                };
                Ok(negate_if(*negated, found))
            }
            AnyOp {
                left,
                compare_op,
                right,
                ..
            }
            | AllOp {
                left,
                compare_op,
                right,
            } => self.quantified(left, compare_op, right, written),
            Exists { subquery, negated } => {
                let exists = self.exists(subquery, self.tokens.expr(written))?;
                Ok(negate_if(*negated, exists))
            }
            Like {
                negated,
                any,
                expr,
                pattern,
                escape_char,
            }
            | ILike {
                negated,
                any,
                expr,
                pattern,
                escape_char,
            } => {
                refuse_if(*any, "LIKE ANY")?;
                let function = match written {
                    Like { .. } => ScalarFunction::Like,
                    _ => ScalarFunction::ILike,
                };
                let args =
                    self.exprs([&**expr, pattern].into_iter().chain(escape_char.as_deref()))?;
                Ok(negate_if(*negated, coerce::call(function, args)?))
            }
            Case {
                operand,
                conditions,
                else_result,
                ..
            } => self.case(operand.as_deref(), conditions, else_result.as_deref()),
            _ => self.special_form(written),
        }
    }

    fn unary(&mut self, op: &UnaryOperator, operand: &'a ast::Expr) -> Result<Expr> {
        if let (UnaryOperator::Minus, Some(number)) = (op, written_number(operand)) {
            return literal::number(&negated(&number));
        }
        match op {
            UnaryOperator::Not | UnaryOperator::BangNot => Ok(self.condition(operand)?.negate()),
            UnaryOperator::Minus => coerce::call(ScalarFunction::Negate, vec![self.expr(operand)?]),
            UnaryOperator::Plus => match self.expr(operand)? {
                open if coerce::is_adaptable(&open) => coerce::cast(open, DataType::Double),
                number => Ok(number),
            },
            UnaryOperator::BitwiseNot => {
                coerce::call(ScalarFunction::BitNot, vec![self.expr(operand)?])
            }
            UnaryOperator::PGAbs => coerce::call(ScalarFunction::Abs, vec![self.expr(operand)?]),
            UnaryOperator::PGSquareRoot => self.scalar_function("sqrt", &[operand]),
            UnaryOperator::PGCubeRoot => self.scalar_function("cbrt", &[operand]),
            _ => Ok(coerce::opaque(&op.to_string(), vec![self.expr(operand)?])),
        }
    }

    fn binary(
        &mut self,
        left: &'a ast::Expr,
        op: &BinaryOperator,
        right: &'a ast::Expr,
        written: &'a ast::Expr,
    ) -> Result<Expr> {
        if let Some(comparison) = comparison_of(op) {
            return self.comparison(comparison, left, right);
        }
        if matches!(op, BinaryOperator::And | BinaryOperator::Or) {
            let mut parts = Vec::new();
            for part in operands(written, op) {
                parts.push(self.condition(part)?);
            }
            return Ok(match op {
                BinaryOperator::And => Expr::and(parts),
                _ => Expr::or(parts),
            });
        }
        if super::chain::is_long(op, right) {
            return self.long_chain(op, written);
        }
        super::spelling::operator(op, self.expr(left)?, self.expr(right)?)
    }

    fn case(
        &mut self,
        operand: Option<&'a ast::Expr>,
        branches: &'a [ast::CaseWhen],
        otherwise: Option<&'a ast::Expr>,
    ) -> Result<Expr> {
        let operand = match operand.map(|operand| self.expr(operand)).transpose()? {
            Some(open) if open.as_literal().is_some() && coerce::is_adaptable(&open) => {
                Some(self.explicit_cast(open, DataType::Text)?)
            }
            operand => operand,
        };
        let (mut conditions, mut results) = (Vec::new(), Vec::new());
        for ast::CaseWhen { condition, result } in branches {
            conditions.push(match &operand {
                Some(operand) => {
                    let (operand, value) = (self.repeat(operand)?, self.expr(condition)?);
                    coerce::compare(Comparison::Equal, operand, value)?
                }
                None => self.condition(condition)?,
            });
            results.push(self.expr(result)?);
        }
        results.push(match otherwise {
            Some(otherwise) => self.expr(otherwise)?,
            None => Expr::null(DataType::Null),
        });
        case(conditions, results)
    }
}

/// `results` has one more than `conditions`: the ELSE.
pub(super) fn case(conditions: Vec<Expr>, mut results: Vec<Expr>) -> Result<Expr> {
    // Where the order decides the type, the ELSE counts first.
    results.rotate_right(1);
    let (mut results, ty) = coerce::unify(results)?;
    results.rotate_left(1);
    let otherwise = results.pop();
    let branches = conditions.into_iter().zip(results);
    let args = branches.flat_map(<[Expr; 2]>::from).chain(otherwise);
    Ok(Expr::new(ExprKind::Case, args, ty))
}

pub(super) fn negate_if(negated: bool, expr: Expr) -> Expr {
    if negated { expr.negate() } else { expr }
}

pub(super) fn unnested(mut expr: &ast::Expr) -> &ast::Expr {
    while let ast::Expr::Nested(inner) = expr {
        expr = inner;
    }
    expr
}

/// A number with its minus signs, which belong to it: -2147483648 is an INTEGER.
fn written_number(expr: &ast::Expr) -> Option<String> {
    match unnested(expr) {
        ast::Expr::UnaryOp { op, expr } if *op == UnaryOperator::Minus => {
            Some(negated(&written_number(expr)?))
        }
        other => literal::digits(other).map(String::from),
    }
}

fn negated(number: &str) -> String {
    number
        .strip_prefix('-')
        .map_or_else(|| format!("-{number}"), String::from)
}

/// The operands of a chain of ANDs or ORs, in their written order.
fn operands<'e>(chain: &'e ast::Expr, connective: &BinaryOperator) -> Vec<&'e ast::Expr> {
    let (mut found, mut open) = (Vec::new(), vec![chain]);
    while let Some(expr) = open.pop() {
        match unnested(expr) {
            ast::Expr::BinaryOp { left, op, right } if op == connective => {
                open.extend([&**right, left])
            }
            _ => found.push(expr),
        }
    }
    found
}
