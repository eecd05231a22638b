//! A partitioned table: an Append of a scan of each partition that the filters leave.

use std::hash::{DefaultHasher, Hash, Hasher};

use plan::physical::{Direction, Node, Operator};
use plan::{ColumnSet, Name, PartitionBounds, Predicate, Scan};
use search::{Bill, Coster, Input, Offers, Order, OrderKey, Path, RelSet};

use super::table::Table;
use crate::cost::postgres::Planner;
use crate::cost::postgres::prices::{Spend, When, whole_rows};
use crate::cost::postgres::setup::Setup;
use crate::physical::Appends;
use crate::properties::partitions::partitions_read_now;

/// Partitions are placed after all the relations of their block: by their table, and then in these bits.
const POSITION_BITS: u32 = 16;

pub struct Partitioned {
    alias: Name,
    /// In the order of their bounds.
    tables: Vec<Table>,
    /// For each, whether the clock rules it out when the query starts. It is priced all the same.
    is_removed: Vec<bool>,
    /// The key by which one partition's rows all come before the next one's.
    order: Option<OrderKey>,
    appends: Appends,
}

/// The scan of one partition, and the sort over it if it needs one.
#[derive(Clone, Copy)]
struct Part {
    table: usize,
    scan: Path,
    top: Path,
}

impl Part {
    fn new(planner: &Planner, table: usize, scan: Path, order: Order) -> Part {
        let top = match scan.order.satisfies(order) {
            true => scan,
            false => planner.sorted_by(&scan, order, 0, 0, false),
        };
        Part { table, scan, top }
    }
}

/// The paths that a partition keeps.
struct Kept {
    whole: Vec<Path>,
    partial: Vec<Path>,
}

impl Partitioned {
    pub fn new(
        setup: &Setup,
        relation: usize,
        scan: &Scan,
        partitions: &[Scan],
        filters: &[Predicate],
        needed: &ColumnSet,
    ) -> Partitioned {
        let is_in_order = |partition: &Scan| {
            partition.table.parents == [scan.table.id]
                && match &partition.table.bounds {
                    Some(PartitionBounds::Range { .. }) => true,
                    Some(PartitionBounds::List(values)) => values.len() == 1,
                    _ => false,
                }
        };
        let key = scan
            .table
            .partitioning
            .as_ref()
            .and_then(|it| it.keys.first());
        let key = key.filter(|_| partitions.iter().all(is_in_order));
        let table = |partition| Table::new(setup, relation, partition, filters, needed, None);
        let read = partitions_read_now(setup.env, scan, &filters.iter().collect::<Vec<_>>());
        let is_removed = |partition: &Scan| read.iter().all(|it| it.table.id != partition.table.id);
        Partitioned {
            is_removed: partitions.iter().map(is_removed).collect(),
            alias: scan.alias.clone(),
            tables: partitions.iter().map(table).collect(),
            order: key
                .and_then(|key| setup.orders.class_of(&scan.in_query(key)))
                .map(OrderKey::ascending),
            appends: setup.level.appends.clone(),
        }
    }

    pub fn offer(&self, planner: &Planner, offers: &mut Offers, set: RelSet) {
        let blank = planner.blank_scan(set);
        let kept = |table: &Table| {
            let (mut paths, useful) = (Vec::new(), |order| planner.orders.useful(order, set));
            table.for_each_path(&planner.prices, &useful, blank, &mut |path| {
                paths.push(path)
            });
            let (partial, whole) = paths.into_iter().partition(Path::is_partial);
            let survivors = |paths| {
                planner
                    .pruning()
                    .map_or(Vec::new(), |it| it.survivors(paths))
            };
            Kept {
                whole: survivors(whole),
                partial: survivors(partial),
            }
        };
        let mut appender = Appender {
            planner,
            blank,
            kept: self.tables.iter().map(kept).collect(),
            appends: &self.appends,
            offered: Vec::new(),
        };
        appender.add_unordered();
        appender.add_parallel();
        appender.add_ordered(self.order);
        appender.add_parameterized();
        appender
            .offered
            .into_iter()
            .for_each(|path| offers.push(path));
    }

    /// The path may have been chosen under other statistics, so its scans are priced anew.
    fn parts(&self, planner: &Planner, path: &Path) -> Vec<Part> {
        let part = |&(table, scan): &(usize, Path)| {
            let price = |scan: &Path, bill: &mut Bill| {
                self.tables[table].price(&planner.prices, scan, bill)
            };
            Part::new(planner, table, Bill::priced(scan, price), path.order)
        };
        self.appends.borrow()[&path.choice]
            .iter()
            .map(part)
            .collect()
    }

    pub fn price(&self, planner: &Planner, path: &Path, bill: &mut Bill) {
        price(planner, path, &self.parts(planner, path), bill);
    }

    pub fn describe(&self, planner: &Planner, path: &Path, mut node: Node) -> Node {
        node.stands_for = Some(self.alias.clone());
        if path.operator == Operator::MergeAppend {
            node.keys
                .push(("Sort Key", planner.sort_keys(path.order, path.set)));
        }
        for Part {
            table: number,
            scan,
            top,
        } in &self.parts(planner, path)
        {
            if self.is_removed[*number] {
                node.removed += 1;
                continue;
            }
            let (table, prices) = (&self.tables[*number], &planner.prices);
            let read = planner.node(scan, |bill| table.price(prices, scan, bill));
            let position = ((node.position + 1) << POSITION_BITS) + *number as u32;
            let mut read = table.describe(
                prices,
                scan,
                Node {
                    relations: 0,
                    position,
                    ..read
                },
            );
            if top.operator == Operator::Sort {
                read = planner.describe_above(&Input::of(scan, scan.rows), top, scan, read);
                read.relations = 0;
            }
            node.children.push(read);
        }
        node
    }
}

struct Appender<'a> {
    planner: &'a Planner,
    blank: Path,
    kept: Vec<Kept>,
    appends: &'a Appends,
    offered: Vec<Path>,
}

type Preference = fn(&Path, &Path) -> bool;

fn best<'p>(paths: impl Iterator<Item = &'p Path>, is_better: Preference) -> Option<Path> {
    paths
        .reduce(|a, b| if is_better(b, a) { b } else { a })
        .copied()
}

impl Kept {
    fn best(&self, order: Order, is_better: Preference) -> Option<Path> {
        best(
            self.whole
                .iter()
                .filter(|it| it.parameters.is_empty() && it.order.satisfies(order)),
            is_better,
        )
    }

    fn cheapest(&self) -> Option<Path> {
        self.best(Order::NONE, Path::is_cheaper_than)
    }
}

impl Appender<'_> {
    /// Adds an Append of the scan that `pick` gives for each partition, unless it has none for one of them.
    fn add(&mut self, mut path: Path, is_reversed: bool, pick: impl Fn(&Kept) -> Option<Path>) {
        let part = |(table, kept)| Some(Part::new(self.planner, table, pick(kept)?, path.order));
        let Some(mut parts) = self
            .kept
            .iter()
            .enumerate()
            .map(part)
            .collect::<Option<Vec<Part>>>()
        else {
            return;
        };
        if is_reversed {
            parts.reverse();
        }
        if path.is_parallel {
            // The longest jobs are handed out first, and those that only one worker can do before the others.
            let length = |Part { top, .. }: &Part| match top.is_partial() {
                true => (false, top.cost.startup, top.cost.total),
                false => (true, top.cost.total, top.cost.startup),
            };
            parts.sort_by(|a, b| {
                length(b)
                    .partial_cmp(&length(a))
                    .unwrap_or(std::cmp::Ordering::Equal)
            });
        }
        let mut digest = DefaultHasher::new();
        for Part { table, scan, .. } in &parts {
            let operator = (
                scan.operator.node_type(),
                scan.operator.direction() == Some(Direction::Backward),
            );
            (
                scan.set,
                table,
                operator,
                scan.choice,
                scan.workers,
                scan.parameters,
            )
                .hash(&mut digest);
        }
        path.choice = digest.finish();
        let scans = || parts.iter().map(|part| (part.table, part.scan)).collect();
        self.appends
            .borrow_mut()
            .entry(path.choice)
            .or_insert_with(scans);
        self.offered.push(Bill::priced(path, |path, bill| {
            price(self.planner, path, &parts, bill)
        }));
    }

    fn plain(&self) -> Path {
        Path {
            operator: Operator::Append,
            ..self.blank
        }
    }

    fn add_unordered(&mut self) {
        self.add(self.plain(), false, Kept::cheapest);
        if self.planner.upper.stops_early() {
            self.add(self.plain(), false, |kept| {
                kept.best(Order::NONE, Path::is_sooner_than)
            });
        }
    }

    /// Workers can share each partition's scan, or else take whole partitions where that is cheaper.
    fn add_parallel(&mut self) {
        let settings = &self.planner.prices.settings;
        let most = settings.max_parallel_workers_per_gather.min(u8::MAX.into()) as u8;
        let is_parallel = settings.enable_parallel_append;
        let shared = |kept: &Kept| kept.partial.first().copied();
        let mixed = |kept: &Kept| {
            let whole = kept.cheapest()?;
            Some(
                shared(kept)
                    .filter(|it| it.cost.total < whole.cost.total)
                    .unwrap_or(whole),
            )
        };
        let has_whole = self
            .kept
            .iter()
            .filter_map(mixed)
            .any(|path| !path.is_partial());
        let picks: [&dyn Fn(&Kept) -> _; 2] = [&shared, &mixed];
        let tried = if is_parallel && has_whole { 2 } else { 1 };
        for pick in picks.into_iter().take(tried) {
            let mut workers = self
                .kept
                .iter()
                .filter_map(pick)
                .map(|it| it.workers)
                .max()
                .unwrap_or(0);
            if is_parallel {
                workers = workers
                    .max(self.kept.len().max(1).ilog2() as u8 + 1)
                    .min(most);
            }
            if workers > 0 && !self.blank.needs_leader {
                self.add(
                    Path {
                        workers,
                        is_parallel,
                        ..self.plain()
                    },
                    false,
                    pick,
                );
            }
        }
    }

    /// For each order that some partition can deliver. The others sort.
    fn add_ordered(&mut self, by_bounds: Option<OrderKey>) {
        let mut orders: Vec<Order> = Vec::new();
        for path in self.kept.iter().flat_map(|kept| &kept.whole) {
            if !path.order.is_empty() && !orders.contains(&path.order) {
                orders.push(path.order);
            }
        }
        for order in orders {
            let first = order.keys().next();
            let is_reversed = first == by_bounds.map(OrderKey::reversed);
            let operator = if first == by_bounds || is_reversed {
                Operator::Append
            } else {
                Operator::MergeAppend
            };
            for is_better in [Path::is_sooner_than as Preference, Path::is_cheaper_than] {
                let pick = |kept: &Kept| kept.best(order, is_better).or_else(|| kept.cheapest());
                self.add(
                    Path {
                        operator,
                        order,
                        ..self.blank
                    },
                    is_reversed,
                    pick,
                );
            }
        }
    }

    fn add_parameterized(&mut self) {
        let mut loops: Vec<RelSet> = Vec::new();
        for path in self.kept.iter().flat_map(|kept| &kept.whole) {
            if !path.parameters.is_empty() && !loops.contains(&path.parameters) {
                loops.push(path.parameters);
            }
        }
        for parameters in loops {
            let pick = |kept: &Kept| {
                best(
                    kept.whole.iter().filter(|it| it.parameters == parameters),
                    Path::is_cheaper_than,
                )
            };
            self.add(
                Path {
                    parameters,
                    ..self.plain()
                },
                false,
                pick,
            );
        }
    }
}

fn price(planner: &Planner, path: &Path, parts: &[Part], bill: &mut Bill) {
    let (prices, tops) = (&planner.prices, || parts.iter().map(|part| &part.top));
    let (mut startup, mut total) = (0.0, tops().map(|it| it.cost.total).sum::<f64>());
    let mut rows: f64 = tops().map(|it| it.rows).sum();
    if path.is_parallel {
        let workers = usize::from(path.workers);
        startup = tops()
            .take(workers)
            .map(|it| it.cost.startup)
            .reduce(f64::min)
            .unwrap_or(0.0);
        let share =
            |it: &Path| it.rows * prices.processes(it.workers) / prices.processes(path.workers);
        rows = tops().fold(0.0, |rows, it| whole_rows(rows + share(it)));
        // Each whole scan goes to the worker that is free first, and the busiest decides.
        let mut busy = vec![0.0_f64; workers];
        for whole in tops().filter(|it| !it.is_partial()) {
            busy.sort_by(f64::total_cmp);
            busy[0] += whole.cost.total;
        }
        total = tops()
            .filter(|it| it.is_partial())
            .map(|it| it.cost.total)
            .sum::<f64>()
            + busy.into_iter().fold(0.0, f64::max);
    } else {
        let started = if path.order.is_empty() {
            1
        } else {
            parts.len()
        };
        startup += tops().take(started).map(|it| it.cost.startup).sum::<f64>();
    }
    bill.count_disabled(tops().map(|it| it.cost.disabled).sum());
    bill.spend_amount(When::Startup, "start the partitions' scans", 1.0, startup);
    bill.spend_amount(When::Run, "run them", 1.0, total - startup);
    bill.spend(When::Run, "pass their rows on", 0.5 * rows, prices.row);
    if path.operator == Operator::MergeAppend {
        let streams = parts.len().max(2) as f64;
        let comparisons = 2.0 * libm::log2(streams);
        bill.spend(
            When::Startup,
            "compare their first rows",
            streams * comparisons,
            prices.operator,
        );
        bill.spend(
            When::Run,
            "merge their rows",
            rows * comparisons,
            prices.operator,
        );
    }
    bill.give(rows);
}
