//! What an optimizer can do before ANALYZE has run: it reads only row counts and declared keys.

use plan::Table;

use super::join::keys::{Keys, key_factors};
use super::{Class, Column, Estimator, Factor, Figure, Joins, PlanEstimator, TableKeys};

pub struct Fallback;

impl Estimator for Fallback {
    fn name(&self) -> &'static str {
        "fallback"
    }

    fn column<'a>(&self, cx: &PlanEstimator<'a>, table: &Table, position: usize) -> Column<'a> {
        Column::declared(cx, table, position).with_foreign_key(cx, table)
    }

    fn key_factors(&self, cx: &PlanEstimator, joins: &Joins, classes: &[Class]) -> Vec<Factor> {
        key_factors(cx, joins, classes, Keys::Composite)
    }

    fn table_groups(&self, cx: &PlanEstimator, keys: &TableKeys) -> Figure {
        keys.thinned_groups(cx, &keys.distinct())
    }
}
