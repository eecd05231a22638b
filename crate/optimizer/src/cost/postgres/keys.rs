//! What the statistics say of the expressions by which rows are joined, sorted and cached.

use std::sync::Arc;

use plan::statistics::ColumnStatistics;
use plan::{Comparison, Expr, Value};
use search::{Order, RelSet, SortClass};
use smallvec::SmallVec;

use super::prices::whole_rows;
use super::setup::Setup;
use crate::estimate::{DEFAULT_DISTINCT, Scope, groups_of_table, share_in_range};
use crate::fork::Side;

/// For each class of an order, its members'.
pub struct Keys(Vec<Vec<Key>>);

pub struct Key {
    relations: RelSet,
    pub distinct: f64,
    /// Nothing is known of its distinct values.
    pub is_guess: bool,
    /// The same, for counting groups. An expression then has as many as the column that it reads.
    groups: f64,
    /// Of its relation, before the filters and after them.
    pub rows: f64,
    pub filtered_rows: f64,
    pub nulls: f64,
    pub width: f64,
    /// The share of the rows that hold its most common value.
    pub commonest: f64,
    statistics: Option<Arc<ColumnStatistics>>,
    leads_index: bool,
}

impl Keys {
    pub fn new(setup: &Setup) -> Keys {
        let class = |class: usize| {
            let members = setup.orders.members(class as SortClass);
            members
                .map(|(expr, relations)| Key::new(setup, expr, relations))
                .collect()
        };
        Keys((0..setup.orders.count()).map(class).collect())
    }

    #[inline]
    pub fn of(&self, side: &Side) -> &Key {
        &self.0[usize::from(side.class)][side.member]
    }

    /// The groups among some rows by the keys of an order.
    pub fn groups_by(&self, order: Order, rows: f64) -> f64 {
        let keys = order.keys().map(|key| &self.0[usize::from(key.class)][0]);
        groups(&keys.collect::<SmallVec<[&Key; 4]>>(), rows)
    }
}

/// The combinations of some keys' values among some rows.
pub fn groups(keys: &[&Key], rows: f64) -> f64 {
    let mut product = 1.0;
    for (position, first) in keys.iter().enumerate() {
        let is_beside = |key: &&&Key| key.relations == first.relations;
        if keys[..position].iter().find(is_beside).is_none() {
            let distinct: SmallVec<[f64; 4]> =
                keys.iter().filter(is_beside).map(|it| it.groups).collect();
            product *= whole_rows(groups_of_table(&distinct, first.rows, first.filtered_rows));
        }
    }
    product.min(whole_rows(rows))
}

impl Key {
    fn new(setup: &Setup, expr: &Expr, relations: RelSet) -> Key {
        let (block, estimator) = (setup.block, setup.estimator);
        let column = estimator.operand(Scope::Inputs(&block.plans(relations & block.all())), expr);
        let mut key = Key {
            relations,
            distinct: column.believed_distinct().unwrap_or(DEFAULT_DISTINCT),
            is_guess: column.believed_distinct().is_none(),
            groups: 1.0,
            rows: column.rows,
            filtered_rows: column.filtered_rows(),
            nulls: column.null_fraction(),
            width: setup.expressions.width(expr),
            commonest: column.common.first().map_or(0.0, |it| it.fraction),
            statistics: column.stored.and_then(|it| {
                setup
                    .env
                    .statistics
                    .table(it.table)?
                    .columns
                    .get(it.position)
                    .cloned()
            }),
            leads_index: column.leads_index,
        };
        if relations.is_single() {
            key.filtered_rows = setup.pairs.rows(relations).min(key.rows);
        }
        key.groups = key.distinct;
        if column.distinct.is_none()
            && expr
                .as_column()
                .is_none_or(|it| block.relation_of(it).is_none())
        {
            key.groups = setup.combinations(std::slice::from_ref(expr));
            (key.rows, key.filtered_rows) = (f64::MAX, f64::MAX);
        }
        key
    }

    /// Its least and its greatest value, if the statistics have them.
    pub fn range(&self) -> Option<[&Value; 2]> {
        let statistics = self.statistics.as_deref()?;
        let common = statistics.common.iter().map(|common| &common.value);
        if statistics.buckets() == 0 && statistics.common_fraction() + self.nulls <= 0.99999 {
            return None;
        }
        let ends = [statistics.histogram.first(), statistics.histogram.last()];
        let values = common.chain(ends.into_iter().flatten());
        Some([values.clone().min()?, values.max()?])
    }

    /// The share of its rows that pass `key comparison value`.
    pub fn share(&self, comparison: Comparison, value: &Value) -> Option<f64> {
        let statistics = self.statistics.as_deref()?;
        Some(share_in_range(
            statistics,
            self.nulls,
            self.leads_index,
            comparison,
            value,
        ))
    }
}
