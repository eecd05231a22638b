//! Simplifies expressions from the leaves up. The first rule that changes a node wins, and the result
//! is tried again until none does.
//!
//! Identities borrowed from arithmetic are wrong wherever an operand can be NULL: `x * 0` is not 0,
//! `x = x` is not TRUE, and `p AND NOT p` is not FALSE. Nor may a rule move something that can fail
//! out from behind the test that guards it.

mod aggregates;
mod arithmetic;
mod comparison;
mod dates;
mod logic;
mod postgres;
pub(super) mod text;

use plan::{Expr, ExprKind, NodeId, Plan, Predicate, Result, Rule, ScalarFunction};

use self::postgres::as_postgres;
use super::build::with_predicates;
use super::inspect::truth;
use crate::Context;
use crate::pipeline::rules;
use crate::properties::failure::evaluate;

rules! {
    CONSTANT_ORDER = "constant_order_normalization": "c < x → x > c",
    CONSTANT_FOLDING = "constant_folding": "f(c₁, c₂) → c",
    DISTRIBUTIVITY = "distributivity": "(p ∧ q) ∨ (p ∧ r) → p ∧ (q ∨ r)",
    ARITHMETIC = "arithmetic_simplification": "x + 0 → x",
    CASE = "case_simplification": "CASE WHEN TRUE THEN x ELSE y END → x",
    CONJUNCTION = "conjunction_simplification": "p ∧ TRUE → p",
    DATE_PART = "date_part_simplification": "date_part('year', x) → year(x)",
    DATE_TRUNC = "date_trunc_simplification": "date_trunc(u, x) = c → c ≤ x < c + 1 u",
    COMPARISON = "comparison_simplification": "x = NULL → NULL;  CAST(x) = c → x = c′",
    IN_CLAUSE = "in_clause_simplification": "x IN (c) → x = c;  CAST(x) IN (c, …) → x IN (c′, …)",
    EQUAL_OR_NULL = "equal_or_null_simplification": "x = y ∨ (x IS NULL ∧ y IS NULL) → x IS NOT DISTINCT FROM y",
    MOVE_CONSTANTS = "move_constants": "x + c₁ = c₂ → x = c₂ − c₁",
    MOVE_MINUS = "move_unary_minus": "−x < c → x > −c",
    PREIMAGE = "monotone_preimage": "year(x) = c → Jan 1 of c ≤ x < Jan 1 of c + 1",
    LIKE = "like_optimization": "x LIKE 'a%' → prefix(x, 'a')",
    LEFT_TO_PREFIX = "left_to_prefix": "left(x, 2) = 'ab' → prefix(x, 'ab')",
    ORDERED_AGGREGATE = "ordered_aggregate": "min(x ORDER BY y) → min(x)",
    DISTINCT_AGGREGATE = "distinct_aggregate": "min(DISTINCT x) → min(x)",
    DISTINCT_WINDOW = "distinct_windowed": "min(DISTINCT x) OVER w → min(x) OVER w",
    REGEX = "regex_optimization": "regexp_matches(x, 'a') → contains(x, 'a')",
    EMPTY_NEEDLE = "empty_needle_removal": "prefix(x, '') → x IS NOT NULL ∨ NULL",
    TIMESTAMP = "timestamp_comparison": "CAST(t AS DATE) = d → d ≤ t < d + 1 day",
    FACTORING = "predicate_factoring": "(p ∨ q) ∧ (p ∨ r) → p ∨ (q ∧ r)",
    NOT_COMPARISON = "not_comparison_simplification": "¬(x < y) → x ≥ y",
    NOT_CONJUNCTION = "not_conjunction_simplification": "¬(p ∨ q) → ¬p ∧ ¬q",
}

/// What a rule makes of an expression. The reason completes "A becomes B: …" or "A stays: …".
enum Verdict {
    Becomes(&'static Rule, Expr, &'static str),
    Stays(&'static Rule, &'static str),
}
use Verdict::{Becomes, Stays};

type MayFail<'f> = &'f dyn Fn(&Expr) -> bool;

pub fn run(plan: &Plan, cx: &mut Context) -> Result<Plan> {
    Ok(plan.transform_up(&mut |plan| {
        let plan = aggregates::simplify(plan, cx);
        let node = Some(plan.id);
        let mut rewriter = Rewriter { cx, node };
        // The predicates come first among an operator's expressions.
        let mut position = 0;
        let rewritten = plan.map_exprs(&mut |expr| {
            position += 1;
            let expr = rewriter.rewrite(expr);
            if position <= plan.op.predicates().len() {
                rewriter.rewrite_predicate(expr)
            } else {
                expr
            }
        });
        split_conjunctions(rewritten, cx)
    }))
}

/// For other passes, after they have put one expression into another. It reports no step.
pub(crate) fn simplify(expr: &Expr, cx: &mut Context) -> Expr {
    Rewriter { cx, node: None }.rewrite(expr)
}

/// An index's expression as PostgreSQL simplifies it, so that it matches the query's.
pub(crate) fn normalized(expr: &Expr) -> Expr {
    let expr = expr.map_args(&mut normalized);
    match as_postgres(&expr, judge(&expr, &|_| false)) {
        Some(Becomes(_, after, _)) => normalized(&after),
        _ => expr,
    }
}

fn split_conjunctions(plan: Plan, cx: &mut Context) -> Plan {
    let predicates = plan.op.predicates();
    let splits = |p: &Predicate| p.expr.kind == ExprKind::And || truth(&p.expr) == Some(true);
    if !predicates.iter().any(splits) {
        return plan;
    }
    let parts = predicates.iter().flat_map(|predicate| cx.split(predicate));
    let split = with_predicates(&plan, parts.collect());
    let sentence = "In {}, each operand of AND becomes a predicate of its own, free to move alone, and TRUE becomes none.";
    cx.applied(&CONJUNCTION, &plan, split, sentence, &[&plan])
}

struct Rewriter<'a, 'c> {
    cx: &'a mut Context<'c>,
    /// The operator that steps point at. With none, no step is reported.
    node: Option<NodeId>,
}

impl Rewriter<'_, '_> {
    fn rewrite(&mut self, expr: &Expr) -> Expr {
        let expr = expr.map_args(&mut |arg| self.rewrite(arg));
        let verdict = judge(&expr, &|part| self.cx.may_fail(part));
        self.follow(expr, verdict)
    }

    /// The rules that hold only where NULL is as good as FALSE.
    fn rewrite_predicate(&mut self, expr: Expr) -> Expr {
        if expr.kind == ExprKind::And {
            return expr.map_args(&mut |arg| self.rewrite_predicate(arg.clone()));
        }
        let verdict = logic::equal_or_null(&expr);
        self.follow(expr, verdict)
    }

    fn follow(&mut self, expr: Expr, verdict: Option<Verdict>) -> Expr {
        let cx = &mut *self.cx;
        let verdict = if cx.rewrites_as_postgres() {
            as_postgres(&expr, verdict)
        } else {
            verdict
        };
        match (verdict, self.node) {
            (Some(Becomes(rule, after, reason)), node) => {
                if let Some(node) = node {
                    cx.edit(node, &mut |shown| replace_first(shown, &expr, &after));
                    let sentence = "{} becomes {}: {}.";
                    cx.report_applied(rule, node, sentence, &[&expr, &after, &reason]);
                }
                self.rewrite(&after)
            }
            (Some(Stays(rule, reason)), Some(node)) => {
                cx.report_declined(rule, node, "{} stays as it is: {}.", &[&expr, &reason]);
                expr
            }
            _ => expr,
        }
    }
}

fn replace_first(plan: &Plan, before: &Expr, after: &Expr) -> Plan {
    let mut unused = Some(after.clone());
    let mut once = |part: &Expr| if part == before { unused.take() } else { None };
    plan.map_exprs(&mut |expr| expr.replace(&mut once))
}

/// What the first rule that concerns the top of `expr` makes of it.
fn judge(expr: &Expr, may_fail: MayFail) -> Option<Verdict> {
    use ScalarFunction::*;
    if let Some(verdict) = fold(expr) {
        return Some(verdict);
    }
    match expr.parts() {
        (ExprKind::And | ExprKind::Or, _) => logic::connective(expr, may_fail),
        (ExprKind::Not, [operand]) => logic::negation(operand),
        (ExprKind::Case, _) => logic::case(expr),
        (ExprKind::Coalesce, _) => logic::coalesce(expr),
        (&ExprKind::Compare(comparison), [left, right]) => {
            comparison::compare(comparison, left, right)
        }
        (ExprKind::InList, [needle, items @ ..]) => comparison::in_list(needle, items),
        (&ExprKind::Call(function), [left, right]) => match function {
            Add | Subtract | Multiply | Divide => arithmetic::identity(expr, function, left, right),
            Like => text::like(left, right),
            RegexpMatches => text::regex(left, right),
            Prefix | Suffix | Contains => text::empty_needle(left, right),
            DatePart => dates::date_part(expr, left, right),
            _ => None,
        },
        _ => None,
    }
}

fn fold(expr: &Expr) -> Option<Verdict> {
    let unknown = matches!(
        expr.kind,
        ExprKind::Column(_)
            | ExprKind::Literal(_)
            | ExprKind::Parameter(_)
            | ExprKind::Opaque(_)
            | ExprKind::SubPlan(_)
    );
    // An opaque value is only its text, which no rule may compare.
    if unknown || expr.ty.is_opaque() || !expr.args.iter().all(|arg| arg.as_literal().is_some()) {
        return None;
    }
    if expr.kind == ExprKind::Call(ScalarFunction::Now) {
        let reason = "the plan must still be right when it runs another day";
        return Some(Stays(&CONSTANT_FOLDING, reason));
    }
    let Some(value) = evaluate(expr) else {
        let reason = "it raises an error, which must happen only if a row reaches it";
        return Some(Stays(&CONSTANT_FOLDING, reason));
    };
    let after = Expr::literal(value, expr.ty);
    let reason = "it reads no column, so once is enough";
    Some(Becomes(&CONSTANT_FOLDING, after, reason))
}
