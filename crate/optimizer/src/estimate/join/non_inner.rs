//! Outer, semi and anti joins, each as a factor on the product of its two sides.

use plan::caption::number;
use plan::{Expr, JoinKind, Predicate, Span};

use super::keys::matching;
use super::{BlockEstimator, Factor, Joins, NonInnerJoin};
use crate::estimate::column::{Column, Scope};
use crate::estimate::condition::is_equality;
use crate::estimate::why::joined;
use crate::estimate::{Figure, PlanEstimator};
use crate::settings::Model;

/// An anti join is never believed to leave nothing: one unmatched row would make that infinitely wrong.
const LEAST_UNMATCHED: f64 = 0.01;

impl PlanEstimator<'_> {
    pub(super) fn non_inner_factor(
        &self,
        joins: &Joins,
        join: &NonInnerJoin,
        block: &BlockEstimator,
    ) -> Factor {
        let [left, right] = [join.left, join.right].map(|side| block.careful(side).max(1e-200));
        let both = join.left | join.right;
        let keeps = |predicate: &Predicate| match self.stated_condition(joins, predicate, both) {
            Some((_, stated)) => stated.named(|| self.sql(&predicate.expr)),
            None => self
                .keeps(&joins.plans(both), &predicate.expr)
                .at(predicate.span),
        };
        let parts: Vec<Figure> = join.conditions.iter().map(keeps).collect();
        let inner: f64 = parts.iter().map(|part| part.value).product();
        let padded = |assumption, preserved: &[f64]| {
            let arithmetic = || {
                let floors: String = preserved
                    .iter()
                    .map(|&other| format!(", 1 ÷ {}", number(other)))
                    .collect();
                format!(
                    "max({}{floors})",
                    if parts.is_empty() {
                        "1".into()
                    } else {
                        joined(&parts, " × ")
                    }
                )
            };
            self.figure(
                preserved
                    .iter()
                    .map(|other| 1.0 / other)
                    .fold(inner, f64::max),
                assumption,
                arithmetic,
            )
            .from(&parts)
        };
        let kept = |share: Figure| {
            let arithmetic = || format!("{} ÷ {} right rows", number(share.value), number(right));
            self.figure(
                share.value / right,
                "A left row is output at most once.",
                arithmetic,
            )
            .from([&share])
        };
        let figure = match join.kind {
            JoinKind::Inner => padded("", &[]),
            JoinKind::Left => padded("Every left row is output at least once.", &[right]),
            JoinKind::Right => padded("Every right row is output at least once.", &[left]),
            JoinKind::Full => padded("Every row is output at least once.", &[left, right]),
            JoinKind::Mark(_) | JoinKind::Single => {
                self.figure(1.0 / right, "Every left row is output once.", || {
                    format!("1 ÷ {} right rows", number(right))
                })
            }
            _ if self.rules.duckdb() => kept(self.duckdb_default()),
            JoinKind::Semi => kept(self.matched(joins, join, &parts, right)),
            JoinKind::Anti | JoinKind::NullAwareAnti => {
                let matched = self.matched(joins, join, &parts, right);
                let least = if self.rules.model == Model::Combined {
                    LEAST_UNMATCHED
                } else {
                    0.0
                };
                let unmatched = self.figure(1.0 - matched.value, "", || {
                    format!("1 − {}", number(matched.value))
                });
                let floored = unmatched.value.max(least);
                kept(
                    unmatched
                        .then(floored, || "but never nothing".into())
                        .from([&matched])
                        .named(|| "left rows with no match".into()),
                )
            }
        };
        let span = join
            .conditions
            .iter()
            .fold(Span::NONE, |span, predicate| span.union(predicate.span));
        Factor::times(
            both,
            figure
                .named(|| format!("{} join", join.kind.name()))
                .at(span),
        )
    }

    /// The fraction of left rows that find a match. `parts` is what each condition keeps of all pairs.
    fn matched(
        &self,
        joins: &Joins,
        join: &NonInnerJoin,
        parts: &[Figure],
        right_rows: f64,
    ) -> Figure {
        let side_of = |expr: &Expr| {
            expr.columns()
                .iter()
                .filter_map(|id| joins.owner(id))
                .fold(0u64, |set, at| set | 1 << at)
        };
        let plans = joins.plans(join.left | join.right);
        let (mut found, mut by_keys, mut by_others) = (1.0, 1.0, 1.0);
        for (predicate, part) in join.conditions.iter().zip(parts) {
            let sides = predicate
                .expr
                .as_comparison()
                .filter(|parts| is_equality(parts.0))
                .and_then(|(_, a, b)| {
                    let within = |expr, side: u64| side_of(expr) != 0 && side_of(expr) & !side == 0;
                    [(a, b), (b, a)]
                        .into_iter()
                        .find(|&(a, b)| within(a, join.left) && within(b, join.right))
                });
            match sides.map(|(a, b)| [a, b].map(|expr| self.operand(Scope::Inputs(&plans), expr))) {
                Some([outer, inner]) => {
                    found *= match self.rules.postgres()
                        && self.refers(&outer, &inner)
                        && join.right.is_power_of_two()
                    {
                        true => (right_rows / inner.rows).min(1.0),
                        false => self
                            .key_found(&outer, &inner, right_rows)
                            .min(right_rows * part.value),
                    };
                    by_keys *= part.value;
                }
                None => by_others *= part.value,
            }
        }
        // A row whose key is found has this many chances to pass the other conditions.
        let chances = if self.rules.postgres() {
            1.0
        } else {
            (right_rows * by_keys / found).max(1.0)
        };
        let passes = 1.0 - libm::pow(1.0 - by_others, chances);
        // With nothing on the right, nothing matches.
        let found = if by_keys == 1.0 {
            found.min(right_rows)
        } else {
            found
        };
        let arithmetic = || match by_others < 1.0 {
            true => {
                format!(
                    "{} whose key is on the right × {} that pass the rest",
                    number(found),
                    number(passes)
                )
            }
            false => "the right's keys ÷ the left's, at most 1".into(),
        };
        self.figure(
            found * passes,
            "The smaller set of keys lies within the larger.",
            arithmetic,
        )
        .from(parts)
        .named(|| "left rows with a match".into())
    }

    /// Whether a foreign key of one column points at the other.
    fn refers(&self, from: &Column, to: &Column) -> bool {
        let (Some(table), Some(from), Some(to)) = (&from.source, from.stored, to.stored) else {
            return false;
        };
        let mut keys = table
            .scan()
            .table
            .foreign_keys
            .iter()
            .filter(|key| self.rules.foreign_keys && key.table == to.table);
        keys.any(|key| key.columns == [from.position] && key.referenced == [to.position])
    }

    fn key_found(&self, outer: &Column, inner: &Column, inner_rows: f64) -> f64 {
        let present = 1.0 - outer.null_fraction();
        let (Some(wanted), Some(offered)) = (
            outer.distinct,
            inner
                .distinct
                .or((inner_rows < 200.0).then_some(inner_rows)),
        ) else {
            return 0.5 * present;
        };
        if !self.rules.postgres() {
            // Filters on the key reach both sides, so the left's are taken to remove the same keys.
            let wanted = if inner.own_selectivity() < 1.0 {
                (wanted * outer.own_selectivity()).max(1.0)
            } else {
                wanted
            };
            return present * (inner.surviving(offered).min(inner_rows) / wanted).min(1.0);
        }
        let offered = offered.min(inner.filtered_rows()).min(inner_rows);
        let (count, listed) = matching(outer, inner, offered as usize)
            .fold((0.0, 0.0), |sum, pair| (sum.0 + 1.0, sum.1 + pair.0));
        let others = if wanted <= offered {
            1.0
        } else {
            (offered - count).max(0.0) / (wanted - count)
        };
        listed + (present - listed).max(0.0) * others
    }
}
