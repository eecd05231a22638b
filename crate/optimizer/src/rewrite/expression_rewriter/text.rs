//! Rules that replace pattern matching by plain string tests.

use plan::{Comparison, DataType, Expr, ExprKind, ScalarFunction, Value};

use super::*;

const REGEX_OPERATORS: &str = r"\.+*?()|[]{}^$";

pub(super) fn like(text: &Expr, pattern: &Expr) -> Option<Verdict> {
    let pattern = pattern.as_literal()?.as_str()?;
    let needle = pattern.trim_matches('%');
    if needle.contains(['%', '_', '\\']) {
        return None;
    }
    let (at_start, at_end) = (!pattern.starts_with('%'), !pattern.ends_with('%'));
    let after = search(text, needle, at_start, at_end)?;
    let reason = "with no wildcard inside, it needs no pattern matcher";
    Some(Becomes(&LIKE, after, reason))
}

pub(super) fn regex(text: &Expr, pattern: &Expr) -> Option<Verdict> {
    let pattern = pattern.as_literal()?.as_str()?;
    let rest = pattern.strip_prefix('^').unwrap_or(pattern);
    let needle = rest.strip_suffix('$').unwrap_or(rest);
    if needle.contains(is_regex_operator) {
        return None;
    }
    let after = search(text, needle, pattern.starts_with('^'), rest.ends_with('$'))?;
    Some(Becomes(&REGEX, after, "the pattern is plain text"))
}

pub fn is_regex_operator(c: char) -> bool {
    REGEX_OPERATORS.contains(c)
}

/// The test that `text` holds `needle`, at its start, at its end, at both or anywhere.
fn search(text: &Expr, needle: &str, at_start: bool, at_end: bool) -> Option<Expr> {
    // A pattern sees padding, and SQL's plain tests do not.
    if text.ty.is_padded() {
        return None;
    }
    let kind = match (at_start, at_end) {
        (true, true) => ExprKind::Compare(Comparison::Equal),
        (true, false) => ExprKind::Call(ScalarFunction::Prefix),
        (false, true) => ExprKind::Call(ScalarFunction::Suffix),
        (false, false) => ExprKind::Call(ScalarFunction::Contains),
    };
    let needle = Expr::literal(needle.into(), DataType::Text);
    Some(Expr::new(kind, [text.clone(), needle], DataType::Boolean))
}

pub(super) fn empty_needle(text: &Expr, needle: &Expr) -> Option<Verdict> {
    if !needle.as_literal()?.as_str()?.is_empty() {
        return None;
    }
    let after = Expr::or([text.clone().test_not_null(), Expr::null(DataType::Boolean)]);
    let reason = "every string holds the empty one, but NULL stays NULL";
    Some(Becomes(&EMPTY_NEEDLE, after, reason))
}

/// `left(text, length) = start`.
pub(super) fn left(text: &Expr, length: &Expr, start: &Expr) -> Option<Verdict> {
    let start = start.as_literal()?.as_str()?;
    if *length.as_literal()? != Value::Int(start.chars().count() as i64) {
        let reason = "the constant is not as long as the part that is cut off";
        return Some(Stays(&LEFT_TO_PREFIX, reason));
    }
    let (at_start, at_end) = (true, false);
    let after = search(text, start, at_start, at_end)?;
    Some(Becomes(&LEFT_TO_PREFIX, after, "no string need be cut"))
}
