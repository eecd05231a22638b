//! Conditions, by the shapes that estimators tell apart.

use std::borrow::Cow;

use plan::{Comparison, Expr, ExprKind, ScalarFunction, Value};
use vector::eval;

pub enum Condition<'e> {
    Constant(bool),
    /// An operand against a constant, which is unknown if it is a parameter.
    Compare(&'e Expr, Comparison, Option<Value>),
    /// Both sides read columns.
    Between(&'e Expr, Comparison, &'e Expr),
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
    expr.as_literal().cloned().or_else(|| {
        if reads_columns(expr) {
            None
        } else {
            eval::constant(expr).ok()
        }
    })
}

impl<'e> Condition<'e> {
    pub fn of(expr: &'e Expr) -> Condition<'e> {
        if let Some(value) = constant(expr) {
            return Condition::Constant(matches!(value, Value::Boolean(true)));
        }
        match expr.parts() {
            (ExprKind::Compare(comparison), [left, right]) => {
                match (reads_columns(left), reads_columns(right)) {
                    (true, true) => Condition::Between(left, *comparison, right),
                    (true, false) => Condition::Compare(left, *comparison, constant(right)),
                    (false, _) => Condition::Compare(right, comparison.flipped(), constant(left)),
                }
            }
            (ExprKind::Column(_), _) => {
                Condition::Compare(expr, Comparison::Equal, Some(Value::Boolean(true)))
            }
            (ExprKind::InList, [needle, items @ ..]) => Condition::In(needle, items),
            (ExprKind::IsNull, [operand]) => Condition::Null(operand),
            (ExprKind::IsNotNull, [operand]) => Condition::NotNull(operand),
            (ExprKind::Not, [inner]) => Condition::Not(inner),
            (ExprKind::And, operands) => Condition::And(operands),
            (ExprKind::Or, operands) => Condition::Or(operands),
            (ExprKind::Call(function), [text, pattern, ..]) => {
                Condition::like(*function, text, pattern)
            }
            _ => Condition::Other,
        }
    }

    /// Simple patterns have been rewritten to functions, and are read as the patterns that they were.
    fn like(function: ScalarFunction, operand: &'e Expr, pattern: &'e Expr) -> Condition<'e> {
        let Some(text) = pattern.as_literal().and_then(Value::as_str) else {
            return Condition::Other;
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
            _ => return Condition::Other,
        };
        let pattern = Pattern {
            text,
            ignores_case: function == ScalarFunction::ILike,
        };
        match pattern.split() {
            (whole, "") => {
                Condition::Compare(operand, Comparison::Equal, Some(whole.as_str().into()))
            }
            _ => Condition::Like(operand, pattern),
        }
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
