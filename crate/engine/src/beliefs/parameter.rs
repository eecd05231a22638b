//! Names for the numbers that can be edited and swept, such as `distinct(users.city)`.

use optimizer::settings::PostgresSettings;
use plan::statistics::TableColumn;
use plan::{Catalog, DataType, Error, Result, TableId, Value};

use super::apply::same_columns;
use super::bars::MOST_BARS;
use super::storage::{Stored, find_index};

#[derive(Clone, Debug, PartialEq)]
pub enum Parameter {
    Rows(TableId),
    Storage(TableId, Stored),
    Column(TableColumn, Measure),
    /// Of the conditions that read exactly these columns.
    Selectivity(Vec<TableColumn>),
    Correlation([TableColumn; 2]),
    /// Of a set of relations, by alias. Unless it is `alone`, its supersets are scaled too.
    Cardinality {
        relations: Vec<String>,
        alone: bool,
    },
    Setting(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    Distinct,
    Nulls,
    Skew,
    /// The least and the greatest value of a column of numbers.
    Min,
    Max,
    /// The fraction of rows that hold this value.
    Common(Value),
    /// The fraction of rows in one of the equally wide [`Bars`](super::Bars).
    Bar(usize),
}

const FORMS: &str = "rows pages height leaves clustered distinct nulls skew min max common bar \
    selectivity correlation cardinality cardinalityAlone setting";

/// Splits at a separator that is not inside double quotes.
fn split(text: &str, separator: char) -> Vec<&str> {
    let mut quoted = false;
    let ends = |character| {
        quoted ^= character == '"';
        character == separator && !quoted
    };
    text.split(ends).map(str::trim).collect()
}

fn unquote(name: &str) -> String {
    let inner = name
        .strip_prefix('"')
        .and_then(|name| name.strip_suffix('"'));
    inner.map_or_else(|| name.into(), |inner| inner.replace("\"\"", "\""))
}

pub(super) fn quote(name: &str) -> String {
    let plain = !name.is_empty()
        && name
            .chars()
            .all(|character| character.is_alphanumeric() || character == '_');
    if plain {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

/// The table's name and the column's.
pub(super) fn names(catalog: &Catalog, column: TableColumn) -> (&str, &str) {
    catalog.table_by_id(column.table).map_or(("", ""), |table| {
        (&table.name, &table.columns[column.position].name)
    })
}

pub(super) fn table_name(catalog: &Catalog, table: TableId) -> &str {
    catalog.table_by_id(table).map_or("", |table| &table.name)
}

fn find_column(catalog: &Catalog, name: &str) -> Result<(TableColumn, DataType)> {
    let [table, column] = split(name, '.')[..] else {
        let message = format!("write the column \"{name}\" as table.column");
        return Err(Error::input(message));
    };
    let table = catalog.table(&unquote(table))?;
    let position = table.column(&unquote(column))?;
    let (table, ty) = (table.id, table.columns[position].ty);
    Ok((TableColumn { table, position }, ty))
}

impl Parameter {
    pub fn parse(text: &str, catalog: &Catalog) -> Result<Parameter> {
        let malformed = || {
            let hint = "write one like rows(users), distinct(users.city) or correlation(users.city, users.age)";
            Error::input(format!("\"{text}\" does not name a number")).with_hint(hint)
        };
        let call = text.trim().strip_suffix(')').ok_or_else(malformed)?;
        let (form, inside) = call.split_once('(').ok_or_else(malformed)?;
        let column = |name: &&str| Ok(find_column(catalog, name)?.0);
        let form = form.trim();
        Ok(match (form, &split(inside, ',')[..]) {
            ("rows", [table]) => Parameter::Rows(catalog.table(&unquote(table))?.id),
            ("pages", [table]) => {
                Parameter::Storage(catalog.table(&unquote(table))?.id, Stored::Pages)
            }
            ("height" | "leaves" | "clustered", [table, index]) => {
                let table = catalog.table(&unquote(table))?;
                let index = find_index(table, &unquote(index))?.name;
                let stored = match form {
                    "height" => Stored::Height(index),
                    "leaves" => Stored::Leaves(index),
                    _ => Stored::Clustered(index),
                };
                Parameter::Storage(table.id, stored)
            }
            ("distinct", [name]) => Parameter::Column(column(name)?, Measure::Distinct),
            ("nulls", [name]) => Parameter::Column(column(name)?, Measure::Nulls),
            ("skew", [name]) => Parameter::Column(column(name)?, Measure::Skew),
            ("min", [name]) => Parameter::Column(column(name)?, Measure::Min),
            ("max", [name]) => Parameter::Column(column(name)?, Measure::Max),
            ("common", [name, value]) => {
                let (column, ty) = find_column(catalog, name)?;
                let value = super::Literal::Text(unquote(value)).read(ty)?;
                Parameter::Column(column, Measure::Common(value))
            }
            ("bar", [name, index]) => match index.parse() {
                Ok(index @ ..MOST_BARS) => Parameter::Column(column(name)?, Measure::Bar(index)),
                _ => return Err(malformed()),
            },
            ("selectivity", names) => {
                Parameter::Selectivity(names.iter().map(column).collect::<Result<_>>()?)
            }
            ("correlation", [a, b]) => Parameter::Correlation([column(a)?, column(b)?]),
            ("cardinality" | "cardinalityAlone", aliases) => Parameter::Cardinality {
                relations: aliases.iter().map(|alias| unquote(alias)).collect(),
                alone: form != "cardinality",
            },
            ("setting", [key]) => Parameter::Setting(key.to_string()),
            _ if FORMS.split(' ').any(|known| known == form) => return Err(malformed()),
            _ => return Err(Error::unknown("kind of number", form, FORMS.split(' '))),
        })
    }

    /// Whether both name one number, whatever the order of their columns.
    pub fn is_same(&self, other: &Parameter) -> bool {
        match (self, other) {
            (Parameter::Correlation(a), Parameter::Correlation(b)) => same_columns(a, b),
            (Parameter::Selectivity(a), Parameter::Selectivity(b)) => same_columns(a, b),
            _ => self == other,
        }
    }

    /// What `parse` reads.
    pub fn name(&self, catalog: &Catalog) -> String {
        let column = |&column: &TableColumn| {
            let (table, column) = names(catalog, column);
            format!("{}.{}", quote(table), quote(column))
        };
        let list =
            |columns: &[TableColumn]| columns.iter().map(column).collect::<Vec<_>>().join(", ");
        match self {
            Parameter::Rows(table) => format!("rows({})", quote(table_name(catalog, *table))),
            Parameter::Storage(table, stored) => {
                let (form, table) = (stored.form(), quote(table_name(catalog, *table)));
                match stored.index() {
                    Some(index) => format!("{form}({table}, {})", quote(index)),
                    None => format!("{form}({table})"),
                }
            }
            Parameter::Column(of, Measure::Distinct) => format!("distinct({})", column(of)),
            Parameter::Column(of, Measure::Nulls) => format!("nulls({})", column(of)),
            Parameter::Column(of, Measure::Skew) => format!("skew({})", column(of)),
            Parameter::Column(of, Measure::Min) => format!("min({})", column(of)),
            Parameter::Column(of, Measure::Max) => format!("max({})", column(of)),
            Parameter::Column(of, Measure::Common(value)) => {
                format!("common({}, {})", column(of), quote(&value.to_string()))
            }
            Parameter::Column(of, Measure::Bar(index)) => format!("bar({}, {index})", column(of)),
            Parameter::Selectivity(columns) => format!("selectivity({})", list(columns)),
            Parameter::Correlation(columns) => format!("correlation({})", list(columns)),
            Parameter::Cardinality { relations, alone } => {
                let aliases: Vec<_> = relations.iter().map(|alias| quote(alias)).collect();
                let suffix = if *alone { "Alone" } else { "" };
                format!("cardinality{suffix}({})", aliases.join(", "))
            }
            Parameter::Setting(key) => format!("setting({key})"),
        }
    }

    /// In words, to stand in a sentence.
    pub fn label(&self, catalog: &Catalog) -> String {
        let column = |&column: &TableColumn| super::apply::column_name(catalog, column);
        let list = |columns: &[TableColumn]| {
            let one_table =
                columns.len() > 1 && columns.iter().all(|other| other.table == columns[0].table);
            let name = |of: &TableColumn| {
                if one_table {
                    names(catalog, *of).1.into()
                } else {
                    column(of)
                }
            };
            columns.iter().map(name).collect::<Vec<_>>().join(" and ")
        };
        match self {
            Parameter::Rows(table) => format!("rows of {}", table_name(catalog, *table)),
            Parameter::Storage(_, Stored::Clustered(index)) => format!("clustering of {index}"),
            Parameter::Storage(table, stored) => match stored.index() {
                Some(index) => format!("{} of {index}", stored.form()),
                None => format!("pages of {}", table_name(catalog, *table)),
            },
            Parameter::Column(of, Measure::Distinct) => {
                format!("distinct values of {}", column(of))
            }
            Parameter::Column(of, Measure::Nulls) => format!("null fraction of {}", column(of)),
            Parameter::Column(of, Measure::Skew) => format!("skew of {}", column(of)),
            Parameter::Column(of, Measure::Min) => format!("least value of {}", column(of)),
            Parameter::Column(of, Measure::Max) => format!("greatest value of {}", column(of)),
            Parameter::Column(of, Measure::Common(value)) => {
                format!("share of {} in {}", value.to_sql(), column(of))
            }
            Parameter::Column(of, Measure::Bar(index)) => {
                format!("bar {} of {}", index + 1, column(of))
            }
            Parameter::Selectivity(columns) => format!("selectivity on {}", list(columns)),
            Parameter::Correlation(columns) => format!("correlation of {}", list(columns)),
            Parameter::Cardinality { relations, .. } if relations.len() == 1 => {
                format!("filtered rows of {}", relations[0])
            }
            Parameter::Cardinality { relations, .. } => {
                format!("rows of {}", relations.join(" ⋈ "))
            }
            Parameter::Setting(key) => match PostgresSettings::unit(key) {
                Some(unit) => format!("{key} in {unit}"),
                None => key.clone(),
            },
        }
    }
}
