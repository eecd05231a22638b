//! The numbers that bear on a query, each with its present value and a sensible range.

use optimizer::estimate::PlanEstimator;
use optimizer::settings::{BufferPages, CostKind};
use plan::statistics::TableColumn;
use plan::{Error, Result, Statistics};
use serde::Serialize;
use ts_rs::TS;

use super::apply::same_columns;
use super::column::MAX_SKEW;
use super::reading::Reading;
use super::storage::BUFFER_PAGES;
use super::{Bars, Measure, Parameter, Target, set_of};
use crate::Run;

/// Correlations across joins grow with the square of the filters, so only so many are offered.
const MOST_CORRELATIONS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum KnobKind {
    Correlation,
    Selectivity,
    Rows,
    Storage,
    Distinct,
    Nulls,
    Skew,
    Bound,
    Share,
    Cardinality,
    Setting,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Knob {
    pub parameter: String,
    pub kind: KnobKind,
    pub label: String,
    pub value: f64,
    /// False if the value is only what the estimator would otherwise work out or assume.
    pub stated: bool,
    /// The least and the greatest possible value.
    pub limits: [f64; 2],
    /// The range worth looking at.
    pub range: [f64; 2],
    /// Whether it is best moved by ratios.
    pub log: bool,
}

impl Run {
    /// What might be moved, the likeliest to interest first.
    fn parameters(&self, readings: &[Reading]) -> Vec<Parameter> {
        let statistics = self.statistics();
        let mut filters: Vec<_> = readings
            .iter()
            .flat_map(|reading| &reading.filters)
            .collect();
        let filtered: Vec<TableColumn> = filters
            .iter()
            .filter(|filter| filter.0.len() == 1)
            .map(|filter| filter.0[0])
            .collect();
        // A sharp filter on a large table has the most say in the order.
        let say = |(read, _, keeps): &(Vec<TableColumn>, _, f64)| {
            statistics.rows(read[0].table).unwrap_or(1.0) / keeps.max(0.01)
        };
        filters.sort_by(|a, b| say(b).total_cmp(&say(a)));
        let mut pairs: Vec<[TableColumn; 2]> = Vec::new();
        for (at, &a) in filtered.iter().enumerate() {
            pairs.extend(
                filtered[at + 1..]
                    .iter()
                    .filter(|&&b| b != a)
                    .map(|&b| [a, b]),
            );
        }
        let stated = |pair: &[TableColumn; 2]| {
            statistics
                .correlations
                .iter()
                .any(|known| same_columns(&known.columns, pair))
        };
        let filters_both = |reading: &Reading, pair: &[TableColumn; 2]| {
            pair.iter()
                .all(|&column| reading.filters.iter().any(|filter| filter.0 == [column]))
        };
        pairs.retain(|pair| {
            pair[0].table != pair[1].table
                || readings.iter().any(|reading| filters_both(reading, pair))
        });
        pairs.sort_by_key(|pair| (!stated(pair), pair[0].table != pair[1].table));
        let across = pairs.partition_point(|pair| stated(pair) || pair[0].table == pair[1].table);
        let mut all: Vec<Parameter> = pairs[..across]
            .iter()
            .copied()
            .map(Parameter::Correlation)
            .collect();
        all.extend(
            filters
                .iter()
                .map(|filter| Parameter::Selectivity(filter.0.clone())),
        );
        all.extend(
            readings
                .iter()
                .map(|reading| Parameter::Rows(reading.scan.table.id)),
        );
        for &column in readings.iter().flat_map(|reading| &reading.used) {
            all.push(Parameter::Column(column, Measure::Distinct));
            if self
                .database()
                .catalog()
                .table_by_id(column.table)
                .is_some_and(|table| table.columns[column.position].nullable)
            {
                all.push(Parameter::Column(column, Measure::Nulls));
            }
            if statistics
                .column(column)
                .and_then(|column| column.distinct)
                .is_some_and(|d| Some(d) < statistics.rows(column.table))
            {
                all.push(Parameter::Column(column, Measure::Skew));
            }
        }
        all.extend(
            pairs[across..]
                .iter()
                .take(MOST_CORRELATIONS)
                .copied()
                .map(Parameter::Correlation),
        );
        if let Some(searched) = self.largest_block() {
            let block = &searched.block;
            let mut sets: Vec<_> = block
                .predicates
                .iter()
                .map(|predicate| predicate.needs)
                .collect();
            sets.retain(|set| set.len() > 1);
            sets.sort_unstable();
            let aliases = |set| block.aliases(set).map(ToString::to_string).collect();
            all.extend(sets.into_iter().map(|set| Parameter::Cardinality {
                relations: aliases(set),
                alone: false,
            }));
        }
        if self.settings().search.cost_model == CostKind::Hash {
            all.extend(
                ["cost.probeWeight", "cost.buildWeight"].map(|key| Parameter::Setting(key.into())),
            );
        }
        if self.settings().search.cost_model == CostKind::PageIo {
            all.push(Parameter::Setting(BUFFER_PAGES.into()));
            all.extend(
                readings
                    .iter()
                    .flat_map(|reading| self.storage_parameters(&reading.scan.table)),
            );
        }
        let mut unique = Vec::new();
        for parameter in all {
            if !unique.contains(&parameter) {
                unique.push(parameter);
            }
        }
        unique
    }

    pub fn knobs(&self) -> Vec<Knob> {
        let readings = self.readings();
        let largest = self.largest_block().map(|searched| {
            let estimator =
                PlanEstimator::new(self.environment(), self.findings(), &searched.context);
            (&searched.block, estimator.block(&searched.block))
        });
        let rows_of = |aliases: &[String]| match largest
            .as_ref()
            .and_then(|(block, estimates)| Some(estimates.rows(set_of(block, aliases)?)))
        {
            Some(rows) => Ok(rows),
            None => self.rows_of(aliases),
        };
        let knob = |parameter: &Parameter| {
            self.knob_with(parameter, self.statistics(), &readings, &rows_of)
                .ok()
        };
        self.parameters(&readings).iter().filter_map(knob).collect()
    }

    /// Any number, as it is believed or as it truly is.
    pub fn knob(&self, parameter: &str, target: Target) -> Result<Knob> {
        let parameter = Parameter::parse(parameter, self.database().catalog())?;
        match target {
            Target::Belief => self.knob_in(&parameter, self.statistics(), &self.readings()),
            Target::Truth => {
                let truth = self.scenario().statistics_of(target, self.database())?;
                self.knob_in(&parameter, &truth, &self.readings())
            }
        }
    }

    pub(super) fn knob_in(
        &self,
        parameter: &Parameter,
        statistics: &Statistics,
        readings: &[Reading],
    ) -> Result<Knob> {
        self.knob_with(parameter, statistics, readings, &|aliases| {
            self.rows_of(aliases)
        })
    }

    fn knob_with(
        &self,
        parameter: &Parameter,
        statistics: &Statistics,
        readings: &[Reading],
        estimate: &dyn Fn(&[String]) -> Result<f64>,
    ) -> Result<Knob> {
        let catalog = self.database().catalog();
        let rows_of = |table| {
            statistics
                .rows(table)
                .unwrap_or(self.settings().estimate.default_rows)
        };
        let around = |value: f64, least: f64, most: f64| {
            let decade = libm::exp10(libm::log10(value.max(least)).round());
            [
                (decade / 1e3).max(least),
                (decade * 1e3).min(most).max(least * 10.0),
            ]
        };
        const ANY: [f64; 2] = [0.0, 1e15];
        const FRACTION: [f64; 2] = [0.0, 1.0];
        let (kind, stated, assumed, limits) = match parameter {
            Parameter::Rows(table) => (
                KnobKind::Rows,
                statistics.rows(*table),
                rows_of(*table),
                ANY,
            ),
            Parameter::Storage(table, stored) => {
                let (stated, assumed) =
                    stored.value(catalog, *table, rows_of(*table), statistics)?;
                (KnobKind::Storage, stated, assumed, stored.limits())
            }
            Parameter::Column(of, measure) => {
                let (column, rows) = (statistics.column(*of), rows_of(of.table));
                let present = [
                    0.0,
                    1.0 - column
                        .and_then(|column| column.null_fraction)
                        .unwrap_or(0.0),
                ];
                let table = catalog
                    .table_by_id(of.table)
                    .ok_or_else(|| Error::internal("a parameter's table is gone"))?;
                match measure {
                    Measure::Distinct => {
                        let joined = readings
                            .iter()
                            .flat_map(|reading| &reading.keys)
                            .find(|key| key.0 == *of);
                        let assumed = match joined {
                            _ if table.keys().any(|key| key == [of.position]) => rows,
                            Some(&(_, distinct)) => distinct.min(rows),
                            None => rows.min(10.0),
                        };
                        (
                            KnobKind::Distinct,
                            column.and_then(|column| column.distinct),
                            assumed,
                            [0.0, rows],
                        )
                    }
                    Measure::Nulls => (
                        KnobKind::Nulls,
                        column.and_then(|column| column.null_fraction),
                        0.0,
                        FRACTION,
                    ),
                    Measure::Skew => {
                        let mut edits = self.scenario().statistics.clone().unwrap_or_default();
                        (
                            KnobKind::Skew,
                            edits.column_mut(catalog, *of).skew,
                            0.0,
                            [0.0, MAX_SKEW],
                        )
                    }
                    Measure::Min | Measure::Max => {
                        let (bounds, known) =
                            super::column::numeric_bounds(column.unwrap_or(&Default::default()));
                        let bound = bounds[usize::from(*measure == Measure::Max)];
                        (
                            KnobKind::Bound,
                            known.then_some(bound),
                            bound,
                            [-ANY[1], ANY[1]],
                        )
                    }
                    Measure::Common(value) => {
                        let common = column.and_then(|column| {
                            column.common.iter().find(|common| common.value == *value)
                        });
                        (
                            KnobKind::Share,
                            common.map(|common| common.fraction),
                            0.0,
                            present,
                        )
                    }
                    Measure::Bar(at) => {
                        let bars = column
                            .and_then(|column| Bars::of(column, table.columns[of.position].ty));
                        (
                            KnobKind::Share,
                            bars.and_then(|bars| bars.heights.get(*at).copied()),
                            0.0,
                            present,
                        )
                    }
                }
            }
            Parameter::Selectivity(columns) => {
                let stated = statistics
                    .selectivities
                    .iter()
                    .find(|known| same_columns(&known.columns, columns));
                let mut filters = readings.iter().flat_map(|reading| &reading.filters);
                let estimated = filters
                    .find(|filter| same_columns(&filter.0, columns))
                    .map_or(1.0, |filter| filter.2);
                (
                    KnobKind::Selectivity,
                    stated.map(|stated| stated.selectivity),
                    estimated,
                    FRACTION,
                )
            }
            Parameter::Correlation(columns) => {
                let stated = statistics
                    .correlations
                    .iter()
                    .find(|known| same_columns(&known.columns, columns));
                (
                    KnobKind::Correlation,
                    stated.map(|stated| stated.strength),
                    0.0,
                    [-1.0, 1.0],
                )
            }
            Parameter::Cardinality { relations, .. } => {
                let stated = self
                    .scenario()
                    .cardinalities
                    .iter()
                    .flatten()
                    .rfind(|known| super::write::same_relations(&known.relations, relations));
                (
                    KnobKind::Cardinality,
                    stated.map(|stated| stated.rows),
                    estimate(relations)?,
                    [0.0, 1e30],
                )
            }
            Parameter::Setting(key) => {
                let all = self.settings().describe();
                let setting = all.iter().find(|setting| setting.key == key);
                let setting = setting.ok_or_else(|| {
                    Error::unknown("setting", key, all.iter().map(|setting| setting.key))
                })?;
                let value = setting
                    .value
                    .as_f64()
                    .ok_or_else(|| Error::input(format!("the setting {key} holds no number")))?;
                (
                    KnobKind::Setting,
                    Some(value),
                    value,
                    match key.as_str() {
                        BUFFER_PAGES => [BufferPages::LEAST, ANY[1]],
                        _ if key.starts_with("estimate.default") && value <= 1.0 => FRACTION,
                        _ => ANY,
                    },
                )
            }
        };
        let value = stated.unwrap_or(assumed);
        let (range, log) = match kind {
            KnobKind::Correlation => ([if value < 0.0 { -1.0 } else { 0.0 }, 1.0], false),
            KnobKind::Selectivity => (
                [
                    around(value, 1e-9, 1.0)[0]
                        .max(libm::exp10(libm::log10(value.max(1e-9)).floor() - 2.0)),
                    1.0,
                ],
                true,
            ),
            KnobKind::Rows => (around(value, 1.0, limits[1]), true),
            KnobKind::Distinct => ([1.0, limits[1].max(1.0)], true),
            KnobKind::Cardinality => (around(value, 1e-3, limits[1]), true),
            KnobKind::Skew => ([0.0, 2.0], false),
            KnobKind::Bound => (
                [value - value.abs().max(1.0), value + value.abs().max(1.0)],
                false,
            ),
            KnobKind::Setting | KnobKind::Storage => {
                ([limits[0], (5.0 * value).max(1.0).min(limits[1])], false)
            }
            KnobKind::Nulls | KnobKind::Share => (limits, false),
        };
        Ok(Knob {
            parameter: parameter.name(catalog),
            kind,
            label: parameter.label(catalog),
            value,
            stated: stated.is_some(),
            limits,
            range,
            log,
        })
    }
}
