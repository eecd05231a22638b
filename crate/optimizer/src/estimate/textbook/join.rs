//! Joins, by the distinct values of their keys.

use plan::{Plan, Predicate};

use super::correlation;
use super::filter::conjunction;
use crate::Derived;
use crate::estimate::figure::quotient;
use crate::estimate::{
    Class, Column, Conditions, Estimator, Factors, Figure, Member, PlanEstimator, Scope, SemiJoin,
};

/// Each equality class, and each other condition, is independent of the rest.
pub fn add_factors(cx: &PlanEstimator, conditions: Conditions, factors: &mut Factors) {
    let joins = conditions.joins;
    for other in conditions.others {
        let selectivity = || {
            residual(
                cx,
                &joins.plans(other.condition.relations),
                &other.condition.predicate,
            )
        };
        factors.fixed.push(other.factor(cx, selectivity));
    }
    let class = |members| Class::of(cx, members);
    let classes: Vec<Class> = conditions.classes.into_iter().map(class).collect();
    let by_keys = cx.model.key_factors(cx, joins, &classes);
    factors.fixed.extend(by_keys);
    for class in classes {
        factors.add_class(cx, class);
    }
    factors.fixed.extend(correlation::across(cx, joins));
}

/// A condition that is no equality of two columns. What it implied of single tables has already
/// been counted in their rows.
pub fn residual(cx: &PlanEstimator, plans: &[&Plan], condition: &Predicate) -> Figure {
    let whole = cx.selectivity_over(plans, &condition.expr);
    let is_implied = |own: &&Predicate| {
        own.span == condition.span && cx.notes.derived(own.id) == Some(Derived::Implied)
    };
    let mut counted = 1.0;
    for table in plans.iter().filter_map(|plan| cx.table(plan)) {
        let implied = table.predicates().filter(is_implied).map(|own| &own.expr);
        counted *= conjunction(cx, Scope::Table(table.scan()), implied).value;
    }
    let rest = quotient(whole.value, counted).map_or(1.0, |rest| rest.min(1.0));
    let step = "÷ {} already counted in the tables' filters";
    whole.then(rest, step, &[counted])
}

/// A join column's own distinct values, or else the fewest of its class, or else the setting's.
pub fn known_distinct(cx: &PlanEstimator, column: &Column, class: &[Member]) -> Option<f64> {
    if column.distinct.is_some() {
        return column.distinct;
    }
    let known = class.iter().filter_map(|member| member.column.distinct);
    match known.reduce(f64::min) {
        Some(fewest) => Some(fewest.min(column.rows)),
        None => Some(1.0 / cx.settings.default_equality?.0.max(1e-18)),
    }
}

/// The selectivity of a filter that every column of a class shares. It narrows the values that can meet.
pub fn shared_selectivity(members: &[Member]) -> f64 {
    let own = members.iter().map(|member| member.column.own_selectivity());
    own.fold(0.0, f64::max)
}

/// A class whose keys are equally common, with the distinct values that `model` gives its members.
pub fn uniform_class(cx: &PlanEstimator, model: &dyn Estimator, members: &[Member]) -> Class {
    let shared = shared_selectivity(members);
    Class::uniform(members, |column| {
        let distinct = model.key_distinct(cx, column, members) * shared;
        // A filter on the column has removed its NULLs already.
        if column.own_selectivity() < 1.0 {
            return (distinct, 0.0);
        }
        (distinct, column.null_fraction())
    })
}

/// The right's distinct keys over the left's.
pub fn semi_join_selectivity(cx: &PlanEstimator, join: &SemiJoin) -> Figure {
    let mut found = 1.0;
    for key in &join.keys {
        found *= join.key_found(key, |mut wanted, offered| {
            // Filters on the key reach both sides, so the left's are taken to remove the same keys.
            if key.right.own_selectivity() < 1.0 {
                wanted = (wanted * key.left.own_selectivity()).max(1.0);
            }
            let offered = key.right.surviving(offered).min(join.right_rows);
            (1.0 - key.left.null_fraction()) * (offered / wanted).min(1.0)
        });
    }
    // A row whose key is found has this many chances to pass the other conditions.
    let chances = (join.right_rows * join.key_selectivity() / found).max(1.0);
    join.matched(cx, found, chances)
}
