//! Gather and Gather Merge, which collect the rows of a partial path from its workers.

use plan::physical::Operator;
use search::{Bill, Input, Offers, Order, Path};

use super::Planner;
use super::prices::{INPUT, Spend, When, whole_rows};

/// A Gather's `choice`, if its rows are not those of a set of relations but whatever its workers give.
const ROWS_OF_WORKERS: u64 = 1;

impl Planner {
    /// Gathers the partial paths that have been offered so far: as they are, and in the order that is wanted.
    pub(super) fn offer_gathers(&self, set: &Input, stage: u8, offers: &mut Offers) {
        let partial = offers.partial().to_vec();
        let Some(cheapest) = partial.first() else {
            return;
        };
        self.offer_gather(Operator::Gather, set, cheapest, stage, offers);
        for path in partial.iter().filter(|path| !path.order.is_empty()) {
            self.offer_gather(Operator::GatherMerge, set, path, stage, offers);
        }
        self.offer_sorted_gathers(set, &partial, self.orders.wanted_of(set.set), (stage, 0), offers);
    }

    /// Has the workers sort their rows first. `bound` is as for a sort.
    pub(super) fn offer_sorted_gathers(
        &self,
        set: &Input,
        partial: &[Path],
        order: Order,
        (stage, bound): (u8, u64),
        offers: &mut Offers,
    ) {
        for path in partial.iter().filter(|path| !path.order.satisfies(order)) {
            if let Some(sorted) = self.in_order(path, &partial[0], order, stage, bound) {
                self.offer_gather(Operator::GatherMerge, set, &sorted, stage, offers);
            }
        }
    }

    fn offer_gather(&self, operator: Operator, set: &Input, input: &Path, stage: u8, offers: &mut Offers) {
        let path = Path {
            stage,
            choice: if stage > 1 { ROWS_OF_WORKERS } else { 0 },
            order: if operator == Operator::Gather { Order::NONE } else { input.order },
            workers: 0,
            needs_leader: true,
            ..input.under(operator)
        };
        offers.push_over(self.priced_above(set, path, input), &[input]);
    }

    pub(super) fn price_gather(&self, set: &Input, path: &Path, input: &Path, bill: &mut Bill) {
        let prices = &self.prices;
        let rows = match path.choice {
            ROWS_OF_WORKERS => whole_rows(input.rows * prices.processes(input.workers)),
            _ => set.rows,
        };
        bill.give(rows);
        bill.stream(INPUT, input);
        bill.spend(When::Startup, "start the workers", 1.0, prices.parallel_setup);
        bill.spend(When::Run, "pass the rows to the leader", rows, prices.parallel_row);
        if path.operator == Operator::GatherMerge {
            let streams = f64::from(input.workers) + 1.0;
            let comparisons = 2.0 * libm::log2(streams);
            bill.count_disabled(u32::from(!prices.settings.enable_gathermerge));
            bill.spend(When::Startup, "compare the first rows", streams * comparisons, prices.operator);
            bill.spend(When::Run, "merge the workers' rows", rows * (comparisons + 1.0), prices.operator);
            bill.spend(When::Run, "wait for the slowest worker", 0.05 * rows, prices.parallel_row);
        }
    }
}
