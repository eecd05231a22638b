//! Bitmap scans: indexes mark rows in bitmaps, AND and OR combine those, and the marked pages are read in order.

use plan::Expr;
use search::{Bill, Path, RelSet};

use super::heap::{handle_rows, pages_fetched};
use super::searches::Search;
use super::table::Table;
use crate::cost::postgres::prices::{Prices, Spend, When, whole_rows};
use crate::properties::implication::implies;

/// Combining two bitmaps counts as this many operators.
const COMBINATION: f64 = 100.0;
/// A bitmap takes this many bytes for each page whose rows it tells apart.
const PAGE_ENTRY: f64 = 64.0;

#[derive(Clone)]
pub enum Bitmap {
    /// By its number among the table's.
    Search(usize),
    And(Vec<Bitmap>),
    Or(Vec<Bitmap>),
}

impl Bitmap {
    pub fn all_of(mut inputs: Vec<Bitmap>) -> Bitmap {
        match inputs.len() {
            1 => inputs.remove(0),
            _ => Bitmap::And(inputs),
        }
    }

    pub fn inputs(&self) -> &[Bitmap] {
        match self {
            Bitmap::Search(_) => &[],
            Bitmap::And(inputs) | Bitmap::Or(inputs) => inputs,
        }
    }

    pub fn for_each_search<'t>(&self, table: &'t Table, visit: &mut dyn FnMut(&'t Search)) {
        match self {
            Bitmap::Search(number) => visit(&table.searches[*number]),
            _ => self
                .inputs()
                .iter()
                .for_each(|input| input.for_each_search(table, visit)),
        }
    }

    pub fn outer(&self, table: &Table) -> RelSet {
        let mut outer = RelSet::EMPTY;
        self.for_each_search(table, &mut |search| outer |= search.outer);
        outer
    }

    pub fn uses_forced(&self, table: &Table) -> bool {
        let mut is_used = false;
        self.for_each_search(table, &mut |search| {
            is_used |= table.forced == Some(search.index)
        });
        is_used
    }

    /// The share of the table's rows that it marks.
    pub fn selectivity(&self, table: &Table) -> f64 {
        let each = self.inputs().iter().map(|input| input.selectivity(table));
        match self {
            Bitmap::Search(number) => table.searches[*number].extent.selectivity,
            Bitmap::And(_) => each.product(),
            Bitmap::Or(_) => each.sum::<f64>().min(1.0),
        }
    }

    /// Writes the cost of making it.
    pub fn price(&self, table: &Table, prices: &Prices, bill: &mut Bill) {
        if let Bitmap::Search(number) = self {
            let search = &table.searches[*number];
            table.price_search(prices, search, bill);
            return bill.spend(
                When::Run,
                "mark the rows",
                0.1 * table.rows_for(search.outer),
                prices.operator,
            );
        }
        for (position, input) in self.inputs().iter().enumerate() {
            bill.spend_amount(When::Run, "make a bitmap", 1.0, input.cost(table, prices));
            // An index can mark its rows straight into an OR's bitmap.
            if position > 0 && !matches!((self, input), (Bitmap::Or(_), Bitmap::Search(_))) {
                bill.spend(
                    When::Run,
                    "combine it with the others",
                    COMBINATION,
                    prices.operator,
                );
            }
        }
    }

    pub fn cost(&self, table: &Table, prices: &Prices) -> f64 {
        Bill::sum(|bill| self.price(table, prices, bill)).total
    }

    /// The cost of scanning the table by this bitmap alone.
    pub fn cost_alone(&self, table: &Table, prices: &Prices) -> f64 {
        Bill::sum(|bill| table.price_bitmap_scan(prices, self, 0, bill)).total
    }

    /// The conditions that it searches by, and the predicates of its partial indexes.
    fn conditions<'t>(&self, table: &'t Table) -> [Vec<&'t Expr>; 2] {
        let (mut searched, mut predicates) = (Vec::new(), Vec::new());
        self.for_each_search(table, &mut |search| {
            searched.extend(search.matches.iter().map(|it| &it.condition.expr));
            predicates.extend(&table.indexes[search.index].predicate);
        });
        [searched, predicates]
    }
}

impl Table {
    /// Which of some bitmaps to AND, by their positions. Each in turn leads, and takes every dearer one that
    /// lowers the cost of the scan. Two that share a condition are never both taken: it would count twice.
    pub fn best_and(&self, prices: &Prices, bitmaps: &[&Bitmap]) -> Option<Vec<usize>> {
        if bitmaps.len() <= 1 {
            return (!bitmaps.is_empty()).then(|| vec![0]);
        }
        let conditions: Vec<_> = bitmaps.iter().map(|it| it.conditions(self)).collect();
        let all_of = |at: usize| conditions[at].iter().flatten();
        let is_forced: Vec<bool> = bitmaps.iter().map(|it| it.uses_forced(self)).collect();
        let rank = |(bitmap, &is_forced): (&&Bitmap, &bool)| match is_forced {
            true => (f64::MIN, 0.0),
            false => (bitmap.cost(self, prices), bitmap.selectivity(self)),
        };
        let rank: Vec<_> = bitmaps.iter().zip(&is_forced).map(rank).collect();
        let mut useful: Vec<usize> = Vec::new();
        for new in 0..bitmaps.len() {
            let covers = |a: usize, b: usize| all_of(b).all(|it| all_of(a).any(|own| own == it));
            match useful
                .iter_mut()
                .find(|old| covers(**old, new) && covers(new, **old))
            {
                Some(old) if rank[new].0 < rank[*old].0 => *old = new,
                Some(_) => {}
                None => useful.push(new),
            }
        }
        useful.sort_by(|&a, &b| {
            rank[a]
                .0
                .total_cmp(&rank[b].0)
                .then(rank[a].1.total_cmp(&rank[b].1))
        });

        let cost_of = |group: &[usize]| {
            Bitmap::all_of(group.iter().map(|&at| bitmaps[at].clone()).collect())
                .cost_alone(self, prices)
        };
        let mut best: Option<(f64, Vec<usize>)> = None;
        for (position, &leader) in useful.iter().enumerate() {
            if is_forced[useful[0]] && !is_forced[leader] {
                break;
            }
            let (mut cost, mut group) = (cost_of(&[leader]), vec![leader]);
            for &next in &useful[position + 1..] {
                let known: Vec<Expr> = group
                    .iter()
                    .flat_map(|&at| all_of(at))
                    .map(|&it| it.clone())
                    .collect();
                if all_of(next).any(|it| known.contains(it))
                    || conditions[next][1].iter().any(|it| implies(&known, it))
                {
                    continue;
                }
                group.push(next);
                match cost_of(&group) {
                    lower if lower < cost => cost = lower,
                    _ => drop(group.pop()),
                }
            }
            if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                best = Some((cost, group));
            }
        }
        Some(best?.1)
    }

    /// A bitmap scan's `choice` has a bit for each of the table's bitmaps that it ANDs. The cheapest goes first.
    pub fn bitmap_of(&self, prices: &Prices, path: &Path) -> Bitmap {
        let chosen = RelSet(path.choice)
            .iter()
            .filter_map(|at| self.bitmaps.get(at));
        let mut inputs: Vec<Bitmap> = chosen.cloned().collect();
        inputs.sort_by(|a, b| a.cost(self, prices).total_cmp(&b.cost(self, prices)));
        Bitmap::all_of(inputs)
    }

    /// The pages that a bitmap scan reads, and the rows that it tests.
    pub fn marked(&self, prices: &Prices, bitmap: &Bitmap) -> (f64, f64) {
        let (share, all_pages) = (bitmap.selectivity(self), self.heap.pages.max(1.0));
        let mut rows = whole_rows(share * self.heap.rows);
        let touched = (2.0 * all_pages * rows / (2.0 * all_pages + rows)).min(self.heap.pages);
        let mut pages = touched;
        let loops = self.loop_count(bitmap.outer(self));
        if loops > 1.0 {
            let mut competing = self.query_pages;
            bitmap.for_each_search(self, &mut |search| {
                competing += self.indexes[search.index].size.pages
            });
            pages = pages_fetched(prices, rows * loops, self.heap.pages, competing) / loops;
        }
        // Past `work_mem` a bitmap turns lossy: it marks whole pages, all of whose rows must be tested.
        let room = (prices.settings.work_memory() / PAGE_ENTRY).floor();
        if touched > room {
            let lossy = (touched - (room / 2.0).floor()) / touched;
            rows = whole_rows((share * (1.0 - lossy) + lossy) * self.heap.rows);
        }
        (pages.ceil().min(all_pages), rows)
    }

    pub fn price_bitmap_scan(
        &self,
        prices: &Prices,
        bitmap: &Bitmap,
        workers: u8,
        bill: &mut Bill,
    ) {
        bill.spend_amount(
            When::Startup,
            "make the bitmap",
            1.0,
            bitmap.cost(self, prices),
        );
        let (pages, rows) = self.marked(prices, bitmap);
        // The more of the table is read, the more like a sequential scan it is.
        let mut sequential = 0.0;
        if pages >= 2.0 {
            sequential = (pages / self.heap.pages.max(1.0)).sqrt();
        }
        bill.spend(
            When::Run,
            "fetch the marked pages that lie apart",
            pages * (1.0 - sequential),
            prices.random_page,
        );
        bill.spend(
            When::Run,
            "fetch those that lie together",
            pages * sequential,
            prices.seq_page,
        );
        let work = self.conditions(bitmap.outer(self)).map(|it| it.work).sum();
        handle_rows(prices, rows, work, workers, bill);
    }
}
