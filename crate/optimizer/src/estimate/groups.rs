//! The number of groups.

use std::rc::Rc;

use plan::caption::number;
use plan::{ColumnId, DataType, Expr, Plan};

use super::column::{Column, Scope, plain_column, thinned};
use super::condition::{is_equality, reads_columns};
use super::filter::POSTGRES_DISTINCT;
use super::why::joined;
use super::{Figure, PlanEstimator};
use crate::settings::Model;

struct Key<'a> {
    id: Option<ColumnId>,
    column: Column<'a>,
    distinct: f64,
    label: String,
}

impl<'a> PlanEstimator<'a> {
    pub(super) fn groups(&self, input: &Plan, exprs: &[&Expr]) -> Figure {
        if exprs.is_empty() {
            let input = self.names.map(|_| self.input_rows(input));
            return self
                .figure(1.0, "", || "one row, with no groups".into())
                .from(&input);
        }
        let rows = self.input_rows(input);
        let mut keys = self.keys(input, exprs);
        if self.rules.duckdb() {
            return self.duckdb_groups(&keys, rows);
        }
        drop_equal_keys(input, &mut keys);
        let mut parts = Vec::new();
        while let Some(first) = keys.first() {
            let source = first.column.source.clone();
            let same = |key: &mut Key| {
                source
                    .as_ref()
                    .zip(key.column.source.as_ref())
                    .is_some_and(|(a, b)| Rc::ptr_eq(a, b))
            };
            let mut table = vec![keys.remove(0)];
            table.extend(keys.extract_if(.., same));
            parts.push(self.groups_of_table(&table));
        }
        let product: f64 = parts.iter().map(|part| part.value).product();
        let groups = if self.rules.postgres() {
            product.ceil()
        } else {
            product
        };
        let assumption = if parts.len() > 1 {
            "The keys of different tables are independent."
        } else {
            ""
        };
        let arithmetic = || {
            format!(
                "min({}, {} rows)",
                joined(&parts, " × "),
                number(rows.value)
            )
        };
        self.rounded(
            self.figure(groups.min(rows.value), assumption, arithmetic)
                .from(&parts)
                .from([&rows]),
        )
    }

    fn keys(&self, input: &Plan, exprs: &[&Expr]) -> Vec<Key<'a>> {
        let scope = Scope::Inputs(&[input]);
        let mut keys: Vec<Key> = Vec::new();
        let mut add = |id: Option<ColumnId>, column: Column<'a>, expr: &Expr| {
            let unknown = if self.rules.duckdb() {
                column.rows
            } else {
                column.rows.min(POSTGRES_DISTINCT)
            };
            if id.is_none() || keys.iter().all(|key| key.id != id) {
                keys.push(Key {
                    id,
                    distinct: column.distinct.unwrap_or(unknown),
                    column,
                    label: self.sql(expr),
                });
            }
        };
        for &expr in exprs.iter().filter(|expr| reads_columns(expr)) {
            let column = self.operand(scope, expr);
            if plain_column(expr).is_some() || column.distinct.is_some() || self.rules.duckdb() {
                add(plain_column(expr), column, expr);
            } else {
                for id in expr.columns().iter() {
                    add(
                        Some(id),
                        self.find_column(scope, id),
                        &Expr::column(id, DataType::UNKNOWN),
                    );
                }
            }
        }
        keys
    }

    fn groups_of_table(&self, keys: &[Key]) -> Figure {
        let column = &keys[0].column;
        let (rows, kept) = (column.rows, column.filtered_rows());
        let positions: Vec<usize> = keys
            .iter()
            .filter_map(|key| Some(key.column.stored?.position))
            .collect();
        let covered = |columns: &[usize]| columns.iter().all(|column| positions.contains(column));
        let narrowed = |key: &Key| match key.column.pinned() {
            Some(_) => 1.0,
            None if self.rules.postgres() => key.distinct,
            None => (key.distinct * key.column.own_selectivity()).max(1.0),
        };
        let extended = column
            .source
            .as_ref()
            .and_then(|table| table.statistics)
            .filter(|_| self.rules.extended);
        let combinations = extended
            .iter()
            .flat_map(|table| &table.extended)
            .flat_map(|extended| &extended.distinct);
        let widest = combinations
            .filter(|known| covered(&known.columns))
            .min_by_key(|known| usize::MAX - known.columns.len());
        let listed = |key: &&Key| {
            widest
                .zip(key.column.stored)
                .is_some_and(|(w, stored)| w.columns.contains(&stored.position))
        };
        let factors: Vec<f64> = widest
            .map(|w| w.distinct)
            .into_iter()
            .chain(keys.iter().filter(|key| !listed(key)).map(narrowed))
            .collect();
        let (product, largest) = (
            factors.iter().product::<f64>(),
            factors.iter().copied().fold(1.0, f64::max),
        );
        let arithmetic = || {
            factors
                .iter()
                .map(|&factor| number(factor))
                .collect::<Vec<_>>()
                .join(" × ")
        };
        // PostgreSQL expects several columns of one table to be correlated.
        let most = if self.rules.postgres() && factors.len() > 1 {
            (0.1 * rows).max(largest).min(rows)
        } else {
            rows
        };
        let groups = product.min(most);
        let own: f64 = keys
            .iter()
            .map(|key| key.column.own_selectivity())
            .product();
        let survivors = match self.rules.model {
            Model::Textbook => groups.min(kept),
            Model::Postgres => thinned(groups, rows, kept),
            _ => thinned(groups, rows * own, kept).min(kept),
        };
        self.figure(
            product,
            if factors.len() > 1 {
                "Every combination occurs."
            } else {
                ""
            },
            arithmetic,
        )
        .then(groups, || "capped by the table's rows".into())
        .then(survivors, || {
            format!("as found in {} of {} rows", number(kept), number(rows))
        })
        .named(|| {
            format!(
                "distinct({})",
                keys.iter()
                    .map(|key| &*key.label)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        })
    }

    fn duckdb_groups(&self, keys: &[Key], input: Figure) -> Figure {
        let rows = input.value;
        let plain: Vec<f64> = keys
            .iter()
            .filter(|key| key.id.is_some())
            .map(|key| thinned(key.distinct, key.column.rows, key.column.filtered_rows()))
            .collect();
        let figure = match plain[..] {
            [] => self.figure(rows / 2.0, "Expressions halve the rows.", || {
                format!("{} ÷ 2", number(rows))
            }),
            [only] => self.figure(only.min(rows), "", || {
                format!("min({}, {})", number(only), number(rows))
            }),
            _ => {
                let room = libm::pow(0.95, plain.len() as f64 - 1.0)
                    * plain.iter().product::<f64>().min(1e100);
                let groups = -room * libm::expm1(-rows / room);
                let arithmetic = || {
                    format!(
                        "P × (1 − e^(−{} ÷ P)), with P = {}",
                        number(rows),
                        number(room)
                    )
                };
                self.figure(
                    groups.min(rows),
                    "Rows fall at random into the P possible groups.",
                    arithmetic,
                )
            }
        };
        figure.from([&input])
    }
}

/// Of keys that a join below has made equal, only the one with the fewest values counts.
fn drop_equal_keys(input: &Plan, keys: &mut Vec<Key>) {
    if keys.len() < 2 {
        return;
    }
    input.walk(&mut |plan| {
        for (comparison, left, right) in plan
            .op
            .predicates()
            .iter()
            .filter_map(|p| p.expr.as_comparison())
        {
            let find = |expr| {
                plain_column(expr).and_then(|id| keys.iter().position(|key| key.id == Some(id)))
            };
            if let (Some(a), Some(b)) = (find(left), find(right))
                && is_equality(comparison)
                && a != b
            {
                keys.remove(if keys[a].distinct > keys[b].distinct {
                    a
                } else {
                    b
                });
            }
        }
    });
}
