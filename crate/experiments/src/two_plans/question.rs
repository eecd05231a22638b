//! A number as a question in plain words, and the parts of the query that it is about.

use engine::Run;
use engine::beliefs::{Measure, Parameter, column_name};
use plan::statistics::TableColumn;
use plan::{Caption, Catalog, ColumnId, Op, Predicate, Scan, TableId, TextRange, same_name};
use serde::Serialize;
use ts_rs::TS;
use views::statistics::Knob;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Question {
    /// Names from the query are its `code` parts.
    pub parts: Caption,
    /// What the two ends of the number's usual range mean, where words say more than figures.
    pub ends: Option<[String; 2]>,
    /// In the query's text: the conditions that the number bears on, or else its tables.
    pub ranges: Vec<TextRange>,
}

impl Question {
    pub fn about(run: &Run, parameter: &Parameter, knob: &Knob) -> Question {
        let catalog = run.database().catalog();
        Question {
            parts: ask(catalog, parameter, knob),
            ends: ends(catalog, parameter, knob),
            ranges: ranges(run, parameter),
        }
    }
}

fn columns_of(parameter: &Parameter) -> &[TableColumn] {
    match parameter {
        Parameter::Column(column, _) => std::slice::from_ref(column),
        Parameter::Selectivity(columns) => columns,
        Parameter::Correlation(columns) => columns,
        _ => &[],
    }
}

pub(super) fn tables_of(parameter: &Parameter) -> Vec<TableId> {
    match parameter {
        Parameter::Rows(table) | Parameter::Storage(table, _) => vec![*table],
        _ => columns_of(parameter)
            .iter()
            .map(|column| column.table)
            .collect(),
    }
}

pub(super) fn table_name(catalog: &Catalog, table: TableId) -> &str {
    catalog.table_by_id(table).map_or("", |table| &table.name)
}

fn bare_name(catalog: &Catalog, column: TableColumn) -> &str {
    let table = catalog.table_by_id(column.table);
    table.map_or("", |table| &table.columns[column.position].name)
}

/// `before a and b after`.
fn about(before: &str, names: &[String], after: &str) -> Caption {
    let mut caption = Caption::new(before);
    for (position, name) in names.iter().enumerate() {
        if position > 0 {
            caption = caption.text(" and ");
        }
        caption = caption.code(name);
    }
    caption.text(after)
}

fn ask(catalog: &Catalog, parameter: &Parameter, knob: &Knob) -> Caption {
    let columns = columns_of(parameter);
    let is_one_table = columns
        .iter()
        .all(|column| column.table == columns[0].table);
    let full: Vec<String> = columns
        .iter()
        .map(|&column| column_name(catalog, column))
        .collect();
    let bare: Vec<String> = columns
        .iter()
        .map(|&column| bare_name(catalog, column).into())
        .collect();
    match parameter {
        Parameter::Correlation(_) if is_one_table => {
            about("How closely do ", &bare, " go together?")
        }
        Parameter::Correlation(_) => about("How closely do ", &full, " go together?"),
        Parameter::Selectivity(_) if is_one_table => {
            let table = table_name(catalog, columns[0].table);
            about(
                &format!("What share of {table} passes the filter on "),
                &bare,
                "?",
            )
        }
        Parameter::Selectivity(_) => about("What share of all pairs of rows match on ", &full, "?"),
        Parameter::Rows(table) => about(
            "How many rows does ",
            &[table_name(catalog, *table).into()],
            " have?",
        ),
        Parameter::Column(_, Measure::Distinct) => {
            about("How many different values does ", &full, " have?")
        }
        Parameter::Column(_, Measure::Nulls) => about("How often is ", &full, " NULL?"),
        Parameter::Column(_, Measure::Skew) => {
            about("How unevenly are the values of ", &full, " spread?")
        }
        Parameter::Cardinality { relations, .. } if relations.len() > 1 => {
            about("How many rows does joining ", relations, " give?")
        }
        Parameter::Setting(key) => Caption::new("What if the setting ")
            .code(key)
            .text(" changed?"),
        _ => Caption::new(format!("What if the {} changed?", knob.label)),
    }
}

fn ends(catalog: &Catalog, parameter: &Parameter, knob: &Knob) -> Option<[String; 2]> {
    let words = match parameter {
        Parameter::Correlation(columns) => {
            let [a, b] = columns.map(|column| bare_name(catalog, column));
            let low = if knob.range[0] < 0.0 {
                "never together"
            } else {
                "unrelated"
            };
            let high = if a == b {
                "one tells you the other".into()
            } else {
                format!("the {a} tells you the {b}")
            };
            return Some([low.into(), high]);
        }
        Parameter::Selectivity(_) => ["hardly any", "every row"],
        Parameter::Column(_, Measure::Nulls) => ["never", "always"],
        Parameter::Column(_, Measure::Skew) => ["evenly", "a few values fill most rows"],
        _ => return None,
    };
    Some(words.map(String::from))
}

fn is_about_table(parameter: &Parameter, scan: &Scan) -> bool {
    match parameter {
        Parameter::Cardinality { relations, .. } => {
            relations.iter().any(|alias| same_name(alias, &scan.alias))
        }
        _ => tables_of(parameter).contains(&scan.table.id),
    }
}

fn ranges(run: &Run, parameter: &Parameter) -> Vec<TextRange> {
    let (mut ids, mut scans): (Vec<ColumnId>, _) = (Vec::new(), Vec::new());
    run.query().plan.walk(&mut |node| {
        let Op::Scan(scan) = &node.op else { return };
        if is_about_table(parameter, scan) {
            scans.extend(run.range(node.span));
        }
        for &(id, position) in &scan.columns {
            if columns_of(parameter).contains(&TableColumn {
                table: scan.table.id,
                position,
            }) {
                ids.push(id);
            }
        }
    });
    // A column's own statistics bear on its joins too.
    let is_about = |predicate: &&Predicate| {
        let read = predicate.expr.columns();
        let own = read.iter().filter(|id| ids.contains(id)).count();
        own > 0 && (own == read.iter().count() || matches!(parameter, Parameter::Column(..)))
    };
    let mut conditions = Vec::new();
    run.query().plan.walk(&mut |node| {
        let predicates = node.op.predicates().iter().filter(is_about);
        conditions.extend(predicates.filter_map(|predicate| run.range(predicate.span)));
    });
    let mut ranges = if conditions.is_empty() {
        scans
    } else {
        conditions
    };
    ranges.sort_by_key(|range| range.from);
    ranges.dedup_by_key(|range| range.from);
    ranges
}
