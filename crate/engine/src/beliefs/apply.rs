//! Applies edits to statistics, and refuses what cannot be.

use std::ops::RangeInclusive;
use std::sync::Arc;

use petgraph::unionfind::UnionFind;
use plan::caption::apart;
use plan::statistics::{
    Cardinalities, Correlation, Dependency, DistinctCombinations, ExtendedStatistics,
    StatedSelectivity, TableColumn, TableStatistics,
};
use plan::{Catalog, Error, Result, Statistics, Table};

use super::{CardinalityEdit, ExtendedEdit, StatisticsEdits, TableEdit, column};

/// Far beyond any real table, yet small enough that a product of a few stays finite.
pub const MAX_ROWS: f64 = 1e18;

pub fn apply(
    catalog: &Catalog,
    statistics: &mut Statistics,
    edits: &StatisticsEdits,
) -> Result<()> {
    for (name, edit) in &edits.0 {
        let table = catalog.table(name)?;
        edit.check_values(&table.name)?;
        if let Some(rows) = edit.rows.filter(|_| table.partitioning.is_some()) {
            super::resize::resize_partitions(catalog, statistics, (table, rows), edits);
        }
        edit_table(table, statistics.table_mut(table.id), edit)?;
        edit_conditions(catalog, table, statistics, edit)
            .map_err(|error| error.within(&table.name))?;
    }
    carry_to_parents(catalog, statistics, edits)?;
    refuse_cycles(catalog, &statistics.correlations)
}

/// What is said of partitions holds for their table, unless that is edited itself.
fn carry_to_parents(
    catalog: &Catalog,
    statistics: &mut Statistics,
    edits: &StatisticsEdits,
) -> Result<()> {
    let edited = edits.0.keys().map(|name| catalog.table(name));
    let edited: Vec<_> = edited.collect::<Result<_>>()?;
    for partition in edited.iter().filter(|table| table.bounds.is_some()) {
        for parent in catalog.ancestors(partition) {
            if edited.iter().any(|table| table.id == parent.id) {
                break;
            }
            crate::database::combine_partitions(catalog, statistics, parent, &[]);
        }
    }
    Ok(())
}

pub(super) fn within(what: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let [low, high, value] = apart([*range.start(), *range.end(), value]);
    let message = format!("{what} must be from {low} to {high}, not {value}");
    Err(Error::input(message))
}

fn edit_table(table: &Table, statistics: &mut TableStatistics, edit: &TableEdit) -> Result<()> {
    let in_table = |error: Error| error.within(&table.name);
    if let Some(rows) = edit.rows {
        super::resize::resize(statistics, rows);
    }
    if edit.pages.is_some() {
        (statistics.pages, statistics.doubtful_pages) = (edit.pages, 0.0);
    }
    for (name, index) in &edit.indexes {
        super::storage::edit_index(table, statistics, name, index).map_err(in_table)?;
    }
    let rows = statistics.rows;
    for (name, edit) in &edit.columns {
        let position = table.column(name)?;
        let definition = &table.columns[position];
        column::edit(definition, rows, statistics.column_mut(position), edit)
            .map_err(|error| error.within(format_args!("{}.{}", table.name, definition.name)))?;
    }
    for edit in &edit.extended {
        let extended = extended(table, rows, edit).map_err(in_table)?;
        // An edit speaks before what was gathered.
        statistics.extended.insert(0, Arc::new(extended));
    }
    Ok(())
}

fn extended(table: &Table, rows: Option<f64>, edit: &ExtendedEdit) -> Result<ExtendedStatistics> {
    let columns = edit.columns.iter().map(|name| table.column(name));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let (to, from) = match columns.split_last() {
        Some((&to, from)) if !from.is_empty() && !from.contains(&to) => (to, from.to_vec()),
        _ => {
            return Err(Error::input(
                "extended statistics need two or more different columns",
            ));
        }
    };
    let mut extended = ExtendedStatistics {
        columns: columns.clone(),
        ..Default::default()
    };
    if let Some(distinct) = edit.distinct {
        let most = rows.unwrap_or(MAX_ROWS);
        extended.distinct.push(DistinctCombinations {
            columns,
            distinct: within("distinct combinations", distinct, 0.0..=most)?,
        });
    }
    if let Some(degree) = edit.dependency {
        extended.dependencies.push(Dependency { from, to, degree });
    }
    Ok(extended)
}

/// `column` of `home`, or `table.column`.
pub(super) fn find_column(catalog: &Catalog, home: &Table, name: &str) -> Result<TableColumn> {
    let (table, name) = match name.rsplit_once('.') {
        Some((table, column)) if home.find_column(name).is_none() => {
            (&**catalog.table(table)?, column)
        }
        _ => (home, name),
    };
    Ok(TableColumn {
        table: table.id,
        position: table.column(name)?,
    })
}

pub fn column_name(catalog: &Catalog, column: TableColumn) -> String {
    let (table, column) = super::parameter::names(catalog, column);
    format!("{table}.{column}")
}

pub fn same_columns(a: &[TableColumn], b: &[TableColumn]) -> bool {
    a.iter().all(|column| b.contains(column)) && b.iter().all(|column| a.contains(column))
}

fn edit_conditions(
    catalog: &Catalog,
    table: &Table,
    statistics: &mut Statistics,
    edit: &TableEdit,
) -> Result<()> {
    for edit in &edit.correlations {
        let [a, b] = &edit.columns;
        let columns = [
            find_column(catalog, table, a)?,
            find_column(catalog, table, b)?,
        ];
        if columns[0] == columns[1] {
            return Err(Error::input(format!(
                "a correlation needs two different columns, not {a} twice"
            )));
        }
        let strength = edit.strength;
        let correlations = &mut statistics.correlations;
        correlations.retain(|known| !same_columns(&known.columns, &columns));
        correlations.push(Correlation { columns, strength });
    }
    for edit in &edit.filters {
        let mut columns = Vec::new();
        for name in &edit.columns {
            columns.push(find_column(catalog, table, name)?);
        }
        if columns.is_empty() {
            return Err(Error::input(
                "a filter's selectivity needs the columns that the filter reads",
            ));
        }
        let selectivity = edit.selectivity;
        let stated = &mut statistics.selectivities;
        stated.retain(|known| !same_columns(&known.columns, &columns));
        stated.push(StatedSelectivity {
            columns,
            selectivity,
        });
    }
    Ok(())
}

/// Ratios multiply only along a forest: round a cycle, the same overlap would be counted twice.
fn refuse_cycles(catalog: &Catalog, correlations: &[Correlation]) -> Result<()> {
    let all: Vec<_> = correlations.iter().flat_map(|one| one.columns).collect();
    let mut linked = UnionFind::new(all.len());
    for Correlation { columns, .. } in correlations {
        let [a, b] = columns.map(|column| all.iter().take_while(|&&c| c != column).count());
        if !linked.union(a, b) {
            let [a, b] = columns.map(|column| column_name(catalog, column));
            return Err(Error::input(format!(
                "the correlation of {a} and {b} closes a cycle: other correlations already link them, \
                 so their overlap would be counted twice"
            )));
        }
    }
    Ok(())
}

pub fn too_many_aliases() -> Error {
    Error::limit(format!(
        "cardinalities may name at most {} different relations",
        u128::BITS
    ))
}

pub fn cardinalities(edits: &[CardinalityEdit]) -> Result<Cardinalities> {
    let mut stated = Cardinalities::default();
    for edit in edits {
        edit.check_values()?;
        stated
            .state(&edit.relations, edit.rows, edit.propagate)
            .ok_or_else(too_many_aliases)?;
    }
    Ok(stated)
}
