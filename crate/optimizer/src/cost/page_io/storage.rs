//! The size of tables and indexes: as stated, or else as their rows and types suggest.

use plan::{DataType, Expr, Index, Plan, Scan, Statistics, Table};
use search::SortClass;

use crate::cost::Subject;
use crate::physical::{index_range, scan_under};

const PAGE_BYTES: f64 = 8192.0;

/// The entries in a page of an index.
const FAN_OUT: f64 = 400.0;

/// A relation before its filters.
pub struct Storage {
    pub rows: f64,
    pub pages: f64,
    pub indexes: Vec<IndexShape>,
}

pub struct IndexShape {
    pub size: IndexSize,
    /// The order of its first column, if anything can use it.
    pub order: Option<SortClass>,
    /// The share of its entries that the table's filters leave to be read.
    pub range: f64,
    /// The share that one value of its first column has.
    pub one_value: f64,
}

pub struct IndexSize {
    /// The levels above the leaves.
    pub height: f64,
    pub leaves: f64,
    pub clustered: bool,
}

impl Storage {
    pub fn of(relation: usize, subject: &Subject) -> Storage {
        let plan = &subject.block.relations[relation].plan;
        let Some((leaf, scan)) = scan_under(plan) else {
            // A subquery is costed as if its result were a table.
            let rows = subject.estimator.rows(plan);
            let types = plan.output().iter().map(|_| DataType::BigInt);
            return Storage {
                rows,
                pages: pages_for(rows, types),
                indexes: Vec::new(),
            };
        };
        let rows = subject.estimator.rows(leaf);
        let indexes = subject.layout.indexes[relation].iter();
        Storage {
            rows,
            pages: table_pages(&scan.table, rows, subject.env.statistics),
            indexes: indexes
                .map(|index| IndexShape::of(index, plan, leaf, scan, subject))
                .collect(),
        }
    }

    /// The pages of one row.
    pub fn width(&self) -> f64 {
        self.pages / self.rows.max(f64::MIN_POSITIVE)
    }
}

impl IndexShape {
    /// `filtered` is the scan `leaf` under its filters.
    fn of(
        index: &Index,
        filtered: &Plan,
        leaf: &Plan,
        scan: &Scan,
        subject: &Subject,
    ) -> IndexShape {
        let estimator = subject.estimator;
        let mut filters = Vec::new();
        filtered.walk(&mut |node| filters.extend_from_slice(node.op.predicates()));
        let column = scan.columns_at(&index.columns).next();
        let key =
            column.map(|column| Expr::column(column, scan.table.columns[index.columns[0]].ty));
        let range = index_range(scan, index, &filters);
        IndexShape {
            size: index_size(
                &scan.table,
                index,
                estimator.rows(leaf),
                subject.env.statistics,
            ),
            order: column.and_then(|column| subject.layout.order_by(column)),
            range: range.map_or(1.0, |range| estimator.selectivity(leaf, &range)),
            one_value: 1.0 / estimator.distinct(leaf, key.as_slice()).max(1.0),
        }
    }
}

fn pages_for(rows: f64, types: impl Iterator<Item = DataType>) -> f64 {
    let bytes = |ty: DataType| if ty.is_stored_as_text() { 32.0 } else { 8.0 };
    (rows * types.map(bytes).sum::<f64>().max(8.0) / PAGE_BYTES).ceil()
}

pub fn table_pages(table: &Table, rows: f64, statistics: &Statistics) -> f64 {
    let stated = statistics.table(table.id).and_then(|table| table.pages);
    stated.unwrap_or_else(|| pages_for(rows, table.columns.iter().map(|column| column.ty)))
}

/// Unless it is stated, only the primary key's index is clustered.
pub fn index_size(table: &Table, index: &Index, rows: f64, statistics: &Statistics) -> IndexSize {
    let stated = statistics
        .table(table.id)
        .and_then(|table| table.index(&index.name));
    let stated = stated.cloned().unwrap_or_default();
    let leaves = stated.leaves.unwrap_or((rows / FAN_OUT).ceil().max(1.0));
    let (mut height, mut level) = (0.0, leaves);
    while level > 1.0 {
        level = (level / FAN_OUT).ceil();
        height += 1.0;
    }
    IndexSize {
        height: stated.height.unwrap_or(height),
        leaves,
        clustered: stated
            .clustered
            .unwrap_or(table.primary_key.as_ref() == Some(&index.columns)),
    }
}
