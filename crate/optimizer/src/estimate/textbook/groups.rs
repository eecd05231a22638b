//! The number of groups: every combination of the keys' values, as far as there are rows.

use std::rc::Rc;

use plan::{ColumnId, DataType, Expr, Plan};

use crate::estimate::column::{plain_column, thinned};
use crate::estimate::condition::{equal_sides, reads_columns};
use crate::estimate::figure::{filled, joined, listed};
use crate::estimate::{Column, Figure, PlanEstimator, Scope};

/// The distinct values of a group key of which nothing is known.
const DEFAULT_DISTINCT: f64 = 200.0;

pub struct Key<'a> {
    /// `None` for an expression.
    id: Option<ColumnId>,
    pub column: Column<'a>,
    pub distinct: f64,
    label: String,
}

impl Key<'_> {
    /// The distinct values that pass the filter on the key itself.
    pub fn filtered_distinct(&self) -> f64 {
        match self.column.pinned() {
            Some(_) => 1.0,
            None => (self.distinct * self.column.own_selectivity()).max(1.0),
        }
    }
}

/// The group keys that come from one table.
pub struct TableKeys<'a> {
    pub keys: Vec<Key<'a>>,
    pub rows: f64,
    pub filtered_rows: f64,
}

impl TableKeys<'_> {
    pub fn distinct(&self) -> Vec<f64> {
        self.keys.iter().map(Key::filtered_distinct).collect()
    }

    /// The product of `distinct`, up to `most`. `surviving` says how many of those groups still have a
    /// row after the table's filters.
    pub fn groups(
        &self,
        cx: &PlanEstimator,
        distinct: &[f64],
        most: f64,
        surviving: impl Fn(f64) -> f64,
    ) -> Figure {
        let product: f64 = distinct.iter().product();
        let mut figure = cx.figure_with(product, || listed(distinct.iter().copied(), " × "));
        if distinct.len() > 1 {
            figure = figure.assuming("Every combination occurs.");
        }
        let (groups, rows) = (product.min(most), [self.filtered_rows, self.rows]);
        let labels = self.keys.iter().map(|key| &*key.label);
        figure
            .then(groups, "capped by the table's rows", &[])
            .then(surviving(groups), "as found in {} of {} rows", &rows)
            .named(|| format!("distinct({})", labels.collect::<Vec<_>>().join(", ")))
    }

    /// A step beyond the textbook: filters on other columns remove rows at random, and so some groups.
    pub fn thinned_groups(&self, cx: &PlanEstimator, distinct: &[f64]) -> Figure {
        let own = self.keys.iter().map(|key| key.column.own_selectivity());
        let rows = self.rows * own.product::<f64>();
        let surviving = |groups| thinned(groups, rows, self.filtered_rows).min(self.filtered_rows);
        self.groups(cx, distinct, self.rows, surviving)
    }
}

/// The groups of the keys of each table.
pub fn of_each_table(cx: &PlanEstimator, input: &Plan, exprs: &[&Expr]) -> Vec<Figure> {
    let mut keys = keys_of(cx, input, exprs);
    drop_equal_keys(input, &mut keys);
    let mut tables: Vec<TableKeys> = Vec::new();
    for key in keys {
        let holds_key = |table: &&mut TableKeys| same_table(&table.keys[0].column, &key.column);
        match tables.iter_mut().find(holds_key) {
            Some(table) => table.keys.push(key),
            None => tables.push(TableKeys {
                rows: key.column.rows,
                filtered_rows: key.column.filtered_rows(),
                keys: vec![key],
            }),
        }
    }
    let groups = |table| cx.model.table_groups(cx, table);
    tables.iter().map(groups).collect()
}

fn same_table(a: &Column, b: &Column) -> bool {
    matches!((&a.source, &b.source), (Some(a), Some(b)) if Rc::ptr_eq(a, b))
}

/// `product` is that of the groups of `tables`. There cannot be more groups than `input` has rows.
pub fn within_rows(cx: &PlanEstimator, input: &Plan, product: f64, tables: &[Figure]) -> Figure {
    let rows = cx.input_rows(input);
    let arithmetic =
        || format!("min({}", joined(tables, " × ")) + &filled(", {} rows)", &[rows.value]);
    let mut groups = cx.figure_with(product.min(rows.value), arithmetic);
    if tables.len() > 1 {
        groups = groups.assuming("The keys of different tables are independent.");
    }
    cx.rounded(groups.from(tables).from([&rows]))
}

/// An expression whose values are unknown counts as the columns that it reads.
fn keys_of<'a>(cx: &PlanEstimator<'a>, input: &Plan, exprs: &[&Expr]) -> Vec<Key<'a>> {
    let scope = Scope::Inputs(&[input]);
    let mut keys: Vec<Key> = Vec::new();
    let mut add = |expr: &Expr, column: Column<'a>| {
        let id = plain_column(expr);
        if id.is_none() || keys.iter().all(|key| key.id != id) {
            let distinct = key_values(&column);
            let label = cx.sql(expr);
            keys.push(Key {
                id,
                column,
                distinct,
                label,
            });
        }
    };
    for &expr in exprs.iter().filter(|expr| reads_columns(expr)) {
        let column = cx.operand(scope, expr);
        if plain_column(expr).is_some() || column.distinct.is_some() {
            add(expr, column);
            continue;
        }
        for id in expr.columns().iter() {
            let read = Expr::column(id, DataType::UNKNOWN);
            add(&read, cx.find_column(scope, id));
        }
    }
    keys
}

/// Of keys that a join below has made equal, only the one with the fewest values counts.
fn drop_equal_keys(input: &Plan, keys: &mut Vec<Key>) {
    if keys.len() < 2 {
        return;
    }
    input.walk(&mut |plan| {
        for predicate in plan.op.predicates() {
            let find = |side| {
                let id = plain_column(side)?;
                keys.iter().position(|key| key.id == Some(id))
            };
            if let Some(sides) = equal_sides(&predicate.expr)
                && let [Some(a), Some(b)] = sides.map(find)
                && a != b
            {
                let has_more = keys[a].distinct > keys[b].distinct;
                keys.remove(if has_more { a } else { b });
            }
        }
    });
}

/// The distinct values of a group key, counted or guessed.
pub fn key_values(column: &Column) -> f64 {
    column.distinct.unwrap_or(column.rows.min(DEFAULT_DISTINCT))
}
