//! Which tables and columns a query reads, and what the estimator makes of their filters.

use engine::Run;
use optimizer::estimate::{PlanEstimator, filtered_scan};
use plan::statistics::TableColumn;
use plan::{ColumnSet, Op, Plan, Predicate, Scan};

/// A table as the query reads it.
pub(super) struct TableUse<'p> {
    pub scan: &'p Scan,
    pub filters: Vec<Filter>,
    /// The columns that are filtered, joined or grouped.
    pub columns: Vec<TableColumn>,
    /// The distinct values that the estimates take those columns to have. A join key's come first.
    pub distinct: Vec<(TableColumn, f64)>,
}

/// The conjuncts that read the same columns.
pub(super) struct Filter {
    pub columns: Vec<TableColumn>,
    pub conjuncts: Vec<Predicate>,
    pub selectivity: f64,
}

/// In the order of the query's text.
pub(super) fn table_uses(run: &Run) -> Vec<TableUse<'_>> {
    // As the search saw it: later passes add filters of their own, which no estimate rested on.
    let blocks = run.searches().of_query();
    let root = blocks.first().map_or(run.plan(), |first| &first.context);
    let estimator = PlanEstimator::afresh(run.environment(), run.findings(), root);
    let used = columns_used(root);
    let mut all_keys = Vec::new();
    for searched in blocks {
        all_keys.extend(estimator.key_values(&searched.block));
    }
    let mut scans = Vec::new();
    find_scans(root, &mut scans);
    scans.sort_by_key(|(_, scan)| scan.columns.first().map_or(u32::MAX, |(id, _)| id.0));

    let mut uses = Vec::new();
    for (plan, scan) in scans {
        let table = scan.table.id;
        let stored = |position| TableColumn { table, position };
        let Some(filtered) = estimator.table(plan) else {
            continue;
        };
        let shown = estimator.model.shown_selectivities(&estimator, &filtered);
        let mut filters = Vec::new();
        for (filter, selectivity) in filtered.filters.iter().zip(shown) {
            if !filter.positions.is_empty() {
                filters.push(Filter {
                    columns: filter.positions.iter().copied().map(stored).collect(),
                    conjuncts: filter.predicates.to_vec(),
                    selectivity,
                });
            }
        }
        let columns = scan.columns.iter().filter(|(id, _)| used.contains(*id));
        let columns: Vec<_> = columns.map(|&(_, position)| stored(position)).collect();
        let keys = all_keys.iter().filter(|(key, _)| key.table == table);
        let others = columns.iter().map(|&of| {
            let is_filtered = filters.iter().any(|filter| filter.columns.contains(&of));
            let column = estimator.model.column(&estimator, &scan.table, of.position);
            (
                of,
                estimator
                    .model
                    .shown_distinct(&estimator, &column, is_filtered),
            )
        });
        let distinct = keys.copied().chain(others).collect();
        uses.push(TableUse {
            scan,
            filters,
            columns,
            distinct,
        });
    }
    uses
}

/// Each scan, with the top of the filters over it.
fn find_scans<'p>(plan: &'p Plan, found: &mut Vec<(&'p Plan, &'p Scan)>) {
    if let Some(scan) = filtered_scan(plan) {
        found.push((plan, scan));
        return;
    }
    for input in &plan.inputs {
        find_scans(input, found);
    }
}

fn columns_used(root: &Plan) -> ColumnSet {
    let mut used = ColumnSet::default();
    root.walk(&mut |plan| {
        for predicate in plan.op.predicates() {
            used.add_all(&predicate.expr.columns());
        }
        if let Op::Aggregate(aggregate) = &plan.op {
            for group in &aggregate.groups {
                used.add_all(&group.expr.columns());
            }
        }
    });
    used
}
