//! Finds the equality classes among a block's conditions.

use plan::{ColumnId, Expr, Predicate};

use super::{Joins, Member, members};
use crate::estimate::PlanEstimator;
use crate::estimate::column::{Scope, plain_column};
use crate::estimate::condition::is_equality;

/// Gathers equalities into classes, in the order in which they were written.
#[derive(Default)]
pub struct Equalities<'a>(Vec<Vec<Member<'a>>>);

impl<'a> Equalities<'a> {
    /// False if the predicate does not equate columns of the two `relations`.
    pub fn add(
        &mut self,
        estimator: &PlanEstimator<'a>,
        joins: &Joins,
        predicate: &Predicate,
        relations: u64,
    ) -> bool {
        let Some((_, left, right)) = predicate
            .expr
            .as_comparison()
            .filter(|parts| is_equality(parts.0))
        else {
            return false;
        };
        let place = |expr: &Expr| {
            let id = plain_column(expr)?;
            Some((
                id,
                members(relations).find(|&index| joins.relations[index].1.output().contains(id))?,
            ))
        };
        let (Some(a), Some(b)) = (place(left), place(right)) else {
            return false;
        };
        if a.1 == b.1 || relations.count_ones() != 2 {
            return false;
        }
        let member = |(id, relation): (ColumnId, usize), expr| Member {
            relation,
            id,
            column: estimator.find_column(Scope::Inputs(&[&joins.relations[relation].1]), id),
            label: estimator.sql(expr),
            span: predicate.span,
        };
        let merges = estimator.env.settings.estimate.equality_classes;
        let class = |id| {
            self.0
                .iter()
                .position(|class| merges && class.iter().any(|member| member.id == id))
        };
        match (class(a.0), class(b.0)) {
            (None, None) => self.0.push(vec![member(a, left), member(b, right)]),
            (Some(class), None) => self.0[class].push(member(b, right)),
            (None, Some(class)) => self.0[class].push(member(a, left)),
            (Some(first), Some(second)) if first != second => {
                let later = self.0.remove(first.max(second));
                self.0[first.min(second)].extend(later);
            }
            _ => {}
        }
        true
    }

    pub fn finish(self) -> Vec<Vec<Member<'a>>> {
        self.0
    }
}
