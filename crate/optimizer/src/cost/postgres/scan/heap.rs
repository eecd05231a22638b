//! What it costs to read a table's rows: all of them in order, or those that an index names.

use plan::physical::Operator;
use search::{Bill, Path};

use super::searches::Search;
use super::table::Table;
use crate::cost::postgres::prices::{Prices, Spend, When, Work, whole_rows};

/// Mackert and Lohman's formula (1989): the reads that `visits` at random to `pages` take, through their share
/// of a cache for which `all_pages` compete.
pub fn pages_fetched(prices: &Prices, visits: f64, pages: f64, all_pages: f64) -> f64 {
    let pages = pages.max(1.0);
    let cache = prices.settings.effective_cache_size.units() * pages / all_pages.max(1.0);
    let cache = cache.ceil().max(1.0);
    let touched = 2.0 * pages * visits / (2.0 * pages + visits);
    if pages <= cache {
        return touched.ceil().min(pages);
    }
    // The cache is full after this many visits. From then on, a visit misses as often as a page is not in it.
    let filling = 2.0 * pages * cache / (2.0 * pages - cache);
    if visits <= filling {
        return touched.ceil();
    }
    (cache + (visits - filling) * (pages - cache) / pages).ceil()
}

/// The table's pages that one index scan reads, at the two extremes of correlation.
pub struct Fetches {
    /// If the rows lie at random. Inside a loop, it is for all rounds together.
    pub scattered: f64,
    /// If they lie in the index's order.
    adjacent: f64,
}

impl Table {
    pub fn price(&self, prices: &Prices, path: &Path, bill: &mut Bill) {
        let settings = &prices.settings;
        let is_enabled = match path.operator {
            Operator::SeqScan => {
                self.price_sequential(prices, path, bill);
                settings.enable_seqscan
            }
            Operator::BitmapHeapScan => {
                self.price_bitmap_scan(prices, &self.bitmap_of(prices, path), path.workers, bill);
                settings.enable_bitmapscan
            }
            _ => {
                self.price_index_scan(prices, path, bill);
                settings.enable_indexscan
            }
        };
        bill.count_disabled(u32::from(!is_enabled) + u32::from(self.shuns_forced(prices, path)));
        bill.give(prices.share(self.rows_for(path.parameters), path.workers));
    }

    fn shuns_forced(&self, prices: &Prices, path: &Path) -> bool {
        self.forced.is_some_and(|forced| match path.operator {
            Operator::BitmapHeapScan => !self.bitmap_of(prices, path).uses_forced(self),
            _ => path.index != Some(forced as u16),
        })
    }

    fn price_sequential(&self, prices: &Prices, path: &Path, bill: &mut Bill) {
        bill.spend(
            When::Run,
            "read every page",
            self.heap.pages,
            prices.seq_page,
        );
        let work = self.conditions(path.parameters).map(|it| it.work).sum();
        handle_rows(prices, self.heap.rows, work, path.workers, bill);
    }

    fn price_index_scan(&self, prices: &Prices, path: &Path, bill: &mut Bill) {
        let search = &self.searches[path.choice as usize];
        self.price_search(prices, search, bill);
        let is_index_only = matches!(path.operator, Operator::IndexOnlyScan(_));
        let Fetches {
            scattered,
            adjacent,
        } = self.fetches(prices, search, is_index_only);
        let loops = self.loop_count(search.outer);
        let correlation = self.indexes[search.index].correlation;
        // The first key says less about an index that has others.
        let weight = match self.indexes[search.index].definition.keys.len() {
            1 => correlation.powi(2),
            _ => (0.75 * correlation).powi(2),
        };
        let mut in_sequence = 0.0;
        if loops <= 1.0 {
            in_sequence = (adjacent - 1.0).max(0.0);
        }
        let at_random = (1.0 - weight) * scattered + weight * (adjacent - in_sequence);
        bill.spend(
            When::Run,
            "fetch the table's pages at random",
            at_random / loops,
            prices.random_page,
        );
        bill.spend(
            When::Run,
            "fetch those that lie in the index's order",
            weight * in_sequence,
            prices.seq_page,
        );
        let rows = whole_rows(search.extent.selectivity * self.heap.rows);
        handle_rows(prices, rows, search.remaining, path.workers, bill);
    }

    pub fn fetches(&self, prices: &Prices, search: &Search, is_index_only: bool) -> Fetches {
        let (share, loops) = (search.extent.selectivity, self.loop_count(search.outer));
        let all_pages = self.query_pages + self.indexes[search.index].size.pages;
        let fetched = |visits| pages_fetched(prices, visits, self.heap.pages, all_pages);
        let mut adjacent = (share * self.heap.pages).ceil();
        if loops > 1.0 {
            adjacent = fetched(adjacent * loops);
        }
        // An index-only scan visits the table only to learn whether a row is visible.
        let visited = if is_index_only {
            1.0 - self.heap.all_visible
        } else {
            1.0
        };
        Fetches {
            scattered: (fetched(whole_rows(share * self.heap.rows) * loops) * visited).ceil(),
            adjacent: (adjacent * visited).ceil(),
        }
    }
}

/// Workers share the rows, but not the wait for pages.
pub fn handle_rows(prices: &Prices, rows: f64, filters: Work, workers: u8, bill: &mut Bill) {
    let rows = rows / prices.processes(workers);
    bill.spend(When::Run, "handle the rows", rows, prices.row);
    prices.evaluate(bill, When::Run, "filter them", rows, filters);
}
