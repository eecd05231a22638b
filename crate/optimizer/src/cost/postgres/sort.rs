//! Sorts: of all the rows at once, or of one run after another where the rows are partly in order.

use plan::physical::Operator;
use search::{Bill, Input, Order, Path};

use super::Planner;
use super::prices::{Prices, Spend, When, bytes};
use crate::settings::PAGE_BYTES;

impl Planner {
    /// A sort of `input`, of which only the first `bound` rows are wanted, or all of them if that is 0.
    #[inline]
    pub(super) fn sorted(&self, input: &Path, order: Order, stage: u8, bound: u64) -> Path {
        let is_incremental = self.can_continue(input, order);
        self.sorted_by(input, order, stage, bound, is_incremental)
    }

    #[inline]
    pub(super) fn sorted_by(
        &self,
        input: &Path,
        order: Order,
        stage: u8,
        bound: u64,
        is_incremental: bool,
    ) -> Path {
        let operator = if is_incremental {
            Operator::IncrementalSort
        } else {
            Operator::Sort
        };
        let path = Path {
            order,
            stage,
            choice: bound,
            ..input.under(operator)
        };
        self.priced_above(&Input::of(input, input.rows), path, input)
    }

    /// Whether a sort can build on the order that its input has.
    #[inline]
    pub(super) fn can_continue(&self, input: &Path, order: Order) -> bool {
        self.prices.settings.enable_incremental_sort && input.order.shared(order) > 0
    }

    /// A path in some order. Only the cheapest is worth sorting from scratch.
    pub(super) fn in_order(
        &self,
        path: &Path,
        cheapest: &Path,
        order: Order,
        stage: u8,
        bound: u64,
    ) -> Option<Path> {
        if path.order.satisfies(order) {
            return Some(*path);
        }
        let is_worth_it = path.id == cheapest.id || self.can_continue(path, order);
        is_worth_it.then(|| self.sorted(path, order, stage, bound))
    }

    #[inline]
    pub(super) fn price_sort(&self, input: &Path, bound: f64, bill: &mut Bill) {
        bill.count_disabled(u32::from(!self.prices.settings.enable_sort));
        bill.consume("produce the input", input);
        let sort = Sort::new(&self.prices, input.rows, input.width, bound);
        sort.price(&self.prices, When::Startup, 1.0, bill);
        bill.spend(
            When::Run,
            "hand the sorted rows on",
            input.rows.max(2.0),
            self.prices.operator,
        );
    }

    pub(super) fn price_incremental_sort(&self, path: &Path, input: &Path, bill: &mut Bill) {
        let (prices, rows) = (&self.prices, input.rows.max(2.0));
        let runs = self
            .keys
            .groups_by(path.order.prefix(input.order.shared(path.order)), rows);
        bill.spend_on(
            When::Startup,
            "start the input",
            1.0,
            input.cost.startup,
            input,
        );
        bill.spend_on(
            When::Startup,
            "read its first run",
            1.0 / runs,
            input.cost.run(),
            input,
        );
        bill.spend_on(
            When::Run,
            "read the other runs",
            1.0 - 1.0 / runs,
            input.cost.run(),
            input,
        );
        let sort = Sort::new(prices, rows / runs, input.width, path.choice as f64);
        sort.price(prices, When::Startup, 1.0, bill);
        sort.price(prices, When::Run, runs - 1.0, bill);
        bill.spend(
            When::Run,
            "hand the sorted rows on",
            runs * (rows / runs).max(2.0),
            prices.operator,
        );
        bill.spend(
            When::Run,
            "find where each run ends",
            rows + 2.0 * runs,
            prices.row,
        );
    }
}

/// The work of putting some rows in order.
struct Sort {
    comparisons: f64,
    /// Written and read, if the rows do not fit in `work_mem`.
    pages: f64,
}

impl Sort {
    #[inline]
    fn new(prices: &Prices, rows: f64, width: f64, bound: f64) -> Sort {
        let (memory, size) = (prices.settings.work_memory(), bytes(rows, width));
        let rows = rows.max(2.0);
        let (kept, kept_size) = match bound > 0.0 && bound < rows {
            true => (bound, bytes(bound, width)),
            false => (rows, size),
        };
        let (mut depth, mut pages) = (rows, 0.0);
        if kept_size > memory {
            // Each run that is merged needs 32 pages of its own, and two for its tape.
            let fan_in = (memory / (34.0 * PAGE_BYTES)).floor().clamp(6.0, 500.0);
            let passes = (libm::log(size / memory) / libm::log(fan_in))
                .ceil()
                .max(1.0);
            pages = 2.0 * (size / PAGE_BYTES).ceil() * passes;
        } else if rows > 2.0 * kept || size > memory {
            // A heap keeps only the best rows.
            depth = 2.0 * kept;
        }
        Sort {
            comparisons: rows * libm::log2(depth),
            pages,
        }
    }

    #[inline]
    fn price(&self, prices: &Prices, when: When, times: f64, bill: &mut Bill) {
        bill.spend(
            when,
            "compare the rows",
            2.0 * self.comparisons * times,
            prices.operator,
        );
        if self.pages > 0.0 {
            bill.spend(
                when,
                "write and merge runs that exceed work_mem",
                0.75 * self.pages * times,
                prices.seq_page,
            );
            bill.spend(
                when,
                "seek between those runs",
                0.25 * self.pages * times,
                prices.random_page,
            );
        }
    }
}
