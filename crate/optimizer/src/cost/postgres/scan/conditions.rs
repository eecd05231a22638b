//! Which conditions a B-tree can search by.

use plan::{ColumnSet, Comparison, DataType, Expr, ExprKind, IndexKey, KeyServes, Value};
use smallvec::{SmallVec, smallvec};

use crate::estimate::Shape;
use crate::estimate::postgres::DEFAULT_ITEMS;
use crate::properties::casts::is_same;

/// How a condition narrows one key of an index.
#[derive(Clone, Debug)]
pub struct Narrowing {
    /// What the index tests, with its key on the left. A pattern's prefix takes two bounds.
    pub tests: SmallVec<[Expr; 1]>,
    /// It fixes the key to one value at a time, so that the next key is in order.
    pub fixes_key: bool,
    /// The index is descended once for each of this many values.
    pub values: f64,
    /// It also finds rows that fail the condition, which must then be tested again.
    pub is_lossy: bool,
}

impl Narrowing {
    fn by(test: Expr, fixes_key: bool) -> Narrowing {
        Narrowing {
            tests: smallvec![test],
            fixes_key,
            values: 1.0,
            is_lossy: false,
        }
    }

    /// Whether a unique index has at most one entry that passes.
    pub fn is_single_value(&self) -> bool {
        self.fixes_key && self.tests[0].as_comparison().is_some()
    }
}

/// `key` is in terms of the query's columns, and `own` are those of its table.
pub fn narrowing(key: &IndexKey, condition: &Expr, own: &ColumnSet) -> Option<Narrowing> {
    let is_key = |expr: &Expr| is_same(expr, &key.expr);
    let is_given = |expr: &Expr| !expr.columns().intersects(own);
    let is = |value: bool| {
        let test = Expr::compare(Comparison::Equal, key.expr.clone(), Expr::boolean(value));
        Some(Narrowing::by(test, true))
    };
    match condition.parts() {
        _ if is_key(condition) => is(true),
        (ExprKind::Not, [operand]) if is_key(operand) => is(false),
        (ExprKind::IsNull, [operand]) if is_key(operand) => {
            Some(Narrowing::by(condition.clone(), true))
        }
        (ExprKind::IsNotNull, [operand]) if is_key(operand) => {
            Some(Narrowing::by(condition.clone(), false))
        }
        (&ExprKind::Compare(comparison), [left, right]) if is_searchable(key, comparison) => {
            let test = if is_key(left) && is_given(right) {
                condition.clone()
            } else if is_key(right) && is_given(left) {
                Expr::compare(comparison.flipped(), right.clone(), left.clone())
            } else {
                return None;
            };
            Some(Narrowing::by(test, comparison == Comparison::Equal))
        }
        (ExprKind::InList, [needle, items @ ..])
            if is_key(needle)
                && is_searchable(key, Comparison::Equal)
                && items.iter().all(is_given) =>
        {
            Some(Narrowing {
                values: items.len() as f64,
                ..Narrowing::by(condition.clone(), true)
            })
        }
        _ if let Some((needle, array)) = condition.as_unknown_list() => {
            let serves = is_key(needle) && is_given(array) && is_searchable(key, Comparison::Equal);
            serves.then(|| Narrowing {
                values: DEFAULT_ITEMS as f64,
                ..Narrowing::by(condition.clone(), true)
            })
        }
        (ExprKind::Or, branches) => narrowing(key, &as_list(key, branches, own)?, own),
        (ExprKind::Call(_), [text, ..]) if is_key(text) => by_pattern(key, condition),
        _ => None,
    }
}

fn is_searchable(key: &IndexKey, comparison: Comparison) -> bool {
    use Comparison::*;
    match comparison {
        Equal => key.serves != KeyServes::Nothing,
        Less | LessOrEqual | Greater | GreaterOrEqual => key.serves == KeyServes::All,
        NotEqual | NotDistinct | Distinct => false,
    }
}

/// `key = a OR key = b` as `key IN (a, b)`.
fn as_list(key: &IndexKey, branches: &[Expr], own: &ColumnSet) -> Option<Expr> {
    let mut args = vec![key.expr.clone()];
    for branch in branches {
        let (Comparison::Equal, ..) = branch.as_comparison()? else {
            return None;
        };
        args.push(narrowing(key, branch, own)?.tests[0].args[1].clone());
    }
    Some(Expr::new(ExprKind::InList, args, DataType::Boolean))
}

/// The texts that start with `abc` lie from `abc` up to `abd`, if they are ordered by their bytes.
fn by_pattern(key: &IndexKey, condition: &Expr) -> Option<Narrowing> {
    let bound = |comparison, value: Value| {
        Expr::compare(
            comparison,
            key.expr.clone(),
            Expr::literal(value, key.expr.ty),
        )
    };
    let (tests, fixes_key) = match Shape::of(condition) {
        Shape::Compare(_, _, Some(whole)) => (smallvec![bound(Comparison::Equal, whole)], true),
        Shape::Like(_, pattern) if key.by_bytes => {
            let (mut prefix, _) = pattern.split();
            let from = bound(Comparison::GreaterOrEqual, prefix.as_str().into());
            let last = prefix.pop()?;
            prefix.push(char::from_u32(u32::from(last) + 1)?);
            (
                smallvec![from, bound(Comparison::Less, prefix.as_str().into())],
                false,
            )
        }
        _ => return None,
    };
    Some(Narrowing {
        tests,
        fixes_key,
        values: 1.0,
        is_lossy: true,
    })
}
