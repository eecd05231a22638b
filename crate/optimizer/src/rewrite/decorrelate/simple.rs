//! The easy case, which needs no domain: only filters read the outer row, and they can become the join's condition.

use plan::{ColumnId, ColumnSet, Expr, Join, JoinKind, Op, Plan, Predicate, Result};

use super::{Decorrelator, LIFT, depends_on};
use crate::properties::columns::{any_expr, difference, read_by, union};
use crate::rewrite::build::in_place_of;
use crate::rewrite::inspect::has_node;

impl Decorrelator<'_, '_> {
    pub(super) fn lift(&mut self, plan: &Plan, join: &Join, outer: &[ColumnId]) -> Option<Plan> {
        let mut right = &plan.inputs[1];
        // EXISTS asks only whether there is a row.
        while !join.kind.outputs_right()
            && join.test.is_none()
            && join.conditions.is_empty()
            && keeps_emptiness(&right.op)
        {
            right = right.input();
        }
        let mut lifted = Vec::new();
        let found = self.without_correlation(right, &outer.iter().copied().collect(), &mut lifted);
        let cx = &mut *self.cx;
        let right = match found {
            Ok(right) => right,
            Err(obstacle) => {
                let sentence = "What reads {} cannot simply move up into {}, because of {}.";
                cx.declined(&LIFT, plan, sentence, &[&outer, plan, &obstacle]);
                return None;
            }
        };
        let mut join = join.clone();
        join.dependent = false;
        join.conditions.splice(..0, lifted.iter().cloned());
        let after = in_place_of(plan, Op::Join(join), [plan.input().clone(), right]);
        let sentence = "In the subquery, only {} reads the outer row. That moves up into the condition of {}, and the rest is computed just once.";
        Some(cx.applied(&LIFT, plan, after.clone(), sentence, &[&lifted, &after]))
    }

    /// `plan` without its predicates on `outer`, which are added to `lifted`, or else the operator in their way.
    fn without_correlation(
        &self,
        plan: &Plan,
        outer: &ColumnSet,
        lifted: &mut Vec<Predicate>,
    ) -> Result<Plan, Plan> {
        if !depends_on(plan, outer) {
            return Ok(plan.clone());
        }
        let open_inputs = match &plan.op {
            Op::Filter(_) | Op::Project(_) => 0..1,
            Op::Join(join) => match join.kind {
                JoinKind::Inner if !join.dependent => 0..2,
                JoinKind::Right => 1..2,
                // A single join could raise its error for a row that the lifted filter had removed.
                JoinKind::Full | JoinKind::Single => 0..0,
                _ => 0..1,
            },
            _ => return Err(plan.clone()),
        };
        let (first, mut inputs) = (lifted.len(), Vec::new());
        for (index, input) in plan.inputs.iter().enumerate() {
            if !open_inputs.contains(&index)
                && (depends_on(input, outer) || self.can_fail_per_row(plan, input))
            {
                return Err(plan.clone());
            }
            inputs.push(self.without_correlation(input, outer, lifted)?);
        }
        let mut op = plan.op.clone();
        let is_correlated = |predicate: &mut Predicate| predicate.expr.columns().intersects(outer);
        match &mut op {
            Op::Filter(predicates) => lifted.extend(predicates.extract_if(.., is_correlated)),
            Op::Join(join) if join.kind == JoinKind::Inner => {
                lifted.extend(join.conditions.extract_if(.., is_correlated));
            }
            Op::Project(items) => {
                let missing = difference(&read_by(&lifted[first..]), &union(outer, plan.output()));
                items.extend(self.cx.pass_all(&missing));
            }
            _ => {}
        }
        // What stays behind will see rows that the lifted filters used to remove.
        let mut blocks = |expr: &Expr| expr.columns().intersects(outer) || self.cx.may_fail(expr);
        match op {
            _ if any_expr(&op, &mut blocks) => Err(plan.clone()),
            Op::Filter(predicates) if predicates.is_empty() => Ok(inputs.remove(0)),
            op => Ok(in_place_of(plan, op, inputs)),
        }
    }

    /// Whether `input` is a subquery, computed for each row of `join`'s left side, that could raise an error.
    fn can_fail_per_row(&self, join: &Plan, input: &Plan) -> bool {
        join.as_join().is_some_and(|join| join.dependent)
            && has_node(input, &|node| self.cx.can_raise(node))
    }
}

/// Whether the operator gives rows exactly when its input does.
fn keeps_emptiness(op: &Op) -> bool {
    match op {
        Op::Project(_) | Op::Sort(_) | Op::Window(_) => true,
        Op::Limit { limit, offset } => *limit != Some(0) && *offset == 0,
        Op::Aggregate(aggregate) => {
            !aggregate.groups.is_empty() && aggregate.grouping_sets.is_none()
        }
        _ => false,
    }
}
