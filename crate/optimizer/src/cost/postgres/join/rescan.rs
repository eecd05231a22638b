//! What it costs to run a loop's inner input again, and the two operators that make that cheaper.

use plan::JoinMethod;
use plan::physical::{Cost, Operator};
use search::{Bill, Path};
use smallvec::SmallVec;

use crate::cost::postgres::Planner;
use crate::cost::postgres::keys::{Key, groups};
use crate::cost::postgres::prices::{INPUT, Prices, Spend, When, bytes};
use crate::fork::Side;

#[inline]
pub fn price_materialize(prices: &Prices, input: &Path, bill: &mut Bill) {
    bill.stream(INPUT, input);
    bill.spend(
        When::Run,
        "keep the rows",
        2.0 * input.rows,
        prices.operator,
    );
    let spilled = prices.spilled_pages(input.rows, input.width);
    bill.spend(
        When::Run,
        "write out those that exceed work_mem",
        spilled,
        prices.seq_page,
    );
}

impl Planner {
    /// One further run of `inner`, of which there are `calls` in all.
    #[inline]
    pub(super) fn rescan(&self, inner: &Path, calls: f64) -> Cost {
        let prices = &self.prices;
        let reread = |each: f64| {
            inner.rows * each
                + prices.spilled_pages(inner.rows, inner.width) * prices.seq_page.value
        };
        let total = match inner.operator {
            Operator::Materialize | Operator::Sort => reread(prices.operator.value),
            Operator::CteScan | Operator::WorkTableScan => reread(prices.row.value),
            Operator::FunctionScan => inner.cost.run(),
            // The hash table is still there.
            Operator::Join(JoinMethod::Hash) if !inner.spills => inner.cost.run(),
            Operator::Memoize => return self.cached_rescan(inner, calls),
            _ => return inner.cost,
        };
        Cost {
            total,
            ..Cost::default()
        }
    }

    /// Only the first call. The loop pays for the others.
    #[inline]
    pub(in crate::cost::postgres) fn price_memoize(&self, input: &Path, bill: &mut Bill) {
        bill.stream(INPUT, input);
        bill.spend(
            When::Startup,
            "make an entry in the cache",
            1.0,
            self.prices.row,
        );
    }

    /// The outer values that a scan takes from its loop, if each of its clauses compares one with its own row.
    #[inline]
    pub(in crate::cost::postgres) fn cache_keys(
        &self,
        scan: &Path,
    ) -> Option<SmallVec<[&Side; 2]>> {
        let clauses = &self.pairs.clauses;
        let mut keys: SmallVec<[&Side; 2]> = SmallVec::new();
        for id in clauses.taken_from(scan.parameters, scan.set) {
            let clause = &clauses.all[id];
            let [outer, _] = clause.sides_between(scan.parameters, scan.set)?;
            let side = &clause.sides.as_ref()?[outer];
            if keys.iter().all(|known| known.expr != side.expr) {
                keys.push(side);
            }
        }
        (!keys.is_empty()).then_some(keys)
    }

    /// A call runs the input unless its key has been seen, and is still in the cache.
    fn cached_rescan(&self, memoize: &Path, calls: f64) -> Cost {
        /// An entry's own bytes, and those that it adds for each row.
        const OVERHEAD: (f64, f64) = (48.0, 16.0);
        let (row, operator) = (self.prices.row.value, self.prices.operator.value);
        let (rows, sides) = (memoize.rows, self.cache_keys(memoize).unwrap_or_default());
        let keys: SmallVec<[&Key; 2]> = sides.iter().map(|side| self.keys.of(side)).collect();
        let key_bytes: f64 = keys.iter().map(|key| key.width).sum();
        let entry = bytes(rows, memoize.width) + OVERHEAD.0 + OVERHEAD.1 * rows + key_bytes;
        let room = (self.prices.settings.hash_memory() / entry).floor();
        // With no statistics, no key is expected to come twice.
        let distinct = if keys.iter().any(|key| key.is_guess) {
            calls
        } else {
            groups(&keys, calls)
        };
        let evictions = 1.0 - room.min(distinct) / distinct;
        let misses = 1.0 - (calls - distinct) / calls * room / distinct.max(room);
        let upkeep = operator + evictions * (row + operator / 10.0 * rows) + row + operator * rows;
        Cost {
            disabled: 0,
            startup: (memoize.cost.startup - row) * misses + row,
            total: (memoize.cost.total - row) * misses + upkeep,
        }
    }
}
