//! A file's columns: their names, and the types that a schema or the user gives them.

use plan::{DataType, Error, Result, Table, same_name};

use super::cell::shown;
use super::layout::{Layout, Row};
use super::options::{CsvOption, CsvOptions, CsvQuestion};
use super::quoting;
use super::remarks::is_period;
use super::survey::Survey;

pub struct Column {
    pub name: String,
    pub is_named: bool,
    pub stated: Option<DataType>,
    pub nullable: bool,
    pub survey: Survey,
}

/// `pads` is [`super::survey::Candidate::pads`].
pub fn columns(
    layout: &Layout,
    has_header: bool,
    options: &CsvOptions,
    declared: Option<&Table>,
    pads: bool,
) -> Result<Vec<Column>> {
    let headings = &layout.first_row().cells;
    let mut width = headings.len();
    if !has_header {
        width = layout.rows.iter().map(Row::filled).fold(width, usize::max);
    }
    let mut columns: Vec<Column> = Vec::new();
    for position in 0..width {
        let heading = if has_header {
            name_at(layout, position)
        } else {
            ""
        };
        let is_named = !heading.is_empty();
        let definition = match declared {
            Some(table) if is_named => Some(&table.columns[table.column(heading)?]),
            Some(table) if !has_header => table.columns.get(position),
            _ => None,
        };
        let mut name = match definition {
            Some(definition) => definition.name.to_string(),
            None if is_named => heading.into(),
            None => format!("column{}", position + 1),
        };
        while columns.iter().any(|column| same_name(&column.name, &name)) {
            name = format!("{name}_{}", position + 1);
        }
        let mut types = options.types.iter().chain(&options.earlier_types);
        let chosen = match types.find(|(other, _)| same_name(other, &name)) {
            Some((_, ty)) => Some(type_named(ty)?),
            None => None,
        };
        let stated = definition.map(|definition| definition.ty).or(chosen);
        let survey = Survey::new(stated, pads);
        let nullable = definition.is_none_or(|definition| definition.nullable);
        columns.push(Column {
            name,
            is_named,
            stated,
            nullable,
            survey,
        });
    }
    Ok(columns)
}

fn name_at(layout: &Layout, position: usize) -> &str {
    let heading = &layout.first_row().cells[position];
    if !layout.quoting.is_sparing() {
        return heading.text.trim();
    }
    let name = if heading.is_quoted {
        &heading.text
    } else {
        heading.text.trim()
    };
    quoting::unguarded(name).unwrap_or(name)
}

/// Whether the first row names the columns.
pub fn find(layout: &Layout, declared: Option<&Table>) -> Result<bool, CsvQuestion> {
    let first = layout.first_row();
    let names_column = |table: &Table| first.texts().any(|cell| table.find_column(cell).is_some());
    let values = first.cells.iter().filter(|cell| layout.is_value(cell));
    let values: Vec<&str> = values.map(|cell| cell.text.trim()).collect();
    let Some(value) = values.first() else {
        let has_numbers = |table: &Table| table.columns.iter().any(|column| column.ty.is_numeric());
        return Ok(declared.is_none_or(|table| names_column(table) || has_numbers(table)));
    };
    if let Some(table) = declared {
        return Ok(names_column(table));
    }
    // A report has a name before its years.
    if layout.is_value(&first.cells[0]) || !values.iter().all(|value| is_period(value)) {
        return Ok(false);
    }
    let (line, value) = (first.line, shown(value));
    let doubt = format!("line {line}: {value} could be a column's name or a value");
    Err(CsvOption::Header.ask(
        doubt,
        "The first row names the columns",
        "The first row holds values",
    ))
}

/// The types that a user is offered for a column. Any other of SQL's may be named too.
pub const COLUMN_TYPES: [&str; 10] = [
    "TEXT",
    "INTEGER",
    "BIGINT",
    "NUMERIC",
    "DOUBLE",
    "DATE",
    "TIME",
    "TIMESTAMP",
    "TIMESTAMPTZ",
    "BOOLEAN",
];

fn type_named(name: &str) -> Result<DataType> {
    let ty = sql::type_named(&name.to_lowercase());
    if ty.is_opaque() {
        Err(Error::unknown("type", name, COLUMN_TYPES))
    } else {
        Ok(ty)
    }
}
