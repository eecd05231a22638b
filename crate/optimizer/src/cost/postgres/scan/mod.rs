//! The ways to read one relation.
//!
//! `conditions` says which conditions an index can serve, `searches` lists the searches of each index, and `btree`
//! and `heap` price them. `bitmap` combines searches, and `paths` offers all of it to the memo.

mod bitmap;
mod btree;
pub mod conditions;
mod derived;
mod describe;
mod heap;
pub mod obstacles;
mod partitions;
mod paths;
mod searches;
mod table;

use plan::physical::Node;
use plan::{ColumnSet, NodeId};
use search::{Bill, Offers, Path, RelSet};

use self::derived::Derived;
use self::partitions::Partitioned;
pub use self::table::Table;
use super::setup::Setup;
use super::{Planner, Prices};
use crate::physical::filters_over;
use crate::properties::partitions::surviving_partitions;

pub struct Relation {
    pub source: Source,
    pub needs_leader: bool,
    /// The executor's operator that gives its rows.
    counterpart: NodeId,
}

pub enum Source {
    Table(Table),
    Partitioned(Partitioned),
    Derived(Box<Derived>),
}

impl Relation {
    /// `needed` are the columns that are read above its scan.
    pub fn new(setup: &Setup, number: usize, needed: &ColumnSet) -> Relation {
        let plan = &setup.block.relations[number].plan;
        let (filters, below) = filters_over(plan);
        let mut needs_leader = filters
            .iter()
            .any(|it| setup.expressions.needs_leader(&it.expr));
        let source = match &below.op {
            plan::Op::Scan(scan) => {
                match &surviving_partitions(setup.env, scan, &filters.iter().collect::<Vec<_>>())[..]
                {
                    // A single partition needs no Append.
                    [only] => {
                        let rows = setup.pairs.rows(RelSet::single(number));
                        Source::Table(Table::new(
                            setup,
                            number,
                            only,
                            &filters,
                            needed,
                            Some(rows),
                        ))
                    }
                    all => Source::Partitioned(Partitioned::new(
                        setup, number, scan, all, &filters, needed,
                    )),
                }
            }
            _ => {
                let derived = Derived::new(setup, number, below, &filters, needed);
                needs_leader |= derived.needs_leader_always();
                Source::Derived(Box::new(derived))
            }
        };
        Relation {
            source,
            needs_leader,
            counterpart: plan.id,
        }
    }

    /// `blank` is a path of this relation with nothing chosen.
    pub(super) fn offer(&self, planner: &Planner, blank: Path, offers: &mut Offers) {
        match &self.source {
            Source::Table(table) => {
                let useful = |order| planner.orders.useful(order, blank.set);
                table.for_each_path(&planner.prices, &useful, blank, &mut |path| {
                    offers.push(path)
                })
            }
            Source::Partitioned(table) => table.offer(planner, offers, blank.set),
            Source::Derived(derived) => derived.offer(planner, blank, offers),
        }
    }

    pub(super) fn price(&self, planner: &Planner, path: &Path, bill: &mut Bill) {
        match &self.source {
            Source::Table(table) => table.price(&planner.prices, path, bill),
            Source::Partitioned(table) => table.price(planner, path, bill),
            Source::Derived(derived) => derived.price(&planner.prices, bill),
        }
    }

    /// Adds what it reads to `node`, which has the path's operator and price.
    pub(super) fn describe(&self, planner: &Planner, path: &Path, mut node: Node) -> Node {
        node.counterpart = Some(self.counterpart);
        match &self.source {
            Source::Table(table) => table.describe(&planner.prices, path, node),
            Source::Partitioned(table) => table.describe(planner, path, node),
            Source::Derived(derived) => derived.describe(node),
        }
    }

    /// Whether a path finds its rows through an index by every clause that it takes from its loop.
    pub fn is_looked_up(&self, path: &Path) -> bool {
        matches!(&self.source, Source::Table(table) if table.is_looked_up(path))
    }
}

/// How many workers would share a scan of these pages. Each one more needs three times as many.
fn workers_for(
    prices: &Prices,
    heap_pages: Option<f64>,
    index_pages: Option<f64>,
    is_partition: bool,
) -> u8 {
    let settings = &prices.settings;
    let parts = [
        (heap_pages, settings.min_parallel_table_scan_size.units()),
        (index_pages, settings.min_parallel_index_scan_size.units()),
    ];
    let mut workers = settings.max_parallel_workers_per_gather.min(u8::MAX.into());
    for (pages, least) in parts {
        let Some(pages) = pages else { continue };
        // A small partition may still be worth it beside the others.
        if pages < least && !is_partition {
            return 0;
        }
        let thresholds = std::iter::successors(Some(3.0 * least.max(1.0)), |it| Some(3.0 * it));
        workers = workers.min(1 + thresholds.take_while(|&it| pages >= it).count() as u64);
    }
    workers as u8
}
