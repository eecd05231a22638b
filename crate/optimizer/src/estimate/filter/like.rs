//! Patterns and functions: tried on the values that the statistics hold, and otherwise judged by their looks.

use plan::caption::number;
use plan::statistics::ColumnStatistics;
use plan::{Comparison, Expr, Value};

use super::range::histogram_share;
use super::sample::passing;
use super::selectivity::POSTGRES_EQUALITY;
use crate::estimate::column::{Column, Scope};
use crate::estimate::condition::Pattern;
use crate::estimate::{Figure, PlanEstimator};
use crate::settings::Model;

/// From this many histogram bounds on, the share of them that match is trusted alone.
const TRUSTED_BOUNDS: f64 = 100.0;
const USEFUL_BOUNDS: f64 = 10.0;
const SAMPLED_BY_BOUNDS: &str = "The histogram's bounds are a sample of the other values.";

/// Each byte of a pattern keeps this much of the values: in PostgreSQL's guess, and in ours.
const LETTER: [f64; 2] = [0.2, 0.5];

/// What a condition on one column keeps of the values that its statistics hold.
struct Tried {
    /// A fraction of all rows.
    common: f64,
    /// Of the histogram's inner bounds: the least and the greatest value are no fair sample.
    matches: f64,
    bounds: f64,
}

impl PlanEstimator<'_> {
    fn try_on_values(&self, column: &Column, read: &Expr, expr: &Expr) -> Option<Tried> {
        let statistics = column
            .statistics
            .filter(|s| self.rules.histograms && (s.buckets() > 0 || !s.common.is_empty()))?;
        let inner = statistics
            .histogram
            .get(1..statistics.buckets())
            .unwrap_or_default();
        let values = column
            .common
            .iter()
            .map(|common| &common.value)
            .chain(inner);
        let rows = passing(&[expr], read.as_column()?, read.ty, values)?;
        let listed = rows
            .iter()
            .map_while(|&row| column.common.get(row as usize));
        let (count, common) =
            listed.fold((0, 0.0), |sum, common| (sum.0 + 1, sum.1 + common.fraction));
        Some(Tried {
            common,
            matches: (rows.len() - count) as f64,
            bounds: inner.len() as f64,
        })
    }

    fn with_common(
        &self,
        column: &Column,
        common: f64,
        share: f64,
        assumption: &'static str,
    ) -> Figure {
        let other = column.other_fraction();
        let arithmetic = || {
            format!(
                "{} in common values + {} × {} of the rest",
                number(common),
                number(other),
                number(share)
            )
        };
        self.figure(common + other * share, assumption, arithmetic)
    }

    /// A few matches speak for themselves. With fewer, `guess` counts as one more match among as many
    /// values as that would take.
    fn weighed(&self, column: &Column, tried: &Tried, guess: f64) -> Figure {
        let share = match tried.matches >= 2.0 {
            true => tried.matches / tried.bounds,
            false => (tried.matches + 1.0) / (tried.bounds + 1.0 / guess),
        };
        self.with_common(column, tried.common, share, SAMPLED_BY_BOUNDS)
    }

    /// A condition on a function of one column, for which the formulas had only `guess`.
    pub(super) fn by_trying(&self, scope: Scope, expr: &Expr, guess: &Figure) -> Option<Figure> {
        let mut read = None;
        expr.any(&mut |part| {
            part.as_column()
                .map(|_| read = Some(part.clone()))
                .is_some()
        });
        let read =
            read.filter(|_| self.rules.model == Model::Combined && expr.columns().len() == 1)?;
        let column = self.operand(scope, &read);
        let figure = self.weighed(
            &column,
            &self.try_on_values(&column, &read, expr)?,
            guess.value,
        );
        // Some conditions, such as those on COALESCE, keep NULLs too.
        let keeps_nulls = !passing(&[expr], read.as_column()?, read.ty, [&Value::Null])?.is_empty();
        let all = figure.value
            + if keeps_nulls {
                column.null_fraction()
            } else {
                0.0
            };
        Some(figure.then(all, || "plus the NULLs".into()))
    }

    pub(super) fn like(
        &self,
        column: &Column,
        operand: &Expr,
        expr: &Expr,
        pattern: &Pattern,
    ) -> Figure {
        let tried = self.try_on_values(column, operand, expr);
        let looks = || {
            self.by_looks(
                column,
                column.statistics.filter(|_| self.rules.histograms),
                pattern,
            )
        };
        if !self.rules.postgres() {
            let default = || self.default(self.env.settings.estimate.default_like.0);
            return tried.map_or_else(default, |tried| self.weighed(column, &tried, looks()));
        }
        let Tried {
            common,
            matches,
            bounds,
        } = tried.unwrap_or(Tried {
            common: 0.0,
            matches: 0.0,
            bounds: 0.0,
        });
        let (share, assumption) = match bounds + 2.0 {
            all if all >= TRUSTED_BOUNDS => (matches / bounds, SAMPLED_BY_BOUNDS),
            all if all >= USEFUL_BOUNDS => {
                let weight = all / TRUSTED_BOUNDS;
                (
                    weight * matches / bounds + (1.0 - weight) * looks(),
                    SAMPLED_BY_BOUNDS,
                )
            }
            _ => (
                looks(),
                "Each letter of the pattern keeps a fifth, and each % lets five times as many through.",
            ),
        };
        self.with_common(column, common, share.clamp(0.0001, 0.9999), assumption)
    }

    fn by_looks(
        &self,
        column: &Column,
        statistics: Option<&ColumnStatistics>,
        pattern: &Pattern,
    ) -> f64 {
        let (prefix, rest) = pattern.split();
        let mut characters = rest.trim_start_matches(['%', '_']).bytes();
        let (mut looks, letter) = (1.0, LETTER[usize::from(!self.rules.postgres())]);
        while let Some(byte) = characters.next() {
            looks *= match byte {
                b'%' => 1.0 / letter,
                b'_' => 0.9,
                b'\\' if characters.next().is_none() => 1.0,
                _ => letter,
            };
        }
        let Some(last) = prefix.chars().next_back() else {
            return f64::min(looks, 1.0);
        };
        let after = char::from_u32(u32::from(last) + 1).unwrap_or(char::MAX);
        let after = format!("{}{after}", &prefix[..prefix.len() - last.len_utf8()]);
        let (prefix, after) = (prefix.as_str().into(), after.as_str().into());
        let range = statistics.and_then(|statistics| {
            let from = histogram_share(statistics, Comparison::GreaterOrEqual, &prefix)?;
            let range = from + histogram_share(statistics, Comparison::Less, &after)? - 1.0;
            Some(range.max(self.equality(column, Some(&prefix)).value))
        });
        range.unwrap_or(POSTGRES_EQUALITY) * f64::min(looks, 1.0)
    }
}
