//! Sorts the conditions of inner joins into equality classes and others.

use super::{Factor, JoinCondition, Joins, Member, members};
use crate::estimate::column::plain_column;
use crate::estimate::condition::equal_sides;
use crate::estimate::{Figure, PlanEstimator};
use crate::properties::equalities::EqualityClasses;

/// Both lists are in the order written.
pub struct Conditions<'j> {
    pub joins: &'j Joins,
    pub classes: Vec<Vec<Member<'j>>>,
    pub others: Vec<Other<'j>>,
}

/// A condition that is in no class.
pub struct Other<'j> {
    pub condition: &'j JoinCondition,
    /// The selectivity that the user has stated for it.
    pub stated: Option<Figure>,
}

impl Other<'_> {
    /// `estimate` gives its selectivity, unless the user has.
    pub fn factor(&self, cx: &PlanEstimator, estimate: impl FnOnce() -> Figure) -> Factor {
        let predicate = &self.condition.predicate;
        let selectivity = self.stated.clone().unwrap_or_else(estimate);
        let figure = selectivity.named(|| cx.sql(&predicate.expr));
        Factor::times(self.condition.relations, figure.at(predicate.span))
    }
}

impl<'j> Conditions<'j> {
    pub(super) fn of<'a: 'j>(cx: &PlanEstimator<'a>, joins: &'j Joins) -> Conditions<'j> {
        let mut merged = EqualityClasses::default();
        let (mut classes, mut others, mut stated_columns) = (Vec::new(), Vec::new(), Vec::new());
        for condition in &joins.conditions {
            let stated = cx.stated_join_selectivity(
                &joins.plans(condition.relations),
                &condition.predicate.expr,
            );
            if stated.is_some() {
                // One statement covers every condition on those columns.
                let columns = condition.predicate.expr.columns();
                if !stated_columns.contains(&columns) {
                    stated_columns.push(columns);
                    others.push(Other { condition, stated });
                }
                continue;
            }
            match equated(cx, joins, condition) {
                Some([a, b]) if cx.settings.equality_classes => merged.equate(a, b),
                Some(pair) => classes.push(Vec::from(pair)),
                None => others.push(Other { condition, stated }),
            }
        }
        classes.append(&mut merged.into_classes());
        for member in classes.iter_mut().flatten() {
            member.look_up(cx, &joins.relations);
        }
        Conditions {
            joins,
            classes,
            others,
        }
    }
}

/// The columns of a condition that equates a column of each of its two relations.
fn equated<'m>(cx: &PlanEstimator, joins: &Joins, on: &JoinCondition) -> Option<[Member<'m>; 2]> {
    let member = |expr| {
        let id = plain_column(expr)?;
        let outputs = |&index: &usize| joins.relations[index].plan.output().contains(id);
        let mut member = Member::new(members(on.relations).find(outputs)?, id);
        (member.label, member.span) = (cx.sql(expr), on.predicate.span);
        Some(member)
    };
    let [left, right] = equal_sides(&on.predicate.expr)?;
    let (left, right) = (member(left)?, member(right)?);
    if left.relation == right.relation || on.relations.count_ones() != 2 {
        return None;
    }
    Some([left, right])
}
