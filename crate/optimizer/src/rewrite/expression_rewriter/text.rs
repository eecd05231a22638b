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
    let after = search(
        text,
        needle,
        !pattern.starts_with('%'),
        !pattern.ends_with('%'),
    )?;
    Some(Becomes(
        &LIKE,
        after,
        "with no wildcard inside, it needs no pattern matcher",
    ))
}

pub(super) fn regex(text: &Expr, pattern: &Expr) -> Option<Verdict> {
    let pattern = pattern.as_literal()?.as_str()?;
    let rest = pattern.strip_prefix('^').unwrap_or(pattern);
    let needle = rest.strip_suffix('$').unwrap_or(rest);
    if needle.contains(is_regex_operator) {
        return None;
    }
    let after = search(
        text,
        needle,
        rest.len() < pattern.len(),
        needle.len() < rest.len(),
    )?;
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
    Some(Expr::new(
        kind,
        [text.clone(), Expr::literal(needle.into(), DataType::Text)],
        DataType::Boolean,
    ))
}

pub(super) fn empty_needle(text: &Expr, needle: &Expr) -> Option<Verdict> {
    needle.as_literal()?.as_str()?.is_empty().then(|| {
        let after = Expr::or([text.clone().test_not_null(), Expr::null(DataType::Boolean)]);
        Becomes(
            &EMPTY_NEEDLE,
            after,
            "every string holds the empty one, but NULL stays NULL",
        )
    })
}

pub(super) fn left(
    comparison: Comparison,
    text: &Expr,
    length: &Expr,
    start: &Expr,
) -> Option<Verdict> {
    if comparison != Comparison::Equal {
        return None;
    }
    let start = start.as_literal()?.as_str()?;
    Some(
        if *length.as_literal()? == Value::Int(start.chars().count() as i64) {
            Becomes(
                &LEFT_TO_PREFIX,
                search(text, start, true, false)?,
                "no string need be cut",
            )
        } else {
            Stays(
                &LEFT_TO_PREFIX,
                "the constant is not as long as the part that is cut off",
            )
        },
    )
}
