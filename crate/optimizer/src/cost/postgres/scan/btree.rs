//! How much of a B-tree a search reads, and what that costs.

use plan::Expr;
use search::Bill;

use super::heap::pages_fetched;
use super::searches::{Match, Search, Searcher};
use super::table::{Index, Table};
use crate::cost::postgres::prices::{Prices, Spend, When, Work};
use crate::properties::implication::implies;

/// Touching a page on the way down counts as this many operators.
const PAGE_DESCENT: f64 = 50.0;

pub struct Extent {
    /// The share of the table's rows that pass all the index's tests.
    pub selectivity: f64,
    /// How often the tree is descended: once for each value of a list, or of a key that is skipped.
    pub descents: f64,
    /// For each descent.
    pub entries: f64,
    pub leaves: f64,
    /// Of the values that the key is compared with.
    operands: Work,
    tests: f64,
}

/// The tests that bound the part of the index that is read. The others only filter its entries.
struct Bounds<'m> {
    tests: Vec<&'m Expr>,
    descents: f64,
    /// They fix every key to one value.
    is_one_entry: bool,
}

impl Searcher<'_, '_> {
    pub fn extent(&self, index: &Index, matches: &[Match]) -> Extent {
        let tests: Vec<&Expr> = matches.iter().flat_map(|it| &it.narrowing.tests).collect();
        let selectivity = self.share_in(index, &tests);
        let bounds = self.bounds(index, matches);
        // A later value is often on the leaf that an earlier one has reached.
        let descents = bounds
            .descents
            .min((index.size.pages / 3.0).ceil())
            .max(1.0);
        let mut entries = 1.0;
        if !(bounds.is_one_entry && index.definition.is_unique) {
            let bounded = match bounds.tests.len() == tests.len() {
                true => selectivity,
                false => self.share_in(index, &bounds.tests),
            };
            entries = (bounded * self.table.heap.rows / descents).round_ties_even();
            entries = entries.min(index.size.rows).max(1.0);
        }
        let mut leaves = 1.0;
        if index.size.pages > 1.0 && index.size.rows > 1.0 {
            leaves = (entries * index.size.pages / index.size.rows).ceil();
        }
        let operands = tests.iter().flat_map(|test| &test.args[1..]);
        Extent {
            selectivity,
            descents,
            entries,
            leaves,
            operands: self.setup.expressions.work_of_all(operands),
            tests: tests.len() as f64,
        }
    }

    /// A partial index holds only the rows that pass its predicate.
    fn share_in(&self, index: &Index, tests: &[&Expr]) -> f64 {
        let is_new = |part: &&Expr| {
            !tests
                .iter()
                .any(|&test| implies(std::slice::from_ref(test), part))
        };
        self.share_of(
            index
                .predicate
                .iter()
                .filter(is_new)
                .chain(tests.iter().copied()),
        )
    }

    /// A key is in order only while all the keys before it are fixed. One that is not can be *skipped*: the
    /// search is repeated for each of its values.
    fn bounds<'m>(&self, index: &Index, matches: &'m [Match]) -> Bounds<'m> {
        let mut bounds = Bounds {
            tests: Vec::new(),
            descents: 1.0,
            is_one_entry: true,
        };
        // What skipping the keys since the last that had a test would multiply the descents by.
        let mut skips = 1.0;
        let last = matches.last().map_or(0, |it| it.key + 1);
        for key in 0..last {
            let own = || {
                matches
                    .iter()
                    .filter(move |it| it.key == key)
                    .map(|it| &it.narrowing)
            };
            let tests: Vec<&Expr> = own().flat_map(|it| &it.tests).collect();
            if !tests.is_empty() {
                bounds.descents *=
                    std::mem::replace(&mut skips, 1.0) * own().map(|it| it.values).product::<f64>();
            }
            bounds.is_one_entry &=
                own().any(|it| it.is_single_value()) && own().all(|it| it.values == 1.0);
            bounds.tests.extend(&tests);
            if key + 1 < last && !own().any(|it| it.fixes_key) {
                match self.values_to_skip(index, key, &tests) {
                    Some(values) if bounds.descents * skips * values <= index.size.pages => {
                        skips *= values
                    }
                    _ => break,
                }
            }
        }
        bounds.is_one_entry &= last == index.definition.keys.len();
        bounds
    }

    /// `None` where that is unknown, or the key's own range is narrow enough already.
    fn values_to_skip(&self, index: &Index, key: usize, tests: &[&Expr]) -> Option<f64> {
        const NARROW: f64 = 0.005;
        let all = index.distinct[key]?;
        if tests.is_empty() {
            // One more descent finds the first value.
            return Some(all + 1.0);
        }
        let share = self.share_in(index, tests);
        (share >= NARROW).then(|| (all * share).round_ties_even().max(1.0))
    }
}

impl Table {
    /// Writes the cost of one search of the index itself, without fetching any row.
    pub fn price_search(&self, prices: &Prices, search: &Search, bill: &mut Bill) {
        let (size, extent) = (&self.indexes[search.index].size, &search.extent);
        let loops = self.loop_count(search.outer);
        let mut comparisons = (size.height + 1.0) * PAGE_DESCENT;
        if size.rows > 1.0 {
            comparisons += libm::log2(size.rows).ceil();
        }
        bill.spend(
            When::Startup,
            "descend the index",
            comparisons,
            prices.operator,
        );
        bill.spend(
            When::Run,
            "descend it again",
            (extent.descents - 1.0) * comparisons,
            prices.operator,
        );
        prices.evaluate(
            bill,
            When::Startup,
            "compute the values to look up",
            1.0,
            extent.operands,
        );

        let mut leaves = extent.leaves;
        if extent.descents * loops > 1.0 {
            let visits = leaves * extent.descents * loops;
            leaves =
                pages_fetched(prices, visits, size.pages, self.query_pages + size.pages) / loops;
        }
        bill.spend(
            When::Run,
            "read the index's leaves",
            leaves,
            prices.random_page,
        );
        let entries = extent.entries * extent.descents;
        bill.spend(
            When::Run,
            "handle the index's entries",
            entries,
            prices.index_entry,
        );
        bill.spend(
            When::Run,
            "test them",
            entries * extent.tests,
            prices.operator,
        );
    }
}
