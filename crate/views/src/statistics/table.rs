//! The statistics of a query's tables, as the page lists them.

use engine::Run;
use engine::beliefs::{Bars, Measure, Parameter};
use plan::statistics::TableColumn;
use plan::{Name, PredicateId, Result};
use serde::Serialize;
use ts_rs::TS;

use super::knobs::{Knob, knob_in};
use super::usage::table_uses;

const COMMON_SHOWN: usize = 12;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TableBeliefs {
    pub name: Name,
    pub aliases: Vec<Name>,
    pub rows: Knob,
    /// Those that the query filters, joins or groups.
    pub columns: Vec<ColumnBeliefs>,
    pub filters: Vec<FilterBelief>,
    /// Those that are stated of its columns.
    pub correlations: Vec<Knob>,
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
    /// Which use of the table it filters.
    pub alias: Name,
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

pub fn beliefs(run: &Run) -> Result<Vec<TableBeliefs>> {
    let uses = table_uses(run);
    let knob = |parameter| knob_in(run, &parameter, &uses);
    let mut tables: Vec<TableBeliefs> = Vec::new();
    for usage in &uses {
        let definition = &usage.scan.table;
        let known = tables.iter().position(|t| t.name == definition.name);
        let at = known.unwrap_or(tables.len());
        if known.is_none() {
            let stated = run.statistics().correlations.iter();
            let own = stated.filter(|one| one.columns[0].table == definition.id);
            let correlations = own.map(|one| knob(Parameter::Correlation(one.columns)));
            tables.push(TableBeliefs {
                name: definition.name.clone(),
                aliases: Vec::new(),
                rows: knob(Parameter::Rows(definition.id))?,
                columns: Vec::new(),
                filters: Vec::new(),
                correlations: correlations.collect::<Result<_>>()?,
            });
        }
        let table = &mut tables[at];
        table.aliases.push(usage.scan.alias.clone());
        for &column in &usage.columns {
            let name = definition.columns[column.position].name.clone();
            if table.columns.iter().all(|known| known.name != name) {
                table.columns.push(ColumnBeliefs {
                    name,
                    distinct: knob(Parameter::Column(column, Measure::Distinct))?,
                    sketch: sketch(run, column),
                });
            }
        }
        for filter in &usage.filters {
            let texts = filter
                .conjuncts
                .iter()
                .map(|c| run.ids().bare().expr(&c.expr));
            let mut selectivity = knob(Parameter::Selectivity(filter.columns.clone()))?;
            selectivity.value = filter.selectivity;
            table.filters.push(FilterBelief {
                alias: usage.scan.alias.clone(),
                text: texts.collect::<Vec<_>>().join(" AND "),
                predicates: filter.conjuncts.iter().map(|c| c.id).collect(),
                selectivity,
            });
        }
    }
    Ok(tables)
}

pub(super) fn bars(run: &Run, column: TableColumn) -> Option<Bars> {
    let ty = run.database().catalog().table_by_id(column.table)?.columns[column.position].ty;
    Bars::of(run.statistics().column(column)?, ty)
}

fn sketch(run: &Run, column: TableColumn) -> Vec<f64> {
    let Some(statistics) = run.statistics().column(column) else {
        return Vec::new();
    };
    if let Some(bars) = bars(run, column) {
        return bars.densities();
    }
    if statistics.common.is_empty() {
        return vec![1.0; statistics.distinct.unwrap_or(0.0).min(8.0) as usize];
    }
    let shown = statistics.common.iter().take(COMMON_SHOWN);
    shown.map(|common| common.fraction).collect()
}

pub fn distribution(run: &Run, table: &str, column: &str) -> Result<Distribution> {
    let catalog = run.database().catalog();
    let table = catalog.table(table)?;
    let column = TableColumn {
        table: table.id,
        position: table.column(column)?,
    };
    let knob = |measure| knob_in(run, &Parameter::Column(column, measure), &[]);
    let mut shown = Distribution {
        nulls: None,
        skew: knob(Measure::Skew)?,
        bounds: None,
        bars: bars(run, column),
        parameters: Vec::new(),
        common: Vec::new(),
    };
    let definition = &table.columns[column.position];
    if definition.nullable {
        shown.nulls = Some(knob(Measure::Nulls)?);
    }
    if definition.ty.is_numeric() {
        shown.bounds = Some((knob(Measure::Min)?, knob(Measure::Max)?));
    }
    for at in 0..shown.bars.as_ref().map_or(0, |bars| bars.heights.len()) {
        let bar = Parameter::Column(column, Measure::Bar(at));
        shown.parameters.push(bar.name(catalog));
    }
    if let Some(statistics) = run.statistics().column(column) {
        for common in statistics.common.iter().take(COMMON_SHOWN) {
            let share = knob(Measure::Common(common.value.clone()))?;
            shown.common.push((common.value.to_sql(), share));
        }
    }
    Ok(shown)
}
