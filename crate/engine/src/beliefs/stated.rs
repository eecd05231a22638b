//! The numbers that a scenario states, and taking one of them back.

use plan::statistics::TableColumn;
use plan::{Catalog, Result};

use super::write::{resolve, same_relations};
use super::{ColumnEdit, Measure, Parameter, Stored, Target};
use crate::{Database, Scenario};

/// What a scenario states of a parameter. `Skew` stands for all of a column's shape.
#[derive(PartialEq)]
pub enum Stated {
    Number(f64),
    Shape(Box<ColumnEdit>),
}

impl Scenario {
    /// The statistics that it states, the shapes last.
    pub fn stated(&self, target: Target, catalog: &Catalog) -> Vec<(Parameter, Stated)> {
        let (mut all, mut shapes) = (Vec::new(), Vec::new());
        let mut number = |parameter, value: Option<f64>| {
            if let Some(value) = value {
                all.push((parameter, Stated::Number(value)));
            }
        };
        for (name, edit) in target.edits(self).iter().flat_map(|edits| &edits.0) {
            let Some(table) = catalog.find_table(name) else {
                continue;
            };
            number(Parameter::Rows(table.id), edit.rows);
            for (stored, value) in Stored::stated(table, edit) {
                number(Parameter::Storage(table.id, stored), value);
            }
            for (column, edit) in &edit.columns {
                let Some(position) = table.find_column(column) else {
                    continue;
                };
                let table = table.id;
                let of = |measure| Parameter::Column(TableColumn { table, position }, measure);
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

    /// The scenario with one number as `baseline` has it. It may then be impossible: see [`Scenario::checked`].
    pub fn restored(
        &self,
        database: &Database,
        parameter: &Parameter,
        target: Target,
        baseline: &Scenario,
    ) -> Result<Scenario> {
        let (catalog, mut scenario) = (database.catalog(), self.clone());
        let current = scenario.statistics_of(target, database)?;
        let mut stated = baseline.stated(target, catalog).into_iter();
        match (
            parameter,
            stated.find(|(other, _)| other.is_same(parameter)),
        ) {
            (Parameter::Cardinality { relations, .. }, _) => {
                scenario.write(catalog, &current, (parameter, target), None)?;
                let cardinalities = scenario.cardinalities.get_or_insert_default();
                for was in baseline.cardinalities.iter().flatten() {
                    if same_relations(&was.relations, relations) {
                        cardinalities.push(was.clone());
                    }
                }
            }
            (Parameter::Column(column, _), Some((_, Stated::Shape(shape)))) => {
                let edit = target.edits_mut(&mut scenario).column_mut(catalog, *column);
                *edit = ColumnEdit {
                    distinct: edit.distinct,
                    null_fraction: edit.null_fraction,
                    ..*shape
                };
            }
            (_, Some((_, Stated::Number(value)))) => {
                scenario.write(catalog, &current, (parameter, target), Some(value))?
            }
            _ => scenario.write(catalog, &current, (parameter, target), None)?,
        }
        scenario.tidy();
        Ok(scenario)
    }
}
