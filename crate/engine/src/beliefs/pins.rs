//! Keeps one edit from overwriting another.
//!
//! A distinct count depends on its table's rows, and a common value's share on its column's NULLs. Before those move,
//! the edit is *pinned*: it records how it gives way, and keeps its own number for when they move back. A pin that
//! says no more than the numbers do is taken out again, so a scenario has one only while it matters.

use plan::Statistics;
use plan::statistics::TableColumn;

use super::{ColumnEdit, StatisticsEdits, TableEdit};
use crate::{Database, Scenario};

/// What a column's edit depends on.
#[derive(Clone, Copy)]
pub(super) struct Basis {
    pub rows: Option<f64>,
    /// The fraction of them that are not NULL.
    pub present: f64,
}

impl Basis {
    pub fn of(statistics: &Statistics, column: TableColumn) -> Basis {
        let nulls = statistics.column(column).and_then(|it| it.null_fraction);
        Basis {
            rows: statistics.rows(column.table),
            present: 1.0 - nulls.unwrap_or(0.0),
        }
    }

    fn under(self, table: &TableEdit, column: &str) -> Basis {
        let nulls = table.columns.get(column).and_then(|it| it.null_fraction);
        Basis {
            rows: table.rows.or(self.rows),
            present: nulls.map_or(self.present, |nulls| 1.0 - nulls),
        }
    }
}

impl ColumnEdit {
    pub(super) fn pin(&mut self, Basis { rows, present }: Basis) {
        if let Some(distinct) = self.distinct
            && rows.is_none_or(|rows| distinct <= rows)
        {
            self.follows_rows.get_or_insert(rows == Some(distinct));
        }
        if self.common.as_ref().is_some_and(|all| !all.is_empty()) {
            self.common_out_of.get_or_insert(present);
        }
    }

    fn unpin(&mut self, basis: Basis) {
        let mut implied = ColumnEdit {
            follows_rows: None,
            common_out_of: None,
            ..self.clone()
        };
        implied.pin(basis);
        self.follows_rows
            .take_if(|follows| implied.follows_rows == Some(*follows));
        self.common_out_of
            .take_if(|present| implied.common_out_of == Some(*present));
    }
}

impl Scenario {
    pub(super) fn pin(&mut self, database: &Database) {
        self.for_each_column(database, ColumnEdit::pin);
    }

    pub(super) fn unpin(&mut self, database: &Database) {
        self.for_each_column(database, ColumnEdit::unpin);
    }

    fn for_each_column(&mut self, database: &Database, change: fn(&mut ColumnEdit, Basis)) {
        let change_all = |edits: &mut StatisticsEdits, believed: Option<&StatisticsEdits>| {
            for (table, edit) in &mut edits.0 {
                for at in 0..edit.columns.len() {
                    let column = &edit.columns.keys()[at];
                    let below = basis_below(database, believed, table, column);
                    let basis = below.under(edit, column);
                    change(&mut edit.columns[at], basis);
                }
            }
        };
        if let Some(beliefs) = &mut self.statistics {
            change_all(beliefs, None);
        }
        if let Some(truth) = &mut self.truth {
            change_all(truth, self.statistics.as_ref());
        }
    }
}

/// What a table's edits go over: its gathered statistics or, failing those, what is `believed`.
fn basis_below(
    database: &Database,
    believed: Option<&StatisticsEdits>,
    table: &str,
    column: &str,
) -> Basis {
    let gathered = database.statistics();
    if let Some(table) = database.catalog().find_table(table)
        && gathered.table(table.id).is_some()
        && let Some(position) = table.find_column(column)
    {
        let table = table.id;
        return Basis::of(gathered, TableColumn { table, position });
    }
    let unknown = Basis {
        rows: None,
        present: 1.0,
    };
    let believed = believed.and_then(|edits| edits.0.get(table));
    believed.map_or(unknown, |edit| unknown.under(edit, column))
}
