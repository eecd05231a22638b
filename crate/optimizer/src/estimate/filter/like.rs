//! Patterns: tried on the values that the statistics hold, and otherwise judged by their looks.

use plan::caption::number;
use plan::statistics::ColumnStatistics;
use plan::{Comparison, Expr};

use super::range::histogram_share;
use super::sample::passing;
use super::selectivity::POSTGRES_EQUALITY;
use crate::estimate::column::Column;
use crate::estimate::condition::Pattern;
use crate::estimate::{Estimator, Figure};

/// From this many histogram bounds on, the share of them that match is trusted alone.
const TRUSTED_BOUNDS: usize = 100;
const USEFUL_BOUNDS: usize = 10;

impl Estimator<'_> {
    pub(super) fn like(&self, column: &Column, operand: &Expr, expr: &Expr, pattern: &Pattern) -> Figure {
        let statistics = column.statistics.filter(|_| self.rules.histograms);
        let tried = statistics.filter(|s| s.buckets() > 0 || !s.common.is_empty()).zip(operand.as_column());
        if tried.is_none() && !self.rules.postgres() {
            return self.default(self.env.settings.estimate.default_like.0);
        }
        let mut share = 0.0;
        let mut weight = 0.0;
        let mut common = 0.0;
        if let Some((statistics, id)) = tried {
            let matching = |values: &mut dyn Iterator<Item = _>| {
                passing(&[expr], id, operand.ty, values).unwrap_or_default()
            };
            let bounds = &statistics.histogram;
            if bounds.len() >= USEFUL_BOUNDS {
                // The least and the greatest value are no fair sample.
                let inner = &bounds[1..bounds.len() - 1];
                share = matching(&mut inner.iter()).len() as f64 / inner.len() as f64;
                weight = (bounds.len() as f64 / TRUSTED_BOUNDS as f64).min(1.0);
            }
            let rows = matching(&mut column.common.iter().map(|common| &common.value));
            common = rows.iter().fold(0.0, |sum, &row| sum + column.common[row as usize].fraction);
        }
        if weight < 1.0 {
            share = weight * share + (1.0 - weight) * self.by_looks(column, statistics, pattern);
        }
        let (share, other) = (share.clamp(0.0001, 0.9999), column.other_fraction());
        let arithmetic = || {
            format!("{} in common values + {} × {} of the rest", number(common), number(other), number(share))
        };
        let assumption = if weight > 0.0 {
            "The histogram's bounds are a sample of the other values."
        } else {
            "Each letter of the pattern keeps a fifth, and each % lets five times as many through."
        };
        self.figure(common + other * share, assumption, arithmetic)
    }

    fn by_looks(&self, column: &Column, statistics: Option<&ColumnStatistics>, pattern: &Pattern) -> f64 {
        let (prefix, rest) = pattern.split();
        let mut characters = rest.trim_start_matches(['%', '_']).bytes();
        let mut looks = 1.0;
        while let Some(byte) = characters.next() {
            looks *= match byte {
                b'%' => 5.0,
                b'_' => 0.9,
                b'\\' if characters.next().is_none() => 1.0,
                _ => 0.2,
            };
        }
        let Some(last) = prefix.chars().next_back() else { return f64::min(looks, 1.0) };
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
