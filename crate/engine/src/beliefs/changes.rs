//! The edits by which a scenario differs from the one that it started as.

use optimizer::settings::SettingValue;
use plan::statistics::TableColumn;
use plan::{Catalog, Result};
use serde::Serialize;
use ts_rs::TS;

use super::apply::{column_name, same_columns};
use super::write::{resolve, same_relations};
use super::{ColumnEdit, Measure, Parameter, Target};
use crate::{Run, Scenario};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Change {
    pub parameter: String,
    pub target: Target,
    pub label: String,
    /// Absent where it is no single number, or is no longer stated.
    pub value: Option<f64>,
    /// Why it makes no difference to this query's estimates, if it makes none.
    pub ignored: Option<String>,
}

/// What a scenario states of a parameter. `Skew` stands for all of a column's shape.
#[derive(PartialEq)]
enum Stated {
    Number(f64),
    Shape(Box<ColumnEdit>),
}

fn list(scenario: &Scenario, target: Target, catalog: &Catalog) -> Vec<(Parameter, Stated)> {
    let mut all = Vec::new();
    let mut number = |parameter, value: Option<f64>| {
        all.extend(value.map(|value| (parameter, Stated::Number(value))))
    };
    let mut shapes = Vec::new();
    for (name, edit) in target.edits(scenario).iter().flat_map(|edits| &edits.0) {
        let Some(table) = catalog.find_table(name) else {
            continue;
        };
        number(Parameter::Rows(table.id), edit.rows);
        for (stored, value) in super::Stored::stated(table, edit) {
            number(Parameter::Storage(table.id, stored), value);
        }
        for (column, edit) in &edit.columns {
            let Some(position) = table.find_column(column) else {
                continue;
            };
            let of = |measure| {
                Parameter::Column(
                    TableColumn {
                        table: table.id,
                        position,
                    },
                    measure,
                )
            };
            number(of(Measure::Distinct), edit.distinct);
            number(of(Measure::Nulls), edit.null_fraction);
            let shape = ColumnEdit {
                distinct: None,
                null_fraction: None,
                ..edit.clone()
            };
            if shape != ColumnEdit::default() {
                shapes.push((of(Measure::Skew), Stated::Shape(shape.into())));
            }
        }
        for correlation in &edit.correlations {
            if let Some(&[a, b]) = resolve(catalog, name, &correlation.columns).as_deref() {
                number(Parameter::Correlation([a, b]), Some(correlation.strength));
            }
        }
        for filter in &edit.filters {
            if let Some(columns) = resolve(catalog, name, &filter.columns) {
                number(Parameter::Selectivity(columns), Some(filter.selectivity));
            }
        }
    }
    all.extend(shapes);
    all
}

fn same(a: &Parameter, b: &Parameter) -> bool {
    match (a, b) {
        (Parameter::Correlation(a), Parameter::Correlation(b)) => same_columns(a, b),
        (Parameter::Selectivity(a), Parameter::Selectivity(b)) => same_columns(a, b),
        _ => a == b,
    }
}

/// Past this many, cardinalities were loaded rather than typed, and are not listed one by one.
const MOST_LISTED: usize = 50;

impl Run {
    /// How this run's beliefs and truth differ from `baseline`'s.
    pub fn changes(&self, baseline: &Scenario) -> Result<Vec<Change>> {
        let (catalog, scenario) = (self.database().catalog(), self.scenario());
        let mut changed: Vec<(Parameter, Target, Option<f64>)> = Vec::new();
        for target in [Target::Belief, Target::Truth] {
            let [now, then] = [scenario, baseline].map(|scenario| list(scenario, target, catalog));
            for (parameter, stated) in &now {
                let value = match stated {
                    Stated::Number(value) => Some(*value),
                    Stated::Shape(shape) => shape.skew,
                };
                if !then
                    .iter()
                    .any(|(other, was)| same(other, parameter) && was == stated)
                {
                    changed.push((parameter.clone(), target, value));
                }
            }
            let gone = then
                .into_iter()
                .filter(|(parameter, _)| !now.iter().any(|(other, _)| same(other, parameter)));
            changed.extend(gone.map(|(parameter, _)| (parameter, target, None)));
        }
        let [now, then] = [scenario, baseline]
            .map(|scenario| scenario.cardinalities.as_deref().unwrap_or_default());
        // Edits are appended, so whatever the two share at the start is unchanged.
        let shared = now.iter().zip(then).take_while(|(a, b)| a == b).count();
        for edit in now[shared..]
            .iter()
            .rev()
            .take(MOST_LISTED)
            .rev()
            .filter(|edit| !then[shared..].contains(edit))
        {
            let alone = !edit.propagate && edit.relations.len() > 1;
            changed.push((
                Parameter::Cardinality {
                    relations: edit.relations.clone(),
                    alone,
                },
                Target::Belief,
                Some(edit.rows),
            ));
        }
        let estimates = if changed.is_empty() {
            Vec::new()
        } else {
            self.all_estimates(self.statistics())
        };
        let describe = |(parameter, target, value): (Parameter, Target, Option<f64>)| {
            let without = self
                .restore(&parameter, target, baseline)
                .and_then(|s| s.statistics_of(target, self.database()));
            let ignored = target == Target::Belief
                && !matches!(parameter, Parameter::Storage(..))
                && without.is_ok_and(|without| self.all_estimates(&without) == estimates);
            let model = self.settings().estimate.model.write();
            let label = match parameter {
                Parameter::Column(column, Measure::Skew) if value.is_none() => {
                    format!("values of {}", column_name(catalog, column))
                }
                _ => parameter.label(catalog),
            };
            let ignored = ignored.then(|| {
                format!(
                    "The {} estimator ignores it in this query.",
                    model.as_str().unwrap_or_default()
                )
            });
            Change {
                parameter: parameter.name(catalog),
                target,
                label,
                value,
                ignored,
            }
        };
        Ok(changed.into_iter().map(describe).collect())
    }

    /// The scenario with one of its [`changes`](Self::changes) taken back.
    pub fn restored(
        &self,
        parameter: &str,
        target: Target,
        baseline: &Scenario,
    ) -> Result<Scenario> {
        let parameter = Parameter::parse(parameter, self.database().catalog())?;
        self.restore(&parameter, target, baseline)?
            .checked(self.database())
    }

    fn restore(
        &self,
        parameter: &Parameter,
        target: Target,
        baseline: &Scenario,
    ) -> Result<Scenario> {
        let (catalog, mut scenario) = (self.database().catalog(), self.scenario().clone());
        let current = scenario.statistics_of(target, self.database())?;
        let was = list(baseline, target, catalog)
            .into_iter()
            .find(|(other, _)| same(other, parameter));
        match (parameter, was.map(|was| was.1)) {
            (Parameter::Cardinality { relations, .. }, _) => {
                scenario.write(catalog, &current, (parameter, target), None)?;
                let was = baseline
                    .cardinalities
                    .iter()
                    .flatten()
                    .filter(|was| same_relations(&was.relations, relations));
                scenario
                    .cardinalities
                    .get_or_insert_default()
                    .extend(was.cloned());
            }
            (Parameter::Column(column, _), Some(Stated::Shape(shape))) => {
                let edit = target.edits_mut(&mut scenario).column_mut(catalog, *column);
                *edit = ColumnEdit {
                    distinct: edit.distinct,
                    null_fraction: edit.null_fraction,
                    ..*shape
                };
            }
            (_, Some(Stated::Number(value))) => {
                scenario.write(catalog, &current, (parameter, target), Some(value))?
            }
            _ => scenario.write(catalog, &current, (parameter, target), None)?,
        }
        scenario.tidy();
        Ok(scenario)
    }

    /// The estimates that any belief about the query would show in: of its operators, of each edge's
    /// two ends together, and of the stated sets.
    fn all_estimates(&self, statistics: &plan::Statistics) -> Vec<f64> {
        let mut rows = Vec::new();
        let env = optimizer::Environment {
            statistics,
            ..self.environment()
        };
        let estimator =
            optimizer::estimate::PlanEstimator::afresh(env, self.findings(), self.plan());
        self.plan().walk(&mut |plan| {
            if plan.as_join().is_none() {
                rows.push(estimator.rows(plan));
            }
        });
        for searched in &self.findings().blocks {
            let (block, estimates) = (&searched.block, estimator.block(&searched.block));
            let stated = self
                .scenario()
                .cardinalities
                .iter()
                .flatten()
                .rev()
                .take(MOST_LISTED);
            let stated = stated.filter_map(|edit| super::why::set_of(block, &edit.relations));
            let sets = block
                .predicates
                .iter()
                .map(|predicate| predicate.needs)
                .chain(searched.outcome.tree.shape());
            rows.extend(
                sets.chain(stated)
                    .filter(|set| !set.is_empty())
                    .map(|set| estimates.rows(set)),
            );
        }
        rows
    }
}
