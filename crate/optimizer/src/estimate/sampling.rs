//! Runs a table's filters on its sample, all together, and joins by distinct values.

use plan::Table;

use super::table::span_of;
use super::{Column, Estimator, Figure, Filter, FilteredTable, Filters, PlanEstimator, TableKeys};

pub struct Sampling;

impl Estimator for Sampling {
    fn name(&self) -> &'static str {
        "sampling"
    }

    fn column<'a>(&self, cx: &PlanEstimator<'a>, table: &Table, position: usize) -> Column<'a> {
        self.base().column(cx, table, position).with_nulls(cx)
    }

    fn combine_filters(&self, cx: &PlanEstimator, filters: &mut Filters) {
        if let Some(count) = Count::take(cx, filters) {
            let selectivity = count.selectivity(cx, filters.table);
            filters.joint.push(count.labelled(cx, selectivity));
        }
    }

    fn table_groups(&self, cx: &PlanEstimator, keys: &TableKeys) -> Figure {
        keys.thinned_groups(cx, &keys.distinct())
    }
}

/// How many sampled rows pass some filters.
pub struct Count<'f> {
    pub filters: Vec<&'f Filter>,
    pub found: f64,
    pub tried: f64,
}

impl<'f> Count<'f> {
    /// Takes out of `all` the filters that the sample can speak for, and runs them.
    pub fn take(cx: &PlanEstimator, all: &mut Filters<'f>) -> Option<Self> {
        let (table, sample) = (all.table, all.table.sample()?);
        let (filters, others): (Vec<_>, _) = all.independent.iter().partition(|it| it.can_sample());
        if !cx.settings.samples || sample.rows == 0 || filters.is_empty() {
            return None;
        }
        let exprs = filters.iter().copied().flat_map(Filter::exprs);
        let found = cx.samples.matches(sample, table.scan(), exprs)?.len() as f64;
        let tried = sample.rows as f64;
        all.independent = others;
        Some(Count {
            filters,
            found,
            tried,
        })
    }

    pub fn selectivity(&self, cx: &PlanEstimator, table: &FilteredTable) -> Figure {
        let Count { found, tried, .. } = *self;
        let counted = || cx.figure(found / tried, "{} of {} sampled rows", &[found, tried]);
        if table.is_wholly_sampled() {
            counted().assuming("The sample is the whole table.")
        } else if found > 0.0 {
            counted().assuming("The sample is typical of the table.")
        } else {
            cx.figure(0.5 / tried, "half of 1 in {}", &[tried])
                .assuming("The sample only just missed the rows that pass.")
        }
    }

    pub fn labelled(&self, cx: &PlanEstimator, selectivity: Figure) -> Figure {
        let predicates = || self.filters.iter().flat_map(|filter| &filter.predicates);
        selectivity
            .named(|| cx.conjuncts_sql(predicates().map(|predicate| &predicate.expr)))
            .at(span_of(predicates()))
    }
}
