//! Scalar expressions.

use plan::limits::{NESTING, TERMS};
use plan::{Comparison, DataType, Error, Expr, ExprKind, Predicate, Result, ScalarFunction};
use sqlparser::ast::{self, BinaryOperator, InTarget, UnaryOperator};

use super::{Binder, coerce, comparison, literal, refuse};
use crate::limits;

impl<'a> Binder<'a> {
    /// A condition's conjuncts, each with its own place.
    pub(super) fn predicates(
        &mut self,
        condition: Option<&'a ast::Expr>,
    ) -> Result<Vec<Predicate>> {
        let mut predicates = Vec::new();
        for conjunct in condition
            .map(|condition| operands(condition, &BinaryOperator::And))
            .unwrap_or_default()
        {
            let (bound, span) = (self.condition(conjunct)?, self.tokens.expr(conjunct));
            predicates.extend(
                bound
                    .conjuncts()
                    .iter()
                    .map(|part| self.shared.ids.predicate(part.clone(), span)),
            );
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
        // A level of parentheses may hold a comparison and a connective.

        if self.shared.expr_depth > 2 * NESTING {
            return Err(limits::too_deep().at(self.tokens.expr(written)));
        }
        self.shared.expr_depth += 1;
        let bound = match unnested(written) {
            ast::Expr::BinaryOp { left, op, right } => self.binary(left, op, right, written),
            ast::Expr::Function(function) => self.function(function, written),
            ast::Expr::Subquery(query) => self.scalar_subquery(query, self.tokens.expr(written)),
            other => self.other(other),
        };
        self.shared.expr_depth -= 1;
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
            } if super::symmetric::is_marked(low) => Ok(negate_if(
                *negated,
                self.between_symmetric(expr, low, high)?,
            )),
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
                is_some: _,
            } => self.quantified(left, compare_op, right, false, written),
            AllOp {
                left,
                compare_op,
                right,
            } => self.quantified(left, compare_op, right, true, written),
            Exists { subquery, negated } => Ok(negate_if(
                *negated,
                self.exists(subquery, self.tokens.expr(written))?,
            )),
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
                refuse(&[(*any, "LIKE ANY")])?;
                let function = if matches!(written, Like { .. }) {
                    ScalarFunction::Like
                } else {
                    ScalarFunction::ILike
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
            let parts: Vec<_> = operands(written, op)
                .into_iter()
                .map(|part| self.condition(part))
                .collect::<Result<_>>()?;
            return Ok(if *op == BinaryOperator::And {
                Expr::and(parts)
            } else {
                Expr::or(parts)
            });
        }
        if super::chain::is_long(op, right) {
            return self.long_chain(op, written);
        }
        super::spelling::operator(op, self.expr(left)?, self.expr(right)?)
    }

    fn truth_test(
        &mut self,
        expr: &'a ast::Expr,
        comparison: Comparison,
        truth: bool,
    ) -> Result<Expr> {
        Ok(Expr::compare(
            comparison,
            self.condition(expr)?,
            Expr::boolean(truth),
        ))
    }

    fn between(
        &mut self,
        expr: &'a ast::Expr,
        low: &'a ast::Expr,
        high: &'a ast::Expr,
        negated: bool,
    ) -> Result<Expr> {
        let value = self.expr(expr)?;
        let (above, below) = (Comparison::GreaterOrEqual, Comparison::LessOrEqual);
        let (above, below) = if negated {
            (above.negated(), below.negated())
        } else {
            (above, below)
        };
        let ends = [
            coerce::compare(above, self.repeat(&value)?, self.expr(low)?)?,
            coerce::compare(below, value, self.expr(high)?)?,
        ];
        Ok(if negated {
            Expr::or(ends)
        } else {
            Expr::and(ends)
        })
    }

    /// The parts of `(a, b)`, or the one value.
    pub(super) fn row(&mut self, expr: &'a ast::Expr) -> Result<Vec<Expr>> {
        if let ast::Expr::Tuple(parts) = unnested(expr) {
            self.exprs(parts)
        } else {
            Ok(vec![self.expr(expr)?])
        }
    }

    fn comparison(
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
            return Err(Error::input(format!(
                "cannot compare {} values with {}",
                left.len(),
                right.len()
            )));
        }
        let mut pairs = left.into_iter().zip(right);
        let strict = match comparison {
            Less | LessOrEqual => Less,
            Greater | GreaterOrEqual => Greater,
            _ => {
                let parts: Vec<_> = pairs
                    .map(|(a, b)| coerce::compare(comparison, a, b))
                    .collect::<Result<_>>()?;
                return Ok(if matches!(comparison, Equal | NotDistinct) {
                    Expr::and(parts)
                } else {
                    Expr::or(parts)
                });
            }
        };
        // The first pair that differs decides.
        let (a, b) = pairs
            .next_back()
            .ok_or_else(|| Error::input("cannot compare empty rows"))?;
        pairs.try_rfold(coerce::compare(comparison, a, b)?, |rest, (a, b)| {
            let tied = coerce::compare(Equal, self.repeat(&a)?, self.repeat(&b)?)?;
            Ok(Expr::or([
                coerce::compare(strict, a, b)?,
                Expr::and([tied, rest]),
            ]))
        })
    }

    fn in_list(&mut self, needle: &'a ast::Expr, items: &'a [ast::Expr]) -> Result<Expr> {
        if items.len() > TERMS {
            return Err(limits::too_many_terms("this IN list"));
        }
        let mut row = self.row(needle)?;
        if row.len() == 1 && !items.is_empty() {
            let items = self.exprs(items)?;
            let needle = row.remove(0);
            for _ in items
                .iter()
                .filter(|item| !item.ty.is_like(needle.ty) && !item.columns().is_empty())
            {
                self.repeat(&needle)?;
            }
            return comparison::in_list(needle, items);
        }
        let mut choices = Vec::new();
        for item in items {
            let (needle, item) = (
                row.iter()
                    .map(|part| self.repeat(part))
                    .collect::<Result<_>>()?,
                self.row(item)?,
            );
            choices.push(self.compare_rows(Comparison::Equal, needle, item)?);
        }
        Ok(Expr::or(choices))
    }

    /// `x < ALL (…)` is `NOT (x >= ANY (…))`.
    fn quantified(
        &mut self,
        left: &'a ast::Expr,
        op: &BinaryOperator,
        right: &'a ast::Expr,
        all: bool,
        written: &ast::Expr,
    ) -> Result<Expr> {
        let name = format!("{op} {}", if all { "ALL" } else { "ANY" });
        let comparison = comparison_of(op).map(|comparison| {
            if all {
                comparison.negated()
            } else {
                comparison
            }
        });
        let any = match (comparison, unnested(right)) {
            (Some(comparison), ast::Expr::Subquery(query)) => {
                self.any(left, comparison, query, self.tokens.expr(written))?
            }
            (None, ast::Expr::Subquery(_)) => return Err(Error::unsupported(name)),
            _ => {
                let left = self.expr(left)?;
                let Some((comparison, items)) = comparison.zip(self.constant_array(right, &left)?)
                else {
                    return coerce::cast(
                        coerce::opaque(&name, vec![left, self.expr(right)?]),
                        DataType::Boolean,
                    );
                };
                self.any_of(comparison, left, items)?
            }
        };
        Ok(negate_if(all, any))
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
                Some(operand) => coerce::compare(
                    Comparison::Equal,
                    self.repeat(operand)?,
                    self.expr(condition)?,
                )?,
                None => self.condition(condition)?,
            });
            results.push(self.expr(result)?);
        }
        results.push(
            otherwise.map_or(Ok(Expr::null(DataType::Null)), |otherwise| {
                self.expr(otherwise)
            })?,
        );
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
    Ok(Expr::new(
        ExprKind::Case,
        conditions
            .into_iter()
            .zip(results)
            .flat_map(<[Expr; 2]>::from)
            .chain(otherwise),
        ty,
    ))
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
        ast::Expr::Value(ast::ValueWithSpan {
            value: ast::Value::Number(digits, _),
            ..
        }) => Some(digits.clone()),
        ast::Expr::UnaryOp {
            op: UnaryOperator::Minus,
            expr,
        } => Some(negated(&written_number(expr)?)),
        _ => None,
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

fn comparison_of(op: &BinaryOperator) -> Option<Comparison> {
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
