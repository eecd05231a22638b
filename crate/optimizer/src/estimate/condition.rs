//! Conditions, by the shapes that estimators tell apart.

use std::borrow::Cow;

use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction, Value};
use vector::eval;

use super::Scope;

/// A condition whose selectivity is wanted.
pub struct Condition<'e> {
    pub expr: &'e Expr,
    pub shape: Shape<'e>,
    pub scope: Scope<'e>,
}

impl<'e> Condition<'e> {
    pub fn new(scope: Scope<'e>, expr: &'e Expr) -> Condition<'e> {
        let shape = Shape::of(expr);
        Condition { expr, shape, scope }
    }
}

/// One end of a range, such as `< 5`.
#[derive(Clone, Copy)]
pub struct Bound<'e> {
    pub comparison: Comparison,
    pub value: &'e Value,
    /// The type of the operand that it bounds.
    pub ty: DataType,
}

pub enum Shape<'e> {
    Constant(bool),
    /// An operand against a constant, which is unknown if it is a parameter.
    Compare(&'e Expr, Comparison, Option<Value>),
    /// Both sides read columns.
    Columns(&'e Expr, Comparison, &'e Expr),
    In(&'e Expr, &'e [Expr]),
    Null(&'e Expr),
    NotNull(&'e Expr),
    Like(&'e Expr, Pattern<'e>),
    Not(&'e Expr),
    And(&'e [Expr]),
    Or(&'e [Expr]),
    Other,
}

/// A LIKE pattern, with a backslash as its escape.
pub struct Pattern<'e> {
    pub text: Cow<'e, str>,
    pub ignores_case: bool,
}

impl Pattern<'_> {
    /// The text that every match starts with, and the rest of the pattern.
    pub fn split(&self) -> (String, &str) {
        let mut prefix = String::new();
        let mut characters = self.text.char_indices();
        while let Some((at, character)) = characters.next() {
            match character {
                '%' | '_' => return (prefix, &self.text[at..]),
                _ if self.ignores_case && character.is_alphabetic() => {
                    return (prefix, &self.text[at..]);
                }
                '\\' => prefix.extend(characters.next().map(|next| next.1)),
                _ => prefix.push(character),
            }
        }
        (prefix, "")
    }
}

pub fn reads_columns(expr: &Expr) -> bool {
    expr.any(&mut |part| part.as_column().is_some())
}

pub fn constant(expr: &Expr) -> Option<Value> {
    match expr.as_literal() {
        Some(value) => Some(value.clone()),
        None if reads_columns(expr) => None,
        None => eval::constant(expr).ok(),
    }
}

impl<'e> Shape<'e> {
    pub fn of(expr: &'e Expr) -> Shape<'e> {
        if let Some(value) = constant(expr) {
            return Shape::Constant(matches!(value, Value::Boolean(true)));
        }
        match expr.parts() {
            (ExprKind::Compare(comparison), [left, right]) => {
                match (reads_columns(left), reads_columns(right)) {
                    (true, true) => Shape::Columns(left, *comparison, right),
                    (true, false) => Shape::Compare(left, *comparison, constant(right)),
                    (false, _) => Shape::Compare(right, comparison.flipped(), constant(left)),
                }
            }
            (ExprKind::Column(_), _) => {
                Shape::Compare(expr, Comparison::Equal, Some(Value::Boolean(true)))
            }
            (ExprKind::InList, [needle, items @ ..]) => Shape::In(needle, items),
            (ExprKind::IsNull, [operand]) => Shape::Null(operand),
            (ExprKind::IsNotNull, [operand]) => Shape::NotNull(operand),
            (ExprKind::Not, [inner]) => Shape::Not(inner),
            (ExprKind::And, operands) => Shape::And(operands),
            (ExprKind::Or, operands) => Shape::Or(operands),
            (ExprKind::Call(function), [text, pattern, ..]) => {
                Shape::like(*function, text, pattern)
            }
            _ => Shape::Other,
        }
    }

    /// Simple patterns have been rewritten to functions, and are read as the patterns that they were.
    fn like(function: ScalarFunction, operand: &'e Expr, pattern: &'e Expr) -> Shape<'e> {
        let Some(text) = pattern.as_literal().and_then(Value::as_str) else {
            return Shape::Other;
        };
        let escaped = || {
            text.replace('\\', "\\\\")
                .replace('%', "\\%")
                .replace('_', "\\_")
        };
        let text = match function {
            ScalarFunction::Like | ScalarFunction::ILike => text.into(),
            ScalarFunction::Prefix => format!("{}%", escaped()).into(),
            ScalarFunction::Suffix => format!("%{}", escaped()).into(),
            ScalarFunction::Contains => format!("%{}%", escaped()).into(),
            _ => return Shape::Other,
        };
        let pattern = Pattern {
            text,
            ignores_case: function == ScalarFunction::ILike,
        };
        match pattern.split() {
            (whole, "") => Shape::Compare(operand, Comparison::Equal, Some(whole.as_str().into())),
            _ => Shape::Like(operand, pattern),
        }
    }
}

/// The two sides of an equality.
pub fn equal_sides(expr: &Expr) -> Option<[&Expr; 2]> {
    match expr.as_comparison()? {
        (comparison, left, right) if is_equality(comparison) => Some([left, right]),
        _ => None,
    }
}

pub fn is_equality(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Equal | Comparison::NotDistinct)
}

pub fn is_lower_bound(comparison: Comparison) -> bool {
    matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual)
}

pub fn is_range(comparison: Comparison) -> bool {
    is_lower_bound(comparison) || is_lower_bound(comparison.flipped())
}
