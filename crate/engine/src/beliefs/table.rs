//! The statistics of a query's tables, as the page lists them.

use plan::statistics::TableColumn;
use plan::{Name, PredicateId, Result};
use serde::Serialize;
use ts_rs::TS;

use super::reading::Reading;
use super::{Bars, Knob, Measure, Parameter};
use crate::Run;

const COMMON_SHOWN: usize = 12;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TableBeliefs {
    pub name: Name,
    pub aliases: Vec<Name>,
    pub rows: Knob,
    /// Those that the query filters, joins or groups.
    pub columns: Vec<ColumnBeliefs>,
    pub filters: Vec<FilterBelief>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ColumnBeliefs {
    pub name: Name,
    pub distinct: Knob,
    /// A sketch of its distribution: relative heights.
    pub sketch: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FilterBelief {
    pub text: String,
    pub predicates: Vec<PredicateId>,
    pub selectivity: Knob,
}

/// All that can be edited of one column.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Distribution {
    /// Absent for a column that is declared NOT NULL.
    pub nulls: Option<Knob>,
    pub skew: Knob,
    /// The least and the greatest value, of a column of numbers.
    pub bounds: Option<(Knob, Knob)>,
    pub bars: Option<Bars>,
    /// The parameter of each bar.
    pub parameters: Vec<String>,
    /// The most common values.
    pub common: Vec<(String, Knob)>,
}

impl Run {
    pub fn beliefs(&self) -> Result<Vec<TableBeliefs>> {
        let readings = self.readings();
        let knob = |parameter| self.knob_in(&parameter, self.statistics(), &readings);
        let mut tables: Vec<TableBeliefs> = Vec::new();
        for Reading {
            scan,
            filters,
            used,
            ..
        } in &readings
        {
            let at = tables
                .iter()
                .position(|table| table.name == scan.table.name)
                .unwrap_or(tables.len());
            if at == tables.len() {
                let (name, rows) = (
                    scan.table.name.clone(),
                    knob(Parameter::Rows(scan.table.id))?,
                );
                tables.push(TableBeliefs {
                    name,
                    aliases: Vec::new(),
                    rows,
                    columns: Vec::new(),
                    filters: Vec::new(),
                });
            }
            let table = &mut tables[at];
            table.aliases.push(scan.alias.clone());
            for &column in used {
                let name = scan.table.columns[column.position].name.clone();
                if table.columns.iter().all(|known| known.name != name) {
                    let distinct = knob(Parameter::Column(column, Measure::Distinct))?;
                    table.columns.push(ColumnBeliefs {
                        name,
                        distinct,
                        sketch: self.sketch(column),
                    });
                }
            }
            for (columns, conjuncts, keeps) in filters {
                let texts: Vec<String> = conjuncts
                    .iter()
                    .map(|conjunct| self.ids().bare().expr(&conjunct.expr))
                    .collect();
                table.filters.push(FilterBelief {
                    text: texts.join(" AND "),
                    predicates: conjuncts.iter().map(|conjunct| conjunct.id).collect(),
                    selectivity: Knob {
                        value: *keeps,
                        ..knob(Parameter::Selectivity(columns.clone()))?
                    },
                });
            }
        }
        Ok(tables)
    }

    pub(super) fn bars(&self, column: TableColumn) -> Option<Bars> {
        let ty = self.database().catalog().table_by_id(column.table)?.columns[column.position].ty;
        Bars::of(self.statistics().column(column)?, ty)
    }

    fn sketch(&self, column: TableColumn) -> Vec<f64> {
        let Some(statistics) = self.statistics().column(column) else {
            return Vec::new();
        };
        match (self.bars(column), statistics.distinct) {
            (Some(bars), _) => bars.densities(),
            _ if !statistics.common.is_empty() => statistics
                .common
                .iter()
                .take(COMMON_SHOWN)
                .map(|c| c.fraction)
                .collect(),
            (None, distinct) => vec![1.0; distinct.unwrap_or(0.0).min(8.0) as usize],
        }
    }

    pub fn distribution(&self, table: &str, column: &str) -> Result<Distribution> {
        let catalog = self.database().catalog();
        let table = catalog.table(table)?;
        let column = TableColumn {
            table: table.id,
            position: table.column(column)?,
        };
        let knob =
            |measure| self.knob_in(&Parameter::Column(column, measure), self.statistics(), &[]);
        let bars = self.bars(column);
        let count = bars.as_ref().map_or(0, |bars| bars.heights.len());
        let common = self
            .statistics()
            .column(column)
            .into_iter()
            .flat_map(|column| &column.common)
            .take(COMMON_SHOWN);
        Ok(Distribution {
            nulls: table.columns[column.position]
                .nullable
                .then(|| knob(Measure::Nulls))
                .transpose()?,
            skew: knob(Measure::Skew)?,
            bounds: match table.columns[column.position].ty.is_numeric() {
                true => Some((knob(Measure::Min)?, knob(Measure::Max)?)),
                false => None,
            },
            parameters: (0..count)
                .map(|at| Parameter::Column(column, Measure::Bar(at)).name(catalog))
                .collect(),
            bars,
            common: common
                .map(|c| Ok((c.value.to_sql(), knob(Measure::Common(c.value.clone()))?)))
                .collect::<Result<_>>()?,
        })
    }
}
