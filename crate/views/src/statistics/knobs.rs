//! A number that can be edited, with its present value and a sensible range.

use std::cell::OnceCell;

use engine::Run;
use engine::beliefs::{
    Bars, MAX_HEIGHT, MAX_SKEW, Measure, Parameter, Stored, Target, numeric_bounds, same_columns,
    same_relations, set_of,
};
use optimizer::Environment;
use optimizer::settings::{BufferPages, PostgresSettings, SettingInfo, SettingType};
use plan::statistics::{ColumnStatistics, TableColumn};
use plan::{Error, Result, Statistics, Table, TableId};
use serde::Serialize;
use ts_rs::TS;

use super::parameters::parameters;
use super::sizes;
use super::usage::{TableUse, table_uses};

pub(super) const BUFFER_PAGES: &str = "cost.bufferPages";

const LARGEST: f64 = 1e15;
const ANY: [f64; 2] = [0.0, LARGEST];
const FRACTION: [f64; 2] = [0.0, 1.0];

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
    /// Whether it counts whole things.
    pub whole: bool,
}

/// The numbers that bear on the query.
pub fn knobs(run: &Run) -> Vec<Knob> {
    let uses = table_uses(run);
    // Nearly every set is of the largest block, whose estimates are then worked out once.
    let largest = run
        .largest_block()
        .map(|searched| (&searched.block, run.block_estimates(searched)));
    let estimate = |aliases: &[String]| {
        if let Some((block, estimates)) = &largest
            && let Some(set) = set_of(block, aliases)
        {
            return Ok(estimates.rows(set));
        }
        run.rows_of(aliases)
    };
    let lookup = Lookup {
        run,
        statistics: run.statistics(),
        uses: &uses,
        estimate: &estimate,
        settings: OnceCell::new(),
    };
    let parameters = parameters(run, &uses);
    parameters.iter().flat_map(|one| lookup.knob(one)).collect()
}

/// Any number, as it is believed or as it truly is.
pub fn knob(run: &Run, parameter: &str, target: Target) -> Result<Knob> {
    let parameter = Parameter::parse(parameter, run.database().catalog())?;
    let statistics = match target {
        Target::Belief => run.statistics(),
        Target::Truth => &run.scenario().statistics_of(target, run.database())?,
    };
    let lookup = Lookup {
        run,
        statistics,
        uses: &table_uses(run),
        settings: OnceCell::new(),
        estimate: &|aliases| run.rows_of(aliases),
    };
    lookup.knob(&parameter)
}

/// A believed number. Only selectivities and distinct values need `uses`.
pub(super) fn knob_in(run: &Run, parameter: &Parameter, uses: &[TableUse]) -> Result<Knob> {
    let lookup = Lookup {
        run,
        statistics: run.statistics(),
        uses,
        settings: OnceCell::new(),
        estimate: &|aliases| run.rows_of(aliases),
    };
    lookup.knob(parameter)
}

/// Where a number's value is found.
struct Lookup<'a> {
    run: &'a Run,
    statistics: &'a Statistics,
    uses: &'a [TableUse<'a>],
    /// The rows of a set of relations, by alias.
    estimate: &'a dyn Fn(&[String]) -> Result<f64>,
    settings: OnceCell<Vec<SettingInfo>>,
}

/// What is known of a number.
struct Known {
    kind: KnobKind,
    stated: Option<f64>,
    /// Its value unless one is stated.
    assumed: f64,
    limits: [f64; 2],
    /// The range worth looking at and whether to move by ratios, if its kind does not decide them.
    scale: Option<([f64; 2], bool)>,
    whole: bool,
}

impl KnobKind {
    fn with(self, stated: Option<f64>, assumed: f64, limits: [f64; 2]) -> Known {
        Known {
            kind: self,
            stated,
            assumed,
            limits,
            scale: None,
            whole: matches!(
                self,
                KnobKind::Rows | KnobKind::Distinct | KnobKind::Storage
            ),
        }
    }

    /// The range worth looking at.
    fn range(self, value: f64, [least, most]: [f64; 2]) -> [f64; 2] {
        // Three decades on each side.
        let around = |least: f64| {
            let decade = libm::exp10(libm::log10(value.max(least)).round());
            [
                (decade / 1e3).max(least),
                (decade * 1e3).min(most).max(least * 10.0),
            ]
        };
        match self {
            KnobKind::Correlation if value < 0.0 => [-1.0, 1.0],
            KnobKind::Correlation => [0.0, 1.0],
            KnobKind::Selectivity => {
                let two_decades_below = libm::exp10(libm::log10(value.max(1e-9)).floor() - 2.0);
                [around(1e-9)[0].max(two_decades_below), 1.0]
            }
            KnobKind::Rows => around(1.0),
            KnobKind::Distinct => [1.0, most.max(1.0)],
            KnobKind::Cardinality => around(1e-3),
            KnobKind::Skew => [0.0, 2.0],
            KnobKind::Bound => [value - value.abs().max(1.0), value + value.abs().max(1.0)],
            KnobKind::Setting | KnobKind::Storage => [least, (5.0 * value).max(1.0).min(most)],
            KnobKind::Nulls | KnobKind::Share => [least, most],
        }
    }
}

impl Lookup<'_> {
    fn knob(&self, parameter: &Parameter) -> Result<Knob> {
        use KnobKind::*;
        let catalog = self.run.database().catalog();
        let Known {
            kind,
            stated,
            assumed,
            limits,
            scale,
            whole,
        } = self.known(parameter)?;
        let value = stated.unwrap_or(assumed);
        let is_count = matches!(kind, Selectivity | Rows | Distinct | Cardinality);
        let (range, log) = scale.unwrap_or((kind.range(value, limits), is_count));
        Ok(Knob {
            parameter: parameter.name(catalog),
            kind,
            label: parameter.label(catalog),
            value,
            stated: stated.is_some(),
            limits,
            range,
            log,
            whole,
        })
    }

    fn known(&self, parameter: &Parameter) -> Result<Known> {
        let statistics = self.statistics;
        Ok(match parameter {
            Parameter::Rows(table) => {
                KnobKind::Rows.with(statistics.rows(*table), self.rows(*table), ANY)
            }
            Parameter::Storage(table, stored) => self.storage(self.table(*table)?, stored)?,
            Parameter::Column(column, measure) => self.column(*column, measure)?,
            Parameter::Selectivity(columns) => {
                let mut stated = statistics.selectivities.iter();
                let stated = stated.find(|known| same_columns(&known.columns, columns));
                let mut filters = self.uses.iter().flat_map(|usage| &usage.filters);
                let filter = filters.find(|filter| same_columns(&filter.columns, columns));
                let estimated = filter.map_or(1.0, |filter| filter.selectivity);
                KnobKind::Selectivity.with(stated.map(|s| s.selectivity), estimated, FRACTION)
            }
            Parameter::Correlation(columns) => {
                let mut stated = statistics.correlations.iter();
                let stated = stated.find(|known| same_columns(&known.columns, columns));
                KnobKind::Correlation.with(stated.map(|s| s.strength), 0.0, [-1.0, 1.0])
            }
            Parameter::Cardinality { relations, .. } => {
                let mut stated = self.run.scenario().cardinalities.iter().flatten();
                let stated = stated.rfind(|known| same_relations(&known.relations, relations));
                let estimated = (self.estimate)(relations)?;
                KnobKind::Cardinality.with(stated.map(|s| s.rows), estimated, [0.0, 1e30])
            }
            Parameter::Setting(key) => self.setting(key)?,
        })
    }

    fn rows(&self, table: TableId) -> f64 {
        let default_rows = self.run.settings().estimate.default_rows;
        self.statistics.rows(table).unwrap_or(default_rows)
    }

    fn table(&self, id: TableId) -> Result<&Table> {
        let table = self.run.database().catalog().table_by_id(id);
        Ok(table.ok_or_else(|| Error::internal("a parameter's table is gone"))?)
    }

    fn storage(&self, table: &Table, stored: &Stored) -> Result<Known> {
        let known = self.statistics.table(table.id);
        let env = Environment {
            statistics: self.statistics,
            ..self.run.environment()
        };
        let Some(name) = stored.index() else {
            let pages = sizes::pages(env, table);
            return Ok(KnobKind::Storage.with(known.and_then(|known| known.pages), pages, ANY));
        };
        let stated = known.and_then(|known| known.index(name)).cloned();
        let stated = stated.unwrap_or_default();
        let [height, leaves, clustered] = sizes::of_index(env, table, name)?;
        Ok(match stored {
            Stored::Height(_) => KnobKind::Storage.with(stated.height, height, [0.0, MAX_HEIGHT]),
            Stored::Leaves(_) => KnobKind::Storage.with(stated.leaves, leaves, ANY),
            _ => Known {
                whole: false,
                ..KnobKind::Storage.with(stated.clustered.map(f64::from), clustered, FRACTION)
            },
        })
    }

    fn column(&self, of: TableColumn, measure: &Measure) -> Result<Known> {
        let unknown = ColumnStatistics::default();
        let column = self.statistics.column(of).unwrap_or(&unknown);
        let (table, rows) = (self.table(of.table)?, self.rows(of.table));
        let present = [0.0, 1.0 - column.null_fraction.unwrap_or(0.0)];
        Ok(match measure {
            Measure::Distinct => {
                let mut used = self.uses.iter().flat_map(|usage| &usage.distinct);
                let assumed = if table.keys().any(|key| key == [of.position]) {
                    rows
                } else {
                    let own = used.find(|(column, _)| *column == of);
                    own.map_or(rows, |&(_, distinct)| distinct.min(rows))
                };
                KnobKind::Distinct.with(column.distinct, assumed, [0.0, rows])
            }
            Measure::Nulls => KnobKind::Nulls.with(column.null_fraction, 0.0, FRACTION),
            Measure::Skew => {
                let mut edits = self.run.scenario().statistics.clone().unwrap_or_default();
                let stated = edits.column_mut(self.run.database().catalog(), of).skew;
                KnobKind::Skew.with(stated, 0.0, [0.0, MAX_SKEW])
            }
            Measure::Min | Measure::Max => {
                let ([min, max], is_known) = numeric_bounds(column);
                let bound = if *measure == Measure::Min { min } else { max };
                let stated = if is_known { Some(bound) } else { None };
                KnobKind::Bound.with(stated, bound, [-LARGEST, LARGEST])
            }
            Measure::Common(value) => {
                let common = column.common.iter().find(|common| common.value == *value);
                KnobKind::Share.with(common.map(|common| common.fraction), 0.0, present)
            }
            Measure::Bar(at) => {
                let bars = Bars::of(column, table.columns[of.position].ty);
                let height = bars.and_then(|bars| bars.heights.get(*at).copied());
                KnobKind::Share.with(height, 0.0, present)
            }
        })
    }

    fn setting(&self, key: &str) -> Result<Known> {
        let all = self.settings.get_or_init(|| self.run.settings().describe());
        let Some(setting) = all.iter().find(|setting| setting.key == key) else {
            return Err(Error::unknown("setting", key, all.iter().map(|s| s.key)));
        };
        let Some(value) = setting.value.as_f64() else {
            return Err(Error::input(format!("the setting {key} holds no number")));
        };
        let limits = match key {
            BUFFER_PAGES => [BufferPages::LEAST, LARGEST],
            _ if key.starts_with("estimate.default") && value <= 1.0 => FRACTION,
            _ => PostgresSettings::range(key).map_or(ANY, |range| range.into_inner().into()),
        };
        let is_size = matches!(setting.ty, SettingType::Size { .. });
        let is_count = matches!(setting.ty, SettingType::Number { whole: true, .. });
        let scale = |usual: f64| {
            let reach = if is_size { 256.0 } else { 10.0 };
            if is_count {
                return ([limits[0], usual + 6.0], false);
            }
            (
                [
                    (usual / reach).max(limits[0]).max(is_size.into()),
                    usual * reach,
                ],
                true,
            )
        };
        Ok(Known {
            scale: PostgresSettings::usual_number(key).map(scale),
            whole: is_size || is_count || key == BUFFER_PAGES,
            ..KnobKind::Setting.with(Some(value), value, limits)
        })
    }
}
