//! Which tables and columns a query reads, and what the estimator makes of their filters.

use optimizer::estimate::{PlanEstimator, filtered_scan};
use plan::statistics::TableColumn;
use plan::{ColumnSet, Op, Plan, Predicate, Scan};

use crate::Run;

/// A table as the query reads it.
pub(super) struct Reading<'p> {
    pub scan: &'p Scan,
    /// Its conjuncts, grouped by the columns that they read, and what each group keeps.
    pub filters: Vec<(Vec<TableColumn>, Vec<Predicate>, f64)>,
    /// The columns that are filtered, joined or grouped.
    pub used: Vec<TableColumn>,
    /// Its join keys, with the distinct values that the estimates take them to have.
    pub keys: Vec<(TableColumn, f64)>,
}

impl Run {
    /// In the order of the query's text.
    pub(super) fn readings(&self) -> Vec<Reading<'_>> {
        fn tables<'p>(plan: &'p Plan, found: &mut Vec<(&'p Plan, &'p Scan)>) {
            match filtered_scan(plan) {
                Some(scan) => found.push((plan, scan)),
                None => plan.inputs.iter().for_each(|input| tables(input, found)),
            }
        }
        let (mut found, mut used) = (Vec::new(), ColumnSet::default());
        // As the search saw it: later passes add filters of their own, which no estimate rested on.
        let root = self
            .findings()
            .blocks
            .first()
            .map_or(self.plan(), |searched| &searched.context);
        tables(root, &mut found);
        found.sort_by_key(|(_, scan)| scan.columns.first().map_or(u32::MAX, |column| column.0.0));
        root.walk(&mut |plan| {
            let groups = if let Op::Aggregate(aggregate) = &plan.op {
                &aggregate.groups[..]
            } else {
                &[]
            };
            let exprs = plan.op.predicates().iter().map(|predicate| &predicate.expr);
            exprs
                .chain(groups.iter().map(|group| &group.expr))
                .for_each(|expr| used.add_all(&expr.columns()));
        });
        let estimator = PlanEstimator::afresh(self.environment(), self.findings(), root);
        let blocks = self.findings().blocks.iter();
        let keys: Vec<_> = blocks
            .flat_map(|searched| estimator.key_values(&searched.block))
            .collect();
        let mut readings = Vec::new();
        for (plan, scan) in found {
            let stored = |position| TableColumn {
                table: scan.table.id,
                position,
            };
            let filters = estimator
                .filters(plan)
                .into_iter()
                .filter(|filter| !filter.0.is_empty());
            readings.push(Reading {
                scan,
                keys: keys
                    .iter()
                    .filter(|(column, _)| column.table == scan.table.id)
                    .copied()
                    .collect(),
                filters: filters
                    .map(|(read, conjuncts, keeps)| {
                        (read.into_iter().map(stored).collect(), conjuncts, keeps)
                    })
                    .collect(),
                used: scan
                    .columns
                    .iter()
                    .filter(|column| used.contains(column.0))
                    .map(|column| stored(column.1))
                    .collect(),
            });
        }
        readings
    }
}
