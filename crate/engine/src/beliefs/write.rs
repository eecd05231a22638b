//! Writes one number into a scenario's edits, and leaves the others as they were stated.

use indexmap::IndexMap;
use plan::statistics::{ColumnStatistics, TableColumn};
use plan::{Catalog, DataType, Error, Result, Statistics, same_name};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::apply::{find_column, same_columns, within};
use super::parameter::{names, table_name};
use super::pins::Basis;
use super::*;
use crate::{Database, Scenario};

/// Whether a number is changed in what the optimizer is told, or in what is really so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    #[default]
    Belief,
    Truth,
}

impl Target {
    pub(crate) fn edits(self, scenario: &Scenario) -> &Option<StatisticsEdits> {
        match self {
            Target::Belief => &scenario.statistics,
            Target::Truth => &scenario.truth,
        }
    }

    pub fn edits_mut(self, scenario: &mut Scenario) -> &mut StatisticsEdits {
        match self {
            Target::Belief => scenario.statistics.get_or_insert_default(),
            Target::Truth => scenario.truth.get_or_insert_default(),
        }
    }
}

/// The entry for a name, however the scenario has cased it.
pub(super) fn entry<'m, T: Default>(map: &'m mut IndexMap<String, T>, name: &str) -> &'m mut T {
    let known = map
        .get_index_of(name)
        .or_else(|| map.keys().position(|key| same_name(key, name)));
    let index = known.unwrap_or_else(|| map.insert_full(name.into(), T::default()).0);
    &mut map[index]
}

pub fn same_relations(a: &[String], b: &[String]) -> bool {
    a.len() == b.len()
        && a.iter()
            .all(|alias| b.iter().any(|other| same_name(alias, other)))
}

/// Sets one of some shares of `whole`. The others keep their proportions.
fn give_way(shares: &mut [f64], at: usize, share: f64, whole: f64) {
    let ratio = (whole - share) / (whole - shares[at]);
    let even = (whole - share) / (shares.len() - 1).max(1) as f64;
    let all_in_one = whole - shares[at] < 1e-12;
    for other in shares.iter_mut() {
        *other = if all_in_one { even } else { *other * ratio };
    }
    shares[at] = share;
}

impl StatisticsEdits {
    pub fn column_mut(&mut self, catalog: &Catalog, column: TableColumn) -> &mut ColumnEdit {
        let (table, column) = names(catalog, column);
        entry(&mut entry(&mut self.0, table).columns, column)
    }

    /// Sets a statistic, or with `None` forgets its edit. `current` is what these edits now give.
    pub fn write(
        &mut self,
        catalog: &Catalog,
        current: &Statistics,
        parameter: &Parameter,
        value: Option<f64>,
    ) -> Result<()> {
        match parameter {
            Parameter::Rows(id) => {
                let table = entry(&mut self.0, table_name(catalog, *id));
                table.rows = value;
                let definition = catalog.table_by_id(*id);
                for (name, edit) in &mut table.columns {
                    if let Some(position) = definition.and_then(|it| it.find_column(name)) {
                        edit.pin(Basis::of(
                            current,
                            TableColumn {
                                table: *id,
                                position,
                            },
                        ));
                    }
                }
            }
            Parameter::Storage(id, stored) => {
                stored.write(entry(&mut self.0, table_name(catalog, *id)), value)
            }
            Parameter::Column(column, measure) => {
                let unknown = ColumnStatistics::default();
                let table = catalog.table_by_id(column.table);
                let ty = table.map_or(DataType::Null, |t| t.columns[column.position].ty);
                let statistics = current.column(*column).unwrap_or(&unknown);
                let basis = Basis::of(current, *column);
                self.column_mut(catalog, *column)
                    .write((statistics, basis), ty, measure, value)?;
            }
            Parameter::Selectivity(columns) => {
                for (home, edit) in &mut self.0 {
                    edit.filters
                        .retain(|known| !are(catalog, home, &known.columns, columns));
                }
                let (table, columns) = self.home_of(catalog, columns);
                if let Some(selectivity) = value {
                    table.filters.push(FilterEdit {
                        columns,
                        selectivity,
                    });
                }
            }
            Parameter::Correlation(columns) => {
                for (home, edit) in &mut self.0 {
                    edit.correlations
                        .retain(|known| !are(catalog, home, &known.columns, columns));
                }
                let (table, names) = self.home_of(catalog, columns);
                if let Some(strength) = value {
                    let columns = [names[0].clone(), names[1].clone()];
                    table
                        .correlations
                        .push(CorrelationEdit { columns, strength });
                }
            }
            _ => {
                return Err(Error::input(format!(
                    "{} is no statistic of a table",
                    parameter.name(catalog)
                )));
            }
        }
        self.tidy();
        Ok(())
    }

    /// The table under which an edit of these columns is written, and their names there.
    fn home_of(
        &mut self,
        catalog: &Catalog,
        columns: &[TableColumn],
    ) -> (&mut TableEdit, Vec<String>) {
        let home = columns[0].table;
        let name = |&column: &TableColumn| match names(catalog, column) {
            (_, name) if column.table == home => name.into(),
            (table, name) => format!("{table}.{name}"),
        };
        let names = columns.iter().map(name).collect();
        (entry(&mut self.0, table_name(catalog, home)), names)
    }

    pub(super) fn tidy(&mut self) {
        self.0.retain(|_, table| {
            table
                .columns
                .retain(|_, column| *column != ColumnEdit::default());
            *table != TableEdit::default()
        });
    }
}

pub(super) fn resolve(catalog: &Catalog, home: &str, names: &[String]) -> Option<Vec<TableColumn>> {
    let home = catalog.find_table(home)?;
    names
        .iter()
        .map(|name| find_column(catalog, home, name).ok())
        .collect()
}

/// Whether these names, written under the table `home`, are of these columns.
fn are(catalog: &Catalog, home: &str, names: &[String], columns: &[TableColumn]) -> bool {
    resolve(catalog, home, names).is_some_and(|known| same_columns(&known, columns))
}

impl ColumnEdit {
    fn write(
        &mut self,
        (current, basis): (&ColumnStatistics, Basis),
        ty: DataType,
        measure: &Measure,
        value: Option<f64>,
    ) -> Result<()> {
        let present = basis.present;
        if matches!(
            measure,
            Measure::Skew | Measure::Common(_) | Measure::Bar(_)
        ) {
            self.common_out_of = None;
        }
        match (measure, value) {
            (Measure::Distinct, _) => {
                self.distinct = value;
                // A count that is set stays what it is, even if that happens to be the rows.
                self.follows_rows = (value.is_some() && value == basis.rows).then_some(false);
            }
            (Measure::Nulls, _) => {
                self.pin(basis);
                self.null_fraction = value;
            }
            (Measure::Min | Measure::Max, None) => (self.min, self.max) = (None, None),
            (Measure::Min | Measure::Max, Some(bound)) => {
                let ([min, max], _) = super::column::numeric_bounds(current);
                let mut bounds = match measure {
                    Measure::Min => [bound, max.max(bound)],
                    _ => [min.min(bound), bound],
                };
                if ty.is_integer() {
                    bounds = bounds.map(f64::round);
                }
                [self.min, self.max] = bounds.map(|bound| Some(Literal::Number(bound)));
            }
            (_, None) => {
                (self.skew, self.common, self.histogram, self.bucket_shares) =
                    (None, None, None, None)
            }
            (Measure::Skew, _) => (self.skew, self.common) = (value, None),
            (Measure::Common(wanted), Some(share)) => {
                within("a value's share", share, 0.0..=present)?;
                let mut values: Vec<_> = current.common.iter().map(|c| &c.value).collect();
                let mut shares: Vec<_> = current.common.iter().map(|c| c.fraction).collect();
                let at = values.iter().take_while(|&&known| known != wanted).count();
                if at == values.len() {
                    values.push(wanted);
                    shares.push(0.0);
                }
                give_way(&mut shares, at, share, present);
                let common = values.into_iter().map(Literal::from).zip(shares);
                let common = common.map(|(value, fraction)| CommonEdit { value, fraction });
                (self.skew, self.common) = (None, Some(common.collect()));
            }
            (Measure::Bar(at), Some(share)) => {
                let bars = Bars::of(current, ty).filter(|bars| *at < bars.heights.len());
                let mut bars = bars.ok_or_else(|| Error::input("the column has no such bar"))?;
                within("a bar's share", share, 0.0..=present)?;
                give_way(&mut bars.heights, *at, share, present);
                // The bars now hold the common values' rows too.
                (self.skew, self.common) = (None, Some(Vec::new()));
                self.histogram = Some(bars.edges.iter().map(Literal::from).collect());
                self.bucket_shares = Some(bars.heights);
            }
        }
        Ok(())
    }
}

impl Scenario {
    /// Sets a number, or with `None` forgets its edit. `current` is what `target` now holds.
    pub fn write(
        &mut self,
        catalog: &Catalog,
        current: &Statistics,
        (parameter, target): (&Parameter, Target),
        value: Option<f64>,
    ) -> Result<()> {
        match (parameter, target) {
            (Parameter::Cardinality { relations, alone }, Target::Belief) => {
                let stated = self.cardinalities.get_or_insert_default();
                stated.retain(|known| !same_relations(&known.relations, relations));
                let propagate = !alone && relations.len() > 1;
                if let Some(rows) = value {
                    stated.push(CardinalityEdit {
                        relations: relations.clone(),
                        rows,
                        propagate,
                    });
                }
            }
            (Parameter::Setting(key), Target::Belief) => {
                let settings = self.settings.get_or_insert_default();
                settings.shift_remove(key);
                let fitting = value.map(|value| crate::Settings::fitting(key, value));
                settings.extend(fitting.map(|value| (key.clone(), value.into())));
            }
            _ => target
                .edits_mut(self)
                .write(catalog, current, parameter, value)?,
        }
        self.tidy();
        Ok(())
    }

    pub(super) fn tidy(&mut self) {
        self.statistics.take_if(|edits| edits.is_empty());
        self.truth.take_if(|edits| edits.is_empty());
        self.cardinalities.take_if(|stated| stated.is_empty());
    }

    /// What the optimizer is told, or what is really so. The truth about a table is what was gathered
    /// from it or, failing that, what is believed of it; the scenario's `truth` then changes that.
    pub fn statistics_of(&self, target: Target, database: &Database) -> Result<Statistics> {
        let (catalog, base) = (database.catalog(), database.statistics());
        let none = StatisticsEdits::default();
        let edits = self.statistics.as_ref().unwrap_or(&none);
        if target == Target::Belief {
            let stated = self.cardinalities.as_deref().unwrap_or_default();
            return believe(catalog, base, edits, stated);
        }
        let mut edits = edits.clone();
        edits.0.retain(|name, _| {
            catalog
                .find_table(name)
                .is_none_or(|table| base.table(table.id).is_none())
        });
        let mut truth = believe(catalog, base, &edits, &[])?;
        apply(catalog, &mut truth, self.truth.as_ref().unwrap_or(&none))
            .map_err(|error| error.within("truth"))?;
        Ok(truth)
    }
}
