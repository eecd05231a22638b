//! A subquery in a join's condition is computed on one side, for all of that side's rows. If it can fail,
//! it first moves to where a guard can tell whether it is needed.

use plan::{ColumnSet, Expr, Op, Plan};

use super::demand::{Path, paths_to};
use super::guard::{is_subquery, result_of, unstack};
use super::risk::subquery_can_fail;
use super::{GUARD, depends_on};
use crate::Context;
use crate::properties::columns::{reads, union};
use crate::properties::failure::Errors;
use crate::rewrite::build::{in_place_of, with_input};

/// In a left, semi or anti join the subqueries move to where the pairs are known: above the right side,
/// which then depends on the left. `outer` holds the columns of enclosing queries.
pub(super) fn move_to_pairs(plan: &Plan, outer: &ColumnSet, cx: &mut Context) -> Option<Plan> {
    let (on_left, left) = unstack(&plan.inputs[0]);
    let (on_right, right) = unstack(&plan.inputs[1]);
    let subqueries = [on_left, on_right].concat();
    let fixed = union(outer, left.output());
    let is_at_risk = |subquery: &&Plan| {
        let paths = paths_to(&result_of(subquery), plan);
        let in_branch = paths.iter().any(|path| path.in_branch);
        let errors = if in_branch {
            Errors::All
        } else {
            Errors::Likely
        };
        let fixed = union(&fixed, subquery.input().output());
        paths.iter().all(|path| !path.tests.is_empty())
            && subquery_can_fail(subquery, errors, &fixed, cx)
    };
    if !subqueries.iter().any(is_at_risk) {
        return None;
    }
    let mut join = plan.as_join()?.clone();
    join.dependent = true;
    let pair = union(&fixed, right.output());
    let plain = join.conditions.extract_if(.., |p| p.expr.reads_only(&pair));
    let mut pairs = cx.filter(plain.collect(), right.clone());
    for subquery in subqueries {
        let (mut join, query) = (subquery.as_join()?.clone(), subquery.inputs[1].clone());
        join.dependent = depends_on(&query, pairs.output());
        pairs = in_place_of(subquery, Op::Join(join), [pairs, query]);
    }
    let after = in_place_of(plan, Op::Join(join), [left.clone(), pairs]);
    let sentence = "A subquery in the condition of {} could fail, so it is computed only for the pairs that reach it.";
    Some(cx.applied(&GUARD, plan, after, sentence, &[plan]))
}

/// Neither side of a full join can depend on the other. But a subquery that reads no side can be computed on
/// the one that tells whether it is needed.
pub(super) fn move_to_right(plan: &Plan, outer: &ColumnSet, cx: &mut Context) -> Option<Plan> {
    let (subquery, right) = (plan.input(), &plan.inputs[1]);
    if !is_subquery(subquery) {
        return None;
    }
    let (left, query) = (subquery.input(), &subquery.inputs[1]);
    if reads(subquery).intersects(left.output()) || depends_on(query, left.output()) {
        return None;
    }
    let reads_right = |test: &Expr| test.columns().intersects(right.output());
    let is_told_by_right =
        |path: &Path| path.in_branch && path.tests.last().is_some_and(reads_right);
    let paths = paths_to(&result_of(subquery), plan);
    if !paths.iter().any(is_told_by_right) || !subquery_can_fail(subquery, Errors::All, outer, cx) {
        return None;
    }
    let after = plan.with_inputs([left.clone(), with_input(subquery, 0, right.clone())]);
    let sentence = "A subquery in the condition of {} could fail, so it moves to the side that tells whether it is needed.";
    Some(cx.applied(&GUARD, plan, after, sentence, &[plan]))
}
