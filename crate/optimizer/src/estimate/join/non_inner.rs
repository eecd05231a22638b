//! Outer, semi and anti joins, each as a factor on the product of its two sides.

use plan::{Expr, JoinKind};

use super::joins::NonInnerJoin;
use super::{Factor, Joins};
use crate::estimate::condition::equal_sides;
use crate::estimate::figure::{filled, joined, values};
use crate::estimate::table::span_of;
use crate::estimate::{Column, Figure, PlanEstimator, Scope};

/// `left` and `right` are the rows of the join's sides.
pub fn factor(
    cx: &PlanEstimator,
    joins: &Joins,
    join: &NonInnerJoin,
    [left, right]: [f64; 2],
) -> Factor {
    let both = join.left | join.right;
    let plans = joins.plans(both);
    let mut parts = Vec::new();
    for predicate in &join.conditions {
        let expr = &predicate.expr;
        parts.push(match cx.stated_join_selectivity(&plans, expr) {
            Some(stated) => stated.named(|| cx.sql(expr)),
            None => cx.selectivity_over(&plans, expr).at(predicate.span),
        });
    }
    let outer = |others| outer_join(cx, &parts, others);
    let semi_join = || SemiJoin::new(cx, joins, join, &parts, right);
    let at_most_once = |share: Figure| {
        let numbers = [share.value, right];
        cx.figure(share.value / right, "{} ÷ {} right rows", &numbers)
            .assuming("A left row is output at most once.")
            .from([&share])
    };
    let figure = match join.kind {
        JoinKind::Inner => outer(&[]),
        JoinKind::Left => outer(&[right]).assuming("Every left row is output at least once."),
        JoinKind::Right => outer(&[left]).assuming("Every right row is output at least once."),
        JoinKind::Full => outer(&[left, right]).assuming("Every row is output at least once."),
        JoinKind::Mark(_) | JoinKind::Single => cx
            .figure(1.0 / right, "1 ÷ {} right rows", &[right])
            .assuming("Every left row is output once."),
        JoinKind::Semi => at_most_once(cx.model.semi_join_selectivity(cx, &semi_join())),
        JoinKind::Anti | JoinKind::NullAwareAnti => {
            at_most_once(cx.model.anti_join_selectivity(cx, &semi_join()))
        }
    };
    let figure = figure.named(|| format!("{} join", join.kind.name()));
    Factor::times(both, figure.at(span_of(&join.conditions)))
}

/// The selectivity of an inner join, but enough that each preserved row meets one of the other side's
/// rows. `others` has those rows, for each preserved side.
fn outer_join(cx: &PlanEstimator, conditions: &[Figure], others: &[f64]) -> Figure {
    let inner = values(conditions).product();
    let selectivity = others.iter().map(|rows| 1.0 / rows).fold(inner, f64::max);
    let arithmetic = || {
        let floors = filled(&", 1 ÷ {}".repeat(others.len()), others);
        match conditions {
            [] => format!("max(1{floors})"),
            _ => format!("max({}{floors})", joined(conditions, " × ")),
        }
    };
    cx.figure_with(selectivity, arithmetic).from(conditions)
}

/// A semi or anti join, as an estimator is asked about it.
pub struct SemiJoin<'j> {
    pub keys: Vec<SemiJoinKey<'j>>,
    pub right_rows: f64,
    pub right_relations: u32,
    /// The selectivity of the conditions that are no keys.
    others: f64,
    /// The selectivity of each condition.
    conditions: &'j [Figure],
}

/// An equality of something on the left with something on the right.
pub struct SemiJoinKey<'j> {
    pub left: Column<'j>,
    pub right: Column<'j>,
    pub selectivity: f64,
}

impl<'j> SemiJoin<'j> {
    fn new<'a: 'j>(
        cx: &PlanEstimator<'a>,
        joins: &Joins,
        join: &NonInnerJoin,
        conditions: &'j [Figure],
        right_rows: f64,
    ) -> SemiJoin<'j> {
        let plans = joins.plans(join.left | join.right);
        let (mut keys, mut others) = (Vec::new(), 1.0);
        for (predicate, selectivity) in join.conditions.iter().zip(values(conditions)) {
            match key_sides(joins, join, &predicate.expr) {
                Some(sides) => {
                    let [left, right] = sides.map(|side| cx.operand(Scope::Inputs(&plans), side));
                    keys.push(SemiJoinKey {
                        left,
                        right,
                        selectivity,
                    });
                }
                None => others *= selectivity,
            }
        }
        SemiJoin {
            keys,
            right_rows,
            right_relations: join.right.count_ones(),
            others,
            conditions,
        }
    }

    /// The selectivity of all its keys, as an inner join's.
    pub fn key_selectivity(&self) -> f64 {
        self.keys.iter().map(|key| key.selectivity).product()
    }

    /// The fraction of left rows whose key is on the right. `formula` gives it from the distinct values
    /// that the left wants and the right offers. Without those, half of the keys are found.
    pub fn key_found(&self, key: &SemiJoinKey, formula: impl Fn(f64, f64) -> f64) -> f64 {
        let found = match (key.left.distinct, key.right.distinct) {
            (Some(wanted), Some(offered)) => formula(wanted, offered),
            // So few rows are taken to be all different.
            (Some(wanted), None) if self.right_rows < 200.0 => formula(wanted, self.right_rows),
            _ => 0.5 * (1.0 - key.left.null_fraction()),
        };
        // No more rows match than the inner join has.
        found.min(self.right_rows * key.selectivity)
    }

    /// The fraction of left rows with a match, if the fraction `found` have their key on the right, and
    /// each of those has `chances` rows on which to pass the other conditions.
    pub fn matched(&self, cx: &PlanEstimator, mut found: f64, chances: f64) -> Figure {
        let passes = 1.0 - libm::pow(1.0 - self.others, chances);
        // With nothing on the right, nothing matches.
        if self.key_selectivity() == 1.0 {
            found = found.min(self.right_rows);
        }
        let arithmetic = if self.others < 1.0 {
            "{} whose key is on the right × {} that pass the rest"
        } else {
            "the right's keys ÷ the left's, at most 1"
        };
        cx.figure(found * passes, arithmetic, &[found, passes])
            .assuming("The smaller set of keys lies within the larger.")
            .from(self.conditions)
            .named(|| "left rows with a match")
    }
}

/// The left's and the right's side of an equality that has one on each.
fn key_sides<'e>(joins: &Joins, join: &NonInnerJoin, expr: &'e Expr) -> Option<[&'e Expr; 2]> {
    let is_within = |expr, side: u64| {
        let read = joins.read_by(expr);
        read != 0 && read & !side == 0
    };
    let [a, b] = equal_sides(expr)?;
    let is_key =
        |&[left, right]: &[_; 2]| is_within(left, join.left) && is_within(right, join.right);
    [[a, b], [b, a]].into_iter().find(is_key)
}
